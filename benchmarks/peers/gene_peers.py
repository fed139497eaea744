"""The peers of `classify`, `cluster` and `gsea`, set to do the same work. The tests use them as oracles."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from cnscape.genes.classification.validation import GENE_COUNTS, INNER_FOLD_COUNT, assign_stratified_folds


def compute_fisher_criterion(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    first, second = x[y], x[~y]
    return (first.mean(axis=0) - second.mean(axis=0)) ** 2 / (first.var(axis=0) + second.var(axis=0) + 1e-15)


def run_sklearn_search(values: np.ndarray, first: np.ndarray, order: np.ndarray, training: np.ndarray) -> GridSearchCV:
    """A scikit-learn pipeline, tuned and fitted on one training set with our inner folds and grid."""
    y = first[training]
    steps = [
        *([("fill", SimpleImputer())] if np.isnan(values).any() else []),
        ("select", SelectKBest(compute_fisher_criterion)),
        ("scale", StandardScaler()),
        ("svm", SVC(kernel="linear", class_weight="balanced")),
    ]

    def count_hits(model: Pipeline, x: np.ndarray, truth: np.ndarray) -> int:  # Sums to the balanced accuracy.
        return (model.predict(x) == truth) @ np.where(truth, (~y).sum(), y.sum())

    folds = assign_stratified_folds(training, first, order, INNER_FOLD_COUNT)[:, training]
    grid = [{"select__k": [size], "svm__C": [1 / size]} for size in GENE_COUNTS]
    search = GridSearchCV(Pipeline(steps), grid, scoring=count_hits, cv=[(~held, held) for held in folds])
    return search.fit(convert_to_features(values)[training], y)


def convert_to_features(values: np.ndarray) -> np.ndarray:
    """Samples by genes, the last gene first, since of tied genes SelectKBest keeps the later."""
    return values[::-1].T


def run_sklearn_leave_one_out(values: np.ndarray, first: np.ndarray, order: np.ndarray, samples: range) -> pd.DataFrame:
    """``score n_genes`` of these samples, each from a search without it."""
    rows = []
    for sample in samples:
        search = run_sklearn_search(values, first, order, np.arange(len(first)) != sample)
        rows.append(
            (search.decision_function(convert_to_features(values)[[sample]])[0], search.best_params_["select__k"])
        )
    return pd.DataFrame(rows, samples, ["score", "n_genes"])


@dataclass(frozen=True)
class PeerConsensus:
    """From k = 2 up. ``resamples`` are those that the hierarchical algorithm drew."""

    consensus: list[np.ndarray]
    clusters: np.ndarray
    resamples: np.ndarray
    seconds: float


def run_consensus_cluster_plus(
    values: np.ndarray, scratch: Path, algorithm: str, linkage: str, distance: str, *, n_resamples: int, max_k: int
) -> PeerConsensus:
    """ConsensusClusterPlus on genes by samples; the settings are in its own arguments."""
    np.savetxt(scratch / "matrix.txt", values)
    script = Path(__file__).with_name("consensus_cluster_plus.R")
    arguments = [script, scratch, algorithm, linkage, distance, n_resamples, max_k]
    subprocess.run(["Rscript", *map(str, arguments)], check=True, capture_output=True)
    return PeerConsensus(
        [np.loadtxt(scratch / f"consensus_{k}.txt") for k in range(2, max_k + 1)],
        np.loadtxt(scratch / "clusters.txt", int, ndmin=2),
        np.loadtxt(scratch / "resamples.txt", int),
        float(np.loadtxt(scratch / "seconds.txt")),
    )


def run_gseapy(matrix: pd.DataFrame, labels: pd.Series, gene_sets: dict, *, n_permutations: int) -> pd.DataFrame:
    """GSEApy's ``es nes p q leading_edge`` by set. ``labels`` is categorical, and its first group is positive."""
    import gseapy

    labels = labels.sort_values(kind="stable")
    result = gseapy.gsea(
        matrix[labels.index], gene_sets, labels.tolist(), min_size=5, permutation_num=n_permutations, threads=1
    ).res2d.set_index("Term")
    names = {"ES": "es", "NES": "nes", "NOM p-val": "p", "FDR q-val": "q"}
    return result[list(names)].rename(columns=names).astype(float).assign(leading_edge=result["Lead_genes"])
