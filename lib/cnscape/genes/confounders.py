"""What else differs between groups of tumours: age, batch, or any other clinical column."""

import numpy as np
import pandas as pd

from cnscape.genome.fdr import compute_q_values

BATCH = "batch"
COLUMNS = ["variable", "n", "test", "p", "q", "detail"]
_RANDOM_TABLE_COUNT = 9_999
_MAX_RANDOM_CELLS = 20_000_000


def find_confounders(labels: pd.Series, covariates: pd.DataFrame) -> pd.DataFrame:
    """Test each clinical column for a difference between groups.

    Parameters
    ----------
    labels
        The group of each sample.
    covariates
        Samples by columns. Numbers get the Kruskal–Wallis test and text the chi-square test, against random
        tables with the same margins where counts are small. Columns that cannot differ are skipped.

    Returns
    -------
    ``COLUMNS``, a row a tested column, smallest ``p`` first. ``detail`` gives the difference in words.
    """
    rng = np.random.default_rng(0)  # Fixed, so that every command reports the same confounders for the same groups.
    rows = []
    for name in sorted(covariates):
        complete = pd.DataFrame({"group": labels, "value": covariates[name].reindex(labels.index)}).dropna()
        if complete["group"].nunique() < 2 or complete["value"].nunique() < 2:
            continue
        if pd.api.types.is_numeric_dtype(complete["value"]):
            rows.append((name, len(complete), "Kruskal–Wallis", *_compare_numbers(complete)))
        elif not complete["value"].is_unique:
            rows.append((name, len(complete), "chi-square", *_compare_categories(complete, rng)))
    table = pd.DataFrame(rows, columns=["variable", "n", "test", "p", "detail"])
    return table.assign(q=compute_q_values(table["p"]))[COLUMNS].sort_values("p", kind="stable", ignore_index=True)


def _compare_numbers(complete: pd.DataFrame) -> tuple[float, str]:
    """Run the Kruskal–Wallis test. Importing ``scipy.stats`` would take longer than comparing all genes."""
    values = complete["value"].astype(float)
    medians = values.groupby(complete["group"], observed=True).median()
    ranks = values.rank() - (len(values) + 1) / 2
    groups = ranks.groupby(complete["group"], observed=True)
    statistic = (groups.sum() ** 2 / groups.size()).sum() / ranks.var()
    detail = ", ".join(f"{median:.6g} in {group}" for group, median in medians.items())
    return _compute_chi_square_p(len(medians) - 1, statistic), f"median {detail}"


def _compute_chi_square_p(degrees_of_freedom: int, statistic: float) -> float:
    from scipy.special import chdtrc  # Every report imports this module, and few of them need SciPy.

    return float(chdtrc(degrees_of_freedom, statistic))


def _simulate_chi_square(
    observed: np.ndarray, expected: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return the statistics of ``count`` tables with the margins of ``observed``, drawn cell by cell."""
    unassigned, statistics = np.repeat(observed.sum(axis=0)[:, None], count, axis=1), np.zeros(count)
    for row_total, row_expected in zip(observed.sum(axis=1), expected, strict=True):
        missing_count, pool_size = np.full(count, row_total), unassigned.sum(axis=0)
        for available, mean in zip(unassigned, row_expected, strict=True):
            pool_size -= available
            cell = rng.hypergeometric(available, pool_size, missing_count)
            available[:] -= cell
            missing_count -= cell
            statistics += (cell - mean) ** 2 / mean
    return statistics


def _compare_categories(complete: pd.DataFrame, rng: np.random.Generator) -> tuple[float, str]:
    counts = complete.groupby(["group", "value"], observed=True).size().unstack(fill_value=0)
    observed = counts.to_numpy()
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    deviations = np.abs(observed - expected)
    if expected.min() < 5:  # Cochran's rule. Plates are many and small, so this is the usual case for batch.
        table_count = min(_RANDOM_TABLE_COUNT, max(199, _MAX_RANDOM_CELLS // observed.size))
        null = _simulate_chi_square(observed, expected, table_count, rng)
        p = (1 + int(np.count_nonzero(null >= (deviations**2 / expected).sum() - 1e-9))) / (1 + table_count)
    else:
        deviations = np.maximum(deviations - 0.5, 0) if observed.shape == (2, 2) else deviations  # Yates's correction.
        p = _compute_chi_square_p((len(observed) - 1) * (observed.shape[1] - 1), (deviations**2 / expected).sum())
    row, column = np.unravel_index(np.argmax((observed - expected) / np.sqrt(expected)), observed.shape)
    count, size = observed[row, column], observed[row].sum()
    return p, (
        f"{counts.columns[column]} in {count} of {size} of {counts.index[row]} "
        f"and {observed[:, column].sum() - count} of {observed.sum() - size} others"
    )
