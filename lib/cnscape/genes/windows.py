"""The genomic window over which each gene's value is computed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_choice, validate_range
from cnscape.profiles.values import is_segment_table

WINDOWS = ("paper", "gene", "adaptive")
SUMMARIES = ("mean", "median", "extreme")
PROMOTER_BP = 2_000
DEFAULT_FLANK_BP = {"paper": 100_000, "gene": 0, "adaptive": 1_000_000}
DEFAULT_MIN_PROBES = 5


@dataclass(frozen=True)
class ProjectionSettings:
    """How a gene's value is computed.

    Attributes
    ----------
    window, flank_bp, min_probes
        ``paper``: the gene, 2,000 bp of promoter and ``flank_bp`` (100 kb) on each side. ``gene``: the gene alone.
        ``adaptive``: the gene, widened equally on both sides until it holds ``min_probes`` (5), by at most
        ``flank_bp`` (1 Mb).
    summary
        ``mean``, ``median``, or the ``extreme`` value furthest from 0.
    """

    window: str = "paper"
    summary: str = "mean"
    flank_bp: int | None = None
    min_probes: int | None = None

    def __post_init__(self) -> None:
        validate_choice("window", self.window, WINDOWS)
        validate_choice("summary", self.summary, SUMMARIES)
        validate_range("flank_bp", self.flank_bp, 0, 10_000_000)
        validate_range("min_probes", self.min_probes, 1, 1000)
        if self.min_probes and self.window != "adaptive":
            raise InputError('`min_probes` sets the adaptive window. Give `window="adaptive"`, or leave it out.')
        if self.flank_bp and self.window == "gene":
            raise InputError('`window="gene"` is the gene alone and takes no `flank_bp`. Use `window="paper"` for it.')


def compute_gene_windows(
    genes: pd.DataFrame, profiles: pd.DataFrame, settings: ProjectionSettings | None = None
) -> pd.DataFrame:
    """``chrom start end`` of each gene's window, indexed by gene.

    Parameters
    ----------
    genes
        ``gene chrom start end strand``. Where the strand is unknown, the promoter is added at both ends.
    profiles
        The segments or probes to be projected. Only the adaptive window depends on them.
    """
    settings = settings or ProjectionSettings()
    window, flank_bp, min_probes = settings.window, settings.flank_bp, settings.min_probes or DEFAULT_MIN_PROBES
    left = right = np.full(len(genes), DEFAULT_FLANK_BP[window] if flank_bp is None else flank_bp)
    if window == "paper":
        left = left + PROMOTER_BP * (genes["strand"] != "-").to_numpy()
        right = right + PROMOTER_BP * (genes["strand"] != "+").to_numpy()
    start, end = genes["start"].to_numpy(np.int64), genes["end"].to_numpy(np.int64)
    if window == "adaptive":
        positions = _get_probe_positions(profiles)
        for chrom, rows in genes.groupby("chrom").indices.items():
            if len(positions.get(chrom, ())) >= min_probes:
                left[rows] = np.minimum(
                    left[rows], _compute_min_flank(start[rows], end[rows], positions[chrom], min_probes)
                )
    edges = {"chrom": genes["chrom"].array, "start": np.maximum(start - left, 0), "end": end + right}
    return pd.DataFrame(edges, index=pd.Index(genes["gene"], name="gene"))


def _compute_min_flank(start: np.ndarray, end: np.ndarray, positions: np.ndarray, probe_count: int) -> np.ndarray:
    """The least flank that brings ``probe_count`` consecutive probes into each window."""
    min_flank = np.full(len(start), np.iinfo(np.int64).max)
    first_inside = np.searchsorted(positions, start)
    for preceding_count in range(probe_count + 1):
        first = (first_inside - preceding_count).clip(0, len(positions) - probe_count)
        min_flank = np.minimum(
            min_flank, np.maximum(start - positions[first], positions[first + probe_count - 1] + 1 - end)
        )
    return min_flank.clip(min=0)


def _get_probe_positions(profiles: pd.DataFrame) -> dict[str, np.ndarray]:
    """Sorted positions by chromosome. Segments do not list their probes, so those are interpolated."""
    if not is_segment_table(profiles):
        return {chrom: np.sort(starts.to_numpy(np.int64)) for chrom, starts in profiles.groupby("chrom")["start"]}
    with_counts = profiles[profiles["n_probes"] > 0]
    if with_counts.empty:
        raise InputError(
            "The adaptive window needs probes, or segments with their numbers of probes, and these segments have "
            'none. Use `window="paper"` or `window="gene"`.'
        )
    return {chrom: _interpolate_probe_positions(rows) for chrom, rows in with_counts.groupby("chrom")}


def _interpolate_probe_positions(segments: pd.DataFrame) -> np.ndarray:
    """Positions that follow the probes per base of one chromosome's segments, averaged over samples."""
    density = (segments["n_probes"] / (segments["end"] - segments["start"])).to_numpy()
    edges, edge_index = np.unique(np.concatenate([segments["start"], segments["end"]]), return_inverse=True)
    total, depth = (
        np.cumsum(np.bincount(edge_index, np.concatenate([step, -step])))[:-1]
        for step in (density, np.ones(len(density)))
    )
    preceding_count = np.concatenate([[0], np.cumsum(total.clip(min=0) / np.maximum(depth, 1) * np.diff(edges))])
    return np.asarray(np.interp(np.arange(0.5, preceding_count[-1]), preceding_count, edges).astype(np.int64))
