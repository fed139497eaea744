"""Each sample's sex, and the log2 ratio at which its X is neutral.

Against a female reference a man's X lies near -1; against a male one a woman's lies near +1; against a pool of both
sexes the two lie on either side of 0; against a matched normal both lie at 0. Uncorrected, half a cohort would share
a loss or a gain.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.build import BUILDS, Genome
from cnscape.profiles import centre
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.scale import FLOOR

CHRX_CHOICES = ("auto", "include", "omit")
_NEUTRAL_LOG2 = 0.3  # Two X levels that differ by less have the same number of copies.
_SHIFTED_LOG2 = 0.55  # Two that differ by more differ by a copy.
_MIN_SHIFTED_FRACTION = 0.15
_MALE_TOLERANCE_LOG2 = 0.25
_MIN_MALES = 8
_MIN_INFERRED_FRACTION = 0.85
_MIN_FILE_SAMPLES = 5
_MIN_UNIFORM_SAMPLES = 10
# The pseudoautosomal ends of human X, rounded up to cover every build. Both sexes have two copies there.
_PAR_BP = (2_800_000, 400_000)


@dataclass(frozen=True)
class XNormalisation:
    """``offsets`` is subtracted from each sample's X: NaN for a sample that loses X, and None if all do."""

    offsets: pd.Series | None
    sex: pd.Series
    note: str


def normalise_x(samples: pd.DataFrame, x: pd.Series, y: pd.Series, *, chrx: str = "auto") -> XNormalisation:
    """Infer the missing sexes, and find each sample's neutral X level.

    Parameters
    ----------
    samples
        Indexed by sample, with ``patient role used sex`` and optionally ``source scale calls_only``.
    x, y
        Each sample's median on these chromosomes, relative to its autosomes; absent if too little was measured.
    """
    stated, used = samples["sex"], samples["used"]
    if chrx == "omit":
        return XNormalisation(None, stated, "X and Y are left out.")
    x, y = x.reindex(samples.index), y.reindex(samples.index)
    # A patient's normal gives the germline level, which the tumour may have changed.
    germline = samples["patient"].map(x[samples["role"] == "normal"].groupby(samples["patient"]).median()).astype(float)
    level = germline.fillna(x)
    sex = stated.fillna(stated.groupby(samples["patient"]).transform("first"))
    origin = samples.reindex(columns=["source", "scale", "calls_only", "role"])
    inferred = _infer_sex(level, germline, y, used, origin["scale"] == "copies")
    # Somatic changes of X spread between the groups, and the two sexes do not.
    if inferred[used].count() >= _MIN_INFERRED_FRACTION * level[used].count():
        # A large file whose X is neutral throughout may be normalised by sex, so it says nothing about its samples.
        by_file = inferred.where(used).groupby(origin["source"])
        is_uniform = (by_file.transform("nunique") == 1) & (by_file.transform("count") >= _MIN_UNIFORM_SAMPLES)
        sex = sex.fillna(inferred.mask(is_uniform & (level.abs() < _NEUTRAL_LOG2)))
    unknown = sex.isna() & used
    if chrx == "auto" and not (sex.notna() & used).any():
        note = (
            "X and Y are left out: the sex of the samples is not given and cannot be inferred. To keep X, give `sex`."
        )
        return XNormalisation(None, stated, note)
    offsets = germline.fillna(_compute_sex_levels(origin, sex, level.where(used)))
    offsets = offsets.where(offsets.abs() > centre.TOLERANCE, 0.0)
    own = level.where(level.abs() > _NEUTRAL_LOG2, 0.0)
    offsets = offsets.where(sex.notna(), own if chrx == "include" else np.nan)
    counts = sex[used].value_counts()
    note = (
        f"X is kept and Y is left out: {counts.get('female', 0):,} female, {counts.get('male', 0):,} male "
        f"({(sex.notna() & stated.isna() & used).sum():,} inferred). X was centred on its neutral level in "
        f"{format_count((offsets.abs() > 0).sum(), 'sample')}."
    )
    if unknown.any() and chrx == "include":
        note += f" In {unknown.sum():,} of unknown sex, a gain or loss of all of X is indistinguishable from their sex."
    elif unknown.any():
        note += f" X is missing where the sex is unknown: {format_ids(samples.index[unknown], 3)}. See `sex`."
    return XNormalisation(offsets, sex, note)


