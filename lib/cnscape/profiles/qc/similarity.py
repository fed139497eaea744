"""Similarity of samples.

Unrelated tumours of one type can correlate at 0.97, because they gain and lose the same arms. What they do not share
is the exact position of rare breakpoints, so those are the fingerprint. Only samples that share one are ever compared,
which keeps the work near linear in the size of the cohort.
"""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import encode_positions, expand_ranges
from cnscape.profiles.sorted_segments import SortedSegments, sort_segments
from cnscape.profiles.values import correlate_rows, summarise_intervals

_MIN_STEP_LOG2 = 0.2
_BIN_COUNT = 1000
_PAIRS_PER_BLOCK = 2000


class SampleSimilarity:
    """Compares the samples of one cohort on their autosomes.

    ``rare_counts`` counts each sample's rare breakpoints, and ``private_counts`` those that no other sample has.
    """

    def __init__(self, segments: pd.DataFrame, genome: Genome) -> None:
        segments = segments[segments["chrom"].isin(genome.autosomes)]
        ordered = sort_segments(segments, genome)
        self._segments, self._genome = segments.iloc[ordered.rows].assign(sample=ordered.tumour), genome
        self.samples = pd.Index(ordered.samples, dtype="str")
        carriers, keys = _find_rare_breakpoints(ordered, self._segments["log2"].to_numpy())
        first, after = np.searchsorted(keys, keys), np.searchsorted(keys, keys, side="right")
        self.rare_counts, self.private_counts = (
            pd.Series(np.bincount(rows, minlength=len(self.samples)), self.samples)
            for rows in (carriers, carriers[after - first == 1])
        )
        left, right = expand_ranges(first, after)
        pairs, counts = np.unique(carriers[left] * len(self.samples) + carriers[right], return_counts=True)
        self._shared_counts = pd.Series(counts, pairs)

    def find_sharing_pairs(self, min_shared: int) -> pd.DataFrame:
        """``sample_a sample_b shared_breakpoints shared_fraction`` of pairs that share enough, in both orders."""
        counts = self._shared_counts[self._shared_counts >= min_shared]
        a, b = np.divmod(counts.index.to_numpy(), len(self.samples))
        return self._build_table(a[a != b], b[a != b], counts.to_numpy()[a != b])

    def compare_pairs(self, sample_a: pd.Series, sample_b: pd.Series) -> pd.DataFrame:
        """The columns of ``find_sharing_pairs`` for these pairs, and ``correlation`` where both are measured."""
        a, b = self.samples.get_indexer(sample_a), self.samples.get_indexer(sample_b)
        correlation = np.empty(len(a))
        compared = np.unique(np.r_[a, b])
        segments = self._segments[self._segments["sample"].isin(compared)]
        profiles = summarise_intervals(segments, _make_bins(self._genome), dtype=np.float32).to_numpy().T
        profiles = profiles.clip(-1, 1)  # So that one amplicon cannot determine a correlation.
        for first in range(0, len(a), _PAIRS_PER_BLOCK):
            block = slice(first, first + _PAIRS_PER_BLOCK)
            left, right = (profiles[np.searchsorted(compared, rows[block])] for rows in (a, b))
            correlation[block], _ = correlate_rows(left, right)
        shared = self._shared_counts.reindex(a * len(self.samples) + b, fill_value=0).to_numpy()
        return self._build_table(a, b, shared).assign(correlation=correlation.round(3))

    def _build_table(self, a: np.ndarray, b: np.ndarray, shared: np.ndarray) -> pd.DataFrame:
        min_count = np.minimum(self.rare_counts.to_numpy()[a], self.rare_counts.to_numpy()[b])
        fraction = (shared / np.where(min_count > 0, min_count, np.nan)).round(3)
        columns = {"shared_breakpoints": shared, "shared_fraction": fraction}
        return pd.DataFrame({"sample_a": self.samples[a], "sample_b": self.samples[b], **columns})


def _find_rare_breakpoints(ordered: SortedSegments, log2: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The carrier and the key of each rare breakpoint, sorted by key: a position and the direction of its step."""
    step = np.diff(log2, prepend=0).round(6)
    rows = np.flatnonzero(~ordered.first & (np.abs(step) >= _MIN_STEP_LOG2))
    keys = encode_positions(2 * ordered.chrom + (step > 0), ordered.start)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    carrier_counts = np.unique(keys[rows], return_counts=True)[1]
    max_carriers = np.interp(len(ordered.samples), [20, 60, 600, 3000], [3, 6, 6, 30])
    rows = rows[np.repeat(carrier_counts <= max_carriers, carrier_counts)]
    return ordered.tumour[rows], keys[rows]


def _make_bins(genome: Genome) -> pd.DataFrame:
    width = max(1, sum(genome.lengths[chrom] for chrom in genome.autosomes) // _BIN_COUNT)
    rows = [
        (chrom, start, start + width) for chrom in genome.autosomes for start in range(0, genome.lengths[chrom], width)
    ]
    return pd.DataFrame(rows, columns=["chrom", "start", "end"])
