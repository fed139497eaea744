"""The findings and methods text of scores and of loss of heterozygosity."""

import pandas as pd

from cnscape.profiles.ids import format_count
from cnscape.results.base import Description
from cnscape.results.scores import ScoreResult

HRD_CUTOFF = 42  # Telli et al. 2016, Clin Cancer Res 22:3764.
_NAMED_ARM_COUNT = 4


def describe_scores(result: ScoreResult) -> Description:
    """The cohort's typical scores, and why any is missing."""
    scores, findings = result.scores, []
    methods = (
        "The aneuploidy score is the number of autosomal arms that are altered over 80% of their length (Taylor et "
        "al. 2018), by half a copy from the rounded ploidy or, for ratios, by half the tumour's mean step between arm "
        "levels."
    )
    if len(arm_counts := scores["aneuploidy_score"].dropna()):
        findings.append(f"The aneuploidy score, the number of altered arms, {_summarise_values(arm_counts)}.")
    if result.cn48 is not None:
        methods += (
            " A genome is doubled if its major allele has two or more copies over half of the autosomes (Bielski et "
            "al. 2018). The HRD score is the sum of long LOH runs (Abkevich et al. 2012), telomeric allelic "
            "imbalances (Birkbak et al. 2012) and large-scale state transitions (Popova et al. 2012). Segments were "
            "counted in the 48 classes of Steele et al. (2022)."
        )
        if len(doubled := scores["genome_doubled"].dropna()):
            findings.append(f"The genome is doubled in {doubled.sum():,} of {format_count(len(doubled), 'tumour')}.")
        if len(hrd := scores["hrd_sum"].dropna()):
            findings.append(
                f"The homologous recombination deficiency (HRD) score {_summarise_values(hrd)}; it is {HRD_CUTOFF} or "
                f"more in {format_count((hrd >= HRD_CUTOFF).sum(), 'tumour')}. This is a research measure, not a "
                "clinical test."
            )
    for reason, count in scores["reason"].value_counts().drop("", errors="ignore").items():
        findings.append(f"Some scores are missing for {format_count(count, 'tumour')}: {reason}.")
    return Description(tuple(findings), methods)


def describe_loh(frequencies: pd.DataFrame) -> Description:
    """The arms that most often have LOH."""
    is_arm = (frequencies["kind"] == "arm") & (frequencies["name"] != frequencies["chrom"])
    arms = frequencies[is_arm & (frequencies["loh_frequency"] > 0)].nlargest(_NAMED_ARM_COUNT, "loh_frequency")
    names = [
        f"{arm.name} ({arm.loh_frequency:.0%} of tumours; copy-neutral in {arm.copy_neutral_loh_frequency:.0%})"
        for arm in arms.itertuples()
    ]
    return Description(
        (f"Loss of heterozygosity (LOH) is most frequent on {', '.join(names)}.",) if names else (),
        "An arm, region or gene has LOH if over half of it has no copy of the minor allele and at least one of the "
        "major. LOH is copy-neutral if the total is neither a gain nor a loss.",
    )


def _summarise_values(values: pd.Series) -> str:
    if len(values) == 1:
        return f"is {values.iloc[0]}"
    return f"has a median of {values.median():g} (range {values.min()} to {values.max()})"
