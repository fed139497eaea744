"""From segments as read to a cohort: overlaps, centring, sample selection, X, the floor and gaps."""

from functools import partial

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.profiles import centre
from cnscape.profiles.cohort import ALLELE_COLUMNS, SEGMENT_COLUMNS, Cohort
from cnscape.profiles.identity import find_duplicate_segments
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.neutral_level import find_neutral_levels
from cnscape.profiles.overlaps import describe_overlaps, fill_gaps, resolve_overlaps
from cnscape.profiles.sample_selection import OUTSIDE_SUBSET, SAMPLE_COLUMNS, complete_facts, select_samples
from cnscape.profiles.scale import FLOOR, apply_floor
from cnscape.profiles.sex import normalise_sex_chromosomes

GAP_CHOICES = ("auto", "missing", "neutral")
_MIN_CALL_LIST_COVERAGE = 0.9
_MAX_CALL_LIST_NEUTRAL_FRACTION = 0.12
_MAX_CALL_LIST_COVERAGE = 0.8


def clean_cohort(
    segments: pd.DataFrame,
    facts: pd.DataFrame,
    genome: Genome,
    *,
    gaps: str = "auto",
    chrx: str = "auto",
    all_tumours: bool = False,
    keep_duplicates: bool = False,
    is_focal: bool = False,
) -> Cohort:
    """Repair and centre the segments, and select the samples to analyse.

    Parameters
    ----------
    segments
        ``SEGMENT_COLUMNS`` in any row order, on chromosomes of ``genome``, where a missing ``log2`` means not measured.
        Optional: ``ALLELE_COLUMNS``, and ``line``, the line in the file or 0. ``is_focal`` requires ``baseline``.
    facts
        Indexed by every sample, with any columns of ``sample_selection.FACT_DEFAULTS``.
    """
    facts = complete_facts(facts).sort_index()
    segments = segments.assign(
        sample=segments["sample"].astype("category").cat.set_categories(facts.index),
        chrom=segments["chrom"].astype("category").cat.set_categories(list(genome.lengths)),
    )
    if (is_excluded := facts["reason"] == OUTSIDE_SUBSET).any():
        segments = segments[segments["sample"].isin(facts.index[~is_excluded])]
    unmeasured = segments[segments["log2"].isna()]
    resolved = resolve_overlaps(segments.dropna(subset="log2"))
    segments, notes = resolved.segments, describe_overlaps(resolved, facts["source"])
    autosomal = segments[segments["chrom"].isin(genome.autosomes)]
    coverage = centre.compute_autosome_fraction(centre.sum_segment_lengths(autosomal), genome)
    coverage = coverage.reindex(facts.index, fill_value=0.0).mask(is_excluded)
    is_filled = facts["calls_only"] if gaps == "auto" else pd.Series(gaps == "neutral", facts.index)
    is_empty = ~facts.index.isin(segments["sample"].unique()) & ~is_filled & ~is_excluded
    facts.loc[is_empty, "reason"] = "it has no measured segment"
    facts.loc[resolved.conflicts, "reason"] = "the id holds two profiles that overlap"
    is_filled = is_filled & (facts["reason"] == "")

    if not is_focal:
        # In a list of gains and losses, even the median of most of a genome is an event.
        is_sparse = is_filled | (coverage.median() < centre.MIN_COVERAGE)
        has_median = coverage >= np.where(is_sparse, _MIN_CALL_LIST_COVERAGE, centre.MIN_COVERAGE)
        levels, level_notes = find_neutral_levels(
            autosomal, facts[~is_excluded], (has_median & ~facts["calls_only"])[~is_excluded]
        )
        facts.update(levels)
        segments = centre.shift_segments(segments, facts["shift"], (segments["log2"] != FLOOR).to_numpy())
        notes += level_notes
        if is_filled.any():
            segments = fill_gaps(segments, unmeasured, facts.index[is_filled], genome.autosomes, genome)
            notes.append(f"Gaps count as neutral in {format_count(is_filled.sum(), 'sample')}; see `gaps`.")
    totals = segments.assign(log2=segments["log2"] + segments["baseline"]) if is_focal else segments
    find_duplicates = None if keep_duplicates else partial(find_duplicate_segments, totals, genome)
    samples, selection_notes = select_samples(facts, all_tumours=all_tumours, find_duplicates=find_duplicates)
    notes += selection_notes

    if is_focal and chrx != "omit":
        segments = segments[segments["chrom"] != "Y"]
    else:
        segments, x = normalise_sex_chromosomes(segments, samples.assign(calls_only=is_filled), genome, chrx)
        samples["sex"] = x.sex
        notes += filter(None, [x.note])
    if not is_focal:
        log2, floor_notes = apply_floor(segments["log2"].to_numpy())
        segments, notes = segments.assign(log2=log2), notes + floor_notes
        if x.offsets is not None and len(with_x := x.offsets[is_filled].dropna().index):
            segments = fill_gaps(segments, unmeasured, with_x, ["X"], genome)
    notes += _describe_coverage(segments, coverage[samples["used"] & ~is_filled], genome)
    if (is_emptied := samples["used"] & ~samples.index.isin(segments["sample"].unique())).any():
        samples.loc[is_emptied, ["used", "reason"]] = [False, "it has segments only on X or Y"]
        notes.append(f"Left out {format_ids(samples.index[is_emptied])}: it has segments only on X or Y.")
    segments = segments[SEGMENT_COLUMNS + ["baseline"] * is_focal].assign(**_order_alleles(segments))
    segments = segments.astype({"sample": "str", "chrom": "str"}).reset_index(drop=True)
    samples = samples.rename_axis("sample").reset_index()[SAMPLE_COLUMNS]
    return Cohort(segments, samples, genome, tuple(notes), is_focal=is_focal, gaps=gaps)


