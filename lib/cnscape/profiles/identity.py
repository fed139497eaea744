"""Detection of one specimen under several sample ids."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.profiles.levels import DEFAULT_CUTOFFS
from cnscape.profiles.qc.similarity import SampleSimilarity

MIN_SHARED, MIN_FRACTION, MIN_CORRELATION = 5, 0.25, 0.85
_MIN_DISTINCT_VALUES = 10
_MIN_PROFILES = 5  # In a smaller cohort, every breakpoint is rare.
_MIN_PROBES = 100


def find_duplicate_segments(segments: pd.DataFrame, genome: Genome, samples: pd.Index) -> pd.DataFrame:
    """``sample_a sample_b``: pairs of ``samples`` that have the same autosomal profile. Flat samples have none.

    Identical profiles are grouped by a hash, and each is paired with the first of its group. One profile of each group
    is then compared by rare breakpoints, so the time is near linear however many copies there are.
    """
    segments = segments[segments["chrom"].isin(genome.autosomes)]
    is_altered = segments["log2"].abs() >= DEFAULT_CUTOFFS.shallow_log2
    samples = samples[samples.isin(segments.loc[is_altered, "sample"].unique())]
    if len(samples) < 2:
        return pd.DataFrame({"sample_a": samples[:0], "sample_b": samples[:0]})
    segments = segments.loc[segments["sample"].isin(samples), ["sample", "chrom", "start", "end", "log2"]]
    segments["log2"] = segments["log2"].round(6) + 0.0
    row_hashes = pd.util.hash_pandas_object(segments.drop(columns="sample"), index=False)
    copies = _pair_equal_hashes(row_hashes.groupby(segments["sample"], observed=True).sum().rename(index=str))
    similarity = SampleSimilarity(segments[~segments["sample"].isin(copies["sample_b"])], genome)

    # Identical integer profiles can arise twice, by the same whole-chromosome changes or common variants.
    originals = segments[segments["sample"].isin(copies["sample_a"])]
    value_counts = copies["sample_a"].map(originals["log2"].groupby(originals["sample"].astype("str")).nunique())
    is_pair = ~copies["sample_a"].duplicated(keep=False) & (len(similarity.samples) >= _MIN_PROFILES)
    is_specific = (
        (value_counts >= _MIN_DISTINCT_VALUES)
        | (copies["sample_a"].map(similarity.rare_counts) >= MIN_SHARED)
        | (is_pair & (copies["sample_a"].map(similarity.private_counts) >= 2))
    )
    candidates = similarity.find_sharing_pairs(MIN_SHARED)
    candidates = candidates[
        (candidates["sample_a"] < candidates["sample_b"]) & (candidates["shared_fraction"] >= MIN_FRACTION)
    ]
    similar = similarity.compare_pairs(candidates["sample_a"], candidates["sample_b"])
    similar = similar.loc[similar["correlation"] >= MIN_CORRELATION, ["sample_a", "sample_b"]]
    return pd.concat([copies[is_specific], similar], ignore_index=True)


def find_duplicate_probes(probes: pd.DataFrame, samples: pd.Index) -> pd.DataFrame:
    """``sample_a sample_b``: pairs of ``samples`` whose columns in ``probes`` are identical and continuous."""
    hashes = {}
    for sample in samples:
        values = probes[sample].to_numpy()
        if len(np.unique(values[:: max(1, len(values) // (10 * _MIN_PROBES))])) >= _MIN_PROBES:
            hashes[sample] = hash(values.tobytes())
    return _pair_equal_hashes(pd.Series(hashes, dtype=np.int64))


def _pair_equal_hashes(hashes: pd.Series) -> pd.DataFrame:
    """Pair each sample with the first, in alphabetical order, that has its hash."""
    table = pd.DataFrame({"sample_b": hashes.index.astype("str"), "hash": hashes.to_numpy()}).sort_values("sample_b")
    table["sample_a"] = table.groupby("hash")["sample_b"].transform("first")
    return table.loc[table["sample_a"] != table["sample_b"], ["sample_a", "sample_b"]]
