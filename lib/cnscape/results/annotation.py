"""The result of annotating regions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from cnscape.recurrence.annotation.classifier import CLASSES
from cnscape.recurrence.annotation.germline_evidence import GermlineEvidence
from cnscape.recurrence.atlas.model import Atlas
from cnscape.results.base import Result


@dataclass(frozen=True)
class AnnotationParameters:
    """The settings of ``annotate``."""

    germline_rule: str
    seed: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class AnnotationResult(Result):
    """Regions with their class and genes.

    Attributes
    ----------
    normal_regions
        The regions of the normals; None without normals, and empty if they are too few to scan.
    method_name
        The method that found the regions.
    """

    command: ClassVar[str] = "annotate"
    parameters: AnnotationParameters
    regions: pd.DataFrame
    region_genes: pd.DataFrame
    normal_regions: pd.DataFrame | None
    evidence: GermlineEvidence
    build: str
    method_name: str
    tumour_count: int
    atlas: Atlas | None

    def get_statistics(self) -> Mapping[str, Any]:
        statistics = {
            "build": self.build,
            "method": self.method_name,
            "n_tumours": self.tumour_count,
            "n_regions": len(self.regions),
            "atlas_excluded": list(self.atlas.excluded) if self.atlas else None,
            **{f"n_{name}": int((self.regions["class"] == name).sum()) for name in CLASSES},
            "checked_against_catalogue": self.evidence.known is not None,
        }
        if (peaks := self.evidence.normal_regions) is not None:
            statistics |= {"n_normal_regions": len(peaks), "normal_regions_catalogued": peaks["catalogued"].mean()}
        return statistics