def lists_only_changes(segments: pd.DataFrame, genome: Genome) -> bool:
    """Whether segments look like a list of gains and losses: wide gaps, and few neutral bases."""
    length = (segments["end"] - segments["start"]).to_numpy()
    if length[segments["log2"].abs() < centre.TOLERANCE].sum() >= _MAX_CALL_LIST_NEUTRAL_FRACTION * length.sum():
        return False
    chroms = segments[["sample", "chrom"]].drop_duplicates()["chrom"]
    return bool(length.sum() < _MAX_CALL_LIST_COVERAGE * chroms.astype("str").map(genome.lengths).sum())


def _order_alleles(segments: pd.DataFrame) -> dict[str, np.ndarray]:
    """``ALLELE_COLUMNS`` with the larger count first and both missing if either is; empty if no row has both."""
    first, second = segments.reindex(columns=ALLELE_COLUMNS).to_numpy(float).T
    major, minor = np.maximum(first, second), np.minimum(first, second)
    return {} if np.isnan(minor).all() else dict(zip(ALLELE_COLUMNS, (major, minor), strict=True))


def _describe_coverage(segments: pd.DataFrame, coverage: pd.Series, genome: Genome) -> list[str]:
    if coverage.empty:
        return []
    median = coverage.median()
    notes = [f"Segments cover {median:.0%} of the autosomes in the median sample; the rest counts as not measured."]
    if (low := coverage[coverage < 0.8 * median].sort_values()).size and median >= centre.MIN_COVERAGE:
        listed = format_ids(f"{sample} ({fraction:.0%})" for sample, fraction in low.items())
        notes.append(f"Warning: far less is covered in {listed}. Check that no file is cut off.")
    if lists_only_changes(segments, genome):
        notes.append(
            "Warning: hardly any segment is neutral, so the file may list only gains and losses. If so, give "
            '`gaps="neutral"`, or frequencies will be too high.'
        )
    return notes
