"""Test whether a cohort has subtypes: the gap statistic (Tibshirani et al. 2001) against two one-group nulls."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from cnscape.genes.clustering.hierarchy import cut_hierarchy
from cnscape.genes.clustering.partition import compute_principal_axes, compute_squared_distances
from cnscape.genes.parallel import SERIAL_RUNNER, Runner

NULL_COUNT = 99
MAX_P = 0.05
_GAUSSIAN_NULL_COUNT = 39
_COMPONENTS_PER_BLOCK = 10
_MAX_QUANTILE_GENES = 500
_MIN_STRATUM_SIZE = 4
_MAX_LLOYD_ITERATIONS = 10
_EPSILON = 1e-5


def run_gap_test(
    matrix: pd.DataFrame,
    blocks: pd.Series,
    ks: Sequence[int],
    *,
    null_count: int = NULL_COUNT,
    rng: np.random.Generator,
    runner: Runner = SERIAL_RUNNER,
) -> pd.DataFrame:
    """Compare the dispersion within clusters with that in cohorts without subtypes.

    A subtype means that alterations of separate blocks go together beyond what each tumour's load explains. The
    permutation null keeps each block's real profiles and permutes them among tumours of similar load, which breaks
    only that link. A continuous gradient links blocks too, so the clusters must also be tighter than in Gaussian
    data with the same covariance.

    Parameters
    ----------
    matrix
        Genes by samples. NaN counts as the gene's mean.
    blocks
        The block of each gene, from ``clustering.blocks``.

    Returns
    -------
    ``k gap gap_sd gap_null_low gap_null_high p``. ``gap`` is the permutations' mean log fraction of variance within
    clusters less the data's, ``gap_sd`` is its SD and the range holds 95% of the permutations. ``p`` is adjusted for
    trying every k, and raised to the smallest p under the Gaussian null if that exceeds ``MAX_P``.
    """
    components, loads = _summarise_blocks(matrix, blocks)
    points = np.hstack(components)
    axes, scales = compute_principal_axes(points @ points.T)

    def evaluate_permutation(generator: np.random.Generator) -> np.ndarray:
        sources = _permute_within_strata(loads, generator)
        permuted_blocks = [block[rows] for block, rows in zip(components, sources, strict=True)]
        return _compute_log_dispersion(np.hstack(permuted_blocks), ks)

    def evaluate_gaussian(generator: np.random.Generator) -> np.ndarray:
        return _compute_log_dispersion(_draw_gaussian(len(points), scales, generator), ks)

    permuted = np.array(list(runner.map(evaluate_permutation, rng.spawn(null_count), "Permuted cohorts")))
    gaussian = np.array(list(runner.map(evaluate_gaussian, rng.spawn(_GAUSSIAN_NULL_COUNT), "Gaussian cohorts")))
    observed = _compute_log_dispersion(points, ks)
    gaussian_p = _compute_max_t_p(_compute_log_dispersion(axes * scales, ks), gaussian).min()
    p = np.maximum(_compute_max_t_p(observed, permuted), gaussian_p if gaussian_p > MAX_P else 0)
    low, high = np.quantile(permuted.mean(axis=0) - permuted, [0.025, 0.975], axis=0)
    gap, sd = permuted.mean(axis=0) - observed, permuted.std(axis=0)
    return pd.DataFrame({"k": ks, "gap": gap, "gap_sd": sd, "gap_null_low": low, "gap_null_high": high, "p": p})


def choose_k(gaps: pd.DataFrame) -> int:
    """Of the significant k in ``run_gap_test``'s table, the smallest within one SD of the largest gap; else 1."""
    significant = gaps[gaps["p"] <= MAX_P]
    if significant.empty:
        return 1
    best = significant.iloc[significant["gap"].argmax()]
    return int(significant["k"][significant["gap"] >= best["gap"] - best["gap_sd"]].min())


