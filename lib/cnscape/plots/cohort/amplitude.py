"""Amplitude against prevalence, after Figure 3 of Freire et al. (2008)."""

import numpy as np
from matplotlib.figure import Figure

from cnscape.plots import labels
from cnscape.plots.scene import Scene
from cnscape.plots.style import DIRECTION_COLOURS, MUTED, WIDTH, add_axes_at, apply_style, create_figure
from cnscape.profiles.levels import SIGNS

MAX_LABELS = 15
_TITLES = {"loss": "Losses", "gain": "Gains"}


@apply_style
def draw_amplitude_figure(scene: Scene) -> Figure:
    """One marker for each region, sized by its rank, in a panel for each direction that has regions."""
    peaks = scene.peaks.assign(radius=1.3 + 4 / np.sqrt(1 + np.arange(len(scene.peaks)) / 2))
    peaks = peaks.dropna(subset=["prevalence", "amplitude"]).sort_values("somatic", ascending=False, kind="stable")
    directions = [direction for direction in _TITLES if (peaks["direction"] == direction).any()]
    figure = create_figure(WIDTH * max(len(directions), 1) / 2, 3.3, layout=None)
    for left, direction in zip((0.62, 4.15), directions, strict=False):
        ax, subset = add_axes_at(figure, left, 0.3, 2.85, 2.5), peaks[peaks["direction"] == direction]
        points = subset[["prevalence", "amplitude"]].to_numpy(float) * (100, 1)
        radius, somatic = subset["radius"].to_numpy(), subset["somatic"].to_numpy(bool)
        (x, y), area, colour = points.T, (2 * radius) ** 2, DIRECTION_COLOURS[direction]
        edges = np.where(subset["class"][~somatic] == "uncertain", colour, MUTED).tolist()
        ax.scatter(x[~somatic], y[~somatic], s=area[~somatic], facecolors="none", edgecolors=edges, linewidths=0.5)
        on_top = np.flatnonzero(somatic)[::-1]
        ax.scatter(x[on_top], y[on_top], s=area[on_top], color=colour, edgecolors="white", linewidths=0.3, alpha=0.85)
        ax.set_xlim(0, min(105, 1.15 * x.max(initial=10)))
        ax.set_ylim(0, SIGNS[direction] * 1.12 * np.abs(y).max(initial=0.5))
        prevalence = "Focal prevalence" if scene.scan.counts_focal else "Prevalence"
        ax.set(xlabel=f"{prevalence} (% of tumours)", ylabel="Amplitude (carriers' median log₂ ratio)")
        ax.text(0, 1.04, f"{_TITLES[direction]} (n = {len(subset):,})", size=8, color=colour, transform=ax.transAxes)
        labels.label_points(ax, points, subset["label"][somatic].head(MAX_LABELS).tolist(), radius=radius)
    return figure
