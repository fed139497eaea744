"""Permutation tests that stop as soon as the decision is certain. ``values`` are centred throughout."""

import math

import numpy as np

from cnscape.jit import compile_function
from cnscape.profiles.cbs.arcs import MIN_WIDTH, compute_sum_threshold, count_exceeding_arcs, fill_sums

TIE_FACTOR = 1 - 1e-9  # A permutation that equals the data counts against them, whatever the rounding.
UNDECIDED, SIGNIFICANT, NOT_SIGNIFICANT = 0, 1, 2
_MAX_PERMUTATIONS = 10_000
_STOP_SDS = 3.0
_NORMAL_WIDTH = 50


@compile_function
def decide_sequential_test(hits: float, n_permutations: float, alpha: float) -> int:
    """Compare the hits so far with the number expected if p were exactly the significance level."""
    expected = n_permutations * alpha
    margin = _STOP_SDS * math.sqrt(expected) if n_permutations < _MAX_PERMUTATIONS else 0.0
    if hits <= expected - margin:
        return SIGNIFICANT
    return NOT_SIGNIFICANT if hits > expected + (margin + 2 if margin else 0) else UNDECIDED


@compile_function
def passes_full_permutation(values: np.ndarray, score: float, alpha: float, rng: np.random.Generator) -> bool:
    """Whether at most ``alpha`` of the permutations have an arc of any width that reaches the score."""
    n = len(values)
    shuffled, sums = values.copy(), np.empty(n + 1)
    hits = trials = state = 0
    while state == UNDECIDED:
        _draw_subset(shuffled, n - 1, rng)
        fill_sums(shuffled, sums)
        max_sum = sums.max() - sums.min()
        for width in range(MIN_WIDTH, n - MIN_WIDTH + 1):
            threshold = compute_sum_threshold(score * TIE_FACTOR, width, n)
            if threshold <= max_sum and count_exceeding_arcs(sums, width, threshold):
                hits += 1
                break
        trials += 1
        state = decide_sequential_test(hits, float(trials), alpha)
    return state == SIGNIFICANT


@compile_function
def has_mean_difference(values: np.ndarray, cut: int, alpha: float, rng: np.random.Generator) -> bool:
    """Whether the means before and after ``cut`` differ, by a two-sided permutation test."""
    n, width = len(values), min(cut, len(values) - cut)
    if width < MIN_WIDTH:
        return False
    shuffled = values - values.mean()
    observed = abs(shuffled[:cut].sum()) * TIE_FACTOR
    variance = (shuffled * shuffled).sum() * width * (n - width) / (n * (n - 1))  # Of a permuted side's sum.
    if observed == 0:
        return False
    if variance <= alpha * observed**2:  # Chebyshev's inequality decides the test.
        return True
    if width >= _NORMAL_WIDTH:
        return math.erfc(observed / math.sqrt(2 * variance)) <= alpha
    hits = trials = state = 0
    while state == UNDECIDED:
        hits += abs(_draw_subset(shuffled, width, rng)) >= observed
        trials += 1
        state = decide_sequential_test(hits, float(trials), alpha)
    return state == SIGNIFICANT


@compile_function
def _draw_subset(values: np.ndarray, count: int, rng: np.random.Generator) -> float:
    """Move a random sample of the values to the front, and return its sum."""
    total = 0.0
    for i in range(count):
        j = i + int(rng.random() * (len(values) - i))
        values[i], values[j] = values[j], values[i]
        total += values[i]
    return total
