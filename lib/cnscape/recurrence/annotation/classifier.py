"""A logistic model of whether a region is somatic, and the class that follows from it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cnscape.recurrence.annotation import coefficients

CLASSES = ("somatic", "germline", "artefact", "uncertain")
FEATURE_SIGNS = {
    "breakpoint_clustering": -1,
    "extent_similarity": -1,
    "cross_locus_correlation": -1,
    "common_variant_overlap": -1,
    "segdup_overlap": -1,
    "centromere_proximity": -1,
    "opposite_prevalence": -1,
    "shallow_prevalence": -1,
    "long_event_enrichment": 1,
}
REJECTED_PROBABILITY = 0.2
MAJORITY = 0.5
CORRELATED = 0.2
_MAX_SOMATIC_THRESHOLD = 0.65
_NORMAL_LOG_ODDS = -10
_PRIOR_SHIFT_RANGE = (-0.5, 1.0)
_PRIOR_REGIONS = 10
_EM_ITERATIONS = 50


def predict_probability(features: pd.DataFrame, model: Mapping[str, float]) -> np.ndarray:
    """The probability that each region is somatic, under ``model`` from ``coefficients``.

    Normals enter as fixed terms. The intercept adapts to the fraction of somatic regions in ``features``, which
    differs widely between pipelines, by expectation maximisation (Saerens et al. 2002).
    """
    terms = features[list(FEATURE_SIGNS)] * [model[name] for name in FEATURE_SIGNS]
    # Shared breakpoints suggest inheritance, which normals can refute; a change in both directions is still suspect.
    is_refuted = features["is_tumour_specific"] & ~features["is_bidirectional"]
    terms.loc[is_refuted, ["breakpoint_clustering", "extent_similarity"]] = 0
    log_odds = (model["intercept"] + terms.sum(axis=1) + _NORMAL_LOG_ODDS * features["is_in_normals"]).to_numpy(float)
    # A gain and a loss of the same interval have one cause.
    partner, is_bidirectional = features["opposite_index"].to_numpy(), features["is_bidirectional"].to_numpy()
    is_paired = (partner >= 0) & is_bidirectional & is_bidirectional[partner]
    log_odds = np.where(is_paired, (log_odds + log_odds[partner]) / 2, log_odds)
    prior, shift = coefficients.SOMATIC_FRACTION, 0.0
    for _ in range(_EM_ITERATIONS):
        fraction = (_compute_logistic(log_odds + shift).sum() + _PRIOR_REGIONS * prior) / (len(terms) + _PRIOR_REGIONS)
        odds_ratio = fraction / (1 - fraction) * (1 - prior) / prior
        shift = np.clip(np.log(odds_ratio), *_PRIOR_SHIFT_RANGE)
    return _compute_logistic(log_odds + shift)


def compute_somatic_threshold(tumour_count: ArrayLike) -> np.ndarray:
    """The probability that the class ``somatic`` needs. It is higher in a small cohort, whose features are noisier."""
    return np.asarray(np.minimum(0.5 + 5 / np.asarray(tumour_count), _MAX_SOMATIC_THRESHOLD))


def classify_by_evidence(features: pd.DataFrame) -> np.ndarray:
    """The class of each region. Only a region whose cause can be named is ``germline`` or ``artefact``."""
    probability = features["somatic_probability"]
    is_accepted = probability >= compute_somatic_threshold(features["tumour_count"])
    is_rejected = probability < REJECTED_PROBABILITY
    is_technical = (
        (features[["segdup_overlap", "centromere_proximity"]].max(axis=1) >= MAJORITY)
        | (features["cross_locus_correlation"] >= CORRELATED)
        | features["is_bidirectional"]
        | features["is_shallow_target"]
    )
    conditions = [
        (features["copy_r"].notna() | (features["immune_overlap"] >= MAJORITY), "artefact"),
        (is_accepted & ~features["is_confounded"] & ~features["is_shallow_target"], "somatic"),
        (features["is_in_normals"] | (is_rejected & (features["common_variant_overlap"] >= MAJORITY)), "germline"),
        (is_rejected & is_technical, "artefact"),
    ]
    return np.select([mask for mask, _ in conditions], [name for _, name in conditions], default="uncertain")


def classify_by_overlap(features: pd.DataFrame) -> np.ndarray:
    """The rule of Freire et al. (2008): germline if over half lies in known variants or in peaks of normals."""
    conditions = [features["overlap_fraction"] > MAJORITY, features["copy_r"].notna()]
    return np.select(conditions, ["germline", "artefact"], default="somatic")


def _compute_logistic(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-log_odds)))
