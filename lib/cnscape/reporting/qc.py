"""Findings and methods text of the sample checks."""

from cnscape.profiles import identity
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.qc import outliers, pairs
from cnscape.results.base import Description
from cnscape.results.qc import QualityResult

_FLAG_DESCRIPTIONS = {
    "swapped": "The normal is altered and the tumour is not, so the labels may be swapped",
    "mismatched": "Tumour and normal may come from different people",
    "tumour in normal": "The normal holds the tumour's changes",
    "altered normal": "The normal is altered like a tumour",
    "duplicate": "The same specimen appears under two patients",
    "discordant": "Tumours of one patient do not resemble each other",
    "noisy": "Probes are unusually noisy",
    "oversegmented": "There are unusually many segments, from noise or a highly rearranged genome",
    "low coverage": "Much less of the genome is measured than in the other samples",
    "flat": "The tumour has almost no change, from low purity or a stable genome",
}
_METHODS = (
    "Samples were checked with cnscape. Noise and segment counts were outliers at a modified z-score over "
    f"{outliers.OUTLIER_Z} on the log scale, and a tumour was flat with under {outliers.FLAT_FRACTION:.0%} of its "
    f"autosomes altered. Two patients' samples were duplicates if identical, or if they shared at least "
    f"{identity.MIN_SHARED} and {identity.MIN_FRACTION:.0%} of their rare breakpoints and correlated at "
    f"{identity.MIN_CORRELATION} or more. "
    "Tumours were compared with their normals as in Freire et al. (2008, PLoS ONE 3:e4076); a normal was suspect if at "
    f"least {pairs.ALTERED_NORMAL:.0%} of it was altered or if its rare breakpoints did not match its tumour's."
)


def describe_quality(result: QualityResult) -> Description:
    """The number of flagged samples, and the samples with each flag."""
    flags = result.flags
    findings = [
        f"Flagged {flags.any(axis=1).sum():,} of {format_count(len(flags), 'sample')}; "
        f"checked {format_count(len(result.pairs), 'tumour-normal pair')}."
    ]
    for flag, text in _FLAG_DESCRIPTIONS.items():
        if flag in flags and flags[flag].any():
            findings.append(f"{text} ({flag}): {format_ids(flags.index[flags[flag]], 6)}.")
    return Description(tuple(findings), _METHODS)
