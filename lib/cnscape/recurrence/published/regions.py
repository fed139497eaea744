"""Regions of low entropy, and the paper's measures of them."""

import math

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_range
from cnscape.genome.build import Genome
from cnscape.genome.intervals import expand_ranges
from cnscape.genome.validation import validate_intervals
from cnscape.recurrence.published.baseline import remove_baseline
from cnscape.recurrence.published.runs import SPACING_BP, GridMapper, Runs
from cnscape.recurrence.published.scan import scan

DEFAULT_QUANTILE = 0.05
TAIL = 0.025
RESAMPLE_COUNT = 1001
_TOLERANCE_BITS = 1e-7  # A smaller difference is rounding error, as on a flat track.
_MEASURES = {"direction": "str", "entropy": float, "n_positions": int, "probe_prevalence": float, "qq_amplitude": float}
_COLUMNS = {"chrom": "str", "start": int, "end": int, **_MEASURES, "peak_start": int, "peak_end": int}


def find_regions(segments: pd.DataFrame, genome: Genome, *, rng: np.random.Generator) -> pd.DataFrame:
    """Scan, remove the baseline and call, all with default settings. Returns what ``call_regions`` does."""
    validate_intervals(segments, parameter="segments", genome=genome)
    track = remove_baseline(scan(segments, genome))
    return call_regions(track, segments, threshold=bootstrap_threshold(track, rng=rng))


def bootstrap_threshold(track: pd.DataFrame, *, quantile: float = DEFAULT_QUANTILE, rng: np.random.Generator) -> float:
    """A quantile of the entropy over the genome: the median of its values in 1,001 bootstrap resamples.

    The k-th smallest of n uniform draws follows Beta(k, n − k + 1), so each resample's quantile is drawn directly.
    """
    validate_range("quantile", quantile, 1e-4, 0.5)
    entropy = np.sort(track["entropy"].dropna().to_numpy())
    if not len(entropy):
        raise InputError("No position has an entropy: none was measured in half of the tumours. See `gaps`.")
    rank = math.ceil(quantile * len(entropy))
    indices = rng.beta(rank, len(entropy) - rank + 1, RESAMPLE_COUNT) * len(entropy)
    return float(np.median(entropy[indices.astype(int).clip(max=len(entropy) - 1)]))


def call_regions(
    track: pd.DataFrame, profiles: pd.DataFrame, *, threshold: float, has_baseline: bool = True
) -> pd.DataFrame:
    """Runs of two or more consecutive positions whose entropy is below the threshold.

    Parameters
    ----------
    track
        From ``remove_baseline``, or from ``scan`` if ``has_baseline`` is false.
    profiles
        The segments or probes that were scanned.

    Returns
    -------
    ``chrom start end direction entropy n_positions probe_prevalence qq_amplitude peak_start peak_end``, lowest
    entropy first. The peak is the lowest position. ``qq_amplitude`` is the smaller of QQ0.025 and 1 − QQ0.975,
    which sets the direction, and ``probe_prevalence`` the fraction of the region's values in that 2.5% tail of the
    chromosome's.
    """
    mapper = GridMapper(profiles)
    start, end, entropy = (track[name].to_numpy() for name in ("start", "end", "entropy"))
    scanned = entropy + track["baseline"].to_numpy() if has_baseline else entropy
    track_rows, parts = track.groupby("chrom", sort=False).indices, []
    if unmatched := track_rows.keys() ^ mapper.rows.keys():
        raise _build_mismatch_error(min(unmatched))
    for chrom, rows in track_rows.items():
        runs = _get_validated_runs(mapper, chrom, start[rows], scanned[rows])
        low = (entropy[rows] < threshold - _TOLERANCE_BITS) & runs.find_measured_rows(len(rows))
        edges = np.flatnonzero(np.diff(low, prepend=False, append=False)).reshape(-1, 2)
        first, last = edges[edges[:, 1] - edges[:, 0] > 1].T
        if len(first):
            bounds = zip(rows[first], rows[last - 1], strict=True)
            peak = np.array([_find_minimum_row(entropy, low_row, high_row + 1) for low_row, high_row in bounds])
            locus = {"chrom": np.full(len(first), chrom), "start": start[rows[first]], "end": end[rows[last - 1]]}
            depth = {"entropy": entropy[peak], "n_positions": last - first}
            parts.append(
                locus | depth | _measure_regions(runs, first, last) | {"peak_start": start[peak], "peak_end": end[peak]}
            )
    columns = {name: np.concatenate([part[name] for part in parts] or [[]]) for name in _COLUMNS}
    return pd.DataFrame(columns).astype(_COLUMNS).sort_values("entropy", kind="stable", ignore_index=True)


