"""The findings and methods text of classification."""

from cnscape.genes.classification.model import Performance
from cnscape.profiles.ids import format_count
from cnscape.reporting.confounders import describe_confounders
from cnscape.results.base import Description
from cnscape.results.classify import ClassificationResult, PredictionResult

_MAX_P = 0.05
_MAX_LISTED_LOCI = 5


def describe_classification(result: ClassificationResult) -> Description:
    """The cross-validated accuracy, its p-value and the loci of the model."""
    figures, best = result.figures, result.accuracy.set_index("n_genes").loc["best"]
    verdict = "The groups can be told apart" if figures["p_value"] <= _MAX_P else "Chance cannot be ruled out"
    loci = result.genes.loc[result.genes["in_model"], "locus"].unique()
    findings = (
        _format_performance(figures),
        f"{verdict}: p = {figures['p_value']:.2g}, from {figures['n_permutations']:,} permutations of the labels.",
        f"Picking the number of genes afterwards gives {best['accuracy']:.2f} with {figures['best_k']} genes. That is "
        f"optimistic: on permuted labels it gives {best['shuffled_low']:.2f} to {best['shuffled_high']:.2f}.",
        f"The final model has {format_count(len(result.model), 'gene')} on {len(loci)} "
        f"{'locus' if len(loci) == 1 else 'loci'}: {'; '.join(loci[:_MAX_LISTED_LOCI])}"
        + ("; …" if len(loci) > _MAX_LISTED_LOCI else "."),
        *describe_confounders(result.confounders),
    )
    scheme = "leave-one-out" if figures["n_folds"] == len(result.samples) else f"{figures['n_folds']}-fold"
    return Description(
        findings,
        "Genes were ranked by Fisher's criterion, standardised and given to a linear support vector machine (LIBSVM; "
        "Chang and Lin 2011) with equal group weights and a cost of 1 over the number of genes. Accuracy was estimated "
        f"by {scheme} cross-validation over {len(result.samples)} patients; the number of genes "
        f"({', '.join(result.accuracy['n_genes'][:-2])}) was chosen by five-fold cross-validation inside each fold, "
        "and all selection and scaling used the training samples only. The confidence interval is Wilson's, with the "
        f"sample size divided by the design effect under permuted labels ({figures['design_effect']:.2f}). The "
        f"p-value compares the balanced accuracy with {figures['n_permutations']} permutations of the labels, each "
        "repeating the whole procedure, with sequential stopping (Besag and Clifford 1991).",
    )


def describe_prediction(result: PredictionResult) -> Description:
    """The predicted group sizes and, if the true groups are known, the accuracy."""
    genes = format_count(result.model_gene_count, "gene")
    counts = ", ".join(f"{count:,} {group}" for group, count in result.predictions["predicted"].value_counts().items())
    findings = [f"The model of {genes} predicts {counts}."]
    if result.performance:
        caveat = "This is a fair test only if none of these patients trained the model."
        findings.append(f"{_format_performance(result.performance)} {caveat}")
    return Description(tuple(findings), f"Groups were predicted by a saved linear support vector machine on {genes}.")


def _format_performance(performance: Performance) -> str:
    return (
        "Accuracy is {accuracy:.2f} (95% confidence interval {accuracy_low:.2f} to {accuracy_high:.2f}) and AUC "
        "{auc:.2f}; always guessing the larger group gives {majority_accuracy:.2f}."
    ).format(**performance)
