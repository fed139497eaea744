"""A part of the genome mapped to one axis."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import normalise_names
from cnscape.genome.loci import format_locus

_RANGE = re.compile(r"(.+?)\s*:\s*([0-9][0-9,]*)(?:\s*[-–]\s*([0-9][0-9,]*))?")
_MIN_FLANK_BP = 1_000_000


@dataclass(frozen=True)
class Window:
    """Concatenated chromosomes, visible from ``start`` to ``end`` (bp from the start of the first, half-open)."""

    lengths: dict[str, int]
    start: int
    end: int

    @classmethod
    def from_chromosomes(cls, genome: Genome, chroms: list[str]) -> Window:
        """Whole chromosomes, in the genome's order."""
        lengths = {chrom: length for chrom, length in genome.lengths.items() if chrom in chroms}
        return cls(lengths, 0, sum(lengths.values()))

    @classmethod
    def from_interval(cls, genome: Genome, chrom: str, start: int, end: int) -> Window:
        """An interval with its flanks."""
        flank, length = max(_MIN_FLANK_BP, int(end - start) * 3 // 2), genome.lengths[chrom]
        return cls({chrom: length}, max(0, int(start) - flank), min(length, int(end) + flank))

    @property
    def offsets(self) -> dict[str, int]:
        """Where each chromosome starts on the axis."""
        return dict(zip(self.lengths, np.cumsum([0, *self.lengths.values()]).tolist(), strict=False))

    @property
    def name(self) -> str:
        """The window as text."""
        if len(self.lengths) > 1:
            return "the genome"
        [(chrom, length)] = self.lengths.items()
        return f"chromosome {chrom}" if self.end - self.start == length else format_locus(chrom, self.start, self.end)

    def project_intervals(self, intervals: pd.DataFrame) -> pd.DataFrame:
        """The rows in view, in their order, with ``left`` and ``right``: their ends on the axis, cut to the window."""
        codes = pd.Index(list(self.lengths)).get_indexer(intervals["chrom"])
        offset = np.array(list(self.offsets.values()))[codes]
        left = np.maximum(offset + intervals["start"].to_numpy(np.int64), self.start)
        right = np.minimum(offset + intervals["end"].to_numpy(np.int64), self.end)
        is_visible = (codes >= 0) & (left < right)
        return intervals[is_visible].assign(left=left[is_visible], right=right[is_visible])

    def compute_edges(self, bin_count: int) -> np.ndarray:
        """The bounds of equal bins."""
        return np.linspace(self.start, self.end, bin_count + 1)


def find_window(place: str, genome: Genome, features: pd.DataFrame, *, flanked: bool = True) -> Window:
    """The window for ``chr7``, ``7:54,000,001-56,000,000`` or the ``name`` of a feature (``chrom start end``).

    If ``flanked``, a feature or a single base comes with its flanks.
    """
    span = _RANGE.fullmatch(place.strip())
    chrom = normalise_names(pd.Series([span[1] if span else place]), genome).item()
    if chrom not in genome.lengths:
        named = features[features["name"].str.casefold() == place.strip().casefold()]
        if named.empty:
            raise InputError(
                f"{place!r} is no chromosome, gene or region of this result. Give a `place` such as chr7, "
                "chr7:54000001-56000000, a gene symbol or a region's name."
            )
        chrom, start, end = named[["chrom", "start", "end"]].iloc[0]
        return (
            Window.from_interval(genome, chrom, start, end)
            if flanked
            else Window({chrom: genome.lengths[chrom]}, start, end)
        )
    if not span:
        return Window.from_chromosomes(genome, [chrom])
    first, last = (int(number.replace(",", "")) for number in (span[2], span[3] or span[2]))
    length = genome.lengths[chrom]
    if not max(first, 1) <= min(last, length):
        raise InputError(f"{place!r} must start before it ends and within chromosome {chrom}, which has {length:,} bp.")
    if first == last and flanked:
        return Window.from_interval(genome, chrom, first - 1, last)
    return Window({chrom: length}, max(first - 1, 0), min(last, length))