def _find_minimum_row(entropy: np.ndarray, first: int, last: int) -> int:
    """The lowest row; of a flat bottom, the middle one."""
    values = entropy[first:last]
    bottom = np.flatnonzero(values == values.min())
    return first + int(bottom[len(bottom) // 2])


def _get_validated_runs(mapper: GridMapper, chrom: str, starts: np.ndarray, entropy: np.ndarray) -> Runs:
    """The cohort's runs on a chromosome of the track, after checking that they are consistent with its entropy."""
    rows_match = np.array_equal(mapper.get_positions(chrom)[0], starts)
    # A track of probes may also be called against their segments, which need not hold every probe.
    is_probe_track = mapper.is_segmented and not rows_match and (np.diff(starts) != SPACING_BP).any()
    if not (rows_match or is_probe_track):
        raise _build_mismatch_error(chrom)
    runs = mapper.get_runs(chrom, starts)
    explained = runs.find_measured_rows(len(starts)) | np.isnan(entropy)
    if rows_match:
        # Whatever the scan's settings, the entropy changes only where a run begins or ends.
        at_edge = np.bincount(np.concatenate([runs.first, runs.last]), minlength=len(starts) + 1)[1:-1] > 0
        explained[1:] &= at_edge | ~(np.abs(np.diff(entropy)) > 1e-4)
    if explained.mean() < (1 if rows_match else 0.9):
        raise _build_mismatch_error(chrom)
    return runs


def _build_mismatch_error(chrom: str) -> InputError:
    return InputError(
        f"The track does not fit this cohort on chromosome {chrom}. Give the whole track and the cohort that was "
        "scanned, with the same options for reading it.",
        parameter="track",
    )


def _measure_regions(runs: Runs, first: np.ndarray, last: np.ndarray) -> dict[str, np.ndarray]:
    """The paper's direction, prevalence and amplitude of one chromosome's regions, over all tumours and positions."""
    by_value = np.argsort(runs.log2)
    runs = Runs(*(column[by_value] for column in runs))
    below = np.concatenate([[0], np.cumsum(runs.last - runs.first)])
    low, high = runs.log2[np.searchsorted(below[1:], np.array([TAIL, 1 - TAIL]) * below[-1])]

    run, region = expand_ranges(np.searchsorted(last, runs.first, "right"), np.searchsorted(first, runs.last))
    order = np.argsort(region, kind="stable")  # Within a region, the values stay sorted.
    run, region = run[order], region[order]
    values = runs.log2[run]
    counts = np.minimum(runs.last[run], last[region]) - np.maximum(runs.first[run], first[region])
    totals, cumulative = np.bincount(region, counts, len(first)), np.cumsum(counts)
    before = np.cumsum(totals) - totals
    lower, upper = (values[np.searchsorted(cumulative, before + np.ceil(level * totals))] for level in (TAIL, 1 - TAIL))

    # Segments tie many values. Counting them into the tail makes a region that is no different score 0.025 or more.
    qq_loss = below[np.searchsorted(runs.log2, lower, "right")] / below[-1]
    qq_gain = (below[-1] - below[np.searchsorted(runs.log2, upper, "left")]) / below[-1]
    lost, gained = (np.bincount(region, counts * tail, len(first)) / totals for tail in (values < low, values > high))
    gain = np.where(qq_gain == qq_loss, upper > -lower, qq_gain < qq_loss)
    return {
        "direction": np.where(gain, "gain", "loss"),
        "probe_prevalence": np.where(gain, gained, lost),
        "qq_amplitude": np.minimum(qq_gain, qq_loss),
    }
