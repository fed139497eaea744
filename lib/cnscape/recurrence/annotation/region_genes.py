"""The genes of each region, best supported first."""

import numpy as np
import pandas as pd

from cnscape.genome.intervals import find_nearest, overlap_pairs
from cnscape.recurrence.annotation.events import get_peaks
from cnscape.recurrence.calibrated.ranking import compute_gene_scores

TIE_BITS = 1


def rank_genes(regions: pd.DataFrame, genes: pd.DataFrame, weighted: pd.DataFrame) -> pd.DataFrame:
    """One row per region and gene: ``region_index gene rank chrom start end direction score coding distance_bp``.

    ``region_index`` is the region's row position. Coding genes come first, or a short transcript inside a driver would
    outrank it; then the order is by score, and by distance to the peak. Genes within ``TIE_BITS`` of the best are
    tied, and sorted by distance to the region's midpoint. A region that holds no gene gets the
    nearest coding one, with a ``distance_bp`` above 0.
    """
    region_index, row = overlap_pairs(regions, genes)
    empty = np.setdiff1d(np.arange(len(regions)), region_index)
    coding = np.flatnonzero(genes["coding"] | (not genes["coding"].any()))
    near, gap_bp = find_nearest(regions.iloc[empty], genes.iloc[coding])
    is_found = near >= 0
    distance_bp = np.concatenate([np.zeros_like(region_index), gap_bp[is_found] + 1])
    region_index, row = np.concatenate([region_index, empty[is_found]]), np.concatenate([row, coding[near[is_found]]])
    pairs = genes.iloc[row].assign(
        region_index=region_index, direction=regions["direction"].array[region_index], distance_bp=distance_bp
    )
    pairs = pairs.reset_index(drop=True)
    pairs = pairs.assign(
        score=np.round(compute_gene_scores(pairs, weighted), 6) if len(pairs) else 0.0,
        off_peak=_compute_midpoint_distance(pairs, get_peaks(regions)),
    )
    deficit = pairs.groupby(["region_index", "coding"])["score"].transform("max") - pairs["score"]
    pairs["tie"] = _compute_midpoint_distance(pairs, regions).where(
        (deficit <= TIE_BITS) & (pairs["score"] > 0), np.inf
    )
    keys = {"region_index": True, "coding": False, "tie": True, "score": False, "off_peak": True, "start": True}
    pairs = pairs.sort_values(list(keys), ascending=list(keys.values()), ignore_index=True)
    columns = ["region_index", "gene", "rank", "chrom", "start", "end", "direction", "score", "coding", "distance_bp"]
    return pairs.assign(rank=pairs.groupby("region_index").cumcount() + 1)[columns]


def join_names(names: pd.Series, region_index: pd.Series | np.ndarray, region_count: int) -> list[str]:
    """The names of each region, in their order, separated by commas."""
    lists: list[list[str]] = [[] for _ in range(region_count)]
    for index, name in zip(region_index.tolist(), names.tolist(), strict=True):
        lists[index].append(name)
    return list(map(",".join, lists))


def _compute_midpoint_distance(pairs: pd.DataFrame, intervals: pd.DataFrame) -> pd.Series:
    """How far each gene lies from the midpoint of its region, in bases."""
    middle = ((intervals["start"] + intervals["end"]) / 2).to_numpy()[pairs["region_index"]]
    return np.maximum(pairs["start"] - middle, middle - pairs["end"]).clip(lower=0)
