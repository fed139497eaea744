"""The correlation of expression with copy number, and the genes of each region ranked by it."""

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.association.features import MAX_Q, centre_rows, divide_or_nan, rank_rows, sort_by_significance
from cnscape.genome.fdr import compute_q_values
from cnscape.profiles.ids import format_ids

MIN_SAMPLES = 10
_GENES_PER_BLOCK = 256


def correlate_expression(copy_number: pd.DataFrame, expression: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of each gene that is in both genes-by-samples matrices, which have the same samples.

    Returns
    -------
    ``gene n r slope p q responds``, smallest ``p`` first. ``slope`` is the change in expression per unit of copy
    number, by least squares. A gene responds if ``r`` is positive and ``q`` at most ``MAX_Q``. A gene that is constant
    or has under ``MIN_SAMPLES`` samples is not tested.
    """
    genes = copy_number.index.intersection(expression.index).sort_values()
    if genes.empty:
        raise InputError(
            f"No gene is in both matrices. Copy number has {format_ids(copy_number.index, 3)}; expression has "
            f"{format_ids(expression.index, 3)}. Give cnar.tsv, and name the genes in the same way in both."
        )
    if copy_number.shape[1] < MIN_SAMPLES:
        raise InputError(f"Only {copy_number.shape[1]} patients are in both matrices, and {MIN_SAMPLES} are needed.")
    blocks = (genes[first : first + _GENES_PER_BLOCK] for first in range(0, len(genes), _GENES_PER_BLOCK))
    results = pd.concat(
        _correlate_block(copy_number.loc[block], expression.loc[block, copy_number.columns]) for block in blocks
    )
    results["q"] = compute_q_values(results["p"])
    return sort_by_significance(results.assign(responds=(results["r"] > 0) & (results["q"] <= MAX_Q)), ["gene"])


def rank_by_region(correlations: pd.DataFrame, region_genes: pd.DataFrame) -> pd.DataFrame:
    """The tested genes of each region (``region gene``), ranked from 1 by ``r``, with regions in their own order."""
    ranked = region_genes.merge(correlations.dropna(subset="p"), on="gene")
    ranked = ranked.assign(order=pd.factorize(ranked["region"])[0])
    ranked = ranked.sort_values(["order", "r", "gene"], ascending=[True, False, True], ignore_index=True)
    ranked.insert(2, "rank", ranked.groupby("region").cumcount() + 1)
    return ranked.drop(columns="order")


def _correlate_block(copy_number: pd.DataFrame, expression: pd.DataFrame) -> pd.DataFrame:
    both = (copy_number.notna() & expression.notna()).to_numpy()
    x, y = (np.where(both, matrix.to_numpy(float), np.nan) for matrix in (copy_number, expression))
    rank_x, rank_y = rank_rows(x), rank_rows(y)
    n, x, y = both.sum(axis=1), centre_rows(x), centre_rows(y)
    r = divide_or_nan((rank_x * rank_y).sum(axis=1), np.sqrt((rank_x**2).sum(axis=1) * (rank_y**2).sum(axis=1)))
    r = np.where(n >= MIN_SAMPLES, r.clip(-1, 1), np.nan)
    slope = np.where(np.isnan(r), np.nan, divide_or_nan((x * y).sum(axis=1), (x**2).sum(axis=1)))
    return pd.DataFrame(
        {"gene": copy_number.index, "n": n, "r": r, "slope": slope, "p": compute_spearman_p(r, np.maximum(n, 3))}
    )


def compute_spearman_p(r: np.ndarray, n: np.ndarray) -> np.ndarray:
    """Two-sided p from the symmetric beta distribution with the permutation variance and kurtosis of Spearman's r.

    The usual t approximation is anti-conservative in the far tail, which matters in a scan of many genes.
    """
    from scipy.special import betainc

    n = n.astype(float)
    kurtosis = 3 * (25 * n**3 - 38 * n**2 - 35 * n + 72) / (25 * n * (n**2 - 1))
    width = 2 * kurtosis / (3 - kurtosis)  # Its squared range, in variances of 1 / (n − 1).
    return np.asarray(betainc((width - 1) / 2, 0.5, np.maximum(1 - r**2 * (n - 1) / width, 0)))
