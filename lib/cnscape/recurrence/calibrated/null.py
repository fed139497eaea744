"""The expected number of chance peaks at each peak's score.

If every tumour's events were placed uniformly at random, the score at a position would be a compound Poisson sum.
A peak needs the score to cross its height upwards, and that happens only where an event begins, so the expected
number of crossings follows from that distribution (Rice's formula for shot noise). This is the limit of infinitely
many permutations, at the cost of a Fourier transform.
"""

import numpy as np
import pandas as pd

from cnscape.genome.intervals import find_nearest

RATE_CV = 0.07
_LOG_EXPECTED_SIGNIFICANT = np.log(0.01)
_LOG_EXPECTED_CUTOFF = np.log(1e4)
_MAX_ROUNDS = 3
_FFT_LENGTH = 2048  # Aliasing only adds probability mass, which is conservative.
_PEAKS_PER_BLOCK = 256


def compute_log_expected_peaks(peaks: pd.DataFrame, segments: pd.DataFrame, measured_bp: pd.Series) -> np.ndarray:
    """The natural log of the number of chance peaks in the genome at least as significant as each peak.

    Parameters
    ----------
    peaks
        ``chrom start end score gene_bp``, of one direction.
    segments
        That direction's weighted segments, with ``peak``: the row of the peak that each is assigned to, or −1.
    measured_bp
        The length of each chromosome over which events can lie.

    Clearly significant peaks are not passengers, so the null is refitted without their events.
    """
    log_expected = np.zeros(len(peaks))
    significant = np.zeros(len(peaks), bool)
    for _ in range(_MAX_ROUNDS):
        coverage, starts = _estimate_passenger_rates(peaks, segments, measured_bp, significant)
        candidates = np.flatnonzero(log_expected < _LOG_EXPECTED_CUTOFF)
        for first in range(0, len(candidates), _PEAKS_PER_BLOCK):
            rows = candidates[first : first + _PEAKS_PER_BLOCK]
            log_expected[rows] = compute_log_crossings(coverage[rows], starts[rows], peaks["score"].to_numpy()[rows])
        if np.array_equal(significant, log_expected < _LOG_EXPECTED_SIGNIFICANT):
            break
        significant = log_expected < _LOG_EXPECTED_SIGNIFICANT
    return log_expected


def compute_log_crossings(
    coverage: np.ndarray, starts: np.ndarray, heights: np.ndarray, *, rate_cv: float = RATE_CV
) -> np.ndarray:
    """The log of the expected number of times that each row's score rises to its height.

    Parameters
    ----------
    coverage
        ``coverage[i, w]`` is the mean number of events of weight ``w`` or more over a position.
    starts
        ``starts[i, w]`` is the number of positions where a tumour's weight rises from below ``w`` to ``w`` or more.
    rate_cv
        The coefficient of variation of the gamma-distributed event rate along the genome. Without it, a cohort of
        thousands would make the slightly higher passenger density in the middle of an arm significant.
    """
    rate = -np.diff(coverage, append=0.0).clip(max=0)
    rate[:, 0] = 0
    steps = np.arange(rate.shape[1])
    # Exponential tilting moves the mean to the height, so that the far tail is computed without loss of precision.
    low, high = np.zeros(len(rate)), np.full(len(rate), 500 / len(steps))
    for _ in range(24):
        tilt = (low + high) / 2
        tilted = rate * np.exp(tilt[:, None] * steps)
        too_high = tilted @ steps > heights * (1 - (tilted - rate).sum(axis=1) * rate_cv**2)
        low, high = np.where(too_high, low, tilt), np.where(too_high, tilt, high)
    growth = np.exp(low[:, None] * steps)
    tilted = rate * growth
    # Exponential tilting also scales the gamma-distributed rate.
    rate_scale = 1 / (1 - (tilted - rate).sum(axis=1) * rate_cv**2)
    exponent = rate_scale[:, None] * (np.fft.rfft(tilted, _FFT_LENGTH) - tilted.sum(axis=1, keepdims=True))
    density = np.fft.irfft((1 - exponent * rate_cv**2) ** (-1 / rate_cv**2), _FFT_LENGTH)
    before = heights[:, None] - steps[1:]
    reached = np.take_along_axis(density, before % _FFT_LENGTH, axis=1).clip(min=1e-15) * (before >= 0)
    crossings = rate_scale * (reached * growth[:, 1:] * starts[:, 1:]).sum(axis=1)
    log_expected = np.log(crossings.clip(min=1e-300)) + np.log(rate_scale) / rate_cv**2 - low * heights
    return np.where(low > 0, log_expected, np.inf)  # A height below the mean is never significant.


