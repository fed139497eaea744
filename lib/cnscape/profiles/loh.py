"""Loss of heterozygosity (LOH): one parental allele is gone and the other remains."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.profiles.values import summarise_intervals

NO_LOH, LOH, COPY_NEUTRAL_LOH = 0, 1, 2


def classify_alleles(segments: pd.DataFrame) -> pd.Series:
    """``LOH`` where the minor allele rounds to 0 copies and the major does not, and otherwise ``NO_LOH``."""
    return ((segments["minor_cn"].round() == 0) & (segments["major_cn"].round() > 0)) * LOH


def select_loh_segments(cohort: Cohort, thresholds: pd.DataFrame) -> pd.DataFrame:
    """The tumours' segments whose alleles are known, with ``loh``: ``NO_LOH``, ``LOH`` or ``COPY_NEUTRAL_LOH``.

    LOH is copy-neutral if the total is neither a gain nor a loss by ``thresholds``. X counts in women only, since a
    man's X is never heterozygous.
    """
    women = cohort.samples.loc[cohort.samples["sex"] == "female", "sample"]
    segments = cohort.tumours.dropna(subset=["major_cn", "minor_cn"])
    segments = segments[(segments["chrom"] != "X") | segments["sample"].isin(women)]
    loss, gain = thresholds.loc[segments["sample"], ["loss", "gain"]].to_numpy().T
    is_neutral = (segments["log2"] > loss) & (segments["log2"] < gain)
    return segments.assign(loh=classify_alleles(segments) * np.where(is_neutral, COPY_NEUTRAL_LOH, LOH))


def call_loh(segments: pd.DataFrame, intervals: pd.DataFrame, samples: Sequence[str]) -> pd.DataFrame:
    """Intervals by samples: the state of over half of the bases with known alleles, or NaN if there are none.

    ``segments`` comes from ``select_loh_segments``.
    """

    def compute_fraction(min_state: int) -> pd.DataFrame:
        indicator = segments.assign(loh=segments["loh"] >= min_state)
        return summarise_intervals(indicator, intervals, samples=samples, column="loh", dtype=np.float32)

    return compute_fraction(LOH).round() + compute_fraction(COPY_NEUTRAL_LOH).round()
