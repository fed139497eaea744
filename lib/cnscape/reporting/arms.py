"""The test of chromosome arms in words."""

import pandas as pd

from cnscape.profiles.ids import format_ids, format_percentage
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.arms import MAX_Q

ARM_METHODS = (
    "An arm was called if over half of it had changed, and tested against each tumour's own fraction of changed arms "
    "(Poisson binomial test; Benjamini–Hochberg q)."
)


def describe_arm_findings(arms: pd.DataFrame) -> str:
    """The most frequent of the significant rows from ``call_arms``, in a sentence."""
    parts = []
    for direction in SIGNS:
        significant = arms[arms[f"{direction}_q"] <= MAX_Q].set_index("arm")
        frequencies = significant[f"{direction}_frequency"].sort_values(ascending=False, kind="stable")
        chroms = set(significant["chrom"])
        names = [
            f"{'chromosome ' * (arm in chroms)}{arm} ({format_percentage(frequency)})"
            for arm, frequency in frequencies.items()
        ]
        if names:
            parts.append(f"{direction} of {format_ids(names, 6)}")
    if not parts:
        return f"No arm or chromosome changes more often than the tumours' loads explain (q ≤ {MAX_Q})."
    return f"The recurrent changes of arms and chromosomes (q ≤ {MAX_Q}) are {'; and '.join(parts)}."
