"""All scores of each tumour, missing where its data cannot support them."""

import numpy as np
import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import DEFAULT_CUTOFFS
from cnscape.profiles.loh import NO_LOH, classify_alleles
from cnscape.profiles.quality import compute_sample_quality
from cnscape.profiles.scores import scars
from cnscape.profiles.scores.aneuploidy import count_altered_arms, sample_arm_values

MIN_MEASURED_ARMS = 0.9
MIN_MEASURED_LENGTH = 0.75
MIN_BREAK_LOG2 = 0.1
_HRD_SCORES = ["hrd_loh", "hrd_tai", "hrd_lst"]


def compute_scores(cohort: Cohort, thresholds: pd.DataFrame) -> pd.DataFrame:
    """A row for each tumour in use, with the columns of ``scores.tsv``. Only autosomes count."""
    genome, tumours = cohort.genome, cohort.tumours
    samples = pd.Index(tumours["sample"].unique(), name="sample")
    facts = cohort.samples.set_index("sample").loc[samples]
    segments = tumours[tumours["chrom"].isin(genome.autosomes)]
    arms = genome.list_arms(acrocentric=False)
    arms = arms[arms["chrom"].isin(genome.autosomes)]
    arm_lengths = (arms["end"] - arms["start"]).to_numpy()
    log2 = sample_arm_values(segments, arms, samples, "log2")
    is_whole = _is_genome_wide(log2, arm_lengths)
    neutral_copies = facts["neutral_copies"].where(facts["scale"] == "copies").to_numpy(float)
    coded = segments.assign(
        sample=samples.get_indexer(segments["sample"]), chrom=pd.Index(genome.autosomes).get_indexer(segments["chrom"])
    )
    is_break = (coded[["sample", "chrom"]].diff() == 0).all(axis=1) & (coded["log2"].diff().abs() >= MIN_BREAK_LOG2)
    altered_arms = count_altered_arms(log2[is_whole], arm_lengths, neutral_copies[is_whole])
    scores = pd.DataFrame(index=samples).assign(
        aneuploidy_score=pd.Series(altered_arms, samples[is_whole], "Int64"),
        altered_fraction=compute_sample_quality(segments, thresholds)["altered_fraction"],
        breakpoint_count=_count_by_sample(coded["sample"][is_break], samples).where(is_whole),
    )
    faults = {"the profile covers only part of the genome": ~is_whole}
    if cohort.has_alleles:
        centromeres = genome.centromeres.set_index("chrom").reindex(genome.autosomes).reset_index(drop=True)
        known = coded.dropna(subset=["major_cn", "minor_cn"])
        allele_faults = {
            "the file gives no allele-specific copies": ~np.isin(np.arange(len(samples)), known["sample"]),
            "the file lists only changes": _lists_only_changes(coded, len(samples)),
            "alleles are known in only part of the genome": ~_is_genome_wide(
                sample_arm_values(segments, arms, samples, "minor_cn"), arm_lengths
            ),
        }
        is_supported = ~np.any([~is_whole, *allele_faults.values()], axis=0)
        scores = scores.join(_compute_allelic_scores(known, samples, centromeres)[is_supported])
        faults |= allele_faults
        if centromeres.isna().any(axis=None):
            scores.loc[:, ["hrd_tai", "hrd_lst", "hrd_sum"]] = pd.NA
            faults["the genome's centromeres are unknown"] = np.ones(len(samples), bool)
    return scores.assign(reason=np.select(list(faults.values()), list(faults), "")).reset_index()


def _compute_allelic_scores(segments: pd.DataFrame, samples: pd.Index, centromeres: pd.DataFrame) -> pd.DataFrame:
    lengths = segments["end"] - segments["start"]
    states = segments[["sample", "chrom", "start", "end"]].assign(
        major=segments["major_cn"].round(), minor=segments["minor_cn"].round()
    )

    def compute_fraction(is_selected: pd.Series) -> np.ndarray:
        selected, total = (np.bincount(segments["sample"], lengths * mask, len(samples)) for mask in (is_selected, 1))
        return np.asarray(selected / np.maximum(total, 1))

    scores = pd.DataFrame(index=samples).assign(
        loh_fraction=compute_fraction(classify_alleles(segments) != NO_LOH),
        # Bielski et al. (2018, Nat Genet 50:1189).
        genome_doubled=pd.array(compute_fraction(states["major"] >= 2) > 0.5, "boolean"),
        hrd_loh=_count_by_sample(scars.find_long_loh(states), samples),
        hrd_tai=_count_by_sample(scars.find_telomeric_imbalances(states, centromeres), samples),
        hrd_lst=_count_by_sample(scars.find_large_transitions(states, centromeres), samples),
    )
    return scores.assign(hrd_sum=scores[_HRD_SCORES].sum(axis=1))


def _lists_only_changes(segments: pd.DataFrame, sample_count: int) -> np.ndarray:
    """Whether a sample has filled gaps (a ratio of 0 without alleles) and no heterozygous segment at that level."""
    is_filled = (segments["log2"] == 0) & segments["minor_cn"].isna()
    is_unchanged = (segments["log2"].abs() < DEFAULT_CUTOFFS.shallow_log2) & (segments["minor_cn"] > 0)
    filled, unchanged = (np.bincount(segments["sample"], mask, sample_count) for mask in (is_filled, is_unchanged))
    return np.asarray((filled > 0) & (unchanged == 0))


def _is_genome_wide(values: np.ndarray, arm_lengths: np.ndarray) -> np.ndarray:
    """For each sample of ``sample_arm_values``, whether enough arms and enough of their length are measured."""
    fractions = np.isfinite(values).mean(axis=2)
    has_arms = (fractions > 0).mean(axis=1) >= MIN_MEASURED_ARMS
    return np.asarray(has_arms & (np.average(fractions, axis=1, weights=arm_lengths) >= MIN_MEASURED_LENGTH))


def _count_by_sample(codes: np.ndarray | pd.Series, samples: pd.Index) -> pd.Series:
    return pd.Series(np.bincount(codes, minlength=len(samples)), samples, "Int64")
