"""Each sample's neutral level, and its subtraction."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.medians import compute_weighted_medians

TOLERANCE = 0.1
# The median of less of the genome than this may be an event: the file may list only calls, or one chromosome.
MIN_COVERAGE = 0.6
DECIMALS = 6


def compute_sample_medians(segments: pd.DataFrame, column: str = "log2") -> pd.Series:
    """Each sample's median value, weighted by length. It is always one of the sample's own values."""
    codes, names = pd.factorize(segments["sample"])
    lengths = (segments["end"] - segments["start"]).to_numpy(np.int64)
    return pd.Series(compute_weighted_medians(segments[column], lengths, codes, len(names)), pd.Index(names, dtype=str))


def sum_segment_lengths(segments: pd.DataFrame) -> pd.Series:
    """The summed length of each sample's segments."""
    codes, names = pd.factorize(segments["sample"])
    lengths = segments["end"].to_numpy() - segments["start"].to_numpy()
    return pd.Series(np.bincount(codes, lengths, len(names)), pd.Index(names, dtype=str))


def compute_autosome_fraction(covered: pd.Series, genome: Genome) -> pd.Series:
    """Base counts as a fraction of the autosomes."""
    return covered / max(1, sum(genome.lengths[chrom] for chrom in genome.autosomes))


def shift_segments(segments: pd.DataFrame, shifts: pd.Series, where: np.ndarray | bool = True) -> pd.DataFrame:
    """Subtract each sample's shift from its ``log2`` in the rows ``where``. Other rows keep their exact values."""
    codes, names = pd.factorize(segments["sample"])
    by_row = shifts.reindex(pd.Index(names, dtype=str), fill_value=0.0).to_numpy(float)[codes] * where
    return segments.assign(log2=segments["log2"].mask(by_row != 0, (segments["log2"] - by_row).round(DECIMALS)))
