"""All the checks on one cohort."""

from dataclasses import dataclass

import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.identity import find_duplicate_segments
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.qc.duplicates import find_duplicates
from cnscape.profiles.qc.outliers import flag_outliers
from cnscape.profiles.qc.pairs import ALTERED_NORMAL, check_pairs, count_pair_values
from cnscape.profiles.qc.similarity import SampleSimilarity
from cnscape.profiles.quality import compute_sample_quality


@dataclass(frozen=True, eq=False)
class QualityChecks:
    """The tables that docs/qc.md describes. ``flags`` is samples by flags, True where a sample has one."""

    samples: pd.DataFrame
    duplicates: pd.DataFrame
    pairs: pd.DataFrame
    pair_values: pd.DataFrame
    flags: pd.DataFrame


def check_cohort(cohort: Cohort, *, normal_of: pd.Series | None = None) -> QualityChecks:
    """Check every sample that has segments, in use or not.

    A normal belongs to the tumours of its patient, unless ``normal_of`` gives the normal's id by tumour id.
    """
    samples = cohort.samples[["sample", "patient", "role", "used", "reason", "noise"]].set_index("sample")
    if normal_of is not None:
        samples = _apply_stated_pairs(samples, normal_of)
    samples = samples.join(compute_sample_quality(cohort.segments, sample_thresholds(cohort.samples)))
    measured = samples[samples["n_segments"].notna()]
    if measured.empty:
        raise InputError("No sample has data on an autosome, so there is nothing to check.")
    similarity = SampleSimilarity(cohort.segments, cohort.genome)
    identical = find_duplicate_segments(cohort.segments, cohort.genome, measured.index)
    duplicates, pairs = find_duplicates(measured, identical, similarity), check_pairs(measured, similarity)

    flags = flag_outliers(samples)
    for table, members in ((duplicates, ["sample_a", "sample_b"]), (pairs, ["tumour", "normal"])):
        for verdict, rows in table[~table["verdict"].isin(["ok", "replicate"])].groupby("verdict"):
            flags[verdict] = flags.index.isin(rows[members].to_numpy().ravel())
    explained = samples.index.isin(pairs.loc[pairs["verdict"].isin(["swapped", "tumour in normal"]), "normal"])
    flags["altered normal"] = (
        (samples["role"] == "normal") & (samples["altered_fraction"] >= ALTERED_NORMAL) & ~explained
    )
    if "tumour in normal" in flags:
        flags["tumour in normal"] &= samples["role"] == "normal"
    samples["n_segments"] = samples["n_segments"].astype("Int64")
    samples["flags"] = [", ".join(flags.columns[row]) for row in flags.to_numpy()]
    return QualityChecks(samples.reset_index(), duplicates, pairs, count_pair_values(cohort.segments, pairs), flags)


def _apply_stated_pairs(samples: pd.DataFrame, normal_of: pd.Series) -> pd.DataFrame:
    """Set the roles of the named samples, and name each pair's patient after its first tumour."""
    samples = samples.copy()
    patients = normal_of.index.to_series().groupby(normal_of).transform("min").to_numpy()
    for role, ids in (("tumour", normal_of.index), ("normal", pd.Index(normal_of))):
        samples.loc[ids, "role"], samples.loc[ids, "patient"] = role, patients
    return samples
