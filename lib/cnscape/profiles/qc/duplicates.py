"""One specimen under two patients' names, and one patient's specimens that do not agree."""

import numpy as np
import pandas as pd

from cnscape.profiles.qc.outliers import FLAT_FRACTION
from cnscape.profiles.qc.similarity import SampleSimilarity

_UNRELATED_FRACTION, _UNRELATED_CORRELATION = 0.1, 0.3


def find_duplicates(samples: pd.DataFrame, identical: pd.DataFrame, similarity: SampleSimilarity) -> pd.DataFrame:
    """Pairs of samples, with the columns of ``SampleSimilarity.compare_pairs`` and a ``verdict``.

    ``duplicate``
        The pairs in ``identical`` that belong to two patients.
    ``replicate``, ``discordant``
        Each further tumour of a patient beside the one in use: discordant if neither measure relates them.

    ``samples`` is indexed by sample and has ``patient role used altered_fraction``.
    """
    identical = identical[
        identical["sample_a"].map(samples["patient"]) != identical["sample_b"].map(samples["patient"])
    ]
    duplicates = similarity.compare_pairs(identical["sample_a"], identical["sample_b"]).assign(verdict="duplicate")

    tumours = samples[samples["role"] == "tumour"].sort_values("used", ascending=False, kind="stable").reset_index()
    first = tumours.groupby("patient")["sample"].transform("first")
    further = tumours["sample"] != first
    replicates = similarity.compare_pairs(first[further], tumours.loc[further, "sample"])
    unrelated = (replicates["shared_fraction"] < _UNRELATED_FRACTION) & (
        replicates["correlation"] < _UNRELATED_CORRELATION
    )
    altered = samples.index[samples["altered_fraction"] >= FLAT_FRACTION]  # A flat profile resembles nothing.
    unrelated &= replicates["sample_a"].isin(altered) & replicates["sample_b"].isin(altered)
    replicates["verdict"] = np.where(unrelated, "discordant", "replicate")
    table = pd.concat([duplicates, replicates])
    return table.sort_values(["verdict", "sample_a", "sample_b"], ignore_index=True)
