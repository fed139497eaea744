"""The scan and the baseline, against the paper's code and the textbook smoother."""

import importlib.util
import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.recurrence.published.baseline import remove_baseline
from cnscape.recurrence.published.scan import compute_pooled_noise, scan

GENOME = Genome("custom", {"1": 3_000_000, "2": 2_000_000})
SEEDS = st.integers(0, 10_000)
SETTINGS = st.fixed_dictionaries(
    {
        "bandwidth": st.sampled_from([0.1, 0.25, 0.6]),
        "normalise": st.sampled_from(["largest-row", "row"]),
        "missing": st.sampled_from(["omit", "rescale"]),
    }
)


def compute_reference_entropy(x, bandwidth, normalise="largest-row", missing="omit"):
    """The paper's four lines of Matlab, with sums that pass over NaN."""
    measured = x[~np.isnan(x)]
    xi = np.linspace(measured.min(), measured.max(), 100)
    f = np.array([np.exp(-0.5 * ((point - measured) / bandwidth) ** 2).mean() for point in xi])
    p = np.where(np.isnan(x), np.nan, np.interp(x, xi, f / (bandwidth * np.sqrt(2 * np.pi))))
    fraction = (~np.isnan(x)).mean(axis=1, keepdims=True)
    weight = np.where(fraction > 0, 1, np.nan) if missing == "omit" else 1 / np.where(fraction >= 0.5, fraction, np.nan)
    row_sums = weight * np.nansum(p, axis=1, keepdims=True)
    p = p / (row_sums if normalise == "row" else np.nanmax(row_sums))
    return -weight[:, 0] * np.nansum(p * np.log2(p), axis=1)


