"""Move a region's bounds to the genes that the cohort and the atlas together make credible."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.atlas.posterior import MIN_SUPPORT, compute_gene_priors, compute_posteriors
from cnscape.recurrence.calibrated.bounds import CandidateGenes

GENE_MARGIN_BP = 10_000

type Interval = tuple[int, int]


class AtlasBounds:
    """Refines the bounds in ``regions``: ``chrom start end direction``, with the ``candidates`` of each row."""

    def __init__(self, atlas: Atlas, regions: pd.DataFrame, candidates: Sequence[CandidateGenes]) -> None:
        self._regions, self._candidates = regions, candidates
        self._supports = atlas.weights.compute_support(regions)
        self._priors: dict[int, np.ndarray] = {}
        is_informed = (self._supports >= MIN_SUPPORT) & np.array([len(genes.start) > 0 for genes in candidates], bool)
        for direction, group in regions[is_informed].groupby("direction"):
            parts = [candidates[row] for row in group.index]
            counts = [len(genes.start) for genes in parts]
            start, end, _ = np.concatenate(parts, axis=1).astype(np.int64)
            genes = pd.DataFrame({"chrom": group["chrom"].array.repeat(counts), "start": start, "end": end})
            priors = np.split(compute_gene_priors(atlas, genes, direction), np.cumsum(counts)[:-1])
            self._priors.update(zip(group.index, priors, strict=True))

    def refine_bounds(self, row: int, anchor: Interval, stronger: Sequence[Interval], confidence: float) -> Interval:
        """The span of the most probable genes that together reach ``confidence``, joined to ``anchor``.

        A gene's probability is its posterior times the region's support, the probability that the atlas shares the
        driver. A gene outside the cohort's own bounds needs ``1 - confidence``. If the genes do not reach
        ``confidence``, the cohort's bounds can extend but not shrink.

        Parameters
        ----------
        anchor
            The peak, of which the result holds at least one base.
        stronger
            The intervals of stronger regions, whose genes cannot extend this one.
        """
        start, end, direction = (self._regions.at[row, name] for name in ("start", "end", "direction"))
        if row not in self._priors:
            return start, end
        genes, support = self._candidates[row], self._supports[row]
        is_inside = (genes.start < end) & (genes.end > start)
        is_claimed = np.any([(genes.start < high) & (genes.end > low) for low, high in stronger], axis=0)
        rows = np.flatnonzero((is_inside | ~is_claimed) & (genes.bits > 0))
        if not len(rows):
            return start, end
        probability = support * compute_posteriors(genes.bits[rows], self._priors[row][rows], direction)
        order = np.argsort(-probability, kind="stable")
        order = order[is_inside[rows[order]] | (probability[order] >= 1 - confidence)]
        cumulative = np.cumsum(probability[order])
        # The posterior is overconfident between adjacent genes, so half of its allowed error is kept in reserve.
        level = max(confidence, support * (1 + confidence) / 2)
        credible = rows[order[: np.searchsorted(cumulative, level) + 1]]
        if cumulative.max(initial=0) < confidence:
            credible = credible[~is_inside[credible]]
        else:
            start, end = anchor[1] - 1 - GENE_MARGIN_BP, anchor[0] + 1 + GENE_MARGIN_BP
        starts, ends = genes.start[credible] - GENE_MARGIN_BP, genes.end[credible] + GENE_MARGIN_BP
        return starts.min(initial=start), ends.max(initial=end)
