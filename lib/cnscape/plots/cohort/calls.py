"""Regions by samples, with clinical columns below."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, to_rgba_array
from matplotlib.figure import Figure

from cnscape.plots import labels, panels, style
from cnscape.plots.scene import Scene
from cnscape.profiles.ids import format_percentage
from cnscape.profiles.levels import SIGNS

MAX_REGIONS, MAX_TRACKS = 30, 8
_CALLS = {
    "deep loss": style.LOSS, "loss": style.SHALLOW_LOSS, "not carried": "#f4f4f4", "gain": style.SHALLOW_GAIN,
    "high gain": style.GAIN,
}  # fmt: skip
_AMOUNTS = LinearSegmentedColormap.from_list("amounts", style.AMOUNT_ENDS).with_extremes(bad=style.MISSING)
_LEFT, _WIDTH, _ROW, _TRACK = 1.5, 5.2, 0.125, 0.3  # Inches.
_MAX_LEVELS, _MAX_NAMED = 6, 50


@style.apply_style
def draw_calls_figure(scene: Scene) -> Figure:
    """The calls of the strongest somatic regions, sorted so that shared and exclusive events stand out."""
    peaks, tracks = scene.somatic.head(MAX_REGIONS), get_clinical_tracks(scene).iloc[:, :MAX_TRACKS]
    signs = peaks["direction"].map(SIGNS).to_numpy()[:, None]
    calls = scene.calls.reindex(index=peaks["region"], columns=scene.samples).to_numpy(float)
    carried = np.maximum(signs * calls, 0)
    order = np.lexsort(-np.nan_to_num(carried)[::-1])
    if scene.groups is not None:
        order = scene.groups.reindex(scene.samples[order]).set_axis(order).sort_values(kind="stable").index.to_numpy()

    names = [style.shorten_label(name) for name in scene.samples[order]] if len(order) <= _MAX_NAMED else []
    bottom_margin = 0.3 + max((labels.measure_text_width(name, 5) for name in names), default=0) / 72
    height = _ROW * len(peaks)
    figure = style.create_figure(style.WIDTH, 0.35 + height + _TRACK * tracks.shape[1] + bottom_margin, layout=None)
    ax = style.add_axes_at(figure, _LEFT, 0.35, _WIDTH, height)
    colours = ListedColormap(list(_CALLS.values())).with_extremes(bad=style.MISSING)
    panels.draw_image(ax, _downsample_columns(colours((signs * carried)[:, order] / 5 + 0.5)), (0, 1, len(peaks), 0))
    ax.hlines(range(1, len(peaks)), 0, 1, color="white", linewidth=0.9)
    ax.set_axis_off()
    for row, peak in enumerate(peaks.itertuples()):
        band = peak.cytoband if isinstance(peak.cytoband, str) else ""
        label = style.shorten_label(peak.marked_label, 26)
        name = label if peak.label == band or len(label + band) > 24 else f"{label}  {band}".strip()
        _draw_text(ax, -0.008, row + 0.5, name, style.DIRECTION_COLOURS[str(peak.direction)], "right")
        _draw_text(ax, 1.008, row + 0.5, format_percentage(peak.prevalence), style.INK)
    _draw_legend(ax, _CALLS | {"no data": style.MISSING}, -1.1)

    for index, (name, column) in enumerate(tracks.items()):
        ax = style.add_axes_at(figure, _LEFT, 0.35 + height + _TRACK * (index + 1) - _ROW, _WIDTH, _ROW)
        _draw_track(ax, str(name), column.iloc[order])
    for index, name in enumerate(names):
        ax.annotate(name, ((index + 0.5) / len(names), 0), (0, -2), "axes fraction", "offset points", size=5,
                    rotation=90, ha="center", va="top")  # fmt: skip
    figure.text(
        (_LEFT + _WIDTH / 2) / style.WIDTH, 0.1 / figure.get_figheight(), f"Tumours (n = {len(order):,})", ha="center"
    )
    return figure


def get_clinical_tracks(scene: Scene) -> pd.DataFrame:
    """The groups and the clinical columns that vary among the tumours, with a row for each of the scene's samples."""
    tracks = pd.DataFrame(index=scene.samples) if scene.clinical is None else scene.clinical.reindex(scene.samples)
    if scene.groups is not None and not any(
        tracks[name].astype(str).equals(scene.groups.reindex(scene.samples).astype(str)) for name in tracks
    ):
        tracks = pd.concat(
            [scene.groups.reindex(scene.samples).rename("group"), tracks.drop(columns="group", errors="ignore")], axis=1
        )
    return tracks.loc[:, tracks.nunique() > 1]


def _draw_track(ax: Axes, name: str, column: pd.Series) -> None:
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > 2:
        low, high = column.min(), column.max()
        colours = _AMOUNTS((column.to_numpy(float) - low) / (high - low))
        legend = {f"{value:.6g}": colour for value, colour in zip((low, high), style.AMOUNT_ENDS, strict=True)}
    else:
        counts = column.value_counts().sort_index()
        levels = counts[counts > 0].nlargest(_MAX_LEVELS).sort_index().index
        palette = [*style.GROUP_COLOURS[: len(levels)], style.MUTED, style.MISSING]
        codes = levels.get_indexer(column)
        colours = to_rgba_array(palette)[np.where((codes < 0) & column.notna(), -2, codes)]
        legend = {
            f"{level:g}" if isinstance(level, float) else str(level): palette[code] for code, level in enumerate(levels)
        }
        legend |= {"other": style.MUTED} if column.nunique() > len(levels) else {}
    panels.draw_image(ax, _downsample_columns(colours[None]), (0, 1, 1, 0))
    ax.set_axis_off()
    _draw_text(ax, -0.008, 0.5, style.shorten_label(name, 26), style.INK, "right")
    _draw_legend(ax, legend, -0.5)


def _downsample_columns(colours: np.ndarray, column_count: int = 1500) -> np.ndarray:
    """Average neighbouring columns down to ``column_count``, so that no sample is skipped."""
    starts = np.unique(np.linspace(0, colours.shape[1], column_count, endpoint=False).astype(int))
    blended = np.add.reduceat(colours, starts, axis=1) / np.diff(starts, append=colours.shape[1])[:, None]
    return np.round(255 * blended).astype(np.uint8)


def _draw_legend(ax: Axes, legend: dict[str, str], y: float) -> None:
    point = 1 / (72 * _WIDTH)
    names = [style.shorten_label(name, 84 // len(legend)) for name in legend]
    left = np.cumsum([0, *(labels.measure_text_width(name) + 15 for name in names[:-1])]) * point
    panels.draw_rectangles(ax, left, left + 5 * point, y - 0.28, y + 0.28, list(legend.values()), clip_on=False)
    for x, name in zip(left, names, strict=True):
        _draw_text(ax, x + 7 * point, y, name, style.MUTED)


def _draw_text(ax: Axes, x: float, y: float, text: str, colour: str, align: str = "left") -> None:
    ax.text(x, y, text, size=labels.SIZE, color=colour, ha=align, va="center_baseline")
