"""Train a classifier of two groups on a gene matrix, or apply a saved one."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cnscape.api.matrix_input import load_grouped_matrix, load_loci, load_matrix, validate_parameters
from cnscape.api.metadata import load_groups, load_subset
from cnscape.api.output import describe_result, draw_figures, write_files, write_tables
from cnscape.api.reference_input import TableInput
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_range
from cnscape.genes.classification.classify import PERMUTATION_COUNT, classify
from cnscape.genes.classification.model import MODEL_COLUMNS, apply_model, compute_performance
from cnscape.genes.confounders import find_confounders
from cnscape.genes.loci import MIN_R
from cnscape.genes.parallel import Runner
from cnscape.genome.build import Genome
from cnscape.io.identity import identify_inputs
from cnscape.io.model import read_model
from cnscape.io.write import write_table
from cnscape.profiles.ids import format_ids
from cnscape.reporting.classify import describe_classification, describe_prediction
from cnscape.results.classify import ClassificationParameters, ClassificationResult, PredictionResult
from cnscape.results.metadata import SampleMetadata

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def classify_tumours(
    matrix: TableInput,
    *,
    metadata: SampleMetadata,
    permutations: int = PERMUTATION_COUNT,
    folds: int | None = None,
    build: str | Genome | None = None,
    genes: TableInput | None = None,
    locus_r: float = MIN_R,
    seed: int = 0,
    threads: int = 1,
    progress: Progress | None = None,
) -> ClassificationResult:
    """Estimate by nested cross-validation how well two groups can be told apart, and train a model.

    Parameters
    ----------
    matrix, metadata
        Genes by samples, and the definition of the two groups.
    permutations
        The most label permutations for the p-value. They stop early once it is clearly large.
    folds
        Outer folds; by default leave-one-out, or 10 for over 100 patients.
    build, genes, locus_r
        The source of gene positions, and the correlation above which neighbouring genes are one locus.
    """
    parameters = ClassificationParameters(
        metadata=metadata, locus_r=locus_r, seed=seed, permutations=permutations, folds=folds
    )
    validate_parameters(parameters)
    validate_range("permutations", permutations, 19, 100_000)
    validate_range("folds", folds, 5)
    runner, log = Runner(threads, progress), DiagnosticLog()
    values, groups = load_grouped_matrix(matrix, parameters, log)
    loci, _, _ = load_loci(values, build, genes, locus_r, log, groups.labels)
    classification = classify(
        values, groups.labels, n_folds=folds, n_permutations=permutations, rng=np.random.default_rng(seed),
        runner=runner,
    )  # fmt: skip
    classification.genes.insert(1, "locus", loci[classification.genes["gene"]].to_numpy())
    return ClassificationResult(
        **vars(classification), parameters=parameters, diagnostics=log.entries, samples=tuple(values.columns),
        inputs=identify_inputs(matrix=matrix, genes=genes, **metadata.get_inputs()), loci=loci,
        confounders=find_confounders(groups.labels, groups.covariates),
    )  # fmt: skip


def predict_groups(
    matrix: TableInput, *, model: TableInput, metadata: SampleMetadata | None = None
) -> PredictionResult:
    """Apply a trained model to the samples of ``matrix``.

    Parameters
    ----------
    model
        ``ClassificationResult.model``, or the file ``model.tsv``.
    metadata
        The true groups, if the predictions are to be evaluated.
    """
    log, metadata, performance = DiagnosticLog(), metadata or SampleMetadata(), None
    weights = model if isinstance(model, pd.DataFrame) else read_model(model)
    if weights.empty or not set(MODEL_COLUMNS) <= set(weights):
        raise InputError(f"`model` must have a row for each gene and the columns {', '.join(MODEL_COLUMNS)}.")
    values = load_matrix(matrix, log)
    samples, subset_notes = load_subset(metadata, values.columns)
    predictions, notes = apply_model(weights, values[samples])
    log.add(*subset_notes, *notes)
    scores = predictions.set_index("sample")["score"].dropna()
    if groups := load_groups(replace(metadata, subset=()), scores.index, two=True, required=False):
        log.add(*groups.notes)
        positive, negative = weights[["positive_group", "negative_group"]].iloc[0]
        if set(groups.labels) != {positive, negative}:
            raise InputError(
                f"`model` predicts {positive} and {negative}, but the groups are "
                f"{format_ids(groups.labels.cat.categories)}. Use the same names as in training."
            )
        performance = compute_performance(scores[groups.labels.index].to_numpy(), groups.labels.eq(positive).to_numpy())
        predictions.insert(1, "group", predictions["sample"].map(groups.labels.astype(str)))
    return PredictionResult(
        parameters=metadata, diagnostics=log.entries, predictions=predictions, model_gene_count=len(weights),
        inputs=identify_inputs(matrix=matrix, model=model, **metadata.get_inputs()), performance=performance,
    )  # fmt: skip


@write_files.register(ClassificationResult)
def _write_classification(result: ClassificationResult, directory: Path) -> None:
    write_tables(result.get_tables(), directory)
    write_table(result.model, directory / "model.tsv", float_format=None)  # Predictions need every digit.


@draw_figures.register(ClassificationResult)
def _draw_classification(result: ClassificationResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import classify as plots

    return plots.draw_figures(result.get_tables(), result.get_statistics())


describe_result.register(ClassificationResult, describe_classification)
describe_result.register(PredictionResult, describe_prediction)
