"""The ``evidence`` column: the reasons for a region's class."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from cnscape.genome.loci import format_locus
from cnscape.profiles.ids import format_count
from cnscape.recurrence.annotation.classifier import CORRELATED, MAJORITY
from cnscape.recurrence.annotation.features import CLUSTERED
from cnscape.recurrence.carriers import FEW_CARRIERS

_NOTABLE_OVERLAP = 0.25
_ENRICHED_LOG2 = 1
_FACTOR_NAMES = {"platform": "platform", "batch": "batch", "source": "input file"}


class RegionEvidence(NamedTuple):
    """The values that the text of one region quotes. Optional evidence is NaN or empty if absent."""

    chrom: str
    median_length_bp: float
    direction: str
    carrier_count: int
    prevalence: float
    event_count: int
    shared_count: int
    breakpoint_clustering: float
    extent_similarity: float
    cross_locus_correlation: float
    common_variant_overlap: float
    segdup_overlap: float
    centromere_proximity: float
    is_bidirectional: bool
    long_event_enrichment: float
    immune_overlap: float
    is_shallow_target: bool
    variant_start: float
    variant_end: float
    variant_direction: str
    variant_frequency: float
    copy_chrom: str
    copy_start: float
    copy_end: float
    copy_r: float
    normal_count: float
    normal_event_count: float
    is_in_normals: bool
    is_tumour_specific: bool
    overlap_fraction: float
    opposite_region: str
    opposite_carriers: float
    confounder: str
    fragile_gene: str


def format_evidence(features: pd.DataFrame, rule: str, *, has_catalogue: bool) -> list[str]:
    """The text for each row of ``features``, under the germline rule ``rule``."""
    describe = _describe_features if rule == "evidence" else _describe_overlap
    unchecked = [] if has_catalogue else ["Not checked against DGV or UCSC."]
    rows = map(RegionEvidence._make, features.reindex(columns=RegionEvidence._fields).itertuples(index=False))
    return [" ".join([*describe(region), *_describe_marks(region), *unchecked]) for region in rows]


def format_confounders(confounders: pd.DataFrame) -> list[str]:
    """The carrier rates in and outside the group that ``find_confounders`` gives each region; empty if none."""
    return [
        f"{carriers / size:.0%} ({carriers:,.0f} of {size:,.0f}) in {_FACTOR_NAMES[factor]} {group}, "
        f"{others / other_size:.1%} ({others:,.0f} of {other_size:,.0f}) in the rest"
        if isinstance(factor, str)
        else ""
        for factor, group, carriers, size, others, other_size, _ in confounders.itertuples(index=False)
    ]


def _describe_features(region: RegionEvidence) -> Iterator[str]:
    carriers = format_count(region.carrier_count, "tumour")
    yield f"A {region.direction} in {carriers} ({region.prevalence:.0%})."
    if region.immune_overlap >= MAJORITY:
        yield "It is an immunoglobulin or T-cell receptor locus, which lymphocytes rearrange."
    yield _describe_breakpoints(region)
    if region.is_in_normals or region.is_tumour_specific:
        yield f"It shows in {region.normal_event_count:,.0f} of {region.normal_count:,.0f} normals."
    if region.common_variant_overlap >= _NOTABLE_OVERLAP:
        yield f"Common inherited variants cover {region.common_variant_overlap:.0%} of the changes."
        if pd.notna(region.variant_start):
            kind = "variant" if region.variant_direction == "both" else region.variant_direction
            frequency = f", in {region.variant_frequency:.0%} of people" if pd.notna(region.variant_frequency) else ""
            locus = format_locus(region.chrom, region.variant_start, region.variant_end)
            yield f"The median change matches a known {kind} at {locus}{frequency}."
    if region.segdup_overlap >= _NOTABLE_OVERLAP:
        yield f"Segmental duplications cover {region.segdup_overlap:.0%} of the changes."
    if region.centromere_proximity >= MAJORITY:
        yield "It is next to the centromere."
    if region.is_bidirectional:
        yield f"Other tumours have {'lost' if region.direction == 'gain' else 'gained'} the same interval."
    if region.cross_locus_correlation >= CORRELATED:
        yield "The same tumours change at a region of another chromosome, as with coverage bias."
    if region.long_event_enrichment >= _ENRICHED_LOG2:
        ratio = int(2**region.long_event_enrichment)
        yield f"Changes of over 1 Mb are at least {ratio} times as frequent here as expected."


def _describe_breakpoints(region: RegionEvidence) -> str:
    if region.event_count < 2:
        return "Fewer than two tumours have a focal change at the peak, so breakpoints cannot be compared."
    if region.is_shallow_target:
        return "Nearly all changes are shallow and span the same panel targets, as uneven capture does."
    length_bp = region.median_length_bp
    length = f"{length_bp / 1e6:.1f} Mb" if length_bp >= 1e6 else f"{length_bp / 1e3:.0f} kb"
    is_shared = region.shared_count >= max(2, region.event_count / 3)
    if region.breakpoint_clustering >= CLUSTERED:
        shared = f"; {region.shared_count:,} tumours share both" if is_shared else ""
        return f"Breakpoints cluster at the ends of an interval of about {length}{shared}."
    if is_shared and region.shared_count > 2:
        return f"{region.shared_count:,} tumours share both breakpoints, as expected of long changes or sparse markers."
    if region.extent_similarity >= CLUSTERED:
        return f"Most changes are shallow and span a similar interval of about {length}."
    return "Breakpoints differ between tumours."


def _describe_overlap(region: RegionEvidence) -> Iterator[str]:
    relation = "over" if region.overlap_fraction > MAJORITY else "not over"
    yield (
        f"{region.overlap_fraction:.0%} of the region lies in known variants or in peaks of normals, which is "
        f"{relation} half."
    )


def _describe_marks(region: RegionEvidence) -> Iterator[str]:
    if pd.notna(region.copy_r):
        locus = format_locus(region.copy_chrom, region.copy_start, region.copy_end)
        yield f"A paralog: it duplicates {locus} and follows the larger changes there (r = {region.copy_r:.2f})."
    if region.confounder:
        yield f"Carriers are unevenly distributed: {region.confounder}."
    if 0 < region.carrier_count <= FEW_CARRIERS:
        yield f"It rests on only {format_count(region.carrier_count, 'tumour')}."
    if pd.notna(region.opposite_region):
        carriers = format_count(int(region.opposite_carriers), "tumour")
        yield f"It overlaps {region.opposite_region}, a change in the other direction in {carriers}."
    if region.fragile_gene:
        yield f"Large gene broken from within, as at a fragile site: {region.fragile_gene}."
