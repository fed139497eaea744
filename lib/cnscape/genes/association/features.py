"""The features that ``compare`` and ``survival`` test: gains and losses where a matrix holds calls, else its values."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError

KEYS = ["feature", "change"]
VALUE, MEMBER = "value", "member"
MAX_Q = 0.05
MIN_REDUNDANT_CORRELATION = 0.7

type RowReader = Callable[[slice | np.ndarray], np.ndarray]

_DEEP_CHANGES = {"gain": "amplification", "loss": "deep_deletion"}
_CELLS_PER_BLOCK = 60_000  # Small enough for the work on a block to stay in the processor's cache.


def is_call_matrix(matrix: pd.DataFrame) -> bool:
    """Whether every measured value is one of −2, −1, 0, 1 and 2."""
    values = matrix.to_numpy()
    blocks = (values[rows] for rows in _iterate_blocks(*values.shape))
    return not any(((np.abs(block) > 2) | (np.abs(block - np.round(block)) > 0)).any() for block in blocks)


def build_features(matrix: pd.DataFrame, *, deep: bool = False, samples: pd.Index | None = None) -> pd.DataFrame:
    """The rows to test, indexed by ``KEYS``, with the samples sorted.

    Calls give a row of 0 and 1 for each ``gain`` and each ``loss`` that any of ``samples`` has; with ``deep``, only ±2
    counts. Any other matrix keeps its rows, with ``change`` set to ``VALUE``. NaN stays unmeasured.
    """
    if not is_call_matrix(matrix):
        return label_values(matrix.sort_index(axis=1))
    codes = {"gain": (2,) if deep else (1, 2), "loss": (-2,) if deep else (-1, -2)}
    return build_events(matrix, codes, matrix.columns if samples is None else samples)


def build_events(matrix: pd.DataFrame, carrier_codes: Mapping[str, Sequence[int]], samples: pd.Index) -> pd.DataFrame:
    """Return a row of 0, 1 and NaN for each row of ``matrix`` and each change whose codes occur in ``samples``."""
    samples = samples.sort_values()
    read_rows = create_row_reader(matrix, samples)
    # Pages that no row reaches take no memory.
    events = np.empty((len(carrier_codes) * len(matrix), len(samples)), np.float32)
    names: list[str] = []
    changes: list[str] = []
    for change, codes in carrier_codes.items():
        for block in _iterate_blocks(*matrix.shape):
            values = read_rows(block)
            is_carrier = np.any([values == code for code in codes], axis=0)
            rows = np.flatnonzero(is_carrier.any(axis=1))
            events[len(names) :][: len(rows)] = is_carrier[rows] + 0 * values[rows]  # NaN stays NaN.
            names += matrix.index[block][rows].tolist()
            changes += [change] * len(rows)
    index = pd.MultiIndex.from_arrays([pd.Index(names, matrix.index.dtype), pd.Index(changes, str)], names=KEYS)
    return pd.DataFrame(events[: len(index)], index, samples, copy=False)


def create_row_reader(features: pd.DataFrame, samples: pd.Index) -> RowReader:
    """Return a function that copies some rows of ``features``, as floats, in the columns ``samples``."""
    values, columns = features.to_numpy(), features.columns.get_indexer(samples)
    if (columns < 0).any():
        raise InputError(f"`features` has no column for the sample {samples[columns < 0][0]}.")
    return lambda rows: values[rows].take(columns, axis=1).astype(float, copy=False)


def label_values(matrix: pd.DataFrame) -> pd.DataFrame:
    """Return ``matrix`` indexed by ``KEYS``, as rows of values."""
    return matrix.set_axis(pd.MultiIndex.from_arrays([matrix.index, [VALUE] * len(matrix)], names=KEYS))


def is_event_matrix(features: pd.DataFrame) -> bool:
    """Whether rows from ``build_features`` mark carriers, and are not values."""
    return VALUE not in features.index.get_level_values("change")


def build_group_indicators(labels: pd.Series) -> pd.DataFrame:
    """Groups as rows like those of ``build_features``: the first of two groups, or each of more, against the rest."""
    groups = list(labels.cat.categories)
    rows = {(group, MEMBER): labels == group for group in (groups[:1] if len(groups) == 2 else groups)}
    return pd.DataFrame(rows, dtype=float).T.rename_axis(KEYS)


def format_change(change: str, *, deep: bool = False) -> str:
    """Name what makes a carrier. With ``deep``, a gain is an amplification and a loss a deep deletion."""
    return (
        (_DEEP_CHANGES.get(change, change) if deep else change)
        .replace("copy_", "copy-")
        .replace("_", " ")
        .replace("loh", "LOH")
    )


def format_feature_name(row: pd.Series, suffix: str = "", *, deep: bool = False) -> str:
    """A tested row in words: ``EGFR``, ``7p gain``, ``EGFR amplification`` or ``gain_1 (7p11.2 EGFR)``."""
    feature, change, locus = (row.get(name + suffix) for name in (*KEYS, "place"))
    is_implied = change in (VALUE, MEMBER) or (feature.startswith(f"{change}_") and not deep)
    name = feature if is_implied else f"{feature} {format_change(change, deep=deep)}"
    return f"{name} ({locus})" if isinstance(locus, str) else name


def apply_by_block(
    features: pd.DataFrame,
    samples: pd.Index,
    test: Callable[[np.ndarray], dict[str, np.ndarray]],
    progress: Progress | None = None,
) -> dict[str, np.ndarray]:
    """Return the arrays that ``test`` gives for blocks of rows of ``features``, in the columns ``samples``.

    Adjacent equal rows are tested once. Rows with missing values take longer, so they get blocks of their own.
    """
    values, read_rows = features.to_numpy(), create_row_reader(features, samples)
    is_new, has_missing = np.ones(len(values), bool), np.zeros(len(values), bool)
    for rows in _iterate_blocks(len(values) - 1, values.shape[1]):
        current, previous = values[1:][rows], values[:-1][rows]
        is_missing = np.isnan(current)
        is_new[1:][rows] = ((current != previous) & ~(is_missing & np.isnan(previous))).any(axis=1)
        has_missing[1:][rows] = is_missing.any(axis=1)
    distinct = np.flatnonzero(is_new)
    order = np.argsort(has_missing[distinct], kind="stable")
    blocks = [distinct[order[rows]] for rows in _iterate_blocks(max(len(distinct), 1), len(samples))]
    steps = progress(blocks, "Testing") if progress else blocks
    parts = [test(read_rows(rows)) for rows in steps]
    positions = np.argsort(order)[np.cumsum(is_new) - 1]
    return {name: np.concatenate([part[name] for part in parts])[positions] for name in parts[0]}


def count_tests(results: pd.DataFrame) -> tuple[int, int]:
    """Return the number of rows of ``results`` that have a p-value, and the number with q ≤ ``MAX_Q``."""
    return int(results["p"].notna().sum()), int((results["q"] <= MAX_Q).sum())


def sort_by_significance(results: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Sort by ``p`` and then by names, so that rounding error and the input's order decide nothing."""
    with np.errstate(divide="ignore"):
        key = np.log(results["p"].astype(float)).round(8)
    return results.assign(_key=key).sort_values(["_key", *names], ignore_index=True).drop(columns="_key")


