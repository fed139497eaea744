"""The result of ``analyse_survival``."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from cnscape.genes.association.features import count_tests
from cnscape.results.base import Result
from cnscape.results.features import FeatureParameters, Panel, ShownFeature


@dataclass(frozen=True, kw_only=True, eq=False)
class SurvivalParameters(FeatureParameters):
    """``covariate`` names the clinical columns in every Cox model."""

    covariate: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SurvivalResult(Result):
    """The tables of ``docs/survival.md``.

    Attributes
    ----------
    row_kind
        What a row of the matrix is, such as ``gene``; None if groups were tested.
    endpoint
        The name of the endpoint, such as "overall survival".
    logrank_p
        The log-rank test of all groups at once; None if a matrix was tested.
    """

    command = "survival"
    parameters: SurvivalParameters
    survival: pd.DataFrame
    curves: pd.DataFrame
    medians: pd.DataFrame
    cox: pd.DataFrame
    patients: pd.DataFrame
    patient_count: int
    event_count: int
    endpoint: str
    panels: tuple[Panel, ...]
    shown: tuple[ShownFeature, ...] = ()
    row_kind: str | None = None
    logrank_p: float | None = None

    def get_statistics(self) -> Mapping[str, Any]:
        tested_count, significant_count = count_tests(self.survival)
        return {
            **({"logrank_p": self.logrank_p} if self.row_kind is None else {"rows": self.row_kind}),
            "samples": self.patients["sample"].tolist(), "n_tested": tested_count, "n_significant": significant_count,
            "n_patients": self.patient_count, "n_events": self.event_count, "panels": list(map(asdict, self.panels)),
            "endpoint": self.endpoint, "deep": self.parameters.deep,
        }  # fmt: skip
