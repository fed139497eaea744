"""The panels that figures along the genome are stacked from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import BboxTransformTo, ScaledTranslation
from numpy.typing import ArrayLike

from cnscape.genome.build import Genome
from cnscape.plots import labels
from cnscape.plots.pixels import aggregate_rows
from cnscape.plots.style import (
    FAINT,
    INK,
    LOG2_COLOURS,
    MISSING,
    MUTED,
    WIDTH,
    add_axes_at,
    create_figure,
    shorten_label,
)
from cnscape.plots.window import Window

STAIN_COLOURS = {
    "gneg": "#ffffff", "gpos25": "#d4d4d4", "gpos33": "#c4c4c4", "gpos50": "#a3a3a3", "gpos66": "#858585",
    "gpos75": "#737373", "gpos100": "#404040", "gvar": "#dad5e6", "stalk": "#dad5e6", "acen": "#e69f00",
}  # fmt: skip
LEFT, PANEL_WIDTH = 0.62, WIDTH - 1.24  # Inches.
RULER_MARGIN = 0.58  # Below the last panel.
_IMAGE_DPI = 300


def draw_image(ax: Axes, pixels: np.ndarray, extent: tuple[float, float, float, float]) -> None:
    """Fill a panel with 8-bit RGBA ``pixels``, the first row on top. ``extent`` is left, right, bottom and top."""
    image = AxesImage(ax)
    image.set_data(pixels)
    ax.add_image(image).set_extent(extent)


def create_panel_stack(
    window: Window, heights: list[float], *, top: float, bottom: float, gap: float = 0.08
) -> list[Axes]:
    """A new figure's panels, one above the other along one window. Sizes are in inches."""
    figure = create_figure(WIDTH, top + sum(heights) + gap * (len(heights) - 1) + bottom, layout=None)
    panels = []
    for height in heights:
        ax = add_axes_at(figure, LEFT, top, PANEL_WIDTH, height)
        ax.set_xlim(window.start, window.end)
        ax.xaxis.set_visible(False)
        ax.spines["bottom"].set_visible(False)
        panels.append(ax)
        top += height + gap
    return panels


def get_figure(ax: Axes) -> Figure:
    """The figure that holds a panel."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def draw_rectangles(
    ax: Axes, left: np.ndarray, right: np.ndarray, low: ArrayLike, high: ArrayLike, colours: str | Sequence[str],
    **properties: object,
) -> None:  # fmt: skip
    """Many rectangles as one artist, with one path for each colour."""
    x0, x1, y0, y1, colour_names = np.broadcast_arrays(left, right, low, high, np.array(colours, str))
    corners = np.stack([x0, y0, x1, y0, x1, y1, x0, y1], axis=-1).reshape(-1, 4, 2)
    palette = np.unique(colour_names).tolist()
    paths = [Path.make_compound_path_from_polys(corners[colour_names == colour]) for colour in palette]
    shapes = PathCollection(paths, color=palette, linewidth=0)
    shapes.update({"transform": ax.transData} | properties)
    ax.add_collection(shapes, autolim=False)


def draw_vertical_lines(ax: Axes, x: np.ndarray | list[int], **properties: object) -> None:
    """Lines across a panel's height."""
    lines = LineCollection([[(position, 0), (position, 1)] for position in x], transform=ax.get_xaxis_transform())
    lines.update(properties)
    ax.add_collection(lines, autolim=False)


def shade_chromosomes(ax: Axes, window: Window) -> None:
    """Tint every second chromosome."""
    bounds = np.array([*window.offsets.values(), window.end])
    draw_rectangles(ax, bounds[1:-1:2], bounds[2::2], 0, 1, FAINT, transform=ax.get_xaxis_transform(), zorder=0)


def fill_bins(
    ax: Axes, window: Window, low: np.ndarray | float, high: np.ndarray, colour: str, line: float = 0.3
) -> None:
    """Fill between two values in each bin."""
    bounds = np.array([np.broadcast_to(low, high.shape), high])
    # Only the first of a run of equal bins needs vertices.
    is_equal = (bounds[:, 1:] == bounds[:, :-1]).all(axis=0)
    starts = np.flatnonzero(np.r_[True, ~is_equal])
    x = np.repeat(window.compute_edges(len(high))[np.r_[starts, len(high)]], 2)[1:-1]
    ax.fill_between(x, *np.repeat(bounds[:, starts], 2, axis=1), color=colour, linewidth=line)


