"""The tumours in which one event spans two loci of a chromosome, and so says nothing on whether they go together.

A tumour is judged by the genes in the middle of the gap alone, whatever it has at the two loci. Judging by the loci
would remove only tumours with both changes, and make every pair look mutually exclusive.
"""

import numpy as np
import pandas as pd

MIN_GAP_BP = 1_000_000
MIN_GAP_GENE_COUNT = 6
_MIN_CHANGED_FRACTION = 0.5  # Of the genes in the middle third of the gap.


class SpanningEvents:
    """Looks up the gene calls between two features.

    Parameters
    ----------
    loci
        ``chrom start end``, indexed by feature.
    gene_calls, genes
        Genes by samples, from −2 to 2; and ``gene chrom start end``.
    deep
        Whether only calls of ±2 are events.
    """

    def __init__(self, loci: pd.DataFrame, gene_calls: pd.DataFrame, genes: pd.DataFrame, *, deep: bool) -> None:
        genes = genes[genes["gene"].isin(gene_calls.index[gene_calls.notna().any(axis=1)])]
        self._genes = genes.assign(middle=(genes["start"] + genes["end"]) // 2).sort_values("middle", kind="stable")
        self._loci, self._calls, self._min_level = loci, gene_calls, 1 + deep
        self._chrom: str | None = None
        self._middles, self._cumulative = np.empty(0), np.empty(0)

    def find_uninformative(self, first: pd.Index, second: pd.Index) -> np.ndarray:
        """Return pairs by samples: True where the gap is gained, lost or unmeasured, and wherever it is too short.

        The features in ``first`` and ``second`` pair up, and all lie on one chromosome.
        """
        (chrom, *first_edges), (_, *second_edges) = (
            [self._loci.loc[names, column].to_numpy() for column in ("chrom", "start", "end")]
            for names in (first, second)
        )
        if chrom[0] != self._chrom:
            self._index_chromosome(chrom[0])
        gap_start, gap_end = np.minimum(first_edges[1], second_edges[1]), np.maximum(first_edges[0], second_edges[0])
        low, high = np.searchsorted(self._middles, [gap_start, gap_end])
        is_separable = (gap_end - gap_start >= MIN_GAP_BP) & (high - low >= MIN_GAP_GENE_COUNT)
        margin = np.maximum(high - low, 0) // 3
        gained, lost, measured = self._cumulative[:, high - margin] - self._cumulative[:, low + margin]
        return np.asarray(~is_separable[:, None] | (np.maximum(gained, lost) >= _MIN_CHANGED_FRACTION * measured))

    def _index_chromosome(self, chrom: str) -> None:
        genes = self._genes[self._genes["chrom"] == chrom]
        calls = self._calls.loc[genes["gene"]].to_numpy()
        states = np.array([calls >= self._min_level, calls <= -self._min_level, ~np.isnan(calls)])
        self._chrom, self._middles = chrom, genes["middle"].to_numpy()
        self._cumulative = np.cumulative_sum(states, axis=1, dtype=np.int32, include_initial=True)
