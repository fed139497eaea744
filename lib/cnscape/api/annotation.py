"""Add genes, cytobands and a class to recurrent regions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.api.atlas import DEFAULT_ATLAS, AtlasOptions, check_cancer_genes, load_cancer_genes
from cnscape.api.cohort_input import CohortInput
from cnscape.api.methods import create_method
from cnscape.api.methods.protocol import MIN_TUMOURS, RegionMethod, StepContext, make_focal_cohort
from cnscape.api.output import describe_result, write_files, write_tables
from cnscape.api.reference_input import KnownVariantsInput, TableInput, load_genes, load_known_variants, load_segdups
from cnscape.callbacks import Note, Progress, discard_note
from cnscape.errors import InputError, validate_range
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.cytobands import format_band_names
from cnscape.genome.validation import validate_intervals
from cnscape.io.bed import write_regions_bed
from cnscape.io.builtin import load_builtin_segdups, load_builtin_variants, load_immune_loci
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.io.results import detect_region_method, read_regions
from cnscape.profiles.cohort import Cohort, select_used_samples
from cnscape.profiles.levels import Cutoffs, sample_thresholds
from cnscape.recurrence.annotation.annotate import annotate_regions, compute_covered_fraction
from cnscape.recurrence.annotation.cancer_genes import mark_cancer_genes
from cnscape.recurrence.annotation.germline_evidence import GermlineEvidence
from cnscape.recurrence.atlas.annotation import annotate_with_atlas
from cnscape.recurrence.carriers import find_carriers, restore_baseline
from cnscape.reporting import annotation as text
from cnscape.reporting.atlas import describe_atlas_annotation
from cnscape.results.annotation import AnnotationParameters, AnnotationResult
from cnscape.results.base import Description, InputIdentity


def annotate_recurrent_regions(
    regions: TableInput,
    cohort: CohortInput,
    *,
    genes: TableInput | None = None,
    known_cnv: KnownVariantsInput = (),
    segdups: TableInput | None = None,
    no_builtin_cnv: bool = False,
    germline_rule: str = "evidence",
    cancer_genes: TableInput | None = None,
    atlas: AtlasOptions = DEFAULT_ATLAS,
    seed: int = 0,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> AnnotationResult:
    """Classify regions and rank their genes. No region is dropped or moved.

    Parameters
    ----------
    regions
        From ``call_recurrent_regions``, or any table of ``chrom start end direction``.
    cohort
        The cohort in which the regions were found, original or focal.
    genes, segdups
        Gene models and segmental duplications, in place of the built-in ones.
    known_cnv, no_builtin_cnv
        Catalogues of inherited variants, in addition to the built-in one unless that is switched off.
    germline_rule
        ``evidence`` is the classifier; ``overlap`` is the 50% rule of Freire et al. (2008).
    cancer_genes
        The known cancer genes to mark instead of the built-in list: ``gene``, and optionally ``direction``.
    atlas
        Whether the built-in atlas is used, and which of its studies are left out.
    options
        How to read ``cohort`` if it names files.
    """
    validate_range("seed", seed, 0)
    context = StepContext(options, progress, atlas=atlas)
    focal = make_focal_cohort(context.load_cohort(cohort, focal=None, min_tumours=1))
    if isinstance(regions, pd.DataFrame):
        validate_intervals(regions, parameter="regions", genome=focal.genome)
        name, table = "`regions`", regions
    else:
        name, table = str(regions), read_regions(regions, focal.genome)
    if "direction" not in table:
        raise InputError(
            f"{name} has no column 'direction'. Add one of gain or loss, or use `call()`.", parameter="regions"
        )
    _validate_carriers(table, focal, name)
    method = create_method(detect_region_method(table), vars(options or ReadOptions()))
    return annotate_detected_regions(
        table,
        focal,
        load_genes(genes, focal.genome, note=context.log.add),
        load_catalogues(focal.genome, known_cnv, segdups, no_builtin_cnv=no_builtin_cnv, note=context.log.add),
        AnnotationParameters(germline_rule, seed),
        method=method,
        context=context,
        cancer_genes=cancer_genes,
        inputs=identify_inputs(
            regions=regions, cohort=cohort, genes=genes, known_cnv=known_cnv, segdups=segdups, cancer_genes=cancer_genes
        ),
    )


def load_catalogues(
    genome: Genome,
    known_cnv: KnownVariantsInput = (),
    segdups: TableInput | None = None,
    *,
    no_builtin_cnv: bool = False,
    note: Note = discard_note,
) -> GermlineEvidence:
    """The given and the built-in catalogues, without the evidence from normals."""
    known, duplications = load_known_variants(known_cnv, genome, note=note), load_segdups(segdups, genome, note=note)
    if genome.name not in BUILDS:
        return GermlineEvidence(known=known, segdups=duplications)
    builtin = None if no_builtin_cnv else load_builtin_variants(genome.name)
    return GermlineEvidence(
        known=known if builtin is None else pd.concat([builtin, known], ignore_index=True),
        segdups=load_builtin_segdups(genome.name) if duplications is None else duplications,
        builtin_variants=builtin,
        immune_loci=load_immune_loci(genome.name),
    )


def annotate_detected_regions(
    regions: pd.DataFrame,
    focal: Cohort,
    genes: pd.DataFrame,
    catalogues: GermlineEvidence,
    parameters: AnnotationParameters,
    *,
    method: RegionMethod,
    context: StepContext,
    inputs: tuple[InputIdentity, ...] = (),
    weighted: pd.DataFrame | None = None,
    cancer_genes: TableInput | None = None,
) -> AnnotationResult:
    """``annotate_recurrent_regions`` on loaded inputs. ``method`` scans the cohort's normals."""
    normals, evidence, normal_regions = focal.normals, catalogues, None
    if len(normals):
        is_scanned = normals["sample"].nunique() >= MIN_TUMOURS
        peaks = (
            method.find_normal_regions(restore_baseline(normals), focal.genome, seed=parameters.seed)
            if is_scanned
            else normals[["chrom", "start", "end"]].head(0).assign(direction="")
        )
        fraction = compute_covered_fraction(peaks, catalogues.known)
        normal_regions = peaks.assign(
            cytoband=format_band_names(peaks, focal.genome),
            known_cnv_fraction=fraction,
            catalogued=np.nan if catalogues.known is None else fraction > 0.5,
        )
        context.log.add(
            text.describe_normal_regions(normal_regions)
            if is_scanned
            else f"With fewer than {MIN_TUMOURS} normals, they were compared with the regions but not scanned."
        )
        evidence = replace(catalogues, normals=normals, normal_regions=normal_regions if is_scanned else None)
    annotated, region_genes = annotate_regions(
        regions,
        focal.tumours,
        focal.genome,
        genes,
        evidence,
        rule=parameters.germline_rule,
        cohort=focal,
        weighted=weighted,
    )
    atlas, known = context.load_atlas(focal), load_cancer_genes(cancer_genes, focal.genome)
    if cancer_genes is not None:
        context.log.add(*check_cancer_genes(known, genes))
    annotated, region_genes = mark_cancer_genes(*annotate_with_atlas(annotated, region_genes, atlas), known)
    annotated["evidence"] = annotated.pop("evidence")  # The longest column is the last.
    return AnnotationResult(
        parameters=parameters, diagnostics=context.log.entries, inputs=inputs, regions=annotated,
        region_genes=region_genes, normal_regions=normal_regions, evidence=evidence, build=focal.genome.name,
        method_name=method.name, atlas=atlas, tumour_count=len(select_used_samples(focal.samples, "tumour")),
    )  # fmt: skip


