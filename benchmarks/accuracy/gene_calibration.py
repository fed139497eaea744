"""How often `classify`, `gsea` and `cluster` find something where there is nothing, and how they agree with peers."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.datasets import gene_data
from benchmarks.harness import get_data_directory
from benchmarks.peers import gene_peers
from cnscape.api.gsea import find_enriched_gene_sets
from cnscape.api.metadata import load_groups
from cnscape.api.simulate import simulate_tumours
from cnscape.genes.classification.classify import classify
from cnscape.genes.classification.validation import Validator
from cnscape.genes.clustering.blocks import find_chromosome_blocks, find_correlated_blocks
from cnscape.genes.clustering.cluster import TOP_GENES, cluster, select_variable_genes
from cnscape.genes.clustering.consensus import compute_consensus_matrices, cut_consensus, draw_resamples
from cnscape.genes.clustering.partition import Method
from cnscape.genes.clustering.structure import choose_k, run_gap_test
from cnscape.genes.filtering import centre_genes, filter_usable_genes
from cnscape.genes.loci import find_loci
from cnscape.genes.pathways.gsea import gsea
from cnscape.genes.projection import project
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.results.metadata import SampleMetadata

ROTATED = ("gbm", "ov", "ucec", "lgg", "kirc")
SUBTYPES = {"Original.Subtype": ("Classical", "Proneural"), "IDH.status": ("Mutant", "WT")}


def load_survival_cohort() -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """The glioblastomas of short and long survival: matrix, labels and loci."""
    whole = gene_data.load_real_matrix("gbm")
    labels = gene_data.label_by_survival("gbm", whole, 100, 1500)
    matrix, loci = gene_data.filter_with_loci("gbm", whole[labels.index])
    return matrix, labels, loci


def permute_labels(labels: pd.Series, rng: np.random.Generator) -> pd.Series:
    return labels.set_axis(rng.permutation(labels.index))


def calibrate_classify(run_count: int, rng: np.random.Generator) -> Iterator[str]:
    matrix, labels, _ = load_survival_cohort()
    runs = pd.DataFrame(
        classify(matrix, permute_labels(labels, rng), n_permutations=19, rng=rng).figures for _ in range(run_count)
    )
    yield f"p ≤ 0.05 in {(runs['p_value'] <= 0.05).sum()} of {run_count}"
    is_covered = (runs["accuracy_low"] <= 0.5) & (runs["accuracy_high"] >= 0.5)
    yield f"the interval holds 0.5 in {is_covered.sum()}; median design effect {runs['design_effect'].median():.1f}"
    yield runs[["accuracy", "best_k_accuracy"]].describe(percentiles=[0.025, 0.5, 0.975]).round(3).to_string()


def calibrate_gsea(run_count: int, rng: np.random.Generator) -> Iterator[str]:
    (matrix, labels, by_position), sets = load_survival_cohort(), gene_data.load_kegg_sets()
    for name in ("by locus", "by locus, no positions", "classic"):
        tables = []
        for _ in range(run_count):
            groups = permute_labels(labels, rng)
            loci = find_loci(matrix, labels=groups) if "no positions" in name else by_position
            tables.append(
                gsea(matrix, groups, sets, loci, classic=name == "classic", n_permutations=200, rng=rng).gene_sets
            )
        rate, discovery_count = (
            (pd.concat(tables)["label_p"] <= 0.05).mean(),
            sum(table["q"].min() <= 0.05 for table in tables),
        )
        yield f"{name}: label_p ≤ 0.05 for {rate:.1%} of sets; any q ≤ 0.05 in {discovery_count} of {run_count}"


def calibrate_random_sets(run_count: int, rng: np.random.Generator) -> Iterator[str]:
    """Random sets of the sizes of KEGG's, and one planted set, between groups that differ by whole arms."""
    genes, subtypes = gene_data.load_genes("hg19"), get_data_directory() / "clinical/gbm_tcga_subtypes.tsv"
    matrix = project(read_cohort(get_data_directory() / "tcga/gbm.seg.gz", build="hg19").tumours, genes)
    sizes = [len(symbols) for symbols in gene_data.load_kegg_sets().values()]
    planted = list(rng.choice(matrix.dropna().index, 30, replace=False))
    sets = {f"R{index}": rng.choice(matrix.index, size, replace=False) for index, size in enumerate(sizes * 5)}
    for column, levels in SUBTYPES.items():
        metadata = SampleMetadata(groups=subtypes, group_column=column, levels=levels)
        labels = load_groups(metadata, matrix.columns, two=True).labels
        values = matrix[labels.index].astype(float)
        values.loc[planted] += 0.15 * (labels == levels[0])
        for statistic in ("loci", "classic"):
            table = find_enriched_gene_sets(
                values, metadata=metadata, gene_sets=sets | {"planted": planted}, statistic=statistic, build="hg19",
                permutations=10 * run_count,
            ).gene_sets.set_index("gene_set")  # fmt: skip
            counts = (table.drop("planted")[["label_p", "p", "q"]] <= 0.05).sum().to_dict()
            yield f"{levels}, {statistic}: of {len(sets)}, ≤ 0.05: {counts}; planted q = {table['q']['planted']:.2g}"