def select_uncorrelated_rows(features: pd.DataFrame, samples: pd.Index, ranked: np.ndarray, count: int) -> list[int]:
    """Return the first ``count`` row indices of ``ranked`` whose rows correlate with no earlier selected row."""
    selected: list[int] = []
    for block in _iterate_blocks(len(ranked), len(samples)):
        candidates = ranked[block]
        while len(selected) < count:
            candidates = candidates[~find_correlated_rows(features, samples, candidates, selected).any(axis=1)]
            if not len(candidates):
                break
            selected.append(int(candidates[0]))
            candidates = candidates[1:]
    return selected


def find_correlated_rows(
    features: pd.DataFrame, samples: pd.Index, rows: np.ndarray, references: Sequence[int]
) -> np.ndarray:
    """Return ``rows`` by ``references``: whether the two rows are too correlated in ``samples`` to be two findings."""
    read_rows = create_row_reader(features, samples)
    centred = centre_rows(read_rows(np.array(references, int)))
    thresholds = MIN_REDUNDANT_CORRELATION * np.linalg.norm(centred, axis=1)
    is_correlated = np.zeros((len(rows), len(references)), bool)
    for block in _iterate_blocks(len(rows), len(samples)):
        others = centre_rows(read_rows(rows[block]))
        limits = np.outer(np.sqrt(np.einsum("ij,ij->i", others, others)), thresholds)
        is_correlated[block] = (np.abs(others @ centred.T) >= limits) & (limits > 0)
    return is_correlated


def rank_rows(values: np.ndarray) -> np.ndarray:
    """Return each row's mid-ranks less their mean, with 0 where it is unmeasured."""
    width = values.shape[1]
    # NaN would take NumPy off its vectorised sort.
    order = np.argsort(np.fmin(values, np.inf), axis=1) + width * np.arange(len(values))[:, None]
    ordered = values.take(order)
    is_first = np.ones(values.shape, bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=is_first[:, 1:])
    starts = np.flatnonzero(is_first)
    lengths = np.diff(starts, append=values.size)
    is_measured = ~np.isnan(ordered)
    offsets = width * np.arange(len(values)) + is_measured.sum(axis=1) / 2
    ranks = np.empty(values.size)
    ranks[order] = (np.repeat(starts + lengths / 2, lengths).reshape(values.shape) - offsets[:, None]) * is_measured
    return ranks.reshape(values.shape)


def centre_rows(values: np.ndarray) -> np.ndarray:
    """Each row less its mean, with 0 where it is unmeasured."""
    is_missing = np.isnan(values)
    if not is_missing.any():
        return np.asarray(values - values.mean(axis=1, keepdims=True))
    means = divide_or_nan(np.nansum(values, axis=1), (~is_missing).sum(axis=1))
    return np.where(is_missing, 0, values - means[:, None])


def divide_or_nan(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """``numerator / denominator``, NaN where ``denominator`` is not above 0."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


def _iterate_blocks(row_count: int, column_count: int) -> Iterator[slice]:
    step = max(1, _CELLS_PER_BLOCK // max(1, column_count))
    return (slice(first, first + step) for first in range(0, row_count, step))
