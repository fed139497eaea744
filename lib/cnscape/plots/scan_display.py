"""How each method's track is presented. Figures and the report depend on the method only through this module."""

from dataclasses import dataclass
from functools import singledispatch

import numpy as np
import pandas as pd

from cnscape.genome.intervals import overlap_pairs
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.tracks import EntropyTrack, EvidenceTrack, Track

_MIRRORED = "on a square-root scale, gains upwards and losses downwards"


@dataclass(frozen=True, eq=False)
class Series:
    """Values along the genome, with their axis label, their description in a caption and their threshold."""

    table: pd.DataFrame
    label: str
    caption: str
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class ScanDisplay:
    """A track as it is drawn.

    Attributes
    ----------
    mirrored
        ``gain`` and ``loss``, drawn upwards and downwards.
    line
        ``entropy``, drawn above a heatmap instead of ``mirrored``; None if the method's score has a direction.
    counts_focal
        Whether a region's ``prevalence`` counts focal changes only.
    error_rate
        A sentence on false discoveries, as a template for the run's options.
    """

    mirrored: Series
    line: Series | None
    counts_focal: bool
    error_rate: str


@singledispatch
def create_scan_display(track: Track, regions: pd.DataFrame) -> ScanDisplay:
    """The presentation of ``track``, whose regions are ``regions``."""
    raise TypeError(f"track must be an EvidenceTrack or an EntropyTrack, got {type(track).__name__}.")


@create_scan_display.register
def _display_evidence(track: EvidenceTrack, regions: pd.DataFrame) -> ScanDisplay:
    has_somatic = bool((regions["class"] == "somatic").any())
    caption = f"the score of focal changes {_MIRRORED}{', dark within somatic regions' * has_somatic}"
    error_rate = (
        "q is the false discovery rate. Regions with q ≤ {max_q:g} are listed, so up to {max_q:.0%} of them are "
        "expected to be chance findings, most likely among those with the largest q."
    )
    return ScanDisplay(Series(track.table, "Score (bits)", caption), None, counts_focal=True, error_rate=error_rate)


@create_scan_display.register
def _display_entropy(track: EntropyTrack, regions: pd.DataFrame) -> ScanDisplay:
    """Entropy has no direction, so its drop below the median is mirrored only within regions, in their direction."""
    median = track.table["entropy"].median()
    drop = np.maximum(median - track.table["entropy"].to_numpy(), 0)
    drops = {direction: np.zeros(len(drop)) for direction in SIGNS}
    for direction, values in drops.items():
        _, rows = overlap_pairs(regions[regions["direction"] == direction], track.table)
        values[rows] = drop[rows]
    mirrored = Series(
        track.table.assign(**drops), "Drop in entropy (bits)",
        f"how far the entropy of each region drops below the genome's median, {_MIRRORED}",
        None if track.threshold is None else max(median - track.threshold, 0),
    )  # fmt: skip
    label, quantity = ("Δ entropy", "entropy less its baseline") if track.is_levelled else ("Entropy", "entropy")
    caption = f"the {quantity}, which drops where many tumours deviate, and the threshold for calling a region"
    line = Series(track.table, f"{label} (bits)", caption, track.threshold)
    error_rate = (
        "The published method gives no q and does not control the false discovery rate: any region may be chance."
    )
    return ScanDisplay(mirrored, line, counts_focal=False, error_rate=error_rate)