def simulate_segments(seed):
    rng, rows = np.random.default_rng(seed), []
    for sample in range(rng.integers(5, 14)):
        for chrom, length in GENOME.lengths.items():
            edges = np.unique([0, *(rng.integers(1, length // 4000, 9) * 4000), length])
            for start, end in itertools.pairwise(edges):
                if rng.random() > 0.2:
                    rows.append((f"s{sample}", chrom, start, end, rng.normal(0, rng.choice([0.1, 1.5]))))
    return pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])


def build_dense_matrix(segments, track):
    x = pd.DataFrame(np.nan, index=track.index, columns=segments["sample"].unique())
    for sample, chrom, start, end, log2 in segments.itertuples(index=False):
        x.loc[(track["chrom"] == chrom) & track["start"].between(start, end - 1), sample] = log2
    return x.to_numpy()


def convert_to_probes(x):
    start = np.arange(len(x)) * 50
    return pd.concat([pd.DataFrame({"chrom": "1", "start": start, "end": start + 1}), pd.DataFrame(x)], axis=1)


@given(seed=SEEDS, settings=SETTINGS, density=st.sampled_from(["chromosome", "genome"]))
def test_scan_of_segments_with_gaps_equals_the_papers_code(seed, settings, density):
    segments = simulate_segments(seed)
    track = scan(segments.sample(frac=1, random_state=0), GENOME, density=density, **settings)
    x = build_dense_matrix(segments, track)
    parts = [x] if density == "genome" else [x[track["chrom"] == chrom] for chrom in GENOME.lengths]
    expected = np.concatenate([compute_reference_entropy(part, **settings) for part in parts])
    np.testing.assert_allclose(track["entropy"], expected, rtol=0, atol=1e-6)


@given(seed=SEEDS, settings=SETTINGS)
def test_scan_of_probes_with_missing_values_equals_the_papers_code(seed, settings):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random((60, 7)) < 0.3, np.nan, rng.standard_t(2, (60, 7)) / 4)
    x[5] = np.nan
    np.testing.assert_allclose(
        scan(convert_to_probes(x), GENOME, **settings)["entropy"], compute_reference_entropy(x, **settings), 0, 1e-6
    )


def test_scan_of_so_many_probes_that_values_are_condensed_equals_the_papers_code():
    x = np.random.default_rng(1).normal(0, 0.3, (8000, 25))
    np.testing.assert_allclose(
        scan(convert_to_probes(x), GENOME)["entropy"], compute_reference_entropy(x, 0.25), rtol=0, atol=1e-6
    )


def test_scan_equals_the_dense_tool_on_real_tumours_without_gaps(data):
    spec = importlib.util.spec_from_file_location("dense_entropy", data.parent / "tools" / "dense_entropy.py")
    tool = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(tool)
    names = ["sample", "chrom", "start", "end", "n_probes", "log2"]
    rows = pd.read_csv(
        data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz", sep="\t", header=0, names=names, dtype={1: str}
    )
    rows = rows[rows["chrom"] == "7"].sort_values(["sample", "start"])
    # The tool carries each segment on to the next, so that is done here too.
    rows["end"] = rows.groupby("sample")["start"].shift(-1, fill_value=rows["end"].max())
    rows.loc[~rows["sample"].duplicated(), "start"] = rows["start"].min()
    track = scan(rows, load_builtin_genome("hg18"))
    x = [
        one["log2"].to_numpy()[one["start"].searchsorted(track["start"], "right") - 1]
        for _, one in rows.groupby("sample")
    ]
    np.testing.assert_allclose(track["entropy"], tool.entropy(np.column_stack(x)), rtol=0, atol=1e-6)


def test_unmeasured_tumours_make_a_peak_only_if_asked_to():
    x = np.zeros((3, 20))
    x[1, :8] = x[2, :11] = np.nan
    by_default, omitted = (scan(convert_to_probes(x), GENOME, missing=rule)["entropy"] for rule in ("rescale", "omit"))
    np.testing.assert_allclose(by_default, [np.log2(20), np.log2(20), np.nan])
    assert omitted[1] == pytest.approx(0.6 * np.log2(20))


def test_only_the_largest_row_sees_an_event_that_every_tumour_has():
    x = np.zeros((50, 10))
    x[20] = 2
    assert scan(convert_to_probes(x), GENOME)["entropy"][20] < 0.1 * np.log2(10)
    assert scan(convert_to_probes(x), GENOME, normalise="row")["entropy"][20] == pytest.approx(np.log2(10))


def test_a_misspelt_setting_is_refused():
    with pytest.raises(InputError, match="largest-row, row"):
        scan(simulate_segments(0), GENOME, normalise="rows")


def test_noise_is_pooled_over_the_samples_that_have_it():
    assert compute_pooled_noise(pd.Series([0.3, np.nan, 0.4])) == pytest.approx(np.sqrt(0.125), abs=1e-4)
    assert compute_pooled_noise(pd.Series([np.nan])) is None


def make_track(start, entropy):
    return pd.DataFrame({"chrom": "1", "start": start, "end": start + 1, "entropy": entropy})


def test_baseline_equals_the_dense_whittaker_smoother_with_missing_rows():
    y = np.random.default_rng(0).normal(6, 1, 300)
    y[100:130] = np.nan
    w, d = np.diag(~np.isnan(y)), np.diff(np.eye(300), 2, axis=0)
    smooth = np.linalg.solve(w + (2e6 / (2 * np.pi * 12_000)) ** 4 * d.T @ d, np.nan_to_num(y))
    track = remove_baseline(make_track(np.arange(300) * 12_000, y), baseline_mb=2)
    np.testing.assert_allclose(track["entropy"], y - smooth, atol=1e-7)
    np.testing.assert_allclose(track["entropy"] + track["baseline"], y)


@pytest.mark.parametrize(("n_probes", "baseline_mb"), [(800, 20), (20_000, 20), (300_000, 20), (20_000, 60)])
def test_a_wave_of_the_stated_length_is_halved_on_any_platform(n_probes, baseline_mb):
    start = np.sort(np.random.default_rng(0).integers(0, 240e6, n_probes))
    wave = np.sin(2 * np.pi * start / (baseline_mb * 1e6))
    middle = slice(n_probes // 4, -n_probes // 4)
    left = remove_baseline(make_track(start, wave), baseline_mb=baseline_mb)["entropy"].to_numpy()[middle]
    assert left @ wave[middle] / (wave[middle] @ wave[middle]) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("row_count", [1, 2, 3])
def test_a_chromosome_of_very_few_rows_has_a_baseline(row_count):
    track = remove_baseline(make_track(np.arange(row_count) * 12_000, np.full(row_count, 4.0)))
    np.testing.assert_allclose(track["entropy"], 0, atol=1e-9)
