"""What the results of ``classify``, ``cluster`` and ``gsea`` share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.results.base import Result
from cnscape.results.metadata import SampleMetadata


@dataclass(frozen=True, kw_only=True)
class MatrixParameters:
    """The settings that the analyses share. Each field, here and in a subclass, is a parameter of the API function."""

    metadata: SampleMetadata
    locus_r: float
    seed: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MatrixResult(Result):
    """The analysed ``samples``, the locus of each analysed gene, and the tests of ``confounders`` between groups."""

    samples: tuple[str, ...]
    loci: pd.Series
    confounders: pd.DataFrame

    def get_statistics(self) -> Mapping[str, Any]:
        """The size of the analysed matrix."""
        counts = {"n_samples": len(self.samples), "n_genes": len(self.loci), "n_loci": self.loci.nunique()}
        return counts | {"samples": self.samples}
