"""The result of ``project_genes``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.calls import call_genes
from cnscape.genes.projection import project
from cnscape.genes.windows import ProjectionSettings
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.platforms import mask_untargeted
from cnscape.profiles.values import count_samples
from cnscape.results.base import Result

DECIMALS = 4
CELLS_PER_BLOCK = 24_000_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class GeneMatrixResult(Result):
    """Copy number by gene and tumour.

    The matrices of 10,000 tumours take gigabytes, so they are computed on access and written block by block.

    Attributes
    ----------
    profiles, genes, thresholds
        The segments or probes, the gene of each row, and each sample's log2 thresholds.
    cohort, breakpoints
        The segments behind the calls, and the table of ``genes.projection.find_breakpoints``. Both are None for probes
        that were not segmented.
    """

    command = "project"
    parameters: ProjectionSettings
    profiles: pd.DataFrame
    genes: pd.DataFrame
    thresholds: pd.DataFrame
    threshold_description: str
    cohort: Cohort | None
    breakpoints: pd.DataFrame | None

    @cached_property
    def log2(self) -> pd.DataFrame:
        """Log2 ratios, genes by tumours; NaN is unmeasured."""
        return pd.concat(self.iterate_log2())

    @cached_property
    def calls(self) -> pd.DataFrame:
        """Calls from −2 to 2, genes by tumours; NaN is unmeasured, or not targeted by the tumour's panel."""
        return pd.concat(self.iterate_calls())

    def iterate_log2(self) -> Iterator[pd.DataFrame]:
        """``log2`` in consecutive blocks of rows."""
        for genes in self._split_genes():
            yield project(self.profiles, genes, **vars(self.parameters)).round(DECIMALS)

    def iterate_calls(self) -> Iterator[pd.DataFrame]:
        """``calls`` in consecutive blocks of rows."""
        if self.cohort is None:
            raise InputError("Gene calls are made from segments. Project the probes with `segment_probes=True`.")
        segments = self.cohort.tumours
        for genes in self._split_genes():
            yield mask_untargeted(call_genes(segments, genes, self.thresholds, self.parameters), genes, self.cohort)

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        """The breakpoints. The matrices are ``log2`` and ``calls``."""
        return {} if self.breakpoints is None else {"gene_breakpoints": self.breakpoints}

    def _split_genes(self) -> list[pd.DataFrame]:
        row_count = max(1, CELLS_PER_BLOCK // count_samples(self.profiles))
        return [self.genes.iloc[first : first + row_count] for first in range(0, len(self.genes), row_count)]

    def __repr__(self) -> str:
        return (
            f"GeneMatrixResult: log2 and calls ({len(self.genes):,} genes × {count_samples(self.profiles):,} tumours)"
        )
