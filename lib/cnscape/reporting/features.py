"""Sentences that the findings of ``compare`` and ``survival`` share."""

import pandas as pd

from cnscape.genes.association.features import MAX_Q, MIN_REDUNDANT_CORRELATION, VALUE, count_tests, format_change
from cnscape.profiles.ids import format_ids
from cnscape.results.features import ShownFeature


def describe_test_count(results: pd.DataFrame, subject: str) -> str:
    """State how many rows of ``results`` were tested, and how many are significant."""
    tested_count, significant_count = count_tests(results)
    outcome = f"{significant_count:,} of {tested_count:,} tested (q ≤ {MAX_Q})"
    return f"{subject}: {outcome if tested_count else 'none could be tested'}."


def describe_correlated(shown: ShownFeature, *, deep: bool) -> str:
    """Return a sentence to append to a finding, on the significant rows that correlate with it; or nothing."""
    names = [
        feature if change == VALUE else f"{feature} ({format_change(change, deep=deep)})"
        for feature, change in shown.correlated
    ]
    return f" The same signal (|r| ≥ {MIN_REDUNDANT_CORRELATION}) is in {format_ids(names)}." if names else ""


def format_significance(row: pd.Series) -> str:
    """Format the p and q of a row of results."""
    return f"p = {row['p']:.2g}, q = {row['q']:.2g}" if pd.notna(row["p"]) else "not tested"
