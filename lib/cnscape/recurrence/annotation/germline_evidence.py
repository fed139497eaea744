"""Evidence from outside the tumours: normals, catalogues of inherited variants, and segmental duplications."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.intervals import count_shared_bp, covered_bp, overlap_pairs
from cnscape.profiles.values import correlate_rows, summarise_intervals
from cnscape.recurrence.annotation.events import FocalProfiles, get_signs, sum_by_region

COMMON_FREQUENCY = 0.01
PARALOG_R = 0.5
_MIN_PARALOG_COUNT = 3
_MIN_COPY_DISTANCE_BP = 10_000_000
_COPIES_PER_REGION = 5
_CHANGED_LOG2 = 0.3
_VARIANT_COLUMNS = ["start", "end", "direction", "frequency"]


@dataclass(frozen=True, eq=False)
class GermlineEvidence:
    """What is known besides the tumours; any field may be None.

    Attributes
    ----------
    normals, normal_regions
        Focal segments of normal samples, and ``chrom start end`` of the peaks that they give.
    known
        All known variants, in the layout of ``io.references.known_variants``.
    segdups
        Segmental duplications, from ``io.references.segdups``.
    builtin_variants
        The built-in part of ``known``, on which the classifier was fitted.
    immune_loci
        ``chrom start end`` of the immunoglobulin and T-cell receptor loci.
    """

    normals: pd.DataFrame | None = None
    normal_regions: pd.DataFrame | None = None
    known: pd.DataFrame | None = None
    segdups: pd.DataFrame | None = None
    builtin_variants: pd.DataFrame | None = None
    immune_loci: pd.DataFrame | None = None


def compare_with_normals(
    regions: pd.DataFrame, events: pd.DataFrame, tumours: FocalProfiles, normals: FocalProfiles
) -> pd.DataFrame:
    """For each region: ``normal_count`` measured, ``normal_event_count``, ``is_in_normals``, ``is_tumour_specific``.

    The two flags compare weighted rates. Half the tumours' rate allows for missed calls and excludes the tumour
    cells that some normals contain. A tenth refutes inheritance if five or more normals should be carriers.
    """
    count, normal_events = len(regions), normals.find_peak_events(regions, get_signs(regions))
    normal_count, tumour_count = normals.count_measured(regions), tumours.count_measured(regions).clip(min=1)
    normal_event_count = sum_by_region(normal_events, 1, count)
    normal_rate = sum_by_region(normal_events, normal_events["weight"], count) / normal_count.clip(min=1)
    tumour_rate = sum_by_region(events, events["weight"], count) / tumour_count
    expected_count = normal_count * sum_by_region(events, 1, count) / tumour_count
    columns = {
        "normal_count": normal_count,
        "normal_event_count": normal_event_count.astype(int),
        "is_in_normals": (normal_event_count >= 2) & (normal_rate >= 0.5 * tumour_rate) & (tumour_rate > 0),
        "is_tumour_specific": (expected_count >= 5) & (normal_rate <= 0.1 * tumour_rate),
    }
    return pd.DataFrame(columns)


def match_known_variants(
    extents: pd.DataFrame, events: pd.DataFrame, known: pd.DataFrame | None
) -> tuple[pd.DataFrame, np.ndarray]:
    """The common variant that best matches each region's median event, and whether each event matches it.

    A variant is common at ``COMMON_FREQUENCY``, or if its source has no frequencies at all, as a mask does. The
    frame has ``variant_start variant_end variant_direction variant_frequency`` for the regions with a match.
    """
    if known is None:
        return pd.DataFrame(index=extents.index), np.zeros(len(events), bool)
    is_mask = known.groupby("source")["frequency"].transform("count") == 0
    common = known[(known["frequency"] >= COMMON_FREQUENCY) | is_mask]
    gaps = events.groupby("region_index")[["left_gap", "right_gap"]].median()
    i, j = overlap_pairs(extents, common)
    overlap = _compute_reciprocal_overlap(extents.join(gaps).iloc[i], common.iloc[j])
    pairs = common.iloc[j].assign(region_index=i, overlap=overlap.round(1))[overlap >= 0.5]
    pairs = pairs.sort_values(["overlap", "frequency", "start", "end", "direction"], na_position="first")
    best = pairs.drop_duplicates("region_index", keep="last").set_index("region_index")[_VARIANT_COLUMNS]
    best = best.reindex(extents.index)
    return best.add_prefix("variant_"), _compute_reciprocal_overlap(events, best.iloc[events["region_index"]]) >= 0.5


def match_paralogs(extents: pd.DataFrame, focal: pd.DataFrame, segdups: pd.DataFrame) -> pd.DataFrame:
    """For each region that lies mostly in duplications and follows a distant copy: that copy.

    The copy must have the larger variance, or the region could be the source of the signal.

    Returns
    -------
    ``copy_chrom copy_start copy_end`` and Pearson's ``copy_r`` over the tumours, missing for other regions.
    """
    segdups = segdups.iloc[np.unique(overlap_pairs(extents, segdups)[1])]
    distance_bp = (segdups["start"] - segdups["other_start"]).abs()
    distant = segdups[(segdups["chrom"] != segdups["other_chrom"]) | (distance_bp > _MIN_COPY_DISTANCE_BP)]
    i, j = overlap_pairs(extents, distant)
    is_duplicated = 2 * covered_bp(extents, distant) >= (extents["end"] - extents["start"]).to_numpy()
    pairs = distant.iloc[j].assign(region_index=i, bp=count_shared_bp(extents, distant, i, j))[is_duplicated[i]]
    pairs = pairs.sort_values("bp", kind="stable").groupby("region_index").tail(_COPIES_PER_REGION)
    pairs = pairs.reset_index(drop=True)
    source = pairs[["chrom"]].assign(
        start=np.maximum(pairs["start"], extents["start"].to_numpy()[pairs["region_index"]]),
        end=np.minimum(pairs["end"], extents["end"].to_numpy()[pairs["region_index"]]),
    )
    copy = _map_to_copy(source, pairs)
    log2, copy_log2 = np.split(summarise_intervals(focal, pd.concat([source, copy]), dtype=np.float32).to_numpy(), 2)
    r, has_larger_variance = correlate_rows(log2, copy_log2)
    is_changed = (np.minimum(np.abs(log2), np.abs(copy_log2)) >= _CHANGED_LOG2) & (log2 * copy_log2 > 0)
    is_paralog = has_larger_variance & (r >= PARALOG_R) & (is_changed.sum(axis=1) >= _MIN_PARALOG_COUNT)
    copies = copy.add_prefix("copy_").assign(copy_r=r, region_index=pairs["region_index"])[is_paralog]
    best = copies.sort_values("copy_r", kind="stable").drop_duplicates("region_index", keep="last")
    return best.set_index("region_index").reindex(extents.index)


def _compute_reciprocal_overlap(events: pd.DataFrame, variants: pd.DataFrame) -> np.ndarray:
    """Row by row. An event may extend into the unmeasured gaps beside it."""
    start, end, left_gap, right_gap = events[["start", "end", "left_gap", "right_gap"]].to_numpy(float).T
    variant_start, variant_end = variants[["start", "end"]].to_numpy(float).T
    measured_bp = np.minimum(end, variant_end) - np.maximum(start, variant_start)
    possible_bp = np.minimum(end + right_gap, variant_end) - np.maximum(start - left_gap, variant_start)
    return np.asarray(np.minimum(measured_bp / (end - start), possible_bp / (variant_end - variant_start)))


def _map_to_copy(source: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """The position of a part of a duplication in its copy, by linear interpolation."""
    left, right = ((source[edge] - pairs["start"]) / (pairs["end"] - pairs["start"]) for edge in ("start", "end"))
    is_forward = pairs["strand"] != "-"
    fractions = left.where(is_forward, 1 - right), right.where(is_forward, 1 - left)
    start, end = (pairs["other_start"] + part * (pairs["other_end"] - pairs["other_start"]) for part in fractions)
    return pd.DataFrame({"chrom": pairs["other_chrom"], "start": start.round(), "end": end.round()})
