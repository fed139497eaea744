"""Findings on the variables that differ between compared groups."""

import pandas as pd

from cnscape.genes.association.features import MAX_Q
from cnscape.genes.confounders import BATCH


def describe_confounders(confounders: pd.DataFrame) -> list[str]:
    """Warn of each variable with q ≤ ``MAX_Q``. Batch is a prior hypothesis, so its unadjusted p decides."""
    differs = (confounders["q"] <= MAX_Q) | ((confounders["variable"] == BATCH) & (confounders["p"] <= MAX_Q))
    return [
        f"The groups also differ in {row.variable} ({row.detail}; p = {row.p:.2g}), which may explain the result."
        for row in confounders[differs].itertuples()
    ]
