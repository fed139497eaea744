import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.profiles.levels import Cutoffs, call_levels, sample_thresholds


def call_values(log2, **sample):
    thresholds = sample_thresholds(pd.DataFrame([{"sample": "a", **sample}]))
    return call_levels(pd.DataFrame({"a": log2}), thresholds)["a"].to_numpy()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_stated_thresholds_are_inclusive_and_missing_stays_missing(dtype):
    log2 = np.array([-1.1, -1.0, -0.2, -0.19, 0.19, 0.2, 0.99, 1.0, np.nan], dtype)
    np.testing.assert_array_equal(call_values(log2), [-2, -1, -1, 0, 0, 1, 1, 2, np.nan])


@pytest.mark.parametrize(("purity", "ploidy"), [(0.3, 2), (0.6, 2), (1, 2), (0.5, 3), (0.8, 4)])
def test_whole_copy_numbers_get_their_calls_at_any_purity_and_ploidy(purity, ploidy):
    copies = np.array([0.001, 1, ploidy - 1, ploidy, ploidy + 1, 2 * ploidy, 2 * ploidy + 1])
    log2 = np.log2((purity * copies + 2 * (1 - purity)) / (purity * ploidy + 2 * (1 - purity)))
    np.testing.assert_array_equal(call_values(log2, purity=purity, ploidy=ploidy), [-2, -1, -1, 0, 1, 1, 2])


def test_a_homozygous_deletion_at_30_percent_purity_is_deep_only_if_that_is_known():
    assert (call_values([-0.51], purity=0.3), call_values([-0.51])) == (-2, -1)


def test_one_copy_left_of_four_is_not_deep():
    assert call_values([-2.0], ploidy=4) == -1


@given(purity=st.none() | st.floats(0.01, 1), ploidy=st.none() | st.floats(0.5, 10))
def test_thresholds_keep_their_order_and_stay_out_of_the_noise(purity, ploidy):
    [[deep, loss, gain, high]] = sample_thresholds(
        pd.DataFrame([{"sample": "a", "purity": purity, "ploidy": ploidy}])
    ).values
    assert deep < loss <= -0.1 and 0.1 <= gain < high


@pytest.mark.parametrize(("name", "value"), [("shallow_log2", 0), ("deep_loss_log2", -11), ("high_gain_log2", 11)])
def test_a_threshold_out_of_range_is_refused(name, value):
    with pytest.raises(InputError, match=f"`{name}` must be from"):
        Cutoffs(**{name: value})


def test_crossed_thresholds_are_refused():
    with pytest.raises(InputError, match="must lie beyond"):
        Cutoffs(shallow_log2=0.5, high_gain_log2=0.4)
