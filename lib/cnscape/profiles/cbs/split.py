"""The recursion: split a chromosome at its best arc for as long as that arc is significant."""

import math

import numpy as np

from cnscape.jit import compile_function
from cnscape.profiles.cbs.arcs import MIN_WIDTH, fill_sums, find_best_arc
from cnscape.profiles.cbs.permutation import has_mean_difference, passes_full_permutation
from cnscape.profiles.cbs.review import refine_breakpoints
from cnscape.profiles.cbs.tails import compute_long_arc_p, find_critical_t
from cnscape.profiles.cbs.tilting import passes_chernoff_bound, passes_short_arcs

_HYBRID_ABOVE = 200


@compile_function
def find_segment_ends(log2: np.ndarray, alpha: float, rng: np.random.Generator) -> np.ndarray:
    """The index after each segment's last probe, in order."""
    is_end = np.zeros(len(log2) + 1, np.bool_)
    pending = [(0, len(log2))]
    while pending:
        first, stop = pending.pop()
        i, j = _find_change_points(log2[first:stop], alpha, rng)
        if j - i == stop - first:
            is_end[stop] = True
            continue
        for piece in ((first, first + i), (first + i, first + j), (first + j, stop)):
            if piece[0] < piece[1]:
                pending.append(piece)
    return refine_breakpoints(log2, np.flatnonzero(is_end), alpha)


@compile_function
def _find_change_points(log2: np.ndarray, alpha: float, rng: np.random.Generator) -> tuple[int, int]:
    """The arc to cut out; the whole piece if there is no change."""
    n = len(log2)
    if n < 2 * MIN_WIDTH:
        return 0, n
    values, sums = log2 - log2[0], np.empty(n + 1)  # Equal values become exactly 0, which a rounded mean would miss.
    values -= values.mean()
    total = (values * values).sum()
    if total == 0:
        return 0, n
    fill_sums(values, sums)
    critical_t = find_critical_t(alpha, n) if n > _HYBRID_ABOVE else 0.0
    score, i, j = find_best_arc(sums, total * critical_t**2 / (n - 2 + critical_t**2))
    if i == j or not _is_significant(values, score, total, alpha, rng):
        return 0, n
    if i == 0 or j == n:
        return i, j
    # Olshen's edge correction: each end of an inner arc must be a change in its own right.
    return i if has_mean_difference(values[:j], i, alpha, rng) else 0, j if has_mean_difference(
        values[i:], j - i, alpha, rng
    ) else n


@compile_function
def _is_significant(values: np.ndarray, score: float, total: float, alpha: float, rng: np.random.Generator) -> bool:
    n = len(values)
    if n <= _HYBRID_ABOVE:
        return passes_chernoff_bound(values, score, n // 2, alpha) or passes_full_permutation(values, score, alpha, rng)
    t = math.sqrt(score * (n - 2) / max(total - score, total * 1e-12))
    remaining_alpha = alpha - compute_long_arc_p(t, n)
    return remaining_alpha > 0 and passes_short_arcs(values, score, remaining_alpha, rng)
