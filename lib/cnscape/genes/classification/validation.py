"""Nested cross-validation of gene selection and a support vector machine."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cnscape.genes.classification.fisher import FisherRanking
from cnscape.genes.classification.svm import predict_scores

GENE_COUNTS = (2, 4, 10, 20, 50, 100)
INNER_FOLD_COUNT = 5
_FOLDS_PER_BATCH = 25


@dataclass(frozen=True)
class Validation:
    """The result of one cross-validation, for each sample from the fold that held it out.

    Attributes
    ----------
    scores
        Gene counts by samples: the score under each number of genes.
    choices
        By sample: the row of ``scores`` that the inner folds chose.
    genes
        A list of each fold's chosen genes, as rows of the matrix.
    """

    scores: np.ndarray
    choices: np.ndarray
    genes: list[np.ndarray]

    @property
    def nested_scores(self) -> np.ndarray:
        """Each sample's score under the number of genes that was chosen without it."""
        return np.asarray(self.scores[self.choices, np.arange(len(self.choices))])


def assign_stratified_folds(
    members: np.ndarray, is_first: np.ndarray, order: np.ndarray, fold_count: int
) -> np.ndarray:
    """Assign ``members`` to folds round-robin, in ``order`` and group by group. Folds by samples, true if held out."""
    queue = order[np.argsort(is_first[order], kind="stable")]
    queue = queue[members[queue]]
    held_out = np.zeros((min(fold_count, len(queue)), len(is_first)), bool)
    held_out[np.arange(len(queue)) % fold_count, queue] = True
    return held_out


def count_balanced_hits(is_correct: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """Balanced accuracy times twice the product of the group sizes: an integer, so that ties are exact."""
    return np.asarray(is_correct @ _get_class_weights(is_first))


class Validator:
    """The state that all folds and all label permutations share.

    ``values`` is genes by samples, and ``order`` the random order in which samples are assigned to folds.
    """

    def __init__(self, values: np.ndarray, order: np.ndarray) -> None:
        self.values, self.order = np.ascontiguousarray(values), order
        self.gene_counts = np.unique(np.minimum(GENE_COUNTS, len(values)))
        self.ranking = FisherRanking(values)

    def cross_validate(self, is_first: np.ndarray, fold_count: int) -> Validation:
        """Score every sample by a model whose genes, gene count and weights were all fitted without it."""
        scores, choices = np.zeros((len(self.gene_counts), len(is_first))), np.empty(len(is_first), int)
        genes = []
        for batch in _split_into_batches(self._assign_outer_folds(is_first, fold_count)):
            ranked, fold_scores = self.fit_models(~batch, is_first)
            scores += fold_scores.sum(axis=0)
            for held_out, best, choice in zip(batch, ranked, self.choose_gene_counts(~batch, is_first), strict=True):
                choices[held_out] = choice
                genes.append(best[: self.gene_counts[choice]])
        return Validation(scores, choices, genes)

    def find_correct_samples(self, is_first: np.ndarray, fold_count: int, min_hits: int = 0) -> np.ndarray | None:
        """Whether ``cross_validate`` would predict each sample's group: a row for each gene count, then the nested one.

        Inner folds are run only where the gene counts disagree. Returns None as soon as the nested predictions cannot
        reach ``min_hits`` balanced hits.
        """
        folds, weights = self._assign_outer_folds(is_first, fold_count), _get_class_weights(is_first)
        is_correct = np.ones((len(self.gene_counts) + 1, len(is_first)), bool)
        by_gene_count, nested = is_correct[:-1], is_correct[-1]
        for batch in _split_into_batches(folds):
            scores, held_out = self.fit_models(~batch, is_first)[1].sum(axis=0), batch.any(axis=0)
            by_gene_count[:, held_out] = ((scores > 0) == is_first)[:, held_out]
            nested[:] = by_gene_count.any(axis=0)  # An upper bound, until the inner folds have chosen.
            if nested @ weights < min_hits:
                return None
        for batch in _split_into_batches(folds[folds @ (nested & ~by_gene_count.all(axis=0))]):
            for held_out, choice in zip(batch, self.choose_gene_counts(~batch, is_first), strict=True):
                nested[held_out] = by_gene_count[choice, held_out]
            if nested @ weights < min_hits:
                return None
        return is_correct

    def fit_models(self, training: np.ndarray, is_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each training set: its ranked genes, and gene counts by samples, the scores (0 inside the set)."""
        is_new = np.append(True, (training[1:] != training[:-1]).any(axis=1))
        ranked = self.ranking.rank_genes(training[is_new], is_first, self.gene_counts[-1])
        scores = predict_scores(self.values, ranked, training[is_new], is_first, self.gene_counts)
        return ranked[is_new.cumsum() - 1], scores[is_new.cumsum() - 1]

    def choose_gene_counts(self, training: np.ndarray, is_first: np.ndarray) -> list[int]:
        """For each training set, the index in ``gene_counts`` that its inner folds choose. Ties go to fewer genes."""
        held_out = [assign_stratified_folds(members, is_first, self.order, INNER_FOLD_COUNT) for members in training]
        # Ordered by inner fold first, so that successive sets differ in few samples, or in none.
        _, scores = self.fit_models(np.concatenate(list(training & ~np.stack(held_out, axis=1))), is_first)
        return [
            int(count_balanced_hits(((pooled > 0) == is_first)[:, members], is_first[members]).argmax())
            for pooled, members in zip(np.sum(np.split(scores, INNER_FOLD_COUNT), axis=0), training, strict=True)
        ]

    def _assign_outer_folds(self, is_first: np.ndarray, fold_count: int) -> np.ndarray:
        return assign_stratified_folds(np.ones_like(is_first), is_first, self.order, fold_count)


def _split_into_batches(folds: np.ndarray) -> Iterator[np.ndarray]:
    return (folds[first : first + _FOLDS_PER_BATCH] for first in range(0, len(folds), _FOLDS_PER_BATCH))


def _get_class_weights(is_first: np.ndarray) -> np.ndarray:
    return np.where(is_first, np.count_nonzero(~is_first), np.count_nonzero(is_first))
