"""The scan along the genome: the panel above the heatmap, and the mirrored figure."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cnscape.genome.intervals import overlap_pairs
from cnscape.plots import labels, panels
from cnscape.plots.pixels import BIN_COUNT, close_small_gaps, rasterise_track
from cnscape.plots.scene import Scene
from cnscape.plots.style import DIRECTION_COLOURS, INK, MUTED, SHALLOW_GAIN, SHALLOW_LOSS, apply_style
from cnscape.plots.window import Window
from cnscape.profiles.levels import SIGNS

_SHALLOW_COLOURS = {"gain": SHALLOW_GAIN, "loss": SHALLOW_LOSS}


def draw_scan(ax: Axes, scene: Scene, window: Window) -> None:
    """The method's track, with a marker on every region."""
    line = scene.scan.line
    if line is None:
        _draw_mirrored(ax, scene, window)
        return
    low, high = rasterise_track(close_small_gaps(window.project_intervals(line.table)), "entropy", window)
    panels.shade_chromosomes(ax, window)
    # Each bin extends to its neighbour's range, so that a steep track has no gaps.
    low_before, high_before = np.r_[np.nan, low[:-1]], np.r_[np.nan, high[:-1]]
    panels.fill_bins(ax, window, np.minimum(low, np.fmin(low, high_before)), np.fmax(high, low_before), "#555555", 0.4)
    peaks = scene.project_peaks(window)
    _mark_peaks(ax, peaks, -_compute_peak_heights(line.table.assign(depth=-line.table["entropy"]), peaks, "depth"))
    if line.threshold is not None:
        _mark_threshold(ax, line.threshold, "threshold")
    ax.yaxis.set_major_locator(MaxNLocator(4))
    ax.set_ylabel(line.label)


@apply_style
def draw_significance_figure(scene: Scene, window: Window) -> Figure:
    """Gains upwards and losses downwards, with the genes of the strongest regions."""
    peaks = scene.project_peaks(window).query("somatic")
    margins = {direction: labels.measure_label_margin(peaks[peaks["direction"] == direction]) for direction in SIGNS}
    ax, spacer, ruler = panels.create_panel_stack(
        window, [2.7, margins["loss"], 0.09], top=margins["gain"], bottom=panels.RULER_MARGIN, gap=0
    )
    spacer.remove()
    _draw_mirrored(ax, scene, window)
    if peaks.empty:
        ax.text(0.5, 0.95, "No somatic region was found here.", color=MUTED, ha="center", transform=ax.transAxes)
    for direction in SIGNS:
        labels.label_peaks(ax, peaks[peaks["direction"] == direction], below=direction == "loss")
    panels.draw_ruler(ruler, window, scene.genome)
    return panels.get_figure(ax)


def _draw_mirrored(ax: Axes, scene: Scene, window: Window) -> None:
    track, threshold = scene.scan.mirrored.table, scene.scan.mirrored.threshold
    visible, peaks = close_small_gaps(window.project_intervals(track)), scene.project_peaks(window)
    panels.shade_chromosomes(ax, window)
    maximum = {}
    for direction, sign in SIGNS.items():
        subset = peaks[peaks["direction"] == direction]
        high, called = (
            rasterise_track(visible, direction, window)[1],
            _find_covered_bins(subset[subset["somatic"]], window),
        )
        panels.fill_bins(ax, window, 0, sign * high, _SHALLOW_COLOURS[direction])
        panels.fill_bins(ax, window, 0, np.where(called, sign * high, np.nan), DIRECTION_COLOURS[direction])
        _mark_peaks(ax, subset, sign * _compute_peak_heights(track, subset, direction))
        maximum[direction] = np.nanmax(high, initial=threshold or 0)
        if threshold is not None:
            _mark_threshold(ax, sign * threshold, "threshold" if direction == "gain" else "")
        ax.text(
            1.008, 0.5 + sign * 0.42, direction, color=DIRECTION_COLOURS[direction], va="center", transform=ax.transAxes
        )
    # On a square-root scale the weakest regions remain visible beside an amplicon with 100 times their score.
    top = max(maximum.values()) or 1
    ax.set_yscale("function", functions=(lambda y: np.sign(y) * np.abs(y) ** 0.5, lambda y: np.sign(y) * y**2))
    ax.set_ylim(-1.15 * top, 1.15 * top)
    ticks = np.array([float(f"{top * fraction:.1g}") for fraction in (0.1, 0.7)])
    ax.set_yticks(np.r_[-ticks, 0, ticks])
    panels.mirror_axis(ax, scene.scan.mirrored.label)


def _compute_peak_heights(track: pd.DataFrame, peaks: pd.DataFrame, column: str) -> np.ndarray:
    heights = np.full(len(peaks), np.nan)
    peak, row = overlap_pairs(peaks, track)
    np.fmax.at(heights, peak, track[column].to_numpy(float)[row])
    return heights


def _find_covered_bins(peaks: pd.DataFrame, window: Window) -> np.ndarray:
    edges = window.compute_edges(BIN_COUNT)
    return np.searchsorted(np.sort(peaks["left"]), edges[1:]) > np.searchsorted(
        np.sort(peaks["right"]), edges[:-1], "right"
    )


def _mark_peaks(ax: Axes, peaks: pd.DataFrame, heights: np.ndarray) -> None:
    somatic = peaks["somatic"].to_numpy(bool)
    colours = np.array([DIRECTION_COLOURS[direction] for direction in peaks["direction"]], object)
    is_flagged = ~peaks["class"].isin(["somatic", "uncertain"]).to_numpy(bool)
    ax.scatter(
        peaks["summit"], heights, s=np.where(somatic & (len(peaks) > 200), 2.5, 6), linewidths=0.4, zorder=3,
        facecolors=np.where(somatic, colours, "white").tolist(),
        edgecolors=np.where(is_flagged, MUTED, colours).tolist(),
    )  # fmt: skip


def _mark_threshold(ax: Axes, threshold: float, name: str) -> None:
    ax.axhline(threshold, zorder=4, color=INK, linewidth=0.5, linestyle=(0, (4, 2)))
    ax.text(1.008, threshold, name, size=labels.SIZE, va="center_baseline", transform=ax.get_yaxis_transform())
