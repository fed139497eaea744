"""Hypothesis weights by position, for the weighted Benjamini–Hochberg procedure (Genovese et al. 2006)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_intervals
from cnscape.genome.intervals import encode_positions, sum_range_weights

MIN_WEIGHT = 0.6
PAD_BP = 300_000
SATURATION_LOG10_Q = 4.0
DENSITY_EXPONENT = 1.3  # Above 1, so that loci that several studies share get more than their proportional weight.
_FULL_STRENGTH = 300.0  # About a third of the whole atlas. Fewer regions get a proportionally smaller total weight.
_MASK_RATIO = 2
_PRIOR_PEAK_COUNT = 700


@dataclass(frozen=True, eq=False)
class PositionWeights:
    """A weight of ``floor`` plus a step function, the excess, with a mean of 1 over the genome and both directions.

    ``areas`` is the integral of the excess up to each of ``cuts``, which are positions from ``_encode_edges``.
    """

    genome: Genome
    floor: float
    cuts: np.ndarray
    areas: np.ndarray

    def compute_excess(self, intervals: pd.DataFrame) -> np.ndarray:
        """The mean weight above ``floor`` in each row of ``chrom start end direction``."""
        start, end = edges = _encode_edges(intervals, self.genome)
        return np.asarray(np.diff(np.interp(edges, self.cuts, self.areas), axis=0)[0] / np.maximum(end - start, 1))

    def compute_support(self, intervals: pd.DataFrame) -> np.ndarray:
        """The fraction of each interval's weight that comes from the atlas's regions."""
        excess = self.compute_excess(intervals)
        return np.asarray(excess / (excess + self.floor))

    def weigh_peaks(self, peaks: pd.DataFrame, is_null: np.ndarray) -> np.ndarray:
        """The weight of each peak, with a mean of at most about 1 over the peaks marked by ``is_null``.

        Chance peaks are not uniform: on a gene panel they lie at the targets, where the atlas's weights are high. The
        excess is therefore scaled down by its mean over the null peaks, shrunk to the genome's mean.
        """
        excess, genome_mean = self.compute_excess(peaks), 1 - self.floor
        null_mean = (excess[is_null].sum() + _PRIOR_PEAK_COUNT * genome_mean) / (is_null.sum() + _PRIOR_PEAK_COUNT)
        return np.asarray(self.floor + excess * (genome_mean / null_mean if null_mean > genome_mean else 1))


def compute_position_weights(regions: pd.DataFrame, genome: Genome) -> PositionWeights:
    """Spread each region's strength, min(1, −log10(q) / 4), evenly over the region and ``PAD_BP`` a side.

    Parameters
    ----------
    regions
        ``chrom start end direction q is_masked``. A masked region adds nothing, and a position gets no excess unless
        more than ``_MASK_RATIO`` times as many unmasked regions cover it as masked ones.
    """
    start, end = edges = _encode_edges(regions, genome) + np.array([[-PAD_BP], [PAD_BP]])
    cuts = np.unique(np.append(edges, [0, 1]))
    first, after = np.searchsorted(cuts, edges)
    is_masked = regions["is_masked"].to_numpy(bool)
    strength = np.minimum(-np.log10(regions["q"].to_numpy()) / SATURATION_LOG10_Q, 1) * ~is_masked
    density, votes = (
        sum_range_weights(first, after, values, len(cuts) - 1)
        for values in (strength / (end - start), np.where(is_masked, -_MASK_RATIO, 1))
    )
    areas = np.append(0, np.cumsum((density.clip(min=0) * (votes > 0)) ** DENSITY_EXPONENT * np.diff(cuts)))
    mean_excess = (1 - MIN_WEIGHT) * min(1, strength.sum() / _FULL_STRENGTH) if areas[-1] else 0
    scale = mean_excess * 2 * sum(genome.lengths.values()) / (areas[-1] or 1)
    return PositionWeights(genome, 1 - mean_excess, cuts, areas * scale)


def _encode_edges(intervals: pd.DataFrame, genome: Genome) -> np.ndarray:
    """Starts and ends as two rows, on one axis that has each chromosome once for gains and once for losses."""
    is_loss = (intervals["direction"] == "loss").to_numpy()
    return np.asarray(encode_intervals(intervals, genome) + encode_positions(is_loss * len(genome.lengths), 0))
