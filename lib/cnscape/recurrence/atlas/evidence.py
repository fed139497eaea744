"""The scan tracks of the atlas's studies, queried by interval in any of its builds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_intervals
from cnscape.profiles.levels import SIGNS

BIN_BP = 2_000
TILE_BP = 20_000
TRACK_BINS = 2**21  # The bins reserved for one track, more than the human genome has.
_MAX_TILE_DISTANCE_BP = 100_000


@dataclass(frozen=True, eq=False)
class StudyTracks:
    """One step function on a shared axis, on which track ``k`` starts at bin ``k * TRACK_BINS``.

    Track ``2 * study`` has a study's gains and ``2 * study + 1`` its losses.

    Attributes
    ----------
    steps, scores
        The bins at which the function changes, starting at 0, and its value in bits from each on.
    tile_positions, tile_offsets
        One base in every ``TILE_BP`` of a track: its position in ``genome`` from ``encode_positions``, in ascending
        order, and its offset in base pairs from the start of the track.
    """

    genome: Genome
    steps: np.ndarray
    scores: np.ndarray
    tile_positions: np.ndarray
    tile_offsets: np.ndarray

    def compute_means(self, intervals: pd.DataFrame, studies: np.ndarray, direction: str) -> np.ndarray:
        """Studies by intervals: the mean score over each interval; 0 where the build has no tile nearby."""
        first, after, is_mapped = self._locate_bins(intervals, studies, direction)
        area = np.interp(after, self.steps, self._areas) - np.interp(first, self.steps, self._areas)
        return np.asarray(area.clip(min=0) / (after - first) * is_mapped)

    def compute_maxima(self, intervals: pd.DataFrame, studies: np.ndarray, direction: str) -> np.ndarray:
        """``compute_means`` for the maximum score."""
        first, after, is_mapped = self._locate_bins(intervals, studies, direction)
        order = np.argsort(first, axis=None)  # reduceat also reduces between ranges, which is linear only if sorted.
        low = np.searchsorted(self.steps, first.ravel()[order], side="right") - 1
        high = np.searchsorted(self.steps, after.ravel()[order])
        maxima = np.empty(first.size)
        maxima[order] = np.maximum.reduceat(np.append(self.scores, 0), np.column_stack([low, high]).ravel())[::2]
        return np.asarray(maxima.reshape(first.shape) * is_mapped)

    @cached_property
    def _areas(self) -> np.ndarray:
        return np.append(0, np.cumsum(np.diff(self.steps) * self.scores[:-1], dtype=float))

    def _locate_bins(
        self, intervals: pd.DataFrame, studies: np.ndarray, direction: str
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each interval's bins in each study's track, through the tile that holds its midpoint."""
        edges = encode_intervals(intervals, self.genome)
        midpoints = edges.sum(axis=0) // 2
        tile = np.searchsorted(self.tile_positions, midpoints, side="right") - 1
        shift = self.tile_offsets[tile] - self.tile_positions[tile]
        first, after = np.rint((edges + shift) / BIN_BP).astype(np.int64).clip(0, TRACK_BINS - 1)
        origins = (len(SIGNS) * studies[:, None] + list(SIGNS).index(direction)) * TRACK_BINS
        is_mapped = np.abs(midpoints - self.tile_positions[tile]) <= _MAX_TILE_DISTANCE_BP
        return origins + first, origins + np.maximum(after, first + 1), is_mapped
