"""Quality metrics of each sample, fast enough for every run."""

import numpy as np
import pandas as pd

QUALITY_COLUMNS = ["n_segments", "measured_mb", "altered_fraction", "gained_fraction", "lost_fraction"]


def compute_sample_quality(segments: pd.DataFrame, thresholds: pd.DataFrame) -> pd.DataFrame:
    """``QUALITY_COLUMNS``, indexed by sample. Only autosomes count, so that the sexes compare.

    Fractions are of the measured bases. ``thresholds`` come from ``sample_thresholds``.
    """
    segments = segments[~segments["chrom"].isin(["X", "Y"])]
    sample_index, samples = pd.factorize(segments["sample"], sort=True)
    loss, gain = thresholds.loc[samples, ["loss", "gain"]].to_numpy()[sample_index].T
    lengths, log2 = (segments["end"] - segments["start"]).to_numpy(), segments["log2"].to_numpy()
    measured, gained, lost = (np.bincount(sample_index, lengths * mask) for mask in (1, log2 >= gain, log2 <= loss))
    columns = np.bincount(sample_index), measured / 1e6, (gained + lost) / measured, gained / measured, lost / measured
    return pd.DataFrame(dict(zip(QUALITY_COLUMNS, columns, strict=True)), index=pd.Index(samples, name="sample"))
