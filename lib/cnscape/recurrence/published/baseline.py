"""Remove broad events from the entropy with a Whittaker smoother (Eilers 2003, Analytical Chemistry 75:3631)."""

import math

import numpy as np
import pandas as pd

from cnscape.errors import validate_range
from cnscape.recurrence.published.runs import SPACING_BP

DEFAULT_BASELINE_MB = 20.0
# λ grows with the fourth power of this, and past 10¹⁰ the solve loses precision.
_MAX_CELLS_PER_WAVELENGTH = 2000


def remove_baseline(track: pd.DataFrame, *, baseline_mb: float = DEFAULT_BASELINE_MB) -> pd.DataFrame:
    """Subtract each chromosome's smoothed entropy.

    Parameters
    ----------
    track
        ``chrom start end entropy``, sorted by position. Rows may be unevenly spaced; NaN rows carry no weight.
    baseline_mb
        The wavelength that the smoother halves: longer waves go to the baseline and shorter ones stay. With second
        differences on cells of width d, λ = (length / 2πd)⁴, which is 5·10⁹ for 20 Mb on the 12 kb grid.

    Returns
    -------
    The track with ``entropy`` as the remainder, and ``baseline``, which was subtracted.
    """
    validate_range("baseline_mb", baseline_mb, 1, 500)
    length_bp = baseline_mb * 1e6
    cell_bp = SPACING_BP * math.ceil(length_bp / SPACING_BP / _MAX_CELLS_PER_WAVELENGTH)
    penalty = (length_bp / (2 * math.pi * cell_bp)) ** 4
    start, entropy = track["start"].to_numpy(), track["entropy"].to_numpy(float)
    baseline = np.full(len(track), np.nan)
    for rows in track.groupby("chrom").indices.values():
        measured = rows[~np.isnan(entropy[rows])]
        if len(measured):
            # A row's weight is the mean row spacing, so that baseline_mb has the same effect on every platform.
            row_weight = np.ptp(start[rows]) / max(len(rows) - 1, 1) / cell_bp
            cells = (start[measured] - start[measured[0]]) / cell_bp
            baseline[measured] = _smooth_entropy(cells, entropy[measured], row_weight, penalty)
    return track.assign(entropy=entropy - baseline, baseline=baseline)


def smooth_whittaker(values: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """The z that minimises Σw(y − z)² + λΣ(Δ²z)², for three or more evenly spaced values."""
    from scipy.linalg import cho_solve_banded, cholesky_banded

    inner = np.full(len(values) - 2, penalty)
    bands = np.zeros((3, len(values)), order="F")
    bands[0] = weights + np.convolve(inner, [1, 4, 1])
    bands[1, :-1] = np.convolve(inner, [-2, -2])
    bands[2, :-2] = inner
    factor = cholesky_banded(bands, lower=True, overwrite_ab=True, check_finite=False), True
    smooth = cho_solve_banded(factor, weights * values, check_finite=False)
    # A large λ loses half the digits, which then differ between processors. One iterative refinement restores them.
    residual = weights * (values - smooth) - penalty * np.convolve(np.diff(smooth, 2), [1, -2, 1])
    return np.asarray(smooth + cho_solve_banded(factor, residual, check_finite=False))


def _smooth_entropy(cells: np.ndarray, values: np.ndarray, row_weight: float, penalty: float) -> np.ndarray:
    nearest = np.rint(cells).astype(np.intp)
    level = values.mean()
    if nearest[-1] < 2:
        return np.full(len(values), level)
    counts = np.bincount(nearest)
    smooth = smooth_whittaker(
        np.bincount(nearest, values - level) / np.maximum(counts, 1), counts * row_weight, penalty
    )
    return np.asarray(level + np.interp(cells, np.arange(len(smooth)), smooth))
