"""Validation of the interval frames that callers pass to the library."""

from collections.abc import Sequence

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import normalise_name


def validate_intervals(
    frame: pd.DataFrame, *, parameter: str, columns: Sequence[str] = (), genome: Genome | None = None
) -> None:
    """Raise ``InputError`` naming ``parameter`` unless ``frame`` has valid ``chrom start end`` and ``columns``.

    Chromosomes must be strings without a ``chr`` prefix and, if ``genome`` is given, belong to it.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"`{parameter}` must be a DataFrame, got {type(frame).__name__}.")
    if missing := [name for name in ("chrom", "start", "end", *columns) if name not in frame]:
        raise InputError(f"`{parameter}` lacks the columns: {', '.join(missing)}.")
    for chrom in frame["chrom"].unique().tolist():
        if chrom != normalise_name(chrom):
            raise InputError(f"`{parameter}` has chromosome {chrom!r}; expected the string {normalise_name(chrom)!r}.")
        if genome and chrom not in genome.lengths:
            raise InputError(f"`{parameter}` has chromosome {chrom!r}, which the {genome.name} genome lacks.")
    for name in ("start", "end"):
        if len(frame) and (not pd.api.types.is_numeric_dtype(frame[name]) or frame[name].hasnans):
            raise InputError(f"`{parameter}` has a missing or non-numeric value in column '{name}'.")
