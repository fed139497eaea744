"""Kaplan–Meier curves with numbers at risk, and hazard ratios."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cnscape.genes.association.features import MAX_Q, format_change, format_feature_name
from cnscape.plots.analyses.grid import create_panel_grid, set_panel_title
from cnscape.plots.style import (
    DIRECTION_COLOURS,
    GAIN,
    INK,
    LOSS,
    MUTED,
    WIDTH,
    apply_style,
    create_figure,
    get_group_colour,
    set_plain_log_ticks,
    shorten_label,
)
from cnscape.results.stored import Summary

CAPTIONS = {
    "kaplan_meier": "Kaplan–Meier curves, with the number of patients still at risk below. Ticks mark censored "
    "patients, and bands 95% limits (drawn for up to three groups). Hazard ratios, p and q are from the Cox model with "
    "any covariates; the curves are not adjusted. Values are split at the median for drawing only.",
    "hazard_ratios": "Hazard ratios with 95% limits for the features with the smallest p. Above 1, carriers (or "
    f"patients with higher values) have the event sooner. Filled points have q ≤ {MAX_Q}. The limits do not allow for "
    "these rows having been picked from many.",
}
REPORT_TABLES = {
    "survival": "A Cox model for each feature: its hazard ratio with the 95% confidence interval, p, and the false "
    "discovery rate q.",
    "medians": "The patients, events and median survival in days of each curve.",
    "cox": "Every term of the Cox models of the features that are drawn.",
}
_MAX_HAZARD_RATIOS = 20
_MAX_CONFIDENCE_BANDS = 3
_LINE_POINTS = 8.5
_CHANGE_COLOURS = DIRECTION_COLOURS | {"amplification": GAIN, "deep deletion": LOSS}
_REFERENCE_GROUPS = (
    "non-carriers",
    "not altered",
    "others",
    "no mutation",
    "no LOH",
    *(f"no {name}" for name in _CHANGE_COLOURS),
)
_CURVE_COLOURS = _CHANGE_COLOURS | dict.fromkeys(_REFERENCE_GROUPS, MUTED)


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """State in one sentence what was tested."""
    statistics, covariates = summary.statistics, summary.options.get("covariate")
    # Format version 1 has only the abbreviation of the endpoint.
    endpoint = statistics.get("endpoint") or f"survival ({summary.options.get('endpoint', 'os').upper()})"
    return (
        f"Each {statistics.get('rows', 'group')} was tested against {endpoint} in "
        f"{statistics['n_patients']:,} patients with {statistics['n_events']:,} events"
        + (f", adjusted for {', '.join(covariates)}." if covariates else ".")
    )


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """The figures of a survival result."""
    figures, endpoint = {}, statistics.get("endpoint", "survival without the event")
    if "curves" in tables and len(tables["curves"]):
        figures["kaplan_meier"] = _draw_kaplan_meier(tables["curves"], statistics.get("panels", []), endpoint)
    if "survival" in tables and tables["survival"][["p", "ci_low"]].notna().all(axis=1).any():
        figures["hazard_ratios"] = _draw_hazard_ratios(tables["survival"], endpoint, statistics.get("deep", False))
    return figures


def _draw_kaplan_meier(curves: pd.DataFrame, panels: list[dict[str, str]], endpoint: str) -> Figure:
    group_count = max(curves.groupby("feature")["group"].nunique(), default=0)
    figure, axes = create_panel_grid(
        len(panels), n_columns=2 if len(panels) > 1 else 1, row_height=2.7 + 0.12 * group_count
    )
    if len(panels) < 2:
        figure.set_size_inches(4.8, 3.2 + 0.12 * group_count)
    for ax, panel in zip(axes, panels, strict=False):
        _draw_curves(ax, curves[curves["feature"] == panel["feature"]])
        ax.set_ylabel(textwrap.fill(endpoint[0].upper() + endpoint[1:], 36))
        set_panel_title(ax, panel["feature"], panel["result"].replace("), p =", ")\np ="), 54)
    return figure


def _draw_curves(ax: Axes, curves: pd.DataFrame) -> None:
    longest = max(curves["days"], default=0)
    unit, per_unit = ("Years", 365.25) if longest > 1500 else ("Months", 365.25 / 12) if longest > 180 else ("Days", 1)
    end = max(longest / per_unit, 1)
    ticks = [tick for tick in MaxNLocator(6, integer=True).tick_values(0, end) if 0 <= tick <= end]
    groups = curves.groupby("group", sort=False, observed=True)
    below: dict[str, Any] = {"textcoords": "offset points", "va": "top", "fontsize": 6.5, "annotation_clip": False}
    ax.annotate("At risk", (0, 0), (-13, -24), xycoords="axes fraction", ha="right", color=MUTED, **below)
    for index, (group, curve) in enumerate(groups):
        colour, time = _get_curve_colour(str(group), index), curve["days"].to_numpy(float) / per_unit
        ax.step([0, *time], [1, *curve["survival"]], where="post", color=colour)
        if groups.ngroups <= _MAX_CONFIDENCE_BANDS:
            ax.fill_between(time, curve["ci_low"], curve["ci_high"], step="post", color=colour, alpha=0.12, lw=0)
        censored = (curve["censored"] > 0).to_numpy()
        ax.plot(time[censored], curve["survival"][censored], "|", color=colour, markersize=3.5, markeredgewidth=0.6)
        # Matplotlib hides labels that start with an underscore.
        ax.plot([], [], color=colour, label=" " + shorten_label(group, 24))
        offset = -24 - _LINE_POINTS * (index + 1)
        ax.annotate(
            shorten_label(group, 16), (0, 0), (-13, offset), xycoords="axes fraction", ha="right", color=colour, **below
        )
        for tick, count in zip(ticks, np.append(curve["at_risk"], 0)[np.searchsorted(time, ticks)], strict=True):
            ax.annotate(
                f"{count:,}",
                (tick, 0),
                (0, offset),
                xycoords=("data", "axes fraction"),
                ha="center",
                in_layout=False,
                **below,
            )
    ax.set(xlim=(0, end * 1.02), ylim=(0, 1.02), xticks=ticks, xlabel=unit)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    # The search for the best location tests every vertex of every curve, so it is the last resort.
    halfway = curves[curves["days"] < longest / 2].groupby("group", observed=True)["survival"].min()
    location: Any = "upper right" if halfway.max() < 0.6 else "lower left" if halfway.min() > 0.4 else "best"
    ax.legend(loc=location).set_in_layout(False)


def _get_curve_colour(group: str, index: int) -> str:
    return _CURVE_COLOURS.get(group, get_group_colour(index))


def _draw_hazard_ratios(results: pd.DataFrame, endpoint: str, deep: bool) -> Figure:
    rows = results.dropna(subset=["p", "ci_low"]).drop_duplicates(["hazard_ratio", "p"]).head(_MAX_HAZARD_RATIOS)
    figure = create_figure(WIDTH * 0.75, 0.8 + 0.17 * max(len(rows), 3))
    ax = figure.subplots()
    positions = np.arange(len(rows))
    colours = [_CHANGE_COLOURS.get(format_change(change), INK) for change in rows["change"]]
    low, middle, high = rows[["ci_low", "hazard_ratio", "ci_high"]].astype(float).clip(1e-4, 1e4).to_numpy().T
    ax.hlines(positions, low, high, colors=colours, linewidth=0.8)
    faces = np.where(rows["q"] <= MAX_Q, colours, "white")
    ax.scatter(middle, positions, s=14, facecolors=faces, edgecolors=colours, zorder=3)
    ax.axvline(1, color=MUTED, linewidth=0.5)
    ax.set(xlabel=f"Hazard ratio, {endpoint}", ylim=(len(rows) - 0.4, -0.6))
    ax.set_xscale("log", base=2 if high.max() / low.min() < 300 else 10)
    set_plain_log_ticks(ax.xaxis)
    ax.set_yticks(positions, [shorten_label(format_feature_name(row, deep=deep), 44) for _, row in rows.iterrows()])
    side = ax.secondary_yaxis("right")
    side.set_yticks(positions, [f"q = {q:.2g}" for q in rows["q"]])
    side.tick_params(length=0)
    side.spines["right"].set_visible(False)
    return figure
