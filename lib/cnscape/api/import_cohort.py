"""Convert any caller's output to one cleaned cohort."""

from pathlib import Path

from cnscape.api.output import describe_result, write_files, write_tables
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.inputs import Sources, format_sources
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.seg import write_cohort
from cnscape.profiles.ids import format_ids
from cnscape.reporting.import_cohort import describe_import
from cnscape.results.import_cohort import ImportResult


def import_cohort(
    files: Sources, *, options: ReadOptions | None = None, progress: Progress | None = None
) -> ImportResult:
    """Read and clean a cohort, which may have no tumours. ``write_results`` writes ``clean.seg`` and ``samples.tsv``.

    Parameters
    ----------
    files
        A file, directory or archive, a sequence of them, or a DataFrame, as for ``read_cohort``.
    options
        The genome, the scale, the normals and the other settings of the command line.
    """
    cohort, log = read_cohort(files, options=options, min_tumours=0, progress=progress), DiagnosticLog()
    if not cohort.samples["used"].any():
        reasons = format_ids((f"{row.sample} ({row.reason})" for row in cohort.samples.itertuples()), 2)
        raise InputError(
            f"{format_sources(files)} has no usable segment. Left out: {reasons}. Check that each sample has its own "
            "id, in a column or as its file's name."
        )
    log.add(*cohort.notes)
    return ImportResult(cohort=cohort, diagnostics=log.entries, inputs=identify_inputs(files=files))


describe_result.register(ImportResult, describe_import)


@write_files.register
def _write_import(result: ImportResult, directory: Path) -> None:
    write_cohort(result.cohort, directory / "clean.seg")
    write_tables(result.get_tables(), directory)
