import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from benchmarks.datasets import known_truth
from cnscape.errors import InputError
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.profiles.platforms import find_panel_samples
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.call import call_regions, find_regions
from cnscape.recurrence.calibrated.null import compute_log_crossings
from cnscape.recurrence.calibrated.ranking import compute_gene_scores
from cnscape.recurrence.calibrated.scan import scan
from cnscape.recurrence.calibrated.weights import weigh_segments

GENOME, GENES = load_builtin_genome("hg19"), builtin_genes("hg19")
ARMS = GENOME.list_arms().query("chrom in @GENOME.autosomes")
MB = 1_000_000


def simulate_background(seed=0, tumour_count=60, **options):
    return known_truth.simulate_passengers(ARMS, np.random.default_rng(seed), tumour_count=tumour_count, **options)


def add_shared_events(segments, tumours, chrom, start, end, log2):
    samples = segments["sample"].unique()[tumours]
    events = pd.DataFrame({"sample": samples, "chrom": chrom, "start": start, "end": end, "log2": log2})
    return known_truth.add_events(segments, events)


def add_events_around(segments, tumours, chrom, position, log2, radius_bp=MB):
    left, right = np.random.default_rng(position).integers(50_000, radius_bp, (2, len(tumours)))
    return add_shared_events(segments, tumours, chrom, position - left, position + right, log2)


def select_regions_at(regions, chrom, position):
    return regions[(regions["chrom"] == chrom) & (regions["start"] <= position) & (regions["end"] > position)]


def test_baseline_removes_an_arm_and_leaves_the_deletion_inside_it():
    edges = np.array([0, 40, 80, 81, 135]) * MB
    segments = pd.DataFrame({"sample": "a", "chrom": "10", "start": edges[:-1], "end": edges[1:]})
    focal = remove_baseline(segments.assign(log2=[0.0, -0.5, -2.0, -0.5]), GENOME)
    assert focal["log2"].tolist() == [0, 0, -1.5, 0]
    assert focal["baseline"].tolist() == [0, -0.5, -0.5, -0.5]


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_scan_is_the_sum_of_the_weights_over_each_position(seed):
    focal = remove_baseline(simulate_background(seed, tumour_count=8), GENOME)
    weighted = weigh_segments(focal, GENOME)
    for row in scan(focal, GENOME).sample(30, random_state=seed).itertuples():
        covering = weighted[
            (weighted["chrom"] == row.chrom) & (weighted["start"] < row.end) & (weighted["end"] > row.start)
        ]
        bits = [covering.loc[covering["direction"] == direction, "weight"].sum() / 8 for direction in ("gain", "loss")]
        assert [row.gain, row.loss, row.entropy] == [*bits, -sum(bits)]


def test_expected_crossings_equal_those_counted_over_random_shifts():
    rng = np.random.default_rng(0)
    weights, lengths, circle = rng.integers(1, 20, 600), rng.integers(1, 60, 600), 20_000
    heights, counted = np.array([40, 60, 80]), []
    for _ in range(1000):
        starts = rng.random(len(weights)) * circle
        ends = starts + lengths
        order = np.argsort(np.r_[starts, ends % circle])
        score = weights[ends >= circle].sum() + np.cumsum(np.r_[weights, -weights][order])
        counted.append([np.sum((score >= height) & (np.roll(score, 1) < height)) for height in heights])
    reaching = weights >= np.arange(20)[:, None]
    cover, begun = np.tile(reaching @ lengths / circle, (3, 1)), np.tile(reaching.sum(axis=1), (3, 1))
    assert np.exp(compute_log_crossings(cover, begun, heights, rate_cv=1e-3)) == pytest.approx(
        np.mean(counted, axis=0), rel=0.15
    )


@pytest.mark.parametrize("kind", ["anchored", "loads", "exome"])
def test_few_null_cohorts_give_a_region(kind):
    targets = known_truth.simulate_exome_targets(GENES[GENES["coding"]], np.random.default_rng(0))
    cohorts = (
        simulate_background(seed, anchored=0.4 * (kind == "anchored"), load_sd=kind == "loads") for seed in range(15)
    )
    if kind == "exome":
        cohorts = (known_truth.keep_targets(segments, targets) for segments in cohorts)
    assert sum(len(find_regions(segments, GENOME)) > 0 for segments in cohorts) <= 3


