"""Regions whose carriers are concentrated in one input file, platform or batch."""

from collections.abc import Collection

import numpy as np
import pandas as pd

FACTORS = ("platform", "batch", "source")
_MIN_GROUP_SIZE = 5
_MIN_RATE_RATIO = 5
_MAX_P = 0.01
_MAX_DEEP_FRACTION = 0.25
_COLUMNS = ["factor", "group", "group_carriers", "group_size", "other_carriers", "other_size"]


def find_confounders(calls: pd.DataFrame, samples: pd.DataFrame, panel_samples: Collection[str]) -> pd.DataFrame:
    """For each row of ``calls``, the group of ``FACTORS`` in ``samples`` that its carriers are most enriched in.

    A group qualifies with five times the carrier rate of the other measured samples, and a one-sided Fisher's exact
    p ≤ 0.01 after Bonferroni correction. Panels miss most focal changes, so they are no control for other assays.

    Returns
    -------
    ``_COLUMNS``, missing if no group qualifies, and ``is_confounded``: whether one does and few carriers have a deep
    change, which a difference between assays does not produce.
    """
    is_carrier, is_measured = (calls.abs() > 0).to_numpy(), calls.notna().to_numpy()
    is_panel = calls.columns.isin(panel_samples)
    labels = samples.set_index("sample").reindex(index=calls.columns, columns=list(FACTORS))
    tests = []
    for factor in FACTORS:
        sizes = labels[factor].value_counts().sort_index()
        for group in sizes.index[sizes.between(_MIN_GROUP_SIZE, len(labels) - _MIN_GROUP_SIZE)]:
            is_member = (labels[factor] == group).to_numpy()
            is_control = ~is_member & (~is_panel | is_panel[is_member].any())
            counts = [
                flags[:, side].sum(axis=1) for side in (is_member, is_control) for flags in (is_carrier, is_measured)
            ]
            tests.append(pd.DataFrame(dict(zip(_COLUMNS, [factor, group, *counts], strict=True))))
    best = _select_enriched(pd.concat(tests), len(tests)) if tests else pd.DataFrame(columns=_COLUMNS)
    best = best.reindex(range(len(calls)))
    is_deep = (calls.abs() > 1).sum(axis=1).to_numpy() >= _MAX_DEEP_FRACTION * is_carrier.sum(axis=1)
    return best.assign(is_confounded=best["factor"].notna() & ~is_deep)


def _select_enriched(tests: pd.DataFrame, group_count: int) -> pd.DataFrame:
    """The most significant qualifying test for each index value."""
    from scipy.stats import hypergeom

    carriers, size, other_carriers, other_size = tests[_COLUMNS[2:]].to_numpy().T
    p = hypergeom.sf(carriers - 1, size + other_size, carriers + other_carriers, size)
    is_enriched = (carriers * other_size >= _MIN_RATE_RATIO * other_carriers * size) & (p * group_count <= _MAX_P)
    enriched = tests[is_enriched].iloc[np.argsort(p[is_enriched], kind="stable")]
    return enriched[~enriched.index.duplicated()]
