"""The results of ``classify_tumours`` and ``predict_groups``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.genes.classification.classify import Classification
from cnscape.genes.classification.model import Performance
from cnscape.results.base import Result
from cnscape.results.matrix import MatrixParameters, MatrixResult


@dataclass(frozen=True, kw_only=True)
class ClassificationParameters(MatrixParameters):
    """See ``classify_tumours``."""

    permutations: int
    folds: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ClassificationResult(MatrixResult, Classification):
    """A ``Classification`` whose ``genes`` also have a ``locus``."""

    command = "classify"
    parameters: ClassificationParameters

    def get_statistics(self) -> Mapping[str, Any]:
        """The cross-validated performance and its p-value."""
        return {**super().get_statistics(), **self.figures}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PredictionResult(Result):
    """The ``predictions`` of a saved model and, if the true groups were given, their ``performance``."""

    command = "classify"
    predictions: pd.DataFrame
    model_gene_count: int
    performance: Performance | None

    def get_statistics(self) -> Mapping[str, Any]:
        """The samples and the performance."""
        samples = self.predictions["sample"].tolist()
        return {"n_samples": len(samples), "samples": samples, **(self.performance or {})}
