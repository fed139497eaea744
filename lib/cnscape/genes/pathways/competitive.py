"""The competitive test of a gene set: do its genes differ more than the rest of the genome?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri


def compute_competitive_p(
    gene_scores: np.ndarray, members: Sequence[np.ndarray], locus_sizes: Sequence[np.ndarray], signs: np.ndarray
) -> np.ndarray:
    """Each set's p-value against random sets, by van der Waerden's normal-scores rank test.

    Genes of one locus are treated as perfectly correlated, so the variance of a set's sum is proportional to the sum
    of its squared ``locus_sizes`` rather than to its size, as with the inflation factor of CAMERA (Wu and Smyth 2012).

    Parameters
    ----------
    members, locus_sizes
        For each set, the rows of its genes in ``gene_scores``, and the number of its genes on each of its loci.
    signs
        The direction of each set's enrichment. The p-value is twice the tail in that direction, and at most 1.
    """
    gene_count = len(gene_scores)
    normal_scores = ndtri(pd.Series(gene_scores).rank().to_numpy() / (gene_count + 1))
    normal_scores -= normal_scores.mean()
    sums = np.array([normal_scores[rows].sum() for rows in members])
    factors = np.array([np.square(sizes).sum() * (1 - sizes.sum() / gene_count) for sizes in locus_sizes])
    sds = np.sqrt(np.maximum(factors * normal_scores.var(ddof=1), np.finfo(float).tiny))
    return np.asarray(np.minimum(2 * ndtr(-signs * sums / sds), 1))
