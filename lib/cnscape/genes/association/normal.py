"""The standard normal distribution. Importing SciPy's would add 5% to the time of testing all genes."""

import math
from statistics import NormalDist

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)


def compute_upper_tail(z: np.ndarray) -> np.ndarray:
    """P(Z ≥ z); NaN where ``z`` is NaN."""
    tails = [math.erfc(value) / 2 for value in (z / math.sqrt(2)).ravel().tolist()]
    return np.array(tails, float).reshape(z.shape)


def compute_two_sided_p(z: np.ndarray) -> np.ndarray:
    """P(|Z| ≥ |z|)."""
    return np.asarray(2 * compute_upper_tail(np.abs(z)))
