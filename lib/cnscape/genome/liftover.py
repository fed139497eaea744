"""Conversion of intervals between genome builds, along the aligned blocks of UCSC chains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.intervals import encode_positions, overlap_pairs

MAX_INSERTION_BP = 1_000_000
MIN_PIECE_BP = 1_000_000
MAX_GROWTH = 1.05
_ROWS_PER_BLOCK = 50_000


@dataclass(frozen=True, eq=False)
class Chain:
    """An alignment of a source build to a target build.

    Attributes
    ----------
    blocks
        Ungapped blocks in order along each chain: ``chain`` (an integer), ``chrom start end`` in the source, and
        ``target_chrom target_start sign``. Source position ``start + k`` maps to ``target_start + sign * k``.
    """

    name: str
    source_lengths: dict[str, int]
    blocks: pd.DataFrame


def lift_intervals(intervals: pd.DataFrame, chain: Chain) -> pd.DataFrame:
    """Map ``chrom start end`` to the target build.

    A run is a stretch of one chain that no insertion of over ``MAX_INSERTION_BP`` interrupts. An interval maps from
    its first to its last aligned base in the run that aligns most of it, so it stays whole across smaller gaps. Its
    part in any other run becomes a further piece only if that aligns ``MIN_PIECE_BP`` or more: relocated repeats
    would otherwise add the same small segments to every sample. Pieces on one chromosome are joined if that makes
    them at most ``MAX_GROWTH`` times as long as in the source, as across a centromere.

    Returns
    -------
    The pieces, sorted by ``row`` (the position in ``intervals``): ``chrom start end`` in the target, and
    ``source_bp``, the length of the piece in the source. An unmapped interval has no piece.
    """
    blocks = chain.blocks
    offset = blocks["sign"] * blocks["target_start"] - blocks["start"]
    run_ids = ((blocks["chain"].diff() != 0) | (offset.diff() > MAX_INSERTION_BP)).cumsum() - 1
    blocks = blocks.assign(run=run_ids)
    runs = blocks.groupby("run").agg(chrom=("chrom", "first"), start=("start", "min"), end=("end", "max"))
    parts = []
    for first in range(0, max(1, len(intervals)), _ROWS_PER_BLOCK):
        pieces = _select_pieces(_map_to_runs(intervals.iloc[first : first + _ROWS_PER_BLOCK], runs, blocks))
        parts.append(pieces.assign(row=pieces["row"] + first))
    return pd.concat(parts, ignore_index=True)


def _map_to_runs(intervals: pd.DataFrame, runs: pd.DataFrame, blocks: pd.DataFrame) -> pd.DataFrame:
    """The part of each interval in each run that aligns any of it."""
    row, run = overlap_pairs(intervals, runs)
    start, end = (intervals[name].to_numpy()[row] for name in ("start", "end"))
    starts, ends, targets, signs = blocks[["start", "end", "target_start", "sign"]].to_numpy().T
    first = np.searchsorted(encode_positions(blocks["run"], ends), encode_positions(run, start), "right")
    last = np.searchsorted(encode_positions(blocks["run"], starts), encode_positions(run, end)) - 1
    start, end = np.maximum(start, starts[first]), np.minimum(end, ends[last])
    aligned_before = np.cumsum(ends - starts) - ends
    edges = targets[first] + signs[first] * (start - starts[first]), targets[last] + signs[last] * (end - starts[last])
    pieces = {
        "row": row,
        "chrom": blocks["target_chrom"].array.take(first),
        "start": np.minimum(*edges),
        "end": np.maximum(*edges),
        "source_start": start,
        "source_end": end,
        "aligned_bp": (aligned_before[last] + end) - (aligned_before[first] + start),
    }
    return pd.DataFrame(pieces)[first <= last]


def _select_pieces(pieces: pd.DataFrame) -> pd.DataFrame:
    """Each row's best piece and its other long ones, joined where possible, and without nested ones."""
    pieces = pieces.sort_values(["row", "aligned_bp"], ascending=[True, False], kind="stable")
    pieces = pieces[~pieces["row"].duplicated() | (pieces["aligned_bp"] >= MIN_PIECE_BP)]
    groups = pieces.groupby(["row", "chrom"])
    hull = groups[["start", "source_start"]].transform("min").join(groups[["end", "source_end"]].transform("max"))
    is_joined = hull["end"] - hull["start"] <= MAX_GROWTH * (hull["source_end"] - hull["source_start"])
    pieces = pieces.assign(**{name: pieces[name].mask(is_joined, values) for name, values in hull.items()})
    pieces = pieces.sort_values(["row", "chrom", "start", "end"], ascending=[True, True, True, False])
    max_end = pieces.groupby(["row", "chrom"])["end"].cummax()
    pieces = pieces[pieces["end"] > max_end.groupby([pieces["row"], pieces["chrom"]]).shift(fill_value=0)]
    return pieces[["row", "chrom", "start", "end"]].assign(source_bp=pieces["source_end"] - pieces["source_start"])
