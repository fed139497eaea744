"""Exact tests of two-by-two tables. Thousands of tables share their margins, which SciPy's tests cannot exploit."""

from functools import lru_cache, reduce

import numpy as np


def compute_fisher_p(
    overlap: np.ndarray, first_count: np.ndarray, second_count: np.ndarray, n: np.ndarray
) -> np.ndarray:
    """Fisher's two-sided test for each table: of ``n`` samples, ``overlap`` are in both of two sets."""
    tables = zip(*(np.asarray(counts, int).tolist() for counts in (overlap, first_count, second_count, n)), strict=True)
    return np.array([_compute_two_sided_p(*table) for table in tables])


def compute_stratified_tails(
    overlap: int, first_count: np.ndarray, second_count: np.ndarray, n: np.ndarray
) -> tuple[float, float]:
    """Return P(X ≤ ``overlap``) and P(X ≥ ``overlap``), X summed over strata (the exact Mantel–Haenszel test)."""
    strata = zip(first_count.tolist(), second_count.tolist(), n.tolist(), strict=True)
    pmf = reduce(np.convolve, (_compute_hypergeometric_pmf(*stratum) for stratum in strata if min(stratum)), np.ones(1))
    return float(pmf[: overlap + 1].sum()), float(pmf[overlap:].sum())


@lru_cache(maxsize=65_536)
def _compute_two_sided_p(overlap: int, first_count: int, second_count: int, n: int) -> float:
    pmf = _compute_hypergeometric_pmf(first_count, second_count, n)
    return min(float(pmf[pmf <= pmf[overlap] * (1 + 1e-7)].sum()), 1.0)


@lru_cache(maxsize=8_192)
def _compute_hypergeometric_pmf(first_count: int, second_count: int, n: int) -> np.ndarray:
    """The hypergeometric probabilities of an overlap of 0, 1, 2, …"""
    from scipy.special import gammaln

    k = np.arange(min(first_count, second_count) + 1)
    log_pmf = -gammaln(np.array([k, first_count - k, second_count - k, n - first_count - second_count + k]) + 1).sum(
        axis=0
    )
    pmf = np.exp(log_pmf - log_pmf.max())
    return np.asarray(pmf / pmf.sum())
