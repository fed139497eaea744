"""Each tumour's segments as rows in order along its chromosomes, and the unmeasured gaps between them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_chromosomes
from cnscape.genome.intervals import encode_positions

MAX_EXTENSION_BP = 2_000_000


class SortedSegments(NamedTuple):
    """Arrays with one entry per segment. ``first`` and ``last`` mark the ends of a tumour's chromosome.

    ``tumour`` is an index into ``samples``, the sorted names.
    """

    rows: np.ndarray
    tumour: np.ndarray
    chrom: np.ndarray
    start: np.ndarray
    end: np.ndarray
    first: np.ndarray
    last: np.ndarray
    samples: pd.Index


def sort_segments(segments: pd.DataFrame, genome: Genome) -> SortedSegments:
    """Sort segments by tumour and position. ``rows`` gives each one's row position in ``segments``."""
    (tumour, samples), chrom = (
        pd.factorize(segments["sample"], sort=True),
        encode_chromosomes(segments["chrom"], genome),
    )
    start, end = segments["start"].to_numpy(np.int64), segments["end"].to_numpy(np.int64)
    rows = np.argsort(encode_positions(tumour * len(genome.lengths) + chrom, start), kind="stable")
    tumour, chrom = tumour[rows], chrom[rows]
    first = (np.diff(tumour, prepend=-1) != 0) | (np.diff(chrom, prepend=-1) != 0)
    return SortedSegments(rows, tumour, chrom, start[rows], end[rows], first, np.roll(first, -1), samples)


def compute_gaps(segments: SortedSegments) -> np.ndarray:
    """The unmeasured base pairs after each segment; 0 at the end of a chromosome."""
    return np.where(segments.last, 0, np.roll(segments.start, -1) - segments.end).clip(min=0)


def extend_into_gaps(segments: SortedSegments) -> tuple[np.ndarray, np.ndarray]:
    """Starts and ends, moved to the middle of the adjacent gaps, by ``MAX_EXTENSION_BP`` at most."""
    gap = compute_gaps(segments)
    start = segments.start - np.roll(np.minimum(gap - gap // 2, MAX_EXTENSION_BP), 1)
    return start, segments.end + np.minimum(gap // 2, MAX_EXTENSION_BP)
