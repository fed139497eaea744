"""Rasterise intervals. A bin keeps the extreme values in it, so that a narrow peak stays visible."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import covered_bp
from cnscape.plots.window import Window
from cnscape.profiles.levels import DEFAULT_CUTOFFS, SIGNS
from cnscape.profiles.values import select_extreme
from cnscape.recurrence.frequency import compute_frequency_track, split_at_breakpoints

BIN_COUNT = 900  # About two pixels each, at 300 dots an inch.
_MIN_BIN_FRACTION = 0.05
_MAX_BRIDGED_BP = 1_000_000


def compute_bin_extremes(left: np.ndarray, right: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The lowest and the highest value in each bin, as two rows; NaN where no interval reaches it.

    The intervals are sorted, do not overlap and lie within the edges.
    """
    if not len(left):
        return np.full((2, len(edges) - 1), np.nan)
    # An interval in a bin either spans its left edge or starts inside it.
    before = np.searchsorted(left, edges[:-1], side="right") - 1
    spanning = np.where((before >= 0) & (right[before] > edges[:-1]), values[before], np.nan)
    extremes, bins = np.array([spanning, spanning]), np.searchsorted(edges, left, side="right") - 1
    np.fmin.at(extremes[0], bins, values)
    np.fmax.at(extremes[1], bins, values)
    return extremes


def rasterise_samples(segments: pd.DataFrame, samples: pd.Index, window: Window, regions: pd.DataFrame) -> np.ndarray:
    """Samples by bins: the log2 ratio furthest from 0 in each bin, NaN where nothing was measured.

    A segment under ``_MIN_BIN_FRACTION`` of a bin is drawn only if it overlaps one of ``regions`` or its bin is
    otherwise empty, since the few-probe segments of every array would cover the image.
    """
    visible, edges = window.project_intervals(segments), window.compute_edges(BIN_COUNT)
    is_drawn = (visible["right"] - visible["left"]).to_numpy() >= _MIN_BIN_FRACTION * (edges[1] - edges[0])
    is_drawn[~is_drawn] = covered_bp(visible[~is_drawn], regions) > 0
    pixels = _rasterise_segments(visible[is_drawn], samples, edges)
    return np.where(np.isnan(pixels), _rasterise_segments(visible[~is_drawn], samples, edges), pixels)


def _rasterise_segments(segments: pd.DataFrame, samples: pd.Index, edges: np.ndarray) -> np.ndarray:
    rows = samples.get_indexer(segments["sample"])
    order = np.lexsort((segments["left"], rows))
    left, right, log2 = (segments[name].to_numpy(float)[order] for name in ("left", "right", "log2"))
    bounds = np.searchsorted(rows[order], np.arange(len(samples) + 1))
    pixels = np.empty((len(samples), len(edges) - 1), np.float32)
    for row in range(len(samples)):
        sample_rows = slice(bounds[row], bounds[row + 1])
        low, high = compute_bin_extremes(left[sample_rows], right[sample_rows], log2[sample_rows], edges)
        pixels[row] = select_extreme(low, high)
    return pixels


def aggregate_rows(pixels: np.ndarray, row_count: int) -> np.ndarray:
    """At most ``row_count`` rows, each the mean of neighbouring rows.

    A high-level gain or deep loss replaces the mean, so that one amplification among many tumours stays visible.
    """
    if len(pixels) <= row_count:
        return pixels
    starts = np.arange(row_count) * len(pixels) // row_count
    counts = np.add.reduceat(~np.isnan(pixels), starts, dtype=int)
    means = np.add.reduceat(np.nan_to_num(pixels), starts) / np.where(counts, counts, np.nan)
    extremes = select_extreme(np.fmin.reduceat(pixels, starts), np.fmax.reduceat(pixels, starts))
    is_deep = (extremes >= DEFAULT_CUTOFFS.high_gain_log2) | (extremes <= DEFAULT_CUTOFFS.deep_loss_log2)
    return np.where(is_deep, extremes, means)


def close_small_gaps(track: pd.DataFrame) -> pd.DataFrame:
    """A projected track in axis order, with gaps of up to ``_MAX_BRIDGED_BP`` within a chromosome closed."""
    track = track.sort_values("left", kind="stable")
    following, chroms = track["left"].to_numpy()[1:], pd.factorize(track["chrom"])[0]
    right = track["right"].to_numpy().copy()
    joined = (chroms[1:] == chroms[:-1]) & (following - right[:-1] <= _MAX_BRIDGED_BP)
    right[:-1][joined] = following[joined]
    return track.assign(right=right)


def rasterise_track(track: pd.DataFrame, column: str, window: Window) -> np.ndarray:
    """``compute_bin_extremes`` of one column of a projected track."""
    left, right, values = (track[name].to_numpy(float) for name in ("left", "right", column))
    return compute_bin_extremes(left, right, values, window.compute_edges(BIN_COUNT))


def rasterise_frequencies(segments: pd.DataFrame, genome: Genome, window: Window) -> dict[str, np.ndarray]:
    """The highest fraction of tumours with a gain, and with a loss, in each bin; ``segments`` have a ``call``."""
    visible = window.project_intervals(segments)
    track = window.project_intervals(compute_frequency_track(split_at_breakpoints(visible, genome), visible, genome))
    return {direction: rasterise_track(track, f"{direction}_frequency", window)[1] for direction in SIGNS}
