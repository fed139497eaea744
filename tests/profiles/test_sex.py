import numpy as np
import pandas as pd
import pytest

from cnscape.profiles.sex import normalise_x

SEXES = ["female"] * 10 + ["male"] * 10
NOISE = np.linspace(-0.05, 0.05, 10)


def infer_sex(levels):
    x = pd.Series(levels, [f"S{number}" for number in range(len(levels))])
    samples = pd.DataFrame({"patient": x.index, "role": "tumour", "used": True}, x.index)
    return normalise_x(samples.assign(sex=pd.Series(dtype="str")), x, pd.Series(dtype=float)).sex


def get_x_levels(cohort):
    return cohort.segments.query("chrom == 'X'").groupby("sample")["log2"].median()


@pytest.fixture
def make_cohort(make_segments):
    return lambda levels: [make_segments(f"S{index:02d}", {"X": level}) for index, level in enumerate(levels)]


@pytest.mark.parametrize("female_level", [0, 0.23, 0.42, 0.7, 1])
def test_sex_is_inferred_against_any_pool_of_both_sexes(female_level):
    assert infer_sex(np.r_[NOISE, NOISE - 1] + female_level).tolist() == SEXES


def test_a_loss_diluted_by_purity_is_not_taken_for_male_sex():
    assert infer_sex([*NOISE, *np.linspace(-1, -0.56, 10)]).isna().all()


def test_a_range_of_x_gains_is_not_taken_for_female_sex():
    assert infer_sex([*NOISE, *np.linspace(0.32, 0.8, 10)]).isna().all()


@pytest.mark.parametrize("female_level", [0.23, 0.42, 0.8])
def test_a_pooled_reference_gives_no_x_event_and_hides_none(make_cohort, clean_segments, female_level):
    changes = np.r_[-0.6, np.zeros(18), 0.7]
    cohort = clean_segments(make_cohort(np.repeat([0, -1], 10) + female_level + changes), {"sex": SEXES})
    assert get_x_levels(cohort).tolist() == pytest.approx(changes)


def test_each_file_has_its_own_reference(make_cohort, clean_segments):
    cohort = clean_segments(make_cohort([0] * 12 + [-1] * 6), {"sex": "male", "source": ["a"] * 12 + ["b"] * 6})
    assert get_x_levels(cohort).tolist() == [0] * 18


@pytest.mark.parametrize("gaps", ["missing", "neutral"])
def test_an_unknown_sex_loses_x_for_that_tumour_only(make_cohort, clean_segments, gaps):
    frames, facts = make_cohort([0, 0, 0]), {"sex": ["male", None, "female"]}
    assert list(get_x_levels(clean_segments(frames, facts, gaps=gaps)).index) == ["S00", "S02"]
    assert len(get_x_levels(clean_segments(frames, facts, gaps=gaps, chrx="include"))) == 3


@pytest.mark.parametrize("level", [-1, 0.585])
def test_a_whole_x_change_in_absolute_copies_is_not_taken_for_sex(make_cohort, clean_segments, level):
    assert clean_segments(make_cohort([0] * 10 + [level] * 10), {"absolute": True}).samples["sex"].isna().all()


def test_a_file_normalised_by_sex_takes_no_labels_from_a_raw_one(make_cohort, clean_segments):
    frames = make_cohort([0] * 10 + [-1] * 10 + [0] * 10)
    sexes = clean_segments(frames, {"source": ["raw"] * 20 + ["normalised"] * 10}).samples["sex"]
    assert sexes.fillna("").tolist() == SEXES + [""] * 10


def test_the_only_x_event_in_a_list_of_changes_is_not_the_neutral_level(make_cohort, clean_segments):
    gained, *others = make_cohort([0.5, 0, 0])
    frames = [gained, *(frame[frame["chrom"] != "X"] for frame in others)]
    assert get_x_levels(clean_segments(frames, {"sex": "female"}, gaps="neutral")).tolist() == [0.5, 0, 0]


def test_two_x_copies_in_a_mans_list_of_changes_are_a_gain(make_cohort, clean_segments):
    cohort = clean_segments(make_cohort([0]), {"sex": "male", "absolute": True, "calls_only": True})
    assert get_x_levels(cohort).max() == 1
