import itertools

import numpy as np
import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.recurrence.published.regions import bootstrap_threshold, call_regions, find_regions
from cnscape.recurrence.published.scan import scan

GENOME = Genome("custom", {"1": 60_000_000})


def make_cohort(events, tumour_count=20):
    """Flat tumours, the first half of which have each (start, end, log2)."""
    edges = [0, *(edge for start, end, _ in events for edge in (start, end)), GENOME.lengths["1"]]
    levels = {start: log2 for start, _, log2 in events}
    rows = [
        (f"s{tumour}", "1", start, end, levels.get(start, 0.0) * (2 * tumour < tumour_count))
        for tumour in range(tumour_count)
        for start, end in itertools.pairwise(edges)
    ]
    return pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])


def test_planted_events_are_found_in_their_directions_strongest_first():
    segments = make_cohort([(12_000_000, 12_240_000, -0.6), (36_000_000, 36_120_000, 2.0)])
    regions = find_regions(segments, GENOME, rng=np.random.default_rng(0)).head(2)
    assert regions[["start", "end", "direction", "n_positions", "probe_prevalence"]].to_numpy().tolist() == [
        [36_000_000, 36_120_000, "gain", 10, 0.5],
        [12_000_000, 12_240_000, "loss", 20, 0.5],
    ]


def test_a_flat_cohort_has_no_region():
    regions = find_regions(make_cohort([]), GENOME, rng=np.random.default_rng(0))
    assert regions.empty and "qq_amplitude" in regions


def test_one_position_is_no_region():
    segments = make_cohort([(12_000_000, 12_012_000, 2.0), (24_000_000, 24_024_000, 2.0)])
    assert call_regions(scan(segments, GENOME), segments, threshold=4, has_baseline=False)["start"].tolist() == [
        24_000_000
    ]


def test_threshold_equals_that_of_a_plain_bootstrap():
    rng = np.random.default_rng(0)
    entropy = rng.normal(size=2000)
    plain = np.quantile(rng.choice(entropy, (1000, 2000)), 0.05, axis=1, method="inverted_cdf")
    track = pd.DataFrame({"entropy": [*entropy, np.nan]})
    assert bootstrap_threshold(track, rng=rng) == pytest.approx(np.median(plain), abs=0.2 * plain.std())


def test_the_papers_measures_equal_their_definitions_on_a_dense_matrix():
    x = np.random.default_rng(0).normal(0, 0.2, (997, 21))
    x[100:110, :6] += 1
    x[500:520, 5:] -= 0.5
    start = np.arange(len(x)) * 1000
    probes = pd.concat([pd.DataFrame({"chrom": "1", "start": start, "end": start + 1}), pd.DataFrame(x)], axis=1)
    track = scan(probes, GENOME)
    regions = call_regions(track, probes, threshold=track["entropy"].quantile(0.1), has_baseline=False)
    assert set(regions["direction"]) == {"gain", "loss"}
    low, high = np.quantile(x, [0.025, 0.975], method="inverted_cdf")
    for region in regions.itertuples():
        inside = x[(start >= region.start) & (start < region.end)]
        lower, upper = np.quantile(inside, [0.025, 0.975], method="inverted_cdf")
        tails = {"loss": (x <= lower).mean(), "gain": (x >= upper).mean()}
        assert region.qq_amplitude == pytest.approx(min(tails.values())) == tails[region.direction]
        assert region.probe_prevalence == (inside > high if region.direction == "gain" else inside < low).mean()


def test_another_cohorts_track_is_refused():
    track = scan(make_cohort([(12_000_000, 13_000_000, 1.0)]), GENOME)
    with pytest.raises(InputError, match="cohort that was scanned"):
        call_regions(track, make_cohort([(30_000_000, 31_000_000, 1.0)]), threshold=4, has_baseline=False)


def test_a_track_that_is_cut_short_is_refused():
    segments = make_cohort([(12_000_000, 13_000_000, 1.0)])
    with pytest.raises(InputError, match="whole track"):
        call_regions(scan(segments, GENOME).head(3000), segments, threshold=4, has_baseline=False)
