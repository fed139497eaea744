"""The default method, which gives each region a false discovery rate."""

from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from cnscape.api.cohort_input import CohortInput, format_cohort_name
from cnscape.api.methods.protocol import GeneInput, StepContext, TrackInput, load_track, make_focal_cohort
from cnscape.api.reference_input import load_genes
from cnscape.errors import InputError, validate_range
from cnscape.genome.build import Genome
from cnscape.profiles.clean import lists_only_changes
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.platforms import list_panel_samples
from cnscape.recurrence.calibrated.baseline import HALF_WINDOW_BP
from cnscape.recurrence.calibrated.call import CONFIDENCE, MAX_Q, find_peaks, find_regions, select_regions
from cnscape.recurrence.calibrated.scan import CohortScan, scan_cohort, validate_track
from cnscape.recurrence.calibrated.weights import MIN_EVENT_BP, PANEL_MIN_HEIGHT
from cnscape.recurrence.tracks import EvidenceTrack, round_scores
from cnscape.reporting.atlas import describe_atlas_discoveries, describe_weighting
from cnscape.reporting.calibrated import describe_calibrated_method
from cnscape.results.base import Description
from cnscape.results.regions import Detection


@dataclass(frozen=True, kw_only=True)
class CalibratedMethod:
    """Remove each tumour's baseline, weigh the focal changes by their rarity, and test the peaks of their sum.

    Parameters
    ----------
    max_q
        The false discovery rate, over gains and losses together.
    confidence
        The confidence level of a region's bounds.
    """

    name: ClassVar[str] = "calibrated"
    max_q: float = MAX_Q
    confidence: float = CONFIDENCE

    def __post_init__(self) -> None:
        validate_range("max_q", self.max_q, 1e-6, 1)
        validate_range("confidence", self.confidence, 0.5, 0.99)

    def detect_regions(self, cohort: Cohort, genes: pd.DataFrame, *, seed: int, context: StepContext) -> Detection:
        _validate_gaps(cohort, format_cohort_name(cohort))
        focal = make_focal_cohort(cohort)
        return self._call_scan(_scan_tumours(focal), focal, genes, context)

    def remove_baseline(self, source: CohortInput, context: StepContext) -> Cohort:
        cohort = context.load_cohort(source)
        _validate_gaps(cohort, format_cohort_name(source))
        return make_focal_cohort(cohort)

    def scan_genome(self, cohort: CohortInput, context: StepContext) -> EvidenceTrack:
        focal = context.load_cohort(cohort, focal=True)
        return EvidenceTrack(round_scores(_scan_tumours(focal).track))

    def call_regions(
        self, track: TrackInput, cohort: CohortInput, genes: GeneInput, *, seed: int, context: StepContext
    ) -> Detection:
        loaded = load_track(track, EvidenceTrack, context.options.genome if context.options else None)
        focal = context.load_cohort(cohort, focal=True)
        scanned = _scan_tumours(focal)
        validate_track(loaded.table, scanned)
        return self._call_scan(
            scanned, focal, load_genes(genes, focal.genome, required=False, note=context.log.add), context
        )

    def find_normal_regions(self, normals: pd.DataFrame, genome: Genome, *, seed: int) -> pd.DataFrame:
        return find_regions(normals, genome).drop(columns=["cohort_q", "needs_atlas"])

    def describe_detection(self, detection: Detection) -> Description:
        methods = describe_calibrated_method(self.max_q, self.confidence)
        weighting = f" {describe_weighting(detection.atlas)}" if detection.atlas else ""
        return Description(describe_atlas_discoveries(detection.regions), methods + weighting)

    def _call_scan(
        self, scanned: CohortScan, focal: Cohort, genes: pd.DataFrame | None, context: StepContext
    ) -> Detection:
        if panel_count := focal.samples["sample"][focal.samples["used"]].isin(list_panel_samples(focal)).sum():
            context.log.add(
                f"In {panel_count:,} samples markers are as sparse as a gene panel's, so only high-level changes "
                f"(|log2| ≥ {PANEL_MIN_HEIGHT}) were weighed."
            )
        atlas = context.load_atlas(focal)
        regions = select_regions(find_peaks(scanned, genes), max_q=self.max_q, confidence=self.confidence, atlas=atlas)
        if regions.empty:
            context.log.add(
                f"Only changes from {MIN_EVENT_BP / 1e3:g} kb to about {HALF_WINDOW_BP / 1e6:g} Mb long, and under "
                "half a chromosome, can make a region. Longer ones are in arms.tsv."
            )
        track = EvidenceTrack(round_scores(scanned.track))
        return Detection(
            cohort=focal,
            carrier_cohort=focal,
            track=track,
            regions=regions,
            statistics={},
            weighted=scanned.weighted,
            atlas=atlas,
        )


def _scan_tumours(focal: Cohort) -> CohortScan:
    return scan_cohort(focal.tumours, focal.genome, panel_samples=list_panel_samples(focal))


def _validate_gaps(cohort: Cohort, name: str) -> None:
    """Refuse a cohort whose baseline depends on the meaning of its gaps, unless that meaning was stated."""
    if cohort.gaps == "auto" and lists_only_changes(cohort.tumours, cohort.genome):
        raise InputError(
            f"{name} has wide gaps and hardly a neutral segment, so it may list only gains and losses. If so, give "
            '`gaps="neutral"`; if the gaps were not measured, give `gaps="missing"`.'
        )
