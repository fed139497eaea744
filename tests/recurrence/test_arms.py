import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson_binom

from benchmarks.accuracy.arm_nulls import (
    BINS,
    GENOME,
    KINDS,
    count_false_positive_cohorts,
    find_significant_arms,
    simulate_cohort,
)
from cnscape.genome.build import Genome
from cnscape.profiles.levels import sample_thresholds
from cnscape.recurrence.arms import call_arms, compute_tail_probability


def call_arms_of_rows(rows, genome=GENOME):
    segments = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])
    return call_arms(segments, genome, sample_thresholds(segments[["sample"]].drop_duplicates())).set_index("arm")


def test_an_arm_changes_if_over_half_of_it_does_and_a_chromosome_if_both_arms_do():
    arms = call_arms_of_rows(
        [
            ("whole", "7", 0, 159e6, 0.4),
            ("p only", "7", 0, 35e6, -0.5),
            ("p only", "7", 35e6, 159e6, 0.0),
            ("focal", "7", 0, 50e6, 0.0),
            ("focal", "7", 50e6, 56e6, 4.0),
            ("focal", "7", 56e6, 159e6, 0.0),
            ("q unmeasured", "7", 0, 70e6, 0.4),
            ("whole", "13", 0, 115e6, -0.4),
        ]
    )
    assert list(arms.index) == ["7p", "7q", "13q", "7"]
    calls = arms.loc[["7p", "7q", "7"], ["whole", "p only", "focal", "q unmeasured"]]
    np.testing.assert_array_equal(calls, [[1, -1, 0, 1], [1, 0, 0, np.nan], [1, 0, 0, np.nan]])
    np.testing.assert_allclose(arms["gain_frequency"], [2 / 4, 1 / 3, 0, 1 / 3])


def test_without_centromeres_a_chromosome_is_one_row():
    arms = call_arms_of_rows([("a", "1", 0, 100, 1.0), ("a", "2", 0, 100, 0.0)], Genome("custom", {"1": 100, "2": 100}))
    assert arms["a"].to_dict() == {"1": 1, "2": 0}


def test_tail_probability_equals_scipys():
    probabilities = np.random.default_rng(0).integers(0, 11, 60) / 10
    for count in (0, 10, 30, 42):
        assert compute_tail_probability(probabilities, count) == pytest.approx(
            poisson_binom.sf(count - 1, probabilities), rel=1e-6
        )


@pytest.mark.parametrize("kind", KINDS)
def test_null_cohorts_with_varying_loads_rarely_give_an_arm(kind):
    rng = np.random.default_rng(0)
    assert count_false_positive_cohorts(lambda: simulate_cohort(kind, rng, tumour_count=80), 20) <= 3


def test_a_planted_arm_is_found_among_passengers():
    log2 = simulate_cohort(KINDS[0], np.random.default_rng(1))
    log2[:50, BINS["arm"] == "8q"] = 0.5
    found = find_significant_arms(log2).set_index("arm")
    assert found.loc["8q", "gain_q"] < 1e-6
    assert set(found.index) <= {"8q", "8"}
