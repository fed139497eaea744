"""The result of ``export_results``."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from cnscape.results.base import Result
from cnscape.results.metadata import SampleMetadata
from cnscape.results.run import StoredRun

FORMATS = {
    "gistic2": "GISTIC2's files",
    "cbioportal": "a cBioPortal study",
    "gct": "a GCT matrix",
    "bed": "genome browser tracks",
    "xlsx": "an Excel workbook",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class ExportParameters:
    """The parameters of ``export_results``."""

    format: tuple[str, ...]
    all_regions: bool
    study_id: str
    cancer_type: str
    metadata: SampleMetadata


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExportResult(Result):
    """The content of an export, which ``write_results`` writes in each requested format.

    Attributes
    ----------
    run
        The run with only the regions to export; None if no format needs it.
    matrix, labels
        The content of the GCT and CLS files.
    sheets
        The tables of the workbook.
    """

    command = "export"
    parameters: ExportParameters
    run: StoredRun | None = None
    matrix: pd.DataFrame | None = None
    labels: pd.Series | None = None
    sheets: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    def get_statistics(self) -> Mapping[str, Any]:
        if (run := self.run) is None:
            return {}
        return {"build": run.cohort.genome.name, "n_regions": len(run.regions), "n_tumours": run.calls.shape[1]}
