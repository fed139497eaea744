"""Test regions, arms or genes against groups, against each other, or against expression."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cnscape.api.circularity import is_clustering_of
from cnscape.api.cohort_pair import CohortTables, load_cohort_pair
from cnscape.api.feature_input import (
    DEFAULT_SHOWN_COUNT,
    Encoding,
    FeatureMatrix,
    describe_untested,
    format_input_name,
    load_feature_matrix,
)
from cnscape.api.metadata import Groups, load_groups, load_tumours
from cnscape.api.output import describe_result, draw_figures
from cnscape.api.pairs import analyse_pairs
from cnscape.api.reference_input import load_genome
from cnscape.api.table_input import load_numeric_table
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.association.differences import MIN_CARRIERS, compare_groups
from cnscape.genes.association.dosage import MIN_SAMPLES, correlate_expression, rank_by_region
from cnscape.genes.association.features import KEYS, format_feature_name, is_event_matrix
from cnscape.genes.confounders import find_confounders
from cnscape.genome.build import Genome
from cnscape.io.identity import identify_inputs
from cnscape.profiles.ids import format_ids, match_ids
from cnscape.profiles.sample_selection import parse_sample_ids
from cnscape.reporting.compare import describe_comparison, format_group_panel
from cnscape.results.compare import CompareParameters, CompareResult
from cnscape.results.consistency import validate_region_genes
from cnscape.results.features import ShownFeature
from cnscape.results.metadata import SampleMetadata, TableInput, convert_to_names

if TYPE_CHECKING:
    from matplotlib.figure import Figure

describe_result.register(CompareResult, describe_comparison)


def compare_features(
    matrix: CohortTables, *, metadata: SampleMetadata | None = None, versus: CohortTables | None = None,
    cohort_names: Sequence[str] = (), independent_groups: bool = False, regions: TableInput | None = None,
    cooccurrence: bool = False, gene_calls: TableInput | None = None, expression: TableInput | None = None,
    features: Sequence[str] = (), deep: bool = False, min_carriers: int = MIN_CARRIERS, show: Sequence[str] = (),
    build: str | None = None, cytobands: str | Path | None = None, chrom_sizes: str | Path | None = None,
    genes: TableInput | None = None, progress: Progress | None = None,
) -> CompareResult:  # fmt: skip
    """Test the rows of a matrix between groups, in pairs, or against expression.

    Parameters
    ----------
    matrix
        Regions, arms or genes by samples. Calls from −2 to 2 are tested as gains and losses, other values as they are.
        It may also be a table of scores or alterations, and with ``versus`` a run.
    metadata
        The groups to compare, and the clinical table.
    versus, cohort_names
        A second cohort, as a run or a table like ``matrix``, to compare with the first; and the names of the two.
    independent_groups
        State that a table of clusters was made from other data than this copy number, so that it can be tested.
    regions, gene_calls
        Those of the same run; by default those in the directory of ``matrix``. The gene calls show whether one event
        spans two regions of a chromosome.
    cooccurrence
        Test every pair of changes. This is the default if there are neither groups nor ``expression``.
    expression
        Genes by samples, to correlate with a gene matrix.
    features, show
        The only rows to test, and the rows to draw; by default all, and the strongest. A gene names its regions.
    deep
        Count only calls of ±2.
    min_carriers
        The minimum number of tumours with a change, and without it, for a test.
    build, cytobands, chrom_sizes, genes
        The genome and gene models, which locate genes that are tested in pairs.
    """
    metadata, log = metadata or SampleMetadata(), DiagnosticLog()
    inputs = identify_inputs(
        matrix=matrix, versus=versus, regions=regions, gene_calls=gene_calls, expression=expression,
        **metadata.get_inputs(),
    )  # fmt: skip
    parameters = CompareParameters(
        metadata=metadata, features=convert_to_names(features), show=convert_to_names(show), deep=deep,
        min_carriers=min_carriers, independent_groups=independent_groups, cohort_names=convert_to_names(cohort_names),
    )  # fmt: skip
    genome = load_genome(build, cytobands=cytobands, chrom_sizes=chrom_sizes)
    if versus is not None:
        if (
            cooccurrence
            or metadata.has_labels
            or metadata.levels
            or any(item is not None for item in (expression, regions, gene_calls))
        ):
            raise InputError("`versus` makes the two cohorts the groups. Test other groups, pairs or expression apart.")
        result = _compare_cohorts([matrix, versus], parameters, genome, log, progress)
        return replace(result, diagnostics=log.entries, inputs=inputs)
    if cohort_names or not isinstance(matrix, str | Path | pd.DataFrame):
        raise InputError("A whole run and `cohort_names` are for two cohorts. Give `versus`, or one table of the run.")
    whole = load_feature_matrix(matrix, regions, log.add)
    loaded, samples = whole.select_rows(parameters.features), whole.values.columns
    groups = load_groups(metadata, samples, required=bool(metadata.levels))
    is_unspecified = not (groups or cooccurrence) and expression is None
    if metadata.clinical is not None and is_unspecified and not metadata.subset:
        raise InputError("Say what to compare in `clinical`: `group_column`, or `short_days` and `long_days`.")
    cooccurrence = cooccurrence or is_unspecified
    if cooccurrence and (loaded.row_kind == "pathway" or loaded.encoding in (Encoding.VALUES, Encoding.LOH)):
        raise InputError(
            f"Co-occurrence takes calls, such as calls.tsv or arms.tsv, and {format_input_name(matrix, 'matrix')} "
            "holds other values. With those, give `groups`, `clinical` or `expression`."
        )
    if gene_calls is not None and not (cooccurrence and loaded.row_kind != "arm"):
        raise InputError("`gene_calls` serves pairs of regions or genes. Add `cooccurrence=True`, or leave it out.")
    result = CompareResult(parameters=parameters, row_kind=loaded.row_kind, samples=tuple(sorted(samples)))
    rows = loaded.build_features(parameters, log.add, samples) if groups or cooccurrence else None
    if groups and rows is not None:
        result = replace(
            result, is_circular=is_clustering_of(metadata.groups, matrix, independent_groups=independent_groups)
        )
        result = _add_differences(result, loaded, rows, groups, log, progress)
    if cooccurrence or expression is not None:
        tumours, notes = load_tumours(metadata, samples)
        log.add(*(note for note in notes if not groups or note not in groups.notes))
        if cooccurrence and rows is not None:
            pairs = analyse_pairs(
                whole, rows[tumours], parameters, gene_calls=gene_calls, genes=genes, genome=genome, note=log.add,
                progress=progress,
            )  # fmt: skip
            log.add(*describe_untested(pairs, "pairs on one chromosome, which can be one change"))
            result = replace(result, pairs=pairs, pair_sample_count=len(tumours))
        if expression is not None:
            result = _add_expression(result, loaded, tumours, expression, log)
    return replace(result, diagnostics=log.entries, inputs=inputs)


@draw_figures.register(CompareResult)
def _draw_figures(result: CompareResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import compare

    return compare.draw_figures(result.get_tables(), result.get_statistics())


def _compare_cohorts(
    cohorts: Sequence[CohortTables], parameters: CompareParameters, genome: Genome | None, log: DiagnosticLog,
    progress: Progress | None,
) -> CompareResult:  # fmt: skip
    whole, labels = load_cohort_pair(cohorts, parameters.cohort_names, genome, log.add)
    loaded, names = whole.select_rows(parameters.features), tuple(labels.unique())
    table = labels.rename("cohort").rename_axis("sample").to_frame()
    groups = load_groups(replace(parameters.metadata, groups=table, levels=names), labels.index)
    result = CompareResult(
        parameters=replace(parameters, cohort_names=names), row_kind=loaded.row_kind,
        samples=tuple(sorted(labels.index)), cohort_regions=loaded.regions,
    )  # fmt: skip
    rows = loaded.build_features(parameters, log.add, groups.labels.index)
    return _add_differences(result, loaded, rows, groups, log, progress)


def _add_differences(
    result: CompareResult, matrix: FeatureMatrix, features: pd.DataFrame, groups: Groups, log: DiagnosticLog,
    progress: Progress | None,
) -> CompareResult:  # fmt: skip
    labels, min_carriers, has_events = groups.labels, result.parameters.min_carriers, is_event_matrix(features)
    differences = matrix.insert_loci(compare_groups(features, labels, min_carriers=min_carriers, progress=progress))
    reason = f"where under {min_carriers} tumours differ from the rest" if has_events else "that are constant"
    log.add(*groups.notes, *describe_untested(differences, f"{reason}, or unmeasured in a group"))
    shown = matrix.select_shown(result.parameters.show, features, labels.index, differences)
    deep = result.parameters.deep
    if result.is_circular:
        invalid = differences.columns.intersection(["p", "q", "ci_low", "ci_high"])
        differences[invalid] = np.nan
        shown = [ShownFeature(item.row.mask(item.row.index.isin(invalid)), ()) for item in shown]
        log.add("If the clusters were made from other data than this copy number, set `independent_groups=True`.")
    points = [
        labels.reset_index().assign(
            feature=format_feature_name(item.row, deep=deep),
            value=features.loc[tuple(item.row[KEYS])].reindex(labels.index).to_numpy(),
        )
        for item in shown
    ]
    covariates = groups.covariates
    if matrix.encoding is Encoding.CALLS:
        # The strongest change is excluded: in a short matrix it would by itself appear as a difference in load.
        strongest = pd.MultiIndex.from_frame(differences[KEYS].head(1))
        change_counts = sum(row == 1 for row in features.to_numpy()) - features.loc[strongest].sum()
        covariates = covariates.assign(**{"the number of other changes per tumour": change_counts})
    sizes = labels.value_counts(sort=False).to_dict()
    return replace(
        result, differences=differences, confounders=find_confounders(labels, covariates), group_sizes=sizes,
        group_points=pd.concat(points or [pd.DataFrame()]).reindex(columns=["feature", "sample", "group", "value"]),
        has_events=has_events, shown=tuple(shown),
        panels=tuple(format_group_panel(item.row, len(sizes), deep=deep) for item in shown),
    )  # fmt: skip


def _add_expression(
    result: CompareResult, matrix: FeatureMatrix, tumours: pd.Index, expression: TableInput, log: DiagnosticLog
) -> CompareResult:
    if matrix.encoding in (Encoding.ALTERATIONS, Encoding.LOH):
        raise InputError(f"`expression` is set against copy number, not against {matrix.encoding}. Give cnar.tsv.")
    name, levels = format_input_name(expression, "expression"), load_numeric_table(expression, "expression", log.add)
    roles = parse_sample_ids(levels.columns, by_word=False)["role"]
    matches = match_ids(tumours, roles.index[roles == "tumour"])
    if not matches.pairs:
        raise InputError(
            f"No sample of {name} ({format_ids(levels.columns, 3)}) matches one of the matrix "
            f"({format_ids(tumours, 3)}). Use the same ids in both."
        )
    samples = sorted(matches.pairs)
    levels = levels[[matches.pairs[sample] for sample in samples]].set_axis(samples, axis=1)
    copy_number = matrix.values[samples]
    correlations = correlate_expression(copy_number, levels)
    reason = f"genes that are constant or have under {MIN_SAMPLES} patients"
    log.add(matches.describe_matches(name), *describe_untested(correlations, reason))
    ranked, strongest = None, correlations.dropna(subset="p")["gene"]
    if matrix.regions is not None:
        validate_region_genes(matrix.regions, matrix.values, source="The matrix and `regions`")
        ranked = rank_by_region(correlations, matrix.list_genes().reset_index())
        strongest = pd.concat([ranked.loc[(ranked["rank"] == 1) & ranked["responds"], "gene"], strongest])
    shown = matrix.find_rows(result.parameters.show, pd.Index(correlations["gene"]), "show")
    shown = shown or strongest.drop_duplicates().head(DEFAULT_SHOWN_COUNT).tolist()
    points = pd.DataFrame({"copy_number": copy_number.loc[shown].stack(), "expression": levels.loc[shown].stack()})
    return replace(
        result, expression=correlations, region_expression=ranked, expression_sample_count=len(samples),
        expression_points=points.dropna().rename_axis(["gene", "sample"]).reset_index(),
    )  # fmt: skip
