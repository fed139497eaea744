"""Filters that reduce a genes-by-samples matrix to the rows and columns that can be analysed."""

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.association import features
from cnscape.profiles.ids import format_ids

MAX_MISSING_IN_GENE = 0.2
MAX_MISSING_IN_SAMPLE = 0.5
_CELLS_PER_BLOCK = 50_000


def drop_sparse_samples(matrix: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Leave out samples that lack over half of the genes that most samples have. Also returns diagnostics."""
    is_missing = matrix.isna().to_numpy()
    common = is_missing[2 * np.count_nonzero(is_missing, axis=1) <= matrix.shape[1]]
    is_sparse = np.count_nonzero(common, axis=0) > MAX_MISSING_IN_SAMPLE * len(common)
    if not is_sparse.any():
        return matrix, []
    names = sorted(matrix.columns[is_sparse])
    return matrix.loc[:, ~is_sparse], [f"Left out {len(names):,} samples that lack most values: {', '.join(names)}."]


def filter_usable_genes(matrix: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Leave out genes that are constant or often missing, and sort both axes by name so that order cannot matter."""
    if not (matrix.index.is_unique and matrix.columns.is_unique):
        raise InputError("The matrix names a gene or a sample twice. Keep one row a gene and one column a sample.")
    values = matrix.to_numpy(float)
    is_sparse = np.count_nonzero(np.isnan(values), axis=1) / values.shape[1] > MAX_MISSING_IN_GENE
    is_constant = ~is_sparse & (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1))
    faults = {
        f"are missing in over {MAX_MISSING_IN_GENE:.0%} of the samples": is_sparse,
        "have the same value in every sample": is_constant,
    }
    if (is_sparse | is_constant).all():
        counts = " and ".join(f"{rows.sum():,} {fault}" for fault, rows in faults.items() if rows.any())
        raise InputError(f"No gene can be analysed: {counts}. Check that the matrix holds measured values.")
    notes = [
        f"Left out {rows.sum():,} genes that {fault} ({format_ids(matrix.index[rows].sort_values())})."
        for fault, rows in faults.items()
        if rows.any()
    ]
    rows, columns = matrix.index.argsort(), matrix.columns.argsort()
    rows = rows[~(is_sparse | is_constant)[rows]]
    if len(rows) < len(matrix) or not (matrix.index.is_monotonic_increasing and matrix.columns.is_monotonic_increasing):
        values = values[rows] if matrix.columns.is_monotonic_increasing else values[np.ix_(rows, columns)]
    return pd.DataFrame(values, matrix.index[rows], matrix.columns[columns], copy=False), notes


def compute_gene_variances(matrix: pd.DataFrame) -> pd.Series:
    """The sample variance of each gene's measured values, without a temporary copy of the matrix."""
    blocks = np.array_split(matrix.to_numpy(float), 1 + matrix.size // _CELLS_PER_BLOCK)
    parts = [(np.nanvar if np.isnan(block).any() else np.var)(block, axis=1, ddof=1) for block in blocks]
    return pd.Series(np.concatenate(parts), matrix.index)


def centre_genes(matrix: pd.DataFrame) -> np.ndarray:
    """Each gene less its mean, which also stands in for its missing values."""
    return features.centre_rows(matrix.to_numpy(float))


def encode_two_groups(labels: pd.Series, samples: pd.Index, *, min_size: int) -> tuple[np.ndarray, tuple[str, str]]:
    """Whether each sample is in the first of two groups, and the groups' names.

    The order is that of the categories, or alphabetical for plain text.
    """
    groups = labels.reindex(samples).astype("category").cat.remove_unused_categories()
    if groups.isna().any():
        raise InputError(f"These samples have no group: {format_ids(samples[groups.isna()])}. Leave them out.")
    sizes = groups.value_counts(sort=False)
    if len(sizes) != 2 or sizes.min() < min_size:
        summary = ", ".join(f"{name} has {size}" for name, size in sizes.items())
        raise InputError(f"This analysis needs two groups of at least {min_size} patients each, but {summary}.")
    first, second = sizes.index
    return (groups == first).to_numpy(), (str(first), str(second))
