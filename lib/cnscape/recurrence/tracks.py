"""The genome-wide track of each method. Scores are rounded as in the file, so a step's result is the same with or
without one."""

from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd

TRACK_SCORES = ("entropy", "gain", "loss", "baseline")
TRACK_DECIMALS = 8


@dataclass(frozen=True, eq=False)
class EvidenceTrack:
    """The calibrated method's track: ``chrom start end entropy gain loss``, in bits."""

    method_name: ClassVar[str] = "calibrated"
    table: pd.DataFrame = field(repr=False)


@dataclass(frozen=True, eq=False)
class EntropyTrack:
    """The published method's track: ``chrom start end entropy``, and ``baseline`` if ``is_levelled``.

    Attributes
    ----------
    bandwidth
        The kernel's SD in the scan; None for a track that was read from a file.
    threshold
        The entropy below which regions were called; None before that step.
    """

    method_name: ClassVar[str] = "published"
    table: pd.DataFrame = field(repr=False)
    is_levelled: bool = False
    bandwidth: float | None = None
    threshold: float | None = None


type Track = EvidenceTrack | EntropyTrack


def create_track(table: pd.DataFrame, threshold: float | None = None) -> Track:
    """The typed track for a table with the columns of ``entropy.tsv``."""
    return EvidenceTrack(table) if "gain" in table else EntropyTrack(table, "baseline" in table, threshold=threshold)


def round_scores(table: pd.DataFrame) -> pd.DataFrame:
    """Round the scores of a track to the precision of its file."""
    scores = table.columns.intersection(TRACK_SCORES)
    return table.assign(**{name: table[name].round(TRACK_DECIMALS) + 0.0 for name in scores})
