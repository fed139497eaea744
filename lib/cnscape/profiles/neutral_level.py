"""The level that a log2 ratio of 0 stands for in each sample."""

import numpy as np
import pandas as pd

from cnscape.profiles import centre
from cnscape.profiles.ids import format_count, format_ids

# Against a lower ploidy, two copies would pass the default gain threshold. Such a tumour has lost chromosomes.
MIN_NEUTRAL_COPIES = 1.75
# Up to this ploidy, the median of a tumour can be its one-copy level.
_MAX_HAPLOID_PLOIDY = 1.55


def find_neutral_levels(
    autosomal: pd.DataFrame, facts: pd.DataFrame, has_median: pd.Series
) -> tuple[pd.DataFrame, list[str]]:
    """Each sample's ``shift``, to subtract from ``log2``, and ``neutral_copies``; and notes on the rules applied.

    The first rule that applies:

    1. A sample with stated ``neutral_copies`` is already centred.
    2. Absolute copies are divided by the stated ploidy, else by the median, and by 2 if that is hypodiploid.
    3. Ratios are centred on the caller's diploid level or, in a near-haploid tumour of known purity, on the level
       that two copies have.
    4. Other ratios are centred on their median if it exceeds ``centre.TOLERANCE``.

    Parameters
    ----------
    facts
        As for ``clean_cohort``.
    has_median
        Whether a sample's ``autosomal`` segments cover enough for their median to be a neutral level.
    """
    medians = centre.compute_sample_medians(autosomal).reindex(facts.index).where(has_median)
    is_centred = facts["neutral_copies"].notna()
    is_absolute = facts["absolute"] & ~is_centred
    copies = facts["ploidy"].fillna((2 * 2**medians).round(3)).fillna(2.0)
    is_hypodiploid = is_absolute & (copies < MIN_NEUTRAL_COPIES)
    copies = copies.mask(is_hypodiploid, 2.0)
    diploid = facts["diploid_log2"].fillna(_estimate_diploid_levels(autosomal, facts[has_median]))
    has_diploid = diploid.notna() & ~is_absolute & ~is_centred
    is_moved = (medians.abs() > centre.TOLERANCE) & ~is_absolute & ~is_centred & ~has_diploid
    shifts = pd.Series(
        np.select([is_absolute, has_diploid, is_moved], [np.log2(copies / 2), diploid, medians]), facts.index
    )
    shifts = shifts.mask(is_absolute | has_diploid, shifts.round(centre.DECIMALS))
    neutral_copies = facts["neutral_copies"].mask(is_absolute, copies).mask(has_diploid, 2.0)

    has_ploidy, notes = facts["ploidy"].notna(), []
    for selected, text in (
        (is_absolute & has_ploidy & ~is_hypodiploid, "Copies in {} are relative to the stated ploidy"),
        (is_absolute & ~has_ploidy & ~is_hypodiploid, "Copies in {} are relative to the median copy number, or to 2"),
        (is_hypodiploid, f"Copies in {{}} with a ploidy below {MIN_NEUTRAL_COPIES} are relative to 2"),
        (has_diploid, "Centred {} on the diploid level (dipLogR, or from purity and ploidy)"),
        (is_moved, f"Centred {{}} whose median was beyond ±{centre.TOLERANCE}"),
    ):
        if selected.any():
            values = zip(facts.index[selected], copies[selected], shifts[selected], is_absolute[selected], strict=True)
            listed = (f"{name} ({f'{n:g}' if absolute else f'{shift:+.2f}'})" for name, n, shift, absolute in values)
            notes.append(f"{text.format(format_count(selected.sum(), 'sample'))}: {format_ids(listed, 3)}.")
    return pd.DataFrame({"shift": shifts, "neutral_copies": neutral_copies}), notes


def _estimate_diploid_levels(autosomal: pd.DataFrame, facts: pd.DataFrame) -> pd.Series:
    """The log2 ratio of two copies in near-haploid tumours: the mean ratio stands for pP + 2(1 − p) copies."""
    facts = facts[(facts["ploidy"] <= _MAX_HAPLOID_PLOIDY) & facts["purity"].notna()]
    rows = autosomal[autosomal["sample"].isin(facts.index)]
    lengths, samples = rows["end"] - rows["start"], rows["sample"].astype("str")
    mean_ratios = (lengths * 2 ** rows["log2"]).groupby(samples).sum() / lengths.groupby(samples).sum()
    return np.log2(2 * mean_ratios / (facts["purity"] * facts["ploidy"] + 2 * (1 - facts["purity"])))
