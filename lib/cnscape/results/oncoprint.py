"""The result of ``build_oncoprint``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OncoprintResult(Result):
    """The tables of ``docs/oncoprint.md``.

    Attributes
    ----------
    sequenced_count
        The number of tumours with mutation data; None without a MAF file.
    has_alleles, has_default_pathways
        Whether LOH is known in any tumour, and whether the pathways are the built-in ones.
    """

    command = "oncoprint"
    alterations: pd.DataFrame
    gene_frequencies: pd.DataFrame
    pathways: pd.DataFrame
    pathway_alterations: pd.DataFrame
    sequenced_count: int | None
    has_alleles: bool
    has_default_pathways: bool

    def get_statistics(self) -> Mapping[str, Any]:
        return {
            "samples": self.alterations.columns[1:].tolist(),
            "gene_count": len(self.alterations),
            "sequenced_count": self.sequenced_count,
        }
