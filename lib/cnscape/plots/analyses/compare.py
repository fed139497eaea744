"""A gene or region by group, pairs of changes, and expression against copy number."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from cnscape.genes.association.features import MAX_Q, format_feature_name
from cnscape.plots.analyses.grid import create_panel_grid, set_panel_title
from cnscape.plots.style import (
    INK,
    MISSING,
    MUTED,
    WIDTH,
    apply_style,
    create_figure,
    get_group_colour,
    shorten_label,
)
from cnscape.profiles.ids import format_ids
from cnscape.results.stored import Summary

CAPTIONS = {
    "by_group": "The features that differ most between the groups, or those asked for. For values, a point is a tumour "
    "and a box spans the quartiles around the median. For calls, a bar is the fraction of carriers.",
    "pairs": "Tumours with both of two changes, against the number expected from each tumour's load, for the changes "
    "in the strongest pairs. One is added to both numbers, so that rare changes stay pale. Green is more than expected "
    f"and purple fewer; only a dot (q ≤ {MAX_Q}) marks a finding. Grey pairs can be one event, and were not tested.",
    "expression": "Expression against copy number, a point a tumour, with Spearman's r and the least-squares line.",
}
REPORT_TABLES = {
    "differences": "Each feature in a group (n tumours) against the others. q is the false discovery rate.",
    "cohort_regions": "The somatic regions of either cohort, and the cohort in which each was found.",
    "confounders": "Other variables that were tested for a difference between the groups.",
    "pairs": "Pairs of changes: the tumours with both, and the number expected from each tumour's load.",
    "region_expression": "The genes of each region, ranked by the correlation r of expression with copy number.",
    "expression": "Spearman's r of expression with copy number. A gene responds if r is positive and significant.",
}
_MAX_PAIRED_FEATURES = 24
_MAX_LOG2_RATIO = 2
_RATIO_COLOURS = LinearSegmentedColormap.from_list("ratio", ["#762a83", "#f7f7f7", "#1b7837"])  # ColorBrewer's PRGn.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """State in one sentence what was tested."""
    sizes = summary.statistics.get("group_sizes", {})
    groups = [f"{name} ({sizes[name]:,})" if sizes else name for name in summary.statistics.get("groups", [])]
    analyses = {
        "differences": f"between the groups {format_ids(groups, 10)}",
        "pairs": "in pairs for co-occurrence and mutual exclusivity",
        "expression": "against its expression",
    }
    tested = ", and ".join(text for stem, text in analyses.items() if stem in tables)
    return f"Each {summary.statistics['rows']} was tested {tested}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """The figures of a comparison."""
    figures = {}
    if "group_points" in tables and len(tables["group_points"]):
        figures["by_group"] = _draw_by_group(tables["group_points"], statistics)
    if "pairs" in tables and tables["pairs"]["p"].notna().any():
        figures["pairs"] = _draw_pairs(tables["pairs"], statistics.get("deep", False))
    if "expression_points" in tables and "expression" in tables and len(tables["expression_points"]):
        figures["expression"] = _draw_expression(tables["expression_points"], tables["expression"].set_index("gene"))
    return figures


def _draw_by_group(points: pd.DataFrame, statistics: Mapping[str, Any]) -> Figure:
    panels, groups = statistics["panels"], statistics["groups"]
    column_count = 4 if len(groups) <= 3 else 2 if len(groups) <= 10 else 1
    figure, axes = create_panel_grid(len(panels), n_columns=column_count, row_height=2.6)
    for ax, panel in zip(axes, panels, strict=False):
        rows = points[points["feature"] == panel["feature"]].dropna(subset="value")
        values = [rows.loc[rows["group"] == group, "value"].to_numpy(float) for group in groups]
        (_draw_frequencies if statistics["calls"] else _draw_values)(ax, values)
        is_rotated = max(map(len, groups)) * len(groups) > 80 // column_count
        labels = [
            f"{shorten_label(group, 20)}\n({len(group_values):,})"
            for group, group_values in zip(groups, values, strict=True)
        ]
        ax.set_xticks(range(len(groups)), labels, rotation=45 * is_rotated, ha="right" if is_rotated else "center")
        set_panel_title(ax, panel["feature"], panel["result"], 104 // column_count)
    return figure


def _draw_frequencies(ax: Axes, values: list[np.ndarray]) -> None:
    frequencies = [group_values.mean() if len(group_values) else np.nan for group_values in values]
    bars = ax.bar(
        range(len(values)), frequencies, width=0.65, color=[get_group_colour(index) for index in range(len(values))]
    )
    ax.bar_label(bars, [f"{group_values.sum():,.0f}" for group_values in values], padding=1.5)
    ax.set(ylim=(0, 1.08), ylabel="Carriers")
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_values(ax: Axes, values: list[np.ndarray]) -> None:
    for index, group_values in enumerate(values):
        spread = (np.arange(len(group_values)) * _GOLDEN_RATIO % 1 - 0.5) * 0.5  # Even, and the same every time.
        ax.scatter(index + spread, group_values, s=5, color=get_group_colour(index), alpha=0.6, linewidths=0)
    line = {"color": INK, "linewidth": 0.6}
    ax.boxplot(
        values, positions=range(len(values)), widths=0.6, showfliers=False, showcaps=False,
        boxprops=line, whiskerprops=line, medianprops=line | {"linewidth": 1.2},
    )  # fmt: skip
    ax.set_ylabel("Value")


def _draw_pairs(pairs: pd.DataFrame, deep: bool) -> Figure:
    figure = create_figure(WIDTH, 6.2)
    ax = figure.subplots()
    sides = [pairs[f"feature_{side}"].astype(str) + "\t" + pairs[f"change_{side}"].astype(str) for side in "ab"]
    keys = pd.Index(np.column_stack(sides)[pairs["p"].notna().to_numpy()].ravel()).unique()[:_MAX_PAIRED_FEATURES]
    a, b = (keys.get_indexer(side) for side in sides)
    inside = (a >= 0) & (b >= 0)
    rows, a, b = pairs[inside], a[inside], b[inside]
    names = {}
    for first, second, (_, row) in zip(a, b, rows.iterrows(), strict=True):
        names[first], names[second] = (
            shorten_label(format_feature_name(row, "_a", deep=deep), 34),
            shorten_label(format_feature_name(row, "_b", deep=deep), 34),
        )
    row_index, column_index = np.maximum(a, b), np.minimum(a, b)
    ratios = np.full((len(keys), len(keys)), np.nan)
    # An odds ratio is 0 wherever two rare changes never meet, which would give chance the darkest colour.
    ratios[row_index, column_index] = np.log2(
        ((rows["both"] + 1) / (rows["expected"] + 1)).astype(float).where(rows["p"].notna())
    )
    edges = np.arange(len(keys) + 1) - 0.5
    untested = np.where(np.tri(len(keys), k=-1, dtype=bool) & np.isnan(ratios), 0, np.nan)
    grey = LinearSegmentedColormap.from_list("untested", [MISSING, MISSING])
    ax.pcolormesh(edges, edges, untested, cmap=grey, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    cells = ax.pcolormesh(
        edges, edges, ratios, cmap=_RATIO_COLOURS, vmin=-_MAX_LOG2_RATIO, vmax=_MAX_LOG2_RATIO, edgecolors="white",
        linewidth=0.5,
    )  # fmt: skip
    is_significant = (rows["q"] <= MAX_Q).to_numpy()
    ax.scatter(
        column_index[is_significant], row_index[is_significant], s=12, color=INK, edgecolors="white", linewidths=0.4
    )
    labels = [names.get(index, "") for index in range(len(keys))]
    ax.set_xticks(range(len(keys) - 1), labels[:-1], rotation=90)
    ax.set_yticks(range(1, len(keys)), labels[1:])
    ax.set(xlim=(-0.5, len(keys) - 1.5), ylim=(len(keys) - 0.5, 0.5))
    ax.spines[:].set_visible(False)
    bar = figure.colorbar(cells, cax=ax.inset_axes((0.88, 0.65, 0.025, 0.33)), label="Seen / expected")
    bar.set_ticks([-2, -1, 0, 1, 2], labels=["≤ 1/4", "1/2", "1", "2", "≥ 4"])
    return figure


def _draw_expression(points: pd.DataFrame, results: pd.DataFrame) -> Figure:
    genes = points.groupby("gene", sort=False)
    figure, axes = create_panel_grid(genes.ngroups, n_columns=4, row_height=2.1)
    for ax, (gene, rows) in zip(axes, genes, strict=False):
        x, y, result = rows["copy_number"], rows["expression"], results.loc[gene]
        ax.scatter(x, y, s=6, color=MUTED, alpha=0.7, linewidths=0)
        ends = np.array([x.min(), x.max()])
        ax.plot(ends, y.mean() + result["slope"] * (ends - x.mean()), color=INK, linewidth=0.8)
        ax.set(xlabel="Copy number", ylabel="Expression")
        test = f"r = {result['r']:.2f}, q = {result['q']:.2g}" if pd.notna(result["r"]) else "not tested"
        set_panel_title(ax, str(gene), test, 28)
    return figure
