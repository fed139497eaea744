"""One value for each interval and sample, from segments."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from cnscape.errors import validate_choice
from cnscape.genome.intervals import Span, encode_positions, encode_spans, expand_ranges
from cnscape.genome.medians import compute_weighted_medians

SUMMARIES = ("mean", "median", "extreme", "max", "min")
POSITION_COLUMNS = ["chrom", "start", "end"]
_SAMPLES_PER_BLOCK = 64


def summarise_intervals(
    segments: pd.DataFrame,
    intervals: pd.DataFrame,
    *,
    summary: str = "mean",
    samples: Sequence[str] | None = None,
    column: str = "log2",
    dtype: DTypeLike = np.float64,
) -> pd.DataFrame:
    """Summarise each sample's segments over each interval.

    Parameters
    ----------
    segments
        ``sample chrom start end`` and ``column``, in any order, with no overlap within a sample.
    intervals
        ``chrom start end``, 0-based and half-open. They may overlap, and touching a segment is not overlapping it.
    summary
        ``mean`` and ``median`` are weighted by the length of overlap. ``extreme`` is the value furthest from 0
        (the loss, in a tie); ``max`` and ``min`` are the highest and lowest.
    samples
        The columns of the result. By default, every sample in ``segments``, sorted.

    Returns
    -------
    Intervals (with their index) by samples. NaN where no segment overlaps.
    """
    validate_choice("summary", summary, SUMMARIES)
    sample_index, names = pd.factorize(segments["sample"], sort=True)
    if samples is not None:
        sample_index, names = pd.Index(samples).get_indexer(names)[sample_index], pd.Index(samples)
    chrom, chroms = pd.factorize(segments["chrom"])
    starts, ends = encode_spans(segments, chrom)
    interval_chrom = chroms.get_indexer(intervals["chrom"])
    windows = encode_spans(intervals, interval_chrom)
    by_start = np.argsort(windows[0], kind="stable")
    windows, rank = (windows[0][by_start], windows[1][by_start]), np.argsort(by_start)
    order = np.flatnonzero(np.isin(chrom, interval_chrom))
    order = order[np.argsort(encode_positions(sample_index[order] * len(chroms), starts[order]), kind="stable")]
    sample_index, values = sample_index[order], segments[column].to_numpy(float)[order]
    matrix = np.empty((len(names), len(intervals)), dtype)
    for first in range(0, len(names), _SAMPLES_PER_BLOCK):
        block = matrix[first : first + _SAMPLES_PER_BLOCK]
        rows = slice(*np.searchsorted(sample_index, [first, first + len(block)]))
        part = starts[order[rows]], ends[order[rows]]
        filled = _summarise_block(part, sample_index[rows] - first, values[rows], windows, summary, block)
        np.take(filled, rank, axis=1, out=block, mode="clip")
    return pd.DataFrame(matrix.T, index=intervals.index, columns=names, copy=False)


def correlate_rows(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r of each pair of rows over the columns that both have (NaN if flat), and whether ``b`` varies more."""
    both = ~(np.isnan(a) | np.isnan(b))
    n = np.maximum(both.sum(axis=1, keepdims=True), 1)
    a, b = (np.where(both, x - np.sum(x, axis=1, dtype=float, where=both, keepdims=True) / n, 0) for x in (a, b))
    square_a, square_b = (a * a).sum(axis=1), (b * b).sum(axis=1)
    scale = np.sqrt(square_a * square_b)
    return (a * b).sum(axis=1) / np.where(scale > 1e-12, scale, np.nan), square_b > square_a


def is_segment_table(profiles: pd.DataFrame) -> bool:
    """Whether a frame holds segments, as opposed to probes with a column a sample."""
    return "sample" in profiles and "log2" in profiles


def count_samples(profiles: pd.DataFrame) -> int:
    """The number of samples among segments or probes."""
    return (
        int(profiles["sample"].nunique()) if is_segment_table(profiles) else profiles.shape[1] - len(POSITION_COLUMNS)
    )


def _summarise_block(
    spans: Span, sample_index: np.ndarray, values: np.ndarray, windows: Span, summary: str, block: np.ndarray
) -> np.ndarray:
    """Samples by windows, for sorted spans and windows.

    Nearly every window lies inside one segment. So all cells take the value at their window's start, and only
    those in which a segment begins are computed from their overlaps.
    """
    (span_start, span_end), (window_start, window_end), window_count = spans, windows, block.shape[1]
    edges = np.column_stack(
        [np.searchsorted(window_start, edge) + sample_index * window_count for edge in spans]
    ).ravel()
    steps = np.full(len(edges) + 1, np.nan, block.dtype)
    steps[1::2] = values
    cells = np.repeat(steps, np.diff(edges, prepend=0, append=block.size))

    by_start = np.argsort(span_start)
    starts = span_start[by_start]
    window, inside = expand_ranges(np.searchsorted(starts, window_start, "right"), np.searchsorted(starts, window_end))
    if len(window):
        piece = by_start[inside]
        cell = sample_index[piece] * window_count + window
        order = np.argsort(cell, kind="stable")
        cell, piece = cell[order], piece[order]
        group_starts = np.flatnonzero(np.diff(cell, prepend=-1))
        cell, first, counts = cell[group_starts], piece[group_starts], np.diff(group_starts, append=len(piece))
        group, piece = expand_ranges(first - ~np.isnan(cells[cell]), first + counts)
        window = (cell % window_count)[group]
        overlap = np.minimum(span_end[piece], window_end[window]) - np.maximum(span_start[piece], window_start[window])
        cells[cell] = _reduce_groups(values[piece], overlap, group, summary)
    return cells.reshape(block.shape)


def _reduce_groups(values: np.ndarray, weights: np.ndarray, group: np.ndarray, summary: str) -> np.ndarray:
    group_starts = np.flatnonzero(np.diff(group, prepend=-1))
    if summary == "mean":
        return np.add.reduceat(values * weights, group_starts) / np.add.reduceat(weights, group_starts)
    if summary == "median":
        return compute_weighted_medians(values, weights, group, len(group_starts), midpoint=True)
    highest, lowest = np.maximum.reduceat(values, group_starts), np.minimum.reduceat(values, group_starts)
    return {"max": highest, "min": lowest, "extreme": select_extreme(lowest, highest)}[summary]


def select_extreme(lowest: np.ndarray, highest: np.ndarray) -> np.ndarray:
    """The value with the larger magnitude; ``lowest`` in a tie."""
    return np.where(highest > -lowest, highest, lowest)
