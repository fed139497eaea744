"""Where a simulated platform measures."""

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.intervals import merge

PROBE_BP = 60
_UNMAPPABLE = ("acen", "stalk", "gvar")
_MIN_MARKERS = 20  # For each chromosome, on average.


def draw_markers(
    genome: Genome, marker_count: int, *, targets: pd.DataFrame | None = None, rng: np.random.Generator
) -> pd.DataFrame:
    """``chrom start end`` of about evenly spread markers on the autosomes, in genome order.

    They lie in ``targets`` (an exome's genes) if given, else anywhere but in centromeres and heterochromatin.
    """
    if marker_count < _MIN_MARKERS * len(genome.autosomes):
        raise InputError(f"{marker_count} are too few `markers`. Give at least {_MIN_MARKERS * len(genome.autosomes)}.")
    spans = merge((_find_mappable_intervals(genome) if targets is None else targets)[["chrom", "start", "end"]])
    spans = pd.concat([spans[spans["chrom"] == chrom] for chrom in genome.autosomes])
    slot_counts = ((spans["end"] - spans["start"]) // PROBE_BP).to_numpy()
    ends = np.cumsum(slot_counts)
    slots = np.unique(
        ((np.arange(marker_count) + rng.random(marker_count)) * slot_counts.sum() / marker_count).astype(np.int64)
    )
    span = np.searchsorted(ends, slots, side="right")
    start = spans["start"].to_numpy()[span] + (slots - (ends - slot_counts)[span]) * PROBE_BP
    return pd.DataFrame({"chrom": spans["chrom"].to_numpy()[span], "start": start, "end": start + PROBE_BP})


def find_marker_ranges(markers: pd.DataFrame, intervals: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each interval, the row of its first marker and the row after its last; equal where it holds none."""
    ranges = np.zeros((len(intervals), 2), dtype=np.int64)
    starts, bounds = markers["start"].to_numpy(), intervals[["start", "end"]].to_numpy(dtype=np.int64)
    by_chrom = intervals.groupby("chrom").indices
    for chrom, rows in markers.groupby("chrom").indices.items():
        interval_rows = by_chrom.get(chrom, [])
        ranges[interval_rows] = rows[0] + np.searchsorted(starts[rows], bounds[interval_rows])
    return ranges[:, 0], ranges[:, 1]


def _find_mappable_intervals(genome: Genome) -> pd.DataFrame:
    bands = genome.cytobands
    banded = set(bands["chrom"])
    whole = [(chrom, 0, length) for chrom, length in genome.lengths.items() if chrom not in banded]
    mappable = bands.loc[~bands["stain"].isin(_UNMAPPABLE), ["chrom", "start", "end"]].itertuples(index=False)
    return pd.DataFrame([*map(tuple, mappable), *whole], columns=["chrom", "start", "end"])
