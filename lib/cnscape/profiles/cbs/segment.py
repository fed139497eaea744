"""From a probe table to segments."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError, validate_range
from cnscape.profiles.cbs.smooth import estimate_trimmed_sd, smooth_outliers
from cnscape.profiles.cbs.split import find_segment_ends
from cnscape.profiles.cohort import SEGMENT_COLUMNS

ALPHA_RANGE = (0.0001, 0.2)
_SEED = 2004

type SampleSegments = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float]


def segment_probes(
    probes: pd.DataFrame,
    *,
    alpha: float = 0.01,
    smooth: bool = True,
    threads: int = 1,
    progress: Progress | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Segment each sample by circular binary segmentation.

    Every chromosome of every sample starts the same random stream, so its segments depend on nothing else in the table.

    Parameters
    ----------
    probes
        ``chrom start end``, then a column of log2 ratios a sample, in genome order. NaN and infinity are skipped.
    alpha
        Significance level of each split.
    smooth
        Whether to smooth single-probe outliers first.

    Returns
    -------
    Segments (``SEGMENT_COLUMNS``), and each sample's noise: the SD of its probes about their segments' means.
    """
    validate_range("alpha", alpha, *ALPHA_RANGE)
    if list(probes.columns[:3]) != ["chrom", "start", "end"]:
        raise InputError("`probes` must start with the columns chrom, start and end.")
    samples = list(probes.columns[3:])
    chrom_firsts = _find_chromosome_starts(probes)
    with ThreadPoolExecutor(threads) as pool:
        outer, inner = (pool.map, map) if len(samples) >= threads > 1 else (map, pool.map if threads > 1 else map)
        work = partial(_segment_sample, chrom_firsts=chrom_firsts, alpha=alpha, smooth=smooth, mapper=inner)
        results = outer(work, (probes[sample].to_numpy() for sample in samples))
        sample_results = list(
            progress(results, "Segmenting", len(samples)) if progress and len(samples) > 1 else results
        )
    noise = pd.Series(
        [result[-1] for result in sample_results], index=pd.Index(samples, name="sample"), name="noise", dtype=float
    )
    return _build_segment_frame(probes, samples, sample_results), noise


def _find_chromosome_starts(probes: pd.DataFrame) -> np.ndarray:
    """The row at which each chromosome after the first begins."""
    chroms = np.asarray(probes["chrom"].array)
    changes = chroms[1:] != chroms[:-1]
    firsts = np.flatnonzero(changes) + 1
    names = [*chroms[:1], *chroms[firsts]]
    if len(set(names)) < len(names) or (np.diff(probes["start"].to_numpy())[~changes] < 0).any():
        raise InputError(
            "The probes are not in genome order. Sort them by chromosome and position.", parameter="probes"
        )
    return firsts


def _segment_sample(
    column: np.ndarray,
    *,
    chrom_firsts: np.ndarray,
    alpha: float,
    smooth: bool,
    mapper: Callable[..., Iterable[np.ndarray]],
) -> SampleSegments:
    """Rows of each segment's first and last probe, its probe count and mean, and the sample's noise."""
    rows = np.flatnonzero(np.isfinite(column))
    log2 = column[rows].astype(float, copy=False)
    sd = estimate_trimmed_sd(log2) if smooth else 0.0

    def count_segment_probes(values: np.ndarray) -> np.ndarray:
        if sd > 0:
            values[:] = smooth_outliers(values, sd)
        return np.diff(find_segment_ends(values, alpha, np.random.default_rng(_SEED)), prepend=0)

    chromosomes = [values for values in np.split(log2, np.searchsorted(rows, chrom_firsts)) if len(values)]
    counts = np.concatenate([np.zeros(0, np.int64), *mapper(count_segment_probes, chromosomes)])
    firsts = np.cumsum(counts) - counts
    means = np.add.reduceat(log2, firsts) / counts
    log2 -= np.repeat(means, counts)
    degrees_of_freedom = len(log2) - len(counts)
    noise = float(np.sqrt(np.square(log2).sum() / degrees_of_freedom)) if degrees_of_freedom else np.nan
    return rows[firsts], rows[firsts + counts - 1], counts, means, noise


def _build_segment_frame(
    probes: pd.DataFrame, samples: list[str], sample_results: list[SampleSegments]
) -> pd.DataFrame:
    if not sample_results:
        return pd.DataFrame(columns=SEGMENT_COLUMNS)
    first, last, counts, means = (
        np.concatenate(parts) for parts in zip(*(row[:4] for row in sample_results), strict=True)
    )
    segments = pd.DataFrame(
        {
            "sample": pd.Index(samples).repeat([len(row[0]) for row in sample_results]),
            "chrom": probes["chrom"].array.take(first),
            "start": probes["start"].to_numpy()[first],
            "end": probes["end"].to_numpy()[last],
            "n_probes": counts,
            "log2": means,
        }
    )
    # Probes may overlap or share a position, and segments must not.
    following = segments.groupby(["sample", "chrom"], sort=False)["start"].shift(-1)
    segments["end"] = np.fmin(segments["end"], following).astype(np.int64)
    return segments[segments["end"] > segments["start"]].reset_index(drop=True)