@pytest.mark.parametrize(("prevalence", "median_bp", "amplitude"), [(0.1, MB, 1.0), (0.35, 8 * MB, 0.4)])
def test_planted_drivers_are_found_inside_the_bounds_with_few_false_regions(prevalence, median_bp, amplitude):
    region_count, distances = 0, []
    for seed in range(4):
        segments, truth = known_truth.plant_drivers(
            simulate_background(seed, 100), np.random.default_rng(seed), driver_count=15, prevalence=prevalence,
            median_bp=median_bp, amplitude=amplitude,
        )  # fmt: skip
        regions = find_regions(segments, GENOME, genes=GENES)
        region_count += len(regions)
        distances += list(known_truth.measure_driver_distances(regions, truth, within_bp=median_bp))
    assert len(distances) >= 30
    assert len(distances) >= 0.9 * region_count
    assert np.mean(np.equal(distances, 0)) >= 0.75


def test_a_neighbour_in_other_tumours_is_a_peak_and_one_in_the_same_tumours_is_a_satellite():
    main = add_events_around(simulate_background(), np.arange(30), "12", 58 * MB, 2.5)
    independent = find_regions(add_events_around(main, np.arange(40, 48), "12", 66 * MB, 2.5), GENOME)
    satellite = find_regions(add_events_around(main, np.arange(8), "12", 66 * MB, 2.5), GENOME)
    assert len(select_regions_at(independent, "12", 58 * MB)) == len(select_regions_at(independent, "12", 66 * MB)) == 1
    assert len(select_regions_at(satellite, "12", 58 * MB)) == (satellite["chrom"] == "12").sum() == 1


def test_an_inherited_variant_does_not_hide_a_driver_beside_it():
    variant = add_shared_events(simulate_background(), np.arange(50), "4", 69 * MB, 69 * MB + 120_000, 0.9)
    regions = find_regions(add_events_around(variant, np.arange(8), "4", 70 * MB + 500_000, 2.5, 500_000), GENOME)
    assert len(select_regions_at(regions, "4", 69 * MB)) == len(select_regions_at(regions, "4", 70 * MB + 500_000)) == 1


def test_an_amplification_that_runs_to_one_telomere_is_found():
    segments = add_shared_events(
        simulate_background(anchored=0.2), np.arange(20), "5", 0, 2 * MB + np.arange(20) * 50_000, 2.0
    )
    assert select_regions_at(find_regions(segments, GENOME), "5", MB)["direction"].tolist() == ["gain"]


def test_deletions_in_different_parts_of_a_gene_add_up():
    gene = pd.DataFrame({"gene": ["G"], "chrom": "3", "start": 50 * MB, "end": 50 * MB + 600_000, "coding": True})
    starts = 50 * MB + np.arange(10) * 60_000
    segments = add_shared_events(simulate_background(), np.arange(10), "3", starts, starts + 55_000, -1.5)
    assert select_regions_at(find_regions(segments, GENOME), "3", 50 * MB + 300_000).empty
    [region] = select_regions_at(find_regions(segments, GENOME, genes=gene), "3", 50 * MB + 300_000).itertuples()
    assert (region.peak_start, region.peak_end) == (50 * MB, 50 * MB + 600_000)


def test_the_gene_that_every_amplicon_covers_ranks_first():
    focal = remove_baseline(add_events_around(simulate_background(), np.arange(20), "7", 40 * MB, 2.0), GENOME)
    starts = 40 * MB + np.array([-600_000, -10_000, 500_000])
    pairs = pd.DataFrame({"chrom": "7", "start": starts, "end": starts + 20_000, "direction": "gain"})
    assert compute_gene_scores(pairs, weigh_segments(focal, GENOME)).argmax() == 1


def test_more_confidence_never_narrows_the_bounds():
    segments = add_events_around(simulate_background(), np.arange(15), "7", 40 * MB, 1.0)
    [narrow], [wide] = (
        select_regions_at(find_regions(segments, GENOME, confidence=c), "7", 40 * MB).itertuples() for c in (0.75, 0.99)
    )
    assert wide.start <= narrow.start and wide.end >= narrow.end
    assert wide.end - wide.start > narrow.end - narrow.start


