"""The genomic scars of homologous recombination deficiency (HRD).

Every function takes autosomal segments with ``sample chrom start end major minor``, sorted by the first three. Samples
and chromosomes are integer codes, and alleles are whole copies. ``centromeres`` has ``start end``, indexed by
chromosome code. Each function returns the code of each scar's sample.
"""

import numpy as np
import pandas as pd

MIN_LOH_BP = 15_000_000
MIN_IMBALANCE_BP = 1_000_000
MIN_TRANSITION_FLANK_BP = 10_000_000
MAX_TRANSITION_GAP_BP = 3_000_000

_CHROMOSOME = ["sample", "chrom"]
_ALLELES = ["major", "minor"]


def find_long_loh(segments: pd.DataFrame) -> np.ndarray:
    """Runs of LOH over 15 Mb that are not a whole chromosome (Abkevich et al. 2012, Br J Cancer 107:1776)."""
    runs = _merge_runs(segments.assign(major=segments["major"] > 0, minor=segments["minor"] > 0))
    is_partial = runs.groupby(_CHROMOSOME)["minor"].transform("any")
    return np.asarray(
        runs["sample"][runs["major"] & ~runs["minor"] & is_partial & (_measure_lengths(runs) > MIN_LOH_BP)]
    )


def find_telomeric_imbalances(segments: pd.DataFrame, centromeres: pd.DataFrame) -> np.ndarray:
    """Allelic imbalances that reach a telomere and not the centromere (Birkbak et al. 2012, Cancer Discov 2:366).

    On a chromosome whose commonest copy number is odd, that number with both alleles present counts as balanced
    (Marquard et al. 2015, Biomark Res 3:9).
    """
    runs = _merge_runs(segments[_measure_lengths(segments) >= MIN_IMBALANCE_BP])
    runs = runs.assign(total=runs["major"] + runs["minor"], length=_measure_lengths(runs))
    weights = runs.groupby([*_CHROMOSOME, "total"])["length"].transform("sum") * (runs["total"] > 0)
    ploidy = runs["total"].to_numpy()[weights.groupby([runs["sample"], runs["chrom"]]).transform("idxmax")]
    is_odd = (ploidy % 2 == 1) & (ploidy > 1)
    is_balanced = np.where(is_odd, (runs["total"] == ploidy) & (runs["minor"] > 0), runs["major"] == runs["minor"])
    is_first = _mark_changes(runs, _CHROMOSOME)
    is_last, centromere = np.roll(is_first, -1), centromeres.reindex(runs["chrom"]).set_axis(runs.index)
    is_telomeric = np.where(is_first, runs["end"] < centromere["start"], runs["start"] > centromere["end"])
    return np.asarray(runs["sample"][~is_balanced & (is_first != is_last) & is_telomeric])


def find_large_transitions(segments: pd.DataFrame, centromeres: pd.DataFrame) -> np.ndarray:
    """Breaks within an arm between states of 10 Mb or more, once states under 3 Mb are removed (Popova et al. 2012,
    Cancer Res 72:5454)."""
    centromere, samples = centromeres.reindex(segments["chrom"]).set_axis(segments.index), []
    short_arms = segments.assign(end=np.fmin(segments["end"], centromere["start"]))
    long_arms = segments.assign(start=np.fmax(segments["start"], centromere["end"]))
    for arms in (short_arms, long_arms):
        runs = _merge_runs(arms[_measure_lengths(arms) > 0])
        # A short run is removed, unless it resumes the state of the last long one.
        long_rows = np.where(_measure_lengths(runs) >= MAX_TRANSITION_GAP_BP, np.arange(len(runs)), -1)
        last_long, states = np.maximum.accumulate(long_rows), runs[[*_CHROMOSOME, *_ALLELES]].to_numpy()
        runs = _merge_runs(runs[(last_long >= 0) & (states == states[last_long]).all(axis=1)])
        is_long = _measure_lengths(runs) >= MIN_TRANSITION_FLANK_BP
        is_adjacent = ~_mark_changes(runs, _CHROMOSOME) & (runs["start"] - runs["end"].shift() < MAX_TRANSITION_GAP_BP)
        samples.append(runs["sample"][is_adjacent & is_long & np.roll(is_long, 1)])
    return np.concatenate(samples)


def _measure_lengths(segments: pd.DataFrame) -> pd.Series:
    return segments["end"] - segments["start"]


def _mark_changes(segments: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """Whether each row differs from the previous one in any of ``columns``."""
    values = segments[columns].to_numpy(np.int64)
    return np.asarray(np.diff(values, axis=0, prepend=-1).any(axis=1))


def _merge_runs(segments: pd.DataFrame) -> pd.DataFrame:
    """Join consecutive segments of one allelic state, across any gap between them."""
    is_first = _mark_changes(segments, [*_CHROMOSOME, *_ALLELES])
    return segments[is_first].assign(end=segments["end"].to_numpy()[np.roll(is_first, -1)]).reset_index(drop=True)
