"""From the scanned track to regions with a false discovery rate."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import validate_range
from cnscape.genome.build import Genome
from cnscape.genome.validation import validate_intervals
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.annotation.fragile import merge_fragile_regions
from cnscape.recurrence.atlas.bounds import AtlasBounds
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.bounds import find_bounds
from cnscape.recurrence.calibrated.null import compute_log_expected_peaks
from cnscape.recurrence.calibrated.peaks import ChromosomeScores, Peak, compute_independent_scores, peel_peaks
from cnscape.recurrence.calibrated.ranking import extract_columns
from cnscape.recurrence.calibrated.scan import CohortScan, scan_cohort, validate_track
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT

MAX_Q = 0.1
CONFIDENCE = 0.75
RANK_FACTOR = 0.7  # Under 1, so that the false discovery proportion is below q in most cohorts, not only on average.
_MIN_Q = 1e-300
_COLUMNS = {
    "chrom": "str",
    "start": int,
    "end": int,
    "direction": "str",
    "q": float,
    "cohort_q": float,
    "needs_atlas": bool,
    "score": float,
    "peak_start": int,
    "peak_end": int,
}


@dataclass(frozen=True, eq=False)
class CohortPeaks:
    """A cohort's peaks with their ``log_expected``, and for each weighted segment the row of its peak, or −1."""

    scanned: CohortScan
    genes: pd.DataFrame | None
    chromosomes: list[ChromosomeScores]
    table: pd.DataFrame
    peak_index: np.ndarray


def find_regions(
    segments: pd.DataFrame,
    genome: Genome,
    *,
    genes: pd.DataFrame | None = None,
    max_q: float = MAX_Q,
    confidence: float = CONFIDENCE,
    atlas: Atlas | None = None,
) -> pd.DataFrame:
    """``remove_baseline``, ``scan`` and ``call_regions`` in one, on the tumours' plain ``segments``."""
    peaks = find_peaks(scan_cohort(remove_baseline(segments, genome), genome), genes)
    return select_regions(peaks, max_q=max_q, confidence=confidence, atlas=atlas)


def call_regions(
    track: pd.DataFrame,
    focal: pd.DataFrame,
    genome: Genome,
    *,
    genes: pd.DataFrame | None = None,
    max_q: float = MAX_Q,
    confidence: float = CONFIDENCE,
    atlas: Atlas | None = None,
) -> pd.DataFrame:
    """``find_peaks`` and ``select_regions``, for a ``track`` from ``scan`` and the ``focal`` segments behind it."""
    scanned = scan_cohort(focal, genome)
    validate_track(track, scanned)
    return select_regions(find_peaks(scanned, genes), max_q=max_q, confidence=confidence, atlas=atlas)


def find_peaks(scanned: CohortScan, genes: pd.DataFrame | None = None) -> CohortPeaks:
    """The independent peaks of a scan, each with its expected number of chance peaks. The result is deterministic.

    With ``genes``, deletions are also scored by gene, and bounds extend to the best-supported gene nearby.
    """
    if genes is not None:
        validate_intervals(genes, parameter="genes", columns=("coding",))
    chromosomes = list(_split_by_chromosome(scanned, genes))
    peaks, peak_index = _peel_chromosomes(chromosomes, len(scanned.weighted))
    peaks["score"] = compute_independent_scores(peaks)
    peaks["log_expected"] = _compute_log_expected(peaks, scanned.weighted.assign(peak=peak_index), scanned.track)
    return CohortPeaks(scanned, genes, chromosomes, peaks, peak_index)


def select_regions(
    tested: CohortPeaks, *, max_q: float = MAX_Q, confidence: float = CONFIDENCE, atlas: Atlas | None = None
) -> pd.DataFrame:
    """The significant peaks with their bounds, less those that lie in a stronger region.

    Parameters
    ----------
    max_q
        The false discovery rate, over gains and losses together.
    confidence
        The confidence level of the bounds.
    atlas
        Weights the peaks and refines the bounds. It must hold none of the cohort's tumours.

    Returns
    -------
    ``chrom start end direction q cohort_q needs_atlas score peak_start peak_end``, most significant first. ``cohort_q``
    is q without the atlas, and ``needs_atlas`` says that it is above ``max_q``. ``score`` is the residual evidence in
    bits, without the segments that are assigned to stronger peaks.
    """
    validate_range("max_q", max_q, 0, 1)
    validate_range("confidence", confidence, 0, 1 - 1e-9)
    genome, chromosomes, peak_index = tested.scanned.genome, tested.chromosomes, tested.peak_index
    peaks = _compute_q_values(tested.table, atlas)
    significant = peaks[(peaks["q"] <= max_q) & (peaks["tumours"].map(len) > 1)]
    unassigned = ~np.isin(peak_index, significant.index)
    bounds, candidates = [], []
    for peak in significant.itertuples():
        rows = chromosomes[peak.chromosome].rows
        start, end, genes = find_bounds(
            chromosomes[peak.chromosome], peak, peak_index[rows] == peak.Index, unassigned[rows], confidence=confidence
        )
        bounds.append((peak.chrom, max(start, 0), min(end, genome.lengths[peak.chrom]), peak.direction))
        candidates.append(genes)
    cohort_bounds = pd.DataFrame(bounds, columns=list(_COLUMNS)[:4])
    atlas_bounds = AtlasBounds(atlas, cohort_bounds, candidates) if atlas and bounds else None

    regions = []
    reported: dict[int, list[tuple[int, int]]] = {}
    for row, peak in enumerate(significant.itertuples()):
        stronger, (chrom, start, end, direction) = reported.setdefault(peak.chromosome, []), bounds[row]
        if any(low < peak.end and high > peak.start for low, high in stronger):
            continue
        if atlas_bounds:
            start, end = atlas_bounds.refine_bounds(row, (peak.start, peak.end), stronger, confidence)
        if peak.gene_bp:  # Its carriers' deletions lie anywhere in the gene, so the peak cannot be cut.
            start, end = min(start, peak.start), max(end, peak.end)
        stronger += [bounds[row][1:3], (start, end), *_find_disrupted_genes(chromosomes[peak.chromosome], peak)]
        locus = chrom, max(start, 0), min(end, genome.lengths[chrom]), direction
        statistics = peak.q, peak.cohort_q, peak.cohort_q > max_q, peak.score / STEPS_PER_BIT
        regions.append((*locus, *statistics, max(peak.start, start), min(peak.end, end)))
    table = pd.DataFrame(regions, columns=list(_COLUMNS)).astype(_COLUMNS)
    return table if tested.genes is None else merge_fragile_regions(table, tested.scanned.focal, genome, tested.genes)


