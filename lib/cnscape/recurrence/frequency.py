"""The frequency and amplitude of gains and losses along the genome."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import decode_intervals, encode_intervals
from cnscape.genome.intervals import STRIDE, sum_range_weights
from cnscape.profiles.levels import SIGNS


def split_at_breakpoints(segments: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """``chrom start end`` of the intervals between consecutive breakpoints of ``segments``, in genome order."""
    cuts = np.unique(encode_intervals(segments, genome))
    rows = np.flatnonzero(np.diff(cuts // STRIDE) == 0)
    return decode_intervals(cuts[rows], cuts[rows + 1], genome)


def compute_frequency_track(track: pd.DataFrame, segments: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """Summarise the tumours at the midpoint of each row of a track.

    Parameters
    ----------
    track
        ``chrom start end`` in genome order, with no overlap.
    segments
        The tumours' segments, with ``call``: positive for a gain, negative for a loss, else 0.

    Returns
    -------
    The track with ``gain_frequency`` and ``loss_frequency``, fractions of the tumours measured there, and the carriers'
    mean absolute log2 ratios, ``gain_amplitude`` and ``loss_amplitude`` (0 if none). Frequencies are NaN where under
    half as many tumours are measured as at the best-covered row.
    """
    first, after = np.searchsorted(encode_intervals(track, genome).sum(axis=0) // 2, encode_intervals(segments, genome))

    def sum_by_row(weights: pd.Series) -> np.ndarray:
        return sum_range_weights(first, after, weights.to_numpy(float), len(track))

    measured = sum_by_row(segments["call"].notna())
    measured[measured < max(measured.max(initial=0) / 2, 1)] = np.nan
    columns = {}
    for direction, sign in SIGNS.items():
        is_carrier = sign * segments["call"] > 0
        count, amplitude_sum = sum_by_row(is_carrier), sum_by_row(is_carrier * segments["log2"].abs())
        columns[f"{direction}_frequency"] = count / measured
        columns[f"{direction}_amplitude"] = (count > 0) * amplitude_sum / np.maximum(count, 1)
    return track.assign(**columns)
