"""The result of ``cluster_tumours``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.genes.clustering.cluster import Clustering
from cnscape.genes.clustering.partition import Method
from cnscape.results.matrix import MatrixParameters, MatrixResult


@dataclass(frozen=True, kw_only=True)
class ClusterParameters(MatrixParameters):
    """See ``cluster_tumours``."""

    method: Method
    top_genes: int
    min_variance: float
    max_k: int
    k: int | None
    resamples: int
    nulls: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ClusterResult(MatrixResult, Clustering):
    """A ``Clustering`` of the ``clustered_gene_count`` most variable genes.

    ``markers`` and ``alterations`` describe each cluster; see ``find_marker_loci`` and ``find_cluster_alterations``.
    """

    command = "cluster"
    parameters: ClusterParameters
    clustered_gene_count: int
    markers: pd.DataFrame
    alterations: pd.DataFrame

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        """The tables by file stem. ``consensus`` has its samples in the first column."""
        tables = dict(super().get_tables(), consensus=self.consensus.reset_index(allow_duplicates=True))
        stems = {"choice": "choice_of_k", "alterations": "cluster_alterations"}
        return {stems.get(name, name): table for name, table in tables.items()}

    def get_statistics(self) -> Mapping[str, Any]:
        """The number of clusters and its evidence."""
        return {
            **super().get_statistics(), "k": self.k, "shown_k": self.shown_k, "p_value": self.choice["p"].min(),
            "silhouette": self.choice.set_index("k")["silhouette"].get(self.k),
            "n_clustered_genes": self.clustered_gene_count,
        }  # fmt: skip
