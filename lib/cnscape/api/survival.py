"""Test regions, genes or groups against survival."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from cnscape.api.feature_input import describe_untested, load_feature_matrix
from cnscape.api.output import describe_result, draw_figures
from cnscape.api.patients import Patients, select_patients
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.association.curves import (
    CURVE_COLUMNS,
    MEDIAN_COLUMNS,
    compute_log_rank_p,
    compute_median_survival,
    estimate_kaplan_meier,
    split_patients,
)
from cnscape.genes.association.features import KEYS, build_group_indicators, format_feature_name
from cnscape.genes.association.survival import COX_COLUMNS, MIN_CARRIERS, fit_cox_table, scan_survival
from cnscape.io.identity import identify_inputs
from cnscape.reporting.survival import (
    describe_survival,
    format_contrasts,
    format_curve_labels,
    format_effect,
    format_log_rank,
)
from cnscape.results.features import Panel, ShownFeature
from cnscape.results.metadata import SampleMetadata, TableInput, convert_to_names
from cnscape.results.survival import SurvivalParameters, SurvivalResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

describe_result.register(SurvivalResult, describe_survival)


def analyse_survival(
    matrix: TableInput | None = None, *, metadata: SampleMetadata, covariate: Sequence[str] = (),
    regions: TableInput | None = None, features: Sequence[str] = (), deep: bool = False,
    min_carriers: int = MIN_CARRIERS, show: Sequence[str] = (), progress: Progress | None = None,
) -> SurvivalResult:  # fmt: skip
    """Fit a Cox model for each row of a matrix, or for groups, and estimate Kaplan–Meier curves.

    Parameters
    ----------
    matrix
        Regions, arms or genes by samples, scores or alterations. Leave it out to test the groups of ``metadata``.
    metadata
        The clinical table and its survival coding.
    covariate
        Clinical columns to adjust for.
    regions
        The regions of the same run; by default those in the directory of ``matrix``.
    features, show
        The only rows to test, and the rows to draw; by default all, and the strongest. A gene names its regions.
    deep
        Count only calls of ±2.
    min_carriers
        The minimum number of patients with a change, and without it, for a test.
    """
    parameters = SurvivalParameters(
        metadata=metadata, covariate=convert_to_names(covariate), features=convert_to_names(features),
        show=convert_to_names(show), deep=deep, min_carriers=min_carriers,
    )  # fmt: skip
    _validate_request(parameters, has_matrix=matrix is not None, has_regions=regions is not None)
    log = DiagnosticLog()
    loaded = None if matrix is None else load_feature_matrix(matrix, regions, log.add).select_rows(parameters.features)
    patients = select_patients(metadata, loaded.values.columns if loaded else None, parameters.covariate, log)
    outcome, labels, logrank_p = patients.outcome, patients.labels, None
    shown: list[ShownFeature] = []
    rows = loaded.build_features(parameters, log.add, outcome.index) if loaded else build_group_indicators(labels)
    results = scan_survival(rows, outcome, patients.covariates, min_carriers=min_carriers, progress=progress)
    reason = f"where under {min_carriers} patients differ from the rest, or that are collinear with the covariates"
    log.add(*describe_untested(results, reason))
    if loaded:
        results = loaded.insert_loci(results)
        shown = loaded.select_shown(parameters.show, rows, outcome.index, results)
        panels = [Panel(format_feature_name(item.row, deep=deep), format_effect(item.row)) for item in shown]
        curves, models = _model_shown_features(shown, rows, patients, log, deep=deep, row_kind=loaded.row_kind)
    elif labels is not None:
        name, groups = metadata.group_column or "group", labels.cat.categories.tolist()
        curves = {name: estimate_kaplan_meier(outcome, labels)}
        models = {name: fit_cox_table(outcome, pd.concat([labels.rename(name), patients.covariates], axis=1))}
        logrank_p = compute_log_rank_p(outcome, labels)
        overall = format_log_rank(logrank_p, labels.value_counts().min())
        panels = [
            Panel(name, overall if len(groups) > 2 else format_contrasts(results, groups, parameters.covariate)[0])
        ]
    medians = {name: compute_median_survival(curve) for name, curve in curves.items()}
    return SurvivalResult(
        parameters=parameters, diagnostics=log.entries,
        inputs=identify_inputs(matrix=matrix, regions=regions, **metadata.get_inputs()), survival=results,
        curves=_stack_tables(curves, CURVE_COLUMNS), medians=_stack_tables(medians, MEDIAN_COLUMNS),
        cox=_stack_tables(models, COX_COLUMNS), patients=patients.table, patient_count=len(outcome),
        event_count=int(outcome["event"].sum()), panels=tuple(panels), shown=tuple(shown),
        row_kind=loaded.row_kind if loaded else None, logrank_p=logrank_p, endpoint=patients.endpoint,
    )  # fmt: skip


@draw_figures.register(SurvivalResult)
def _draw_figures(result: SurvivalResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import survival

    return survival.draw_figures(result.get_tables(), result.get_statistics())


def _validate_request(parameters: SurvivalParameters, *, has_matrix: bool, has_regions: bool) -> None:
    metadata = parameters.metadata
    if has_matrix == metadata.has_labels:
        raise InputError("Give one thing to test: a matrix such as calls.tsv, or groups (`groups`, `group_column`).")
    if metadata.short_days is not None or metadata.long_days is not None:
        raise InputError("Groups by `short_days` and `long_days` differ in survival by definition. Leave them out.")
    matrix_settings = {"regions": has_regions} | {key: getattr(parameters, key) for key in ("features", "deep", "show")}
    for name, value in ({"levels": metadata.levels} if has_matrix else matrix_settings).items():
        if value:
            raise InputError(f"`{name}` does not apply to {'a matrix' if has_matrix else 'groups'}. Leave it out.")


def _model_shown_features(
    shown: Sequence[ShownFeature],
    features: pd.DataFrame,
    patients: Patients,
    log: DiagnosticLog,
    *,
    deep: bool,
    row_kind: str,
) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
    """Return the Kaplan–Meier curves and the full Cox model of each feature, by its name."""
    curves, models = {}, {}
    for row in (item.row for item in shown):
        name = format_feature_name(row, deep=deep)
        values = features.loc[tuple(row[KEYS])].reindex(patients.outcome.index)
        curves[name] = estimate_kaplan_meier(
            patients.outcome, split_patients(values, format_curve_labels(row, row_kind, deep=deep))
        )
        if pd.isna(row["p"]):
            continue
        try:
            models[name] = fit_cox_table(
                patients.outcome, pd.concat([values.rename(name), patients.covariates], axis=1)
            )
        except InputError as error:  # The covariates can be degenerate among the patients measured for this feature.
            log.add(f"There is no full Cox model of {name}, among whose patients this holds: {error}")
    return curves, models


def _stack_tables(tables: Mapping[str, pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    parts = [table.assign(feature=name) for name, table in tables.items()] or [pd.DataFrame()]
    return pd.concat(parts, ignore_index=True).reindex(columns=["feature", *columns])
