"""The entropy method of Freire et al. (2008), as published."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from cnscape.api.atlas import DEFAULT_ATLAS
from cnscape.api.cohort_input import CohortInput
from cnscape.api.methods.protocol import GeneInput, StepContext, TrackInput, load_track, make_focal_cohort
from cnscape.errors import InputError, validate_choice, validate_range
from cnscape.genome.build import Genome
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.profiles.cohort import Cohort, select_used_samples
from cnscape.recurrence.published import baseline, regions, scan
from cnscape.recurrence.tracks import EntropyTrack, round_scores
from cnscape.reporting.published import describe_published_method, describe_scan_settings
from cnscape.results.base import Description
from cnscape.results.regions import Detection


@dataclass(frozen=True, kw_only=True)
class PublishedMethod:
    """Scan the entropy of the cohort's log2 ratios, remove its baseline, and call what lies below a quantile.

    Parameters
    ----------
    bandwidth
        The kernel's SD in log2 units; by default the probes' noise where that is known.
    normalise, density, missing
        Variants of the scan, as in ``recurrence.published.scan.scan``.
    baseline_mb, no_baseline
        The shortest wavelength that is removed from the track, in megabases; or remove none.
    quantile
        The fraction of the genome that lies below the threshold.
    chrx
        ``include`` keeps X, which the paper leaves out.
    """

    name: ClassVar[str] = "published"
    bandwidth: float | None = None
    normalise: str = scan.NORMALISATIONS[0]
    density: str = scan.DENSITIES[0]
    missing: str = scan.MISSING_RULES[0]
    baseline_mb: float = baseline.DEFAULT_BASELINE_MB
    no_baseline: bool = False
    quantile: float = regions.DEFAULT_QUANTILE
    chrx: str = "auto"

    def __post_init__(self) -> None:
        validate_range("bandwidth", self.bandwidth, 0.001, 10)
        validate_range("baseline_mb", self.baseline_mb, 1, 500)
        validate_range("quantile", self.quantile, 1e-4, 0.5)
        validate_choice("normalise", self.normalise, scan.NORMALISATIONS)
        validate_choice("density", self.density, scan.DENSITIES)
        validate_choice("missing", self.missing, scan.MISSING_RULES)
        if self.no_baseline and self.baseline_mb != baseline.DEFAULT_BASELINE_MB:
            raise InputError("`baseline_mb` sets a step that `no_baseline=True` leaves out. Give only one of them.")

    def detect_regions(self, cohort: Cohort, genes: pd.DataFrame, *, seed: int, context: StepContext) -> Detection:
        cohort = self._select_chromosomes(cohort, context)
        track = self._scan_segments(cohort, context)
        return self._call_track(track if self.no_baseline else self._level_track(track), cohort, None, seed, context)

    def remove_baseline(self, source: CohortInput | TrackInput, context: StepContext) -> EntropyTrack:
        options = context.options or ReadOptions()
        defaults = vars(ReadOptions(genome=options.genome, threads=options.threads))
        if unused := [
            name for name, value in vars(options).items() if value != defaults[name] and (value or defaults[name])
        ]:
            raise InputError(f"`{unused[0]}` says how to read a cohort, and this is a track. Leave it out.")
        track = load_track(source, EntropyTrack, options.genome)
        if track.is_levelled:
            raise InputError('The baseline is off this track already. Go on to `call()` with `method="published"`.')
        return self._level_track(track)

    def scan_genome(self, cohort: CohortInput, context: StepContext) -> EntropyTrack:
        profiles = context.load_profiles(cohort)
        if isinstance(profiles, Cohort):
            return self._scan_segments(self._select_chromosomes(profiles, context), context)
        from cnscape.profiles.cbs.segment import segment_probes  # Imports numba, which segments do not need.

        values, noise = self._drop_x(profiles.values), pd.Series(dtype=float)
        if not self.bandwidth:
            threads = (context.options or ReadOptions()).threads
            _, noise = segment_probes(values, threads=threads, progress=context.progress)
        return self._scan_profiles(values, profiles.genome, noise, context)

    def call_regions(
        self, track: TrackInput, cohort: CohortInput, genes: GeneInput, *, seed: int, context: StepContext
    ) -> Detection:
        if context.atlas != DEFAULT_ATLAS:
            raise InputError(
                "The published method calls regions without the atlas. Give `no_atlas` or `atlas_exclude` to "
                "`annotate()`."
            )
        if genes is not None:
            raise InputError("The published method calls regions without genes. Give `genes` to `annotate()`.")
        loaded = load_track(track, EntropyTrack, (context.options or ReadOptions()).genome)
        profiles, probes = context.load_profiles(cohort), None
        if not isinstance(profiles, Cohort):
            values = self._drop_x(profiles.values)
            probes = values if len(values) == len(loaded.table) else None
            profiles = context.load_cohort(cohort)  # Carriers are counted in segments.
        return self._call_track(loaded, self._select_chromosomes(profiles, context), probes, seed, context)

    def find_normal_regions(self, normals: pd.DataFrame, genome: Genome, *, seed: int) -> pd.DataFrame:
        return regions.find_regions(self._drop_x(normals), genome, rng=np.random.default_rng(seed))

    def describe_detection(self, detection: Detection) -> Description:
        threshold, bandwidth = detection.statistics["threshold"], detection.statistics.get("bandwidth")
        # A track that was read from a file does not record the settings of the earlier steps.
        methods = describe_published_method(
            self.quantile,
            threshold,
            has_baseline=detection.carrier_cohort.is_focal,
            baseline_mb=self.baseline_mb if bandwidth else None,
            scan_settings=describe_scan_settings(bandwidth, self.normalise, self.density, self.missing)
            if bandwidth
            else "",
        )
        finding = (
            f"The entropy threshold is {threshold:.4g} bits. It calls {self.quantile * 100:g}% of any genome, even of "
            "pure noise, so these regions have no error rate."
        )
        return Description((finding,), methods)

    def _drop_x(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows if self.chrx == "include" else rows[rows["chrom"] != "X"].reset_index(drop=True)

    def _select_chromosomes(self, cohort: Cohort, context: StepContext) -> Cohort:
        segments = self._drop_x(cohort.segments)
        if len(segments) < len(cohort.segments):
            context.log.add('The published method leaves X and Y out of regions and arms; `chrx="include"` keeps X.')
        return replace(cohort, segments=segments)

    def _scan_segments(self, cohort: Cohort, context: StepContext) -> EntropyTrack:
        noise = select_used_samples(cohort.samples, "tumour")["noise"]
        return self._scan_profiles(cohort.tumours, cohort.genome, noise, context)

    def _scan_profiles(
        self, profiles: pd.DataFrame, genome: Genome, noise: pd.Series, context: StepContext
    ) -> EntropyTrack:
        if self.bandwidth:
            bandwidth, origin = self.bandwidth, "as given"
        elif pooled := scan.compute_pooled_noise(noise):
            bandwidth, origin = pooled, "the pooled SD of the probes within segments"
        else:
            bandwidth, origin = scan.DEFAULT_BANDWIDTH, "the default, as the probes' noise is not known"
        context.log.add(f"The bandwidth is {bandwidth:g}: {origin}.", parameter="bandwidth")
        table = scan.scan(
            profiles, genome, bandwidth=bandwidth, normalise=self.normalise, density=self.density, missing=self.missing
        )
        if missing_count := int(table["entropy"].isna().sum()):
            rule = "under half of the tumours are" if self.missing == "rescale" else "no tumour is"
            context.log.add(
                f"{missing_count:,} of {len(table):,} positions have no entropy (NA), because {rule} measured there."
            )
        return EntropyTrack(round_scores(table), bandwidth=bandwidth)

    def _level_track(self, track: EntropyTrack) -> EntropyTrack:
        table = baseline.remove_baseline(track.table, baseline_mb=self.baseline_mb)
        return replace(track, table=round_scores(table), is_levelled=True)

    def _call_track(
        self, track: EntropyTrack, cohort: Cohort, probes: pd.DataFrame | None, seed: int, context: StepContext
    ) -> Detection:
        threshold = regions.bootstrap_threshold(track.table, quantile=self.quantile, rng=np.random.default_rng(seed))
        if not track.is_levelled:
            context.log.add(
                "No baseline was removed, so regions may be broad, and carriers have changes of any length."
            )
        return Detection(
            cohort=cohort,
            carrier_cohort=make_focal_cohort(cohort) if track.is_levelled else cohort,
            track=replace(track, threshold=threshold),
            regions=regions.call_regions(
                track.table,
                cohort.tumours if probes is None else probes,
                threshold=threshold,
                has_baseline=track.is_levelled,
            ),
            statistics={"threshold": threshold} | ({"bandwidth": track.bandwidth} if track.bandwidth else {}),
        )
