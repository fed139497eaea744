"""The findings and methods of a survival analysis."""

from collections.abc import Iterator, Sequence

import pandas as pd

from cnscape.genes.association.features import MAX_Q, VALUE, format_change, format_feature_name
from cnscape.profiles.ids import format_count
from cnscape.profiles.levels import SIGNS
from cnscape.reporting.features import describe_correlated, describe_test_count, format_significance
from cnscape.results.base import Description
from cnscape.results.survival import SurvivalResult

_MIN_EVENTS_PER_TERM = 10  # The conventional minimum for a stable Cox model.
_MIN_LOG_RANK_GROUP_SIZE = 10


def describe_survival(result: SurvivalResult) -> Description:
    """Describe the tests of a matrix or of groups."""
    parameters = result.parameters
    adjustment = _format_adjustment(parameters.covariate)
    if result.logrank_p is None:
        findings = [describe_test_count(result.survival, f"Features associated with {result.endpoint}")]
        findings += [
            f"{format_feature_name(item.row, deep=parameters.deep)}{adjustment}: {format_effect(item.row)}."
            + describe_correlated(item, deep=parameters.deep)
            for item in result.shown
            if item.row["q"] <= MAX_Q or (parameters.show and pd.notna(item.row["p"]))
        ]
    else:
        findings = list(_describe_groups(result, result.logrank_p))
    if result.event_count < _MIN_EVENTS_PER_TERM * result.cox.groupby("feature").size().max():
        findings.append(
            f"With under {_MIN_EVENTS_PER_TERM} events for each term of the model, hazard ratios are rough."
        )
    return Description(
        tuple(findings),
        f"The {result.endpoint} of {result.patient_count:,} patients ({result.event_count:,} events) was estimated "
        f"after Kaplan and Meier (1958). Each {'feature' if result.row_kind else 'group'} in which at least "
        f"{parameters.min_carriers} patients differ from the rest was tested in a Cox (1972) model with Efron's rule "
        f"for ties{adjustment}. The p-value is the larger of the score (log-rank) test's and a saddlepoint "
        "approximation from the null model's martingale residuals (after Bi et al. 2020); q-values are Benjamini and "
        "Hochberg's (1995), over all tests.",
    )


def format_effect(row: pd.Series) -> str:
    """Format the hazard ratio, its confidence interval, p and q of a row of results."""
    if pd.isna(row["p"]):
        return "not tested"
    ratio = f"hazard ratio {row['hazard_ratio']:.3g}{' per unit' if row['change'] == VALUE else ''}"
    limits = f"95% CI {row['ci_low']:.3g} to {row['ci_high']:.3g}" if pd.notna(row["ci_low"]) else "no finite estimate"
    return f"{ratio} ({limits}), {format_significance(row)}"


def format_curve_labels(row: pd.Series, row_kind: str, *, deep: bool) -> tuple[str, str] | None:
    """Label the curves of a row's carriers and of the other patients; None for a row of values."""
    if row["change"] == VALUE:
        return None
    change = format_change(row["change"], deep=deep)
    # A tumour that is no carrier of a region may still have a broad change there.
    others = "non-carriers" if row_kind == "region" and change in SIGNS else f"no {change}"
    return {"altered": ("altered", "not altered"), "biallelic": ("biallelic loss", "others")}.get(
        change, (change, others)
    )


def format_contrasts(results: pd.DataFrame, groups: Sequence[str], covariates: Sequence[str]) -> list[str]:
    """Format each group's effect against the reference group, or against all others."""
    suffix = f"against {groups[-1] if len(groups) == 2 else 'the others'}{_format_adjustment(covariates)}"
    return [f"{row['feature']} {suffix}: {format_effect(row)}" for _, row in results.iterrows()]


def format_log_rank(p: float, min_group_size: int) -> str:
    """Format the log-rank test of all groups."""
    caveat = f" (unreliable with a group of {min_group_size})" if min_group_size < _MIN_LOG_RANK_GROUP_SIZE else ""
    return f"log-rank p = {p:.2g}{caveat}"


def _describe_groups(result: SurvivalResult, logrank_p: float) -> Iterator[str]:
    for row in result.medians.itertuples():
        median = f"{row.median_days:,.0f} days" if pd.notna(row.median_days) else "not reached"
        events = format_count(row.events, "event")
        yield f"Group {row.group}: {row.patients:,} patients, {events}, median {result.endpoint} {median}."
    yield describe_test_count(result.survival, f"Comparisons in which {result.endpoint} differs")
    for contrast in format_contrasts(result.survival, result.medians["group"].tolist(), result.parameters.covariate):
        yield f"Group {contrast}."
    yield f"Over all groups and without covariates, {format_log_rank(logrank_p, result.medians['patients'].min())}."


def _format_adjustment(covariates: Sequence[str]) -> str:
    return f", adjusted for {', '.join(covariates)}" if covariates else ""
