"""Pairs of events that share tumours more or less often than the tumours' loads explain.

Unstable tumours carry more of everything, so plain two-by-two tests find co-occurrence everywhere. Here tumours are
compared only with others of the same load. A counted load is a noisy measure of instability, though. Among tumours
with the same count elsewhere, two unrelated events still tend to go together (Holland and Rosenbaum 1986, Annals of
Statistics 14:1523); among tumours with the same count including the two, they tend to exclude each other. So each
direction is tested with the count whose bias works against it.
"""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.genes.association.differences import MIN_CARRIERS
from cnscape.genes.association.exact import compute_stratified_tails
from cnscape.genes.association.features import divide_or_nan, sort_by_significance
from cnscape.genes.association.normal import compute_upper_tail
from cnscape.genes.association.spanning import SpanningEvents
from cnscape.genome.fdr import compute_q_values

MAX_EVENTS = 1_000
NAMES = ["feature_a", "change_a", "feature_b", "change_b"]
COLUMNS = [*NAMES, "n", "carriers_a", "carriers_b", "both", "expected", "odds_ratio", "relation", "p", "q"]
SAME_CHROMOSOME = "same chromosome"
_EXACT_BEYOND_Z = 1.0


def count_tumour_loads(events: pd.DataFrame, chromosomes: pd.Series) -> pd.DataFrame:
    """Chromosomes by samples: 1 for any gain on it, plus 1 for any loss. One broad change thus counts once."""
    chrom = chromosomes.reindex(events.index.get_level_values("feature")).to_numpy()
    changed = (events == 1).groupby([chrom, events.index.get_level_values("change")]).any()
    return changed.groupby(level=0).sum()


