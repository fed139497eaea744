"""Smoothing of single-probe outliers (Olshen et al. 2004), with the defaults in DNAcopy's manual."""

from statistics import NormalDist

import numpy as np

from cnscape.jit import compile_function

_REGION = 10
_OUTLIER_SDS, _SMOOTH_SDS = 4.0, 2.0
_TRIM = 0.025


def estimate_trimmed_sd(log2: np.ndarray) -> float:
    """SD of the noise, from differences between neighbours without the extreme 2.5% on each side."""
    squares = np.diff(log2) ** 2
    n_kept = round(len(squares) * (1 - 2 * _TRIM))
    if not n_kept:
        return 0.0
    squares.partition(n_kept - 1)
    edge = NormalDist().inv_cdf(1 - _TRIM)
    kept_variance = 1 - 2 * edge * NormalDist().pdf(edge) / (1 - 2 * _TRIM)  # Of a normal, trimmed alike.
    return float(np.sqrt(squares[:n_kept].mean() / 2 / kept_variance))


@compile_function
def smooth_outliers(log2: np.ndarray, sd: float) -> np.ndarray:
    """Move each probe that lies over 4 SD beyond all ten neighbours on each side to 2 SD from their median."""
    smoothed, n = log2.copy(), len(log2)
    if n < 2:
        return smoothed
    for i in range(n):
        if abs(log2[i] - log2[i - 1 if i else 1]) <= _OUTLIER_SDS * sd:
            continue
        first, stop = max(0, i - _REGION), min(n, i + _REGION + 1)
        low, high = np.inf, -np.inf
        for j in range(first, stop):
            if j != i:
                low, high = min(low, log2[j]), max(high, log2[j])
        if log2[i] > high + _OUTLIER_SDS * sd:
            smoothed[i] = np.median(log2[first:stop]) + _SMOOTH_SDS * sd
        elif log2[i] < low - _OUTLIER_SDS * sd:
            smoothed[i] = np.median(log2[first:stop]) - _SMOOTH_SDS * sd
    return smoothed
