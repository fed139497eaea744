"""Split one chromosome's gains, or its losses, into independent peaks."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.genome.intervals import expand_ranges, find_overlapping_spans, sum_range_weights
from cnscape.recurrence.calibrated.ranking import Columns, find_gene_hits
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT

PEEL_BP = 2_000_000
_MIN_BITS = 4
_VARIANT_BP = 1_000_000
_VARIANT_PEEL_BP = 300_000
SATELLITE_BP = 15_000_000
SATELLITE_RATIO = 2


class Peak(NamedTuple):
    """``gene_bp`` is the length of the gene that was scored, or 0 for a single position.

    ``is_germline_like`` says that the events are short, and most carriers share both breakpoints with another.
    ``tumours`` and ``weights`` have one entry per carrier.
    """

    start: int
    end: int
    gene_bp: int
    is_germline_like: bool
    tumours: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class ChromosomeScores:
    """One direction on one chromosome: its rows of the track, its weighted segments and its genes.

    Segment ``k`` is row ``rows[k]`` of all weighted segments. It covers the track's rows from ``first[k]`` up to
    ``after[k]``.
    """

    chrom: str
    direction: str
    track: Columns
    segments: Columns
    genes: Columns
    rows: np.ndarray
    first: np.ndarray
    after: np.ndarray


class _GeneScores:
    """Each gene's score from the deletions that are not yet assigned to a peak."""

    def __init__(self, genes: Columns, segments: Columns) -> None:
        self.intervals = np.column_stack([genes["start"], genes["end"]])
        pairs = find_overlapping_spans((genes["start"], genes["end"]), (segments["start"], segments["end"]))
        self._hits = find_gene_hits(genes, segments, pairs)
        self._order = np.argsort(self._hits.segment, kind="stable")
        self._offsets = np.searchsorted(self._hits.segment[self._order], np.arange(len(segments["start"]) + 1))
        # One spare entry, so that there is a maximum where there are no genes.
        self.scores = np.bincount(self._hits.gene, self._hits.weight, len(self.intervals) + 1).astype(float)

    def get_segments(self, gene: int) -> np.ndarray:
        return self._hits.segment[slice(*np.searchsorted(self._hits.gene, [gene, gene + 1]))]

    def remove_segments(self, segments: np.ndarray) -> None:
        hits = self._order[expand_ranges(self._offsets[segments], self._offsets[segments + 1])[1]]
        self.scores -= np.bincount(self._hits.gene[hits], self._hits.weight[hits], len(self.scores))


def peel_peaks(chromosome: ChromosomeScores) -> tuple[list[Peak], np.ndarray]:
    """Find the highest peak, assign its carriers' nearby segments to it, and repeat on the residual.

    A shoulder consists of its peak's events and is removed with it; a second peak needs other tumours' events, or
    events over ``PEEL_BP`` away. Losses are also scored by whole genes.

    Returns
    -------
    The peaks, and for each segment the index of the peak that it is assigned to, or −1.
    """
    segments, first, after = chromosome.segments, chromosome.first, chromosome.after
    tumour, start, end, weight = (segments[name] for name in ("tumour", "start", "end", "weight"))
    event = np.cumsum(segments["previous"] == 0)
    breakpoints = segments["measured_start"] + 1j * segments["measured_end"]
    intervals = np.column_stack([chromosome.track["start"], chromosome.track["end"]])
    scores = chromosome.track[chromosome.direction] * STEPS_PER_BIT
    scored = slice(None if chromosome.direction == "loss" else 0)
    genes = _GeneScores({name: column[scored] for name, column in chromosome.genes.items()}, segments)
    moments = ((end - start) / np.diff(intervals).sum())[:, None] * weight[:, None] ** np.arange(1, 4)
    cumulants = moments.sum(axis=0)

    peak_index, peaks = np.full(len(weight), -1), []
    while max(scores.max(), genes.scores.max()) >= _compute_min_score(*cumulants):
        unassigned, top, top_gene = peak_index < 0, scores.argmax(), int(genes.scores.argmax())
        if by_gene := genes.scores[top_gene] > scores[top] + 1e-6:
            (low, high), covering = genes.intervals[top_gene], genes.get_segments(top_gene)
            covering = covering[unassigned[covering]]
        else:
            (low, high), covering = intervals[top], np.flatnonzero(unassigned & (first <= top) & (after > top))
        unique_count = np.count_nonzero(np.unique(breakpoints[covering], return_counts=True)[1] == 1)
        germline = bool(2 * unique_count < len(covering) and np.median(end[covering] - start[covering]) < _VARIANT_BP)
        peaks.append(Peak(low, high, (high - low) * by_gene, germline, tumour[covering], weight[covering]))

        # A germline variant has no shoulders, so its carriers' nearby somatic events stay unassigned.
        radius_bp = _VARIANT_PEEL_BP if germline else PEEL_BP
        near = _is_member(tumour, tumour[covering]) & (start < high + radius_bp) & (end > low - radius_bp)
        assigned = np.flatnonzero(unassigned & (near if germline else near | _is_member(event, event[covering])))
        peak_index[assigned] = len(peaks) - 1
        scores -= sum_range_weights(first[assigned], after[assigned], weight[assigned], len(scores))
        genes.remove_segments(assigned)
        cumulants -= moments[assigned].sum(axis=0)
    return peaks, peak_index


def compute_independent_scores(peaks: pd.DataFrame) -> np.ndarray:
    """Each peak's summed weights, without the tumours that carry a far stronger peak nearby, in either direction.

    The rearrangement behind an amplicon or a deep deletion causes further gains and losses around it. Such a
    satellite is recurrent, but only in the tumours that carry the main event.
    """
    start, end, tumours, weights = (peaks[name].to_numpy() for name in ("start", "end", "tumours", "weights"))
    total = np.array([peak_weights.sum() for peak_weights in weights], np.int64)
    scores, somatic = total.copy(), ~peaks["is_germline_like"].to_numpy(bool)
    for rows in peaks.groupby("chrom").indices.values():
        for row in rows:
            near = (start[rows] < end[row] + SATELLITE_BP) & (end[rows] > start[row] - SATELLITE_BP)
            stronger = rows[near & somatic[rows] & (total[rows] >= SATELLITE_RATIO * total[row])]
            if len(stronger):
                scores[row] -= weights[row][_is_member(tumours[row], np.concatenate(tumours[stronger]))].sum()
    return scores


def _compute_min_score(mean: float, variance: float, third: float) -> float:
    """The score that about one position in a thousand reaches by chance (Cornish–Fisher).

    A genome has tens of thousands of independent positions, so no lower peak can be significant.
    """
    variance = max(variance, 1e-6)
    return max(mean + 3 * variance**0.5 + 4 / 3 * third / variance, _MIN_BITS * STEPS_PER_BIT)


def _is_member(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """``np.isin`` for small non-negative integers, without the overhead that would dominate these loops."""
    return np.asarray(np.bincount(members, minlength=values.max() + 1)[values] > 0)
