"""The main job: from a cohort to annotated regions of recurrent change, a gene matrix and a report."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cnscape.api.annotation import annotate_detected_regions, load_catalogues
from cnscape.api.atlas import DEFAULT_ATLAS, AtlasOptions, compare_with_study, resolve_study
from cnscape.api.cohort_input import CohortInput
from cnscape.api.loh import find_loh, write_loh
from cnscape.api.methods import DEFAULT_METHOD
from cnscape.api.methods.protocol import RegionMethod, StepContext, make_focal_cohort, validate_method
from cnscape.api.output import describe_result, draw_figures, write_figures, write_files, write_tables
from cnscape.api.project import project_genes
from cnscape.api.reference_input import KnownVariantsInput, TableInput, load_genes
from cnscape.api.scores import compute_cohort_scores
from cnscape.api.steps import call_carriers
from cnscape.api.stored_run import convert_to_stored_run, read_run
from cnscape.callbacks import Progress
from cnscape.errors import validate_choice, validate_range
from cnscape.genes.windows import ProjectionSettings
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.seg import write_cohort
from cnscape.io.tracks import write_track
from cnscape.io.write import write_matrix
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs, sample_thresholds
from cnscape.profiles.quality import compute_sample_quality
from cnscape.recurrence.annotation.annotate import RULES
from cnscape.reporting.regions import describe_run
from cnscape.results.annotation import AnnotationParameters
from cnscape.results.regions import CallParameters, RegionParameters, RegionResult
from cnscape.results.stored import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def find_recurrent_regions(
    cohort: CohortInput,
    *,
    method: RegionMethod = DEFAULT_METHOD,
    genes: TableInput | None = None,
    known_cnv: KnownVariantsInput = (),
    segdups: TableInput | None = None,
    no_builtin_cnv: bool = False,
    germline_rule: str = "evidence",
    cancer_genes: TableInput | None = None,
    atlas: AtlasOptions = DEFAULT_ATLAS,
    atlas_study: str | None = None,
    projection: ProjectionSettings | None = None,
    cutoffs: Cutoffs = DEFAULT_CUTOFFS,
    seed: int = 0,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> RegionResult:
    """Find the regions that a cohort gains or loses more often than chance explains, with their genes and carriers.

    Parameters
    ----------
    cohort
        At least 5 tumours: from ``read_cohort``, or anything that it reads. Its normals serve as germline evidence.
    method
        ``CalibratedMethod`` or ``PublishedMethod``, with its settings.
    genes, known_cnv, segdups, no_builtin_cnv, germline_rule, cancer_genes, atlas
        As in ``annotate_recurrent_regions``.
    atlas_study
        A study of the atlas, such as ``"gbm"``, against which arms and regions are tested.
    projection
        How segments are summarised by gene.
    cutoffs
        The log2 thresholds of calls.
    seed
        Seeds the published method's bootstrap. The calibrated method draws nothing.
    options
        How to read ``cohort`` if it names files.
    """
    validate_method(method)
    validate_range("seed", seed, 0)
    validate_choice("germline_rule", germline_rule, RULES)
    study = None if atlas_study is None else resolve_study(atlas_study, "atlas_study")
    context = StepContext(options, progress, atlas=atlas)
    loaded = context.load_cohort(cohort)
    gene_models = load_genes(genes, loaded.genome, note=context.log.add)
    catalogues = load_catalogues(loaded.genome, known_cnv, segdups, no_builtin_cnv=no_builtin_cnv, note=context.log.add)
    gene_matrix = project_genes(
        loaded, genes=gene_models, cutoffs=cutoffs, progress=progress, **asdict(projection or ProjectionSettings())
    )
    context.log.add(*gene_matrix.diagnostics)
    detection = method.detect_regions(loaded, gene_models, seed=seed, context=context)
    call = call_carriers(detection, CallParameters(method, cutoffs, seed))
    annotation = annotate_detected_regions(
        call.regions,
        detection.cohort if detection.cohort.is_focal else make_focal_cohort(loaded),
        gene_models,
        catalogues,
        AnnotationParameters(germline_rule, seed),
        method=method,
        context=context,
        weighted=detection.weighted,
        cancer_genes=cancer_genes,
    )
    thresholds = sample_thresholds(loaded.samples, cutoffs)
    quality = compute_sample_quality(loaded.segments, thresholds).join(thresholds.add_suffix("_log2"))
    return RegionResult(
        parameters=RegionParameters(call.parameters, annotation.parameters, gene_matrix.parameters),
        diagnostics=context.log.entries,
        inputs=identify_inputs(
            cohort=cohort, genes=genes, known_cnv=known_cnv, segdups=segdups, cancer_genes=cancer_genes
        ),
        cohort=loaded,
        samples=loaded.samples.join(quality, on="sample"),
        thresholds=thresholds,
        genes=gene_models,
        call=call,
        annotation=annotation,
        gene_matrix=gene_matrix,
        comparison=compare_with_study(loaded, thresholds, annotation.regions, call.arms, study) if study else None,
        scores=compute_cohort_scores(loaded, cutoffs),
        loh=find_loh(loaded, thresholds, call.arms, annotation.regions, gene_models) if loaded.has_alleles else None,
    )


@write_files.register
def _write_run(result: RegionResult, directory: Path) -> None:
    write_cohort(result.cohort, directory / "cohort.seg")
    if (scanned := result.call.detection.cohort).is_focal:
        write_cohort(scanned, directory / "focal.seg")
    write_track(result.track, directory / "entropy.tsv")
    write_matrix(result.calls, directory / "calls.tsv", decimals=0)
    write_tables({"samples": result.samples, "arms": result.arms}, directory)
    if any(item.parameter == "genes" for item in result.inputs):
        write_tables({"genes": result.genes}, directory)
    for step in (result.annotation, result.gene_matrix, result.scores):
        write_files(step, directory)
    if result.comparison:
        write_tables({"atlas_comparison": result.comparison.tests}, directory)
    if result.loh:
        write_loh(result.loh, directory)


@draw_figures.register(RegionResult)
def _draw_run(result: RegionResult) -> Mapping[str, Figure]:
    from cnscape.api.report import draw_run_figures

    return draw_run_figures(read_run(result))


@write_figures.register
def _write_run_report(result: RegionResult, summary: Summary, directory: Path) -> None:
    from cnscape.api.report import write_run_report

    write_run_report(replace(convert_to_stored_run(result, summary), directory=directory), directory)


describe_result.register(RegionResult, describe_run)
