"""The style of every figure: a journal's page width, colour-blind safe, red for gain and blue for loss."""

import functools
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler
from matplotlib.ticker import NullFormatter, StrMethodFormatter

WIDTH = 7.2  # Inches: two columns of a journal.
# A subset of DejaVu Sans, written by scripts/make_figure_font.py.
FONT_FAMILY, FONT_PATH = "cnscape Sans", Path(__file__).parent / "assets" / "vendor" / "figure_font.ttf"

GAIN, LOSS = "#b2182b", "#2166ac"  # From ColorBrewer's RdBu.
SHALLOW_GAIN, SHALLOW_LOSS = "#f4a582", "#92c5de"
NEUTRAL, MISSING = "#ffffff", "#c8c8c8"
INK, MUTED, FAINT = "#222222", "#6b6b6b", "#efefef"
DIRECTION_COLOURS = {"gain": GAIN, "loss": LOSS}
# Okabe and Ito's set and then Paul Tol's, with the colours nearest to those of gain and loss last.
GROUP_COLOURS = (
    "#009e73", "#e69f00", "#882255", "#56b4e9", "#cc79a7", "#332288", "#999933", "#555555", "#d55e00", "#0072b2",
)  # fmt: skip
# By column of ``Scene.loh``: the label, a short label and the colour.
LOH_SERIES = {
    "loh_frequency": ("LOH", "LOH", "#5aae61"),
    "neutral_loh_frequency": ("Copy-neutral LOH", "neutral", "#00441b"),
}
AMOUNT_ENDS = ("#f1eef6", "#3f007d")  # The minimum and maximum of a numerical track.

LOG2_COLOURS = LinearSegmentedColormap.from_list(
    "log2", [LOSS, SHALLOW_LOSS, NEUTRAL, SHALLOW_GAIN, GAIN], N=255
).with_extremes(bad=MISSING)
FRACTION_COLOURS = LinearSegmentedColormap.from_list("fraction", [NEUTRAL, "#9e9ac8", "#3f007d"]).with_extremes(
    bad=MISSING
)

fontManager.addfont(FONT_PATH)
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # Dollar signs in a sample name are literal.
    "text.usetex": False,
    "pdf.fonttype": 42,  # TrueType, which drawing programs can edit.
    "svg.fonttype": "none",
    "svg.hashsalt": "cnscape",
    "font.family": [FONT_FAMILY, "DejaVu Sans"],  # Both are bundled, so every machine draws the same.
    "font.size": 7,
    "text.color": INK,
    "figure.dpi": 100,
    "figure.titlesize": 9,
    "savefig.dpi": 300,
    "savefig.facecolor": "white",
    "axes.prop_cycle": cycler(color=GROUP_COLOURS),
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3,
    "patch.linewidth": 0.5,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 6.5,
    "image.interpolation": "none",
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {
            "color": INK,
            "labelsize": 6.5,
            "major.size": 2.5,
            "major.width": 0.5,
            "major.pad": 2,
        }.items()
    },
}


def apply_style[**Arguments, Result](draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a drawing function in cnscape's style, and leave the caller's Matplotlib settings as they were."""

    @functools.wraps(draw)
    def draw_with_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with mpl.rc_context(_SETTINGS):
            return draw(*args, **kwargs)

    return draw_with_style


class _StyledFigure(Figure):
    """Ticks are made and fonts embedded as late as saving, so saving applies the style too."""

    draw = apply_style(Figure.draw)
    savefig = apply_style(Figure.savefig)


def create_figure(
    width: float = WIDTH, height: float = 4.0, *, layout: Literal["constrained"] | None = "constrained"
) -> Figure:
    """An empty figure, sized in inches. Call it under ``@apply_style``; ``layout=None`` draws twice as fast."""
    if mpl.rcParams["text.parse_math"]:
        raise RuntimeError("Decorate the drawing function with @apply_style.")
    return _StyledFigure(figsize=(width, height), layout=layout)


def add_axes_at(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes placed in inches from the figure's top left corner."""
    figure_width, figure_height = figure.get_size_inches()
    bottom = 1 - (top + height) / figure_height
    return figure.add_axes((left / figure_width, bottom, width / figure_width, height / figure_height))


def get_group_colour(index: int) -> str:
    """The colour of a group or cluster, counted from 0."""
    return GROUP_COLOURS[index % len(GROUP_COLOURS)]


def set_plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis 1, 10, 100. Matplotlib's own labels need the math text that this style turns off."""
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def draw_empty_message(ax: Axes, message: str) -> None:
    """Centre a message on axes that have no data."""
    ax.text(0.5, 0.5, textwrap.fill(message, 60), ha="center", va="center", color=MUTED, transform=ax.transAxes)


def shorten_label(name: object, max_length: int = 28) -> str:
    """``name`` elided in the middle to ``max_length`` characters, since ids can differ at either end."""
    text = str(name)
    head = (max_length - 1) // 2
    return text if len(text) <= max_length else f"{text[:head]}…{text[head + 1 - max_length :]}"
