"""The layout of figures with a panel for each of a few features."""

import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.plots.style import WIDTH, create_figure, shorten_label


def create_panel_grid(panel_count: int, *, n_columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    """A figure with ``panel_count`` axes, filled row by row; fewer panels than columns make it narrower."""
    column_count = min(panel_count, n_columns)
    row_count = math.ceil(panel_count / column_count)
    figure = create_figure(max(WIDTH * column_count / n_columns, 2.4), row_height * row_count)
    return figure, [figure.add_subplot(row_count, column_count, index + 1) for index in range(panel_count)]


def set_panel_title(ax: Axes, name: str, result: str, line_length: int) -> None:
    """A feature's name over its result, wrapped to the panel's width."""
    texts = [shorten_label(name, 2 * line_length), *result.splitlines()]
    lines = [textwrap.fill(text, line_length, break_on_hyphens=False) for text in texts]
    ax.set_title("\n".join(lines), fontsize=7)
