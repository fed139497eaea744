"""Making each sample's segments a proper partition: no repeats, no overlaps and, on request, no gaps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import STRIDE, Span, encode_spans, expand_ranges
from cnscape.profiles.ids import format_count, format_ids

MAX_OVERLAP_FRACTION = 0.05  # A sample with a larger fraction of overlapping bases counts as two profiles.
_MAX_PIECES_PER_SEGMENT = 20
_MAX_EXAMPLES = 3


@dataclass(frozen=True)
class ResolvedSegments:
    """Sorted segments without overlaps, the number of repeated rows, and the ids that hold two profiles.

    ``overlaps`` has a row for each overlap that was trimmed: ``sample chrom start end first_line second_line``.
    """

    segments: pd.DataFrame
    repeat_count: int
    overlaps: pd.DataFrame
    conflicts: list[str]


def resolve_overlaps(segments: pd.DataFrame) -> ResolvedSegments:
    """Drop exact repeats, assign each overlap to the shorter segment, and remove samples that overlap widely.

    ``sample`` and ``chrom`` are categorical, in the order to sort by.
    """
    starts, ends = _encode_segments(segments)
    order = np.argsort(starts, kind="stable")
    if (np.diff(starts[order]) == 0).any():
        order = np.lexsort((segments["n_probes"], segments["log2"], ends, starts))
    segments, starts, ends = segments.iloc[order], starts[order], ends[order]
    is_unique = np.ones(len(starts), bool)
    is_unique[1:] = (np.diff(starts) != 0) | (np.diff(ends) != 0) | (np.diff(segments["log2"]) != 0)
    segments, starts, ends = segments[is_unique].reset_index(drop=True), starts[is_unique], ends[is_unique]

    previous_end = np.concatenate([[0], np.maximum.accumulate(ends)])[:-1]
    shared = (np.minimum(previous_end, ends) - starts).clip(min=0)
    overlapping = (shared > 0) | np.append(ends[:-1] > starts[1:], False)[: len(starts)]
    cuts = np.unique(np.concatenate([starts[overlapping], ends[overlapping]]))
    first, stop = np.zeros((2, len(starts)), np.int64)
    first[overlapping], stop[overlapping] = (
        np.searchsorted(cuts, starts[overlapping]),
        np.searchsorted(cuts, ends[overlapping]),
    )

    samples, names = segments["sample"].cat.codes.to_numpy(), segments["sample"].cat.categories
    row_counts, piece_counts, overlap_bp, total_bp = (
        np.bincount(samples, weights, len(names)) for weights in (None, stop - first, shared, ends - starts)
    )
    conflict = (overlap_bp > np.maximum(MAX_OVERLAP_FRACTION * total_bp, row_counts)) | (
        piece_counts > _MAX_PIECES_PER_SEGMENT * row_counts
    )
    is_valid = ~conflict[samples]
    rows = np.flatnonzero(overlapping & is_valid)
    segment_rows, new_starts, new_ends = _assign_to_shortest(first[rows], stop[rows], (ends - starts)[rows], cuts)
    trimmed = segments.iloc[rows[segment_rows]].assign(start=new_starts % STRIDE, end=new_ends % STRIDE)
    trimmed["n_probes"] = np.ceil(trimmed["n_probes"] * ((new_ends - new_starts) / (ends - starts)[rows[segment_rows]]))
    unchanged = ~overlapping & is_valid
    order = np.argsort(np.concatenate([starts[unchanged], new_starts]), kind="stable")
    kept = pd.concat([segments[unchanged], trimmed]).iloc[order].reset_index(drop=True)
    later = np.flatnonzero((shared > 0) & is_valid)
    earlier = np.searchsorted(previous_end, previous_end[later]) - 1
    lines = segments["line"].to_numpy() if "line" in segments else np.zeros(len(segments), int)
    overlaps = segments.iloc[later][["sample", "chrom", "start"]].assign(
        first_line=lines[earlier], second_line=lines[later]
    )
    overlaps["end"] = overlaps["start"] + shared[later]
    return ResolvedSegments(kept, int((~is_unique).sum()), overlaps, names[conflict].tolist())


def describe_overlaps(resolved: ResolvedSegments, sources: pd.Series) -> list[str]:
    """Notes on the repeats and overlaps, naming the longest overlaps. ``sources`` is each sample's file name."""
    notes = [f"Dropped {format_count(resolved.repeat_count, 'repeated row')}."] if resolved.repeat_count else []
    if len(overlaps := resolved.overlaps):
        examples = []
        for row in overlaps.loc[(overlaps["end"] - overlaps["start"]).nlargest(_MAX_EXAMPLES).index].itertuples():
            source = f"{sources[row.sample]}, " if pd.notna(sources[row.sample]) else ""
            lines = f" ({source}lines {row.first_line:.0f} and {row.second_line:.0f})" if row.first_line > 0 else ""
            examples.append(f"{row.sample} at {row.chrom}:{row.start + 1}-{row.end}{lines}")
        notes.append(
            f"Trimmed {format_count(len(overlaps), 'small overlap')} in favour of the shorter segment, in "
            f"{format_ids(overlaps['sample'].unique())}. The longest: {'; '.join(examples)}."
        )
    return notes


def fill_gaps(
    segments: pd.DataFrame, unmeasured: pd.DataFrame, samples: pd.Index, chroms: list[str], genome: Genome
) -> pd.DataFrame:
    """Add a neutral segment wherever one of ``samples`` has no row on ``chroms`` in either frame. Rows stay sorted."""
    edges = pd.MultiIndex.from_product([samples, chroms], names=["sample", "chrom"]).to_frame(index=False)
    edges["start"] = edges["end"] = edges["chrom"].map(genome.lengths)
    edges = edges.astype({"sample": segments["sample"].dtype, "chrom": segments["chrom"].dtype})
    bounds = pd.concat([segments[edges.columns], unmeasured[edges.columns], edges])
    bounds = _sort_segments(bounds[bounds["sample"].isin(samples) & bounds["chrom"].isin(chroms)])
    keys = [bounds["sample"], bounds["chrom"]]
    before = bounds["end"].groupby(keys).cummax().groupby(keys).shift(fill_value=0)
    gaps = bounds.assign(start=before, end=bounds["start"], n_probes=np.nan, log2=0.0)
    return _sort_segments(pd.concat([segments, gaps[gaps["start"] < gaps["end"]]]))


def _sort_segments(segments: pd.DataFrame) -> pd.DataFrame:
    return segments.iloc[np.argsort(_encode_segments(segments)[0], kind="stable")].reset_index(drop=True)


def _encode_segments(segments: pd.DataFrame) -> Span:
    """Starts and ends on one axis that holds every chromosome of every sample."""
    sample, chrom = segments["sample"].cat, segments["chrom"].cat
    return encode_spans(segments, sample.codes.to_numpy(np.int64) * len(chrom.categories) + chrom.codes.to_numpy())


def _assign_to_shortest(
    first: np.ndarray, stop: np.ndarray, lengths: np.ndarray, cuts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Runs of the pieces between ``cuts`` that go to one segment: that segment, and the run's start and end."""
    segment_rows, pieces = expand_ranges(first, stop)
    order = np.lexsort((lengths[segment_rows], pieces))
    shortest = order[np.diff(pieces[order], prepend=-1) != 0]
    segment_rows, pieces = segment_rows[shortest], pieces[shortest]
    is_first, is_last = np.diff(segment_rows, prepend=-1) != 0, np.diff(segment_rows, append=-1) != 0
    return segment_rows[is_first], cuts[pieces[is_first]], cuts[pieces[is_last] + 1]
