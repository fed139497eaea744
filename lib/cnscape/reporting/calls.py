"""The methods text on thresholds and carriers."""

import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs, get_purity_and_ploidy


def describe_thresholds(samples: pd.DataFrame, cutoffs: Cutoffs = DEFAULT_CUTOFFS) -> str:
    """The thresholds in words, for a methods section."""
    text = (
        f"A loss is a log2 ratio of {-cutoffs.shallow_log2:g} or less (deep: {cutoffs.deep_loss_log2:g}), and a gain "
        f"{cutoffs.shallow_log2:g} or more (high: {cutoffs.high_gain_log2:g})."
    )
    known_count = int(get_purity_and_ploidy(samples).notna().any(axis=1).sum())
    if known_count:
        text += (
            f" For {known_count:,} of {len(samples):,} samples the thresholds follow their purity or ploidy instead."
        )
    return text


def describe_carriers(cohort: Cohort) -> str:
    """What ``find_carriers`` counts in ``cohort``."""
    kind = "against both 0 and the tumour's own baseline" if cohort.is_focal else "of any length"
    return f"A carrier has such a change, {kind}, at the region's peak."
