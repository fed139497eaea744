import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.plots.labels import pack_lanes, spread_positions
from cnscape.plots.pixels import (
    BIN_COUNT,
    aggregate_rows,
    compute_bin_extremes,
    rasterise_frequencies,
    rasterise_samples,
)
from cnscape.plots.window import Window, find_window

HG19 = load_builtin_genome("hg19")
FEATURES = pd.DataFrame({"name": ["EGFR"], "chrom": "7", "start": 55_086_000, "end": 55_280_000})


def generate_profile(rng, length=200):
    """Intervals with gaps, and the same as a value a base."""
    bounds = np.unique(rng.integers(0, length + 1, rng.integers(0, 40)))
    kept = rng.random(max(len(bounds) - 1, 0)) < 0.7
    left, right, values = bounds[:-1][kept], bounds[1:][kept], rng.normal(size=kept.sum())
    bases = np.full(length, np.nan)
    for first, stop, value in zip(left, right, values, strict=True):
        bases[first:stop] = value
    return left, right, values, bases


@given(seed=st.integers(0, 10_000), bin_count=st.sampled_from([1, 8, 50, 200]))
def test_a_bin_holds_the_extremes_of_its_bases(seed, bin_count):
    left, right, values, bases = generate_profile(np.random.default_rng(seed))
    expected = [ufunc.reduce(bases.reshape(bin_count, -1), axis=1) for ufunc in (np.fmin, np.fmax)]
    np.testing.assert_array_equal(
        compute_bin_extremes(left, right, values, np.linspace(0, 200, bin_count + 1)), expected
    )


@given(seed=st.integers(0, 10_000))
def test_frequency_is_the_fraction_of_the_samples_measured_at_a_base(seed):
    rng = np.random.default_rng(seed)
    profiles = [generate_profile(rng, BIN_COUNT) for _ in range(6)]
    segments = pd.concat(
        pd.DataFrame({"chrom": "7", "start": left, "end": right, "log2": values, "call": values.round().clip(-1, 1)})
        for left, right, values, _ in profiles
    )
    calls = np.round([bases for *_, bases in profiles])
    measured = np.isfinite(calls).sum(axis=0)
    measured = np.where(measured >= max(measured.max() / 2, 1), measured, np.nan)
    frequencies = rasterise_frequencies(segments, HG19, Window({"7": HG19.lengths["7"]}, 0, BIN_COUNT))
    np.testing.assert_allclose(frequencies["gain"], (calls > 0).sum(axis=0) / measured, atol=1e-12)
    np.testing.assert_allclose(frequencies["loss"], (calls < 0).sum(axis=0) / measured, atol=1e-12)


def test_a_kilobase_shows_at_genome_scale_if_it_is_in_a_region():
    segments = pd.DataFrame(
        [("a", "7", 0, 55_100_000, 0.0), ("a", "7", 55_100_000, 55_101_000, 3.0), ("a", "7", 55_101_000, 10**8, 0.0)],
        columns=["sample", "chrom", "start", "end", "log2"],
    )
    window, samples = Window.from_chromosomes(HG19, HG19.autosomes), pd.Index(["a"])
    [pixels] = rasterise_samples(segments, samples, window, FEATURES)
    assert pixels[int((window.offsets["7"] + 55_100_000) / window.end * len(pixels))] == 3
    assert np.isnan(pixels[0])
    assert np.nanmax(rasterise_samples(segments, samples, window, FEATURES[:0])) == 0
    assert np.nanmax(rasterise_samples(segments[1:2], samples, window, FEATURES[:0])) == 3


@given(st.lists(st.floats(0, 100), max_size=20))
def test_spread_labels_keep_their_distance_and_stay_inside(targets):
    places = spread_positions(np.sort(targets), 5, 0, 100)
    assert (np.diff(places) > 5 - 1e-9).all()
    assert ((places > -1e-9) & (places < 100 + 1e-9)).all()


def test_an_isolated_label_stays_and_an_overlapping_one_takes_the_next_lane():
    assert spread_positions(np.array([10.0, 50, 50]), 4, 0, 100).tolist() == [10, 48, 52]
    assert pack_lanes(np.array([0, 5, 6, 10]), np.array([10, 8, 7, 12]), 2).tolist() == [0, 1, -1, 0]


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("chr7", "chromosome 7"),
        ("23", "chromosome X"),
        (" Chr7: 1,001 - 2000", "chr7:1,001–2,000"),
        ("7:159000001-999000000", "chr7:159,000,001–159,138,663"),
        ("7:1", "chr7:1–1,000,001"),
        ("egfr", "chr7:54,086,001–56,280,000"),
    ],
)
def test_a_locus_is_parsed_in_its_usual_spellings(place, name):
    assert find_window(place, HG19, FEATURES).name == name


@pytest.mark.parametrize("place", ["EGFRvIII", "chr30", "7:2000-1000", "7:900000000-900000001", "7:0", ""])
def test_a_locus_that_does_not_exist_is_refused(place):
    with pytest.raises(InputError, match=f"'{place}'"):
        find_window(place, HG19, FEATURES)


def test_aggregated_rows_are_means_unless_a_value_is_deep():
    pixels = np.array([[0.4, 3, np.nan, -2], [0.0, 0, np.nan, 0.5], [0.2, 0, 0.3, 0], [0.2, 0, np.nan, 0]])
    np.testing.assert_allclose(aggregate_rows(pixels, 2), [[0.2, 3, np.nan, -2], [0.2, 0, 0.3, 0]])
