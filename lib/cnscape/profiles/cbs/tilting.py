"""The permutation p-value of short arcs, by importance sampling.

A plain permutation shuffles all ``n`` probes to obtain one rare arc. Here each trial builds that arc directly,
from values drawn with exponentially tilted odds, and is weighted by how much likelier that made it. Dividing by the
number of overlapping arcs that reach the score too turns a count of arcs into a count of clumps, which is the p-value
when it is small. Weights are scaled by Chernoff's bound to lie under 1, so a trial is judged like a permutation, and
where the bound itself is small enough no trial is needed.
"""

import math

import numpy as np

from cnscape.jit import compile_function
from cnscape.profiles.cbs.arcs import MIN_WIDTH, SHORT_WIDTH, compute_sum_threshold, count_exceeding_arcs, fill_sums
from cnscape.profiles.cbs.permutation import SIGNIFICANT, TIE_FACTOR, UNDECIDED, decide_sequential_test

_BINS = 128
_TILT_STEP = 1.15


@compile_function
def passes_chernoff_bound(values: np.ndarray, score: float, max_width: int, alpha: float) -> bool:
    """Whether Chernoff's bound alone puts the chance of such an arc, up to ``max_width`` probes, under ``alpha``."""
    _, counts, bin_maxima = _bin_values(values)
    return bool(_compute_chernoff_bounds(counts, bin_maxima, score, max_width)[1].sum() <= alpha)


@compile_function
def passes_short_arcs(values: np.ndarray, score: float, alpha: float, rng: np.random.Generator) -> bool:
    """Whether at most ``alpha`` of the permutations have an arc of up to 25 probes that reaches the score."""
    n = len(values)
    bins, counts, bin_maxima = _bin_values(values)
    tilts, bounds = _compute_chernoff_bounds(counts, bin_maxima, score, SHORT_WIDTH)
    if bounds.sum() <= alpha:
        return True
    distinct = 1.0
    for width in range(
        MIN_WIDTH, SHORT_WIDTH + 1
    ):  # Trials draw with replacement, and are discarded if a probe repeats.
        distinct *= 1 - (width - 1) / n
        bounds[2 * (width - MIN_WIDTH)] /= distinct
        bounds[2 * (width - MIN_WIDTH) + 1] /= distinct
    kinds, odds = np.cumsum(bounds), np.zeros((len(bounds), _BINS))
    members, firsts = _group_by_bin(bins, counts)
    last_drawn, window = np.zeros(n, np.int64), np.empty(3 * SHORT_WIDTH)
    hits, trials, state = 0.0, 0, UNDECIDED
    while state == UNDECIDED:
        trials += 1
        kind = _draw_index(kinds, rng)
        width, side = MIN_WIDTH + kind // 2, kind % 2
        if odds[kind, -1] == 0:
            _fill_odds(counts, bin_maxima[side], tilts[kind], odds[kind])
        threshold, total, maxima_sum = compute_sum_threshold(score * TIE_FACTOR, width, n), 0.0, 0.0
        for index in range(SHORT_WIDTH, SHORT_WIDTH + width):
            b = _draw_index(odds[kind], rng)
            probe = members[firsts[b] + int(rng.random() * counts[b])]
            if last_drawn[probe] == trials:
                break
            window[index], last_drawn[probe] = values[probe], trials
            total += values[probe]
            maxima_sum += bin_maxima[side, b]
        else:
            if (-total if side else total) >= threshold:
                _draw_flanks(values, window, width, last_drawn, trials, rng)
                hits += math.exp(-tilts[kind] * (maxima_sum - threshold)) / _count_clump_arcs(window, width, score, n)
        state = decide_sequential_test(hits, trials / kinds[-1], alpha)
    return state == SIGNIFICANT


@compile_function
def _draw_flanks(
    values: np.ndarray, window: np.ndarray, width: int, last_drawn: np.ndarray, trial: int, rng: np.random.Generator
) -> None:
    """Fill the window on both sides of its arc with probes that this trial has not drawn."""
    for index in range(2 * SHORT_WIDTH):
        probe = int(rng.random() * len(values))
        while last_drawn[probe] == trial:
            probe = int(rng.random() * len(values))
        window[index if index < SHORT_WIDTH else index + width], last_drawn[probe] = values[probe], trial


