"""False discovery rates for scans over many loci."""

import numpy as np
from numpy.typing import ArrayLike


def compute_q_values(p: ArrayLike) -> np.ndarray:
    """Benjamini and Hochberg's (1995) adjusted p-values. A NaN was not tested: it stays NaN and does not count.

    SciPy has this too, but refuses NaN, and importing ``scipy.stats`` takes longer than a whole scan.
    """
    values = np.asarray(p, dtype=float)
    order = np.argsort(values, axis=None)[: np.count_nonzero(~np.isnan(values))]
    scaled = values.flat[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(values.shape, np.nan)
    q.flat[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return q
