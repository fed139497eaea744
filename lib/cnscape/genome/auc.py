"""The area under the ROC curve."""

import numpy as np
import pandas as pd


def compute_auc(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """The probability that a positive outscores a negative, a tie counting half."""
    ranks, positive_count = pd.Series(scores).rank().to_numpy(), is_positive.sum()
    return float((ranks[is_positive].mean() - (positive_count + 1) / 2) / (len(scores) - positive_count))
