"""The arc with the highest score, found exactly and in about linear time.

``sums`` holds the ``n + 1`` partial sums of the centred values, so the arc ``i:j`` sums to ``sums[j] - sums[i]``.
"""

import math

import numpy as np

from cnscape.jit import compile_function

MIN_WIDTH = 2
SHORT_WIDTH = 25
_LEAF_SIZE = 16


@compile_function
def fill_sums(values: np.ndarray, sums: np.ndarray) -> None:
    """Write the partial sums of ``values``, starting with 0."""
    total = sums[0] = 0.0
    for i in range(len(values)):
        total += values[i]
        sums[i + 1] = total


@compile_function
def compute_sum_threshold(score: float, width: int, n: int) -> float:
    """The absolute sum at which an arc of this width reaches the score."""
    return math.sqrt(score * width * (n - width) / n)


@compile_function
def count_exceeding_arcs(sums: np.ndarray, width: int, threshold: float) -> int:
    """The number of arcs of this width whose absolute sum is at least ``threshold``. It compiles to vector code."""
    ends, count = sums[width:], 0
    for i in range(len(ends)):
        count += abs(ends[i] - sums[i]) >= threshold
    return count


@compile_function
def find_best_arc(sums: np.ndarray, floor: float) -> tuple[float, int, int]:
    """``(score, i, j)`` of the best arc, or ``(floor, 0, 0)`` if none scores above ``floor``."""
    n = len(sums) - 1
    best, best_i, best_j = _find_best_long_arc(sums, floor)
    for width in range(MIN_WIDTH, min(SHORT_WIDTH, n - MIN_WIDTH) + 1):
        if count_exceeding_arcs(sums, width, compute_sum_threshold(best, width, n)):
            for i in range(n - width + 1):
                score = (sums[i + width] - sums[i]) ** 2 * (n / (width * (n - width)))
                if score > best:
                    best, best_i, best_j = score, i, i + width
    return best, best_i, best_j


@compile_function
def _find_best_long_arc(sums: np.ndarray, best: float) -> tuple[float, int, int]:
    """Branch and bound over pairs of blocks: their least and greatest sums limit every arc from one to the other."""
    n = len(sums) - 1
    low, high = _compute_block_extremes(sums)
    n_leaves = len(low) // 2
    best_i = best_j = 0
    stack = [(1, 1, n_leaves * _LEAF_SIZE)]  # Two nodes of one depth, and the number of sums under each.
    while stack:
        a, b, size = stack.pop()
        a_first, b_first = a * size - n_leaves * _LEAF_SIZE, b * size - n_leaves * _LEAF_SIZE
        shortest = max(b_first - a_first - size + 1, SHORT_WIDTH + 1)
        longest = min(min(b_first + size - 1, n) - a_first, n - MIN_WIDTH)
        if b_first > n or shortest > longest:
            continue
        max_sum = max(high[b] - low[a], high[a] - low[b])
        if max_sum * max_sum * n <= best * min(shortest * (n - shortest), longest * (n - longest)):
            continue
        if size > _LEAF_SIZE:
            bottom = len(stack)
            for child_a in range(2 * a, 2 * a + 2):
                for child_b in range(max(child_a, 2 * b), 2 * b + 2):
                    stack.append((child_a, child_b, size // 2))
                    if max(high[child_b] - low[child_a], high[child_a] - low[child_b]) == max_sum:
                        bottom = len(stack) - 1
            stack[bottom], stack[-1] = stack[-1], stack[bottom]  # The widest pair first, to tighten the bound early.
            continue
        for i in range(a_first, a_first + _LEAF_SIZE):
            for j in range(max(b_first, i + shortest), min(b_first + _LEAF_SIZE, n + 1, i + longest + 1)):
                square, spread = (sums[j] - sums[i]) ** 2 * n, (j - i) * (n - j + i)
                if square > best * spread:
                    best, best_i, best_j = square / spread, i, j
    return best, best_i, best_j


@compile_function
def _compute_block_extremes(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minima and maxima as binary heaps: node ``p`` covers ``2p`` and ``2p + 1``, and the leaves cover ``sums``."""
    n_leaves = 1
    while n_leaves * _LEAF_SIZE < len(sums):
        n_leaves *= 2
    low, high = np.full(2 * n_leaves, np.inf), np.full(2 * n_leaves, -np.inf)
    for leaf in range(n_leaves):
        minimum, maximum = np.inf, -np.inf
        for value in sums[leaf * _LEAF_SIZE : (leaf + 1) * _LEAF_SIZE]:
            minimum, maximum = min(minimum, value), max(maximum, value)
        low[n_leaves + leaf], high[n_leaves + leaf] = minimum, maximum
    for node in range(n_leaves - 1, 0, -1):
        low[node], high[node] = min(low[2 * node], low[2 * node + 1]), max(high[2 * node], high[2 * node + 1])
    return low, high
