import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import cnscape.profiles.cbs
from benchmarks.accuracy.segmentation import REAL_ARRAYS, read_real, simulate_steps
from benchmarks.peers.dnacopy import measure_agreement, run_dnacopy
from cnscape.errors import InputError
from cnscape.profiles.cbs.arcs import find_best_arc
from cnscape.profiles.cbs.segment import segment_probes
from cnscape.profiles.cbs.smooth import estimate_trimmed_sd, smooth_outliers
from cnscape.profiles.cbs.split import find_segment_ends
from cnscape.profiles.cbs.tails import compute_long_arc_p
from cnscape.profiles.cbs.tilting import passes_short_arcs

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs Rscript with DNAcopy")


def make_probes(chrom="1", **samples):
    start = 1000 * np.arange(len(next(iter(samples.values()))))
    return pd.DataFrame({"chrom": chrom, "start": start, "end": start + 60, **samples})


def compute_best_scores(rows, widths):
    """Each row's best score over arcs of these widths, the plain way."""
    n, sums = rows.shape[1], np.cumsum(np.pad(rows, ((0, 0), (1, 0))), axis=1)
    return np.max([((sums[:, k:] - sums[:, :-k]) ** 2).max(axis=1) * n / (k * (n - k)) for k in widths], axis=0)


@given(n=st.integers(4, 700), step=st.sampled_from([0, 0.3, 5]), seed=st.integers(0, 10_000))
def test_branch_and_bound_finds_the_best_of_all_arcs(n, step, seed):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(3, n)
    values[slice(*np.sort(rng.integers(0, n + 1, 2)))] += step
    values -= values.mean()
    score, i, j = find_best_arc(np.r_[0, np.cumsum(values)], 0.0)
    assert score == pytest.approx(compute_best_scores(values[None], range(2, n - 1))[0])
    assert score == pytest.approx(values[i:j].sum() ** 2 * n / ((j - i) * (n - j + i)))


@pytest.mark.parametrize("noise", ["normal", "heavy tails", "skewed"])
def test_importance_sampling_agrees_with_plain_permutation(noise):
    rng = np.random.default_rng(1)
    values = {"normal": rng.normal(size=400), "heavy tails": rng.standard_t(3, 400), "skewed": rng.gamma(2, size=400)}
    values = values[noise] - values[noise].mean()
    null = compute_best_scores(rng.permuted(np.tile(values, (10_000, 1)), axis=1), range(2, 26))
    score = np.quantile(null, 0.98)
    p = (null >= score * (1 - 1e-9)).mean()
    assert passes_short_arcs(values, score, 1.4 * p, rng)
    assert not passes_short_arcs(values, score, 0.7 * p, rng)


def test_tail_approximation_agrees_with_simulated_noise():
    rows = np.random.default_rng(2).normal(size=(4000, 300))
    rows -= rows.mean(axis=1, keepdims=True)
    scores = compute_best_scores(rows, range(26, 275))
    t = np.sqrt(scores * 298 / ((rows**2).sum(axis=1) - scores))
    assert compute_long_arc_p(np.quantile(t, 0.97), 300) == pytest.approx(0.03, rel=0.3)


@pytest.mark.parametrize("n", [60, 1500])
def test_pure_noise_is_split_no_more_often_than_alpha(n):
    rng = np.random.default_rng(3)
    split = np.mean([len(find_segment_ends(rng.standard_t(4, n), 0.05, rng)) > 1 for _ in range(1000)])
    assert 0.02 < split < 0.05 + 2 * math.sqrt(0.05 / 1000)


def test_steps_are_found_at_their_probes_with_their_means_and_noise():
    levels, counts = [0, 1, 0, -1.5, 0], [300, 40, 500, 5, 155]
    log2 = np.repeat(levels, counts) + np.random.default_rng(4).normal(0, 0.1, 1000)
    segments, noise = segment_probes(make_probes(s=log2))
    assert segments["n_probes"].tolist() == counts
    assert segments["log2"].tolist() == pytest.approx(levels, abs=0.1)
    assert segments.loc[1, ["start", "end"]].tolist() == [300_000, 339_060]
    assert noise["s"] == pytest.approx(0.1, rel=0.06)


def test_a_placeholder_value_does_not_hide_a_gain():
    log2 = np.repeat([0, 0.5, 0], [200, 12, 200]) + np.random.default_rng(5).normal(0, 0.08, 412)
    log2[[50, 206]] = -25
    assert segment_probes(make_probes(s=log2))[0]["n_probes"].tolist() == [200, 12, 200]
    assert segment_probes(make_probes(s=log2), smooth=False)[0]["n_probes"].tolist() != [200, 12, 200]


def test_missing_values_are_skipped_and_no_segment_crosses_a_chromosome_end():
    log2 = np.r_[np.nan, np.full(50, 0.1), np.inf, 0.1, np.nan, -0.3]
    probes = make_probes(["1"] * 30 + ["2"] * 23 + ["3", "4"], s=log2, empty=np.full(55, np.nan))
    segments, noise = segment_probes(probes)
    assert segments[["chrom", "start", "n_probes"]].to_numpy().tolist() == [
        ["1", 1000, 29], ["2", 30_000, 22], ["4", 54_000, 1],
    ]  # fmt: skip
    assert np.isnan(noise["empty"])


