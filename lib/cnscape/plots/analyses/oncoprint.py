"""The oncoprint, and the fraction of tumours altered in each pathway."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerPatch
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import PercentFormatter

from cnscape.genes.alterations import NOT_PROFILED, Alteration, parse_alterations
from cnscape.plots.style import GAIN, INK, LOSS, MUTED, WIDTH, add_axes_at, apply_style, create_figure, shorten_label
from cnscape.profiles.ids import format_count, format_percentage
from cnscape.results.stored import Summary

_MAX_GENE_COUNT = 40
_MAX_PATHWAY_COUNT = 25
CAPTIONS = {
    "oncoprint": f"The alterations of up to {_MAX_GENE_COUNT} genes; a column is a tumour. The percentage counts "
    "amplifications, deep deletions and mutations, among the tumours that were measured and, if there are mutations, "
    "sequenced. Biallelic loss is a deep deletion, or a mutation with loss of the other allele.",
    "pathways": "The fraction of tumours with an altered gene in each pathway, and its most often altered genes. "
    "Deletions of oncogenes and amplifications of tumour suppressors do not count.",
}
REPORT_TABLES = {
    "gene_frequencies": "For each gene and kind of alteration, the tumours that have it (count) among those in which "
    "it could be detected (total).",
    "pathways": "The tumours with an altered gene in each pathway (count), among those that were profiled (total).",
}
_MAX_SEPARATED_SAMPLES = 200
_MAX_LABELLED_SAMPLES = 50
_ROW_INCHES = 0.16
_BACKGROUND = "#e2e2e2"


class _Glyph(NamedTuple):
    """How a flag is drawn: a band from ``top`` to ``bottom``, as fractions of a row."""

    flag: Alteration
    label: str
    colour: str
    top: float = 0.0
    bottom: float = 1.0


_GLYPHS = (
    _Glyph(Alteration.NOT_MEASURED, "Copy number not measured", "white"),
    _Glyph(Alteration.AMPLIFICATION, "Amplification", GAIN),
    _Glyph(Alteration.DEEP_DELETION, "Deep deletion", LOSS),
    _Glyph(Alteration.LOH, "LOH", "#56b4e9", 0.76, 1),
    _Glyph(Alteration.NOT_SEQUENCED, "Not sequenced", "white", 0.38, 0.62),
    _Glyph(Alteration.MUTATION, "Missense or in-frame mutation", "#009e73", 0.3, 0.7),
    _Glyph(Alteration.TRUNCATING, "Truncating mutation", "black", 0.3, 0.7),
    _Glyph(Alteration.BIALLELIC, "Biallelic loss", "#e69f00", 0, 0.2),
)


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """State in one sentence what is shown."""
    statistics = summary.statistics
    sequenced = (
        "" if statistics["sequenced_count"] is None else f", of which {statistics['sequenced_count']:,} were sequenced"
    )
    genes, tumours = format_count(statistics["gene_count"], "gene"), format_count(len(statistics["samples"]), "tumour")
    return f"The alterations of {genes} in {tumours}{sequenced}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """Draw the figures of an oncoprint result, leaving out one that would be empty."""
    figures = {}
    if len(tables["alterations"]):
        fractions = tables["gene_frequencies"].set_index("gene")["altered_fraction"].astype(float)
        fractions = fractions.sort_values(ascending=False, kind="stable").head(_MAX_GENE_COUNT)
        figures["oncoprint"] = _draw_oncoprint(parse_alterations(tables["alterations"]).loc[fractions.index], fractions)
    if (tables["pathways"]["altered_count"] > 0).any():
        figures["pathways"] = _draw_pathways(tables["pathways"].dropna(subset="altered_fraction"))
    return figures


def _draw_oncoprint(flags: pd.DataFrame, fractions: pd.Series) -> Figure:
    flags = flags.iloc[:, _order_samples(flags.to_numpy())]
    states, (gene_count, sample_count) = flags.to_numpy(), flags.shape
    has_labels = sample_count <= _MAX_LABELLED_SAMPLES
    height, footer = _ROW_INCHES * gene_count, 1.1 if has_labels else 0.15
    figure = create_figure(WIDTH, 0.3 + height + footer + 0.45, layout=None)
    ax = add_axes_at(figure, 0.95, 0.3, min(WIDTH - 1.45, max(0.2 * sample_count, 1)), height)
    _draw_bands(ax, np.ones(states.shape, bool), _Glyph(Alteration(0), "", _BACKGROUND))
    glyphs = [glyph for glyph in _GLYPHS if (states & glyph.flag.value).any()]
    for glyph in glyphs:
        _draw_bands(ax, (states & glyph.flag.value) > 0, glyph)
    if sample_count <= _MAX_SEPARATED_SAMPLES:
        ax.vlines(range(1, sample_count), 0, gene_count, color="white", linewidth=min(60 / sample_count, 1))
    ax.set(xlim=(0, sample_count), ylim=(gene_count, 0), xticks=[])
    ax.set_title(format_count(sample_count, "tumour"))
    centres = np.arange(gene_count) + 0.5
    ax.set_yticks(centres, [shorten_label(gene, 14) for gene in flags.index], style="italic")
    side = ax.secondary_yaxis("right")
    side.set_yticks(centres, ["NA" if np.isnan(fraction) else format_percentage(fraction) for fraction in fractions])
    if has_labels:
        ax.set_xticks(np.arange(sample_count) + 0.5, [shorten_label(name, 18) for name in flags], rotation=90)
    for axes in (ax, side):
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    handles = [Patch(label=glyph.label) for glyph in glyphs]
    figure.legend(
        handles=handles, handler_map=dict(zip(handles, map(_GlyphHandler, glyphs), strict=True)), ncols=4,
        loc="lower left", bbox_to_anchor=(0.85 / WIDTH, 0), handlelength=0.8, handleheight=1.5,
    )  # fmt: skip
    return figure


def _order_samples(states: np.ndarray) -> np.ndarray:
    """Sort the sequenced tumours first, then by which genes are altered from the top row down, then by how."""
    kinds = states & (Alteration.AMPLIFICATION | Alteration.DEEP_DELETION | Alteration.MUTATION).value
    is_incomplete = (states & NOT_PROFILED.value).all(axis=0)
    return np.lexsort([*states[::-1], *kinds[::-1], *(kinds == 0)[::-1], is_incomplete])


def _draw_bands(ax: Axes, is_drawn: np.ndarray, glyph: _Glyph) -> None:
    """Draw one rectangle for each run of adjacent cells, so that a large cohort stays a small vector image."""
    edges = np.diff(is_drawn.astype(np.int8), prepend=0, append=0)
    (rows, starts), ends = np.nonzero(edges == 1), np.nonzero(edges == -1)[1]
    top, bottom = (rows + 0.07 + 0.86 * fraction for fraction in (glyph.top, glyph.bottom))
    corners = np.array([[starts, top], [ends, top], [ends, bottom], [starts, bottom]]).transpose(2, 0, 1)
    ax.add_collection(PolyCollection(list(corners), facecolors=glyph.colour, linewidths=0, snap=False))


class _GlyphHandler(HandlerPatch):
    """Draws a glyph in the legend as it appears in a cell."""

    def __init__(self, glyph: _Glyph) -> None:
        super().__init__()
        self._glyph = glyph

    def legend_artist(self, legend: Any, orig_handle: Any, fontsize: float, handlebox: Any) -> Rectangle:
        glyph, width, height = self._glyph, handlebox.width, handlebox.height
        left, base = -handlebox.xdescent, -handlebox.ydescent
        cell = Rectangle((left, base), width, height, facecolor=_BACKGROUND, edgecolor=MUTED, linewidth=0.4)
        band = Rectangle(
            (left, base + height * (1 - glyph.bottom)), width, height * (glyph.bottom - glyph.top),
            facecolor=glyph.colour, linewidth=0,
        )  # fmt: skip
        handlebox.add_artist(cell)
        handlebox.add_artist(band)
        return cell


def _draw_pathways(pathways: pd.DataFrame) -> Figure:
    pathways = pathways.head(_MAX_PATHWAY_COUNT)
    figure = create_figure(WIDTH, 0.6 + 0.2 * max(len(pathways), 3))
    ax, positions = figure.subplots(), np.arange(len(pathways))
    bars = ax.barh(positions, pathways["altered_fraction"], height=0.7, color=MUTED)
    counts = [f"{row.altered_count:,} of {row.altered_total:,}" for row in pathways.itertuples()]
    ax.bar_label(bars, counts, padding=2, color=INK)
    ax.set(xlim=(0, 1.2), ylim=(len(pathways) - 0.4, -0.6), xticks=np.linspace(0, 1, 6), xlabel="Tumours altered")
    ax.spines["bottom"].set_bounds(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_yticks(positions, [shorten_label(name, 36) for name in pathways["pathway"]])
    side = ax.secondary_yaxis("right")
    genes = [", ".join(names.split(",")[:3]) for names in pathways["leading_genes"].astype("str").fillna("")]
    side.set_yticks(positions, genes, style="italic")
    side.tick_params(length=0)
    side.spines["right"].set_visible(False)
    return figure
