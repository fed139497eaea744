"""Quality checks of a cohort's samples."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from cnscape.api.cohort_input import CohortInput, load_cohort
from cnscape.api.output import describe_result, draw_figures
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.patients.pairs import read_pairs
from cnscape.profiles.qc.check import check_cohort
from cnscape.reporting.qc import describe_quality
from cnscape.results.qc import QualityResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_samples(
    cohort: CohortInput,
    *,
    pairs: str | Path | None = None,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> QualityResult:
    """Flag noisy, flat and duplicate samples, and normals that are swapped, contaminated or mismatched.

    Parameters
    ----------
    cohort, options
        A ``Cohort``, or segments or probes and how to read them.
    pairs
        A table with the columns ``tumour`` and ``normal``. By default, samples are paired by their ids.
    """
    loaded = load_cohort(cohort, options=options, min_tumours=0, focal=None, progress=progress)
    log, normal_of = DiagnosticLog(), None
    log.add(*loaded.notes)
    if pairs:
        normal_of, note = read_pairs(Path(pairs), loaded.samples["sample"])
        log.add(note, parameter="pairs")
    checks = check_cohort(loaded, normal_of=normal_of)
    if checks.samples["noise"].isna().all():
        log.add("Noise is not known: it needs probes, or segments written by `segment()`.")
    if checks.pairs.empty:
        log.add("No tumour has a matched normal, so swaps were not checked. See `normals` and `pairs`.")
    inputs = identify_inputs(cohort=cohort, pairs=pairs, normals=options and options.normals)
    return QualityResult(**vars(checks), build=loaded.genome.name, diagnostics=log.entries, inputs=inputs)


describe_result.register(QualityResult, describe_quality)


@draw_figures.register(QualityResult)
def _draw_figures(result: QualityResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import qc

    return qc.draw_figures(result.get_tables(), {})
