"""Confidence bounds on the position of a peak's driver."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cnscape.genome.intervals import sum_range_weights
from cnscape.recurrence.calibrated.peaks import ChromosomeScores, Peak
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT

MARGIN_BP = 45_000
NEARBY_BP = 1_200_000
STRONG_BITS = 50
CANDIDATE_EXTRA_Z = 0.75
CANDIDATE_FRACTION = 0.8
_MIN_PEAK_FRACTION = 0.3  # Below this fraction of the peak's own evidence, a high score is another peak's.
_MIN_GENE_SCORE = 0.5


class CandidateGenes(NamedTuple):
    """The coding genes that the cohort does not exclude as a peak's driver, and its evidence for each in bits."""

    start: np.ndarray
    end: np.ndarray
    bits: np.ndarray


def find_bounds(
    chromosome: ChromosomeScores, peak: Peak, in_peak: np.ndarray, unassigned: np.ndarray, *, confidence: float
) -> tuple[int, int, CandidateGenes]:
    """The interval around a peak in which the score is not significantly below the summit's, and its candidate genes.

    Each tumour's weight at a position is paired with its weight at the summit. The position is kept while the
    summed difference is within ``z`` standard errors, with ``z`` the two-sided normal quantile of ``confidence``.
    At 75%, no single tumour can exclude a position. The candidates are the genes in the interval, and those within
    ``NEARBY_BP`` of it whose difference is within ``z + CANDIDATE_EXTRA_Z`` standard errors, or whose score is
    at least ``CANDIDATE_FRACTION`` of the summit's.

    Parameters
    ----------
    in_peak, unassigned
        Masks of the chromosome's segments that are assigned to this peak, and to no significant peak.
    """
    starts, ends = chromosome.track["start"], chromosome.track["end"]
    used, row_count = in_peak | unassigned, len(starts)
    first, after = chromosome.first[used], chromosome.after[used]
    tumour, weight = (chromosome.segments[name][used] for name in ("tumour", "weight"))
    scores = sum_range_weights(first, after, weight, row_count)
    peak_scores = sum_range_weights(first, after, weight * in_peak[used], row_count)
    low, high = np.searchsorted(ends, peak.start, side="right"), np.searchsorted(starts, peak.end)
    summit = low + scores[low:high].argmax()

    covers_summit = (first <= summit) & (after > summit)
    at_summit = np.bincount(tumour[covers_summit], weight[covers_summit], tumour.max() + 1)
    cross_terms = sum_range_weights(first, after, weight * (weight - 2 * at_summit[tumour]), row_count)
    errors, z = np.sqrt(cross_terms + at_summit @ at_summit), NormalDist().inv_cdf((1 + confidence) / 2)
    supported = peak_scores >= _MIN_PEAK_FRACTION * peak_scores[summit]
    accepted = supported & (scores[summit] - scores <= z * errors)
    if scores[summit] >= STRONG_BITS * STEPS_PER_BIT:
        # A strong peak often has two summits that differ only by sampling error: include the interval between them.
        nearby = np.flatnonzero(accepted & (np.abs(starts - starts[summit]) < NEARBY_BP))
        accepted[nearby[0] : nearby[-1]] = True
    rejected = np.flatnonzero(~accepted)
    left = rejected[rejected < summit].max(initial=-1) + 1
    right = rejected[rejected > summit].min(initial=row_count) - 1
    start, end = min(starts[left], peak.start), max(ends[right], peak.end)

    gene_start, gene_end = chromosome.genes["start"], chromosome.genes["end"]
    distance = np.maximum(gene_start - end, start - gene_end).clip(min=0)
    near = np.flatnonzero(distance < NEARBY_BP)
    near = near[np.argsort(distance[near], kind="stable")]
    gene_start, gene_end = gene_start[near], gene_end[near]
    gene_rows = np.column_stack([np.searchsorted(ends, gene_start, side="right"), np.searchsorted(starts, gene_end)])
    # A summit often lies on an enhancer beside its gene, so the bounds extend to the best-scoring gene nearby.
    best_scores = _compute_range_maxima(scores * supported, gene_rows)
    if best_scores.max(initial=0) >= _MIN_GENE_SCORE * scores[summit]:
        start, end = min(start, gene_end[best_scores.argmax()] - 1), max(end, gene_start[best_scores.argmax()] + 1)
    start, end = start - MARGIN_BP, end + MARGIN_BP

    tolerance = np.maximum((z + CANDIDATE_EXTRA_Z) * errors, (1 - CANDIDATE_FRACTION) * scores[summit])
    is_plausible = supported & (scores[summit] - scores <= tolerance)
    is_candidate = ((gene_start < end) & (gene_end > start)) | (_compute_range_maxima(is_plausible, gene_rows) > 0)
    # Segments are extended into gaps, but a gene there is unmeasured, and must not displace a panel's target.
    measured = [chromosome.segments[name][used] for name in ("measured_start", "measured_end")]
    overlapping = _sum_below(measured[0], weight, gene_end) - _sum_below(measured[1], weight, gene_start + 1)
    bits = np.minimum(_compute_range_maxima(scores, gene_rows), overlapping) / STEPS_PER_BIT
    return start, end, CandidateGenes(gene_start[is_candidate], gene_end[is_candidate], bits[is_candidate])


def _sum_below(positions: np.ndarray, weights: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The sum of the ``weights`` whose position is below each of ``limits``."""
    order = np.argsort(positions)
    return np.asarray(np.append(0, np.cumsum(weights[order]))[np.searchsorted(positions[order], limits)])


def _compute_range_maxima(values: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """The maximum of ``values[first:after]`` for each row ``first, after`` of ``ranges``; 0 for an empty range."""
    return np.asarray(np.maximum.reduceat(np.append(values, 0), ranges.ravel())[::2] * (np.diff(ranges)[:, 0] > 0))
