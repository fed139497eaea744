"""The aneuploidy score of Taylor et al. (2018, Cancer Cell 33:676): the number of altered autosomal arms."""

import numpy as np
import pandas as pd

from cnscape.profiles.values import summarise_intervals

MIN_ALTERED_FRACTION = 0.8
MIN_STEP_LOG2 = 0.075
_MAX_STEP_LOG2 = 0.7  # Caps the levels of several copies, which would inflate the estimate of a one-copy step.
_LEVEL_SD_LOG2 = 0.07
_POINTS_PER_ARM = 40
_MIN_POINTS_PER_ARM = 10


def sample_arm_values(segments: pd.DataFrame, arms: pd.DataFrame, samples: pd.Index, column: str) -> np.ndarray:
    """``column`` at evenly spaced points, as samples × arms × points. An arm with too few measured points is NaN."""
    offsets = np.outer(arms["end"] - arms["start"], (np.arange(_POINTS_PER_ARM) + 0.5) / _POINTS_PER_ARM)
    start = (arms[["start"]].to_numpy() + offsets).astype(np.int64).ravel()
    points = pd.DataFrame({"chrom": arms["chrom"].repeat(_POINTS_PER_ARM).array, "start": start, "end": start + 1})
    matrix = summarise_intervals(segments, points, samples=list(samples), column=column, dtype=np.float32)
    values = matrix.to_numpy().T.reshape(len(samples), len(arms), _POINTS_PER_ARM)
    return np.where(np.isfinite(values).sum(axis=2, keepdims=True) >= _MIN_POINTS_PER_ARM, values, np.nan)


def count_altered_arms(log2: np.ndarray, arm_lengths: np.ndarray, neutral_copies: np.ndarray) -> np.ndarray:
    """For each sample, the arms that are at least half a copy from its rounded ploidy over 80% of their length.

    Parameters
    ----------
    log2
        From ``sample_arm_values``. Every sample has a measured arm.
    neutral_copies
        The copies at a log2 ratio of 0 for samples with absolute copies, and NaN for those with ratios.
    """
    point_counts = np.isfinite(log2).sum(axis=2)
    levels = np.take_along_axis(np.sort(log2, axis=2), point_counts[:, :, None] // 2, axis=2)[:, :, 0]
    baseline, threshold = _estimate_baseline_and_threshold(levels, arm_lengths)
    mean_copies = neutral_copies * _average_rows(2**levels, arm_lengths)
    exact = np.log2((np.maximum(mean_copies.round(), 1) + np.array([[-0.5], [0.5]])) / neutral_copies)
    loss, gain = np.where(np.isnan(neutral_copies), [baseline - threshold, baseline + threshold], exact)[
        ..., None, None
    ]
    altered_counts = np.maximum((log2 < loss).sum(axis=2), (log2 > gain).sum(axis=2))
    return np.asarray((altered_counts >= MIN_ALTERED_FRACTION * np.maximum(point_counts, 1)).sum(axis=1))


def _estimate_baseline_and_threshold(levels: np.ndarray, arm_lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For ratios of unknown purity: the arm level nearest the mean ratio, and half the mean step away from it."""
    baseline = np.log2(_average_rows(2 ** levels.clip(-_MAX_STEP_LOG2, _MAX_STEP_LOG2), arm_lengths))
    for _ in range(2):  # Mean shift.
        distances = ((levels - baseline[:, None]) / _LEVEL_SD_LOG2) ** 2 / 2
        baseline = _average_rows(levels, np.exp(np.nanmin(distances, axis=1, keepdims=True) - distances))
    steps = np.abs(levels - baseline[:, None]).clip(max=_MAX_STEP_LOG2)
    return baseline, np.maximum(_average_rows(steps, steps > MIN_STEP_LOG2) / 2, MIN_STEP_LOG2)


def _average_rows(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean of each row's measured values; 0 if they have no weight."""
    weights = np.where(np.isnan(values), 0, weights)
    return np.asarray(np.nansum(values * weights, axis=1) / np.maximum(weights.sum(axis=1), 1e-12))