def _validate_carriers(regions: pd.DataFrame, focal: Cohort, name: str) -> None:
    """Refuse a cohort that lacks the carriers that ``call`` counted, since every region would pass for somatic."""
    if not {"q", "n_carriers"} <= set(regions.select_dtypes("number")):
        return
    recounted, _ = find_carriers(regions, focal.tumours, sample_thresholds(focal.samples, Cutoffs(shallow_log2=0.1)))
    short_count = (2 * recounted["n_carriers"].to_numpy() < regions["n_carriers"].to_numpy()).sum()
    if 2 * short_count > len(regions):
        raise InputError(
            f"{name} was not called from this cohort: {short_count:,} of {len(regions):,} regions lack half of their "
            "carriers here. Give `cohort` the cohort in which they were found, or remove the column n_carriers."
        )


@describe_result.register
def _describe_annotation(result: AnnotationResult) -> Description:
    findings = text.describe_findings(result.regions, result.evidence)
    methods = text.describe_method(result.parameters.germline_rule, result.evidence, has_atlas=result.atlas is not None)
    atlas = describe_atlas_annotation(result.regions, result.atlas)
    return Description((*findings, *atlas.findings), f"{methods} {atlas.methods}")


@write_files.register
def _write_annotation(result: AnnotationResult, directory: Path) -> None:
    write_tables(result.get_tables(), directory)
    write_regions_bed(result.regions, directory / "regions.bed")
