import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from benchmarks.datasets.gene_data import ONE_GROUP, label_matrix, plant_groups, rotate_tumours, simulate_blocks
from benchmarks.peers.gene_peers import run_consensus_cluster_plus
from cnscape.api.cluster import cluster_tumours
from cnscape.errors import InputError
from cnscape.genes.clustering.blocks import find_correlated_blocks
from cnscape.genes.clustering.cluster import cluster, find_marker_loci, select_variable_genes
from cnscape.genes.clustering.consensus import compute_consensus_matrices, cut_consensus, draw_resamples
from cnscape.genes.clustering.hierarchy import cut_hierarchy
from cnscape.genes.clustering.partition import LINKAGES, Method
from cnscape.genes.clustering.structure import choose_k, run_gap_test
from cnscape.genes.filtering import centre_genes
from cnscape.genes.loci import find_loci
from cnscape.genes.parallel import Runner
from cnscape.genes.projection import project
from cnscape.io.builtin import builtin_genes
from cnscape.io.cohort import read_cohort

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with ConsensusClusterPlus")


def make_planted(k, shift=3, n=48):
    return label_matrix(plant_groups(simulate_blocks(np.random.default_rng(k), n, r=0.5), k, shift))


def run_cluster(matrix, **options):
    return cluster(matrix, n_resamples=50, n_nulls=39, rng=np.random.default_rng(0), **options)


@given(st.integers(0, 10_000), st.sampled_from(LINKAGES))
def test_clusters_of_a_subsample_equal_scipys(seed, linkage):
    rng = np.random.default_rng(seed)
    points, members = rng.lognormal(size=(30, 3)), np.sort(rng.choice(30, 23, replace=False))
    expected = hierarchy.cut_tree(hierarchy.linkage(points[members], linkage), [2, 3, 6]).T
    actual = cut_hierarchy(squareform(pdist(points)), linkage, [2, 3, 6], members)
    assert [list(pd.factorize(row)[0]) for row in actual] == [list(pd.factorize(row)[0]) for row in expected]


@needs_r
@pytest.mark.parametrize(
    ("linkage", "in_r", "distance"), [("ward", "ward.D2", "euclidean"), ("average", "average", "pearson")]
)
def test_on_the_same_resamples_consensus_equals_consensus_cluster_plus(tmp_path, linkage, in_r, distance):
    values, method = centre_genes(make_planted(3, shift=1)), Method("hierarchical", linkage, distance)
    peer = run_consensus_cluster_plus(values, tmp_path, "hc", in_r, distance, n_resamples=60, max_k=4)
    for k, consensus in enumerate(
        compute_consensus_matrices(method.compute_products(values), peer.resamples, [2, 3, 4], method), 2
    ):
        np.testing.assert_allclose(consensus, peer.consensus[k - 2], atol=1e-6)
        assert adjusted_rand_score(cut_consensus(consensus, k), peer.clusters[k - 2]) == 1


@needs_r
def test_kmeans_consensus_agrees_with_consensus_cluster_plus(tmp_path):
    values, method = centre_genes(make_planted(3, shift=1.5)), Method("kmeans")
    peer = run_consensus_cluster_plus(values, tmp_path, "km", "average", "euclidean", n_resamples=200, max_k=3)
    resamples = draw_resamples(48, 200, np.random.default_rng(0))
    [consensus] = compute_consensus_matrices(method.compute_products(values), resamples, [3], method)
    assert np.corrcoef(consensus.ravel(), peer.consensus[1].ravel())[0, 1] > 0.95
    assert adjusted_rand_score(cut_consensus(consensus, 3), peer.clusters[1]) > 0.9


def choose_k_for(matrix, blocks, rng):
    return choose_k(run_gap_test(matrix, blocks, range(2, 7), null_count=19, rng=rng))


def test_one_group_matrices_have_no_subtypes():
    rng = np.random.default_rng(0)
    matrices = [label_matrix(simulate(rng, 40)) for simulate in ONE_GROUP.values() for _ in range(8)]
    ks = [choose_k_for(matrix, find_correlated_blocks(matrix), rng) for matrix in matrices]
    assert ks.count(1) >= 0.9 * len(ks)


@pytest.mark.parametrize("cause", ["load", "gradient"])
def test_chromosomes_linked_only_by_load_or_by_a_gaussian_gradient_give_no_subtypes(cause):
    rng, ks = np.random.default_rng(0), []
    for _ in range(100):
        signal = rng.random((20, 80)) < rng.uniform(0, 0.7, 80) if cause == "load" else rng.normal(0, 0.2, 80)
        matrix = label_matrix(signal * rng.choice([-0.6, 0.5], (20, 1)) + rng.normal(0, 0.05, (20, 80)))
        ks.append(choose_k_for(matrix, pd.Series(range(20), matrix.index), rng))
    assert ks.count(1) >= 90


