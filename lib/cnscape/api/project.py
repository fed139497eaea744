"""Project copy number onto genes."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from cnscape.api.cohort_input import CohortInput, load_cohort, load_profiles
from cnscape.api.output import describe_result, write_files, write_tables
from cnscape.api.reference_input import TableInput, load_genes
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.projection import count_unmeasured_genes, find_breakpoints
from cnscape.genes.windows import ProjectionSettings
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.write import write_matrix
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.ids import format_count
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs, sample_thresholds
from cnscape.profiles.values import count_samples
from cnscape.reporting.calls import describe_thresholds
from cnscape.reporting.project import describe_projection
from cnscape.results.project import DECIMALS, GeneMatrixResult


def project_genes(
    cohort: CohortInput,
    *,
    genes: TableInput | None = None,
    window: str = "paper",
    summary: str = "mean",
    flank_bp: int | None = None,
    min_probes: int | None = None,
    cutoffs: Cutoffs = DEFAULT_CUTOFFS,
    segment_probes: bool = True,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> GeneMatrixResult:
    """Compute each gene's log2 ratio and call in each tumour.

    Parameters
    ----------
    cohort
        A ``Cohort``, a frame of segments, or files of segments or probes, which are read with ``options``.
    genes
        Gene models; by default the built-in RefSeq genes of the cohort's build.
    window, summary, flank_bp, min_probes
        See ``genes.windows.ProjectionSettings``.
    cutoffs
        The log2 thresholds of the calls, for tumours of unknown purity.
    segment_probes
        Whether to segment probes, as the calls and the breakpoints require. The log2 ratios use the probes as given.
    """
    settings = ProjectionSettings(window, summary, flank_bp, min_probes)
    source = load_profiles(cohort, options=options, progress=progress)
    segmented = source if isinstance(source, Cohort) else None
    if segment_probes and not segmented:
        segmented = load_cohort(cohort, options=options, progress=progress)
    profiles = source.tumours if isinstance(source, Cohort) else source.values
    samples = (segmented or source).samples
    log = DiagnosticLog()
    log.add(*(source.notes if source is not cohort else ()))
    all_genes = load_genes(genes, source.genome, note=log.add)
    rows = all_genes[~all_genes["chrom"].isin({"X", "Y"} - set(profiles["chrom"].unique()))]
    unmeasured_count = count_unmeasured_genes(profiles, rows, settings)
    if unmeasured_count == len(rows):
        raise InputError("No gene has any data in its window. Check that `genes` and the cohort are of one build.")
    log.add(
        f"The gene matrix has {format_count(len(rows), 'gene')} and {format_count(count_samples(profiles), 'tumour')}."
    )
    if unmeasured_count:
        log.add(f"There is no data in any tumour for {format_count(unmeasured_count, 'gene')}, whose rows are NA.")
    if omitted_count := len(all_genes) - len(rows):
        log.add(f"Left out {format_count(omitted_count, 'gene')} on sex chromosomes that are not analysed.")
    thresholds = sample_thresholds(samples, cutoffs)
    steps = find_breakpoints(segmented.tumours, rows, thresholds) if segmented else None
    if steps is not None:
        log.add(f"A breakpoint lies inside {format_count(steps['gene'].nunique(), 'gene')} in at least one tumour.")
    return GeneMatrixResult(
        parameters=settings, diagnostics=log.entries, inputs=identify_inputs(cohort=cohort, genes=genes),
        profiles=profiles, genes=rows, thresholds=thresholds, cohort=segmented, breakpoints=steps,
        threshold_description=describe_thresholds(samples, cutoffs),
    )  # fmt: skip


def write_gene_matrices(result: GeneMatrixResult, log2_path: Path, calls_path: Path | None = None) -> None:
    """Write the log2 ratios and, given ``calls_path``, the calls, holding one block of rows in memory at a time."""
    _write_blocks(result.iterate_log2(), log2_path, DECIMALS)
    if calls_path:
        _write_blocks(result.iterate_calls(), calls_path, 0)


def _write_blocks(blocks: Iterable[pd.DataFrame], path: Path, decimals: int) -> None:
    for index, block in enumerate(blocks):
        write_matrix(block, path, decimals=decimals, append=index > 0)


@write_files.register
def _write_projection(result: GeneMatrixResult, directory: Path) -> None:
    write_gene_matrices(result, directory / "cnar.tsv", directory / "gene_calls.tsv")
    write_tables(result.get_tables(), directory)


describe_result.register(GeneMatrixResult, describe_projection)
