"""Consensus clustering (Monti et al. 2003): how often two samples cluster together across resamples."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from cnscape.genes.clustering.hierarchy import cut_hierarchy
from cnscape.genes.clustering.partition import Method, compute_principal_axes, refine_by_kmeans
from cnscape.genes.parallel import SERIAL_RUNNER, Runner

RESAMPLE_COUNT = 1000
SAMPLE_FRACTION = 0.8
_AMBIGUOUS_RANGE = (0.1, 0.9)


def draw_resamples(sample_count: int, resample_count: int, rng: np.random.Generator) -> np.ndarray:
    """Resamples by members: ``SAMPLE_FRACTION`` of the samples each, without replacement."""
    orders = rng.permuted(np.tile(np.arange(sample_count), (resample_count, 1)), axis=1)
    return np.sort(orders[:, : int(SAMPLE_FRACTION * sample_count)], axis=1)


def compute_consensus_matrices(
    products: np.ndarray, resamples: np.ndarray, ks: Sequence[int], method: Method, *, runner: Runner = SERIAL_RUNNER
) -> Iterator[np.ndarray]:
    """For each k, the fraction of the resamples holding both of two samples that put them in one cluster.

    ``products`` comes from ``method.compute_products``. Distances are computed once, and one tree serves every k.
    K-means works on the leading principal components.
    """
    distances = method.compute_distances(products).astype(np.float32)
    points = np.multiply(*compute_principal_axes(products)) if method.algorithm == "kmeans" else None

    def cluster_resample(members: np.ndarray) -> np.ndarray:
        cuts = cut_hierarchy(distances, method.linkage, ks, members)
        if points is not None:
            cuts[:] = [refine_by_kmeans(points[members], cut) for cut in cuts]
        return cuts

    labels = np.full((len(ks), len(resamples), len(products)), -1, np.int8)
    for index, cuts in enumerate(runner.map(cluster_resample, list(resamples), "Resamples")):
        labels[:, index, resamples[index]] = cuts
    joint_counts = np.maximum(_count_cooccurrences(labels[0] >= 0), 1)
    for k, by_resample in zip(ks, labels, strict=True):
        consensus = sum(_count_cooccurrences(by_resample == label) for label in range(k)) / joint_counts
        np.fill_diagonal(consensus, 1)
        yield consensus


def cut_consensus(consensus: np.ndarray, k: int) -> np.ndarray:
    """The final clusters: average linkage on 1 − ``consensus``, as in ConsensusClusterPlus."""
    return np.asarray(cut_hierarchy(1 - consensus, "average", [k])[0])


def order_samples(consensus: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The sample indices by cluster, and within it in the leaf order of the consensus tree."""
    order = leaves_list(linkage(squareform(1 - consensus, checks=False), "average"))
    return np.asarray(order[np.argsort(labels[order], kind="stable")])


def compute_pac(consensus: np.ndarray) -> float:
    """PAC (Șenbabaoğlu et al. 2014): the fraction of pairs that are neither reliably together nor reliably apart."""
    n = len(consensus)
    return np.count_nonzero((consensus > _AMBIGUOUS_RANGE[0]) & (consensus < _AMBIGUOUS_RANGE[1])) / (n * (n - 1))


def _count_cooccurrences(members: np.ndarray) -> np.ndarray:
    counts = members.astype(np.float32)  # Exact for whole numbers up to 2²⁴.
    return counts.T @ counts