def _estimate_passenger_rates(
    peaks: pd.DataFrame, segments: pd.DataFrame, measured_bp: pd.Series, significant: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """``coverage`` and ``starts`` for each peak, with its local background rate applied to the whole genome."""
    weight, peak_index = segments["weight"].to_numpy(), segments["peak"].to_numpy()
    previous = np.minimum(segments["previous"].to_numpy(), weight)
    length = segments["exposure_bp"].to_numpy()
    step_count, genome_bp = weight.max() + 1, measured_bp.sum()
    passenger = ~np.append(significant, False)[peak_index]

    def sum_tails(group: np.ndarray, group_count: int, rows: np.ndarray) -> np.ndarray:
        """Base pairs covered, and events begun, at each weight or more, for each group of segments."""
        cells, size = group[rows] * step_count, group_count * step_count
        begun = np.bincount(cells + weight[rows], minlength=size) - np.bincount(cells + previous[rows], minlength=size)
        counts = np.stack([np.bincount(cells + weight[rows], length[rows], size), begun]).reshape(2, group_count, -1)
        return np.cumsum(counts[..., ::-1], axis=2)[..., ::-1]

    by_chrom = sum_tails(measured_bp.index.get_indexer(segments["chrom"]), len(measured_bp), passenger)
    by_peak, chrom = sum_tails(peak_index, len(peaks), peak_index >= 0), measured_bp.index.get_indexer(peaks["chrom"])
    overall = (by_chrom.sum(axis=1, keepdims=True) + by_peak * significant[:, None]) / genome_bp
    local = (by_chrom[:, chrom] - by_peak * ~significant[:, None]) / measured_bp.to_numpy()[chrom, None]
    # A chromosome's rate below the genome's may be sampling error, so it is shrunk halfway to the genome's.
    coverage, starts_per_bp = np.maximum(local, (local + overall) / 2)
    coverage = coverage + peaks["gene_bp"].to_numpy()[:, None] * starts_per_bp
    coverage += _compute_anchored_coverage(peaks, segments, passenger, step_count) / (2 * len(measured_bp))
    return np.maximum.accumulate(coverage[:, ::-1], axis=1)[:, ::-1], starts_per_bp * genome_bp


def _compute_anchored_coverage(
    peaks: pd.DataFrame, segments: pd.DataFrame, passenger: np.ndarray, step_count: int
) -> np.ndarray:
    """Coverage by telomere- and centromere-bounded events, over all arms, at each peak's distance from an arm's end."""
    anchored = segments[segments["anchor"].notna().to_numpy() & passenger]
    anchor, start, end, weight = (anchored[name].to_numpy(np.int64) for name in ("anchor", "start", "end", "weight"))
    row, distance = find_nearest(peaks, anchored.assign(start=anchor, end=anchor + 1))
    depths = np.where(row < 0, np.inf, distance)
    order, near = np.argsort(depths), np.maximum(start - anchor, anchor - end)
    steps = np.zeros((len(peaks) + 1, step_count))
    np.add.at(steps, (np.searchsorted(depths[order], near), weight), 1)
    np.add.at(steps, (np.searchsorted(depths[order], near + end - start), weight), -1)
    return np.cumsum(np.cumsum(steps, axis=0)[:, ::-1], axis=1)[np.argsort(order), ::-1]