@compile_function
def _count_clump_arcs(window: np.ndarray, width: int, score: float, n: int) -> int:
    """The number of short arcs that overlap the window's own and reach the score."""
    sums = np.empty(2 * SHORT_WIDTH + width + 1)
    fill_sums(window[: len(sums) - 1], sums)
    size = 0
    for other in range(MIN_WIDTH, SHORT_WIDTH + 1):
        overlapping = sums[SHORT_WIDTH - other + 1 : SHORT_WIDTH + width + other]
        size += count_exceeding_arcs(overlapping, other, compute_sum_threshold(score * TIE_FACTOR, other, n))
    return max(1, size)


@compile_function
def _compute_chernoff_bounds(
    counts: np.ndarray, bin_maxima: np.ndarray, score: float, max_width: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each kind of arc (widths in order, gain then loss), a tilt and a bound on the expected number that reach.

    Hoeffding (1963) showed that the bound for draws with replacement holds for draws without.
    """
    n, odds = counts.sum(), np.empty(_BINS)
    tilts, bounds = np.zeros(2 * (max_width - MIN_WIDTH + 1)), np.zeros(2 * (max_width - MIN_WIDTH + 1))
    for side in range(2):
        maxima = bin_maxima[side]
        unit = math.sqrt(n / (counts * maxima * maxima).sum())
        tilt, log_mgf = 16 * unit, _fill_odds(counts, maxima, 16 * unit, odds)
        next_log_mgf = _fill_odds(counts, maxima, tilt / _TILT_STEP, odds)
        remaining, max_sum, b = counts.copy(), 0.0, 0
        for width in range(1, max_width + 1):
            while not remaining[b if side else _BINS - 1 - b]:
                b += 1
            remaining[b if side else _BINS - 1 - b] -= 1
            max_sum += maxima[b if side else _BINS - 1 - b]
            threshold = compute_sum_threshold(score * TIE_FACTOR, width, n)
            if width < MIN_WIDTH or threshold > max_sum:
                continue
            # Wider arcs need a lower mean, so the best tilt only falls.
            while tilt > 0.01 * unit and width * (log_mgf - next_log_mgf) > threshold * (tilt - tilt / _TILT_STEP):
                tilt, log_mgf = tilt / _TILT_STEP, next_log_mgf
                next_log_mgf = _fill_odds(counts, maxima, tilt / _TILT_STEP, odds)
            kind = 2 * (width - MIN_WIDTH) + side
            tilts[kind], bounds[kind] = tilt, n * math.exp(width * log_mgf - tilt * threshold)
    return tilts, bounds


@compile_function
def _fill_odds(counts: np.ndarray, maxima: np.ndarray, tilt: float, odds: np.ndarray) -> float:
    """Write the bins' cumulative tilted odds, and return the log of the moment-generating function at that tilt."""
    peak, total = max(maxima[0], maxima[-1]), 0.0
    for b in range(_BINS):
        if counts[b]:
            total += counts[b] * math.exp(tilt * (maxima[b] - peak))
        odds[b] = total
    return float(tilt * peak + math.log(total / counts.sum()))


@compile_function
def _bin_values(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each value's bin, the bins' counts, and each bin's greatest value and greatest negated value (0 if empty)."""
    low = values.min()
    scale = (_BINS - 0.5) / (values.max() - low)
    bins, counts, bin_maxima = np.empty(len(values), np.uint8), np.zeros(_BINS, np.int64), np.full((2, _BINS), -np.inf)
    for i, value in enumerate(values):
        b = bins[i] = int((value - low) * scale)
        counts[b] += 1
        bin_maxima[0, b], bin_maxima[1, b] = max(bin_maxima[0, b], value), max(bin_maxima[1, b], -value)
    for b in range(_BINS):
        if not counts[b]:
            bin_maxima[0, b] = bin_maxima[1, b] = 0
    return bins, counts, bin_maxima


@compile_function
def _group_by_bin(bins: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probes ordered by bin, and where each bin starts among them."""
    members, firsts = np.empty(len(bins), np.int64), np.cumsum(counts)
    for probe, b in enumerate(bins):
        firsts[b] -= 1
        members[firsts[b]] = probe
    return members, firsts


@compile_function
def _draw_index(cumulative: np.ndarray, rng: np.random.Generator) -> int:
    target, index = rng.random() * cumulative[-1], 0
    for i in range(len(cumulative) - 1):  # Counting is vectorised, and so beats bisection on so few.
        index += cumulative[i] <= target
    return index
