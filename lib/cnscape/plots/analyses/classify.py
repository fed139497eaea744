"""The figure of `classify`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.plots.style import INK, MISSING, MUTED, WIDTH, apply_style, create_figure, get_group_colour, shorten_label
from cnscape.profiles.ids import format_count
from cnscape.results.stored import Summary

CAPTIONS = {
    "accuracy": "Left: cross-validated accuracy for each number of genes, against the central 95% range under permuted "
    "labels. Taking the best of these afterwards is optimistic; the nested accuracy, with its 95% confidence interval, "
    "chose the number without the held-out patient. Right: each patient's score from the model that did not see them."
}
REPORT_TABLES = {
    "accuracy": "Cross-validated accuracy for each number of genes, with the central 95% range under permuted labels. "
    "The nested row chose the number without the held-out patient; the best row is optimistic.",
    "genes": "The genes that any fold selected, with the number and fraction of folds that selected each.",
    "predictions": "Each patient's predicted group and score. A positive score predicts the first group.",
    "confounders": "The batch and each clinical variable, tested between the groups.",
}


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """What was analysed, in one sentence."""
    predictions = tables["predictions"]
    if "accuracy" not in tables:
        return f"A saved classifier was applied to {format_count(len(predictions), 'sample')}."
    sizes = " and ".join(f"{name} (n = {len(rows):,})" for name, rows in _split_groups(predictions))
    return f"A classifier of {sizes} was cross-validated on {format_count(summary.statistics['n_genes'], 'gene')}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """Accuracy by number of genes against permuted labels, beside the held-out scores."""
    if "accuracy" not in tables:
        return {}
    figure = create_figure(WIDTH, 3)
    if "predictions" in tables:
        left, right = figure.subplots(1, 2, width_ratios=(3, 2))
        _draw_scores(right, tables["predictions"], statistics)
    else:
        left = figure.subplots()
    _draw_accuracy(left, tables["accuracy"], statistics)
    return {"accuracy": figure}


def _split_groups(predictions: pd.DataFrame) -> list[tuple[Any, pd.DataFrame]]:
    """Each true group with its rows; first the one that a positive score predicts."""
    extreme = predictions.iloc[int(predictions["score"].abs().argmax())]
    groups = list(predictions.groupby("group"))
    return sorted(groups, key=lambda group: (group[0] == extreme["predicted"]) != (extreme["score"] > 0))


def _draw_accuracy(ax: Axes, table: pd.DataFrame, statistics: Mapping[str, Any]) -> None:
    size_count = len(table) - 2
    x = np.append(np.arange(size_count), [size_count + 0.5, size_count + 2])
    low, accuracy = table["shuffled_low"], table["accuracy"].to_numpy()
    ax.bar(x, table["shuffled_high"] - low, 0.6, low, color=MISSING, alpha=0.7, label="permuted labels: 95% and median")
    ax.hlines(table["shuffled_median"], x - 0.3, x + 0.3, color=MUTED, linewidth=0.6)
    ax.plot(x[:-2], accuracy[:-2], "o-", color=INK, label="real labels")
    ax.plot(x[-2], accuracy[-2], "o", color=INK, markerfacecolor="white")
    ax.vlines(x[-1], statistics["accuracy_low"], statistics["accuracy_high"], color=get_group_colour(0), linewidth=1.5)
    ax.plot(x[-1], accuracy[-1], "o", color=get_group_colour(0), markersize=5, clip_on=False)
    ax.set_xticks(x, [*map(str, table["n_genes"][:-2]), "best\n(optimistic)", "nested"])
    ax.set(xlabel="Number of genes", ylabel="Accuracy", ylim=(0, 1.02), xlim=(-0.6, x[-1] + 0.6))
    ax.set_title(f"Nested accuracy {statistics['accuracy']:.2f}, p = {statistics['p_value']:.2g}")
    ax.legend(loc="lower left", ncols=2)


def _draw_scores(ax: Axes, predictions: pd.DataFrame, statistics: Mapping[str, Any]) -> None:
    ordered = predictions.sort_values("score", ignore_index=True)
    groups = _split_groups(ordered)
    for index, (group, rows) in enumerate(groups):
        label = f"{shorten_label(group)} ({len(rows)})"
        ax.bar(rows.index + 1, rows["score"], 0.85, color=get_group_colour(index), linewidth=0, label=label)
    ax.axhline(0, color=INK, linewidth=0.5)
    ax.set(xlabel="Patients, by score", ylabel=f"Held-out score (positive: {shorten_label(groups[0][0], 20)})")
    ax.set_title(f"AUC {statistics['auc']:.2f}")
    ax.legend(title="True group", loc="upper left", alignment="left")
