"""Focal events: runs of one sample's segments that deviate from its baseline in one direction."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import overlap_pairs
from cnscape.profiles.sorted_segments import compute_gaps, extend_into_gaps, sort_segments

MIN_LOG2 = 0.15
_MAX_HEIGHT_LOG2 = 1.5  # Higher changes are delimited as if they had this height, so that amplicons keep their steps.
_FULL_WEIGHT_BP = 100_000
_MAX_REGION_RATIO = 100  # An event this many times shorter than a region does not account for it.


class FocalProfiles:
    """The focal segments of a cohort, sorted once for all queries. ``sample`` is an index into ``sample_names``."""

    def __init__(self, focal: pd.DataFrame, genome: Genome) -> None:
        self._segments = segments = sort_segments(focal, genome)
        self._log2, baseline = (focal[name].to_numpy(float)[segments.rows] for name in ("log2", "baseline"))
        self._level, self._gap = self._log2 + baseline, compute_gaps(segments)
        start, end = extend_into_gaps(segments)
        chrom = pd.Categorical.from_codes(segments.chrom, list(genome.lengths))
        self._extended = pd.DataFrame({"chrom": chrom, "start": start, "end": end})
        self.sample_names = segments.samples
        self.mean_genome_bp = float((end - start).sum()) / max(len(self.sample_names), 1)
        # No breakpoint is localised more precisely than the caller's shortest segments.
        self.resolution_bp = float(np.quantile(segments.end - segments.start, 0.01)) if len(start) else 0.0

    def find_events(self) -> pd.DataFrame:
        """All maximal runs beyond ``MIN_LOG2``, as ``sample chrom start end sign``."""
        sign = (np.sign(self._log2) * (np.abs(self._log2) >= MIN_LOG2)).astype(int)
        first = np.flatnonzero(self._segments.first | (sign != np.roll(sign, 1)))
        last = np.append(first, len(sign))[1:] - 1
        return self._describe_runs(first, last).assign(sign=sign[first])[sign[first] != 0].reset_index(drop=True)

    def find_peak_events(self, regions: pd.DataFrame, signs: np.ndarray) -> pd.DataFrame:
        """Each sample's most extreme event of sign ``signs`` at each region's peak, delimited at half its height.

        Returns
        -------
        Sorted by ``region_index``: ``sample chrom start end left_gap right_gap``; ``height`` and ``level``, the
        signed log2 ratio against the baseline and against 0; and ``weight``, which falls with the square root of
        the length, since a long event covers a given position by chance more often.
        """
        region, row = overlap_pairs(get_peaks(regions), self._extended)
        height, sample = signs[region] * self._log2[row], self._segments.tumour[row]
        order = np.lexsort((-height, sample, region))
        order = order[height[order] >= MIN_LOG2]
        best = order[(np.diff(region[order], prepend=-1) != 0) | (np.diff(sample[order], prepend=-1) != 0)]
        region, row, height = region[best], row[best], height[best]
        limit = np.clip(height / 2, MIN_LOG2, _MAX_HEIGHT_LOG2 / 2)
        events = self._describe_runs(*(self._extend_runs(row, signs[region], limit, step) for step in (-1, 1)))
        span = events["end"] - events["start"] + (events["left_gap"] + events["right_gap"]) / 2
        events = events.assign(
            region_index=region,
            height=height,
            level=signs[region] * self._level[row],
            weight=np.sqrt(_FULL_WEIGHT_BP / np.maximum(span, _FULL_WEIGHT_BP)),
        )
        region_bp = (regions["end"] - regions["start"]).to_numpy()[region]
        return events[_MAX_REGION_RATIO * span >= region_bp].reset_index(drop=True)

    def count_measured(self, regions: pd.DataFrame) -> np.ndarray:
        """The number of samples that are measured at each region's peak."""
        region, row = overlap_pairs(get_peaks(regions), self._extended)
        sample_count = max(len(self.sample_names), 1)
        pairs = np.unique(region * sample_count + self._segments.tumour[row])
        return np.bincount(pairs // sample_count, minlength=len(regions))

    def _extend_runs(self, rows: np.ndarray, signs: np.ndarray, limit: np.ndarray, step: int) -> np.ndarray:
        """Move each row by ``step`` while the next segment of the same chromosome reaches its ``limit``."""
        rows, active = rows.copy(), np.arange(len(rows))
        is_terminal = self._segments.last if step > 0 else self._segments.first
        while len(active := active[~is_terminal[rows[active]]]):
            active = active[signs[active] * self._log2[rows[active] + step] >= limit[active]]
            rows[active] += step
        return rows

    def _describe_runs(self, first: np.ndarray, last: np.ndarray) -> pd.DataFrame:
        columns = {
            "sample": self._segments.tumour[first],
            "chrom": self._extended["chrom"].array[first],
            "start": self._segments.start[first],
            "end": self._segments.end[last],
            "left_gap": self._gap[first - 1],
            "right_gap": self._gap[last],
        }
        return pd.DataFrame(columns)


def sum_by_region(events: pd.DataFrame, values: pd.Series | np.ndarray | float, region_count: int) -> np.ndarray:
    """The sum of ``values`` over the peak events of each region."""
    return np.bincount(events["region_index"], np.broadcast_to(values, len(events)), region_count)


def get_signs(regions: pd.DataFrame) -> np.ndarray:
    """1 for each gain and −1 for each loss."""
    return np.where(regions["direction"] == "gain", 1, -1)


def get_peaks(regions: pd.DataFrame) -> pd.DataFrame:
    """``chrom start end`` of each region's peak, or of the whole region if no peak is given."""
    edges = {edge: regions.get(f"peak_{edge}", regions[edge]).fillna(regions[edge]) for edge in ("start", "end")}
    return regions[["chrom"]].assign(**edges)
