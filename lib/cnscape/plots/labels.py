"""Non-overlapping labels, positioned from font metrics without a trial render."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from cnscape.plots.style import DIRECTION_COLOURS, MUTED

SIZE = 6.0  # Points.
MAX_PEAKS = 35
_PITCH = 7.5


@functools.cache
def measure_text_width(text: str, size: float = SIZE) -> float:
    """The width of a label in points."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def get_size_in_points(ax: Axes) -> np.ndarray:
    """The width and height of axes."""
    return np.asarray(np.array(ax.bbox.size) * 72 / ax.figure.dpi)


def spread_positions(targets: np.ndarray, pitch: float, low: float, high: float) -> np.ndarray:
    """Sorted positions moved until they are ``pitch`` apart and within the limits, minimising the largest shift."""
    steps = pitch * np.arange(len(targets))
    slack = targets - steps
    level = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.asarray(np.clip(level, low, high - steps.max(initial=0)) + steps)


def select_labelled_peaks(peaks: pd.DataFrame) -> pd.DataFrame:
    """The first ``MAX_PEAKS`` distinct peaks, in axis order."""
    return peaks.drop_duplicates(["label", "direction"]).head(MAX_PEAKS).sort_values("summit")


def measure_label_margin(peaks: pd.DataFrame) -> float:
    """The margin in inches that ``label_peaks`` needs beside the axes."""
    return (
        max((measure_text_width(label) + 19 for label in select_labelled_peaks(peaks)["marked_label"]), default=11) / 72
    )


def label_peaks(ax: Axes, peaks: pd.DataFrame, *, below: bool = False) -> None:
    """Write the ``marked_label`` of the first peaks upright along the top or bottom, each joined to its ``summit``."""
    peaks = select_labelled_peaks(peaks)
    (low, high), (width, height) = ax.get_xlim(), get_size_in_points(ax)
    targets = (peaks["summit"].to_numpy(float) - low) / (high - low)
    positions = spread_positions(targets, _PITCH / width, 0, 1)
    edge, step = (0, -1 / height) if below else (1, 1 / height)
    colours = [DIRECTION_COLOURS[direction] for direction in peaks["direction"]]
    leaders = [
        [(x, edge), (x, edge + 2 * step), (position, edge + 9 * step), (position, edge + 11 * step)]
        for x, position in zip(targets, positions, strict=True)
    ]
    ax.add_collection(
        LineCollection(leaders, colors=colours, linewidths=0.35, transform=ax.transAxes, clip_on=False), autolim=False
    )
    for position, label, colour in zip(positions, peaks["marked_label"], colours, strict=True):
        ax.text(
            position, edge + 12.5 * step, label, size=SIZE, color=colour, rotation=90, rotation_mode="anchor",
            ha="right" if below else "left", va="center_baseline", transform=ax.transAxes,
        )  # fmt: skip


def label_points(ax: Axes, points: np.ndarray, labels: Sequence[str], *, radius: np.ndarray) -> None:
    """Label the first points where a side is free of labels and markers (``radius`` in points); skip the others."""
    size = get_size_in_points(ax)
    centres = (ax.transData + ax.transAxes.inverted()).transform(points) * size
    occupied = np.hstack([centres - 0.75 * radius[:, None], centres + 0.75 * radius[:, None]])
    for centre, distance, label in zip(centres, radius + 1.5, labels, strict=False):
        half = np.array([measure_text_width(label), SIZE]) / 2 + 0.5
        for side in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)):
            middle = centre + np.array(side) * (half + distance / np.hypot(*side))
            low, high = middle - half, middle + half
            overlaps = ((low < occupied[:, 2:]) & (high > occupied[:, :2])).all(axis=1).any()
            if not overlaps and (low >= 0).all() and (high <= size).all():
                x, y = middle / size
                ax.text(x, y, label, size=SIZE, ha="center", va="center_baseline", transform=ax.transAxes)
                occupied = np.vstack([occupied, np.r_[low, high]])
                break


def pack_lanes(left: np.ndarray, right: np.ndarray, lane_count: int) -> np.ndarray:
    """The first lane that is free for each interval, in their order; -1 where there is none."""
    lanes = np.full(len(left), -1)
    for index in range(len(left)):
        occupied = set(lanes[:index][(left[:index] < right[index]) & (right[:index] > left[index])].tolist())
        lanes[index] = next((lane for lane in range(lane_count) if lane not in occupied), -1)
    return lanes


def label_spans(
    ax: Axes, left: np.ndarray, right: np.ndarray, names: Sequence[str], *, rows: Sequence[float], size: float
) -> None:
    """Centre each name on its span of the x axis, at the first height in ``rows`` that is free; or leave it out."""
    low, high = ax.get_xlim()
    half = (
        np.array([measure_text_width(name, size) / 2 + 0.6 for name in names])
        * (high - low)
        / get_size_in_points(ax)[0]
    )
    middle = (left + right) / 2
    transform = ax.get_xaxis_transform()
    for x, name, lane in zip(middle, names, pack_lanes(middle - half, middle + half, len(rows)), strict=True):
        if lane >= 0:
            ax.text(x, rows[lane], name, size=size, color=MUTED, ha="center", va="center_baseline", transform=transform)
