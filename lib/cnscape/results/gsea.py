"""The result of ``find_enriched_gene_sets``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.genes.association.features import MAX_Q
from cnscape.genes.pathways.gsea import GeneSetResult
from cnscape.results.matrix import MatrixParameters, MatrixResult


@dataclass(frozen=True, kw_only=True)
class EnrichmentParameters(MatrixParameters):
    """See ``find_enriched_gene_sets``."""

    statistic: str
    min_size: int
    max_size: int
    permutations: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EnrichmentResult(MatrixResult, GeneSetResult):
    """A ``GeneSetResult`` between two ``groups``. A positive score is higher in the first."""

    command = "gsea"
    parameters: EnrichmentParameters
    groups: tuple[str, ...]

    def get_significant_sets(self) -> pd.DataFrame:
        """The rows of ``gene_sets`` with q ≤ ``MAX_Q``."""
        return self.gene_sets[self.gene_sets["q"] <= MAX_Q]

    def get_statistics(self) -> Mapping[str, Any]:
        """The numbers of tested and significant sets."""
        counts = {"n_gene_sets": len(self.gene_sets), "n_significant": len(self.get_significant_sets())}
        return {**super().get_statistics(), **counts, "groups": self.groups}
