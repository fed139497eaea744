"""The evidence that each focal segment gives for a driver under it.

A profile is thresholded at a series of heights; a run of segments that reaches one is an *event*. Passenger events of
that height and length would cover a given base at a background rate that is estimated from the cohort, and a driver
would add to that rate. The weight is the log ratio of the two rates.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.profiles.levels import SIGNS
from cnscape.profiles.platforms import find_panel_samples
from cnscape.profiles.sorted_segments import SortedSegments, compute_gaps, extend_into_gaps, sort_segments

STEPS_PER_BIT = 8  # Weights are integers, so that sums are exact and the null distribution needs no sampling.
HEIGHTS = {"gain": np.geomspace(0.1, 3.0, 12), "loss": np.geomspace(0.1, 1.3, 12)}
PANEL_MIN_HEIGHT = 0.8
MIN_EVENT_BP = 30_000
MIN_PROBES = 10
LENGTH_PAD_BP = 100_000  # Events shorter than a gene gain no further weight.
_FEW_PROBES_SUFFICE_BP = 500_000
_ANCHORED_BP = 30_000_000  # An event that starts at the end of an arm has about 90 possible positions.
_DRIVER_RATE = 2.0  # Divided by √tumours, to suit the rarest detectable driver.
_PRIOR_EVENTS = 3.0  # One tumour's count of events is noisy, so it is shrunk towards the cohort's.
_MIN_EVENTS = 0.2  # A pseudocount per tumour, which bounds the weight of a height that occurs once.


class _Profiles(NamedTuple):
    """The inputs of the weights, in the order of ``layout``."""

    layout: SortedSegments
    length: np.ndarray
    n_probes: np.ndarray
    at_arm_end: np.ndarray
    is_panel: np.ndarray  # By tumour.
    min_length: np.ndarray  # By tumour.


def weigh_segments(focal: pd.DataFrame, genome: Genome, *, panel_samples: Collection[str] = ()) -> pd.DataFrame:
    """The focal segments that are evidence, sorted by direction, tumour and position.

    On a gene panel, a shallow change of one target cannot be told from uneven capture. So in ``panel_samples``, and
    in samples whose markers are as sparse, only changes of ``PANEL_MIN_HEIGHT`` or more are weighted.

    Returns
    -------
    ``tumour`` (a number), ``chrom``, ``direction``, and

    ``start``, ``end``
        Extended halfway into the gaps beside the segment, where its true ends lie.
    ``measured_start``, ``measured_end``
        As given.
    ``exposure_bp``
        The length of genome that the segment covers in the null model.
    ``weight``, ``previous``
        In steps of 1/8 bit, of the segment and of its neighbour on the left.
    ``anchor``
        The position of the end of an arm that the segment's event runs to; NaN if there is none.
    """
    layout = sort_segments(focal, genome)
    change, baseline, n_probes = (focal[name].to_numpy(float)[layout.rows] for name in ("log2", "baseline", "n_probes"))
    gap = compute_gaps(layout)
    start, end = extend_into_gaps(layout)
    opens_arm, closes_arm = _find_arm_ends(layout, gap, genome)
    is_panel = layout.samples.isin([*panel_samples, *find_panel_samples(focal, genome)])
    # A caller without probe counts may write one placeholder for all segments of a sample.
    counts = pd.Series(n_probes).groupby(layout.tumour)
    has_counts = (n_probes > 0) & (counts.max() > counts.min()).to_numpy()[layout.tumour]
    n_probes = np.where(has_counts, n_probes, MIN_PROBES)
    # A panel sees a passenger at each target equally often, however near the next target is. An event there thus
    # stands for at least the mean distance between targets, which the gaps at breakpoints estimate.
    panel_gaps = gap[is_panel[layout.tumour] & ~closes_arm]
    min_length = is_panel * (panel_gaps.mean() if len(panel_gaps) else 0.0)
    # At an isolated target, long passengers look as short as focal events, so half of each gap counts, however wide.
    length = np.where(is_panel[layout.tumour], layout.end - layout.start + (gap + np.roll(gap, 1)) / 2, end - start)
    profiles = _Profiles(layout, length, n_probes, opens_arm | closes_arm, is_panel, min_length)
    chroms, parts = pd.array(list(genome.lengths), dtype="str"), []
    for direction, sign in SIGNS.items():
        # The height is the level reached, but at most twice the focal step: the second copy lost inside a
        # broad loss is a deep deletion, while a dip to normal inside an amplicon is no loss at all.
        height = np.minimum(sign * (change + baseline), 2 * sign * change)
        height[sign * change < HEIGHTS[direction][0]] = 0
        weight = _compute_weights(profiles, height, HEIGHTS[direction])
        kept = np.flatnonzero(weight)
        is_joined = ~layout.first & (np.roll(weight, 1) > 0)
        table = {
            "tumour": layout.tumour[kept],
            "chrom": chroms.take(layout.chrom[kept]),
            "direction": direction,
            "start": start[kept],
            "end": end[kept],
            "measured_start": layout.start[kept],
            "measured_end": layout.end[kept],
            "exposure_bp": np.maximum(length, min_length[layout.tumour])[kept],
            "weight": weight[kept],
            "previous": np.where(is_joined, np.roll(weight, 1), 0)[kept],
            "anchor": _find_anchors(start[kept], end[kept], is_joined[kept], opens_arm[kept], closes_arm[kept]),
        }
        parts.append(pd.DataFrame(table))
    return pd.concat(parts, ignore_index=True)


def _find_arm_ends(layout: SortedSegments, gap: np.ndarray, genome: Genome) -> tuple[np.ndarray, np.ndarray]:
    """Which segments begin, and which end, at a telomere or a centromere."""
    centromeres = genome.centromeres.set_index("chrom").reindex(list(genome.lengths))
    low, high = centromeres[["start", "end"]].to_numpy(float)[layout.chrom].T
    closes = layout.last | ((layout.end + gap >= low - 1) & (layout.end <= high + 1))
    return np.roll(closes, 1), closes


def _compute_weights(profiles: _Profiles, height: np.ndarray, levels: np.ndarray) -> np.ndarray:
    layout = profiles.layout
    tumour_count = len(profiles.is_panel)
    # Panels and genome-wide assays differ in territory and in background rate, so each kind is its own reference.
    kind = profiles.is_panel.astype(int)
    kind_size = np.bincount(kind, minlength=2).clip(min=1)
    genome_bp = np.bincount(kind[layout.tumour], profiles.length, 2) / kind_size
    driver_rates = _DRIVER_RATE * levels / levels.sum() / np.sqrt(tumour_count)
    ratio, is_genome_wide = np.zeros(len(height)), ~profiles.is_panel[layout.tumour]
    # On a panel, the level just below PANEL_MIN_HEIGHT is raised to it, and the lower levels are left out.
    lowest_panel_level = levels[levels <= PANEL_MIN_HEIGHT].max()
    for level, driver_rate in zip(levels, driver_rates, strict=True):
        is_eligible = is_genome_wide | ((level >= lowest_panel_level) & (height >= PANEL_MIN_HEIGHT))
        rows = np.flatnonzero((height >= level) & is_eligible)
        if not len(rows):
            continue
        is_first = layout.first[rows] | (np.diff(rows, prepend=-2) > 1)
        event, tumour = np.cumsum(is_first) - 1, layout.tumour[rows[is_first]]
        length = np.bincount(event, profiles.length[rows])
        is_measured = (np.bincount(event, profiles.n_probes[rows]) >= MIN_PROBES) | (length >= _FEW_PROBES_SUFFICE_BP)
        is_valid = is_measured & (length >= MIN_EVENT_BP)
        mean_count = (np.bincount(kind[tumour], is_valid, 2) / kind_size + _MIN_EVENTS)[kind[tumour]]
        other_count = np.bincount(tumour, is_valid)[tumour] - is_valid
        event_count = mean_count * np.sqrt((other_count + _PRIOR_EVENTS) / (mean_count + _PRIOR_EVENTS))
        is_anchored = np.bincount(event, profiles.at_arm_end[rows]) > 0
        exposure_bp = np.maximum(length, profiles.min_length[tumour]) + LENGTH_PAD_BP + is_anchored * _ANCHORED_BP
        passenger_rate = event_count * exposure_bp / genome_bp[kind[tumour]]
        ratio[rows] += (is_valid * driver_rate / passenger_rate)[event]
    return np.rint(np.log2(1 + ratio) * STEPS_PER_BIT).astype(np.int64)


def _find_anchors(
    start: np.ndarray, end: np.ndarray, is_joined: np.ndarray, opens_arm: np.ndarray, closes_arm: np.ndarray
) -> np.ndarray:
    run = np.cumsum(~is_joined)
    left = pd.Series(np.where(opens_arm, start, np.nan)).groupby(run).ffill().to_numpy()
    right = pd.Series(np.where(closes_arm, end, np.nan)).groupby(run).bfill().to_numpy()
    return np.asarray(np.where(np.isnan(left) | (right - end < start - left), right, left))
