"""Results of the main job and of its steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import Cutoffs
from cnscape.recurrence.atlas.comparison import StudyComparison
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.tracks import Track
from cnscape.results.annotation import AnnotationResult
from cnscape.results.base import Description, Result
from cnscape.results.project import GeneMatrixResult
from cnscape.results.scores import LohCalls, ScoreResult


@dataclass(frozen=True, kw_only=True, eq=False)
class Detection:
    """What a method finds, before carriers are counted.

    Attributes
    ----------
    cohort
        The cohort as it was scanned.
    carrier_cohort
        The cohort in which carriers are counted: focal, unless no baseline was removed.
    statistics
        The method's own entries in ``summary.json``.
    weighted
        The weighted focal segments, where the method has computed them, for gene ranking to reuse.
    atlas
        The atlas, where the method has used it.
    """

    cohort: Cohort
    carrier_cohort: Cohort
    track: Track
    regions: pd.DataFrame
    statistics: Mapping[str, float]
    weighted: pd.DataFrame | None = None
    atlas: Atlas | None = None


class DescribedMethod(Protocol):
    """The part of a region method that a result needs."""

    name: ClassVar[str]

    def describe_detection(self, detection: Detection) -> Description:
        """The method's own findings, and its methods paragraph."""


@dataclass(frozen=True)
class CallParameters:
    """The settings of ``call``."""

    method: DescribedMethod
    cutoffs: Cutoffs
    seed: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BaselineResult(Result):
    """The input less its broad changes: a focal cohort by the calibrated method, a track by the published one."""

    command: ClassVar[str] = "baseline"
    levelled: Cohort | Track


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScanResult(Result):
    """A score for every measured position."""

    command: ClassVar[str] = "scan"
    track: Track

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        return {"entropy": self.track.table}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CallResult(Result):
    """Recurrent regions without annotation, the regions-by-tumours ``calls``, and the changes of whole ``arms``."""

    command: ClassVar[str] = "call"
    parameters: CallParameters
    detection: Detection
    regions: pd.DataFrame
    calls: pd.DataFrame
    arms: pd.DataFrame

    def get_statistics(self) -> Mapping[str, Any]:
        return {
            **self.detection.statistics,
            "build": self.detection.cohort.genome.name,
            "method": self.parameters.method.name,
            "n_tumours": self.calls.shape[1],
            "n_regions": len(self.regions),
        }


@dataclass(frozen=True)
class RegionParameters:
    """The settings of the main job's steps."""

    call: CallParameters
    annotation: object
    gene_matrix: object


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RegionResult(Result):
    """The main job's result. ``docs/results.md`` defines the tables; here their intervals are 0-based and half-open.

    Attributes
    ----------
    samples, thresholds
        A row for each sample that was read; each sample's log2 thresholds.
    genes
        The gene models.
    call, annotation, gene_matrix, scores
        The results of the steps.
    loh
        Loss of heterozygosity; None for a cohort without alleles.
    comparison
        The tests against ``atlas_study``, if one was named.
    """

    command: ClassVar[str] = "run"
    parameters: RegionParameters
    cohort: Cohort
    samples: pd.DataFrame
    thresholds: pd.DataFrame
    genes: pd.DataFrame
    call: CallResult
    annotation: AnnotationResult
    gene_matrix: GeneMatrixResult
    scores: ScoreResult
    loh: LohCalls | None
    comparison: StudyComparison | None

    @property
    def regions(self) -> pd.DataFrame:
        """The annotated regions, strongest first."""
        return self.annotation.regions

    @property
    def region_genes(self) -> pd.DataFrame:
        """Each region's genes, ranked by evidence."""
        return self.annotation.region_genes

    @property
    def calls(self) -> pd.DataFrame:
        """Regions by tumours, from −2 to 2."""
        return self.call.calls

    @property
    def arms(self) -> pd.DataFrame:
        """Changes of arms and whole chromosomes."""
        return self.call.arms

    @property
    def track(self) -> Track:
        """The score of every measured position."""
        return self.call.detection.track

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        steps = {**self.call.get_tables(), **self.annotation.get_tables(), **self.scores.get_tables()}
        steps |= {"loh": self.loh.frequencies} if self.loh else {}
        steps |= {"atlas_comparison": self.comparison.tests} if self.comparison else {}
        return steps | {"entropy": self.track.table, "samples": self.samples}

    def get_statistics(self) -> Mapping[str, Any]:
        study = {"atlas_study": self.comparison.study} if self.comparison else {}
        return {**self.annotation.get_statistics(), **self.call.get_statistics(), **study}
