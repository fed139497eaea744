"""How often each position is gained and lost."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.plots import labels, panels
from cnscape.plots.pixels import close_small_gaps, rasterise_frequencies, rasterise_track
from cnscape.plots.scene import Scene
from cnscape.plots.style import DIRECTION_COLOURS, MISSING, apply_style, shorten_label
from cnscape.plots.window import Window
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.atlas.comparison import StudyComparison

MAX_GROUPS = 12


class _Panel(NamedTuple):
    name: str
    sample_count: int
    frequencies: Mapping[str, np.ndarray]


def draw_frequency_figure(scene: Scene, window: Window) -> Figure:
    """The fraction of tumours with a gain (up) and a loss (down), in one panel for each group."""
    if scene.groups is None:
        return draw_cohorts_figure({"All tumours": scene.segments}, scene.genome, window)
    if scene.groups.nunique() > MAX_GROUPS:
        raise InputError(
            f"There are {scene.groups.nunique()} groups, and a figure holds {MAX_GROUPS}. Select some with `levels`."
        )
    groups = scene.groups.groupby(scene.groups, observed=True)
    segments = {str(name): scene.segments[scene.segments["sample"].isin(group.index)] for name, group in groups}
    return draw_cohorts_figure(segments, scene.genome, window)


def draw_cohorts_figure(segments: Mapping[str, pd.DataFrame], genome: Genome, window: Window) -> Figure:
    """One panel for each named table of called segments."""
    rows = [
        _Panel(name, table["sample"].nunique(), rasterise_frequencies(table, genome, window))
        for name, table in segments.items()
    ]
    return _draw_panels(rows, genome, window)


def draw_atlas_figure(scene: Scene, comparison: StudyComparison, window: Window) -> Figure:
    """The cohort's frequencies above those of a study of the atlas, at the atlas's loci."""
    track = close_small_gaps(window.project_intervals(comparison.frequencies))
    cohorts = {"": ("This cohort", len(scene.samples)), "atlas_": (f"TCGA {comparison.study}", comparison.tumour_count)}
    rows = [
        _Panel(*cohort, {side: rasterise_track(track, f"{prefix}{side}_frequency", window)[1] for side in SIGNS})
        for prefix, cohort in cohorts.items()
    ]
    return _draw_panels(rows, scene.genome, window)


@apply_style
def _draw_panels(rows: Sequence[_Panel], genome: Genome, window: Window) -> Figure:
    heights = [max(2.0 / len(rows), 1.0)] * len(rows)
    *axes, ruler = panels.create_panel_stack(window, [*heights, 0.09], top=0.25, bottom=panels.RULER_MARGIN, gap=0.28)
    maximum = max(np.nanmax(values, initial=0.01) for row in rows for values in row.frequencies.values())
    limit = 20 * np.ceil(5 * maximum)
    for ax, (name, sample_count, frequencies) in zip(axes, rows, strict=True):
        panels.shade_chromosomes(ax, window)
        for direction, sign in SIGNS.items():
            colour = DIRECTION_COLOURS[direction]
            panels.fill_bins(ax, window, 0, sign * 100 * frequencies[direction], colour, line=0)
            ax.text(1.008, 0.5 + sign * 0.25, direction, color=colour, va="center", transform=ax.transAxes)
        is_missing = np.isnan(frequencies["gain"])
        edges = window.compute_edges(len(is_missing))
        panels.draw_rectangles(
            ax, edges[:-1][is_missing], edges[1:][is_missing], 0.485, 0.515, MISSING, antialiased=False,
            transform=ax.get_xaxis_transform(), zorder=3,
        )  # fmt: skip
        panels.mirror_axis(ax, "Tumours (%)")
        ax.set(ylim=(-limit, limit), yticks=np.linspace(-limit, limit, 5))
        title = f"{shorten_label(name, 60)} (n = {sample_count:,})"
        ax.text(0, 1.04, title, size=labels.SIZE + 1, transform=ax.transAxes)
    panels.draw_ruler(ruler, window, genome)
    return panels.get_figure(ruler)
