"""Figures of `scores`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cnscape.plots.style import MISSING, WIDTH, add_axes_at, apply_style, create_figure, get_group_colour
from cnscape.profiles.ids import format_count
from cnscape.results.stored import Summary

CAPTIONS = {"scores": "The distribution of each score over the tumours whose data support it."}
REPORT_TABLES = {"scores": "Each tumour's scores, and the reason for any that is missing."}
_LABELS = {
    "aneuploidy_score": "Aneuploidy score (arms)",
    "altered_fraction": "Altered fraction",
    "breakpoint_count": "Breakpoints",
    "loh_fraction": "Fraction with LOH",
    "hrd_sum": "HRD score",
}
_GROUPS = {"Genome not doubled": get_group_colour(0), "Genome doubled": get_group_colour(1), "Unknown": MISSING}
_MAX_BIN_COUNT, _COLUMN_COUNT = 20, 3
_PANEL_WIDTH, _PANEL_HEIGHT, _LEGEND_HEIGHT = WIDTH / _COLUMN_COUNT, 2.0, 0.25  # Inches.


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """The number of tumours scored."""
    return f"Genome-wide scores of {format_count(len(tables['scores']), 'tumour')}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """A histogram for each score that has a value."""
    scores = tables["scores"].reindex(columns=[*_LABELS, "genome_doubled"]).astype(float)
    groups = scores.pop("genome_doubled").map(dict(enumerate(_GROUPS))).fillna("Unknown")
    scores = scores.dropna(axis=1, how="all")
    if scores.empty:
        return {}
    names = [name for name in _GROUPS if (groups == name).any()]
    colours = [_GROUPS[name] for name in names] if names != ["Unknown"] else [get_group_colour(0)]
    top, row_count = _LEGEND_HEIGHT * (names != ["Unknown"]), -(-scores.shape[1] // _COLUMN_COUNT)
    figure = create_figure(min(WIDTH, _PANEL_WIDTH * scores.shape[1]), top + _PANEL_HEIGHT * row_count, layout=None)
    for index, (column, values) in enumerate(scores.items()):
        is_fraction = str(column).endswith("fraction")
        left, row_top = _PANEL_WIDTH * (index % _COLUMN_COUNT), top + _PANEL_HEIGHT * (index // _COLUMN_COUNT)
        ax = add_axes_at(figure, left + 0.5, row_top + 0.1, _PANEL_WIDTH - 0.65, _PANEL_HEIGHT - 0.5)
        width = 1 / _MAX_BIN_COUNT if is_fraction else np.ceil((values.max() + 1) / _MAX_BIN_COUNT)
        edges = [width * step for step in range(_MAX_BIN_COUNT + 1)]
        parts = [values[groups == name].dropna() for name in names]
        ax.hist(parts, edges, stacked=True, color=colours, label=names, rwidth=0.9)
        ax.set(xlabel=_LABELS[str(column)], ylabel="Tumours")
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=not is_fraction))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    if top:
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="upper left", ncols=len(names))
    return {"scores": figure}
