"""Scores of each tumour's genome."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cnscape.api.cohort_input import CohortInput, load_cohort
from cnscape.api.output import describe_result, draw_figures, write_files, write_tables
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.write import write_matrix
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs, sample_thresholds
from cnscape.profiles.scores.classes import count_segment_classes
from cnscape.profiles.scores.table import compute_scores
from cnscape.reporting.scores import describe_scores
from cnscape.results.scores import ScoreResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def score_tumours(
    cohort: CohortInput,
    *,
    cutoffs: Cutoffs = DEFAULT_CUTOFFS,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> ScoreResult:
    """Score each tumour's aneuploidy and, with alleles, its LOH, genome doubling, HRD scars and segment classes.

    Parameters
    ----------
    cohort, options
        One tumour or more: a ``Cohort``, or files and how to read them.
    cutoffs
        The log2 thresholds of the altered fraction.
    """
    loaded, log = load_cohort(cohort, options=options, progress=progress), DiagnosticLog()
    log.add(*loaded.notes)
    return replace(
        compute_cohort_scores(loaded, cutoffs), diagnostics=log.entries, inputs=identify_inputs(cohort=cohort)
    )


def compute_cohort_scores(cohort: Cohort, cutoffs: Cutoffs) -> ScoreResult:
    """``score_tumours`` for a loaded cohort."""
    scores = compute_scores(cohort, sample_thresholds(cohort.samples, cutoffs))
    cn48 = count_segment_classes(cohort.tumours.dropna(subset=["major_cn", "minor_cn"])) if cohort.has_alleles else None
    return ScoreResult(parameters=cutoffs, build=cohort.genome.name, scores=scores, cn48=cn48)


@write_files.register
def _write_scores(result: ScoreResult, directory: Path) -> None:
    write_tables({"scores": result.scores}, directory)
    if result.cn48 is not None:
        write_matrix(result.cn48, directory / "cn48.tsv", decimals=0)


@draw_figures.register(ScoreResult)
def _draw_scores(result: ScoreResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import scores

    return scores.draw_figures(result.get_tables(), {})


describe_result.register(ScoreResult, describe_scores)
