"""`classify`, `cluster` and `gsea` beside scikit-learn, ConsensusClusterPlus and GSEApy.

The scikit-learn pipeline is timed on 4 of the 46 outer folds, which cost the same, and scaled. Set CNSCAPE_FULL_PEERS=1
to run all of them.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.datasets import gene_data
from benchmarks.harness import TEST_DATA, Cost, TimingRow, get_data_directory, time_call, time_command
from benchmarks.peers import gene_peers
from cnscape.genes.classification.validation import Validator
from cnscape.genes.clustering.cluster import select_variable_genes
from cnscape.genes.clustering.consensus import compute_consensus_matrices, cut_consensus, draw_resamples
from cnscape.genes.clustering.partition import Method
from cnscape.genes.filtering import centre_genes
from cnscape.genes.pathways.gsea import gsea
from cnscape.io.write import write_matrix, write_table

PATIENT_COUNT, GENE_COUNT = 46, 22_000


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    whole = gene_data.load_real_matrix("gbm")
    labels = gene_data.label_extremes("gbm", whole, PATIENT_COUNT // 2).rename_axis("sample").rename("group")
    matrix = whole[labels.index].dropna().sort_index()
    # These gene models have fewer genes than the paper's, so some come twice, with a little noise.
    extra = matrix.iloc[: GENE_COUNT - len(matrix)].rename(lambda gene: f"{gene}.2")
    matrix = pd.concat([matrix, extra + np.random.default_rng(0).normal(0, 0.01, extra.shape)]).sort_index()
    write_matrix(matrix, scratch / "matrix.tsv")
    write_table(labels.reset_index(), scratch / "groups.tsv")
    yield from _time_classify(matrix, labels, scratch)
    yield from _time_gsea(matrix, labels, scratch)
    yield from _time_cluster(select_variable_genes(whole.iloc[:, :215], top_genes=204), scratch)
    groups = ["--groups", TEST_DATA / "groups.tsv"]
    small = {"classify": groups, "cluster": [], "gsea": [*groups, "--gene-sets", TEST_DATA / "matrix_sets.gmt"]}
    for command, options in small.items():
        cost = time_command(command, TEST_DATA / "matrix.tsv", *options, "-o", scratch / f"small_{command}")
        yield TimingRow(f"{command}, with figures", "the test data, 60 samples", "command", cost)


def _time_classify(matrix: pd.DataFrame, labels: pd.Series, scratch: Path) -> Iterator[TimingRow]:
    values, first = matrix.to_numpy(), (labels == "short").to_numpy()
    order, size = np.random.default_rng(0).permutation(PATIENT_COUNT), f"{PATIENT_COUNT} samples, {len(matrix):,} genes"
    folds = range(PATIENT_COUNT if os.environ.get("CNSCAPE_FULL_PEERS") else 4)
    part = time_call(lambda: gene_peers.run_sklearn_leave_one_out(values, first, order, folds), repeats=1)
    peer = f"scikit-learn pipeline, one run (timed on {len(folds)} of {PATIENT_COUNT} folds)"
    peer_cost = Cost(part.seconds * PATIENT_COUNT / len(folds))
    cost = time_call(lambda: Validator(values, order).cross_validate(first, PATIENT_COUNT))
    yield TimingRow("nested leave-one-out", size, "library", cost, peer, peer_cost, 50)
    # No two of these genes are equal, as in expression data, so there is less work to share.
    noise = np.random.default_rng(0).normal(size=values.shape)
    cost = time_call(lambda: Validator(noise, order).cross_validate(first, PATIENT_COUNT))
    yield TimingRow("nested leave-one-out, independent genes", size, "library", cost, peer, peer_cost, 50)
    # A planted difference keeps the permutations from stopping early.
    write_matrix(matrix + np.outer(np.arange(len(matrix)) < 10, first), scratch / "planted.tsv")
    arguments = ["classify", scratch / "planted.tsv", "--groups", scratch / "groups.tsv", "-o", scratch / "classify"]
    yield TimingRow(
        "classify, all 199 permutations, with figures", size, "command", time_command(*arguments), peer, peer_cost, 0.5
    )


def _time_gsea(matrix: pd.DataFrame, labels: pd.Series, scratch: Path) -> Iterator[TimingRow]:
    sets, (matrix, loci) = gene_data.load_kegg_sets(), gene_data.filter_with_loci("gbm", matrix)
    size = f"{PATIENT_COUNT} samples, {len(matrix):,} genes, {len(sets)} sets, 1,000 permutations"
    peer_cost = time_call(lambda: gene_peers.run_gseapy(matrix, labels, sets, n_permutations=1000), repeats=1)
    for name, classic in {"classic": True, "by locus": False}.items():
        cost = time_call(lambda c=classic: gsea(matrix, labels, sets, loci, classic=c, rng=np.random.default_rng(0)))
        yield TimingRow(f"gsea, {name}", size, "library", cost, "GSEApy", peer_cost, 10)
    arguments = [
        scratch / "matrix.tsv",
        "--groups",
        scratch / "groups.tsv",
        "--gene-sets",
        get_data_directory() / gene_data.KEGG,
    ]
    cost = time_command("gsea", *arguments, "--no-figures", "-o", scratch / "gsea")
    yield TimingRow("gsea, with finding the loci", size, "command", cost, "GSEApy, in memory", peer_cost)


def _time_cluster(matrix: pd.DataFrame, scratch: Path) -> Iterator[TimingRow]:
    values, ks, size = centre_genes(matrix), range(2, 7), "215 samples, 204 genes, k 2 to 6, 1,000 resamples"

    def compute_consensus_clusters(method: Method) -> list[np.ndarray]:
        resamples = draw_resamples(values.shape[1], 1000, np.random.default_rng(0))
        matrices = compute_consensus_matrices(method.compute_products(values), resamples, ks, method)
        return [cut_consensus(consensus, k) for k, consensus in zip(ks, matrices, strict=True)]

    for algorithm, peer_algorithm in {"hierarchical": "hc", "kmeans": "km"}.items():
        peer = gene_peers.run_consensus_cluster_plus(
            values, scratch, peer_algorithm, "ward.D2", "euclidean", n_resamples=1000, max_k=6
        )
        cost = time_call(lambda name=algorithm: compute_consensus_clusters(Method(name)))
        yield TimingRow(f"consensus, {algorithm}", size, "library", cost, "ConsensusClusterPlus", Cost(peer.seconds), 5)
    write_matrix(matrix, scratch / "variable.tsv")
    cost = time_command("cluster", scratch / "variable.tsv", "--no-figures", "-o", scratch / "cluster")
    yield TimingRow("cluster, with the test of k", size, "command", cost)
