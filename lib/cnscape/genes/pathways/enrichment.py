"""The running sum of gene set enrichment analysis (Subramanian et al. 2005), for all sets at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_MIN_SD_PER_MEAN = 0.2
_DECIMALS = 10  # Rounding error must not separate genes that are tied.


class SignalToNoise:
    """(m₁ − m₂) / (s₁ + s₂) over the measured values of each gene, with GSEA's floor of 0.2 |m| on each SD."""

    def __init__(self, values: np.ndarray) -> None:
        """``values`` is genes by samples."""
        self._incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
        self._measured = (~np.isnan(values[self._incomplete].T)).astype(float)
        self._values = np.nan_to_num(values.T)
        self._squares = self._values**2
        self._totals = self._values.sum(axis=0), self._squares.sum(axis=0), (~np.isnan(values)).sum(axis=1)

    def __call__(self, is_first: np.ndarray) -> np.ndarray:
        """Labellings by genes, from labellings by samples. A gene with under two values in a group scores 0."""
        members = is_first.astype(float)
        counts = np.repeat(members.sum(axis=1, keepdims=True), self._values.shape[1], axis=1)
        counts[:, self._incomplete] = members @ self._measured
        scores = np.empty_like(counts)
        for row, first_totals in enumerate(zip(members @ self._values, members @ self._squares, counts, strict=True)):
            second_totals = [total - part for total, part in zip(self._totals, first_totals, strict=True)]
            (mean_1, sd_1), (mean_2, sd_2) = _compute_moments(*first_totals), _compute_moments(*second_totals)
            scores[row] = (mean_1 - mean_2) / (sd_1 + sd_2) * (np.minimum(first_totals[2], second_totals[2]) > 1)
        return scores.round(_DECIMALS)


def _compute_moments(sums: np.ndarray, squares: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = sums / np.maximum(counts, 1)
    variance = np.maximum((squares - sums * mean) / np.maximum(counts - 1, 1), (_MIN_SD_PER_MEAN * mean) ** 2)
    variance[variance < 1e-13] = _MIN_SD_PER_MEAN**2  # All zeros, which GSEA gives an SD of 0.2.
    return mean, np.sqrt(variance)


@dataclass(frozen=True)
class RunningSums:
    """The members of all sets, set after set and each in rank order, with the running sum around each.

    Genes with the same score are one step: ``above_counts`` genes rank before it and ``through_counts`` up to its end.
    ``peaks`` is the sum after a member's step and ``dips`` the sum before it. Where several members share a step,
    the last one's peak and the first one's dip are the true ones, and the others are less extreme.
    """

    genes: np.ndarray
    above_counts: np.ndarray
    through_counts: np.ndarray
    peaks: np.ndarray
    dips: np.ndarray


class Enrichment:
    """Enrichment scores of fixed sets under any scores of the genes.

    Parameters
    ----------
    members
        For each set, the rows of its genes.
    loci
        For each set, a number for each gene's locus; None for the classic statistic. The members on one locus
        share one gene's weight, and the locus that most favours the set has none: the top one for a positive
        score, the bottom one for a negative score. What is left is the support beyond any single locus.
    """

    def __init__(
        self, members: Sequence[np.ndarray], gene_count: int, loci: Sequence[np.ndarray] | None = None
    ) -> None:
        self.sizes = np.array([len(rows) for rows in members])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._last_indices = self.starts + self.sizes - 1
        self._genes = np.concatenate(members)
        set_indices = np.repeat(np.arange(len(members)), self.sizes)
        self._entry_bits = len(set_indices).bit_length()
        self._keys = (set_indices * gene_count << self._entry_bits) | np.arange(len(set_indices))
        self._earlier_counts = np.arange(len(set_indices)) - self.starts[set_indices]
        self._miss_steps = 1 / (gene_count - self.sizes[set_indices])
        self._units = None
        if loci is not None:
            _, self._units, unit_sizes = np.unique(
                set_indices * gene_count + np.concatenate(loci), return_inverse=True, return_counts=True
            )
            self._shares = 1 / unit_sizes[self._units]

    def compute_scores(self, gene_scores: np.ndarray) -> np.ndarray:
        """Each set's enrichment score: the running sum's greatest departure from zero."""
        running_sums = self.compute_running_sums(gene_scores)
        up = np.maximum.reduceat(running_sums.peaks, self.starts).clip(min=0).round(_DECIMALS)
        down = np.minimum.reduceat(running_sums.dips, self.starts).clip(max=0).round(_DECIMALS)
        return np.where(up > -down, up, np.where(up < -down, down, 0))

    def compute_running_sums(self, gene_scores: np.ndarray) -> RunningSums:
        """The running sums, which change slope only at the members."""
        order = np.argsort(-gene_scores)
        ranked = gene_scores[order]
        edges = np.concatenate([[0], np.flatnonzero(ranked[1:] != ranked[:-1]) + 1, [len(order)]])
        steps = np.empty_like(order)
        steps[order] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        entries = np.sort(self._keys + (steps[self._genes] << self._entry_bits)) & ((1 << self._entry_bits) - 1)
        genes = self._genes[entries]
        step, weights = steps[genes], np.abs(gene_scores[genes])
        above_counts, through_counts = edges[step], edges[step + 1]
        up = down = weights
        if self._units is not None:
            units, weights = self._units[entries], weights * self._shares[entries]
            up, down = (
                weights * (units != np.repeat(units[end], self.sizes)) for end in (self.starts, self._last_indices)
            )
        peaks = (
            self._accumulate_weights(up, after=True) - (through_counts - self._earlier_counts - 1) * self._miss_steps
        )
        dips = self._accumulate_weights(down, after=False) - (above_counts - self._earlier_counts) * self._miss_steps
        return RunningSums(genes, above_counts, through_counts, peaks, dips)

    def _accumulate_weights(self, weights: np.ndarray, *, after: bool) -> np.ndarray:
        """The fraction of its set's weight up to each member. A set with no weight can depart in neither direction."""
        totals = np.add.reduceat(weights, self.starts)
        is_empty = totals == 0
        fractions = weights / np.repeat(totals + is_empty, self.sizes)
        cumulative = np.cumsum(fractions)
        base = cumulative[self.starts] - fractions[self.starts]
        return np.asarray(
            cumulative - np.repeat(base, self.sizes)
            if after
            else cumulative - fractions - np.repeat(base - is_empty, self.sizes)
        )
