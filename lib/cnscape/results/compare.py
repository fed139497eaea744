"""The result of ``compare_features``."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from cnscape.genes.association.features import count_tests
from cnscape.results.base import Result
from cnscape.results.features import FeatureParameters, Panel, ShownFeature


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareParameters(FeatureParameters):
    """``cohort_names`` is empty unless two cohorts are compared."""

    independent_groups: bool
    cohort_names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CompareResult(Result):
    """The tables of ``docs/compare.md``. Those of an analysis that was not requested are None.

    Attributes
    ----------
    row_kind, samples
        What a row of the matrix is, such as ``gene``; and all its samples.
    has_events
        Whether the groups were compared on carrier frequencies, not on values.
    is_circular
        Whether the groups are clusters of this copy number, so that their differences have no p-values.
    pair_sample_count, expression_sample_count
        The number of tumours in the tests of pairs, and of expression.
    """

    command = "compare"
    parameters: CompareParameters
    row_kind: str
    samples: tuple[str, ...]
    differences: pd.DataFrame | None = None
    group_points: pd.DataFrame | None = None
    confounders: pd.DataFrame | None = None
    group_sizes: Mapping[str, int] = field(default_factory=dict)
    has_events: bool = False
    is_circular: bool = False
    cohort_regions: pd.DataFrame | None = None
    shown: tuple[ShownFeature, ...] = ()
    panels: tuple[Panel, ...] = ()
    pairs: pd.DataFrame | None = None
    pair_sample_count: int = 0
    expression: pd.DataFrame | None = None
    region_expression: pd.DataFrame | None = None
    expression_points: pd.DataFrame | None = None
    expression_sample_count: int = 0

    def get_statistics(self) -> Mapping[str, Any]:
        statistics: dict[str, Any] = {"rows": self.row_kind, "samples": self.samples, "deep": self.parameters.deep}
        if self.differences is not None:
            statistics["n_tested"], statistics["n_significant"] = count_tests(self.differences)
            statistics.update(groups=list(self.group_sizes), group_sizes=self.group_sizes, calls=self.has_events)
            statistics["panels"] = list(map(asdict, self.panels))
        if self.pairs is not None:
            statistics["n_pairs_tested"], statistics["n_pairs_significant"] = count_tests(self.pairs)
        if self.expression is not None:
            statistics["n_genes_tested"] = count_tests(self.expression)[0]
            statistics["n_responding"] = self.expression["responds"].sum()
        return statistics
