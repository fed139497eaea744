"""Refinement of breakpoints, whose positions are biased by neighbouring steps that were found later."""

import math

import numpy as np

from cnscape.jit import compile_function
from cnscape.profiles.cbs.arcs import MIN_WIDTH

_MAX_SHIFT = 3


@compile_function
def refine_breakpoints(log2: np.ndarray, ends: np.ndarray, alpha: float) -> np.ndarray:
    """Drop each cut whose two sides do not differ, and move the others by up to three probes to their best fit."""
    kept, first = [], 0
    for index in range(len(ends) - 1):
        values, cut = log2[first : ends[index + 1]], ends[index] - first
        if _compute_p_value(values[:cut], values[cut:]) <= alpha:
            first += _find_best_cut(values, cut)
            kept.append(first)
    kept.append(len(log2))
    return np.array(kept)


@compile_function
def _compute_p_value(left: np.ndarray, right: np.ndarray) -> float:
    variance = (left.var() * len(left) + right.var() * len(right)) / max(1, len(left) + len(right) - 2)
    return math.erfc(abs(left.mean() - right.mean()) / math.sqrt(2 * variance * (1 / len(left) + 1 / len(right))))


@compile_function
def _find_best_cut(values: np.ndarray, cut: int) -> int:
    n, mean = len(values), values.mean()
    first = max(MIN_WIDTH, cut - _MAX_SHIFT)
    best, total = 0.0, values[:first].sum() - first * mean
    for index in range(first, min(n - MIN_WIDTH, cut + _MAX_SHIFT) + 1):
        score = total * total / (index * (n - index))
        if score > best:
            best, cut = score, index
        total += values[index] - mean
    return cut
