import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from cnscape.io.cohort import read_cohort
from cnscape.profiles.identity import find_duplicate_probes


@pytest.fixture(scope="module")
def tumours(test_data):
    segments = read_cohort(test_data / "cohort.seg", build="hg19").segments
    return [frame for _, frame in segments.groupby("sample")][:12]


def get_reasons(cohort):
    return cohort.samples[~cohort.samples["used"]].set_index("sample")["reason"].to_dict()


@settings(max_examples=10)
@given(st.lists(st.integers(0, 11), min_size=1, max_size=20))
def test_any_number_of_copies_changes_no_tumour_in_use(tumours, clean_segments, indices):
    copies = [tumours[index].assign(sample=f"copy{number}") for number, index in enumerate(indices)]
    cohort = clean_segments([*tumours, *copies])
    assert_frame_equal(cohort.tumours, clean_segments(tumours).tumours)
    assert get_reasons(cohort) == {
        f"copy{number}": f"its profile is a duplicate of SIM-{index + 1:03d}-T" for number, index in enumerate(indices)
    }


def test_a_rerun_is_a_duplicate_and_the_copy_with_more_metadata_is_used(tumours, clean_segments):
    noise = np.random.default_rng(0).normal(0, 0.03, len(tumours[0]))
    frames = [*tumours, tumours[0].assign(sample="rerun", log2=tumours[0]["log2"] + noise)]
    assert list(get_reasons(clean_segments(frames))) == ["rerun"]
    assert list(get_reasons(clean_segments(frames, {"purity": [np.nan] * 12 + [0.5]}))) == ["SIM-001-T"]
    assert not get_reasons(clean_segments(frames, keep_duplicates=True))


@pytest.mark.parametrize(
    "profile",
    [
        {},
        {"levels": {str(chrom): chrom / 300 for chrom in range(1, 23)}},
        {"levels": {"7": 0.585, "10": -1}},
        {"events": [("4", 69_374_000, 69_490_000, -1)]},
    ],
    ids=["flat", "flat with noise", "whole chromosomes", "one common variant"],
)
def test_profiles_that_unrelated_tumours_can_share_are_not_duplicates(tumours, make_segments, clean_segments, profile):
    assert not get_reasons(clean_segments([*tumours, *(make_segments(name, **profile) for name in "ABC")]))


def test_an_integer_profile_with_one_private_event_is_a_duplicate(tumours, make_segments, clean_segments):
    twins = [make_segments(name, events=[("8", 97_123_456, 98_654_321, 1)]) for name in "AB"]
    assert list(get_reasons(clean_segments([*tumours, *twins]))) == ["B"]


def test_a_list_of_calls_is_compared_with_its_gaps_filled(make_segments, clean_segments):
    events = [(chrom, 10_000_000, 12_000_000, 1) for chrom in "358"]
    frames = [make_segments(name, events=events).iloc[22:] for name in "AB"]
    assert list(get_reasons(clean_segments(frames, {"calls_only": True}))) == ["B"]


def test_identical_probe_columns_are_duplicates_unless_constant():
    values = np.random.default_rng(0).normal(0, 0.2, (2, 500))
    probes = pd.DataFrame({"A": values[0], "B": values[1], "C": values[0], "D": 0.0, "E": 0.0})
    assert find_duplicate_probes(probes, probes.columns).to_numpy().tolist() == [["A", "C"]]