def _summarise_blocks(matrix: pd.DataFrame, blocks: pd.Series) -> tuple[list[np.ndarray], np.ndarray]:
    """Each block's leading principal components, samples by components; and the load ranks, blocks by samples."""
    values = matrix.to_numpy(float)
    values = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
    step = 1 + len(values) // _MAX_QUANTILE_GENES
    values -= np.median(values[::step])
    magnitudes = np.abs(values[::step])
    limit = 2 * np.quantile(magnitudes[magnitudes > 0], 0.95)  # Otherwise a few amplicons decide the statistic.
    components, loads = [], []
    for rows in blocks.groupby(blocks.to_numpy()).indices.values():
        block = values[rows].clip(-limit, limit)
        if len(block) > block.shape[1]:
            block = np.linalg.qr(block, mode="r")  # Fewer rows, with the same inner products of the samples.
        _, axes = eigh(block @ block.T, subset_by_index=(max(0, len(block) - _COMPONENTS_PER_BLOCK), len(block) - 1))
        components.append((block.T @ axes).astype(np.float32))
        loads.append(np.square(block).sum(axis=0))
    return components, pd.DataFrame(np.array(loads, np.float32)).rank(axis=1).to_numpy()


def _permute_within_strata(loads: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Blocks by samples: the sample that each profile is taken from, which has a similar total load."""
    sample_count = loads.shape[1]
    centred = loads - loads.mean(axis=1, keepdims=True)
    total_loads = centred.sum(axis=0)
    order = np.argsort(total_loads + rng.random(loads.shape) / 4, axis=1)  # Ranks are multiples of a half.
    stratum_size = max(_MIN_STRATUM_SIZE, int(np.sqrt(sample_count / 2)))
    strata = (np.arange(sample_count) + rng.integers(stratum_size, size=(len(loads), 1))) // stratum_size
    # Load explains only positive association. A block that excludes the others is permuted freely.
    strata *= (centred * (total_loads - centred)).sum(axis=1, keepdims=True) > 0
    sources = np.empty_like(order)
    np.put_along_axis(sources, order, np.take_along_axis(order, np.argsort(strata + rng.random(loads.shape)), 1), 1)
    return sources


def _draw_gaussian(sample_count: int, scales: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Samples by components: centred Gaussian points whose singular values are exactly ``scales``."""
    draws = rng.standard_normal((sample_count, len(scales)), np.float32)
    return np.asarray(np.linalg.qr(draws - draws.mean(axis=0)).Q * scales)


def _compute_log_dispersion(points: np.ndarray, ks: Sequence[int]) -> np.ndarray:
    """For each k, the log of the fraction of variance that lies within k-means clusters, started from Ward's."""
    points = points - points.mean(axis=0)
    total = max(np.square(points, dtype=float).sum(), np.finfo(float).tiny)
    distances = compute_squared_distances(points @ points.T)
    labels = cut_hierarchy(np.sqrt(distances, out=distances), "ward", ks)
    # The centres of every k are rows of one matrix, so that an iteration takes two products.
    k_indices, numbers = np.repeat(range(len(ks)), ks), np.concatenate([np.arange(k) for k in ks])
    starts = np.flatnonzero(numbers == 0)
    # Ward's greedy merges make the dispersion noisy, which costs power. Lloyd's iterations remove most of that.
    for _ in range(_MAX_LLOYD_ITERATIONS):
        members = (labels[k_indices] == numbers[:, None]).astype(np.float32)
        sizes = members.sum(axis=1)
        centres = members @ points / np.maximum(sizes, 1)[:, None]
        norms = np.square(centres, dtype=float).sum(axis=1)
        scores = np.split(points @ centres.T - norms / 2, starts[1:], axis=1)
        if np.array_equal(labels, labels := np.array([part.argmax(axis=1) for part in scores])):
            break
    return np.asarray(np.log(np.maximum(1 - np.add.reduceat(sizes * norms, starts) / total, _EPSILON)))


def _compute_max_t_p(observed: np.ndarray, nulls: np.ndarray) -> np.ndarray:
    """Each k's p-value against the largest standardised gap over all k (Westfall and Young's max-T)."""
    dispersions = np.vstack([observed, nulls])
    z = (dispersions.mean(axis=0) - dispersions) / np.maximum(dispersions.std(axis=0), _EPSILON)
    return np.asarray((z.max(axis=1)[:, None] >= z[0] - _EPSILON).mean(axis=0))
