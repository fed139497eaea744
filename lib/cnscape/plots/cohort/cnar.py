"""The gene matrix along a chromosome."""

import dataclasses

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cnscape.errors import InputError
from cnscape.plots import labels, panels
from cnscape.plots.cohort.heatmap import draw_tumours
from cnscape.plots.scene import Scene
from cnscape.plots.style import INK, apply_style, get_group_colour, shorten_label
from cnscape.plots.window import Window
from cnscape.profiles.values import select_extreme

_MAX_NAMED, _LEGEND_COLUMNS = 50, 4


@apply_style
def draw_cnar_figure(scene: Scene, window: Window, matrix: pd.DataFrame) -> Figure:
    """A column for each gene of ``matrix`` (genes by samples) in the window, under the mean of each group."""
    if scene.genes is None:
        raise InputError("This figure needs the genes' positions. Give `genes`, as for the run.")
    genes = window.project_intervals(scene.genes[scene.genes["gene"].isin(matrix.index)]).sort_values(["left", "gene"])
    if genes.empty:
        raise InputError(f"No gene of the matrix lies in {window.name}. Choose a wider `place`.")
    values = matrix.loc[genes["gene"]].reindex(columns=scene.samples).T
    by_gene, x = dataclasses.replace(window, start=0, end=len(genes)), np.arange(len(genes)) + 0.5
    columns = pd.Index(genes["gene"]).get_indexer(scene.somatic["gene"])
    peaks = scene.somatic.assign(summit=columns + 0.5)[columns >= 0]
    means, heatmap = panels.create_panel_stack(
        by_gene, [1.1, 2.6], top=labels.measure_label_margin(peaks), bottom=1.0 if len(genes) <= _MAX_NAMED else 0.55
    )

    if scene.groups is None:
        means.fill_between(x, *values.quantile([0.05, 0.95]).to_numpy(), color="#dad5e6", linewidth=0, label="5–95%")
        means.plot(x, values.mean(), color=INK, linewidth=0.7, label="mean", marker="o" if len(x) <= _MAX_NAMED else "")
    else:
        for index, (name, mean) in enumerate(values.groupby(scene.groups, observed=True).mean().iterrows()):
            # The space keeps a name that starts with an underscore in the legend.
            means.plot(x, mean, color=get_group_colour(index), linewidth=0.7, label=f" {shorten_label(name, 18)}")
    row_count = -(-len(means.get_legend_handles_labels()[1]) // _LEGEND_COLUMNS)
    low, high = means.get_ylim()
    means.set_ylim(low, high + 0.17 * row_count * (high - low))
    means.legend(loc="upper right", ncols=_LEGEND_COLUMNS, borderaxespad=0, handlelength=1, handletextpad=0.3)
    means.axhline(0, color=INK, linewidth=0.3)
    means.set_ylabel("CNAR (log₂ ratio)")

    labels.label_peaks(means, peaks)
    key = values.mean(axis=1) if peaks.empty else values.iloc[:, int(peaks["summit"].iloc[0])]
    draw_tumours(heatmap, scene, _downsample_genes(values.to_numpy(np.float32), 1700), -key.to_numpy(), (0, len(genes)))

    heatmap.xaxis.set_visible(True)
    if len(genes) <= _MAX_NAMED:
        heatmap.set_xticks(x, [shorten_label(gene, 14) for gene in genes["gene"]], rotation=90, size=5.5)
    else:
        ticks = np.linspace(0, len(genes) - 1, 9).astype(int)
        tick_labels = [
            f"chr{chrom}\n{start / 1e6:,.1f} Mb" for chrom, start in genes[["chrom", "start"]].to_numpy()[ticks]
        ]
        heatmap.set_xticks(x[ticks], tick_labels)
    heatmap.set_xlabel(f"{len(genes):,} genes of {window.name}, in order ({scene.genome.name})")
    return panels.get_figure(heatmap)


def _downsample_genes(values: np.ndarray, column_count: int) -> np.ndarray:
    """Reduce to ``column_count`` columns, each with the value of largest magnitude among its genes."""
    if values.shape[1] <= column_count:
        return values
    starts = np.linspace(0, values.shape[1], column_count, endpoint=False).astype(int)
    low, high = np.fmin.reduceat(values, starts, axis=1), np.fmax.reduceat(values, starts, axis=1)
    return select_extreme(low, high)