def test_simulated_tumours_have_no_subtypes_once_rotated(test_data):
    cohort, rng = read_cohort(test_data / "cohort.seg", build="hg19"), np.random.default_rng(0)
    genes = builtin_genes("hg19").iloc[::20]
    matrices = (project(rotate_tumours(cohort.tumours, cohort.genome, rng), genes) for _ in range(5))
    assert sum(cluster_tumours(matrix, resamples=50, nulls=39).k == 1 for matrix in matrices) >= 4


@pytest.mark.parametrize("as_calls", [False, True])
def test_a_cluster_is_described_by_its_own_alterations(as_calls):
    genes, rng = builtin_genes("hg19").query("chrom not in ['X', 'Y']"), np.random.default_rng(0)
    genes = genes[(np.arange(len(genes)) % 20 == 0) | genes["gene"].isin(["SEC61G", "EGFR", "LANCL2"])]
    chroms, is_first = genes["chrom"].to_numpy(str)[:, None], np.arange(40) < 24
    values = 0.5 * (chroms == "7") * is_first - 0.6 * np.where(is_first, chroms == "10", chroms == "14")
    values[genes["start"].between(54e6, 56e6) & (genes["chrom"] == "7"), :18] = 3
    values += rng.normal(0, 0.03, (22, 40))[pd.factorize(genes["chrom"])[0]]
    if as_calls:
        values = np.sign(values) * (np.abs(values) > 0.2) * (1 + (values > 1))
    result = cluster_tumours(label_matrix(values).set_axis(genes["gene"]), k=2, resamples=50, nulls=19)
    assert result.get_description().findings[2:4] == (
        "Cluster 1 has 24 tumours: gain of 7 (100% against 0% of the other tumours), loss of 10 (100% against 0%), "
        "EGFR amplified (75% against 0%).",
        "Cluster 2 has 16 tumours: loss of 14q (100% against 0% of the other tumours).",
    )


def test_real_gliomas_separate_by_codeletion(data):
    genes = builtin_genes("hg19").iloc[::10]
    matrix = project(read_cohort(data / "tcga/lgg.seg.gz", build="hg19").tumours, genes)
    alterations = cluster_tumours(matrix, top_genes=500, resamples=50, nulls=19).alterations
    codeleted = alterations.query("alteration == 'loss' and frequency_inside > 0.9 and frequency_outside < 0.1")
    assert set(codeleted.query("locus == '1p'")["cluster"]) & set(alterations.query("locus == '19q'")["cluster"])


@pytest.mark.parametrize("method", [Method(), Method("kmeans"), Method(linkage="average", distance="pearson")])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_planted_groups_are_found_despite_missing_values(k, method):
    matrix = make_planted(k)
    result = run_cluster(matrix.mask(np.random.default_rng(0).random(matrix.shape) < 0.02), method=method)
    assert result.k == k
    assert adjusted_rand_score(result.clusters["cluster"], np.arange(48) % k) > 0.9


def test_silhouettes_are_scikit_learns_and_markers_are_the_planted_genes():
    matrix = make_planted(3)
    result = run_cluster(matrix)
    labels = result.clusters.set_index("sample")["cluster"]
    assert result.choice.set_index("k")["silhouette"][3] == pytest.approx(silhouette_score(matrix.T, labels))
    markers = find_marker_loci(matrix, labels, find_loci(matrix)).query("cluster == 2 and effect > 1.5")
    assert set(",".join(markers["genes"]).split(",")) == set(matrix.index[30:60])


def test_an_outlier_is_no_subtype():
    matrix = label_matrix(simulate_blocks(np.random.default_rng(0), 40))
    matrix["S0007"] += 8
    result = run_cluster(matrix)
    assert (result.k, set(result.clusters["cluster"])) == (1, {1})


def test_a_k_with_a_cluster_of_one_sample_is_not_chosen():
    matrix = make_planted(2)
    matrix.iloc[60:, 7] += 8
    result = run_cluster(matrix)
    assert result.choice.set_index("k").loc[3, "smallest"] == 1
    assert result.clusters["cluster"].value_counts().min() >= 3
    assert result.shown_k == max(result.k, 2)


def test_identical_samples_are_clustered():
    result = run_cluster(label_matrix(np.repeat(np.random.default_rng(0).normal(size=(30, 3)), [9, 7, 5], axis=1)), k=3)
    assert list(result.clusters["cluster"]) == [1] * 9 + [2] * 7 + [3] * 5


def test_row_order_sample_order_and_threads_change_nothing():
    matrix = make_planted(2, shift=1)
    one, other = run_cluster(matrix), run_cluster(matrix.iloc[::-1, ::-1], runner=Runner(threads=2))
    for table in ("choice", "assignments", "consensus"):
        pd.testing.assert_frame_equal(getattr(one, table), getattr(other, table))


def test_the_filter_keeps_the_most_variable_genes_or_says_why_none():
    matrix = label_matrix(np.outer([1, 0, 3, 2], [-1, 0, 1]))
    assert list(select_variable_genes(matrix, top_genes=2).index) == ["G00002", "G00003"]
    assert list(select_variable_genes(matrix, min_variance=4).index) == ["G00002"]
    with pytest.raises(InputError, match="the largest is 9"):
        select_variable_genes(matrix, min_variance=10)
