"""A cohort's values on the rows of a track, without a positions-by-samples matrix."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.genome.intervals import sum_range_weights
from cnscape.profiles.values import POSITION_COLUMNS, is_segment_table

SPACING_BP = 12_000


class Runs(NamedTuple):
    """One chromosome: some tumour has the value ``log2`` on the rows from ``first`` up to, but not at, ``last``."""

    first: np.ndarray
    last: np.ndarray
    log2: np.ndarray

    def sum_by_row(self, terms: np.ndarray, row_count: int) -> np.ndarray:
        """Each row's sum of one term per run, from a difference array."""
        return sum_range_weights(self.first, self.last, terms, row_count)

    def find_measured_rows(self, row_count: int) -> np.ndarray:
        """Whether each row is measured in any tumour."""
        return self.sum_by_row(np.ones(len(self.log2)), row_count) > 0


class GridMapper:
    """Maps segments or probes to a track's rows, one chromosome at a time."""

    def __init__(self, profiles: pd.DataFrame) -> None:
        self.rows: dict[str, np.ndarray] = profiles.groupby("chrom", sort=False).indices
        self.is_segmented = is_segment_table(profiles)
        self._start, self._end = profiles["start"].to_numpy(np.int64), profiles["end"].to_numpy(np.int64)
        self._values = (profiles["log2"] if self.is_segmented else profiles.drop(columns=POSITION_COLUMNS)).to_numpy()

    def get_positions(self, chrom: str) -> tuple[np.ndarray, np.ndarray]:
        """Starts and ends of a track's rows: the probes themselves, or an even grid over the segments."""
        start, end = self._start[self.rows[chrom]], self._end[self.rows[chrom]]
        if not self.is_segmented:
            return start, end
        grid = np.arange(start.min(), end.max(), SPACING_BP)
        return grid, np.minimum(grid + SPACING_BP, end.max())

    def get_runs(self, chrom: str, starts: np.ndarray) -> Runs:
        """The values on rows that begin at ``starts``. A row takes the segment that holds its first base."""
        rows = self.rows[chrom]
        values = self._values[rows]
        if self.is_segmented:
            first, last = np.searchsorted(starts, self._start[rows]), np.searchsorted(starts, self._end[rows])
            nonempty = last > first
            return Runs(first[nonempty], last[nonempty], values[nonempty].astype(float))
        measured = ~np.isnan(values)
        row = np.nonzero(measured)[0]
        return Runs(row, row + 1, values[measured].astype(float))
