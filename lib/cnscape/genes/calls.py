"""Calls from −2 to 2 for each gene, from the segments over its body."""

import numpy as np
import pandas as pd

from cnscape.genes.windows import ProjectionSettings, compute_gene_windows
from cnscape.genome.intervals import overlap_pairs
from cnscape.profiles.levels import call_levels
from cnscape.profiles.values import summarise_intervals


def call_genes(
    segments: pd.DataFrame, genes: pd.DataFrame, thresholds: pd.DataFrame, settings: ProjectionSettings
) -> pd.DataFrame:
    """Calls as genes by samples (sorted); NaN is unmeasured.

    A deep deletion of any part of a gene disrupts it, so it gives −2. Every other call is that of the
    length-weighted median over the body, so an amplification must cover most of the gene.

    Parameters
    ----------
    genes
        ``gene chrom start end strand``.
    thresholds
        From ``profiles.levels.sample_thresholds``.
    settings
        The window that replaces the body in a sample where no segment overlaps the body, as between two probes.
    """
    bodies = genes.set_index("gene")
    medians = summarise_intervals(segments, bodies, summary="median", dtype=np.float32)
    values = medians.to_numpy(copy=True)
    if len(rows := np.flatnonzero(np.isnan(values).any(axis=1))):
        windows = compute_gene_windows(genes.iloc[rows], segments, settings)
        fallback = summarise_intervals(segments, windows, summary="median", dtype=np.float32).to_numpy()
        values[rows] = np.where(np.isnan(values[rows]), fallback, values[rows])
    columns = medians.columns.get_indexer(segments["sample"])
    is_deep = segments["log2"].to_numpy() <= thresholds.loc[medians.columns, "deep_loss"].to_numpy()[columns]
    gene_index, segment_index = overlap_pairs(bodies, segments[is_deep])
    values[gene_index, columns[is_deep][segment_index]] = -np.inf
    return call_levels(pd.DataFrame(values, medians.index, medians.columns, copy=False), thresholds)
