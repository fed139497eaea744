"""Features between groups of tumours."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.genes.association.exact import compute_fisher_p
from cnscape.genes.association.features import (
    KEYS,
    apply_by_block,
    build_group_indicators,
    divide_or_nan,
    is_event_matrix,
    rank_rows,
    sort_by_significance,
)
from cnscape.genes.association.normal import Z_95, compute_two_sided_p
from cnscape.genes.association.saddlepoint import CHECK_BELOW_P, Saddlepoint
from cnscape.genome.fdr import compute_q_values

MIN_CARRIERS = 3
_MIN_GROUP_SIZE = 2
_HEAVY_TIES = 0.9  # The fraction of the ranks' variance that ties leave; one value in half of the samples leaves 0.88.


def compare_groups(
    features: pd.DataFrame, labels: pd.Series, *, min_carriers: int = MIN_CARRIERS, progress: Progress | None = None
) -> pd.DataFrame:
    """Test each feature in the first of two groups against the second, or in each of more groups against the rest.

    Parameters
    ----------
    features
        From ``features.build_features``. Gains and losses get Fisher's exact test, and values the Mann–Whitney test.
    labels
        A categorical by sample.
    min_carriers
        A gain or loss is tested if at least this many tumours carry it and this many do not.

    Returns
    -------
    ``feature change group n n_others``, the effect, and ``p q``; smallest ``p`` first, NaN where untested. The effect
    of an event is ``frequency frequency_others difference odds_ratio ci_low ci_high``, and that of a value
    ``mean mean_others difference auc``.
    """
    indicators = build_group_indicators(labels)
    members = indicators.to_numpy().T
    if is_event_matrix(features):
        test = partial(_test_events, members=members, min_carriers=min_carriers)
    else:
        test = partial(_test_values, members=members, saddlepoints=[Saddlepoint(column) for column in members.T])
    columns = apply_by_block(features, labels.index, test, progress)
    results = features.index.repeat(len(indicators)).to_frame(index=False)
    results = results.assign(
        group=np.tile(indicators.index.get_level_values("feature"), len(features)),
        **{name: column.ravel() for name, column in columns.items()},
    )
    return sort_by_significance(results.assign(q=compute_q_values(results["p"])), [*KEYS, "group"])


def _count_by_group(is_counted: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return rows by groups: the counts inside each group, and outside it."""
    inside = (is_counted.astype(float) @ members).astype(int)
    return inside, np.count_nonzero(is_counted, axis=1, keepdims=True) - inside


def _test_events(values: np.ndarray, *, members: np.ndarray, min_carriers: int) -> dict[str, np.ndarray]:
    n, n_others = _count_by_group(~np.isnan(values), members)
    inside, outside = _count_by_group(values == 1, members)
    carriers, total = inside + outside, n + n_others
    is_tested = (np.minimum(carriers, total - carriers) >= min_carriers) & (np.minimum(n, n_others) >= _MIN_GROUP_SIZE)
    cells = np.array([inside, n - inside, outside, n_others - outside], float)
    cells += 0.5 * (cells == 0).any(axis=0)  # Haldane and Anscombe's correction.
    odds = np.where(is_tested, cells[0] * cells[3] / (cells[1] * cells[2]), np.nan)
    spread = np.exp(Z_95 * np.sqrt((1 / cells).sum(axis=0)))  # Woolf's interval.
    frequency, others = divide_or_nan(inside, n), divide_or_nan(outside, n_others)
    p = np.full(n.shape, np.nan)
    p[is_tested] = compute_fisher_p(*(counts[is_tested] for counts in (inside, carriers, n, total)))
    return {
        "n": n, "n_others": n_others, "frequency": frequency, "frequency_others": others,
        "difference": frequency - others, "odds_ratio": odds, "ci_low": odds / spread, "ci_high": odds * spread, "p": p,
    }  # fmt: skip


def _test_values(
    values: np.ndarray, *, members: np.ndarray, saddlepoints: Sequence[Saddlepoint]
) -> dict[str, np.ndarray]:
    """SciPy's own Mann–Whitney test takes the rows one by one as soon as any value is missing."""
    is_missing, ranks = np.isnan(values), rank_rows(values)
    n, n_others = _count_by_group(~is_missing, members)
    total, excess, squares = n + n_others, ranks @ members, np.einsum("ij,ij->i", ranks, ranks)[:, None]
    deviation = np.sqrt(divide_or_nan(squares * n * n_others, total * (total - 1)))
    z = divide_or_nan(np.maximum(np.abs(excess) - 0.5, 0), deviation)
    p = np.where(np.minimum(n, n_others) >= _MIN_GROUP_SIZE, compute_two_sided_p(z), np.nan)
    needs_check = (p < CHECK_BELOW_P) & (12 * squares < _HEAVY_TIES * (total**3 - total))
    for group in np.flatnonzero(needs_check.any(axis=0)).tolist():
        rows = needs_check[:, group]
        p[rows, group] = np.maximum(p[rows, group], saddlepoints[group].compute_p_values(ranks[rows]))
    values[is_missing] = 0
    mean, others = divide_or_nan(values @ members, n), divide_or_nan(values @ (1 - members), n_others)
    return {
        "n": n, "n_others": n_others, "mean": mean, "mean_others": others, "difference": mean - others,
        "auc": 0.5 + divide_or_nan(excess, n * n_others), "p": p,
    }  # fmt: skip
