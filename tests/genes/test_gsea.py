import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.datasets import gene_data
from benchmarks.datasets.gene_data import label_matrix, simulate_blocks
from benchmarks.peers.gene_peers import run_gseapy
from cnscape.errors import InputError
from cnscape.genes.loci import find_loci
from cnscape.genes.parallel import Runner
from cnscape.genes.pathways.competitive import compute_competitive_p
from cnscape.genes.pathways.enrichment import Enrichment, SignalToNoise
from cnscape.genes.pathways.gsea import gsea

FIRST = np.arange(40) < 20


def run_gsea(matrix, sets, n_permutations=500, **options):
    labels = pd.Series(np.where(FIRST, "a", "b"), sorted(matrix.columns))
    loci = find_loci(matrix, labels=labels)
    return gsea(matrix, labels, sets, loci, n_permutations=n_permutations, rng=np.random.default_rng(0), **options)


def draw_random_sets(matrix, set_count=20, size=20):
    rng = np.random.default_rng(1)
    return {f"R{number}": list(rng.choice(matrix.index, size, replace=False)) for number in range(set_count)}


def compute_running_sum(scores, weights, members):
    """The definition, read off after each distinct score."""
    return [
        weights[scores[members] >= level].sum() / weights.sum() - (np.delete(scores, members) >= level).mean()
        for level in np.unique(scores)
    ]


