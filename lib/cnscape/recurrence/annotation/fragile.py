"""Fragile sites: large genes that deletions break from within."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import find_nearest, overlap_pairs
from cnscape.recurrence.annotation.events import FocalProfiles, get_peaks

MIN_GENE_BP = 500_000
_MIN_INNER_COUNT = 3
_MIN_INNER_FRACTION = 0.4
_SITE_FLANK_BP = 1_500_000
_DELETION_BP = (10_000, 5_000_000)


def find_fragile_genes(genes: pd.DataFrame, events: pd.DataFrame) -> np.ndarray:
    """Whether each gene is large, and many of the distinct local deletions in ``events`` start and end inside it.

    That is the signature of a fragile site (Bignell et al. 2010); selected deletions tend to remove a whole gene.
    """
    large = np.flatnonzero(genes["end"] - genes["start"] >= MIN_GENE_BP)
    deletions = events[(events["sign"] < 0) & (events["end"] - events["start"]).between(*_DELETION_BP)]
    i, j = overlap_pairs(genes.iloc[large], deletions)
    # Each extent counts once, so that a germline deletion in an intron is not counted as many breaks.
    hits = deletions.iloc[j][["start", "end"]].assign(gene=i).drop_duplicates()
    start, end = (genes[edge].to_numpy()[large][hits["gene"]] for edge in ("start", "end"))
    is_inner = (hits["start"] >= start) & (hits["end"] <= end)
    total_count, inner_count = (np.bincount(hits["gene"], weights, len(large)) for weights in (None, is_inner))
    is_fragile = np.zeros(len(genes), bool)
    is_fragile[large] = (inner_count >= _MIN_INNER_COUNT) & (inner_count >= _MIN_INNER_FRACTION * total_count)
    return is_fragile


def merge_fragile_regions(
    regions: pd.DataFrame, focal: pd.DataFrame, genome: Genome, genes: pd.DataFrame
) -> pd.DataFrame:
    """Merge the losses whose peaks have the same fragile gene as their nearest coding gene, within 1.5 Mb.

    Small deletions are scattered over a fragile site, so it gives several independent peaks. ``regions`` are sorted
    by significance. The first of a site keeps its statistics, and its bounds and peak extend over the others'.
    """
    coding = genes[genes["coding"]]
    site, distance_bp = find_nearest(get_peaks(regions), coding)
    is_candidate = (regions["direction"] == "loss").to_numpy() & (site >= 0) & (distance_bp <= _SITE_FLANK_BP)
    sites = pd.Series(site, regions.index)[is_candidate]
    sites = sites[sites.duplicated(keep=False)]
    if sites.empty:
        return regions
    sites = sites[find_fragile_genes(coding.iloc[sites], FocalProfiles(focal, genome).find_events())]
    merged = regions.copy()
    for column, extreme in {"start": "min", "end": "max", "peak_start": "min", "peak_end": "max"}.items():
        merged.loc[sites.index, column] = regions.loc[sites.index, column].groupby(sites).transform(extreme)
    return merged.drop(sites.index[sites.duplicated()]).reset_index(drop=True)
