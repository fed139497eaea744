"""The figure of `gsea`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cnscape.genes.association.features import MAX_Q
from cnscape.plots.style import INK, MUTED, WIDTH, apply_style, create_figure, get_group_colour, shorten_label
from cnscape.profiles.ids import format_count
from cnscape.results.stored import Summary

CAPTIONS = {
    "enrichment": "Running sums of the gene sets with the smallest q, along the genes ranked by their difference "
    "between the groups. Ticks mark a set's genes, and the dot its enrichment score. A grey curve has q above 0.05."
}
REPORT_TABLES = {
    "gene_sets": "Each gene set's normalised enrichment score (NES), p and q, its numbers of genes and independent "
    "loci, the group in which it is higher, and the genes of its leading edge. p is the larger of the "
    "p-values against permuted labels and against the other genes.",
    "confounders": "The batch and each clinical variable, tested between the groups.",
}


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """What was analysed, in one sentence."""
    statistics = summary.statistics
    return (
        f"Enrichment of {format_count(statistics['n_gene_sets'], 'gene set')} was tested between "
        f"{' and '.join(statistics['groups'])}, in {statistics['n_samples']:,} patients."
    )


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """Enrichment curves of the leading sets."""
    if "curves" not in tables or "gene_sets" not in tables:
        return {}
    curves, results = tables["curves"].groupby("gene_set", sort=False), tables["gene_sets"].set_index("gene_set")
    row_count = -(-curves.ngroups // 2)
    figure = create_figure(WIDTH, 0.3 + 1.7 * row_count)
    for index, (name, curve) in enumerate(curves, 1):
        _draw_curve(figure.add_subplot(row_count, min(2, curves.ngroups), index), curve, results.loc[name])
    first, second = map(shorten_label, statistics["groups"])
    figure.supxlabel(f"Rank of gene, from higher in {first} (left) to higher in {second} (right)", fontsize=7)
    return {"enrichment": figure}


def _draw_curve(ax: Axes, curve: pd.DataFrame, result: pd.Series) -> None:
    colour = get_group_colour(0) if result["q"] <= MAX_Q else MUTED
    ranks, sums = curve["rank"].to_numpy(), curve["running_sum"].to_numpy()
    ax.axhline(0, color=INK, linewidth=0.4)
    ax.plot(ranks, sums, color=colour)
    ax.plot(ranks[abs(sums - result["es"]).argmin()], result["es"], "o", color=colour, clip_on=False)
    ax.vlines(ranks[1:-1].reshape(-1, 2).mean(axis=1), 0, 0.08, INK, linewidth=0.4, transform=ax.get_xaxis_transform())
    low, high = ax.get_ylim()
    ax.set(xlim=(0, ranks[-1]), ylim=(low - 0.12 * (high - low), high), ylabel="Running sum")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set_title(
        f"{shorten_label(result.name, 48)}\nNES {result['nes']:.2f}, q = {result['q']:.2g}; "
        f"genes: {result['size']}, loci: {result['loci']}, leading loci: {result['leading_loci']}",
        fontsize=7,
    )
