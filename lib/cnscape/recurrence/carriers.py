"""Which tumours carry each region's event."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.validation import validate_intervals
from cnscape.profiles.cohort import Cohort, validate_segments
from cnscape.profiles.levels import SIGNS, call_levels
from cnscape.profiles.platforms import find_untargeted
from cnscape.profiles.sorted_segments import MAX_EXTENSION_BP, compute_gaps, sort_segments
from cnscape.profiles.values import summarise_intervals
from cnscape.recurrence.annotation.events import get_peaks, get_signs
from cnscape.recurrence.calibrated.baseline import remove_baseline

FEW_CARRIERS = 3
_TARGET_DISTANCE_BP = 500_000
_LEADING = ["region", "chrom", "start", "end", "direction", "prevalence", "amplitude"]


def find_carriers(
    regions: pd.DataFrame,
    segments: pd.DataFrame,
    thresholds: pd.DataFrame,
    *,
    any_length: bool = False,
    cohort: Cohort | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Name the regions, count their carriers and call each tumour.

    A tumour carries an event if a segment that touches the region's peak passes its shallow threshold in the
    region's direction. It must pass it against the tumour's own baseline too: a
    gain of all chromosome 7 does not make a carrier of an EGFR amplification. A peak that lies between two
    markers is read at the one that has more carriers.

    Parameters
    ----------
    regions
        ``chrom start end direction``, strongest first. Without ``peak_start peak_end``, all of a region is its peak.
    segments
        The tumours' segments. The baseline is removed here unless ``remove_baseline`` has done so.
    thresholds
        From ``profiles.levels.sample_thresholds``.
    any_length
        Count broad changes too, as the published method does.
    cohort
        The cohort of ``segments``. A sample whose gene panel has no target at a region is unmeasured there.

    Returns
    -------
    regions
        With ``region`` (``gain_1``, ``loss_1``, …), ``prevalence`` (carriers among the tumours measured there),
        ``amplitude`` (their median log2 ratio, baseline included), ``n_carriers`` and ``any_length_prevalence``.
    calls
        Regions by samples: ±1 for a shallow carrier, ±2 for a deep one, 0 for no carrier, NaN if unmeasured.
    """
    validate_intervals(regions, parameter="regions", columns=["direction"])
    validate_segments(segments)
    genome = Genome("custom", dict.fromkeys(segments["chrom"].unique(), 0))
    if any_length:
        segments = restore_baseline(segments)
    elif "baseline" not in segments:
        segments = remove_baseline(segments, genome)
    regions = regions.reset_index(drop=True)
    ranks = regions.groupby("direction").cumcount() + 1
    names = pd.Index(regions["direction"].astype("str") + "_" + ranks.astype("str"), name="region")
    peaks = get_peaks(regions).set_axis(names)
    layout = sort_segments(segments, genome)
    samples = layout.samples
    change, total = (table["log2"].to_numpy()[layout.rows] for table in (segments, restore_baseline(segments)))
    chrom = pd.Categorical.from_codes(layout.chrom, list(genome.lengths))
    table = pd.DataFrame({"sample": layout.tumour, "chrom": chrom, "start": layout.start, "end": layout.end})
    gap = np.minimum(compute_gaps(layout), MAX_EXTENSION_BP)
    # The maximum at a peak is a carrier's level, or 0 for a broad change, or −1 for no change.
    highest, signs = np.empty((len(regions), len(samples))), get_signs(regions)
    for direction, sign in SIGNS.items():
        limits = sign * thresholds.loc[samples, direction].to_numpy()[layout.tumour]
        is_changed = sign * total >= limits
        scores = np.where(is_changed & (sign * change >= limits), sign * total, is_changed - 1.0)
        highest[signs == sign] = _find_maxima(table.assign(log2=scores), gap, peaks[signs == sign])
    if cohort:
        loci = peaks.assign(
            start=np.maximum(peaks["start"] - _TARGET_DISTANCE_BP, regions["start"].to_numpy()),
            end=np.minimum(peaks["end"] + _TARGET_DISTANCE_BP, regions["end"].to_numpy()),
        )
        is_untargeted = find_untargeted(loci, samples, cohort)
        # If most carriers have no target there, the region rests on their nearest markers, and nothing is masked.
        is_maskable = 2 * (is_untargeted & (highest > 0)).sum(axis=1) <= (highest > 0).sum(axis=1)
        highest[is_untargeted & is_maskable[:, None]] = np.nan
    log2 = pd.DataFrame(signs[:, None] * highest.clip(min=0) + 0.0, index=names, columns=samples)
    carrier_count, measured_count = (highest > 0).sum(axis=1), (~np.isnan(highest)).sum(axis=1).clip(min=1)
    regions = regions.assign(
        region=names.astype("str"),
        prevalence=carrier_count / measured_count,
        amplitude=log2.where(highest > 0).median(axis=1).to_numpy(),
        n_carriers=carrier_count,
        any_length_prevalence=(highest >= 0).sum(axis=1) / measured_count,
    )
    return regions[[*_LEADING, *regions.columns.drop(_LEADING)]], call_levels(log2, thresholds)


def _find_maxima(table: pd.DataFrame, gap: np.ndarray, peaks: pd.DataFrame) -> np.ndarray:
    """Peaks by samples. Where a peak is in a sample's ``gap``, the flank with more positive values in all samples."""
    maxima: np.ndarray = summarise_intervals(table, peaks, summary="max").to_numpy(copy=True)
    if (rows := np.isnan(maxima).any(axis=1)).any():
        flanks = table.assign(end=table["end"] + gap), table.assign(start=table["start"] - np.roll(gap, 1))
        left, right = (
            np.where(np.isnan(maxima[rows]), summarise_intervals(flank, peaks[rows], summary="max"), maxima[rows])
            for flank in flanks
        )
        maxima[rows] = np.where(((left > 0).sum(axis=1) >= (right > 0).sum(axis=1))[:, None], left, right)
    return maxima


def restore_baseline(segments: pd.DataFrame) -> pd.DataFrame:
    """Focal segments with their baseline added back; plain segments as they are."""
    if "baseline" not in segments:
        return segments
    return segments.assign(log2=(segments["log2"] + segments["baseline"]).round(9)).drop(columns="baseline")
