"""One region: its carriers stacked over the genes and the known variants."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cnscape.genome.loci import format_locus
from cnscape.plots import labels, panels
from cnscape.plots.cohort.scores import draw_scan
from cnscape.plots.pixels import rasterise_samples
from cnscape.plots.scene import Scene
from cnscape.plots.style import DIRECTION_COLOURS, INK, MUTED, apply_style, draw_empty_message, shorten_label
from cnscape.plots.window import Window
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.annotation.germline_evidence import COMMON_FREQUENCY
from cnscape.results.report import format_q

_MAX_LANES, _LANE_HEIGHT = 6, 0.18
_MAX_GENES = 400


@apply_style
def draw_region_figure(scene: Scene, region: pd.Series, window: Window | None = None) -> Figure:
    """A row of ``scene.peaks`` with its flanks, unless ``window`` is given."""
    window = window or Window.from_interval(scene.genome, region["chrom"], region["start"], region["end"])
    genes = None if scene.genes is None else _assign_gene_lanes(scene.genes, region, window)
    extra_heights = [] if genes is None else [_LANE_HEIGHT * max(genes["lane"].to_numpy().max(initial=0) + 1, 2)]
    extra_heights += [] if scene.known is None else [0.3]
    scan, heatmap, *annotations, ruler = panels.create_panel_stack(
        window, [0.8, 2.1, *extra_heights, 0.09], top=0.35, bottom=panels.RULER_MARGIN
    )
    draw_scan(scan, scene, window)
    _draw_carriers(heatmap, scene, region, window)
    if genes is not None:
        _draw_genes(annotations[0], genes, DIRECTION_COLOURS[region["direction"]])
    if scene.known is not None:
        _draw_known_variants(annotations[-1], window.project_intervals(scene.known))
    for ax in (scan, heatmap):
        panels.draw_vertical_lines(
            ax, [region["start"], region["end"]], color=INK, linewidth=0.6, linestyle=(0, (2, 2)), zorder=5
        )
    for ax in annotations:
        ax.axvspan(region["start"], region["end"], color="#fff3d6", linewidth=0, zorder=0)
    panels.draw_ruler(ruler, window, scene.genome)
    facts = [format_locus(region["chrom"], region["start"], region["end"]), region["class"]]
    facts += [f"q {format_q(region['q'])}"] if pd.notna(region["q"]) else []
    title = (
        f"{region['marked_label']} {region['direction']} ({shorten_label(region['region'], 20)}): {', '.join(facts)}"
    )
    scan.text(0, 1.15, title, size=8, transform=scan.transAxes)
    return panels.get_figure(scan)


def _draw_carriers(ax: Axes, scene: Scene, region: pd.Series, window: Window) -> None:
    sign = SIGNS[region["direction"]]
    carriers = scene.samples[sign * scene.calls.loc[region["region"]].reindex(scene.samples).to_numpy(float) > 0]
    ax.set_ylabel(
        f"{'Focal carriers' if scene.scan.counts_focal else 'Carriers'} ({len(carriers):,} of {len(scene.samples):,})"
    )
    if carriers.empty:
        ax.set_yticks([])
        draw_empty_message(ax, f"No tumour has a {region['direction']} call here.")
        return
    pixels = rasterise_samples(scene.segments, carriers, window, scene.regions)
    edges, change = window.compute_edges(pixels.shape[1]), np.nan_to_num(sign * pixels)
    inside = (edges[1:] > region["start"]) & (edges[:-1] < region["end"])
    height = change[:, inside].max(axis=1, initial=0)
    width = (change > 0.6 * height[:, None]).sum(axis=1)
    limit = float(np.clip(np.round(np.quantile(height, 0.75)), 1, 4))
    panels.draw_heatmap(ax, pixels[np.lexsort((-height, width))], (window.start, window.end), limit)


def _assign_gene_lanes(genes: pd.DataFrame, region: pd.Series, window: Window) -> pd.DataFrame:
    """Assign lanes to the region's genes by rank, then to other coding genes by distance; −1 where none is free."""
    visible = window.project_intervals(genes)
    ranked = [name.strip() for name in region["genes"].split(",")] if isinstance(region["genes"], str) else []
    visible = visible.assign(
        rank=visible["gene"].map({name: rank for rank, name in enumerate(ranked)}),
        distance=(visible["left"] + visible["right"] - region["start"] - region["end"]).abs(),
    )
    visible = (
        visible[visible["coding"] | visible["rank"].notna()].sort_values(["rank", "distance", "gene"]).head(_MAX_GENES)
    )
    arrows = {"+": "{} ›", "-": "‹ {}"}
    names = [
        arrows.get(strand, "{}").format(shorten_label(gene, 20))
        for gene, strand in zip(visible["gene"], visible["strand"], strict=True)
    ]
    bp_per_point = (window.end - window.start) / (72 * panels.PANEL_WIDTH)
    half = np.array([labels.measure_text_width(name) / 2 + 2 for name in names]) * bp_per_point
    middle = np.clip((visible["left"] + visible["right"]).to_numpy() / 2, window.start + half, window.end - half)
    left, right = (
        np.minimum(visible["left"].to_numpy(), middle - half),
        np.maximum(visible["right"].to_numpy(), middle + half),
    )
    return visible.assign(name=names, middle=middle, lane=labels.pack_lanes(left, right, _MAX_LANES))


def _draw_genes(ax: Axes, genes: pd.DataFrame, colour: str) -> None:
    shown = genes[genes["lane"] >= 0]
    colours, lanes = np.where(shown["rank"].notna(), colour, MUTED).tolist(), shown["lane"].to_numpy()
    left, right = shown["left"].to_numpy(), shown["right"].to_numpy()
    panels.draw_rectangles(ax, left, right, lanes + 0.1, lanes + 0.28, colours, linewidth=0.3)
    for x, lane, name, gene_colour in zip(shown["middle"], lanes, shown["name"], colours, strict=True):
        ax.text(x, lane + 0.66, name, size=labels.SIZE, color=gene_colour, ha="center", va="center_baseline")
    ax.set(ylim=(max(lanes.max(initial=0) + 1, 2), 0), yticks=[], ylabel="Genes")
    ax.spines["left"].set_visible(False)
    if genes.empty:
        draw_empty_message(ax, "No coding gene here.")
    elif len(shown) < len(genes):
        ax.text(1.008, 0, "more genes\nthan fit", size=labels.SIZE, color=MUTED, transform=ax.transAxes)


def _draw_known_variants(ax: Axes, known: pd.DataFrame) -> None:
    for lane, (direction, colour) in enumerate((DIRECTION_COLOURS | {"both": MUTED}).items()):
        variants = known[known["direction"] == direction]
        for alpha, rows in (
            (0.25, variants[~(variants["frequency"] >= COMMON_FREQUENCY)]),
            (1, variants[variants["frequency"] >= COMMON_FREQUENCY]),
        ):
            left, right = rows["left"].to_numpy(), rows["right"].to_numpy()
            panels.draw_rectangles(ax, left, right, lane + 0.2, lane + 0.8, colour, alpha=alpha, linewidth=0.3)
        ax.text(1.008, lane + 0.5, direction, size=labels.SIZE, color=colour, va="center_baseline",
                transform=ax.get_yaxis_transform())  # fmt: skip
    ax.set(ylim=(3, 0), yticks=[], ylabel="Known\nCNVs")
    ax.spines["left"].set_visible(False)
    if known.empty:
        draw_empty_message(ax, "None in the catalogue.")
