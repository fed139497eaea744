"""The clustering method, its distances between samples, and k-means."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import vq
from scipy.linalg import eigh

from cnscape.errors import InputError, validate_choice

ALGORITHMS = ("hierarchical", "kmeans")
LINKAGES = ("ward", "average", "complete")
DISTANCES = ("euclidean", "pearson")
COMPONENT_COUNT = 50


@dataclass(frozen=True)
class Method:
    """How to cluster. ``linkage`` is for the hierarchical algorithm; k-means starts from Ward's clusters."""

    algorithm: str = ALGORITHMS[0]
    linkage: str = LINKAGES[0]
    distance: str = DISTANCES[0]

    def __post_init__(self) -> None:
        validate_choice("algorithm", self.algorithm, ALGORITHMS)
        validate_choice("linkage", self.linkage, LINKAGES)
        validate_choice("distance", self.distance, DISTANCES)
        if self.algorithm == "kmeans" and self.linkage != "ward":
            raise InputError('`linkage` is for the hierarchical algorithm. Leave it out with `algorithm="kmeans"`.')

    def compute_products(self, values: np.ndarray) -> np.ndarray:
        """Inner products of the samples, from genes by samples. For Pearson distance they are correlations."""
        if self.distance == "pearson":
            values = values - values.mean(axis=0)
            values /= np.maximum(np.linalg.norm(values, axis=0), np.finfo(values.dtype).tiny)
        return np.asarray((values.T @ values).astype(float))

    def compute_distances(self, products: np.ndarray) -> np.ndarray:
        """Between samples. Under Pearson, 1 − r; or √(2 − 2r) for Ward's linkage, which needs Euclidean ones."""
        squares = compute_squared_distances(products)
        return squares / 2 if self.distance == "pearson" and self.linkage != "ward" else np.sqrt(squares)


def compute_squared_distances(products: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances from inner products, exactly symmetric, as the nearest-neighbour chain requires."""
    norms = products.diagonal().copy()
    squares = norms + norms[:, None]
    squares -= products
    squares -= products
    return np.asarray(np.maximum(squares, 0, out=squares))


def compute_principal_axes(products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The samples' leading principal components: samples by unit axes, and their lengths for a total variance of 1."""
    n = len(products)
    centred = products - products.mean(axis=0) - products.mean(axis=1)[:, None] + products.mean()
    variances, axes = eigh(centred.astype(np.float32), subset_by_index=(max(1, n - COMPONENT_COUNT), n - 1))
    variances = variances.astype(float).clip(min=0)
    return axes, np.sqrt(n * variances / max(variances.sum(), np.finfo(float).tiny)).astype(np.float32)


def refine_by_kmeans(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Run Lloyd's algorithm from the means of the given clusters."""
    members = labels == np.arange(labels.max() + 1)[:, None]
    centres, _ = vq.kmeans(points, members @ points / members.sum(axis=1)[:, None], check_finite=False)
    return np.asarray(vq.vq(points, centres, check_finite=False)[0])