def find_pairs(
    events: pd.DataFrame,
    chromosomes: pd.Series,
    *,
    min_carriers: int = MIN_CARRIERS,
    spanning: SpanningEvents | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Test every two events for co-occurrence and mutual exclusivity.

    Parameters
    ----------
    events
        Gains and losses from ``features.build_features``, one sample a patient.
    chromosomes
        Each feature's chromosome.
    spanning
        For the same samples. Two events on one chromosome can be a single change, so they are tested only with this,
        in the tumours where no change spans the gap.
    min_carriers
        An event takes part if at least this many tumours carry it and this many do not.

    Returns
    -------
    ``COLUMNS``, smallest ``p`` first. ``expected`` and Mantel and Haenszel's ``odds_ratio`` allow for the load on the
    other chromosomes. ``relation`` is ``together``, ``exclusive`` or ``SAME_CHROMOSOME``: the side on which the pair
    falls, whatever its ``q``.
    """
    loads = count_tumour_loads(events, chromosomes)
    events = events[np.minimum((events == 1).sum(axis=1), (events == 0).sum(axis=1)) >= min_carriers].sort_index()
    if len(events) > MAX_EVENTS:
        raise InputError(
            f"There are {len(events):,} gains and losses to pair, and the limit is {MAX_EVENTS:,}. "
            "Give calls.tsv or arms.tsv, keep only some genes, or raise `min_carriers`."
        )
    names = events.index.get_level_values("feature")
    chrom = chromosomes.reindex(names).to_numpy()
    rows = {name: np.flatnonzero(chrom == name) for name in sorted(set(chrom))}
    values, total, parts = events.to_numpy(), loads.sum().to_numpy(), []
    blocks = list(combinations_with_replacement(rows, 2))
    for first_chrom, second_chrom in progress(blocks, "Pairs") if progress else blocks:
        a, b = (indices.ravel() for indices in np.meshgrid(rows[first_chrom], rows[second_chrom]))
        a, b = (a[a < b], b[a < b]) if first_chrom == second_chrom else (np.minimum(a, b), np.maximum(a, b))
        other_load = total - loads.loc[list({first_chrom, second_chrom})].sum().to_numpy()
        for part in np.array_split(np.arange(len(a)), 1 + len(a) * len(total) // 1_000_000):
            first, second = a[part], b[part]
            if spanning and first_chrom == second_chrom and len(part):
                is_excluded = spanning.find_uninformative(names[first], names[second])
                masked = np.where(
                    is_excluded | np.isnan(values[first] + values[second]), np.nan, values[[first, second]]
                )
                is_tested = np.minimum((masked == 1).sum(axis=2), (masked == 0).sum(axis=2)).min(axis=0) >= min_carriers
                columns = _test_pairs(masked[0, is_tested], masked[1, is_tested], other_load, linked=False)
                parts.append({"a": first[is_tested], "b": second[is_tested], **columns})
                first, second = first[~is_tested], second[~is_tested]
            columns = _test_pairs(values[first], values[second], other_load, linked=first_chrom == second_chrom)
            parts.append({"a": first, "b": second, **columns})
    if not parts:
        return pd.DataFrame(columns=COLUMNS)
    pairs = pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    for side in "ab":
        for level in ("feature", "change"):
            pairs[f"{level}_{side}"] = events.index.get_level_values(level)[pairs[side]]
    return sort_by_significance(pairs.assign(q=compute_q_values(pairs["p"]))[COLUMNS], NAMES)


def _test_pairs(a: np.ndarray, b: np.ndarray, other_load: np.ndarray, *, linked: bool) -> dict[str, np.ndarray]:
    """Rows of ``a`` and ``b`` pair up; ``other_load`` is each tumour's load on the other chromosomes."""
    excluding = _Strata(a, b, np.broadcast_to(other_load, a.shape))
    counts = {
        "n": excluding.n.sum(axis=1), "carriers_a": excluding.first.sum(axis=1),
        "carriers_b": excluding.second.sum(axis=1), "both": excluding.overlap,
    }  # fmt: skip
    if linked:
        untested = dict.fromkeys(("expected", "odds_ratio", "p"), np.full(len(a), np.nan))
        return counts | untested | {"relation": np.full(len(a), SAME_CHROMOSOME)}
    together = excluding.overlap > excluding.expected + 1e-9
    including = _Strata(a, b, other_load + (a == 1) + (b == 1))
    tail = np.empty(len(a))
    tail[together], tail[~together] = (
        including.compute_tail(together, upper=True),
        excluding.compute_tail(~together, upper=False),
    )
    return counts | {
        "expected": excluding.expected, "odds_ratio": excluding.compute_odds_ratio(), "p": np.minimum(2 * tail, 1),
        "relation": np.where(together, "together", "exclusive"),
    }  # fmt: skip


class _Strata:
    """A two-by-two table for each pair and each load."""

    def __init__(self, a: np.ndarray, b: np.ndarray, load: np.ndarray) -> None:
        load_count = int(load.max(initial=0)) + 1
        cell = (np.arange(len(a))[:, None] * load_count + load) * 4 + 2 * (a == 1) + (b == 1)
        cells = np.bincount(cell[~np.isnan(a + b)], minlength=len(a) * load_count * 4).reshape(len(a), load_count, 4)
        self._neither, self._only_second, self._only_first, self._both = np.moveaxis(cells, 2, 0)
        self.n, self.first, self.second = (
            cells.sum(axis=2),
            self._only_first + self._both,
            self._only_second + self._both,
        )
        self._size = np.maximum(self.n, 1).astype(float)
        self.overlap, self.expected = self._both.sum(axis=1), (self.first * self.second / self._size).sum(axis=1)

    def compute_odds_ratio(self) -> np.ndarray:
        concordant, discordant = self._both * self._neither, self._only_first * self._only_second
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray((concordant / self._size).sum(axis=1) / (discordant / self._size).sum(axis=1))

    def compute_tail(self, rows: np.ndarray, *, upper: bool) -> np.ndarray:
        """The one-sided p of some pairs: exact, except near the middle, where the normal approximation suffices."""
        first, second, size = self.first[rows], self.second[rows], self._size[rows]
        variance = (first * (size - first) * second * (size - second) / (size**2 * np.maximum(size - 1, 1))).sum(axis=1)
        overlap, n = self.overlap[rows], self.n[rows]
        excess = (overlap - self.expected[rows]) * (1 if upper else -1)
        z = divide_or_nan(excess - 0.5, np.sqrt(variance))
        tails = np.nan_to_num(compute_upper_tail(z), nan=1)
        for index in np.flatnonzero(excess > _EXACT_BEYOND_Z * np.sqrt(variance) + 1e-9):
            tails[index] = compute_stratified_tails(overlap[index], first[index], second[index], n[index])[upper]
        return np.asarray(tails)
