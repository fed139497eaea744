import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.profiles.levels import call_levels, sample_thresholds
from cnscape.profiles.scale import FLOOR, apply_floor, convert_to_log2

MONOSOMIES = [str(chrom) for chrom in range(1, 10)]


def get_levels(cohort, *chroms):
    return cohort.segments.set_index("chrom").loc[list(chroms), "log2"].tolist()


def call_chromosomes(cohort, *chroms):
    return call_levels(pd.DataFrame({"A": get_levels(cohort, *chroms)}), sample_thresholds(cohort.samples))[
        "A"
    ].tolist()


@pytest.fixture
def clean_copies(make_segments, clean_segments):
    def clean_sample(copies, default, **facts):
        segments = make_segments("A", copies, default)
        segments["log2"] = convert_to_log2(segments["log2"].to_numpy(), "copies", "a.seg", probes=False)[0]
        return clean_segments([segments], {"absolute": True, **facts})

    return clean_sample


def test_copies_are_relative_to_the_stated_ploidy_which_is_reported_with_the_purity(clean_copies):
    cohort = clean_copies({"1": 3, "2": 0, "3": 2}, 4, ploidy=3.3, purity=0.4)
    assert get_levels(cohort, "1", "2", "4") == pytest.approx([np.log2(3 / 3.3), FLOOR, np.log2(4 / 3.3)], abs=1e-5)
    assert cohort.samples[["purity", "ploidy", "neutral_copies"]].to_numpy().tolist() == [[0.4, 3.3, 3.3]]
    assert call_chromosomes(cohort, "1", "2", "3") == [0, -2, -1]


def test_without_a_ploidy_copies_are_relative_to_their_median(clean_copies):
    cohort = clean_copies({"1": 3, "2": 1}, 4)
    assert get_levels(cohort, "1", "2", "4") == pytest.approx([np.log2(3 / 4), -2, 0], abs=1e-5)
    assert call_chromosomes(cohort, "1", "2", "4") == [-1, -1, 0]
    assert cohort.samples[["purity", "ploidy"]].isna().all(axis=None)


@pytest.mark.parametrize("ploidy", [np.nan, 1.4])
def test_a_hypodiploid_tumour_has_losses_and_no_gain(clean_copies, ploidy):
    cohort = clean_copies(dict.fromkeys(MONOSOMIES, 1), 2, ploidy=ploidy)
    assert (get_levels(cohort, "1", "10"), call_chromosomes(cohort, "1", "10")) == ([-1, 0], [-1, 0])


def test_ratios_of_a_near_haploid_tumour_are_centred_on_two_copies(make_segments, clean_segments):
    one_copy = np.log2(1 - 0.7 / 2)
    segments = make_segments("A", dict.fromkeys(MONOSOMIES, 0), -one_copy)
    cohort = clean_segments([segments], {"purity": 0.7, "ploidy": 1.42})
    assert get_levels(cohort, "1", "10") == pytest.approx([one_copy, 0], abs=0.01)
    assert call_chromosomes(cohort, "1", "10") == [-1, 0]


def test_the_callers_diploid_level_replaces_the_median(make_segments, clean_segments):
    segments = make_segments("A", {"13": -0.38, "8": 0.92}, 0.05)
    cohort = clean_segments([segments], {"diploid_log2": -0.38, "purity": 0.7, "ploidy": 2.9})
    assert get_levels(cohort, "13", "7") == pytest.approx([0, 0.43])
    assert call_chromosomes(cohort, "13", "7", "8") == [0, 1, 1]


def test_a_sample_with_neutral_copies_is_not_centred_again(make_segments, clean_segments):
    cohort = clean_segments([make_segments("A", dict.fromkeys(MONOSOMIES, -1))], {"neutral_copies": 2.0})
    assert get_levels(cohort, "1", "10") == [-1, 0]


@given(st.lists(st.integers(-300, 30), unique=True, max_size=12))
def test_the_floor_keeps_the_order_and_applies_once(tenths):
    values = np.sort(tenths) / 10
    floored, _ = apply_floor(values)
    assert (np.diff(floored, prepend=FLOOR) > 0).all()
    assert (floored == values)[values >= -4].all()
    assert (apply_floor(floored)[0] == floored).all()


def test_alleles_are_carried_through_trimming_and_are_missing_in_gaps(make_segments, clean_segments):
    with_alleles = make_segments("A", events=[("7", 100, 200, 1.0)]).iloc[1:].assign(major_cn=1.0, minor_cn=1.0)
    with_alleles.loc[with_alleles["log2"] == 1, ["major_cn", "minor_cn"]] = 0, 4
    cohort = clean_segments([with_alleles, make_segments("B")], gaps="neutral")
    alleles = cohort.segments.set_index(["sample", "chrom"]).sort_index(kind="stable")[["major_cn", "minor_cn"]]
    assert cohort.has_alleles
    assert alleles.loc["A", "7"].to_numpy().tolist() == [[1, 1], [4, 0], [1, 1]]
    assert alleles.loc["B"].isna().all(axis=None) and alleles.loc["A", "1"].isna().all(axis=None)
    assert not clean_segments([make_segments("B").assign(major_cn=np.nan, minor_cn=np.nan)]).has_alleles
