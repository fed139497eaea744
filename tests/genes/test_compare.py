"""Groups, pairs and expression against SciPy, statsmodels, enumeration and planted truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2

from cnscape.errors import InputError
from cnscape.genes.association.cooccurrence import find_pairs
from cnscape.genes.association.differences import compare_groups
from cnscape.genes.association.dosage import compute_spearman_p, correlate_expression, rank_by_region
from cnscape.genes.association.exact import compute_stratified_tails
from cnscape.genes.association.features import build_features


def build_matrix(values):
    values = np.array(values, float)
    return pd.DataFrame(
        values, [f"g{index:02}" for index in range(len(values))], [f"s{index:03}" for index in range(values.shape[1])]
    )


def build_labels(matrix, **sizes):
    return pd.Series(np.repeat(list(sizes), list(sizes.values())), matrix.columns, dtype="category")


def test_gains_and_losses_are_tested_apart_by_fishers_test_among_the_measured():
    calls = build_matrix(np.random.default_rng(0).choice([-2, -1, 0, 0, 1, 2, np.nan], (15, 70)))
    results = compare_groups(build_features(calls), build_labels(calls, a=25, b=45))
    assert len(results) == 30
    for row in results.itertuples():
        signed = calls.loc[row.feature] * (1 if row.change == "gain" else -1)
        table = [[(part > 0).sum(), (part <= 0).sum()] for part in (signed[:25], signed[25:])]
        assert row.p == pytest.approx(stats.fisher_exact(table).pvalue)
        assert row.frequency == pytest.approx(table[0][0] / sum(table[0]))
        assert (row.ci_low, row.ci_high) == pytest.approx(Table2x2(table).oddsratio_confint())
    assert results["q"].to_numpy() == pytest.approx(stats.false_discovery_control(results["p"]))


def test_deep_counts_only_calls_of_two():
    features = build_features(build_matrix([[2, 1, -1, np.nan]]), deep=True)
    assert features.index.tolist() == [("g00", "gain")]
    np.testing.assert_array_equal(features, [[1, 0, 0, np.nan]])


def test_values_get_the_mann_whitney_test_for_each_group_against_the_rest():
    rng = np.random.default_rng(1)
    values = build_matrix(
        np.where(rng.random((10, 60)) < 0.1, np.nan, rng.normal(size=(10, 60)).round(1) + (np.arange(60) < 10))
    )
    labels = build_labels(values, a=10, b=20, c=30)
    results = compare_groups(build_features(values), labels)
    assert len(results) == 30
    for row in results.itertuples():
        inside, others = (values.loc[row.feature, side].dropna() for side in (labels == row.group, labels != row.group))
        test = stats.mannwhitneyu(inside, others, method="asymptotic")
        assert (row.p, row.auc) == pytest.approx((test.pvalue, test.statistic / len(inside) / len(others)))
        assert row.difference == pytest.approx(inside.mean() - others.mean())


def test_one_changed_tumour_in_a_small_group_is_not_a_finding():
    values = build_matrix([[1.5] + [0] * 199, [0.3] * 200])
    results = compare_groups(build_features(values), build_labels(values, small=5, large=195)).set_index("feature")
    assert stats.mannwhitneyu(values.iloc[0, :5], values.iloc[0, 5:]).pvalue < 1e-8
    assert 5 / 200 <= results.loc["g00", "p"] < 0.1  # The chance that this tumour falls in the group.
    assert np.isnan(results.loc["g01", "p"])


def test_the_stratified_tails_are_those_of_all_arrangements():
    first, second, n = np.array([[2, 3, 0], [3, 2, 2], [5, 6, 4]])
    distributions = [stats.hypergeom(*stratum) for stratum in zip(n, first, second, strict=True)]
    at_least = sum(distributions[0].pmf(a) * distributions[1].pmf(b) for a in range(3) for b in range(3) if a + b >= 3)
    at_most = 1 - distributions[0].pmf(2) * distributions[1].pmf(2)
    assert compute_stratified_tails(3, first, second, n) == pytest.approx((at_most, at_least))


@pytest.fixture(scope="module")
def unstable():
    """Events on 20 chromosomes that are linked by nothing but each tumour's instability."""
    rng = np.random.default_rng(2)
    probabilities = expit(rng.normal(-1, 0.5, (20, 1)) + rng.normal(0, 1.3, 500))
    calls = build_matrix(rng.random((20, 500)) < probabilities)
    return calls, pd.Series(np.arange(20).astype(str), calls.index)


