"""The features of a region that the classifier uses. docs/annotation.md defines each."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import covered_bp, find_nearest, overlap_pairs
from cnscape.genome.medians import compute_weighted_medians
from cnscape.recurrence.annotation.events import FocalProfiles, get_signs, sum_by_region
from cnscape.recurrence.annotation.germline_evidence import GermlineEvidence, match_known_variants
from cnscape.recurrence.calibrated.weights import PANEL_MIN_HEIGHT

CLUSTERED = 0.2
LONG_EVENT_BP = 1_000_000
_IDENTICAL_FRACTION, _IDENTICAL_BP = 0.02, 10_000
_ONE_END_BP = 30_000
_BOTH_ENDS_BP = 50_000
_FULL_TOLERANCE_BP, _MIN_TOLERANCE_SCALE = 200_000, 0.2  # Shorter events must agree more closely, in proportion.
_NEIGHBOUR_FRACTION = 0.05  # A quantile in place of the nearest neighbour, which gets closer as a cohort grows.
_MAX_COMPARED_EVENTS = 300
_VARIANT_BP = 2_000_000  # Longer events with shared breakpoints are somatic, such as those that fuse two genes.
_BIAS_BP = 5_000_000  # Coverage bias makes waves of up to this length.
_BIAS_LOG2 = 0.5  # An event of this height counts half as evidence of coverage bias.
_MAX_COMPARED_REGIONS = 500
_RESOLUTION_BP = 400_000
_CENTROMERE_BP = 1_000_000
_SHALLOW_LOG2 = 1.2
_BIDIRECTIONAL_FRACTION = 0.15
_PANEL_HIGH_FRACTION = 0.25


def compute_features(
    regions: pd.DataFrame,
    profiles: FocalProfiles,
    genome: Genome,
    evidence: GermlineEvidence,
    panel_samples: Collection[str] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features of each region, and the peak events that they were computed from.

    Besides the model's features, the first frame has the weighted median ``chrom start end`` of the events, the
    columns of ``match_known_variants``, and ``event_count tumour_count median_length_bp opposite_index
    immune_overlap is_bidirectional is_shallow_target``.
    """
    count, signs = len(regions), get_signs(regions)
    events, opposite = (profiles.find_peak_events(regions, sign * signs) for sign in (1, -1))
    event_count = sum_by_region(events, 1, count)
    medians = {
        edge: np.nan_to_num(compute_weighted_medians(events[edge], events["weight"], events["region_index"], count))
        for edge in ("start", "end")
    }
    extents = regions[["chrom"]].assign(**medians)
    variants, is_matched = match_known_variants(extents, events, evidence.known)

    strength = np.sqrt(events["weight"] * np.minimum(events["height"], 2))

    def average_events(values: pd.Series | np.ndarray, weight: pd.Series = strength) -> np.ndarray:
        return np.asarray(
            sum_by_region(events, weight * values, count) / np.maximum(sum_by_region(events, weight, count), 1e-9)
        )

    def compute_overlap(mask: pd.DataFrame | None) -> np.ndarray:
        if mask is None:
            return np.zeros(len(events))
        return np.asarray(covered_bp(events, mask) / (events["end"] - events["start"]).to_numpy())

    is_on_panel = profiles.sample_names.isin(panel_samples)[events["sample"]]
    high_fraction = sum_by_region(events, events["level"] >= PANEL_MIN_HEIGHT, count) / event_count.clip(min=1)
    # On a panel all changes of one target share their breakpoints, which is suspect only if they are all shallow.
    shallowness = (1 - high_fraction / _PANEL_HIGH_FRACTION).clip(min=0)
    uncertainty_bp = np.maximum(np.minimum(events["left_gap"], events["right_gap"]), profiles.resolution_bp)
    length_bp = events["end"] - events["start"]

    def compute_precision(half_bp: pd.Series | float) -> np.ndarray:
        return np.where(
            is_on_panel, shallowness[events["region_index"]], _apply_cauchy_kernel(uncertainty_bp / half_bp, 1)
        )

    weakness = _apply_cauchy_kernel(events["height"], _BIAS_LOG2)
    events = events.assign(
        strength=strength,
        relevance=compute_precision(_RESOLUTION_BP) * _apply_cauchy_kernel(length_bp, _VARIANT_BP),
        bias_weight=compute_precision((length_bp / 2).clip(lower=_RESOLUTION_BP)) * weakness,
    )
    long_count, opposite_long_count = (
        sum_by_region(table, table["end"] - table["start"] >= LONG_EVENT_BP, count) for table in (events, opposite)
    )
    is_shallow = (length_bp < _BIAS_BP) & (events["level"] < _SHALLOW_LOG2)
    opposite_count = sum_by_region(opposite, opposite["end"] - opposite["start"] < _BIAS_BP, count)
    sample_count = max(len(profiles.sample_names), 1)
    expected_count = (_compute_long_event_rate(profiles, signs) + opposite_long_count) / 2
    centromere, centromere_bp = find_nearest(extents, genome.centromeres)
    correlation = _correlate_regions(regions, events, opposite, sample_count)
    features = extents.assign(
        event_count=event_count,
        tumour_count=sample_count,
        median_length_bp=length_bp.groupby(events["region_index"]).median(),
        **_compare_events(events, opposite, count),
        common_variant_overlap=average_events(
            np.maximum(compute_overlap(evidence.builtin_variants), is_matched), strength**2
        ),
        segdup_overlap=average_events(compute_overlap(evidence.segdups)),
        centromere_proximity=np.exp(-centromere_bp / _CENTROMERE_BP) * (centromere >= 0) * (event_count > 0),
        opposite_prevalence=np.sqrt(opposite_count / sample_count),
        shallow_prevalence=np.sqrt(sum_by_region(events, is_shallow, count) / sample_count),
        cross_locus_correlation=correlation * average_events(weakness),
        opposite_index=_find_opposite_regions(regions),
        long_event_enrichment=np.log2((long_count + 1) / (expected_count + 1)),
        immune_overlap=average_events(compute_overlap(evidence.immune_loci)),
    )
    # Long events that repeat one shallow interval are a wave, and no support for it.
    enrichment, diversity = features["long_event_enrichment"], (1 - 2 * features["extent_similarity"]).clip(lower=0)
    features["long_event_enrichment"] = np.minimum(enrichment, enrichment * diversity)
    features["is_shallow_target"] = (average_events(is_on_panel) > 0.5) & (
        features["breakpoint_clustering"] >= CLUSTERED
    )
    return features.join(variants), events


