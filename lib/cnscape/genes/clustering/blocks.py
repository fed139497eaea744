"""Blocks of genes that no single copy-number event spans, and that a null may therefore permute separately."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from cnscape.genes.filtering import centre_genes
from cnscape.genes.loci import compute_chance_correlation, normalise_rows

_END_GENE_COUNT = 3
_MAX_END_CORRELATION = 0.5
_FALSE_LINK_RATE = 0.1
_MIN_LINK_CORRELATION = 0.25


def find_chromosome_blocks(matrix: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """The block number of each gene of ``matrix`` that ``genes`` (``gene chrom``, in genome order) has.

    A block is a chromosome. Consecutive chromosomes whose facing ends correlate, as if segments ran across the
    boundary, are one block.
    """
    chroms = genes.drop_duplicates("gene").set_index("gene")["chrom"]
    chroms = chroms[chroms.index.isin(matrix.index)]
    codes, names = pd.factorize(chroms)
    members = [chroms.index[codes == code] for code in range(len(names))]
    heads, tails = (
        normalise_rows(np.array([centre_genes(matrix.loc[symbols[end]]).mean(axis=0) for symbols in members]))
        for end in (slice(_END_GENE_COUNT), slice(-_END_GENE_COUNT, None))
    )
    is_consecutive = np.roll(np.eye(len(names), dtype=bool), 1, axis=1)
    links = is_consecutive & (tails @ heads.T > _MAX_END_CORRELATION)
    return pd.Series(connected_components(links, directed=False)[1][codes], chroms.index)


def find_correlated_blocks(matrix: pd.DataFrame) -> pd.Series:
    """The block number of each gene, where positions are unknown.

    Any genes that rise and fall together may be neighbours. So each gene is linked to its best correlate, and then
    genes, and in turn the blocks' mean profiles, are linked wherever they correlate positively beyond chance.
    """
    profiles = unit_rows = normalise_rows(centre_genes(matrix)).astype(np.float32)
    blocks = np.arange(len(matrix))
    while (count := len(profiles)) > 1:
        correlations = profiles @ profiles.T
        np.fill_diagonal(correlations, -1)
        cutoff = compute_chance_correlation(matrix.shape[1], _FALSE_LINK_RATE / (count * (count - 1) / 2))
        links = correlations > max(cutoff, _MIN_LINK_CORRELATION)
        if profiles is unit_rows:
            links[blocks, correlations.argmax(axis=1)] = correlations.max(axis=1) > 0
        if not links.any():
            break
        blocks = connected_components(links, directed=False)[1][blocks]
        profiles = normalise_rows(pd.DataFrame(unit_rows).groupby(blocks).mean().to_numpy())
    return pd.Series(blocks, matrix.index)
