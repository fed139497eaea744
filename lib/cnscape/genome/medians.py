"""Weighted medians of grouped values."""

import numpy as np
from numpy.typing import ArrayLike

_WEIGHT_RESOLUTION = 1e6


def compute_weighted_medians(
    values: ArrayLike, weights: ArrayLike, groups: ArrayLike, group_count: int, *, midpoint: bool = False
) -> np.ndarray:
    """The weighted median of ``values`` in each group from 0 to ``group_count - 1``; NaN for a group without weight.

    If two values split the weight evenly, the result is the lower one or, with ``midpoint``, their mean.
    Fractional weights are rounded up to millionths, because integer sums do not depend on the order of the rows.
    """
    values, weights, groups = np.asarray(values, float), np.asarray(weights), np.asarray(groups, np.int64)
    if weights.dtype.kind == "f":
        weights = np.ceil(weights * _WEIGHT_RESOLUTION).astype(np.int64)
    order = np.argsort(values)  # Two plain sorts are several times as fast as lexsort.
    order = order[np.sort(groups[order] * len(order) + np.arange(len(order))) % max(1, len(order))]
    totals = np.bincount(groups, weights, group_count).astype(np.int64)
    ordered, cumulative = np.append(values[order], np.nan), 2 * np.cumsum(weights[order])
    middles = 2 * np.cumsum(totals) - totals
    medians = ordered[np.searchsorted(cumulative, middles)]
    if midpoint:
        medians = (medians + ordered[np.searchsorted(cumulative, middles, "right")]) / 2
    return np.where(totals > 0, medians, np.nan)