@given(st.integers(0, 10_000), st.booleans())
def test_scores_follow_the_definition_with_tied_genes(seed, by_locus):
    rng = np.random.default_rng(seed)
    scores = np.repeat(rng.normal(size=12), 3)
    members = [np.sort(rng.choice(36, size, replace=False)) for size in (4, 9, 20)]
    actual = Enrichment(members, 36, [rows // 3 for rows in members] if by_locus else None).compute_scores(scores)
    for rows, score in zip(members, actual, strict=True):
        up = down = np.abs(scores[rows])
        if by_locus:
            shared = up / np.bincount(rows // 3)[rows // 3]
            up, down = shared * (scores[rows] < scores[rows].max()), shared * (scores[rows] > scores[rows].min())
        high, low = max(compute_running_sum(scores, up, rows)), min(compute_running_sum(scores, down, rows))
        assert score == pytest.approx(0 if np.isclose(high, -low) else max(high, low, key=abs))


def test_signal_to_noise_uses_the_measured_values_only():
    values = np.array(
        [[1, 2, 3, np.nan, -1, 0, 1, 0], [1, np.nan, np.nan, np.nan, 5, 6, 7, 8], [1, 1, 1, 1, 0, 0, 0, 0]]
    )
    [scores] = SignalToNoise(values)(np.arange(8)[None] < 4)
    assert scores == pytest.approx([2 / (1 + np.sqrt(2 / 3)), 0, 1 / 0.4])


def test_the_classic_statistic_agrees_with_gseapy():
    matrix = label_matrix(
        simulate_blocks(np.random.default_rng(0), 40, 100, 5, 0.3) + np.outer(np.arange(500) < 15, FIRST)
    )
    sets = draw_random_sets(matrix) | {"planted": list(matrix.index[:20])}
    actual = run_gsea(matrix, sets, 2000, classic=True).gene_sets.set_index("gene_set")
    labels = pd.Series(np.where(FIRST, "a", "b"), matrix.columns)
    expected = run_gseapy(matrix, labels, sets, n_permutations=2000).loc[actual.index]
    assert list(actual["es"]) == pytest.approx(list(expected["es"]), abs=1e-6)
    assert list(actual["nes"]) == pytest.approx(list(expected["nes"]), abs=0.07)
    assert list(actual["label_p"]) == pytest.approx(list(expected["p"]), abs=0.07)
    assert list(actual.index[actual["q"] < 0.05]) == list(expected.index[expected["q"] < 0.05]) == ["planted"]
    assert list(actual["leading_edge"].str.split(",").map(set)) == list(
        expected["leading_edge"].str.split(";").map(set)
    )


@pytest.fixture(scope="module")
def locus_and_pathway():
    """Locus 0 is higher in the first group, and so are loci 10 to 24."""
    shifts = np.repeat(np.select([np.arange(200) == 0, np.isin(np.arange(200), range(10, 25))], [8, 1.5]), 15)
    matrix = label_matrix(simulate_blocks(np.random.default_rng(0), 40, 200, 15, 0.95) + np.outer(shifts, FIRST))
    sets = draw_random_sets(matrix) | {
        "locus": matrix.index[:15],
        "locus and bystanders": [*matrix.index[:15], *matrix.index[600:750:15]],
        "pathway": matrix.index[150:375:15],
    }
    return matrix, sets


def test_one_locus_is_no_pathway_although_the_classic_statistic_says_so(locus_and_pathway):
    actual, classic = (run_gsea(*locus_and_pathway, classic=c).gene_sets.set_index("gene_set") for c in (False, True))
    assert list(actual.index[actual["q"] < 0.05]) == ["pathway"]
    assert list(actual["loci"][["locus", "locus and bystanders", "pathway"]]) == [1, 11, 15]
    assert actual.loc["locus", "p"] == 1
    assert classic.loc["locus and bystanders", "q"] < 0.05
    assert classic.loc["locus and bystanders", "leading_loci"] == 1


def test_one_true_pathway_stands_out_among_more_sets_than_the_permutations_resolve(locus_and_pathway):
    matrix, sets = locus_and_pathway
    table = run_gsea(matrix, draw_random_sets(matrix[400:], 300) | {"pathway": sets["pathway"]}).gene_sets
    assert list(table["gene_set"][table["q"] < 0.05]) == ["pathway"]


def test_each_curve_runs_from_zero_to_zero_through_its_score(locus_and_pathway):
    result = run_gsea(*locus_and_pathway, 20, classic=True)
    for name, curve in result.curves.groupby("gene_set"):
        assert curve["rank"].is_monotonic_increasing
        assert max(curve["running_sum"], key=abs) == pytest.approx(result.gene_sets.set_index("gene_set")["es"][name])


@pytest.mark.parametrize("classic", [False, True])
def test_tied_genes_give_one_result_in_any_order_under_any_names_and_threads(classic):
    rng = np.random.default_rng(0)
    matrix = label_matrix(simulate_blocks(rng, 40, 30, 10, r=1))
    names = dict(zip(matrix.index, rng.permutation(matrix.index), strict=True))
    sets = draw_random_sets(matrix)
    renamed = {name: [names[gene].lower() for gene in genes] for name, genes in reversed(sets.items())}
    one = run_gsea(matrix, sets, 60, classic=classic).gene_sets
    other = run_gsea(matrix.rename(names).iloc[::-1, ::-1], renamed, 60, classic=classic, runner=Runner(2)).gene_sets
    pd.testing.assert_frame_equal(one.drop(columns="leading_edge"), other.drop(columns="leading_edge"))


def test_names_that_match_nothing_are_shown_from_both_sides():
    with pytest.raises(InputError, match=r"names like 1956, 5728; the matrix has G00000"):
        run_gsea(label_matrix(simulate_blocks(np.random.default_rng(0), 40)), {"entrez": ["1956", "5728"]})


def test_permuted_real_labels_reject_at_the_nominal_rate(data):
    matrix, loci = gene_data.filter_with_loci("gbm", gene_data.load_real_matrix("gbm").iloc[::8, :40])
    sets, rng = gene_data.load_kegg_sets(), np.random.default_rng(0)
    permutations = (pd.Series(rng.permutation(FIRST), matrix.columns) for _ in range(12))
    tables = [gsea(matrix, labels, sets, loci, n_permutations=200, rng=rng).gene_sets for labels in permutations]
    assert 0.02 < (pd.concat(tables)["label_p"] <= 0.05).mean() < 0.08
    assert sum(table["q"].min() <= 0.05 for table in tables) <= 2


@pytest.mark.parametrize("classic", [False, True])
def test_random_sets_are_not_reported_when_much_of_the_genome_differs(classic):
    shifts = np.where(np.arange(1000) < 400, 1.5, 0)
    shifts[410::30] = 4
    matrix = label_matrix(simulate_blocks(np.random.default_rng(0), 40, 200, 5) + np.outer(shifts, FIRST))
    sets = draw_random_sets(matrix, 100, 40) | {"planted": matrix.index[410::30]}
    table = run_gsea(matrix, sets, classic=classic).gene_sets
    assert list(table["gene_set"][table["q"] <= 0.05]) == ["planted"]
    assert (table["p"] <= 0.05).sum() <= 8 < (table["label_p"] <= 0.05).sum()


def test_the_competitive_p_value_is_that_of_random_sets_and_counts_a_locus_once():
    rng = np.random.default_rng(0)
    scores, members = rng.standard_t(2, 300), [rng.choice(300, 60, replace=False) for _ in range(4000)]
    p = compute_competitive_p(scores, members, [np.ones(60)] * 4000, np.ones(4000))
    assert (p <= 0.1).mean() == pytest.approx(0.05, abs=0.01)
    top = [np.argsort(scores)[-12:-2]]
    independent, one_locus = (
        compute_competitive_p(scores, top, [sizes], np.ones(1))[0] for sizes in (np.ones(10), np.array([10]))
    )
    assert independent < 1e-6 and one_locus > 0.01
