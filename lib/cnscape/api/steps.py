"""The steps of the main job, one at a time: baseline, scan and call."""

from pathlib import Path
from typing import Any

import pandas as pd

from cnscape.api.atlas import DEFAULT_ATLAS, AtlasOptions
from cnscape.api.cohort_input import CohortInput
from cnscape.api.methods import DEFAULT_METHOD
from cnscape.api.methods.protocol import GeneInput, RegionMethod, StepContext, TrackInput, validate_method
from cnscape.api.output import describe_result, write_files, write_tables
from cnscape.callbacks import Progress
from cnscape.errors import validate_range
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.seg import write_cohort
from cnscape.io.tracks import write_track
from cnscape.io.write import FLOAT_FORMAT, write_matrix
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs, sample_thresholds
from cnscape.recurrence.arms import call_arms
from cnscape.recurrence.carriers import find_carriers
from cnscape.recurrence.tracks import Track
from cnscape.reporting.regions import describe_call
from cnscape.results.regions import BaselineResult, CallParameters, CallResult, Detection, ScanResult


def subtract_baseline(
    source: CohortInput | TrackInput,
    *,
    method: RegionMethod = DEFAULT_METHOD,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> BaselineResult:
    """Remove broad changes, so that focal ones stand out.

    Parameters
    ----------
    source
        A cohort for the calibrated method, and the track of ``scan_genome`` for the published one.
    options
        How to read ``source`` if it names files.
    """
    context = StepContext(options, progress)
    levelled = validate_method(method).remove_baseline(source, context)
    return BaselineResult(
        parameters=method, levelled=levelled, diagnostics=context.log.entries, inputs=identify_inputs(source=source)
    )


def scan_genome(
    cohort: CohortInput,
    *,
    method: RegionMethod = DEFAULT_METHOD,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> ScanResult:
    """Score every position for recurrent change.

    Parameters
    ----------
    cohort
        The focal cohort of ``subtract_baseline`` for the calibrated method, and the original for the published one.
    options
        How to read ``cohort`` if it names files.
    """
    context = StepContext(options, progress)
    track = validate_method(method).scan_genome(cohort, context)
    return ScanResult(
        parameters=method, track=track, diagnostics=context.log.entries, inputs=identify_inputs(cohort=cohort)
    )


def call_recurrent_regions(
    track: TrackInput,
    cohort: CohortInput,
    *,
    method: RegionMethod = DEFAULT_METHOD,
    genes: GeneInput = None,
    atlas: AtlasOptions = DEFAULT_ATLAS,
    cutoffs: Cutoffs = DEFAULT_CUTOFFS,
    seed: int = 0,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> CallResult:
    """Find the recurrent regions in a track, their carriers, and the changes of whole arms.

    Parameters
    ----------
    track, cohort
        The track, and the cohort that was scanned for it.
    genes
        Gene models for the calibrated method; by default those built in.
    atlas
        Whether the built-in atlas is used, and which of its studies are left out.
    cutoffs
        The log2 thresholds of calls.
    options
        How to read ``cohort`` if it names files.
    """
    validate_range("seed", seed, 0)
    context = StepContext(options, progress, atlas=atlas)
    detection = validate_method(method).call_regions(track, cohort, genes, seed=seed, context=context)
    inputs = identify_inputs(track=track, cohort=cohort, genes=genes)
    return call_carriers(
        detection, CallParameters(method, cutoffs, seed), diagnostics=context.log.entries, inputs=inputs
    )


def call_carriers(detection: Detection, parameters: CallParameters, **provenance: Any) -> CallResult:
    """Count the carriers of each detected region and of each arm. ``provenance`` has further fields of the result."""
    cohort, carriers = detection.cohort, detection.carrier_cohort
    tumours = cohort.tumours
    thresholds = sample_thresholds(
        cohort.samples[cohort.samples["sample"].isin(tumours["sample"].unique())], parameters.cutoffs
    )
    regions, calls = find_carriers(
        detection.regions, carriers.tumours, thresholds, any_length=not carriers.is_focal, cohort=carriers
    )
    arms = call_arms(tumours, cohort.genome, thresholds)
    return CallResult(
        parameters=parameters,
        detection=detection,
        regions=_round_as_written(regions),
        calls=calls,
        arms=arms,
        **provenance,
    )


def write_step_output(output: Cohort | Track, path: Path) -> None:
    """Write the one file that ``subtract_baseline`` or ``scan_genome`` gives."""
    if isinstance(output, Cohort):
        write_cohort(output, path)
    else:
        write_track(output, path)


def _round_as_written(table: pd.DataFrame) -> pd.DataFrame:
    """Round to the digits of the file, so that annotation gives the same result from memory as from the file."""
    columns = table.select_dtypes(float)
    return table.assign(**{name: table[name].map(FLOAT_FORMAT.__mod__).astype(float) for name in columns})


@write_files.register
def _write_baseline(result: BaselineResult, directory: Path) -> None:
    write_step_output(
        result.levelled, directory / ("focal.seg" if isinstance(result.levelled, Cohort) else "entropy.tsv")
    )


@write_files.register
def _write_scan(result: ScanResult, directory: Path) -> None:
    write_track(result.track, directory / "entropy.tsv")


@write_files.register
def _write_call(result: CallResult, directory: Path) -> None:
    write_tables({"regions": result.regions, "arms": result.arms}, directory)
    write_matrix(result.calls, directory / "calls.tsv", decimals=0)


describe_result.register(CallResult, describe_call)
