import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC
from statsmodels.stats.proportion import proportion_confint

from benchmarks.datasets import gene_data
from benchmarks.datasets.gene_data import label_matrix, simulate_blocks
from benchmarks.peers import gene_peers
from cnscape.errors import InputError
from cnscape.genes.classification.classify import classify
from cnscape.genes.classification.fisher import FisherRanking
from cnscape.genes.classification.model import apply_model, compute_wilson_interval
from cnscape.genes.classification.svm import fit_nested_svms
from cnscape.genes.classification.validation import Validator, count_balanced_hits
from cnscape.genes.parallel import Runner


def make_cohort(seed, n=16, first_count=8, shift=0.0, n_genes=120):
    values = simulate_blocks(np.random.default_rng(seed), n, n_genes // 4, 4)
    values[:4, :first_count] += shift
    matrix = label_matrix(values)
    return matrix, pd.Series(np.where(np.arange(n) < first_count, "a", "b"), matrix.columns)


def run_classify(matrix, labels, n_permutations=19, **options):
    return classify(matrix, labels, n_permutations=n_permutations, rng=np.random.default_rng(0), **options)


@pytest.mark.parametrize(("sample_count", "first_count", "shift"), [(30, 9, 0), (8, 4, 0), (200, 100, 1), (41, 3, 5)])
def test_the_solver_gives_the_weights_of_scikit_learns_svc(sample_count, first_count, shift):
    first = np.arange(sample_count) < first_count
    z = np.repeat(np.random.default_rng(0).normal(size=(sample_count, 10)), 2, axis=1) + shift * first[:, None]
    gene_counts = np.array([1, 2, 4, 20])
    for count, weights, intercept in zip(
        gene_counts, *fit_nested_svms(z, np.arange(sample_count), first, gene_counts), strict=True
    ):
        svc = SVC(kernel="linear", C=1 / count, class_weight="balanced", tol=1e-6).fit(z[:, :count], first)
        assert [*weights[:count], intercept] == pytest.approx([*svc.coef_[0], *svc.intercept_], abs=5e-3)


@given(st.integers(0, 10_000))
def test_ranking_is_fishers_criterion_with_ties_to_the_earlier_gene(seed):
    rng = np.random.default_rng(seed)
    values, first = np.repeat(rng.normal(50, size=(15, 12)), 2, axis=0), np.arange(12) < 5
    training = np.arange(12) != rng.integers(12, size=(3, 1))
    for members, top in zip(training, FisherRanking(values).rank_genes(training, first, 7), strict=True):
        scores = gene_peers.compute_fisher_criterion(values.T[members], first[members])
        assert list(top) == list(np.argsort(-scores, kind="stable")[:7])


def test_folds_and_final_model_agree_with_scikit_learn_with_missing_values_and_unequal_groups():
    matrix, labels = make_cohort(1, n=22, first_count=8, shift=1)
    matrix = matrix.mask(np.random.default_rng(0).random(matrix.shape) < 0.02)
    values, first, order = matrix.to_numpy(), (labels == "a").to_numpy(), np.random.default_rng(0).permutation(22)
    result = run_classify(matrix, labels, n_permutations=1)
    expected = gene_peers.run_sklearn_leave_one_out(values, first, order, range(0, 22, 3))
    actual = result.predictions.loc[expected.index]
    assert list(actual["n_genes"]) == list(expected["n_genes"])
    assert list(actual["score"]) == pytest.approx(list(expected["score"]), abs=0.01)
    search = gene_peers.run_sklearn_search(values, first, order, np.ones(22, bool))
    expected = search.decision_function(gene_peers.convert_to_features(values))
    assert list(apply_model(result.model, matrix)[0]["score"]) == pytest.approx(expected, abs=0.01)


def test_real_glioblastomas_agree_with_scikit_learn_and_point_to_chromosome_10(data):
    all_tumours = gene_data.load_real_matrix("gbm").iloc[::10]
    labels = gene_data.label_by_survival("gbm", all_tumours, 100, 1500)
    matrix, _ = gene_data.filter_with_loci("gbm", all_tumours[labels.index])
    result = run_classify(matrix, labels, n_permutations=1)
    order = np.random.default_rng(0).permutation(len(labels))
    expected = gene_peers.run_sklearn_leave_one_out(matrix.to_numpy(), (labels == "short").to_numpy(), order, range(3))
    assert list(result.predictions["score"][:3]) == pytest.approx(list(expected["score"]), abs=0.01)
    assert set(gene_data.load_genes("hg18").set_index("gene")["chrom"][result.genes["gene"][:10]]) == {"10"}


def test_a_held_out_patients_label_cannot_change_their_score():
    matrix, labels = make_cohort(2)
    validator, first = Validator(matrix.to_numpy(), np.arange(16)), (labels == "a").to_numpy()
    flipped = first ^ (np.arange(16) == 3)
    assert (
        validator.cross_validate(first, 16).nested_scores[3] == validator.cross_validate(flipped, 16).nested_scores[3]
    )


def test_a_planted_locus_is_found_and_predicts_new_samples():
    result = run_classify(*make_cohort(0, shift=5))
    assert (result.figures["accuracy"], result.figures["auc"], result.figures["p_value"]) == (1, 1, 0.05)
    assert set(result.model["gene"]) <= {"G00000", "G00001", "G00002", "G00003"}
    assert set(result.genes["higher_in"]) == {"a"}
    matrix, labels = make_cohort(9, n=40, first_count=10, shift=5)
    assert (apply_model(result.model, matrix)[0]["predicted"] == labels.to_numpy()).mean() >= 0.95


def test_noise_is_rarely_significant_while_the_best_number_of_genes_is_optimistic():
    figures = pd.DataFrame(
        run_classify(*make_cohort(seed, n=12, first_count=6, n_genes=24), n_folds=5).figures for seed in range(20)
    )
    assert (figures["p_value"] <= 0.05).sum() <= 3
    assert figures["accuracy"].mean() == pytest.approx(0.5, abs=0.1)
    assert ((figures["accuracy_low"] <= 0.5) & (figures["accuracy_high"] >= 0.5)).sum() >= 18
    assert figures["best_k_accuracy"].mean() > figures["accuracy"].mean() + 0.05


@pytest.mark.parametrize("n_folds", [5, 30])
@pytest.mark.parametrize("seed", range(3))
def test_the_shortcuts_of_a_permutation_never_change_its_outcome(n_folds, seed):
    matrix, labels = make_cohort(seed, n=30, first_count=12)
    validator, first = Validator(matrix.to_numpy(), np.arange(30)), (labels == "a").to_numpy()
    full = validator.cross_validate(first, n_folds)
    expected = (np.vstack([full.scores, full.nested_scores]) > 0) == first
    hits = count_balanced_hits(expected[-1], first)
    np.testing.assert_array_equal(validator.find_correct_samples(first, n_folds, hits), expected)
    assert validator.find_correct_samples(first, n_folds, hits + 1) is None


def test_permutations_stop_once_p_is_clearly_large():
    figures = run_classify(*make_cohort(3, n=10, first_count=5, n_genes=8), n_permutations=999).figures
    assert figures["n_permutations"] < 200
    assert figures["p_value"] == 20 / figures["n_permutations"]


def test_row_order_sample_order_and_threads_change_nothing():
    matrix, labels = make_cohort(4, shift=1)
    matrix.iloc[1] = matrix.iloc[0]
    one, other = (
        run_classify(matrix, labels, 5),
        run_classify(matrix.iloc[::-1, ::-1], labels[::-1], 5, runner=Runner(threads=2)),
    )
    for table in ("predictions", "accuracy", "genes", "model"):
        pd.testing.assert_frame_equal(getattr(one, table), getattr(other, table))


def test_a_group_too_small_to_validate_is_refused():
    with pytest.raises(InputError, match="at least 4 patients each, but a has 1, b has 15"):
        run_classify(*make_cohort(0, first_count=1))


def test_a_model_gives_no_prediction_without_its_genes_and_warns_of_another_scale():
    model = pd.DataFrame({"gene": ["X", "Y"], "weight": [3, 1], "mean": 1, "sd": 2, "intercept": -0.5})
    model = model.assign(positive_group="a", negative_group="b")
    matrix = pd.DataFrame({"p": [3, -1], "q": [1, np.nan], "r": [np.nan, 9]}, ["X", "Y"])
    predictions, [note] = apply_model(model, matrix)
    assert list(predictions["score"]) == pytest.approx([1.5, -0.5, np.nan], nan_ok=True)
    assert list(predictions["predicted"].fillna("none")) == ["a", "b", "none"] and "(r)" in note
    assert "another scale" in apply_model(model, matrix + 100)[1][-1]
    with pytest.raises(InputError, match="genes are X, Y; the matrix has x, y"):
        apply_model(model, matrix.rename(str.lower))


def test_the_interval_widens_by_the_design_effect():
    figures = run_classify(*make_cohort(0, n=30, first_count=15)).figures
    effective_count = 30 / figures["design_effect"]
    expected = proportion_confint(figures["accuracy"] * effective_count, effective_count, method="wilson")
    assert figures["design_effect"] > 1
    assert (figures["accuracy_low"], figures["accuracy_high"]) == pytest.approx(expected)


def test_the_interval_is_wilsons():
    assert compute_wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
