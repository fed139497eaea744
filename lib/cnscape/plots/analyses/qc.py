"""Figures of `qc`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.plots.labels import label_points
from cnscape.plots.panels import get_figure
from cnscape.plots.style import (
    INK,
    MISSING,
    MUTED,
    WIDTH,
    apply_style,
    create_figure,
    get_group_colour,
    set_plain_log_ticks,
    shorten_label,
)
from cnscape.profiles.ids import format_count
from cnscape.results.stored import Summary

CAPTIONS = {
    "quality": "Each sample's segment count against its altered fraction of the autosomes and, where known, its noise. "
    "Flagged samples are ringed.",
    "pairs": "Tumours against their normals, after Figure 4 of Freire et al. (2008). Left, a dot for each segment: "
    "inherited variants lie on the diagonal, the tumours' own changes on the horizontal, and changes found only in a "
    "normal on the vertical. Right, a dot for each pair. Suspect pairs are in colour.",
}
REPORT_TABLES = {
    "samples": "Each sample's noise, segment count, measured megabases, altered fractions of the autosomes and flags.",
    "duplicates": "Pairs of samples that share rare breakpoints or a patient, with the correlation of their profiles.",
    "pairs": "Each tumour and its normal: their altered fractions, shared rare breakpoints and correlation.",
}
_MAX_LABELS = 8


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """The numbers of samples and pairs checked."""
    counts = (
        format_count(summary.statistics["n_samples"], "sample"),
        format_count(summary.statistics["n_pairs"], "tumour-normal pair"),
    )
    return f"Quality and identity checks of {' and '.join(counts)}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """The figures that these tables allow, by name."""
    figures = {}
    if "samples" in tables:
        figures["quality"] = _draw_quality(tables["samples"])
    if "pairs" in tables and "pair_values" in tables and len(tables["pairs"]):
        figures["pairs"] = _draw_pairs(tables["pairs"], tables["pair_values"])
    return figures


def _draw_quality(samples: pd.DataFrame) -> Figure:
    samples = samples.assign(altered=100 * samples["altered_fraction"]).astype({"n_segments": float, "noise": float})
    measures = {"altered": "Altered (% of autosomes)", "noise": "Noise (SD of probes, log₂)"}
    measures = {name: label for name, label in measures.items() if samples[name].notna().any()}
    figure = create_figure(WIDTH, 3.3)
    panels = figure.subplots(1, len(measures), squeeze=False)[0]
    flagged = samples[samples["flags"].fillna("") != ""].sort_values("n_segments", ascending=False, kind="stable")
    for ax, (measure, label) in zip(panels, measures.items(), strict=True):
        for number, role in enumerate(("tumour", "normal")):
            rows = samples[samples["role"] == role]
            if len(rows):
                style = {"color": get_group_colour(number), "alpha": 0.65, "linewidths": 0}
                ax.scatter(rows["n_segments"], rows[measure], 9, label=f"{role} ({len(rows):,})", **style)
        ring = {"facecolors": "none", "edgecolors": INK, "linewidths": 0.5}
        ax.scatter(flagged["n_segments"], flagged[measure], 20, label=f"flagged ({len(flagged):,})", **ring)
        ax.set(xlabel="Segments", ylabel=label)
        if samples["n_segments"].max() > 20 * samples["n_segments"].min():
            ax.set_xscale("log")
            set_plain_log_ticks(ax.xaxis)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper left", ncols=3)
    for ax, measure in zip(panels, measures, strict=True):
        _label_samples(ax, flagged["patient"], samples[["n_segments", measure]])
    return figure


def _draw_pairs(pairs: pd.DataFrame, values: pd.DataFrame) -> Figure:
    figure = create_figure(WIDTH, 3.9)
    left, right = figure.subplots(1, 2)
    pairs = pairs.assign(x=100 * pairs["tumour_altered"], y=100 * pairs["normal_altered"])
    verdicts = sorted(set(pairs["verdict"]) - {"ok"})
    for verdict, colour in [("ok", MISSING), *((name, get_group_colour(n)) for n, name in enumerate(verdicts))]:
        dots, rows = values[values["verdict"] == verdict], pairs[pairs["verdict"] == verdict]
        size = 2.5 + 2 * np.log10(dots["n_segments"].to_numpy(float))
        left.scatter(dots["tumour_log2"], dots["normal_log2"], size, color=colour, linewidths=0, rasterized=True)
        right.scatter(rows["x"], rows["y"], 12, color=colour, linewidths=0, label=f"{verdict} ({len(rows):,})")
    limit = 1.05 * max(1, np.abs(values[["tumour_log2", "normal_log2"]].to_numpy(float)).max(initial=0))
    max_percent = 1.08 * max(5, pairs[["x", "y"]].to_numpy().max())
    left.set(xlim=(-limit, limit), ylim=(-limit, limit), xlabel="Tumour (log₂ ratio)", ylabel="Normal (log₂ ratio)")
    right.set(xlabel="Tumour (% altered)", ylabel="Normal (% altered)")
    right.set(xlim=(-max_percent / 30, max_percent), ylim=(-max_percent / 30, max_percent))
    for ax, title in ((left, "Segments"), (right, "Pairs")):
        ax.axline((0, 0), slope=1, color=MUTED, linewidth=0.4, linestyle="--")
        ax.set_title(title)
    figure.legend(*right.get_legend_handles_labels(), loc="outside upper left", ncols=5)
    suspect = pairs[pairs["verdict"] != "ok"].sort_values("y", ascending=False, kind="stable")
    _label_samples(right, suspect["patient"], pairs[["x", "y"]])
    return figure


def _label_samples(ax: Axes, names: pd.Series, points: pd.DataFrame) -> None:
    """Label the points of the first ``names``, after the layout is computed, without covering any point."""
    points = points.dropna()
    names = names[names.index.isin(points.index)].head(_MAX_LABELS)
    if len(names):
        get_figure(ax).draw_without_rendering()
        points = pd.concat([points.loc[names.index], points.drop(names.index)])
        label_points(ax, points.to_numpy(float), list(names.map(shorten_label)), radius=np.full(len(points), 2.5))
