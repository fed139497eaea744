"""Subtract each tumour's broad changes, leaving the focal ones."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.profiles.cohort import validate_segments
from cnscape.profiles.sorted_segments import sort_segments

HALF_WINDOW_BP = 25_000_000
_POINT_COUNT = 41  # Odd, so that the median is one of the tumour's values.
_ROWS_PER_BLOCK = 20_000


def remove_baseline(segments: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """Subtract a running median of each tumour's own profile.

    The median is over evenly spaced points within 25 Mb of a segment's midpoint, mirrored at the ends of the
    chromosome. It preserves a step exactly, so the breakpoint of an arm-level change leaves no focal residual.

    Parameters
    ----------
    segments
        ``sample chrom start end n_probes log2`` of the tumours.

    Returns
    -------
    The same rows, with ``log2`` now the focal part and ``baseline`` the subtracted median.
    """
    validate_segments(segments, genome=genome, focal=False)
    ordered = sort_segments(segments, genome)
    log2 = segments["log2"].to_numpy(float)[ordered.rows]
    group = np.cumsum(ordered.first) - 1
    low = ordered.start[ordered.first]
    span = ordered.end[ordered.last] - low
    origin = (np.cumsum(span) - span)[group]
    low, span = low[group], span[group]
    # A point in a gap takes the nearer segment's value.
    limits = origin - low + np.where(ordered.last, ordered.end, (ordered.end + np.roll(ordered.start, -1)) // 2)
    midpoint = (ordered.start + ordered.end) // 2 - low
    offsets = np.linspace(-HALF_WINDOW_BP, HALF_WINDOW_BP, _POINT_COUNT).astype(np.int64)

    baseline = log2.copy()
    short = np.flatnonzero(ordered.end - ordered.start < 1.1 * HALF_WINDOW_BP)  # A longer one is its own median.
    for first in range(0, len(short), _ROWS_PER_BLOCK):
        rows = short[first : first + _ROWS_PER_BLOCK]
        width = span[rows, None]
        points = np.minimum(width - np.abs(width - (midpoint[rows, None] + offsets) % (2 * width)), width - 1)
        values = log2[np.searchsorted(limits, origin[rows, None] + points, side="right")]
        baseline[rows] = np.sort(values, axis=1)[:, _POINT_COUNT // 2]
    baseline = baseline[np.argsort(ordered.rows)]
    return segments.assign(log2=segments["log2"] - baseline, baseline=baseline)
