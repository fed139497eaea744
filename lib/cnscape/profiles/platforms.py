"""The platform of each sample, and the territory that it measures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import decode_intervals, encode_intervals
from cnscape.genome.intervals import STRIDE, covered_bp, merge
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.sorted_segments import sort_segments

PANEL_GAP_BP = 500_000
PANEL_MARKERS = 25_000
_MIN_GAPS = 6
_PANEL_MARKER_RATIO = 1.05  # Versions of one panel differ by a few percent in their number of markers.
_MARKER_RATIO = 2
_WINDOW_BP = 1_000_000


def find_panel_samples(segments: pd.DataFrame, genome: Genome) -> list[str]:
    """The samples whose markers are so sparse that a typical breakpoint lies in a gap of over ``PANEL_GAP_BP``.

    One sample has too few breakpoints to show that, so the samples with few markers are pooled. A sample without
    marker counts is among them unless its own gaps are nearly all narrow.
    """
    by_sample = segments.groupby("sample")["n_probes"]
    marker_counts = by_sample.sum()
    candidates = marker_counts.index[marker_counts <= PANEL_MARKERS]
    if candidates.empty:
        return []
    gaps = _find_gaps(segments[segments["sample"].isin(candidates)], genome)
    # Every platform has a gap at the centromere.
    gaps = gaps[covered_bp(gaps.assign(start=gaps["start"] - 1, end=gaps["end"] + 1), genome.centromeres) == 0]
    counts = (gaps["end"] - gaps["start"] > PANEL_GAP_BP).groupby(gaps["sample"]).agg(["sum", "size"])
    has_counts = (marker_counts > by_sample.size())[counts.index]
    is_dense = ~has_counts & (counts["size"] >= _MIN_GAPS + 10 * counts["sum"])
    wide_count, gap_count = counts[~is_dense].sum()
    is_panel = 2 * wide_count > gap_count >= _MIN_GAPS
    return candidates.difference(counts.index[is_dense]).tolist() if is_panel else []


def infer_platforms(segments: pd.DataFrame, genome: Genome) -> tuple[pd.Series, dict[str, pd.DataFrame]]:
    """A platform name for each sample, and the measured territory of those platforms that are gene panels.

    Platforms are clusters of samples by their number of autosomal markers.
    """
    marker_counts = segments["n_probes"].where(segments["chrom"] != "X").groupby(segments["sample"]).sum()
    marker_counts[marker_counts <= segments.groupby("sample").size()] = 0  # A count of 1 is a placeholder.
    is_panel = marker_counts.index.isin(find_panel_samples(segments, genome))
    platforms, targets = pd.Series("", marker_counts.index, "str"), {}
    for kind, is_member, ratio in (("panel", is_panel, _PANEL_MARKER_RATIO), ("genome-wide", ~is_panel, _MARKER_RATIO)):
        counts = marker_counts[is_member].sort_values()
        for _, cluster in counts.groupby((counts > ratio * counts.shift()).cumsum()):
            name = f"{kind} ({cluster.median():.0f} markers)" if cluster.max() else kind
            platforms[cluster.index] = name
            if kind == "panel":
                targets[name] = _infer_territory(segments[segments["sample"].isin(cluster.index)], genome)
    return platforms, targets


def list_panel_samples(cohort: Cohort) -> list[str]:
    """The samples with sparse markers, and those whose stated targets leave most 1 Mb windows empty."""
    panels = []
    for name, targets in cohort.targets.items():
        windows = merge(targets.assign(start=targets["start"] // _WINDOW_BP, end=-(-targets["end"] // _WINDOW_BP)))
        if 2 * (windows["end"] - windows["start"]).sum() * _WINDOW_BP < sum(cohort.genome.lengths.values()):
            panels.append(name)
    stated = cohort.samples.loc[cohort.samples["platform"].isin(panels), "sample"] if panels else ()
    return sorted({*stated, *find_panel_samples(cohort.segments, cohort.genome)})


def find_untargeted(intervals: pd.DataFrame, samples: Sequence[str] | pd.Index, cohort: Cohort) -> np.ndarray:
    """Intervals by samples: whether the sample's panel has no target in the interval."""
    is_untargeted = np.zeros((len(intervals), len(samples)), bool)
    for name, targets in cohort.targets.items():
        members = cohort.samples.loc[cohort.samples["platform"] == name, "sample"]
        is_untargeted[:, pd.Index(samples).isin(members)] = (covered_bp(intervals, targets) == 0)[:, None]
    return is_untargeted


def mask_untargeted(matrix: pd.DataFrame, intervals: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """``matrix`` (``intervals`` by samples) with NaN where the sample's panel has no target in the interval."""
    return matrix.mask(find_untargeted(intervals, matrix.columns, cohort)) if cohort.targets else matrix


def _find_gaps(segments: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """``sample chrom start end`` between consecutive segments of a chromosome; empty intervals included."""
    ordered = sort_segments(segments, genome)
    left, right = segments.iloc[ordered.rows[~ordered.last]], segments.iloc[ordered.rows[~ordered.first]]
    return left[["sample", "chrom"]].assign(start=left["end"], end=right["start"].to_numpy()).reset_index(drop=True)


def _infer_territory(segments: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """All but the gaps between adjacent markers. A segment ends on a marker, so those gaps contain no segment end."""
    start, end = encode_intervals(segments, genome)
    gap_start, gap_end = encode_intervals(_find_gaps(segments, genome), genome)
    markers = np.unique(np.concatenate([start, end - 1]))
    index = np.searchsorted(markers, gap_start)
    # Whether the next marker is on another chromosome or beyond a gap.
    is_last = np.diff(markers // STRIDE, append=-1) != 0
    is_last[index[markers[index] == gap_end] - 1] = True
    return decode_intervals(markers[np.roll(is_last, 1)], markers[is_last] + 1, genome)
