"""Each tumour beside its patient's normal (Freire et al. 2008, Figure 4)."""

import numpy as np
import pandas as pd

from cnscape.profiles.qc.outliers import FLAT_FRACTION
from cnscape.profiles.qc.similarity import SampleSimilarity

ALTERED_NORMAL = 0.02
_SAME_TUMOUR_CORRELATION = 0.5
_MATCH_MIN_SHARED, _MATCH_MIN_FRACTION, _MATCH_MIN_RATIO = 6, 0.25, 3
_MIN_EXPECTED, _MAX_OBSERVED_RATIO = 8, 0.1
_MIN_PAIRS = 5
_ROUND_LOG2 = 0.05


def check_pairs(samples: pd.DataFrame, similarity: SampleSimilarity) -> pd.DataFrame:
    """A row for each tumour and normal of one patient, suspect pairs first. docs/qc.md explains the verdicts.

    ``samples`` is indexed by sample and has ``patient role altered_fraction``.
    """
    tumours, normals = (
        samples.loc[samples["role"] == role, ["patient", "altered_fraction"]]
        .rename(columns={"altered_fraction": f"{role}_altered"})
        .reset_index(names=role)
        for role in ("tumour", "normal")
    )
    pairs = tumours.merge(normals, on="patient")[["patient", "tumour", "normal", "tumour_altered", "normal_altered"]]
    pairs = pairs.join(
        similarity.compare_pairs(pairs["tumour"], pairs["normal"]).drop(columns=["sample_a", "sample_b"])
    )
    pairs["better_match"] = _find_better_match(pairs, samples, similarity)
    altered = pairs["normal_altered"] >= ALTERED_NORMAL
    verdicts = {
        "swapped": altered & (pairs["tumour_altered"] < np.maximum(FLAT_FRACTION, pairs["normal_altered"] / 4)),
        "tumour in normal": altered & (pairs["correlation"] >= _SAME_TUMOUR_CORRELATION),
        "altered normal": altered,
        "mismatched": pairs["better_match"].notna() | _has_low_sharing(pairs, similarity),
    }
    pairs["verdict"] = np.select(list(verdicts.values()), list(verdicts), "ok")
    pairs = pairs.sort_values(["patient", "tumour", "normal"])
    return pairs.sort_values("verdict", key=lambda verdict: verdict == "ok", kind="stable", ignore_index=True)


def count_pair_values(segments: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """``patient verdict tumour_log2 normal_log2 n_segments``: each segment against its partner's value at its middle.

    Values are rounded to 0.05 and counted. Pairs that are ``ok`` are pooled, with no patient.
    """
    pairs = pairs[["patient", "verdict", "tumour", "normal"]].reset_index(names="pair")
    pairs["patient"] = pairs["patient"].mask(pairs["verdict"] == "ok", "")
    segments = segments.loc[~segments["chrom"].isin(["X", "Y"]), ["sample", "chrom", "start", "end", "log2"]]
    tumours, normals = (
        segments.merge(pairs[["pair", role]], left_on="sample", right_on=role)
        .rename(columns={"log2": f"{role}_log2"})
        .drop(columns=["sample", role])
        for role in ("tumour", "normal")
    )
    both = pd.concat([_join_partner_values(tumours, normals), _join_partner_values(normals, tumours)])
    values = ((both[["tumour_log2", "normal_log2"]] / _ROUND_LOG2).round() * _ROUND_LOG2).round(2) + 0.0
    counts = both[["pair"]].join(pairs[["patient", "verdict"]], on="pair").drop(columns="pair")
    counts[list(values)] = values.to_numpy()
    return counts.groupby(list(counts)).size().reset_index(name="n_segments")


def _join_partner_values(segments_a: pd.DataFrame, partner: pd.DataFrame) -> pd.DataFrame:
    segments_a = (
        segments_a.assign(middle=(segments_a["start"] + segments_a["end"]) // 2)
        .drop(columns=["start", "end"])
        .sort_values("middle")
    )
    joined = pd.merge_asof(
        segments_a, partner.sort_values("start"), left_on="middle", right_on="start", by=["pair", "chrom"]
    )
    return joined[joined["middle"] < joined["end"]]


def _find_better_match(pairs: pd.DataFrame, samples: pd.DataFrame, similarity: SampleSimilarity) -> pd.Series:
    """Another patient's tumour that shares far more of the normal's rare breakpoints than its own does."""
    candidates = similarity.find_sharing_pairs(_MATCH_MIN_SHARED).join(samples[["patient", "role"]], on="sample_b")
    is_other_patient = candidates["patient"] != candidates["sample_a"].map(samples["patient"])
    candidates = candidates[is_other_patient & (candidates["role"] == "tumour")]
    candidates = candidates[
        candidates["shared_breakpoints"] >= _MATCH_MIN_FRACTION * candidates["sample_a"].map(similarity.rare_counts)
    ]
    best = candidates.sort_values(["shared_breakpoints", "sample_b"]).drop_duplicates("sample_a", keep="last")
    best = best.set_index("sample_a").reindex(pairs["normal"]).set_axis(pairs.index)
    return best["sample_b"].where(best["shared_breakpoints"] > _MATCH_MIN_RATIO * pairs["shared_breakpoints"])


def _has_low_sharing(pairs: pd.DataFrame, similarity: SampleSimilarity) -> pd.Series:
    """Pairs that share far fewer rare breakpoints than the cohort's other pairs predict."""
    if len(pairs) < _MIN_PAIRS:
        return pd.Series(False, pairs.index)
    min_count = np.minimum(pairs["tumour"].map(similarity.rare_counts), pairs["normal"].map(similarity.rare_counts))
    # The further breakpoints of a noisy sample are artefacts, which no other sample shares.
    expected = pairs["shared_fraction"].median() * np.minimum(min_count, min_count.median())
    return (expected >= _MIN_EXPECTED) & (pairs["shared_breakpoints"] <= _MAX_OBSERVED_RATIO * expected)
