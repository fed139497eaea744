"""Operations on frames with the columns ``chrom start end``.

Intervals are 0-based and half-open, so two that touch do not overlap. Input may be unsorted and may overlap itself.
Rows are addressed by position, whatever the index.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

STRIDE = 1 << 36  # Longer than any chromosome, so that all of them fit on one axis.

type Span = tuple[np.ndarray, np.ndarray]


def overlap_pairs(a: pd.DataFrame, b: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Row positions ``(i, j)`` of every pair from ``a`` and ``b`` that shares a base, sorted by ``i``, then ``j``."""
    return find_overlapping_spans(*_encode_frames(a, b))


def find_overlapping_spans(a: Span, b: Span) -> tuple[np.ndarray, np.ndarray]:
    """``overlap_pairs`` for starts and ends on one axis."""
    (a_start, a_end), (b_start, b_end), b_count = a, b, len(b[0])
    # Of two intervals that overlap, one starts inside the other.
    i_outer, j_inner = _find_contained_starts(a_start, a_end, b_start, b_end, side="left")
    j_outer, i_inner = _find_contained_starts(b_start, b_end, a_start, a_end, side="right")
    keys = np.concatenate([i_outer * b_count + j_inner, i_inner * b_count + j_outer])
    keys.sort()
    return np.divmod(keys, max(b_count, 1))


def merge(intervals: pd.DataFrame) -> pd.DataFrame:
    """The union, as ``chrom start end``. Intervals that touch are joined.

    Chromosomes come in the order of their first appearance.
    """
    [(start, end)] = _encode_frames(intervals)
    start, end = merge_spans(start, end)
    chroms = intervals["chrom"].drop_duplicates().iloc[start // STRIDE].reset_index(drop=True)
    return pd.DataFrame({"chrom": chroms, "start": start % STRIDE, "end": end % STRIDE})


def covered_bp(a: pd.DataFrame, b: pd.DataFrame) -> np.ndarray:
    """For each row of ``a``, the number of its bases that lie in any row of ``b``."""
    (a_start, a_end), b_span = _encode_frames(a, b)
    start, end = merge_spans(*b_span)
    total, last_end = np.r_[0, np.cumsum(end - start)], np.r_[0, end]

    def count_covered_before(position: np.ndarray) -> np.ndarray:
        started_count = np.searchsorted(start, position)
        return np.asarray(total[started_count] - np.maximum(last_end[started_count] - position, 0))

    return np.asarray(count_covered_before(a_end) - count_covered_before(a_start))


def find_nearest(a: pd.DataFrame, b: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each row of ``a``, the position of the closest row of ``b`` and the bases between them (0 if they overlap).

    Both are -1 where ``b`` has nothing on the chromosome. Of two at one distance, the left one is taken.
    """
    (a_start, a_end), (b_start, b_end) = _encode_frames(a, b)
    order = np.lexsort((b_end, b_start))
    sentinel = 1 << 62
    starts, ends, rows = (
        np.r_[-sentinel, b_start[order], sentinel],
        np.r_[-sentinel, b_end[order], sentinel],
        np.r_[-1, order, -1],
    )
    max_end = np.maximum.accumulate(ends)
    right = np.searchsorted(starts, a_end)
    left = np.searchsorted(max_end, max_end[right - 1])  # The largest end among the rows that start earlier.
    closest = np.where(a_start - ends[left] <= starts[right] - a_end, left, right)
    same_chrom = starts[closest] // STRIDE == a_start // STRIDE
    distance = np.maximum(np.maximum(a_start - ends[closest], starts[closest] - a_end), 0)
    return np.where(same_chrom, rows[closest], -1), np.where(same_chrom, distance, -1)


def count_shared_bp(a: pd.DataFrame, b: pd.DataFrame, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """The bases common to each pair of rows from ``overlap_pairs``."""
    first = np.maximum(a["start"].to_numpy()[i], b["start"].to_numpy()[j])
    return np.asarray(np.minimum(a["end"].to_numpy()[i], b["end"].to_numpy()[j]) - first)


def expand_ranges(first: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every integer of each ``range(first[k], stop[k])``, as ``(k, integer)``."""
    counts = np.maximum(stop - first, 0)
    range_index = np.repeat(np.arange(len(counts)), counts)
    return range_index, np.arange(len(range_index)) + np.repeat(first - (np.cumsum(counts) - counts), counts)


def sum_range_weights(first: np.ndarray, after: np.ndarray, weights: np.ndarray, n_rows: int) -> np.ndarray:
    """For each of ``n_rows`` rows, the sum of the weights whose ``range(first, after)`` holds it."""
    steps = np.bincount(first, weights, n_rows + 1) - np.bincount(after, weights, n_rows + 1)
    return np.cumsum(steps[:n_rows], dtype=float)


def encode_positions(codes: ArrayLike, positions: ArrayLike) -> np.ndarray:
    """Positions on one axis, offset by ``STRIDE`` times the integer code (below 2**27) of their chromosome or group."""
    return np.asarray(codes, np.int64) * STRIDE + np.asarray(positions, np.int64)


def encode_spans(intervals: pd.DataFrame, codes: ArrayLike) -> Span:
    """The encoded starts and ends of ``intervals``; a negative position counts as 0."""
    start, end = (encode_positions(codes, np.maximum(intervals[name].to_numpy(), 0)) for name in ("start", "end"))
    return start, end


def _encode_frames(*frames: pd.DataFrame) -> list[Span]:
    shared_codes: dict[str, int] = {}
    spans = []
    for frame in frames:
        codes, names = pd.factorize(frame["chrom"])
        recoded = np.array([shared_codes.setdefault(name, len(shared_codes)) for name in names], np.int64)
        spans.append(encode_spans(frame, recoded[codes]))
    return spans


def _find_contained_starts(
    start: np.ndarray, end: np.ndarray, other_start: np.ndarray, other_end: np.ndarray, *, side: str
) -> tuple[np.ndarray, np.ndarray]:
    order = np.flatnonzero(other_end > other_start)
    order = order[np.argsort(other_start[order], kind="stable")]
    starts = other_start[order]
    outer, inner = expand_ranges(np.searchsorted(starts, start + (side == "right")), np.searchsorted(starts, end))
    return outer, order[inner]


def merge_spans(start: np.ndarray, end: np.ndarray) -> Span:
    """``merge`` for starts and ends on one axis."""
    start, end = np.sort(start), np.sort(end)
    is_first = np.ones(len(start), bool)
    is_first[1:] = start[1:] > end[:-1]
    return start[is_first], end[np.roll(is_first, -1)]
