"""Test a cohort's frequencies of arms and regions against one study of the atlas."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_intervals
from cnscape.genome.fdr import compute_q_values
from cnscape.genome.intervals import find_nearest, overlap_pairs, sum_range_weights
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.carriers import restore_baseline

LOCUS_COUNTS = ("measured", "gain", "loss", "focal_gain", "focal_loss")
ARM_COUNTS = ("measured", "gain", "loss")
_COUNTS = ["carriers", "measured", "atlas_carriers", "atlas_measured"]
_COLUMNS = [
    *("study", "kind", "name", "direction", "chrom", "start", "end", "carriers", "measured", "frequency"),
    *("atlas_carriers", "atlas_measured", "atlas_frequency", "p", "q"),
]


@dataclass(frozen=True, eq=False)
class AtlasStudy:
    """One study's aggregates in one build.

    Attributes
    ----------
    loci
        ``chrom start end`` in genome order, with the tumour counts of ``count_locus_carriers``. The loci are the
        coding genes, and tiles in the gaps between them.
    arms
        From ``count_arm_carriers``.
    regions
        ``region chrom start end direction`` of the somatic regions.
    """

    name: str
    tumour_count: int
    loci: pd.DataFrame
    arms: pd.DataFrame
    regions: pd.DataFrame


@dataclass(frozen=True, eq=False)
class StudyComparison:
    """A cohort beside a study.

    Attributes
    ----------
    frequencies
        The study's loci with ``gain_frequency loss_frequency atlas_gain_frequency atlas_loss_frequency``, of changes of
        any length. They are NaN where under half of the tumours are measured.
    tests
        One row per arm and direction, and per region of either cohort.
    is_overlapping
        Whether sample ids show that the cohort has tumours of the study.
    """

    study: str
    tumour_count: int
    frequencies: pd.DataFrame
    tests: pd.DataFrame
    is_overlapping: bool = False


def count_locus_carriers(
    loci: pd.DataFrame, focal: pd.DataFrame, thresholds: pd.DataFrame, genome: Genome
) -> pd.DataFrame:
    """``loci`` with the ``LOCUS_COUNTS`` of the tumours in the ``focal`` segments.

    ``measured``, ``gain`` and ``loss`` are counted at the midpoint. A focal carrier has a segment anywhere in the locus
    that passes its threshold against both 0 and its baseline.
    """
    midpoints = encode_intervals(loci, genome).sum(axis=0) // 2
    order = np.argsort(midpoints)  # Lifted loci can overlap, and then their midpoints can be out of order.
    first, after = np.searchsorted(midpoints[order], encode_intervals(focal, genome))
    tumour, samples = pd.factorize(focal["sample"])
    change, total = focal["log2"].to_numpy(), restore_baseline(focal)["log2"].to_numpy()
    counts = {"measured": sum_range_weights(first, after, np.ones(len(focal)), len(loci))[np.argsort(order)]}
    for direction, sign in SIGNS.items():
        limits = sign * thresholds.loc[samples, direction].to_numpy()[tumour]
        is_changed = sign * total >= limits
        counts[direction] = sum_range_weights(first, after, is_changed * 1.0, len(loci))[np.argsort(order)]
        rows = np.flatnonzero(is_changed & (sign * change >= limits))
        locus, segment = overlap_pairs(loci, focal.iloc[rows])
        carried = np.unique(locus * len(samples) + tumour[rows[segment]]) // len(samples)
        counts[f"focal_{direction}"] = np.bincount(carried, minlength=len(loci))
    return loci[["chrom", "start", "end"]].assign(**{name: counts[name].astype(int) for name in LOCUS_COUNTS})


def count_arm_carriers(arms: pd.DataFrame) -> pd.DataFrame:
    """The ``ARM_COUNTS`` of a table from ``call_arms``, indexed by arm."""
    calls = arms.set_index("arm").loc[:, "loss_q":].iloc[:, 1:]
    counts = {direction: (calls == sign).sum(axis=1) for direction, sign in SIGNS.items()}
    return pd.DataFrame({"measured": calls.count(axis=1), **counts})


def compare_frequencies(
    focal: pd.DataFrame,
    thresholds: pd.DataFrame,
    regions: pd.DataFrame,
    arms: pd.DataFrame,
    study: AtlasStudy,
    genome: Genome,
) -> StudyComparison:
    """Fisher's exact tests of a cohort against ``study``.

    Parameters
    ----------
    regions, arms
        The cohort's somatic regions, and its table from ``call_arms``.
    """
    loci = count_locus_carriers(study.loci, focal, thresholds, genome)
    frequencies = loci[["chrom", "start", "end"]].copy()
    for prefix, counts in (("", loci), ("atlas_", study.loci)):
        measured = counts["measured"].where(2 * counts["measured"] >= max(counts["measured"].max(), 1))
        frequencies[[f"{prefix}{name}_frequency" for name in SIGNS]] = counts[list(SIGNS)].div(measured, axis=0)
    parts = [_test_arms(arms, study).assign(kind="arm"), _test_regions(regions, loci, study).assign(kind="region")]
    tests = pd.concat(parts, ignore_index=True).assign(
        study=study.name,
        frequency=lambda rows: rows["carriers"] / rows["measured"],
        atlas_frequency=lambda rows: rows["atlas_carriers"] / rows["atlas_measured"],
    )
    tests = tests.sort_values(["kind", "p"], kind="stable", ignore_index=True)[_COLUMNS]
    return StudyComparison(study.name, study.tumour_count, frequencies, tests)


def _test_arms(arms: pd.DataFrame, study: AtlasStudy) -> pd.DataFrame:
    shared = arms[arms["arm"].isin(study.arms.index)]
    rows = shared[["chrom", "start", "end"]].assign(name=shared["arm"])
    return _test_counts(rows, count_arm_carriers(shared), study.arms.loc[shared["arm"]], "")


def _test_regions(regions: pd.DataFrame, loci: pd.DataFrame, study: AtlasStudy) -> pd.DataFrame:
    """Each region's test at its locus with the most focal carriers in both cohorts together.

    A region is selected for its high frequency in one cohort, so q is computed over all loci, not over the regions.
    """
    tests, parts = _test_counts(loci[["chrom", "start", "end"]], loci, study.loci, "focal_"), []
    for direction in SIGNS:
        cohort_regions, study_regions = (table[table["direction"] == direction] for table in (regions, study.regions))
        study_regions = study_regions[
            ~np.isin(np.arange(len(study_regions)), overlap_pairs(study_regions, cohort_regions)[0])
        ]
        targets = pd.concat([cohort_regions, study_regions], ignore_index=True)
        candidates = tests[tests["direction"] == direction]
        target, row = overlap_pairs(targets, candidates)
        nearest, distance = find_nearest(targets, candidates)
        apart = np.flatnonzero((nearest >= 0) & (distance < 100_000) & ~np.isin(np.arange(len(targets)), target))
        pairs = candidates.iloc[np.append(row, nearest[apart])]
        pairs = pairs.assign(name=targets["region"].to_numpy()[np.append(target, apart)])
        order = np.argsort(-(pairs["carriers"] + pairs["atlas_carriers"]).to_numpy(), kind="stable")
        parts.append(pairs.iloc[order].drop_duplicates("name"))
    return pd.concat(parts)


def _test_counts(rows: pd.DataFrame, counts: pd.DataFrame, atlas_counts: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """``rows`` once for each direction with ``_COUNTS``, p and q, where both cohorts measure half of their tumours."""
    parts = []
    for direction in SIGNS:
        pairs = [
            (table[prefix + direction], table[["measured", prefix + direction]].max(axis=1))
            for table in (counts, atlas_counts)
        ]
        columns = dict(zip(_COUNTS, (column.to_numpy() for pair in pairs for column in pair), strict=True))
        parts.append(rows.assign(direction=direction, **columns))
    tests = pd.concat(parts, ignore_index=True)
    measured = tests[["measured", "atlas_measured"]]
    tests = tests[((2 * measured >= measured.max()) & (measured > 0)).all(axis=1)]
    tables, index = np.unique(tests[_COUNTS].to_numpy(int), axis=0, return_inverse=True)
    p = compute_fisher_p(*tables.T)[index]
    return tests.assign(p=p, q=compute_q_values(p))


def compute_fisher_p(hits: np.ndarray, size: np.ndarray, other_hits: np.ndarray, other_size: np.ndarray) -> np.ndarray:
    """The two-sided p of each 2 × 2 table, as twice the smaller hypergeometric tail."""
    from scipy.stats import hypergeom

    total, total_hits = size + other_size, hits + other_hits
    is_higher = hits * other_size > other_hits * size
    # The upper tail of the carriers is the lower tail of the other cohort's carriers.
    count, draws = np.where(is_higher, other_hits, hits), np.where(is_higher, other_size, size)
    return np.asarray(np.minimum(2 * hypergeom.cdf(count, total, total_hits, draws), 1).clip(min=1e-300))