def test_instability_alone_gives_no_pair_though_fishers_test_finds_most(unstable):
    calls, chromosomes = unstable
    pairs = find_pairs(build_features(calls), chromosomes)
    plain = [stats.fisher_exact(pd.crosstab(calls.iloc[0], row)).pvalue for _, row in calls[1:].iterrows()]
    assert np.median(plain) < 1e-4
    assert len(pairs) == 190
    assert (pairs["p"] < 0.05).mean() <= 0.05
    assert pairs["q"].min() > 0.05


def test_planted_pairs_are_found_and_neighbours_are_not_tested(unstable):
    calls, chromosomes = (part.copy() for part in unstable)
    half = np.arange(500) % 2 == 0
    calls.loc["g01"] = calls.loc["g01"].mask(half, calls.loc["g00"])
    calls.loc["g03"] *= 1 - calls.loc["g02"]
    calls.loc["g05"], chromosomes["g05"] = calls.loc["g04"], chromosomes["g04"]
    pairs = find_pairs(build_features(calls), chromosomes).set_index(["feature_a", "feature_b"])
    assert pairs.loc[pairs["q"] < 0.01, "relation"].to_dict() == {
        ("g00", "g01"): "together",
        ("g02", "g03"): "exclusive",
    }
    assert pairs.loc[("g04", "g05"), "relation"] == "same chromosome"
    assert np.isnan(pairs.loc[("g04", "g05"), "p"])
    load = calls.drop(["g00", "g01", "g05"]).sum()
    tables = [
        np.bincount(2 * part["g00"] + part["g01"], minlength=4).reshape(2, 2)
        for _, part in calls.T.astype(int).groupby(load)
    ]
    assert pairs.loc[("g00", "g01"), "odds_ratio"] == pytest.approx(StratifiedTable(tables).oddsratio_pooled)
    mixed = find_pairs(build_features(calls.iloc[::-1, ::-1]), chromosomes).set_index(["feature_a", "feature_b"])
    pd.testing.assert_frame_equal(mixed, pairs)


def test_spearmans_p_follows_permutations_into_the_tail_where_the_t_approximation_does_not():
    ranks = np.arange(12) - 5.5
    null = np.abs(np.random.default_rng(4).permuted(np.tile(ranks, (1_000_000, 1)), axis=1) @ ranks) / (ranks @ ranks)
    r = np.array([0.3, 0.6, 0.8, 0.9])
    permuted = np.array([(null >= value).mean() for value in r])
    excess = compute_spearman_p(r, np.array(12)) / permuted
    assert excess[:3] == pytest.approx(1, abs=0.25)
    assert 1 < excess[3] < 3
    assert 2 * stats.t.sf(0.9 * np.sqrt(10 / (1 - 0.9**2)), 10) < permuted[-1] / 2


def test_expression_gets_spearmans_r_and_the_responding_gene_ranks_first_in_its_region():
    rng = np.random.default_rng(3)
    copies = build_matrix(np.tile(rng.normal(size=50).round(1), (4, 1)))
    expression = build_matrix(rng.normal(size=(4, 50))) + copies.mul([0, 2, -2, 0], axis=0)
    expression.iloc[1, :5], expression.iloc[3] = np.nan, 7.1
    results = correlate_expression(copies, expression).set_index("gene")
    for gene in ("g00", "g01", "g02"):
        y = expression.loc[gene].dropna()
        test, line = stats.spearmanr(copies.loc[gene, y.index], y), stats.linregress(copies.loc[gene, y.index], y)
        assert results.loc[gene, ["r", "slope"]].tolist() == pytest.approx([test.statistic, line.slope])
    assert results.index[results["responds"]].tolist() == ["g01"]
    ranked = rank_by_region(results.reset_index(), pd.DataFrame({"region": "gain_1", "gene": copies.index}))
    assert ranked["gene"].tolist() == ["g01", "g00", "g02"]
    with pytest.raises(InputError, match=r"No gene is in both.*g00.*ENSG"):
        correlate_expression(copies, expression.add_prefix("ENSG", axis=0))
