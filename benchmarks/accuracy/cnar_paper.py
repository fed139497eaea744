"""The CNAR paper's analyses, by its protocol and by ours. Prints the table of docs/cnar-paper.md."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.datasets import gene_data
from benchmarks.harness import get_data_directory
from cnscape.genes.classification.classify import Classification, classify
from cnscape.genes.clustering.cluster import cluster, select_variable_genes
from cnscape.genes.pathways.gsea import gsea
from cnscape.io.matrix import read_matrix
from cnscape.profiles.ids import parse_patient_id

Line = tuple[str, str, str, str]

# What the paper reports. Of its pathways, those that MSigDB 7.0 has under the same name, with the enriched group.
PAPER = {
    "gbm": {
        "days": (100, 1500), "accuracy": "0.83 (20 genes; 23 and 23 patients)", "gene": "ZNF488", "n_variable": 204,
        "pathways": {
            "LINOLEIC_ACID_METABOLISM": "short", "ARACHIDONIC_ACID_METABOLISM": "short",
            "TERPENOID_BACKBONE_BIOSYNTHESIS": "short", "ETHER_LIPID_METABOLISM": "short",
            "PENTOSE_AND_GLUCURONATE_INTERCONVERSIONS": "long", "PORPHYRIN_AND_CHLOROPHYLL_METABOLISM": "long",
        },
    },
    "ov": {
        "days": (365, 1826), "accuracy": "0.83 (4 genes; 18 and 18 patients)", "gene": "STOML3", "n_variable": 175,
        "pathways": {
            "PENTOSE_AND_GLUCURONATE_INTERCONVERSIONS": "long", "PORPHYRIN_AND_CHLOROPHYLL_METABOLISM": "long",
            "AMINOACYL_TRNA_BIOSYNTHESIS": "long", "GLYCOLYSIS_GLUCONEOGENESIS": "short",
        },
    },
}  # fmt: skip


def create_rng() -> np.random.Generator:
    return np.random.default_rng(0)


def format_accuracies(matrix: pd.DataFrame, labels: pd.Series) -> tuple[str, str, Classification]:
    """Leave-one-out at the best number of genes, and nested with the default folds."""
    result = classify(matrix, labels, rng=create_rng())
    published = classify(matrix, labels, n_folds=len(labels), n_permutations=1, rng=create_rng())
    nested = "{accuracy:.2f} ({accuracy_low:.2f} to {accuracy_high:.2f}), AUC {auc:.2f}, p = {p_value:.2g}"
    return "{best_k_accuracy:.2f} ({best_k} genes)".format(**published.figures), nested.format(**result.figures), result


def format_clusterings(matrix: pd.DataFrame) -> tuple[str, str]:
    """The k of the best silhouette on genes with a variance over 0.4, and an empty cell for our protocol."""
    choice = cluster(select_variable_genes(matrix, min_variance=0.4), rng=create_rng()).choice
    return "k = {k:.0f}, silhouette {silhouette:.2f}".format(**choice.loc[choice["silhouette"].idxmax()]), ""


def analyse_cohort(cohort: str) -> Iterator[Line]:
    paper, whole, name = PAPER[cohort], gene_data.load_real_matrix(cohort), cohort.upper()
    labels = gene_data.label_by_survival(cohort, whole, *paper["days"])
    matrix, loci = gene_data.filter_with_loci(cohort, whole[labels.index])
    *cells, result = format_accuracies(matrix, labels)
    yield "{}: accuracy, {} short and {} long".format(name, *labels.value_counts(sort=False)), paper["accuracy"], *cells
    short, long = (matrix.loc[:, labels == group] for group in ("short", "long"))
    fisher = (short.mean(axis=1) - long.mean(axis=1)) ** 2 / (short.var(axis=1, ddof=0) + long.var(axis=1, ddof=0))
    gene, fractions = paper["gene"], result.genes.set_index("gene")["share"]
    rank = fisher.rank(ascending=False, method="min")[gene]
    in_folds = f"chosen in {fractions.get(gene, 0):.0%} of folds; genes on its locus: {(loci == loci[gene]).sum()}"
    yield f"{name}: {gene}", "singled out", f"rank {rank:,.0f} of {len(matrix):,}", in_folds

    variance, all_loci = whole.var(axis=1), gene_data.filter_with_loci(cohort, whole)[1]
    variable = all_loci[variance[all_loci.index] > 0.4]
    row = f"{name}: genes with a variance over 0.4, of {whole.shape[1]} tumours"
    yield row, str(paper["n_variable"]), str(len(variable)), f"{variable.nunique()} loci"
    if cohort == "gbm":
        yield f"{name}: gene with the largest SD", "EGFR", variance.idxmax(), all_loci[variance.idxmax()]
    yield f"{name}: clusters", "figures only", *format_clusterings(whole)

    sets = gene_data.load_kegg_sets()
    tables = [
        gsea(matrix, labels, sets, loci, classic=classic, rng=create_rng()).gene_sets for classic in (True, False)
    ]
    yield (
        f"{name}: KEGG sets with q ≤ 0.05",
        "6" if cohort == "gbm" else "10",
        *(f"{(t['q'] <= 0.05).sum()}" for t in tables),
    )
    for pathway, group in paper["pathways"].items():
        rows = (table.set_index("gene_set").loc[f"KEGG_{pathway}"] for table in tables)
        cells = [f"{row['higher_in']}, p = {row['label_p']:.2g}" for row in rows]
        yield f"{name}: {pathway.replace('_', ' ').lower()}", f"{group}, FDR 0", *cells


def compare_with_expression() -> Iterator[Line]:
    """Copy number against expression in one cohort; the 23 shortest and longest lives, as many as the paper's."""
    expression = read_matrix(get_data_directory() / "cohorts/gbm_tcga_icluster84_expr.tsv.gz").rename(
        columns=parse_patient_id
    )
    copies = gene_data.load_real_matrix("gbm84").rename(columns=parse_patient_id)
    patients = copies.columns.intersection(expression.columns)
    labels = gene_data.label_extremes("gbm", copies[patients], 23)
    matrices = {
        "copy number": (copies, "0.83"),
        "copy number, the expression table's genes": (copies[copies.index.isin(expression.index)], ""),
        "expression": (expression, "0.72"),
    }
    for kind, (matrix, published) in matrices.items():
        yield f"GBM, {len(patients)} with both: accuracy from {kind}", published, *format_accuracies(matrix, labels)[:2]
    for kind, published in {"copy number": "better", "expression": "worse"}.items():
        yield (
            f"GBM, {len(patients)} with both: clusters from {kind}",
            published,
            *format_clusterings(matrices[kind][0][patients]),
        )


if __name__ == "__main__":
    print("| analysis | the paper | its protocol | our protocol |\n|---|---|---|---|")
    for lines in (analyse_cohort("gbm"), compare_with_expression(), analyse_cohort("ov")):
        for line in lines:
            print("|", " | ".join(line), "|", flush=True)
