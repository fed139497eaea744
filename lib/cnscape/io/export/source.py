"""The source of an export, and the helpers that the formats share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.cytobands import format_band_names
from cnscape.io.write import MISSING, Conversion, write_matrix
from cnscape.recurrence.frequency import compute_frequency_track
from cnscape.results.run import StoredRun


@dataclass(frozen=True, eq=False)
class ExportSource:
    """A run with the regions to export, and the derived tables that several formats need."""

    run: StoredRun

    @property
    def genome(self) -> Genome:
        """The run's genome."""
        return self.run.cohort.genome

    @property
    def thresholds(self) -> pd.DataFrame:
        """The tumours' thresholds, in the order of the calls."""
        return self.run.thresholds.loc[self.run.calls.columns]

    @cached_property
    def track(self) -> pd.DataFrame:
        """The scanned track, with the columns of ``compute_frequency_track``."""
        return compute_frequency_track(self.run.track.table, self.run.called_segments, self.genome)

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """``chrom start end band`` of each region's peak; ``band`` is the one at its middle."""
        peaks = self.run.regions[["chrom", "peak_start", "peak_end"]].set_axis(["chrom", "start", "end"], axis=1)
        return peaks.assign(band=self.get_bands(peaks))

    def get_bands(self, intervals: pd.DataFrame) -> list[str]:
        """The band at the middle of each interval; its chromosome where bands are unknown."""
        middle = (intervals["start"] + intervals["end"]) // 2
        names = format_band_names(intervals.assign(start=middle, end=middle + 1), self.genome)
        return [name or f"chr{chrom}" for name, chrom in zip(names, intervals["chrom"], strict=True)]

    def get_gene_bands(self, symbols: pd.Index) -> pd.Series:
        """The band of each gene, ``MISSING`` where its position is unknown."""
        if self.run.genes is None:
            return pd.Series(MISSING, symbols)
        return pd.Series(self.get_bands(self.run.genes), self.run.genes["gene"]).reindex(symbols, fill_value=MISSING)


def split_region_genes(regions: pd.DataFrame) -> list[list[str]]:
    """Each region's genes, likeliest target first. A region that holds none has its nearest gene in brackets."""
    return [names.split(",") if names else [] for names in regions["genes"].fillna("")]


def write_lines(lines: Iterable[str], path: Path) -> None:
    """Write lines of text, each with its line break."""
    with path.open("w", encoding="utf-8", newline="\n") as handle:
        handle.writelines(f"{line}\n" for line in lines)


def write_labelled_matrix(
    matrix: pd.DataFrame,
    labels: Mapping[str, Iterable[object]],
    path: Path,
    *,
    decimals: int,
    convert: Conversion = np.asarray,
) -> None:
    """Write a matrix whose rows open with several columns of labels, in place of its index."""
    rows = ["\t".join(map(str, cells)) for cells in zip(*labels.values(), strict=True)]
    write_matrix(matrix.set_axis(pd.Index(rows, name="\t".join(labels))), path, decimals=decimals, convert=convert)


def merge_equal_rows(track: pd.DataFrame) -> pd.DataFrame:
    """Join rows of ``chrom start end …`` that touch and agree in every other column."""
    others = track.drop(columns=["start", "end"])
    is_first = ((others != others.shift()).any(axis=1) | (track["start"] != track["end"].shift())).to_numpy()
    return track[is_first].assign(end=track["end"].to_numpy()[np.roll(is_first, -1)])
