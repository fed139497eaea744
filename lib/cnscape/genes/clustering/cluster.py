"""Subtypes of a cohort, if it has any."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.clustering.blocks import find_correlated_blocks
from cnscape.genes.clustering.consensus import (
    RESAMPLE_COUNT,
    SAMPLE_FRACTION,
    compute_consensus_matrices,
    compute_pac,
    cut_consensus,
    draw_resamples,
    order_samples,
)
from cnscape.genes.clustering.partition import Method
from cnscape.genes.clustering.structure import NULL_COUNT, choose_k, run_gap_test
from cnscape.genes.filtering import centre_genes, compute_gene_variances, filter_usable_genes
from cnscape.genes.loci import find_loci
from cnscape.genes.parallel import SERIAL_RUNNER, Runner
from cnscape.profiles.ids import format_ids

TOP_GENES = 5000
MAX_K = 6
MIN_SAMPLES, MAX_SAMPLES = 6, 10_000
MIN_SUBTYPE_SIZE = 3
MIN_MARKER_EFFECT = 0.8  # Cohen's "large".
MARKER_COLUMNS = ["cluster", "locus", "direction", "effect", "mean_inside", "mean_outside", "n_genes", "genes"]
_WARD = Method()


@dataclass(frozen=True, eq=False)
class Clustering:
    """The result of ``cluster``.

    Attributes
    ----------
    k
        The number of clusters; 1 if there are no subtypes.
    clusters
        ``sample cluster``, numbered from 1 by falling size.
    choice
        A row for each k from 2: ``run_gap_test``'s columns, mean ``silhouette``, ``pac`` and ``smallest`` cluster.
    assignments
        ``sample k cluster silhouette`` for every k that was tried.
    consensus
        Samples by samples, in the order of their tree, for ``shown_k``: ``k``, or 2 where that is 1.
    """

    k: int
    shown_k: int
    clusters: pd.DataFrame
    choice: pd.DataFrame
    assignments: pd.DataFrame
    consensus: pd.DataFrame
    notes: list[str]


def select_variable_genes(matrix: pd.DataFrame, *, top_genes: int = TOP_GENES, min_variance: float = 0) -> pd.DataFrame:
    """The ``top_genes`` usable genes of greatest variance, among those above ``min_variance``."""
    matrix, _ = filter_usable_genes(matrix)
    variance = compute_gene_variances(matrix).astype(np.float32)  # So that rounding error cannot decide between copies.
    if not (variance > min_variance).any():
        raise InputError(
            f"No gene has a variance above {min_variance:g}; the largest is {variance.max():.3g}. Lower `min_variance`."
        )
    return matrix.loc[variance[variance > min_variance].nlargest(top_genes).index.sort_values()]


def infer_blocks(matrix: pd.DataFrame, loci: pd.Series) -> pd.Series:
    """Blocks from all loci, because the variance filter removes the genes that link the parts of a chromosome."""
    blocks = find_correlated_blocks(select_variable_genes(matrix.groupby(loci).mean()))
    return loci.map(blocks).dropna()


def cluster(
    matrix: pd.DataFrame,
    *,
    blocks: pd.Series | None = None,
    method: Method = _WARD,
    max_k: int = MAX_K,
    k: int | None = None,
    n_resamples: int = RESAMPLE_COUNT,
    n_nulls: int = NULL_COUNT,
    rng: np.random.Generator,
    runner: Runner = SERIAL_RUNNER,
) -> Clustering:
    """Consensus clusters for each k from 2 to ``max_k``, and the k that a one-group null supports.

    Parameters
    ----------
    matrix
        Genes by samples. Genes are centred, not scaled; NaN counts as the mean.
    blocks
        From ``blocks.find_chromosome_blocks``; genes without a block do not enter the test. By default, blocks are
        inferred from correlation alone, and the test then sees only alterations of opposite directions. If
        ``matrix`` is from ``select_variable_genes``, pass the blocks of the unfiltered matrix (see ``infer_blocks``).
    k
        Take this many clusters, whatever the null says.
    """
    check_sample_count(matrix.shape[1])
    matrix, _ = filter_usable_genes(matrix)
    samples = matrix.columns
    ks = _get_k_range(len(samples), max_k, k)
    products = method.compute_products(centre_genes(matrix))
    distances = method.compute_distances(products)
    null_rng, resample_rng = rng.spawn(2)
    blocks = infer_blocks(matrix, find_loci(matrix)) if blocks is None else blocks
    tested = select_variable_genes(matrix[matrix.index.isin(blocks.index)])
    choice = run_gap_test(tested, blocks[tested.index], ks, null_count=n_nulls, rng=null_rng, runner=runner)
    tested_k = k or choose_k(choice)
    resamples = draw_resamples(len(samples), n_resamples, resample_rng)
    consensus_matrices = compute_consensus_matrices(products, resamples, ks, method, runner=runner)
    parts, pac = [], []
    for cluster_count, consensus in zip(ks, consensus_matrices, strict=True):
        labels = _renumber_by_size(cut_consensus(consensus, cluster_count))
        widths = _compute_silhouettes(distances, labels)
        parts.append(pd.DataFrame({"sample": samples, "k": cluster_count, "cluster": labels, "silhouette": widths}))
        pac.append(compute_pac(consensus))
        if cluster_count == max(tested_k, 2):
            shown = consensus
    choice = choice.assign(
        silhouette=[part["silhouette"].mean() for part in parts],
        pac=pac,
        smallest=[part["cluster"].value_counts().min() for part in parts],
    )
    chosen_k = k or choose_k(choice[choice["smallest"] >= MIN_SUBTYPE_SIZE])
    shown_k, notes = max(chosen_k, 2), []
    if shown_k != max(tested_k, 2):  # Only one of the samples-by-samples matrices was kept.
        [shown] = compute_consensus_matrices(products, resamples, [shown_k], method, runner=runner)
    is_outlier = parts[max(tested_k, 2) - 2].groupby("cluster")["cluster"].transform("size") < MIN_SUBTYPE_SIZE
    if tested_k > 1 and is_outlier.any():
        notes.append(f"These samples stand apart but are too few to be a subtype: {format_ids(samples[is_outlier])}.")
    clusters = parts[shown_k - 2][["sample", "cluster"]]
    order = order_samples(shown, clusters["cluster"].to_numpy())
    ordered = pd.DataFrame(shown[np.ix_(order, order)], samples[order].rename("sample"), samples[order])
    clusters = clusters.assign(cluster=1) if chosen_k == 1 else clusters
    return Clustering(chosen_k, shown_k, clusters, choice, pd.concat(parts, ignore_index=True), ordered, notes)


def find_marker_loci(matrix: pd.DataFrame, clusters: pd.Series, loci: pd.Series) -> pd.DataFrame:
    """The loci whose mean differs most between each cluster and the other samples.

    ``effect`` is the difference in units of the two sides' root mean variance, and at least ``MIN_MARKER_EFFECT``.
    There is no p-value: the clusters were made from these same values.
    """
    means = matrix.groupby(loci).mean()
    genes = matrix.index.to_series().groupby(loci).agg(n_genes="size", genes=",".join)
    tables = []
    for name in sorted(set(clusters)):
        inside, outside = (means[clusters.index[side]] for side in (clusters == name, clusters != name))
        table = genes.assign(cluster=name, mean_inside=inside.mean(axis=1), mean_outside=outside.mean(axis=1))
        pooled_sd = np.sqrt((inside.var(axis=1) + outside.var(axis=1)) / 2).clip(lower=1e-3 * means.std(axis=1))
        effect = (table["mean_inside"] - table["mean_outside"]) / pooled_sd
        table = table.assign(effect=effect, direction=np.where(effect > 0, "higher", "lower"))
        table = table[effect.abs() >= MIN_MARKER_EFFECT].sort_values("effect", key=abs, ascending=False, kind="stable")
        tables.append(table.rename_axis("locus").reset_index()[MARKER_COLUMNS])
    return pd.concat(tables, ignore_index=True)


def check_sample_count(sample_count: int) -> None:
    """Refuse a cohort that is too small to cluster, or too large: time and memory grow with its square."""
    if not MIN_SAMPLES <= sample_count <= MAX_SAMPLES:
        raise InputError(
            f"Clustering takes from {MIN_SAMPLES} to {MAX_SAMPLES:,} tumours, and there are {sample_count:,}."
        )


def _get_k_range(sample_count: int, max_k: int, k: int | None) -> range:
    k_limit = int(SAMPLE_FRACTION * sample_count) // 2
    if k and k > k_limit:
        raise InputError(f"{sample_count} tumours are too few for {k} clusters. Set `k` to {k_limit} or less.")
    return range(2, min(max(max_k, k or 2), k_limit) + 1)


def _compute_silhouettes(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rousseeuw's (1987) silhouette width of each sample; 0 in a cluster of one."""
    members = labels[:, None] == np.unique(labels)
    neighbour_counts = members.sum(axis=0) - members
    means = distances @ members / np.maximum(neighbour_counts, 1)
    within, nearest = means[members], np.where(members, np.inf, means).min(axis=1)
    widths = (nearest - within) / np.maximum(np.maximum(nearest, within), np.finfo(float).tiny)
    return np.where(neighbour_counts[members] > 0, widths, 0)


def _renumber_by_size(labels: np.ndarray) -> np.ndarray:
    _, first_indices, sizes = np.unique(labels, return_index=True, return_counts=True)
    return np.asarray(np.argsort(np.lexsort((first_indices, -sizes)))[labels] + 1)