def test_row_order_and_sample_names_do_not_matter():
    segments = add_events_around(simulate_background(), np.arange(15), "7", 40 * MB, 1.0)
    shuffled = segments.sample(frac=1, random_state=0).assign(sample=lambda rows: rows["sample"].str[::-1])
    assert_frame_equal(find_regions(shuffled, GENOME, genes=GENES), find_regions(segments, GENOME, genes=GENES))


def test_a_flat_cohort_gives_a_table_with_no_rows():
    regions = find_regions(simulate_background(event_count=0), GENOME, genes=GENES)
    assert regions.empty
    assert list(regions)[:5] == ["chrom", "start", "end", "direction", "q"]


def test_five_tumours_with_one_shared_event_and_nothing_else_give_that_region():
    segments = add_shared_events(
        simulate_background(tumour_count=5, event_count=0), np.arange(4), "7", 54 * MB, 56 * MB, 1.5
    )
    [region] = find_regions(segments, GENOME, genes=GENES).itertuples()
    assert (region.chrom, region.peak_start, region.peak_end, region.direction) == ("7", 54 * MB, 56 * MB, "gain")


@pytest.mark.parametrize("n_probes", [np.nan, 0, 1])
def test_a_quiet_cohort_with_centromere_gaps_and_no_probe_counts_keeps_its_small_shallow_deletion(n_probes):
    arms = ARMS.assign(start=ARMS["start"] + 2 * MB, end=ARMS["end"] - 2 * MB, n_probes=0.0, log2=0.0)
    flat = pd.DataFrame({"sample": [f"T{number:02d}" for number in range(60)]}).merge(arms, how="cross")
    segments = add_events_around(flat, np.arange(25), "10", 90 * MB, -0.6, 200_000).assign(n_probes=n_probes)
    assert len(select_regions_at(find_regions(segments, GENOME), "10", 90 * MB)) == 1


def test_a_track_of_another_cohort_is_refused():
    one, other = (remove_baseline(simulate_background(seed, tumour_count=8), GENOME) for seed in (0, 1))
    with pytest.raises(InputError, match="not made from this cohort"):
        call_regions(scan(one, GENOME), other, GENOME)


def test_segments_of_the_wrong_step_are_refused():
    segments = simulate_background(tumour_count=8)
    with pytest.raises(InputError, match="`focal`"):
        scan(segments, GENOME)
    with pytest.raises(InputError, match="`segments`"):
        find_regions(remove_baseline(segments, GENOME), GENOME)


def test_passengers_seen_only_at_a_panels_targets_rarely_give_a_region():
    region_counts = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        targets = known_truth.simulate_exome_targets(GENES[GENES["coding"]].sample(400, random_state=rng), rng)
        segments = known_truth.keep_targets(simulate_background(seed, 100, event_count=80), targets)
        region_counts.append(len(find_regions(segments, GENOME)))
    assert np.count_nonzero(region_counts) <= 3


def test_an_event_at_an_isolated_panel_target_covers_half_of_each_gap_in_the_null():
    edges = np.array([[0, 10], [11, 12], [13, 70], [100, 101], [131, 200]]) * MB
    focal = pd.DataFrame(edges, columns=["start", "end"]).assign(
        sample="A", chrom="2", n_probes=1e5, log2=[0, 0, 0, 1.5, 0], baseline=0.0
    )
    panel, array = (weigh_segments(focal, GENOME, panel_samples=names) for names in (["A"], []))
    assert (panel["exposure_bp"].item(), array["exposure_bp"].item()) == (31 * MB, 5 * MB)


def test_a_panel_is_told_from_an_exome():
    rng, segments = np.random.default_rng(0), simulate_background()
    exome = known_truth.simulate_exome_targets(GENES[GENES["coding"]], rng)
    panel = known_truth.simulate_exome_targets(GENES.sample(400, random_state=rng), rng)
    assert not find_panel_samples(known_truth.keep_targets(segments, exome), GENOME)
    assert find_panel_samples(known_truth.keep_targets(segments, panel), GENOME)
