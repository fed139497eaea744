"""The cohort as a heatmap under its scan, after Figure 2 of Freire et al. (2008)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.plots import labels, panels
from cnscape.plots.cohort.scores import draw_scan
from cnscape.plots.pixels import rasterise_samples, rasterise_track
from cnscape.plots.scene import Scene
from cnscape.plots.style import LOH_SERIES, MUTED, apply_style
from cnscape.plots.window import Window
from cnscape.profiles.levels import SIGNS

LOG2_LIMIT = 1.0


@apply_style
def draw_genome_figure(scene: Scene, window: Window) -> Figure:
    """Tumours as rows under the scan, with cytobands and the strongest regions labelled."""
    peaks = scene.project_peaks(window).query("somatic")
    top = labels.measure_label_margin(peaks)
    height = float(np.clip(len(scene.samples) * 0.03, 1.3, 2.9))
    heights = [1.25, *([] if scene.loh is None else [0.55]), height, 0.09]
    scan, *loh, heatmap, ruler = panels.create_panel_stack(window, heights, top=top, bottom=panels.RULER_MARGIN)
    if scene.loh is not None:
        _draw_loh(loh[0], scene.loh, window)
    draw_scan(scan, scene, window)
    labels.label_peaks(scan, peaks)
    pixels = rasterise_samples(scene.segments, scene.samples, window, scene.regions)
    draw_tumours(heatmap, scene, pixels, _compute_sort_key(pixels, peaks, window), (window.start, window.end))
    panels.draw_vertical_lines(heatmap, list(window.offsets.values())[1:], color=MUTED, linewidth=0.3)
    panels.draw_ruler(ruler, window, scene.genome)
    return panels.get_figure(heatmap)


def draw_tumours(ax: Axes, scene: Scene, pixels: np.ndarray, key: np.ndarray, span: tuple[float, float]) -> None:
    """A heatmap with a row for each of the scene's samples, sorted by group and then by ``key``."""
    order = np.argsort(key, kind="stable")
    if scene.groups is None:
        panels.draw_heatmap(ax, pixels[order], span, LOG2_LIMIT)
        ax.set_ylabel(f"Tumours (n = {len(order):,})")
        return
    groups = scene.groups.reindex(scene.samples[order]).set_axis(order).sort_values(kind="stable")
    panels.draw_heatmap(ax, pixels[groups.index], span, LOG2_LIMIT)
    panels.label_groups(ax, groups)


def _draw_loh(ax: Axes, loh: pd.DataFrame, window: Window) -> None:
    panels.shade_chromosomes(ax, window)
    track = window.project_intervals(loh)
    for index, (column, (label, _, colour)) in enumerate(LOH_SERIES.items()):
        panels.fill_bins(ax, window, 0, 100 * rasterise_track(track, column, window)[1], colour, line=0)
        text = label.replace("-", "-\n")
        ax.text(1.008, 0.95 - 0.3 * index, text, size=labels.SIZE - 0.5, color=colour, va="top", transform=ax.transAxes)
    ax.set(ylim=(0, 100), yticks=[0, 50], ylabel="LOH (%)")


def _compute_sort_key(pixels: np.ndarray, peaks: pd.DataFrame, window: Window) -> np.ndarray:
    """Carriers of the strongest region come first; without a region, the highest mean."""
    if peaks.empty:
        return np.asarray(-np.nansum(pixels, axis=1))
    peak = peaks.iloc[0]
    column = max(np.searchsorted(window.compute_edges(pixels.shape[1]), peak["summit"]) - 1, 0)
    return np.asarray(-SIGNS[peak["direction"]] * pixels[:, column])
