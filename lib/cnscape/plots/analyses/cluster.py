"""The figures of `cluster`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.plots.style import FRACTION_COLOURS, INK, MISSING, WIDTH, apply_style, create_figure, get_group_colour
from cnscape.profiles.ids import format_count
from cnscape.results.stored import Summary

CAPTIONS = {
    "consensus": "Left: how often each two tumours fell in one cluster across resamples. Right: each tumour's "
    "silhouette, near 1 if it sits well in its cluster and negative if it is nearer another; the line is the mean. "
    "Any cohort can be split, so sharp blocks alone do not show that subtypes exist.",
    "choice_of_k": "Left: how much tighter the clusters are than in cohorts without subtypes (the gap "
    "statistic), against the central 95% of such cohorts. Middle: the mean silhouette. Right: the "
    "fraction of pairs of tumours whose consensus is ambiguous, between 0.1 and 0.9.",
}
REPORT_TABLES = {
    "cluster_alterations": "The alterations that half of a cluster's tumours have, or a fifth of them and twice as "
    "many as elsewhere, with their frequencies inside and outside the cluster.",
    "choice_of_k": "For each number of clusters: the gap statistic with its null range and p-value, the mean "
    "silhouette, the proportion of ambiguous pairs (PAC) and the size of the smallest cluster.",
    "markers": "Loci whose mean differs between a cluster and the other tumours, in standard deviations. There is no "
    "p-value, because the clusters were made from these values.",
    "clusters": "Each tumour's cluster, the largest first.",
    "confounders": "The batch and each clinical variable, tested between the clusters.",
}
_MAX_PIXELS = 800


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """What was analysed, in one sentence."""
    tumour_count, gene_count = summary.statistics["n_samples"], summary.statistics["n_clustered_genes"]
    return f"{tumour_count:,} tumours were clustered on {format_count(gene_count, 'variable gene')}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """The consensus matrix with silhouettes, and the evidence for each k."""
    figures_by_name = {}
    if "consensus" in tables and "assignments" in tables:
        figures_by_name["consensus"] = _draw_consensus(tables["consensus"], tables["assignments"], statistics)
    if "choice_of_k" in tables:
        figures_by_name["choice_of_k"] = _draw_choice_of_k(tables["choice_of_k"], statistics["k"])
    return figures_by_name


def _draw_consensus(consensus: pd.DataFrame, assignments: pd.DataFrame, statistics: Mapping[str, Any]) -> Figure:
    shown = assignments[assignments["k"] == statistics["shown_k"]]
    figure = create_figure(WIDTH, 3.9)
    left, right = figure.subplots(1, 2, width_ratios=(5, 3))
    n, step = len(consensus), -(-len(consensus) // _MAX_PIXELS)
    values = consensus.iloc[::step, 1::step].to_numpy(float)
    image = left.imshow(values, cmap=FRACTION_COLOURS, vmin=0, vmax=1, extent=(0, n, n, 0), aspect="auto")
    figure.colorbar(image, ax=left, shrink=0.5, label="Fraction of resamples together")
    top, tick_labels = 0, {}
    for index, (name, rows) in enumerate(shown.groupby("cluster")):
        widths, colour = np.sort(rows["silhouette"])[::-1], get_group_colour(index)
        left.barh(top, -0.025 * n, len(rows), align="edge", color=colour)
        right.stairs(widths, top + np.arange(len(rows) + 1), orientation="horizontal", fill=True, color=colour)
        tick_labels[top + len(rows) / 2] = f"{name} (n = {len(rows):,})"
        top += len(rows)
    left.set(xlim=(-0.025 * n, n), ylim=(n, 0), xticks=[], xlabel="Tumours", ylabel="Cluster")
    left.set_yticks(list(tick_labels), tick_labels.values())
    left.spines[:].set_visible(False)
    unsupported = ", shown although there are no subtypes" if statistics["k"] == 1 else ""
    left.set_title(f"Consensus for k = {statistics['shown_k']}{unsupported}")
    mean = shown["silhouette"].mean()
    right.axvline(mean, color=INK, linestyle="--", linewidth=0.6)
    right.set(xlim=(min(0, shown["silhouette"].min()) - 0.03, 1), ylim=(n, 0), yticks=[], xlabel="Silhouette")
    right.spines["left"].set_visible(False)
    right.set_title(f"Mean silhouette {mean:.2f}")
    return figure


def _draw_choice_of_k(choice: pd.DataFrame, k: int) -> Figure:
    figure = create_figure(WIDTH, 2.4)
    axes = figure.subplots(1, 3)
    low = choice["gap_null_low"]
    axes[0].bar(
        choice["k"], choice["gap_null_high"] - low, 0.5, low, color=MISSING, label="cohorts without subtypes: 95%"
    )
    axes[0].use_sticky_edges = False
    axes[0].set_title(f"k = {k}" if k > 1 else "No subtypes (k = 1)")
    figure.legend(loc="outside lower left")
    labels = {"gap": "Gap statistic", "silhouette": "Mean silhouette", "pac": "Fraction of ambiguous pairs"}
    for ax, (column, label) in zip(axes, labels.items(), strict=True):
        _draw_by_k(ax, choice.set_index("k")[column], k, label)
    for ax in axes[1:]:
        ax.set_ylim(min(0, ax.get_ylim()[0]), 1)
    return figure


def _draw_by_k(ax: Axes, values: pd.Series, k: int, label: str) -> None:
    ax.plot(values, "o-", color=INK)
    if k in values.index:
        ax.plot(k, values[k], "o", color=get_group_colour(0), markersize=6, clip_on=False)
    ax.set(xticks=values.index[:: 1 + len(values) // 10], xlabel="Number of clusters, k", ylabel=label)
