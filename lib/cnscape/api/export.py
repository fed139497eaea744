"""Convert a result to the formats of other programs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cnscape.api.metadata import load_groups, load_subset
from cnscape.api.output import describe_result, write_files
from cnscape.api.reference_input import load_genes, load_genome
from cnscape.api.stored_run import read_run
from cnscape.api.table_input import load_numeric_table
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_choice
from cnscape.io.export.cbioportal import check_study, write_study
from cnscape.io.export.gct import write_cls, write_gct
from cnscape.io.export.gistic import write_gistic
from cnscape.io.export.source import ExportSource
from cnscape.io.export.spreadsheet import select_sheets, write_workbook
from cnscape.io.export.tracks import write_tracks
from cnscape.io.identity import identify_inputs
from cnscape.io.results import read_stored_result
from cnscape.profiles.ids import format_count, format_ids
from cnscape.recurrence.tracks import EvidenceTrack
from cnscape.results.base import Description
from cnscape.results.consistency import validate_region_calls, validate_same_samples
from cnscape.results.export import FORMATS, ExportParameters, ExportResult
from cnscape.results.metadata import SampleMetadata, TableInput, convert_to_names
from cnscape.results.regions import RegionResult
from cnscape.results.run import StoredRun
from cnscape.results.stored import StoredResult

_RUN_TABLES = {"gistic2": ("cnar", "gene_calls", "arms"), "cbioportal": ("cnar", "gene_calls"), "bed": ()}


def export_results(
    result: TableInput | RegionResult | StoredResult, *, format: Sequence[str], all_regions: bool = False,
    study_id: str = "cnscape_study", cancer_type: str = "mixed", metadata: SampleMetadata | None = None,
    build: str | None = None, cytobands: str | Path | None = None, chrom_sizes: str | Path | None = None,
    genes: TableInput | None = None,
) -> ExportResult:  # fmt: skip
    """Prepare a result for other programs. ``write_results`` writes the files.

    Parameters
    ----------
    result
        A run or its directory. For ``xlsx`` it may be the directory of any analysis, and for ``gct`` any matrix.
    format
        One or more of ``gistic2``, ``cbioportal``, ``gct``, ``bed`` and ``xlsx``.
    all_regions
        Also export the regions that are flagged as germline or artefact.
    study_id, cancer_type
        The study's identifier and its OncoTree code in cBioPortal.
    metadata
        The groups of the CLS file.
    build, cytobands, chrom_sizes, genes
        The genome and gene models, where they are not built in.
    """
    metadata, log = metadata or SampleMetadata(), DiagnosticLog()
    parameters = ExportParameters(
        format=convert_to_names(format), all_regions=all_regions, study_id=study_id, cancer_type=cancer_type,
        metadata=metadata,
    )  # fmt: skip
    _validate_parameters(parameters)
    formats = set(parameters.format)
    export = ExportResult(parameters=parameters, inputs=identify_inputs(result=result, **metadata.get_inputs()))
    result = read_run(result) if isinstance(result, RegionResult) else result
    if isinstance(result, pd.DataFrame) or (not isinstance(result, StoredResult) and Path(result).is_file()):
        if formats != {"gct"}:
            raise InputError("`result` is one table, and only gct is made from one. Give the directory of a result.")
        return replace(_add_matrix(export, load_numeric_table(result, "result", log.add), log), diagnostics=log.entries)
    stored = result if isinstance(result, StoredResult) else read_stored_result(result)
    if formats & _RUN_TABLES.keys():
        if not isinstance(result, StoredResult):
            stored = read_run(result, genome=load_genome(build, cytobands=cytobands, chrom_sizes=chrom_sizes))
        if not isinstance(stored, StoredRun):
            raise InputError("`result` must be a run for these formats. Give its directory.")
        export = replace(export, run=_prepare_run(stored, parameters, genes, log))
    if "gct" in formats:
        export = _add_matrix(export, _require_table(stored, "cnar"), log)
    if "xlsx" in formats:
        if "regions" in stored.tables and "calls" in stored.tables:
            source = f"In {stored.name}, calls.tsv and regions.tsv"
            validate_region_calls(stored.tables["regions"], stored.tables["calls"], source=source)
        export = replace(export, sheets=select_sheets(stored.tables, note=log.add))
        if not export.sheets:
            raise InputError(f"{stored.name} has no table for a workbook. Give the directory of an analysis.")
    return replace(export, diagnostics=log.entries)


@describe_result.register(ExportResult)
def _describe_export(result: ExportResult) -> Description:
    return Description(
        (f"Exported as {', '.join(FORMATS[name] for name in dict.fromkeys(result.parameters.format))}.",)
    )


@write_files.register(ExportResult)
def _write_export(result: ExportResult, directory: Path) -> None:
    parameters = result.parameters
    if result.run:
        source = ExportSource(result.run)
        if "gistic2" in parameters.format:
            write_gistic(source, directory, confidence=result.run.summary.options["confidence"])
        if "cbioportal" in parameters.format:
            write_study(source, directory, study_id=parameters.study_id, cancer_type=parameters.cancer_type.lower())
        if "bed" in parameters.format:
            write_tracks(source, directory)
    if result.matrix is not None:
        write_gct(result.matrix, directory / "matrix.gct")
    if result.labels is not None:
        write_cls(result.labels, directory / "groups.cls")
    if "xlsx" in parameters.format:
        write_workbook(result.sheets, directory / "results.xlsx")


def _validate_parameters(parameters: ExportParameters) -> None:
    metadata = parameters.metadata
    for name in parameters.format or [None]:
        validate_choice("format", name, FORMATS)
    for name in ("study_id", "cancer_type"):
        if not re.fullmatch(r"[A-Za-z0-9_]+", value := getattr(parameters, name)):
            raise InputError(f"`{name}` takes letters, digits and _ only, got {value!r}.")
    if "gct" not in parameters.format and (metadata.has_labels or metadata.clinical is not None or metadata.subset):
        raise InputError(
            "Groups and `subset` apply to the GCT and CLS files only. Add gct to `format`, or leave them out."
        )


def _require_table(stored: StoredResult, stem: str) -> pd.DataFrame:
    if stem not in stored.tables:
        raise InputError(f"{stored.name} lacks {stem}.tsv. Give the whole directory that `run()` wrote.")
    return stored.tables[stem]


def _prepare_run(
    run: StoredRun, parameters: ExportParameters, genes: TableInput | None, log: DiagnosticLog
) -> StoredRun:
    if "gistic2" in parameters.format and not isinstance(run.track, EvidenceTrack):
        raise InputError("GISTIC2's files hold q-values, which the published method lacks. Use the calibrated method.")
    for stem in sorted({stem for name in parameters.format for stem in _RUN_TABLES.get(name, ())}):
        samples = _require_table(run, stem).columns
        samples = samples.intersection(run.calls.columns) if stem == "arms" else samples
        validate_same_samples(samples, run.calls.columns, source=f"In {run.name}, {stem}.tsv and calls.tsv")
    if not parameters.all_regions and (is_flagged := ~run.regions["class"].isin(["somatic", "uncertain"])).any():
        count = format_count(int(is_flagged.sum()), "region")
        log.add(f"Left out {count} flagged as germline or artefact; `all_regions=True` keeps them.")
        run = replace(run, regions=run.regions[~is_flagged])
    uncertain = run.regions.loc[run.regions["class"] == "uncertain", "region"]
    if len(uncertain) and {"gistic2", "cbioportal"} & set(parameters.format):
        log.add(
            f"Regions that may not be somatic are kept, and these formats cannot mark them: {format_ids(uncertain)}."
        )
    if "gistic2" in parameters.format and (genes is not None or run.genes is None):
        run = replace(run, genes=load_genes(genes, run.cohort.genome, required=False, note=log.add))
        if run.genes is None:
            log.add("Genes' bands and counts are NA, since this genome has no built-in genes; give `genes`.")
    if "cbioportal" in parameters.format:
        log.add(*check_study(ExportSource(run)))
    return run


def _add_matrix(export: ExportResult, matrix: pd.DataFrame, log: DiagnosticLog) -> ExportResult:
    metadata, labels = export.parameters.metadata, None
    is_grouped = bool(metadata.levels) or (metadata.clinical is not None and not metadata.subset)
    if groups := load_groups(metadata, matrix.columns, required=is_grouped):
        log.add(*groups.notes)
        labels = groups.labels.sort_values(kind="stable")
        matrix = matrix[labels.index]
    else:
        samples, notes = load_subset(metadata, matrix.columns)
        log.add(*notes)
        matrix = matrix[samples]
    is_measured = matrix.notna().any(axis=1)
    if not is_measured.all():
        log.add(f"Left {format_count(int((~is_measured).sum()), 'gene')} with no value out of the GCT file.")
    return replace(export, matrix=matrix[is_measured], labels=labels)
