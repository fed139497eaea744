"""Projection, against loops over single bases and probes."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.api.output import write_results
from cnscape.api.project import project_genes
from cnscape.errors import InputError
from cnscape.genes.projection import find_breakpoints, project
from cnscape.genes.windows import ProjectionSettings, compute_gene_windows
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.values import summarise_intervals

UNIT = 1000
SEEDS, SUMMARIES = st.integers(0, 10_000), st.sampled_from(["mean", "median", "extreme"])
NAIVE = {"mean": np.mean, "median": np.median, "extreme": lambda values: max(sorted(values), key=abs)}


def make_genes(rng):
    start = rng.integers(0, 55, 15)
    edges = {"start": start * UNIT, "end": (start + rng.integers(1, 12, 15)) * UNIT}
    positions = {"chrom": rng.choice(["1", "2", "3"], 15), "strand": rng.choice(["+", "-", "."], 15)}
    return pd.DataFrame({"gene": [f"G{number}" for number in range(15)], **positions, **edges})


def make_segments(rng, sample_count=3):
    rows = []
    for sample in range(sample_count):
        for chrom in "12":
            edges = np.unique(rng.integers(0, 60, 12)) * UNIT
            for start, end in itertools.pairwise(edges):
                if rng.random() > 0.25:
                    rows.append((f"s {sample:03}", chrom, start, end, round(rng.normal(), 1)))
    return pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"]).sample(frac=1, random_state=0)


def project_naively(points, genes, window, summary):
    """From (sample, chrom, position, log2), with 3 kb flanks."""
    matrix = pd.DataFrame(np.nan, index=genes["gene"], columns=sorted({point[0] for point in points}))
    for gene in genes.itertuples():
        left, right = (0, 0) if window == "gene" else {"+": (5, 3), "-": (3, 5), ".": (5, 5)}[gene.strand]
        window_positions = range(gene.start - left * UNIT, gene.end + right * UNIT)
        for sample in matrix:
            values = [
                v
                for s, c, position, v in points
                if s == sample and c == gene.chrom and position in window_positions and not np.isnan(v)
            ]
            matrix.loc[gene.gene, sample] = NAIVE[summary](values) if values else np.nan
    return matrix


def assert_projection(profiles, points, genes, window, summary):
    matrix = project(profiles, genes, window=window, summary=summary, flank_bp=3 * UNIT * (window == "paper"))
    expected = project_naively(points, genes, window, summary)
    pd.testing.assert_frame_equal(matrix, expected, check_dtype=False, check_column_type=False, atol=1e-6)


@given(seed=SEEDS, window=st.sampled_from(["paper", "gene"]), summary=SUMMARIES)
def test_projection_of_segments_equals_a_naive_loop(seed, window, summary):
    rng = np.random.default_rng(seed)
    segments = make_segments(rng)
    points = [
        (s, c, position, v) for s, c, start, end, v in segments.to_numpy() for position in range(start, end, UNIT)
    ]
    assert_projection(segments, points, make_genes(rng), window, summary)


@given(seed=SEEDS, window=st.sampled_from(["paper", "gene"]), summary=SUMMARIES)
def test_projection_of_probes_equals_a_naive_loop(seed, window, summary):
    rng = np.random.default_rng(seed)
    start = np.sort(rng.integers(0, 60, 40)) * UNIT
    values = pd.DataFrame(rng.normal(size=(40, 3)).round(1), columns=["b", "a", "c"]).mask(rng.random((40, 3)) < 0.3)
    probes = pd.concat(
        [pd.DataFrame({"chrom": rng.choice(["1", "2"], 40), "start": start, "end": start + 1}), values], axis=1
    )
    points = [(s, c, position, v) for s in values for c, position, v in probes[["chrom", "start", s]].to_numpy()]
    assert_projection(probes, points, make_genes(rng), window, summary)


def test_a_sample_gets_the_same_values_alone_as_in_a_cohort_of_several_blocks():
    rng = np.random.default_rng(0)
    segments, genes = make_segments(rng, 140), make_genes(rng)
    samples = ["s 139", "absent", "s 064"]
    expected = summarise_intervals(segments, genes).reindex(columns=samples)
    np.testing.assert_array_equal(summarise_intervals(segments, genes, samples=samples), expected)


@given(seed=SEEDS, min_probes=st.integers(1, 6))
def test_the_adaptive_window_is_the_least_that_holds_enough_probes(seed, min_probes):
    rng = np.random.default_rng(seed)
    start = np.sort(rng.integers(0, 60 * UNIT, 25))
    genes = make_genes(rng).assign(chrom="1")
    windows = compute_gene_windows(
        genes, pd.DataFrame({"chrom": "1", "start": start}), ProjectionSettings("adaptive", min_probes=min_probes)
    )
    for gene, end in zip(genes.itertuples(), windows["end"], strict=True):
        required_flanks = np.maximum(gene.start - start, start + 1 - gene.end).clip(min=0)
        assert end - gene.end == np.sort(required_flanks)[min_probes - 1]


def test_the_adaptive_window_of_segments_follows_their_probe_density():
    segments = pd.DataFrame({"sample": "a", "chrom": "1", "start": [0, 10**6], "end": [10**6, 2 * 10**6], "log2": 0.0})
    genes = pd.DataFrame({"gene": ["dense", "sparse"], "chrom": "1", "start": [500_000, 1_500_000], "strand": "+"})
    genes["end"] = genes["start"] + 10_000
    windows = compute_gene_windows(genes, segments.assign(n_probes=[1000, 20]), ProjectionSettings("adaptive"))
    assert (windows["end"] - windows["start"]).tolist() == pytest.approx([10_000, 240_000], rel=0.1)
    with pytest.raises(InputError, match="numbers of probes"):
        compute_gene_windows(genes, segments.assign(n_probes=np.nan), ProjectionSettings("adaptive"))


def test_only_a_real_step_inside_the_gene_is_flagged():
    rows = [("inside", 150, 1.0), ("at the edge", 100, 1.0), ("small", 150, 0.1)]
    segments = pd.DataFrame(
        [
            (sample, "1", *part)
            for sample, position, log2 in rows
            for part in ((0, position, 0.0), (position, 300, log2))
        ],
        columns=["sample", "chrom", "start", "end", "log2"],
    )
    genes = pd.DataFrame({"gene": ["G"], "chrom": "1", "start": 100, "end": 200})
    breakpoints = find_breakpoints(segments, genes, sample_thresholds(segments[["sample"]].drop_duplicates()))
    assert breakpoints.to_numpy().tolist() == [["G", "inside", "1", 149, 151, 0.0, 1.0]]


@pytest.mark.parametrize("chrom", ["chr1", 1])
@pytest.mark.parametrize("parameter", ["profiles", "genes"])
def test_unnormalised_chromosomes_are_refused(parameter, chrom):
    rng = np.random.default_rng(0)
    arguments = {"profiles": make_segments(rng), "genes": make_genes(rng)}
    with pytest.raises(InputError, match="expected the string '1'") as error:
        project(**arguments | {parameter: arguments[parameter].assign(chrom=chrom)})
    assert error.value.parameter == parameter


def test_the_command_writes_the_files_of_the_api_function_whatever_the_block_size(
    cnscape, test_data, tmp_path, monkeypatch
):
    result = project_genes(test_data / "cohort.seg")
    write_results(result, tmp_path / "api")
    monkeypatch.setattr("cnscape.results.project.CELLS_PER_BLOCK", 500_000)
    paths = [tmp_path / f"{stem}.tsv" for stem in ("cnar", "gene_calls", "gene_breakpoints")]
    cnscape("project", test_data / "cohort.seg", "-o", paths[0], "--calls", paths[1], "--breakpoints", paths[2])
    assert all(path.read_bytes() == (tmp_path / "api" / path.name).read_bytes() for path in paths)
    assert f"no data in any tumour for {result.log2.isna().all(axis=1).sum()} genes" in str(result.diagnostics)