@given(st.lists(st.sampled_from([0.0, 0.1, -1.0, 30.0, np.nan]), min_size=1, max_size=300), st.integers(1, 9))
def test_any_values_give_segments_that_hold_every_probe_once(values, repeats):
    log2 = np.repeat(values, repeats)
    segments, _ = segment_probes(make_probes(s=log2), smooth=False)
    assert segments["n_probes"].sum() == np.isfinite(log2).sum()
    assert (segments["n_probes"] * segments["log2"]).sum() == pytest.approx(np.nansum(log2), abs=1e-6)
    assert (segments["start"].to_numpy()[1:] >= segments["end"].to_numpy()[:-1]).all()


def test_overlapping_probes_give_segments_that_do_not_overlap():
    probes = make_probes(s=np.repeat([0.0, 1.0], 50))
    segments, _ = segment_probes(probes.assign(end=probes["start"] + 2500))
    assert segments[["start", "end"]].to_numpy().tolist() == [[0, 50_000], [50_000, 101_500]]


def test_segments_depend_on_neither_threads_nor_other_samples():
    probes, _ = simulate_steps(n_samples=4, n_probes=6000, heavy_tails=True, rng=np.random.default_rng(6))
    samples = list(probes.columns[3:])
    expected, _ = segment_probes(probes)
    backwards, _ = segment_probes(probes[["chrom", "start", "end", *samples[::-1]]], threads=3)
    assert_frame_equal(backwards.sort_values("sample", kind="stable", ignore_index=True), expected)
    alone, _ = segment_probes(probes.drop(columns=samples[1:]), threads=3)
    assert_frame_equal(alone, expected[expected["sample"] == samples[0]])


def test_the_input_is_left_unchanged():
    probes = make_probes(s=np.r_[np.random.default_rng(7).normal(0, 0.1, 99), 9.0])
    before = probes.copy()
    segment_probes(probes)
    assert_frame_equal(probes, before)


def test_unsorted_probes_are_refused():
    with pytest.raises(InputError, match="Sort them"):
        segment_probes(make_probes(["1", "2", "1"], s=np.zeros(3)))
    with pytest.raises(InputError, match="Sort them"):
        segment_probes(make_probes(s=np.zeros(3)).iloc[::-1])


def test_compiled_code_runs_with_nowhere_to_cache_it(tmp_path):
    """Files occupy the paths of the cache directories, so that even the superuser cannot create them."""
    shutil.copytree(Path(cnscape.__file__).parent, tmp_path / "cnscape", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "cnscape/profiles/cbs/__pycache__").touch()
    (tmp_path / "no_home").touch()
    code = (
        "from cnscape.profiles.cbs.arcs import compute_sum_threshold as f\n"
        "print(f(2.0, 4, 8), sum(f.stats.cache_hits.values()))"
    )
    env = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}

    def run_with_home(home):
        options = {"cwd": tmp_path, "env": env | {"HOME": str(tmp_path / home)}, "text": True}
        return subprocess.check_output([sys.executable, "-c", code], **options).split()

    assert [run_with_home("no_home"), run_with_home("home"), run_with_home("home")] == [
        ["2.0", "0"],
        ["2.0", "0"],
        ["2.0", "1"],
    ]


@needs_r
def test_smoothing_equals_dnacopys(tmp_path):
    log2 = np.random.default_rng(8).standard_t(2, 3000).round(4) / 8
    np.savetxt(tmp_path / "x", log2)
    code = f"library(DNAcopy); x <- scan('{tmp_path}/x'); cat(smooth.CNA(CNA(x, rep(1, 3000), 1:3000))[[3]])"
    expected = np.array(subprocess.check_output(["Rscript", "-e", code], text=True).split(), float)
    assert (expected != log2).sum() > 10
    assert smooth_outliers(log2, estimate_trimmed_sd(log2)) == pytest.approx(expected, abs=1e-3)


@needs_r
@pytest.mark.parametrize("name", REAL_ARRAYS)
def test_breakpoints_agree_with_dnacopy_on_real_arrays(name, data, tmp_path):
    probes = read_real(data, name)
    scores = measure_agreement(segment_probes(probes)[0], run_dnacopy(probes, tmp_path)[0])
    assert min(scores["precision"], scores["recall"]) >= 0.9


@needs_r
def test_planted_breakpoints_are_found_as_well_as_by_dnacopy(tmp_path):
    probes, truth = simulate_steps(n_samples=4, n_probes=20_000, heavy_tails=False, rng=np.random.default_rng(9))
    ours, theirs = (
        measure_agreement(found, truth) for found in (segment_probes(probes)[0], run_dnacopy(probes, tmp_path)[0])
    )
    assert ours["f1"] > max(0.6, theirs["f1"] - 0.01)