def count_shared_breakpoints(events: pd.DataFrame, region_count: int) -> np.ndarray:
    """For each region, the largest number of events with the same ends, to 2% of the length and 10 kb at most."""
    counts = np.zeros(region_count, int)
    edges = events[["start", "end"]].to_numpy()
    for region, rows in events.groupby("region_index").indices.items():
        compared = edges[_subsample_rows(rows, edges)]
        tolerance_bp = np.minimum(_IDENTICAL_FRACTION * np.diff(compared), _IDENTICAL_BP)
        counts[region] = (np.abs(compared[:, None] - edges[rows]).max(axis=2) <= tolerance_bp).sum(axis=1).max()
    return counts


def _find_opposite_regions(regions: pd.DataFrame) -> np.ndarray:
    """The index of the first region of the other direction that overlaps each region, or −1."""
    i, j = overlap_pairs(regions, regions)
    is_opposite, index = get_signs(regions)[i] != get_signs(regions)[j], np.full(len(regions), -1)
    rows, first = np.unique(i[is_opposite], return_index=True)
    index[rows] = j[is_opposite][first]
    return index


def _correlate_regions(
    regions: pd.DataFrame, events: pd.DataFrame, opposite: pd.DataFrame, sample_count: int
) -> np.ndarray:
    """The largest |r| over samples with a leading region of another chromosome, less two standard errors.

    Coverage bias depends on the library, so its loci change in the same samples. Drivers are nearly independent.
    """
    heights = np.zeros((len(regions), sample_count))
    for table, sign in ((events, 1), (opposite, -1)):
        height = np.minimum(table["height"], 1) * _apply_cauchy_kernel(table["end"] - table["start"], _BIAS_BP)
        heights[table["region_index"], table["sample"]] += sign * height.to_numpy()
    is_changed, chrom = (heights != 0).astype(float), pd.factorize(regions["chrom"])[0]
    heights -= heights.mean(axis=1, keepdims=True)
    heights /= np.linalg.norm(heights, axis=1, keepdims=True) + 1e-9
    leading = slice(_MAX_COMPARED_REGIONS)
    is_compared = (chrom[:, None] != chrom[leading]) & (is_changed @ is_changed[leading].T >= 2)
    largest = np.abs(heights @ heights[leading].T).max(axis=1, initial=0, where=is_compared)
    return np.asarray(np.maximum(largest - 2 / np.sqrt(sample_count), 0))


