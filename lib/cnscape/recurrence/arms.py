"""Gains and losses of chromosome arms and whole chromosomes, tested against each tumour's own aneuploidy burden."""

from functools import lru_cache

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_intervals
from cnscape.genome.fdr import compute_q_values
from cnscape.genome.intervals import encode_positions
from cnscape.profiles.cohort import validate_segments
from cnscape.profiles.levels import SIGNS
from cnscape.profiles.sorted_segments import sort_segments
from cnscape.recurrence.carriers import restore_baseline

MIN_MEASURED_FRACTION = 0.25
MAX_Q = 0.1


def call_arms(segments: pd.DataFrame, genome: Genome, thresholds: pd.DataFrame) -> pd.DataFrame:
    """Call every arm in every tumour, and test which arms change more often than the tumours' burdens explain.

    An arm is gained or lost if over half of its measured length passes the tumour's shallow threshold, and a
    chromosome if both its arms are. A tumour's null probability is the fraction of its arms in which a window of this
    arm's length, from either end, would be called; so neither unstable tumours nor short arms inflate the evidence.
    The number of carriers is compared with the exact sum of those probabilities, and q is over all rows and both
    directions.

    Parameters
    ----------
    segments
        Plain or focal segments of a cohort.
    thresholds
        From ``profiles.levels.sample_thresholds``.

    Returns
    -------
    ``arm chrom start end gain_frequency gain_q loss_frequency loss_q``, then one column per sample: −1, 0, 1, or NaN
    where under a quarter of the arm is measured. Arms that no tumour has measured are left out, and so are the
    short arms of acrocentric chromosomes, whose long arm stands for the whole.
    """
    validate_segments(segments, genome=genome)
    ordered, log2 = sort_segments(segments, genome), restore_baseline(segments)["log2"].to_numpy()
    samples, log2 = ordered.samples, log2[ordered.rows]
    edges = encode_positions(ordered.chrom, [ordered.start, ordered.end]).T.astype(float, order="C")
    windows = _ArmWindows(genome)
    limits = thresholds.loc[samples, ["loss", "gain"]].to_numpy()
    calls = np.empty((len(windows.rows), len(samples)))
    probabilities = np.empty((len(SIGNS), *calls.shape))
    bounds = np.searchsorted(ordered.tumour, np.arange(len(samples) + 1))
    for sample, (loss, gain) in enumerate(limits):
        span = slice(bounds[sample], bounds[sample + 1])
        calls[:, sample], probabilities[:, :, sample] = windows.call_tumour(
            edges[span], log2[span] >= gain, log2[span] <= loss
        )

    kept = ~np.isnan(calls).all(axis=1)
    table, calls, probabilities = windows.rows[kept].reset_index(drop=True), calls[kept], probabilities[:, kept]
    measured = ~np.isnan(calls)
    counts = np.array([(calls == sign).sum(axis=1) for sign in SIGNS.values()])
    p = [
        [compute_tail_probability(row[mask], count) for row, mask, count in zip(rows, measured, hits, strict=True)]
        for rows, hits in zip(probabilities, counts, strict=True)
    ]
    for direction, row_counts, q in zip(SIGNS, counts, compute_q_values(p), strict=True):
        table[f"{direction}_frequency"], table[f"{direction}_q"] = row_counts / measured.sum(axis=1), q
    return pd.concat([table, pd.DataFrame(calls, columns=samples)], axis=1)


def compute_tail_probability(probabilities: np.ndarray, count: int) -> float:
    """The probability that at least ``count`` of these independent events occur (the Poisson binomial distribution)."""
    remaining = count - int((probabilities >= 1).sum())
    if remaining <= 0:
        return 1.0
    pmf = np.ones(1)
    uncertain = probabilities[(probabilities > 0) & (probabilities < 1)]
    for probability, event_count in zip(*np.unique(uncertain, return_counts=True), strict=True):
        pmf = np.convolve(pmf, _compute_binomial_pmf(int(event_count), float(probability)))
        # Dropping both negligible tails keeps the cost near linear in the number of tumours.
        support = np.flatnonzero(pmf > 1e-150)
        pmf, remaining = pmf[support[0] : support[-1] + 1], remaining - support[0]
    return float(np.clip(pmf[max(remaining, 0) :].sum(), 1e-150, 1))


@lru_cache(maxsize=4096)
def _compute_binomial_pmf(event_count: int, probability: float) -> np.ndarray:
    k = np.arange(event_count + 1)
    log_combinations = np.concatenate([[0], np.cumsum(np.log((event_count - k[:-1]) / k[1:]))])
    pmf = np.exp(log_combinations + k * np.log(probability) + (event_count - k) * np.log1p(-probability))
    return np.where(pmf > 1e-150, pmf, 0)


class _ArmWindows:
    """Arms on one axis, and the windows in other arms that each is compared with."""

    def __init__(self, genome: Genome) -> None:
        arms = genome.list_arms(acrocentric=False)
        start, end = encode_intervals(arms, genome).astype(float)
        self._min_measured_bp = MIN_MEASURED_FRACTION * (end - start)
        size = np.minimum((end - start)[:, None], end - start)  # By the arm tested, then the arm it is compared with.
        points = np.stack(np.broadcast_arrays(start, start + size, end - size, end))
        self._points, self._point_index = np.unique(points, return_inverse=True)
        self._short_arms = np.flatnonzero(arms["chrom"].duplicated(keep="last"))
        chromosomes = arms.iloc[self._short_arms].assign(
            arm=lambda rows: rows["chrom"], end=arms["end"].to_numpy()[self._short_arms + 1]
        )
        self.rows = pd.concat([arms, chromosomes], ignore_index=True)

    def call_tumour(self, edges: np.ndarray, gained: np.ndarray, lost: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One tumour's calls by row, and its probabilities of a gain and of a loss there."""
        covered = self._sum_lengths(edges, np.ones(len(edges), bool))
        is_measured = np.diagonal(covered[0]) >= self._min_measured_bp
        p, q = self._short_arms, self._short_arms + 1
        is_chromosome_measured = is_measured[p] & is_measured[q]
        calls, probabilities = [], []
        for changed in (gained, lost):
            from_start, from_end = 2 * self._sum_lengths(edges, changed) > covered + 1
            arm = np.diagonal(from_start)
            calls.append(np.concatenate([arm, arm[p] & arm[q]]))
            around_centromere = from_end[p][:, p] & from_start[q][:, q]
            fractions = [
                _compute_called_fraction(from_start | from_end | arm, is_measured),
                _compute_called_fraction(around_centromere | arm[p] & arm[q], is_chromosome_measured),
            ]
            probabilities.append(np.concatenate(fractions))
        is_row_measured = np.concatenate([is_measured, is_chromosome_measured])
        return np.where(is_row_measured, calls[0] * 1.0 - calls[1], np.nan), np.array(probabilities)

    def _sum_lengths(self, edges: np.ndarray, selected: np.ndarray) -> np.ndarray:
        """The bases of the selected segments in each window: those from an arm's start, then those from its end."""
        sizes = np.diff(edges).ravel() * selected
        after = np.cumsum(sizes)
        before = np.interp(self._points, edges.ravel(), np.column_stack([after - sizes, after]).ravel())
        return np.asarray(before[self._point_index[1::2]] - before[self._point_index[::2]])


def _compute_called_fraction(called: np.ndarray, is_measured: np.ndarray) -> np.ndarray:
    return called[:, is_measured].sum(axis=1) / max(is_measured.sum(), 1)
