"""A region's statistics and marks as text, worded alike in figures, tables and the browser."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from cnscape.results.report import format_q


class Mark(NamedTuple):
    """A reason for caution about a region: its symbol in a figure, its name in a table, and its explanation."""

    symbol: str
    name: str
    explanation: str


# By the boolean column of ``Scene.peaks``.
MARKS = {
    "is_fragile": Mark("†", "fragile site", "in a large gene that often breaks without any advantage to the tumour"),
    "has_few_carriers": Mark("‡", "few carriers", "rests on three tumours or fewer"),
    "is_confounded": Mark("§", "batch", "its carriers are concentrated in one platform, batch or input file"),
    "needs_atlas": Mark("*", "needs atlas", "significant only with the weight of the pan-cancer atlas"),
}


def list_marks(region: Mapping[Any, Any]) -> list[Mark]:
    """The marks of a row of ``Scene.peaks``."""
    return [mark for column, mark in MARKS.items() if region[column]]


def explain_marks(peaks: pd.DataFrame, *, symbols: bool) -> list[str]:
    """A sentence for each mark that occurs in ``peaks``, under its symbol or its name."""
    return [
        f"{mark.symbol} {mark.name.capitalize()}: {mark.explanation}."
        if symbols
        else f"{mark.name.capitalize()}: {mark.explanation}."
        for column, mark in MARKS.items()
        if peaks[column].any()
    ]


def describe_region(region: Mapping[Any, Any]) -> list[str]:
    """Sentences on a row of ``Scene.peaks``: its class and q, its frequencies, its marks and its evidence."""
    q = f", q {format_q(region['q'])}" if pd.notna(region["q"]) else ""
    frequencies = [
        f"{kind} in {region[column]:.1%}"
        for column, kind in (("focal_prevalence", "focal"), ("any_length_prevalence", "at any length"))
        if pd.notna(region[column])
    ]
    return [
        f"{region['label']}: {region['class']} {region['direction']}{q}; {', '.join(frequencies)} of tumours.",
        *(f"{mark.name.capitalize()}: {mark.explanation}." for mark in list_marks(region)),
        *([region["evidence"]] if isinstance(region["evidence"], str) else []),
    ]
