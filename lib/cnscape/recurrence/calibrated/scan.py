"""Sum the segments' weights along the genome."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import decode_intervals, encode_intervals
from cnscape.genome.intervals import merge_spans, sum_range_weights
from cnscape.profiles.cohort import validate_segments
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT, weigh_segments


@dataclass(frozen=True, eq=False)
class CohortScan:
    """The output of ``weigh_segments`` and the track of its sums, which calling and gene ranking share."""

    genome: Genome
    focal: pd.DataFrame
    weighted: pd.DataFrame
    track: pd.DataFrame


def scan(focal: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """The evidence for a driver at every position.

    Parameters
    ----------
    focal
        The tumours' segments from ``remove_baseline``.

    Returns
    -------
    ``chrom start end entropy gain loss``, a row for each measured interval between breakpoints. ``gain`` and
    ``loss`` are the summed weights in bits, and ``entropy`` is minus their total, so that a region is a minimum.
    """
    return scan_cohort(focal, genome).track


def scan_cohort(focal: pd.DataFrame, genome: Genome, *, panel_samples: Collection[str] = ()) -> CohortScan:
    """``scan``, keeping the weighted segments."""
    validate_segments(focal, parameter="focal", genome=genome, focal=True)
    weighted = weigh_segments(focal, genome, panel_samples=panel_samples)
    edges = np.concatenate([encode_intervals(table, genome) for table in (weighted, focal)], axis=1)
    measured = np.column_stack(merge_spans(*edges)).ravel()
    cuts = np.union1d(measured, edges[:, : len(weighted)])
    rows = np.flatnonzero(np.searchsorted(measured, cuts[:-1], side="right") % 2)
    first, after = np.searchsorted(cuts, edges[:, : len(weighted)])
    track = decode_intervals(cuts[rows], cuts[rows + 1], genome)
    for direction in SIGNS:
        weights = weighted["weight"].to_numpy() * (weighted["direction"] == direction).to_numpy()
        track[direction] = sum_range_weights(first, after, weights, len(cuts))[rows] / STEPS_PER_BIT
    track.insert(3, "entropy", 0.0 - track["gain"] - track["loss"])
    return CohortScan(genome, focal, weighted, track)


def validate_track(track: pd.DataFrame, scanned: CohortScan) -> None:
    """Raise ``InputError`` unless ``track`` equals the track of ``scanned``."""
    if not all(np.array_equal(track.get(name), scanned.track[name]) for name in ("chrom", "start", "end", *SIGNS)):
        raise InputError(
            "The track was not made from this cohort. Give `cohort` the focal segments that `scan()` was given, with "
            "the same options, and leave the track unchanged.",
            parameter="track",
        )