def calibrate_cluster(run_count: int, rng: np.random.Generator) -> Iterator[str]:
    """The test of k alone for one-group matrices, of which the real ones have every fourth gene."""

    def count_one_group(make: Callable[[np.random.Generator, int], pd.DataFrame], sample_count: int) -> int:
        ks = []
        for _ in range(run_count):
            matrix, _ = filter_usable_genes(make(rng, sample_count))
            variable = select_variable_genes(matrix, top_genes=TOP_GENES // 4)
            is_mapped = matrix.index.isin(genes["gene"]).any()
            blocks = find_chromosome_blocks(matrix, genes) if is_mapped else find_correlated_blocks(matrix)
            ks.append(choose_k(run_gap_test(variable, blocks[variable.index], range(2, 7), null_count=39, rng=rng)))
        return ks.count(1)

    genes, genome = gene_data.load_genes("hg19").iloc[::4], load_builtin_genome("hg19")
    studies = [read_cohort(get_data_directory() / f"tcga/{name}.seg.gz", build="hg19").tumours for name in ROTATED]
    glioblastomas = project(studies[0], genes)

    def project_rotated(rng: np.random.Generator, sample_count: int) -> pd.DataFrame:
        segments = studies[rng.integers(len(studies))]
        segments = segments[segments["sample"].isin(rng.permutation(segments["sample"].unique())[:sample_count])]
        return project(gene_data.rotate_tumours(segments, genome, rng), genes)

    def project_simulated(rng: np.random.Generator, sample_count: int) -> pd.DataFrame:
        return project(simulate_tumours(tumours=sample_count, null=True, seed=int(rng.integers(2**31))).tumours, genes)

    def project_recombined(rng: np.random.Generator, sample_count: int) -> pd.DataFrame:
        purities = rng.uniform(0.3, 1, sample_count)
        return gene_data.recombine_chromosomes(glioblastomas, "hg19", sample_count, rng) * purities

    for name, simulate in gene_data.ONE_GROUP.items():
        count = count_one_group(lambda rng, size, simulate=simulate: gene_data.label_matrix(simulate(rng, size)), 80)
        yield f"{name}: k = 1 in {count} of {run_count}"
    for name, make in {
        "recombined": project_recombined,
        "rotated": project_rotated,
        "simulated": project_simulated,
    }.items():
        yield f"{name}: k = 1 in {count_one_group(make, 150)} of {run_count}"
    for k in (2, 3, 4):
        matrices = (gene_data.plant_groups(gene_data.simulate_blocks(rng, 80), k, 2.5) for _ in range(run_count))
        results = [
            cluster(gene_data.label_matrix(values), n_resamples=50, n_nulls=39, rng=rng).clusters["cluster"]
            for values in matrices
        ]
        agreement = np.median([adjusted_rand_score(labels, np.arange(80) % k) for labels in results])
        correct_count = sum(labels.max() == k for labels in results)
        yield f"{k} planted groups: k right in {correct_count} of {run_count}; median adjusted Rand {agreement:.2f}"


def compare_with_sklearn(_: int, rng: np.random.Generator) -> Iterator[str]:
    matrix, labels, _ = load_survival_cohort()
    values, first, order = matrix.to_numpy(), (labels == "short").to_numpy(), rng.permutation(len(labels))
    validator = Validator(values, order)
    actual = validator.cross_validate(first, len(first))
    expected = gene_peers.run_sklearn_leave_one_out(values, first, order, range(len(first)))
    same = np.take(validator.gene_counts, actual.choices) == expected["n_genes"]
    yield f"same number of genes in {same.sum()} of {len(first)}"
    yield f"same prediction in {((actual.nested_scores > 0) == (expected['score'] > 0)).sum()}"
    yield f"largest difference in score {(actual.nested_scores - expected['score']).abs().max():.2g}"


def compare_with_gseapy(_: int, rng: np.random.Generator) -> Iterator[str]:
    (matrix, labels, loci), sets = load_survival_cohort(), gene_data.load_kegg_sets()
    # GSEApy takes tied genes in row order and fills gaps in its own way, so it is given neither.
    matrix = matrix.dropna() + rng.normal(0, 1e-4, matrix.dropna().shape)
    actual = gsea(matrix, labels, sets, loci, classic=True, rng=rng).gene_sets.set_index("gene_set")
    actual["p"] = actual["label_p"]
    expected = gene_peers.run_gseapy(matrix, labels, sets, n_permutations=1000).loc[actual.index]
    for column in ("es", "nes", "p"):
        gap, r = (actual[column] - expected[column]).abs().max(), actual[column].corr(expected[column])
        yield f"{column}: largest difference {gap:.2g}, correlation {r:.4f}"


def compare_with_consensus_cluster_plus(_: int, rng: np.random.Generator) -> Iterator[str]:
    values, ks = (
        centre_genes(select_variable_genes(gene_data.load_real_matrix("gbm").iloc[:, :215], top_genes=204)),
        range(2, 7),
    )
    for method, name in {Method(): "hc", Method("kmeans"): "km"}.items():
        with tempfile.TemporaryDirectory() as scratch:
            peer = gene_peers.run_consensus_cluster_plus(
                values, Path(scratch), name, "ward.D2", "euclidean", n_resamples=1000, max_k=6
            )
        resamples = peer.resamples if name == "hc" else draw_resamples(215, 1000, rng)
        for k, actual in zip(
            ks, compute_consensus_matrices(method.compute_products(values), resamples, ks, method), strict=True
        ):
            expected, same = (
                peer.consensus[k - 2],
                adjusted_rand_score(cut_consensus(actual, k), peer.clusters[k - 2]),
            )
            gap, r = np.abs(actual - expected).max(), np.corrcoef(actual.ravel(), expected.ravel())[0, 1]
            yield f"{method.algorithm}, k = {k}: largest difference {gap:.2g}, r {r:.3f}, adjusted Rand {same:.2f}"


STUDIES = {
    "classify": calibrate_classify,
    "gsea": calibrate_gsea,
    "random-sets": calibrate_random_sets,
    "cluster": calibrate_cluster,
    "sklearn": compare_with_sklearn,
    "gseapy": compare_with_gseapy,
    "consensus": compare_with_consensus_cluster_plus,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy.gene_calibration", description=__doc__)
    parser.add_argument("studies", nargs="+", choices=STUDIES)
    parser.add_argument("--runs", type=int, default=100, help="permutations or matrices (default: %(default)s)")
    args = parser.parse_args()
    for study in args.studies:
        for line in STUDIES[study](args.runs, np.random.default_rng(0)):
            print(f"{study}: {line}", flush=True)
