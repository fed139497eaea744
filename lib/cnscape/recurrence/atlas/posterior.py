"""The probability that each gene near a peak is its driver, from the cohort's evidence and the atlas's.

The model is a conditional logit on square roots of scores in bits, which stabilises their variance.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.calibrated.ranking import SMALL_GENE_BP

MIN_SUPPORT = 0.1
MIN_COHORT_FRACTION = 0.3  # The atlas cannot favour a gene with less of the best gene's evidence in the cohort.


class Coefficients(NamedTuple):
    """Of the cohort's score, the atlas's scores in the same and in the opposite direction, and log gene length."""

    cohort: float
    atlas: float
    opposite: float
    length: float


COEFFICIENTS = {"gain": Coefficients(1.0, 2.6, -3.8, 2.4), "loss": Coefficients(2.0, 5.0, 0.0, -0.9)}


def compute_gene_priors(atlas: Atlas, genes: pd.DataFrame, direction: str) -> np.ndarray:
    """The atlas's term of the logit for each row of ``chrom start end``.

    A study's score is its track's mean over the gene for gains, and its maximum for losses, since a deletion of any
    part disrupts a gene. Studies are pooled by the root of the sum of squares, which discounts the passengers of the
    many studies in which the locus is no driver. A gene that tumours often delete is a less likely target of gains.
    """
    tracks, studies, coefficients = atlas.tracks, atlas.study_indices, COEFFICIENTS[direction]
    summarise = tracks.compute_means if direction == "gain" else tracks.compute_maxima
    priors = coefficients.atlas * np.sqrt(np.linalg.norm(summarise(genes, studies, direction), axis=0))
    if coefficients.opposite:
        priors += coefficients.opposite * np.sqrt(tracks.compute_means(genes, studies, "loss").sum(axis=0))
    return np.asarray(priors + coefficients.length * np.log(genes["end"] - genes["start"] + SMALL_GENE_BP))


def compute_posteriors(cohort_bits: np.ndarray, priors: np.ndarray, direction: str) -> np.ndarray:
    """The probability of each of one region's candidate genes, given that the driver is one that the atlas shares."""
    logits = COEFFICIENTS[direction].cohort * np.sqrt(cohort_bits.clip(min=0)) + priors
    logits[cohort_bits < MIN_COHORT_FRACTION * cohort_bits.max()] = -np.inf
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())