def mirror_axis(ax: Axes, label: str, unit: str = "") -> None:
    """Label a y axis whose lower half, the losses, counts upwards too."""
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):,g}{unit}"))
    ax.set_ylabel(label)
    ax.axhline(0, color=INK, linewidth=0.4)


def draw_ruler(ax: Axes, window: Window, genome: Genome) -> None:
    """Cytobands in a thin panel, with chromosome names below, or with band names and positions on one chromosome."""
    bands = window.project_intervals(genome.cytobands)
    left, right = bands["left"].to_numpy(), bands["right"].to_numpy()
    draw_rectangles(ax, left, right, 0, 1, [STAIN_COLOURS.get(stain, FAINT) for stain in bands["stain"]])
    ax.yaxis.set_visible(False)
    ax.spines[:].set(visible=True, linewidth=0.4)
    if len(window.lengths) > 1:
        starts = np.array(list(window.offsets.values()))
        draw_vertical_lines(ax, starts[1:], color=INK, linewidth=0.6)
        names = [shorten_label(chrom, 10) for chrom in window.lengths]
        labels.label_spans(ax, starts, np.r_[starts[1:], window.end], names, rows=[-0.9, -1.85], size=6)
        ax.text(0.5, -2.6, f"Chromosome ({genome.name})", ha="center", va="top", transform=ax.transAxes)
        return
    widest = np.argsort(left - right, kind="stable")
    labels.label_spans(ax, left[widest], right[widest], bands["band"].iloc[widest].tolist(), rows=[-0.75], size=5)
    ax.xaxis.set(visible=True, major_locator=MaxNLocator(8, steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda bp, _: f"{bp / 1e6:,.10g}"))
    ax.spines["bottom"].set_position(("outward", 11))
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set_xlabel(f"Position on chromosome {next(iter(window.lengths))} (Mb, {genome.name})")


def draw_heatmap(ax: Axes, pixels: np.ndarray, span: tuple[float, float], limit: float) -> None:
    """Samples as rows, coloured from −``limit`` to ``limit``, with the colour bar on the right."""
    row_count = len(pixels)
    shown = np.clip(aggregate_rows(pixels, int(_IMAGE_DPI * ax.bbox.height / ax.figure.dpi)), -limit, limit)
    image = LOG2_COLOURS(shown / (2 * limit) + 0.5, bytes=True)
    draw_image(ax, image, (*span, row_count, 0))
    ax.spines[:].set(visible=True, linewidth=0.4)
    ax.set_yticks([])
    _draw_colour_bar(ax, limit)


def _draw_colour_bar(ax: Axes, limit: float) -> None:
    """Coordinates are inches from the panel's top right corner."""
    inches = get_figure(ax).dpi_scale_trans + ScaledTranslation(1, 1, BboxTransformTo(ax.bbox))
    bounds, colours = np.linspace(-0.98, -0.28, 34), list(map(to_hex, LOG2_COLOURS(np.linspace(0, 1, 33))))
    draw_rectangles(
        ax, np.array(0.1), np.array(0.18), [*bounds[:-1], -1.21], [*bounds[1:], -1.13], [*colours, MISSING],
        transform=inches, clip_on=False, antialiased=False,
    )  # fmt: skip
    for y, text in ((-0.28, f"≥ {limit:g}"), (-0.63, "0"), (-0.98, f"≤ −{limit:g}"), (-1.17, "no data")):
        ax.text(0.21, y, text, size=labels.SIZE, va="center_baseline", transform=inches)
    ax.text(0.1, -0.19, "log₂\nratio", size=labels.SIZE, va="bottom", transform=inches)


def label_groups(ax: Axes, groups: pd.Series) -> None:
    """Divide a heatmap whose rows are sorted by group, and name each block that is tall enough."""
    sizes = groups.value_counts(sort=False, dropna=False).reindex(groups.drop_duplicates())
    stops, per_row = sizes.cumsum().to_numpy(), labels.get_size_in_points(ax)[1] / len(groups)
    ax.hlines(stops[:-1], *ax.get_xlim(), color=INK, linewidth=0.6)
    for (group, size), stop in zip(sizes.items(), stops, strict=True):
        if size * per_row >= 13:
            name = f"{'no group' if pd.isna(group) else shorten_label(group, 10)}\nn = {size:,}"
            ax.text(-0.006, stop - size / 2, name, size=5.5, color=MUTED, ha="right", va="center",
                    transform=ax.get_yaxis_transform())  # fmt: skip
