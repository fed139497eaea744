"""A saved classifier: a table of genes and weights that can be applied to new samples."""

from statistics import NormalDist
from typing import TypedDict

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.auc import compute_auc
from cnscape.profiles.ids import format_ids

MODEL_COLUMNS = ["gene", "weight", "mean", "sd", "intercept", "positive_group", "negative_group"]
MIN_MEASURED = 0.5
_MAX_MEDIAN_Z = 3


class Performance(TypedDict):
    """Accuracy with its 95% confidence interval, and the other measures of a classifier."""

    accuracy: float
    accuracy_low: float
    accuracy_high: float
    balanced_accuracy: float
    majority_accuracy: float
    auc: float


def apply_model(model: pd.DataFrame, matrix: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Predict each sample's group from its score, intercept + Σ weight × (value − mean) / sd.

    Returns
    -------
    ``sample predicted score measured``, and diagnostic messages. ``measured`` is the fraction of the model's total
    weight that the sample has values for; a missing value counts as the mean, and below half there is no prediction.
    """
    absent = model["gene"][~model["gene"].isin(matrix.index)].tolist()
    values = matrix.reindex(model["gene"]).sort_index(axis=1)
    z = (values.to_numpy(float).T - model["mean"].to_numpy()) / model["sd"].to_numpy()
    weights = model["weight"].to_numpy()
    measured = 1 - np.isnan(z) @ np.abs(weights) / (np.abs(weights).sum() or 1)
    is_predictable = (measured >= MIN_MEASURED) & ~np.isnan(z).all(axis=1)
    if not is_predictable.any():
        raise InputError(
            f"No sample has values for half of the model's weight. The model's genes are {format_ids(model['gene'])}"
            f"; the matrix has {format_ids(matrix.index)}. Use the same gene names and values as in training."
        )
    scores = pd.Series(np.nan_to_num(z) @ weights + model["intercept"].iloc[0]).where(is_predictable)
    positive, negative = model[["positive_group", "negative_group"]].iloc[0]
    predicted = (scores > 0).map({True: positive, False: negative}).where(is_predictable)
    notes = []
    if absent:
        notes.append(f"The matrix lacks {len(absent)} of the model's {len(model)} genes ({format_ids(absent)}).")
    if not is_predictable.all():
        unpredicted = values.columns[~is_predictable]
        notes.append(
            f"{len(unpredicted):,} samples lack most model genes and get no prediction ({format_ids(unpredicted)})."
        )
    if (distance := np.nanmedian(np.abs(z))) > _MAX_MEDIAN_Z:
        notes.append(
            f"Warning: a typical value lies {distance:.3g} SD from its training mean. The matrix seems to be on "
            "another scale than the one the model was trained on, and the predictions should not be trusted."
        )
    return pd.DataFrame(
        {"sample": values.columns, "predicted": predicted, "score": scores, "measured": measured}
    ), notes


def compute_wilson_interval(correct_count: float, sample_count: float) -> tuple[float, float]:
    """Wilson's (1927) 95% confidence interval of an accuracy."""
    z_squared = NormalDist().inv_cdf(0.975) ** 2
    centre = correct_count + z_squared / 2
    margin = (z_squared * (correct_count * (1 - correct_count / sample_count) + z_squared / 4)) ** 0.5
    total = sample_count + z_squared
    return max(0, (centre - margin) / total), min(1, (centre + margin) / total)


def compute_performance(scores: np.ndarray, is_first: np.ndarray, design_effect: float = 1) -> Performance:
    """How well scores, positive for the group ``is_first``, predict the groups.

    ``design_effect`` is the variance of the accuracy over that of independent predictions; it widens the interval.
    """
    is_correct = (scores > 0) == is_first
    low, high = compute_wilson_interval(is_correct.sum() / design_effect, len(is_correct) / design_effect)
    return {
        "accuracy": is_correct.mean(),
        "accuracy_low": low,
        "accuracy_high": high,
        "balanced_accuracy": (is_correct[is_first].mean() + is_correct[~is_first].mean()) / 2,
        "majority_accuracy": max(is_first.mean(), 1 - is_first.mean()),
        "auc": compute_auc(scores, is_first),
    }