def normalise_sex_chromosomes(
    segments: pd.DataFrame, samples: pd.DataFrame, genome: Genome, chrx: str
) -> tuple[pd.DataFrame, XNormalisation]:
    """Drop Y, and centre or drop each sample's X."""
    on_x, on_y = (segments["chrom"] == "X").to_numpy(), (segments["chrom"] == "Y").to_numpy()
    if not on_x.any():
        return segments[~on_y], XNormalisation(None, samples["sex"], "Y is left out." if on_y.any() else "")
    x = centre.compute_sample_medians(segments[on_x])
    x = x[(centre.sum_segment_lengths(segments[on_x]) > genome.lengths["X"] / 2).reindex(x.index)]
    # Where a list of changes in ratios covers less of X, most of X is neutral.
    x = x.combine_first(pd.Series(0.0, samples.index[samples["calls_only"] & (samples["scale"] != "copies")]))
    result = normalise_x(samples, x, centre.compute_sample_medians(segments[on_y]), chrx=chrx)
    if result.offsets is None:
        return segments[~on_x & ~on_y], result
    in_par = (segments["end"] <= _PAR_BP[0]) | (segments["start"] >= genome.lengths["X"] - _PAR_BP[1])
    # A pseudoautosomal region has no offset, and zero copies stay at the floor.
    is_shifted = on_x & ~(in_par & (genome.name in BUILDS)) & (segments["log2"] != FLOOR)
    segments = centre.shift_segments(segments, result.offsets.fillna(0.0), is_shifted.to_numpy())
    return segments[~on_y & (~on_x | segments["sample"].isin(result.offsets.dropna().index))], result


def _compute_sex_levels(origin: pd.DataFrame, sex: pd.Series, level: pd.Series) -> pd.Series:
    """For each sample, the median X level of its sex on its scale, or in its file if that has another reference.

    No reference puts women below 0 or men above it, so such a median is a somatic change and counts as 0.
    Absolute copies need no reference: a woman has two, and a man in a list of changes has one.
    """
    is_copies = origin["scale"] == "copies"
    by_scale = level.groupby([is_copies, origin["role"], sex]).transform("median")
    by_file = level.groupby([origin["source"], sex])
    medians = by_file.transform("median").where(by_file.transform("count") >= _MIN_FILE_SAMPLES)
    medians = medians.where((medians - by_scale).abs() > _NEUTRAL_LOG2, by_scale)
    male_levels = medians.clip(upper=0).mask(is_copies & origin["calls_only"].eq(True), -1.0)
    return medians.clip(lower=0).mask(is_copies, 0.0).where(sex == "female", male_levels)


def _infer_sex(level: pd.Series, germline: pd.Series, y: pd.Series, used: pd.Series, is_copies: pd.Series) -> pd.Series:
    """Sex if the X levels of the samples in use form two groups that differ by a copy; missing otherwise."""
    sex = pd.Series(index=level.index, dtype="str")
    min_count = max(2, _MIN_SHIFTED_FRACTION * level[used].count())
    # A pooled reference moves the group that is nearer to the autosomes away from them.
    male_level = np.nan_to_num(level[used & level.between(-_SHIFTED_LOG2, _NEUTRAL_LOG2)].median()).clip(max=0)
    female_level = np.nan_to_num(level[used & level.between(-_NEUTRAL_LOG2, _SHIFTED_LOG2)].median()).clip(min=0)
    high, low = (level > _SHIFTED_LOG2) & ~is_copies, level - female_level < -_SHIFTED_LOG2
    neutral = (level - male_level).abs() < _NEUTRAL_LOG2
    if (high & used).sum() >= min_count > (used & (level - male_level < -_SHIFTED_LOG2)).sum() and neutral.any():
        return sex.mask(high, "female").mask(neutral, "male")
    # Women's tumours often lose an X, so a low X needs further evidence: the normal, Y, or one level of half the
    # dose in all such samples. A lost X is diluted by normal cells, in each tumour by a different fraction,
    # but not in absolute copies.
    level = level - female_level
    neutral, males = level.abs() < _NEUTRAL_LOG2, low & used
    y_is_higher = y[males].count() >= min_count and not y[males].median() - y[neutral].median() < _SHIFTED_LOG2
    deviations = (level[used & ~neutral] + 1).abs()
    is_half_dose = (
        (males & ~is_copies).sum() >= _MIN_MALES and deviations.max() < _MALE_TOLERANCE_LOG2 and neutral.any()
    )
    has_evidence = germline[low].count() >= 2 or (y_is_higher and y[males].median() > -2) or is_half_dose
    if males.sum() >= min_count > (high & used).sum() and has_evidence:
        return sex.mask(low, "male").mask(neutral, "female")
    return sex
