"""Fisher's criterion for the genes of many training sets at once."""

import numpy as np

from cnscape.jit import compile_function

_GENES_PER_BLOCK = 256  # The running sums of a block stay in the L1 cache.
# A group's totals are one flat array of sums, sums of squares and missing counts: fixed offsets let loops vectorise.
_SQUARES, _MISSING, _TOTALS = _GENES_PER_BLOCK, 2 * _GENES_PER_BLOCK, 3 * _GENES_PER_BLOCK
_INDEX_BITS = 32
_MIN_VARIANCE = 1e-9  # Ranks a perfect separator first, and a gene that is constant in the training set last.


class FisherRanking:
    """Ranks genes by (m₁ − m₂)² / (v₁ + v₂), from the groups' means and variances in a training set.

    Genes with equal values, as neighbours on a segment have, are scored once. A missing value counts as its gene's
    mean in the training set. Of two genes with the same score, the earlier ranks first.
    """

    def __init__(self, values: np.ndarray) -> None:
        """``values`` is genes by samples."""
        # The score ignores scale, and sums of squares keep their precision only near zero.
        scaled = np.ascontiguousarray((values - np.nanmean(values, 1)[:, None]) / np.nanstd(values, 1)[:, None])
        rows = scaled.view(f"V{scaled[0].nbytes}").ravel()
        _, distinct, self._row_of_gene = np.unique(rows, return_index=True, return_inverse=True)
        padded = scaled[np.resize(distinct, -(-len(distinct) // _GENES_PER_BLOCK) * _GENES_PER_BLOCK)]
        self._row_count = len(distinct)
        self._blocks = np.ascontiguousarray(padded.reshape(-1, _GENES_PER_BLOCK, values.shape[1]).transpose(0, 2, 1))

    def rank_genes(self, training: np.ndarray, is_first: np.ndarray, gene_count: int) -> np.ndarray:
        """The best ``gene_count`` genes of each training set, best first.

        ``training`` is sets by samples, true for members. Time is proportional to the changes between successive sets.
        """
        changes = np.diff(training.astype(np.int8), axis=0, prepend=np.int8(0))
        scores = _score_genes(self._blocks, changes, is_first)[:, : self._row_count]
        lower_count = max(0, self._row_count - gene_count)
        cutoffs = np.partition(scores, lower_count, axis=1)[:, lower_count, None]
        candidates = np.flatnonzero(np.any(scores >= cutoffs, axis=0)[self._row_of_gene])
        # A positive float sorts like its bits, so one integer holds the score and, to break ties, the gene.
        keys = (-scores[:, self._row_of_gene[candidates]].view(np.int32).astype(np.int64) << _INDEX_BITS) | candidates
        best = np.partition(keys, gene_count - 1, axis=1)[:, :gene_count]
        return np.asarray(np.sort(best, axis=1) & (2**_INDEX_BITS - 1))


@compile_function
def _score_genes(blocks: np.ndarray, changes: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """The criterion as sets by genes. ``changes`` is 1 where a sample enters a set and −1 where it leaves."""
    scores = np.empty((len(changes), len(blocks) * _GENES_PER_BLOCK), np.float32)
    for block_index in range(len(blocks)):
        totals, sizes = np.zeros((2, _TOTALS)), np.zeros(2)
        for set_index in range(len(changes)):
            for sample in range(len(is_first)):
                sign, group = changes[set_index, sample], 1 - is_first[sample]
                if sign != 0:
                    sizes[group] += sign
                    _add_sample(totals[group], blocks[block_index, sample], sign)
            output = scores[set_index, block_index * _GENES_PER_BLOCK :]
            _compute_criterion(totals[0], totals[1], sizes[0], sizes[1], output)
    return scores


@compile_function
def _add_sample(totals: np.ndarray, values: np.ndarray, sign: int) -> None:
    for gene in range(_GENES_PER_BLOCK):
        is_missing = np.isnan(values[gene])
        value = 0.0 if is_missing else values[gene]
        totals[gene] += sign * value
        totals[_SQUARES + gene] += sign * value * value
        totals[_MISSING + gene] += sign if is_missing else 0.0


@compile_function
def _compute_criterion(
    first: np.ndarray, second: np.ndarray, first_size: float, second_size: float, output: np.ndarray
) -> None:
    size, first_scale, second_scale = first_size + second_size, 1 / first_size, 1 / second_size
    for gene in range(_GENES_PER_BLOCK):
        first_missing, second_missing = first[_MISSING + gene], second[_MISSING + gene]
        fill = (first[gene] + second[gene]) / max(size - first_missing - second_missing, 1.0)
        first_mean = (first[gene] + fill * first_missing) * first_scale
        second_mean = (second[gene] + fill * second_missing) * second_scale
        variance = (first[_SQUARES + gene] + fill * fill * first_missing) * first_scale - first_mean**2
        variance += (second[_SQUARES + gene] + fill * fill * second_missing) * second_scale - second_mean**2
        output[gene] = (first_mean - second_mean) ** 2 / max(variance, _MIN_VARIANCE)