def _compare_events(events: pd.DataFrame, opposite: pd.DataFrame, region_count: int) -> dict[str, np.ndarray]:
    """``breakpoint_clustering extent_similarity is_bidirectional``, from pairwise comparisons within each region."""
    clustering, similarity, opposite_fraction = np.zeros((3, region_count))
    edges, opposite_edges = (table[["start", "end"]].to_numpy(float) for table in (events, opposite))
    strength, relevance, bias_weight = events[["strength", "relevance", "bias_weight"]].to_numpy().T
    opposite_rows = opposite.groupby("region_index").indices
    for region, rows in events.groupby("region_index").indices.items():
        compared = _subsample_rows(rows, edges)
        weight = strength[compared] / strength[compared].mean()
        clustering[region] = _compute_clustering(edges[compared], weight * relevance[compared])
        jaccard = _compute_jaccard(edges[compared], edges[compared]) - np.eye(len(compared))
        similarity[region] = (weight * bias_weight[compared]) @ jaccard**2 @ weight / len(compared) ** 2
        short = edges[compared][np.diff(edges[compared]).ravel() < 3 * LONG_EVENT_BP]
        match_count = (_compute_jaccard(short, opposite_edges[opposite_rows.get(region, [])]) > 0.5).any(axis=0).sum()
        opposite_fraction[region] = match_count / (match_count + len(rows) + 2)
    return {
        "breakpoint_clustering": clustering,
        "extent_similarity": similarity,
        "is_bidirectional": opposite_fraction >= _BIDIRECTIONAL_FRACTION,
    }


def _compute_jaccard(edges: np.ndarray, other_edges: np.ndarray) -> np.ndarray:
    """Intersection over union of each row (start, end) of ``edges`` with each of ``other_edges``."""
    (start, end), (other_start, other_end) = edges.T, other_edges.T
    shared_bp = np.minimum.outer(end, other_end) - np.maximum.outer(start, other_start)
    return np.asarray(shared_bp.clip(min=0) / (np.maximum.outer(end, other_end) - np.minimum.outer(start, other_start)))


def _compute_clustering(edges: np.ndarray, relevance: np.ndarray) -> float:
    """The mean of two fractions: of events with close neighbours, and of events at the modal breakpoints."""
    count = len(edges)
    length = np.diff(edges)
    scale = np.clip(np.maximum(length, length.T) / _FULL_TOLERANCE_BP, _MIN_TOLERANCE_SCALE, 1)
    distances = [np.abs(edge[:, None] - edge) / scale for edge in edges.T]
    for distance in distances:
        np.fill_diagonal(distance, np.inf)
    rank = max(1, round(_NEIGHBOUR_FRACTION * count)) - 1
    neighbour_bp = np.partition(np.maximum(*distances), rank, axis=1)[:, rank]
    left, right = ((_apply_cauchy_kernel(distance, _ONE_END_BP) @ relevance).max() for distance in distances)
    return float((relevance @ _apply_cauchy_kernel(neighbour_bp, _BOTH_ENDS_BP) + np.sqrt(left * right)) / (2 * count))


def _compute_long_event_rate(profiles: FocalProfiles, signs: np.ndarray) -> np.ndarray:
    """For each sign, the number of long events that cover an average position."""
    events = profiles.find_events()
    length = events["end"] - events["start"]
    gain_bp, loss_bp = (length[(length >= LONG_EVENT_BP) & (events["sign"] == sign)].sum() for sign in (1, -1))
    return np.asarray(np.where(signs > 0, gain_bp, loss_bp) / max(profiles.mean_genome_bp, 1))


def _subsample_rows(rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """At most ``_MAX_COMPARED_EVENTS`` of ``rows``, evenly spaced in position order, to bound pairwise work."""
    rows = rows[np.lexsort(edges[rows].T)]
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(len(rows), _MAX_COMPARED_EVENTS)).round().astype(int)])


def _apply_cauchy_kernel(values: pd.Series | np.ndarray, half_width: float) -> np.ndarray:
    """The Cauchy kernel: 1 at 0, and 0.5 at ``half_width``."""
    return 1 / (1 + (np.asarray(values) / half_width) ** 2)
