"""The atlas's weights, gene priors and comparison, on simulated tumours."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from benchmarks.datasets import known_truth
from cnscape.genome.build import BUILDS
from cnscape.io.atlas import ATLAS_PATH, read_atlas, read_atlas_study
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.recurrence.atlas.comparison import compute_fisher_p
from cnscape.recurrence.atlas.evidence import BIN_BP, TRACK_BINS, StudyTracks
from cnscape.recurrence.atlas.posterior import compute_gene_priors
from cnscape.recurrence.atlas.weights import MIN_WEIGHT, compute_position_weights
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.call import find_peaks, select_regions
from cnscape.recurrence.calibrated.scan import scan_cohort

GENOME, GENES = load_builtin_genome("hg19"), builtin_genes("hg19")
ARMS = GENOME.list_arms().query("chrom in @GENOME.autosomes")
MB = 1_000_000


def select_genes(names, direction, build="hg19"):
    return builtin_genes(build).set_index("gene").loc[names.split()].assign(direction=direction)


def find_peaks_with_gains(*loci, carrier_count, seed=0):
    """The peaks of 30 tumours with passengers, some of which have a gain over each (chrom, start, end)."""
    segments = known_truth.simulate_passengers(ARMS, np.random.default_rng(seed), tumour_count=30)
    samples = segments["sample"].unique()[:carrier_count]
    rows = [
        (sample, chrom, start - 1000 * index, end + 1000 * index, 1.5)
        for chrom, start, end in loci
        for index, sample in enumerate(samples)
    ]
    events = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])
    focal = remove_baseline(known_truth.add_events(segments, events) if rows else segments, GENOME)
    return find_peaks(scan_cohort(focal, GENOME), GENES)


def test_the_atlas_is_small_and_names_no_gene_or_patient():
    assert ATLAS_PATH.stat().st_size < 5e6
    with np.load(ATLAS_PATH) as arrays:
        assert {name for name, array in arrays.items() if array.dtype.kind == "U"} == {"studies", "sites", "arms"}


@pytest.mark.parametrize("kept_count", [1, 5, 32])
def test_weights_have_a_mean_of_one_and_a_floor_with_any_studies_left_out(kept_count):
    atlas = read_atlas("hg19")
    weights = replace(atlas, excluded=tuple(atlas.tumour_counts.index[kept_count:])).weights
    chromosomes = pd.DataFrame({"chrom": list(GENOME.lengths), "start": -MB, "end": list(GENOME.lengths.values())})
    chromosomes = chromosomes.assign(end=chromosomes["end"] + MB).merge(
        pd.Series(["gain", "loss"], name="direction"), "cross"
    )
    area = weights.compute_excess(chromosomes) @ (chromosomes["end"] - chromosomes["start"])
    assert weights.floor + area / (2 * sum(GENOME.lengths.values())) == pytest.approx(1)
    assert MIN_WEIGHT <= weights.floor < 1


@pytest.mark.parametrize("build", BUILDS)
def test_drivers_gain_weight_in_their_own_direction_and_fragile_sites_gain_none(build):
    weights = read_atlas(build).weights
    assert weights.compute_excess(select_genes("EGFR ERBB2 CCND1 MDM2", "gain", build)).min() > 10
    assert weights.compute_excess(select_genes("CDKN2A PTEN RB1", "loss", build)).min() > 10
    assert weights.compute_excess(select_genes("CDKN2A PTEN", "gain", build)).max() < 1 - weights.floor
    fragile = select_genes("FHIT WWOX PDE4D LRP1B CSMD1 MACROD2 IMMP2L NAALADL2 GMDS LSAMP", "loss", build)
    assert weights.compute_excess(fragile).max() < 1 - weights.floor


def test_a_masked_region_removes_the_weight_of_few_somatic_ones():
    regions = pd.DataFrame({"chrom": [*"11122222"], "start": 5 * MB, "end": 6 * MB, "direction": "loss", "q": 1e-9})
    weights = compute_position_weights(regions.assign(is_masked=[1, 0, 0, 1, 0, 0, 0, 0]), GENOME)
    first, second = weights.compute_excess(regions.iloc[[0, 3]])
    assert first == 0 < second


def test_peaks_that_all_lie_at_high_weights_are_scaled_back():
    peaks = select_genes("EGFR " * 10_000, "gain")
    assert read_atlas("hg19").weights.weigh_peaks(peaks, np.ones(len(peaks), bool)).mean() == pytest.approx(1, abs=0.05)


def test_track_queries_equal_those_of_a_dense_array():
    rng = np.random.default_rng(0)
    dense = rng.integers(0, 9, (4, 50)).repeat(4, axis=1) * 1.0
    steps = (np.arange(4)[:, None] * TRACK_BINS + np.arange(0, 200, 4)).ravel()
    offsets = np.arange(20) * 20_000
    tracks = StudyTracks(GENOME, steps, dense[:, ::4].ravel(), offsets + MB, offsets)
    first, after = np.sort([rng.choice(190, 2, replace=False) for _ in range(30)]).T
    intervals = pd.DataFrame({"chrom": "1", "start": first * BIN_BP + MB, "end": after * BIN_BP + MB})
    for query, summarise in ((tracks.compute_means, np.mean), (tracks.compute_maxima, np.max)):
        expected = [[summarise(row[low:high]) for low, high in zip(first, after, strict=True)] for row in dense[1::2]]
        np.testing.assert_allclose(query(intervals, np.arange(2), "loss"), expected)
        assert not query(intervals.assign(chrom="2"), np.arange(2), "loss").any()


@pytest.mark.parametrize("build", BUILDS)
def test_the_gene_prior_peaks_at_the_driver_in_every_build(build):
    genes = builtin_genes(build).query("coding")
    for name, direction in {"ERBB2": "gain", "CCND1": "gain", "MDM2": "gain", "RB1": "loss", "CDKN2A": "loss"}.items():
        [driver] = genes[genes["gene"] == name].itertuples()
        nearby = genes[(genes["chrom"] == driver.chrom) & ((genes["start"] - driver.start).abs() < MB)]
        assert nearby["gene"].iloc[compute_gene_priors(read_atlas(build), nearby, direction).argmax()] == name


def test_a_few_carriers_suffice_at_a_shared_driver_only_and_its_bounds_shrink_to_it():
    peaks = find_peaks_with_gains(("17", 37_400_000, 38_400_000), ("4", 31 * MB, 33 * MB), carrier_count=3)
    assert select_regions(peaks, max_q=0.02).empty
    [region] = select_regions(peaks, max_q=0.02, atlas=read_atlas("hg19")).itertuples()
    [erbb2] = select_genes("ERBB2", "gain").itertuples()
    assert region.q <= 0.02 < region.cohort_q and region.needs_atlas
    assert region.start <= erbb2.start < erbb2.end <= region.end < region.start + 300_000
    assert region.start <= region.peak_start < region.peak_end <= region.end


def test_a_region_that_the_atlas_lacks_keeps_its_bounds_and_at_most_doubles_its_q():
    peaks = find_peaks_with_gains(("4", 31 * MB, 33 * MB), carrier_count=6)
    [alone], [weighted] = (select_regions(peaks, atlas=atlas).itertuples() for atlas in (None, read_atlas("hg19")))
    assert (weighted.start, weighted.end, weighted.cohort_q) == (alone.start, alone.end, alone.q)
    assert alone.q < weighted.q <= 2.000001 * alone.q


def test_the_atlas_does_not_move_a_region_to_a_gene_that_the_cohort_excludes():
    peaks = find_peaks_with_gains(("17", 38_100_000, 38_400_000), carrier_count=10)
    [region] = select_regions(peaks, atlas=read_atlas("hg19")).itertuples()
    assert region.start > 38 * MB


def test_on_a_panel_the_bounds_keep_the_amplified_target_beside_an_unmeasured_driver():
    targets = known_truth.simulate_exome_targets(
        select_genes("TP53 NF1 THRA BRCA1 RPTOR", "gain"), np.random.default_rng(0)
    )
    flat = known_truth.simulate_passengers(ARMS, np.random.default_rng(0), tumour_count=30, event_count=0)
    events = pd.DataFrame({"sample": flat["sample"].unique()[:12], "chrom": "17", "start": 38 * MB, "end": 39 * MB})
    segments = known_truth.keep_targets(known_truth.add_events(flat, events.assign(log2=2.5)), targets)
    peaks = find_peaks(scan_cohort(remove_baseline(segments, GENOME), GENOME), GENES)
    [region], [target] = (
        select_regions(peaks, atlas=read_atlas("hg19")).itertuples(),
        select_genes("THRA", "gain").itertuples(),
    )
    assert region.start <= region.peak_start < target.end and region.end >= region.peak_end > target.start


def test_few_null_cohorts_give_a_region_with_the_atlas():
    peaks = (find_peaks_with_gains(carrier_count=0, seed=seed) for seed in range(10))
    assert sum(len(select_regions(cohort, atlas=read_atlas("hg19"))) > 0 for cohort in peaks) <= 2


def test_fisher_p_is_twice_scipys_smaller_tail():
    for hits, size, other_hits, other_size in [(3, 30, 5, 500), (0, 40, 90, 300), (10, 20, 50, 100)]:
        table = [[hits, size - hits], [other_hits, other_size - other_hits]]
        expected = min(1, *(2 * fisher_exact(table, alternative=side).pvalue for side in ("less", "greater")))
        assert compute_fisher_p(*np.array([[hits, size, other_hits, other_size]]).T) == pytest.approx(expected)


@pytest.mark.parametrize("build", BUILDS)
def test_glioblastoma_has_its_known_frequencies(build):
    study, [egfr] = read_atlas_study("gbm", build), select_genes("EGFR", "gain", build).itertuples()
    position = egfr.start + 50_000
    loci = study.loci
    [locus] = loci[(loci["chrom"] == "7") & (loci["start"] < position) & (loci["end"] > position)].itertuples()
    assert locus.focal_gain / locus.measured == pytest.approx(0.45, abs=0.05)
    assert study.arms.at["10q", "loss"] / study.tumour_count == pytest.approx(0.8, abs=0.1)
