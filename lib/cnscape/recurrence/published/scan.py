"""Entropy along the genome (Freire et al. 2008, equations 1 to 3)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_choice, validate_range
from cnscape.genome.build import Genome
from cnscape.profiles.values import count_samples
from cnscape.recurrence.published.runs import GridMapper, Runs

DEFAULT_BANDWIDTH = 0.25
NORMALISATIONS = ("largest-row", "row")
DENSITIES = ("chromosome", "genome")
MISSING_RULES = ("rescale", "omit")
MIN_MEASURED_FRACTION = 0.5
_DENSITY_POINTS = 100
_KNOTS_PER_BANDWIDTH = 4000
_VALUES_PER_BLOCK = 1000


def scan(
    profiles: pd.DataFrame,
    genome: Genome,
    *,
    bandwidth: float = DEFAULT_BANDWIDTH,
    normalise: str = "largest-row",
    density: str = "chromosome",
    missing: str = "rescale",
) -> pd.DataFrame:
    """The entropy of the cohort's log2 ratios at each position. It drops where many tumours hold rare values.

    With k the kernel density at a tumour's value, the entropy needs only Σk and Σk·log k at each position. Both are
    constant between breakpoints, so the time grows with segments plus positions, not with their product.

    Parameters
    ----------
    profiles
        Segments, which are read on a 12 kb grid, or probes, which give a row each.
    bandwidth
        SD of the Gaussian kernel, in log2 units.
    normalise
        Divide densities by the ``largest-row`` sum, as the paper's code does, or by each ``row``'s own, as its text.
    density
        Take the density, and the largest row, over each ``chromosome`` or over the whole ``genome``.
    missing
        ``rescale`` scales a position's sums up to the whole cohort, and gives no entropy where under half of it is
        measured. ``omit`` just leaves missing values out of the sums, so that a gap in coverage lowers the entropy.

    Returns
    -------
    ``chrom start end entropy``, in bits, NaN where too few tumours are measured.
    """
    validate_range("bandwidth", bandwidth, 0.001, 10)
    validate_choice("normalise", normalise, NORMALISATIONS)
    validate_choice("density", density, DENSITIES)
    validate_choice("missing", missing, MISSING_RULES)
    mapper = GridMapper(profiles)
    positions = {chrom: mapper.get_positions(chrom) for chrom in genome.lengths if chrom in mapper.rows}
    if not positions:
        raise InputError("There is nothing to scan: no data lie on the genome's chromosomes. Check `build`.")
    sample_count = count_samples(profiles) if missing == "rescale" else None
    starts = {chrom: start for chrom, (start, _) in positions.items()}
    scopes = [starts] if density == "genome" else [{chrom: start} for chrom, start in starts.items()]
    entropy = [_compute_entropy(mapper, scope, bandwidth, normalise, sample_count) for scope in scopes]
    start, end = (np.concatenate(edges) for edges in zip(*positions.values(), strict=True))
    chroms = pd.array(list(starts), dtype="str").repeat([len(rows) for rows in starts.values()])
    return pd.DataFrame({"chrom": chroms, "start": start, "end": end, "entropy": np.concatenate(entropy)}, copy=False)


def compute_pooled_noise(noise: pd.Series) -> float | None:
    """The paper's bandwidth: the SD of probes within segments, pooled over the samples for which it is known."""
    pooled = float(np.sqrt((noise.astype(float) ** 2).mean()).round(4))
    return pooled if pooled > 0 else None


def _compute_entropy(
    mapper: GridMapper, starts: dict[str, np.ndarray], bandwidth: float, normalise: str, sample_count: int | None
) -> np.ndarray:
    runs = {chrom: mapper.get_runs(chrom, start) for chrom, start in starts.items()}
    if not any(len(part.log2) for part in runs.values()):
        return np.full(sum(map(len, starts.values())), np.nan)
    density = _fit_kernel_density(list(runs.values()), bandwidth)
    sums = [_sum_densities(part, density(part.log2), len(starts[chrom]), sample_count) for chrom, part in runs.items()]
    total, total_log = np.concatenate(sums, axis=1)
    divisor = total if normalise == "row" else np.fmax.reduce(total)
    return np.asarray((total * np.log2(divisor) - total_log) / divisor)


def _sum_densities(runs: Runs, k: np.ndarray, row_count: int, sample_count: int | None) -> np.ndarray:
    """Σk and Σk·log2 k of each row."""
    measured_count = runs.sum_by_row(np.ones(len(k)), row_count)
    if sample_count is None:
        scale = np.where(measured_count > 0, 1, np.nan)
    else:
        scale = sample_count / np.where(measured_count >= MIN_MEASURED_FRACTION * sample_count, measured_count, np.nan)
    total = np.maximum(runs.sum_by_row(k, row_count), k.min(initial=1))  # Rounding must not leave a sum at 0.
    return np.stack([total * scale, runs.sum_by_row(k * np.log2(k), row_count) * scale])


def _fit_kernel_density(parts: list[Runs], bandwidth: float) -> Callable[[np.ndarray], np.ndarray]:
    """The density at 100 even points, as a function that interpolates them. Its scale cancels later."""
    lowest = min(part.log2.min(initial=np.inf) for part in parts)
    highest = max(part.log2.max(initial=-np.inf) for part in parts)
    points = np.linspace(lowest, highest, _DENSITY_POINTS)
    densities = np.zeros(_DENSITY_POINTS)
    for part in parts:
        values, weights = _bin_values((part.log2 - lowest) / bandwidth, (part.last - part.first).astype(float))
        for first in range(0, len(values), _VALUES_PER_BLOCK):
            block = slice(first, first + _VALUES_PER_BLOCK)
            squares = np.square((points[:, None] - lowest) / bandwidth - values[block])
            densities += np.exp(-0.5 * np.minimum(squares, 1000)) @ weights[block]  # Avoids slow underflow and log(0).
    densities /= densities.max()
    return lambda log2: np.interp(log2, points, densities)


def _bin_values(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Linear binning, on knots so close that the density changes by about one part in 10⁸."""
    scaled = values * _KNOTS_PER_BANDWIDTH
    knot_count = int(scaled.max(initial=0)) + 2
    if len(values) <= knot_count:
        return values, weights
    below = scaled.astype(np.intp)
    upper = weights * (scaled - below)
    binned = np.bincount(below, weights - upper, knot_count) + np.bincount(below + 1, upper, knot_count)
    used = np.flatnonzero(binned)
    return used / _KNOTS_PER_BANDWIDTH, binned[used]
