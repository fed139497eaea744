import numpy as np
import pandas as pd
import pytest

from cnscape.api.project import project_genes
from cnscape.genes.calls import call_genes
from cnscape.genes.windows import ProjectionSettings
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.profiles.levels import call_levels, sample_thresholds
from cnscape.profiles.values import summarise_intervals

KB = 1000
GENE = pd.DataFrame({"gene": ["G"], "chrom": "1", "start": 500 * KB, "end": 600 * KB, "strand": "+"})


@pytest.mark.parametrize(
    ("start_kb", "end_kb", "log2", "purity", "expected"),
    [
        (540, 545, -2.0, np.nan, -2),
        (450, 500, -3.0, np.nan, 0),
        (400, 545, 4.0, np.nan, 0),
        (540, 700, 1.2, np.nan, 2),
        (500, 600, -0.3, np.nan, -1),
        (540, 545, -0.7, np.nan, 0),
        (540, 545, -0.7, 0.4, -2),
        (500, 600, -1.2, 1.0, -1),
    ],
)
def test_the_call_follows_the_gene_body(start_kb, end_kb, log2, purity, expected):
    edges = np.array([0, start_kb, end_kb, 1000]) * KB
    segments = pd.DataFrame({"sample": "a", "chrom": "1", "start": edges[:-1], "end": edges[1:], "log2": [0, log2, 0]})
    thresholds = sample_thresholds(pd.DataFrame({"sample": ["a"], "purity": purity}))
    assert call_genes(segments, GENE, thresholds, ProjectionSettings()).loc["G", "a"] == expected


def test_an_unmeasured_body_takes_its_window_and_an_unmeasured_window_is_missing():
    segments = pd.DataFrame({"sample": ["near", "far"], "chrom": "1", "start": 0, "end": [490 * KB, KB], "log2": -0.5})
    calls = call_genes(segments, GENE, sample_thresholds(segments[["sample"]]), ProjectionSettings())
    np.testing.assert_array_equal(calls.loc["G", ["near", "far"]], [-1, np.nan])


def test_calls_from_probes_equal_those_from_their_segments(tmp_path):
    positions = np.arange(1, 600) * 250 * KB
    values = np.random.default_rng(0).normal(0, 0.1, (599, 2))
    values[200:240, 0] += 2
    probes = pd.DataFrame(
        {"chrom": "7", "start": positions, "end": positions + 60, "a": values[:, 0], "b": values[:, 1]}
    )
    others = [probes.assign(chrom=chrom, a=values[:, 1]) for chrom in "12"]
    pd.concat([*others, probes]).to_csv(tmp_path / "probes.tsv", sep="\t", index=False)
    options = ReadOptions(genome=load_builtin_genome("hg19"))
    calls = project_genes(tmp_path / "probes.tsv", options=options).calls
    pd.testing.assert_frame_equal(calls, project_genes(read_cohort(tmp_path / "probes.tsv", options=options)).calls)
    assert list(calls.loc["EGFR"]) == [2, 0]


def test_real_deep_deletions_of_rb1_are_kept_and_normals_are_neutral(data):
    cohort = read_cohort(data / "cohorts/ov_tcga_snp6_nocnv_hg19_with_normals.seg.gz", build="hg19")
    genes, thresholds = builtin_genes("hg19"), sample_thresholds(cohort.samples)
    rb1 = genes[genes["gene"] == "RB1"]
    is_deep = call_levels(summarise_intervals(cohort.tumours, rb1, summary="min"), thresholds).iloc[0] == -2
    assert (project_genes(cohort, genes=rb1).calls.loc["RB1"] == -2).sum() == is_deep.sum() > 50
    assert (call_genes(cohort.normals, genes[::10], thresholds, ProjectionSettings()).abs() == 2).mean(axis=None) < 5e-4


def test_a_gene_outside_the_panel_is_missing(test_data, tmp_path):
    (tmp_path / "panel.txt").write_text("EGFR\nPTEN\nMYC\n")
    options = ReadOptions(panel=[tmp_path / "panel.txt"])
    calls = project_genes(test_data / "cohort.seg", options=options).calls
    assert calls.loc[["EGFR", "PTEN"]].notna().all(axis=None)
    assert calls.loc["TP53"].isna().all()
