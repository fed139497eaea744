"""Nested cross-validation of a two-group classifier on a gene matrix, with a permutation p-value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genes.classification.model import MODEL_COLUMNS, Performance, compute_performance
from cnscape.genes.classification.svm import fit_nested_svms, standardise_genes
from cnscape.genes.classification.validation import Validation, Validator, count_balanced_hits
from cnscape.genes.filtering import encode_two_groups, filter_usable_genes
from cnscape.genes.parallel import SERIAL_RUNNER, Runner

PERMUTATION_COUNT = 199
MIN_GROUP_SIZE = 4  # An inner training set then keeps two of each group, the fewest that have a variance.
MAX_LEAVE_ONE_OUT = 100
LARGE_COHORT_FOLD_COUNT = 10
MAX_EXCEEDANCE_COUNT = 20
INTERVAL_PERMUTATION_COUNT = 50


class ValidatedPerformance(Performance):
    """Cross-validated performance, its permutation p-value, and the optimistic accuracy of the best gene count."""

    p_value: float
    n_permutations: int
    design_effect: float
    best_k_accuracy: float
    best_k: int
    n_folds: int
    n_model_genes: int


@dataclass(frozen=True, eq=False)
class Classification:
    """The result of ``classify``.

    Attributes
    ----------
    figures
        ``accuracy``, ``p_value``, ``best_k_accuracy`` and the other headline numbers.
    predictions
        ``sample group predicted score correct n_genes``, each from the fold that held the sample out.
    accuracy
        ``n_genes accuracy shuffled_low shuffled_median shuffled_high``: a row for each fixed number of genes, then
        ``best`` for the best of those and ``nested``. The range holds 95% of the first ``INTERVAL_PERMUTATION_COUNT``.
    genes
        ``gene n_folds share in_model higher_in`` for each gene that a fold or the final model chose.
    model
        The model trained on all samples, for ``apply_model``.
    """

    figures: ValidatedPerformance
    predictions: pd.DataFrame
    accuracy: pd.DataFrame
    genes: pd.DataFrame
    model: pd.DataFrame


def classify(
    matrix: pd.DataFrame,
    labels: pd.Series,
    *,
    n_folds: int | None = None,
    n_permutations: int = PERMUTATION_COUNT,
    rng: np.random.Generator,
    runner: Runner = SERIAL_RUNNER,
) -> Classification:
    """Cross-validate Fisher-criterion gene selection and a linear support vector machine.

    Parameters
    ----------
    matrix
        Genes by samples, one sample a patient. NaN is unmeasured.
    labels
        One of two groups for each sample to use.
    n_folds
        Outer folds. By default leave-one-out, or ten folds for over ``MAX_LEAVE_ONE_OUT`` samples.
    n_permutations
        Label permutations, each cross-validated in full. They stop once ``MAX_EXCEEDANCE_COUNT`` have reached the
        observed balanced accuracy, which leaves the p-value valid (Besag and Clifford 1991).
    """
    matrix, _ = filter_usable_genes(matrix[labels.index])
    is_first, groups = encode_two_groups(labels, matrix.columns, min_size=MIN_GROUP_SIZE)
    sample_count = len(is_first)
    n_folds = min(
        sample_count, n_folds or (sample_count if sample_count <= MAX_LEAVE_ONE_OUT else LARGE_COHORT_FOLD_COUNT)
    )
    validator = Validator(matrix.to_numpy(float), rng.permutation(sample_count))
    observed = validator.cross_validate(is_first, n_folds)
    is_correct = (np.vstack([observed.scores, observed.nested_scores]) > 0) == is_first
    permutations = [rng.permutation(is_first) for _ in range(n_permutations)]
    hits = int(count_balanced_hits(is_correct[-1], is_first))
    p_value, permutation_count, null_accuracies = _run_permutation_test(validator, permutations, n_folds, hits, runner)

    accuracies, null_nested = _compute_accuracies(is_correct), np.array(null_accuracies)[:, -1]
    # Folds share training samples, so their errors correlate. The permutations show how much variance that adds.
    design_effect = max(1.0, float(4 * sample_count * null_nested.var()))
    low, median, high = np.quantile(null_accuracies, [0.025, 0.5, 0.975], axis=0)
    accuracy = pd.DataFrame({"n_genes": [*map(str, validator.gene_counts), "best", "nested"], "accuracy": accuracies})
    model = _fit_final_model(validator, matrix.index, is_first, groups)
    return Classification(
        figures={
            **compute_performance(observed.nested_scores, is_first, design_effect),
            "p_value": p_value,
            "n_permutations": permutation_count,
            "design_effect": design_effect,
            "best_k_accuracy": accuracies[-2],
            "best_k": validator.gene_counts[accuracies[:-2].argmax()],
            "n_folds": n_folds,
            "n_model_genes": len(model),
        },
        predictions=pd.DataFrame(
            {
                "sample": matrix.columns,
                "group": np.where(is_first, *groups),
                "predicted": np.where(observed.nested_scores > 0, *groups),
                "score": observed.nested_scores,
                "correct": is_correct[-1],
                "n_genes": np.take(validator.gene_counts, observed.choices),
            }
        ),
        accuracy=accuracy.assign(shuffled_low=low, shuffled_median=median, shuffled_high=high),
        genes=_tabulate_selected_genes(observed, matrix, model, is_first, groups),
        model=model,
    )


def _run_permutation_test(
    validator: Validator, permutations: list[np.ndarray], fold_count: int, hits: int, runner: Runner
) -> tuple[float, int, list[np.ndarray]]:
    """The p-value, the number of permutations used, and the accuracies of the first of them."""

    def evaluate_permutation(index: int) -> tuple[bool, list[np.ndarray]]:
        labels, is_in_interval = permutations[index], index < INTERVAL_PERMUTATION_COUNT
        is_correct = validator.find_correct_samples(labels, fold_count, 0 if is_in_interval else hits)
        if is_correct is None:
            return False, []
        exceeds = count_balanced_hits(is_correct[-1], labels) >= hits
        return bool(exceeds), [_compute_accuracies(is_correct)] if is_in_interval else []

    exceedance_count, null_accuracies = 0, []
    outcomes = runner.map(evaluate_permutation, range(len(permutations)), "Permutations")
    for used_count, (exceeds, accuracies) in enumerate(outcomes, 1):
        exceedance_count += exceeds
        null_accuracies += accuracies
        if exceedance_count == MAX_EXCEEDANCE_COUNT:
            return exceedance_count / used_count, used_count, null_accuracies
    return (exceedance_count + 1) / (len(permutations) + 1), len(permutations), null_accuracies


def _compute_accuracies(is_correct: np.ndarray) -> np.ndarray:
    """The accuracy under each gene count, the best of those, and the nested accuracy."""
    *by_gene_count, nested = is_correct.mean(axis=1)
    return np.array([*by_gene_count, max(by_gene_count), nested])


def _fit_final_model(
    validator: Validator, names: pd.Index, is_first: np.ndarray, groups: tuple[str, str]
) -> pd.DataFrame:
    training = np.ones((1, len(is_first)), bool)
    [ranked], [choice] = validator.fit_models(training, is_first)[0], validator.choose_gene_counts(training, is_first)
    rows = ranked[: validator.gene_counts[choice]]
    samples = np.arange(len(is_first))
    z, mean, sd = standardise_genes(validator.values[rows].T.copy(), samples)
    [weights], [intercept] = fit_nested_svms(z, samples, is_first, np.array([len(rows)]))
    return pd.DataFrame(dict(zip(MODEL_COLUMNS, (names[rows], weights, mean, sd, intercept, *groups), strict=True)))


def _tabulate_selected_genes(
    result: Validation, matrix: pd.DataFrame, model: pd.DataFrame, is_first: np.ndarray, groups: tuple[str, str]
) -> pd.DataFrame:
    selection_counts = np.bincount(np.concatenate(result.genes), minlength=len(matrix))
    in_model = matrix.index.isin(model["gene"])
    difference = matrix.loc[:, is_first].mean(axis=1) - matrix.loc[:, ~is_first].mean(axis=1)
    table = pd.DataFrame(
        {
            "gene": matrix.index,
            "n_folds": selection_counts,
            "share": selection_counts / len(result.genes),
            "in_model": in_model,
            "higher_in": np.where(difference > 0, *groups),
        }
    )
    return table[(selection_counts > 0) | in_model].sort_values(
        "n_folds", ascending=False, kind="stable", ignore_index=True
    )
