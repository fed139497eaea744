"""The findings and methods of a comparison."""

from collections.abc import Iterator

import pandas as pd

from cnscape.genes.association.features import MAX_Q, format_feature_name
from cnscape.profiles.ids import format_count, format_ids, format_percentage
from cnscape.reporting.confounders import describe_confounders
from cnscape.reporting.features import describe_correlated, describe_test_count, format_significance
from cnscape.results.base import Description
from cnscape.results.compare import CompareResult
from cnscape.results.features import Panel

_MAX_DESCRIBED_PAIRS = 5


def describe_comparison(result: CompareResult) -> Description:
    """Describe each analysis that ``result`` holds."""
    findings: list[str] = []
    methods = []
    if result.differences is not None and result.confounders is not None:
        findings += [*_describe_differences(result, result.differences), *describe_confounders(result.confounders)]
        test = "Fisher's exact test" if result.has_events else "the Mann–Whitney test"
        methods.append(
            f"{'Carrier frequencies' if result.has_events else 'Values'} in {sum(result.group_sizes.values()):,} "
            "tumours were compared between "
            + ("two groups" if len(result.group_sizes) == 2 else "each group and the rest")
            + (", without a test." if result.is_circular else f" by {test}.")
        )
    if result.pairs is not None:
        findings += _describe_pairs(result.pairs, result.parameters.deep)
        methods.append(
            f"Pairs of changes were tested in {result.pair_sample_count:,} tumours by the "
            "Mantel–Haenszel test, exact in the tails and stratified by each tumour's load: its chromosomes with a "
            "gain plus those with a loss. The pair itself was counted in the load for co-occurrence and not for "
            "exclusivity. A pair on one chromosome was tested only where the calls of the genes between were known, "
            "in the tumours with no change across the middle of that gap."
        )
    if result.expression is not None:
        findings += _describe_expression(result.expression, result.region_expression)
        methods.append(
            f"Expression was set against copy number in {result.expression_sample_count:,} tumours, gene by gene, by "
            "Spearman's correlation."
        )
    methods.append("Q-values are Benjamini and Hochberg's (1995), over all the tests of a table.")
    return Description(tuple(findings), " ".join(methods))


def format_group_panel(row: pd.Series, group_count: int, *, deep: bool) -> Panel:
    """Title the panel of one row of ``differences``."""
    prefix = "" if group_count == 2 else f"{row['group']} against the rest: "
    return Panel(format_feature_name(row, deep=deep), prefix + format_significance(row))


def _describe_differences(result: CompareResult, differences: pd.DataFrame) -> Iterator[str]:
    deep = result.parameters.deep
    if result.is_circular:
        yield (
            "The groups are clusters of this copy number and differ from each other by construction, so there are no "
            "p-values. The largest differences describe them."
        )
    else:
        yield describe_test_count(differences, "Features that differ between the groups")
    reference = list(result.group_sizes)[-1] if len(result.group_sizes) == 2 else "the others"
    for item in result.shown:
        row = item.row
        inside, outside = (
            format_percentage(row[f"frequency{suffix}"])
            if result.has_events
            else f"a mean of {row[f'mean{suffix}']:.2f}"
            for suffix in ("", "_others")
        )
        if result.parameters.show or result.is_circular or row["q"] <= MAX_Q:
            test = "" if result.is_circular else f" ({format_significance(row)})"
            yield (
                f"{format_feature_name(row, deep=deep)}: {inside} in {row['group']} and {outside} in {reference}{test}."
                + describe_correlated(item, deep=deep)
            )
    if result.parameters.cohort_names and (differences["q"] <= MAX_Q).any():
        yield "Cohorts also differ in platform, purity and processing, any of which can change these values."


def _describe_pairs(pairs: pd.DataFrame, deep: bool) -> Iterator[str]:
    yield describe_test_count(pairs, "Pairs that occur together or exclude each other")
    for _, row in pairs[pairs["q"] <= MAX_Q].head(_MAX_DESCRIBED_PAIRS).iterrows():
        names = " and ".join(format_feature_name(row, suffix, deep=deep) for suffix in ("_a", "_b"))
        yield (
            f"{names} are {row['relation']}: both are in {format_count(row['both'], 'tumour')}, where "
            f"{row['expected']:.1f} are expected (q = {row['q']:.2g})."
        )


def _describe_expression(correlations: pd.DataFrame, ranked: pd.DataFrame | None) -> Iterator[str]:
    yield describe_test_count(correlations, "Genes whose expression goes with copy number")
    if (correlations["q"] <= MAX_Q).any():
        yield f"In {correlations['responds'].sum():,} of them it rises with copy number, as a dosage effect would."
    if ranked is not None:
        best = ranked[(ranked["rank"] == 1) & ranked["responds"]]
        genes = format_ids((f"{row.gene} in {row.region} (r = {row.r:.2f})" for row in best.itertuples()), 8)
        yield (
            f"Regions with a gene that responds: {len(best):,} of the {ranked['region'].nunique():,} with a tested gene"
            + (f". The best of each: {genes}." if len(best) else ".")
        )