def _split_by_chromosome(scanned: CohortScan, genes: pd.DataFrame | None) -> Iterator[ChromosomeScores]:
    coding = scanned.track.head(0) if genes is None else genes[genes["coding"]]
    track_rows, gene_rows = (table.groupby("chrom").indices for table in (scanned.track, coding))
    columns = [extract_columns(table) for table in (scanned.track, scanned.weighted, coding)]
    for (direction, chrom), rows in sorted(scanned.weighted.groupby(["direction", "chrom"]).indices.items()):
        track, segments, chrom_genes = (
            {name: column[index] for name, column in table.items()}
            for table, index in zip(columns, (track_rows[chrom], rows, gene_rows.get(chrom, [])), strict=True)
        )
        first, after = np.searchsorted(track["start"], [segments["start"], segments["end"]])
        yield ChromosomeScores(chrom, direction, track, segments, chrom_genes, rows, first, after)


def _peel_chromosomes(chromosomes: list[ChromosomeScores], segment_count: int) -> tuple[pd.DataFrame, np.ndarray]:
    """All peaks in one table, and for each segment the row of the peak that it is assigned to, or −1."""
    peak_index = np.full(segment_count, -1)
    rows: list[tuple[object, ...]] = []
    for index, chromosome in enumerate(chromosomes):
        peaks, local_index = peel_peaks(chromosome)
        peak_index[chromosome.rows] = np.where(local_index < 0, -1, local_index + len(rows))
        rows += [(index, chromosome.chrom, chromosome.direction, *peak) for peak in peaks]
    return pd.DataFrame(rows, columns=["chromosome", "chrom", "direction", *Peak._fields]), peak_index


def _compute_log_expected(peaks: pd.DataFrame, weighted: pd.DataFrame, track: pd.DataFrame) -> np.ndarray:
    """The log of the expected number of chance peaks of its direction that are as significant as each peak."""
    measured_bp = (track["end"] - track["start"]).groupby(track["chrom"]).sum()
    log_expected = np.zeros(len(peaks))
    for direction, group in peaks.groupby("direction"):
        segments = weighted[weighted["direction"] == direction]
        segments = segments.assign(peak=group.index.get_indexer(segments["peak"]))
        log_expected[group.index] = compute_log_expected_peaks(group, segments, measured_bp)
    return log_expected


def _compute_q_values(peaks: pd.DataFrame, atlas: Atlas | None) -> pd.DataFrame:
    """``peaks`` with ``cohort_q`` and the weighted ``q``, most significant first."""
    peaks = peaks.assign(cohort_q=_adjust_expected_counts(peaks))
    if atlas and len(peaks):
        weights = atlas.weights.weigh_peaks(peaks, is_null=peaks["cohort_q"].to_numpy() > MAX_Q)
        peaks["log_expected"] -= np.log(weights)
    return peaks.assign(q=_adjust_expected_counts(peaks)).sort_values("log_expected", kind="stable")


def _adjust_expected_counts(peaks: pd.DataFrame) -> pd.Series:
    """The Benjamini–Hochberg q of each peak, from its ``log_expected``."""
    ordered = peaks[["log_expected", "is_germline_like"]].sort_values("log_expected", kind="stable")
    # Germline-like peaks do not count towards the rank. Annotation removes them from the somatic list, whose false
    # discovery rate would otherwise exceed q.
    rank = RANK_FACTOR * np.cumsum(~ordered["is_germline_like"].to_numpy(bool)).clip(min=1)
    rate = len(SIGNS) * np.exp(ordered["log_expected"].to_numpy().clip(max=100)) / rank
    return pd.Series(np.minimum.accumulate(rate[::-1])[::-1].clip(_MIN_Q, 1), ordered.index)


def _find_disrupted_genes(chromosome: ChromosomeScores, peak: Peak) -> list[tuple[int, int]]:
    """The genes that overlap a deletion peak. Further peaks inside them are not reported."""
    start, end = chromosome.genes["start"], chromosome.genes["end"]
    disrupted = (start < peak.end) & (end > peak.start) & (chromosome.direction == "loss")
    return list(zip(start[disrupted], end[disrupted], strict=True))
