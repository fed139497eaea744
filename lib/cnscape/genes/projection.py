"""Copy number projected onto genes (CNAR), in the shape of an expression matrix."""

import numpy as np
import pandas as pd

from cnscape.genes.windows import ProjectionSettings, compute_gene_windows
from cnscape.genome.intervals import merge, overlap_pairs
from cnscape.genome.validation import validate_intervals
from cnscape.profiles.values import POSITION_COLUMNS, is_segment_table, select_extreme, summarise_intervals

_CELLS_PER_BLOCK = 4_000_000


def project(
    profiles: pd.DataFrame,
    genes: pd.DataFrame,
    *,
    window: str = "paper",
    summary: str = "mean",
    flank_bp: int | None = None,
    min_probes: int | None = None,
) -> pd.DataFrame:
    """One log2 ratio for each gene and sample.

    Parameters
    ----------
    profiles
        Segments, which count by their length in the window, or probes, which count if they overlap it.
    genes
        ``gene chrom start end strand``.
    window, summary, flank_bp, min_probes
        See ``genes.windows.ProjectionSettings``. Only the adaptive window uses ``min_probes``.

    Returns
    -------
    Genes by samples (sorted), as float32. NaN where the window holds no data.
    """
    settings = ProjectionSettings(window, summary, flank_bp, min_probes if window == "adaptive" else None)
    validate_intervals(profiles, parameter="profiles")
    validate_intervals(genes, parameter="genes", columns=["gene", "strand"] if window == "paper" else ["gene"])
    windows = compute_gene_windows(genes, profiles, settings)
    if is_segment_table(profiles):
        return summarise_intervals(profiles, windows, summary=summary, dtype=np.float32)
    return _project_probes(profiles, windows, summary)


def count_unmeasured_genes(profiles: pd.DataFrame, genes: pd.DataFrame, settings: ProjectionSettings) -> int:
    """The number of rows that ``project`` would leave NaN in every sample."""
    windows = compute_gene_windows(genes, profiles, settings)
    if not is_segment_table(profiles):
        profiles = profiles[profiles.drop(columns=POSITION_COLUMNS).notna().any(axis=1)]
    return len(genes) - len(np.unique(overlap_pairs(windows, merge(profiles[POSITION_COLUMNS]))[0]))


def find_breakpoints(segments: pd.DataFrame, genes: pd.DataFrame, thresholds: pd.DataFrame) -> pd.DataFrame:
    """Steps inside a gene's body, where one value cannot describe the gene.

    A step counts if it is at least the sample's shallow gain threshold, and both segments reach into the gene.

    Returns
    -------
    ``gene sample chrom start end log2_before log2_after``, in the order of ``genes``. The step lies between
    ``start``, the last base of one segment, and ``end``, the first base of the next.
    """
    before, after = segments.iloc[:-1].reset_index(drop=True), segments.iloc[1:].reset_index(drop=True)
    is_large = (after["log2"] - before["log2"]).abs().round(9) >= before["sample"].map(thresholds["gain"])
    is_breakpoint = is_large & (before["sample"] == after["sample"]) & (before["chrom"] == after["chrom"])
    steps = before[["sample", "chrom"]].assign(
        start=before["end"] - 1, end=after["start"] + 1, log2_before=before["log2"], log2_after=after["log2"]
    )[is_breakpoint]
    gene, step = overlap_pairs(genes, steps)
    inside = genes["start"].to_numpy()[gene] <= steps["start"].to_numpy()[step]
    inside &= genes["end"].to_numpy()[gene] >= steps["end"].to_numpy()[step]
    breakpoints = steps.iloc[step[inside]].reset_index(drop=True)
    breakpoints.insert(0, "gene", genes["gene"].array[gene[inside]])
    return breakpoints


def _project_probes(probes: pd.DataFrame, windows: pd.DataFrame, summary: str) -> pd.DataFrame:
    """Windows that hold equally many probes are summarised together, as one three-dimensional array."""
    samples = probes.columns.drop(POSITION_COLUMNS).sort_values()
    values = np.ascontiguousarray(probes[samples].to_numpy())
    window, probe = overlap_pairs(windows, probes)
    counts = np.bincount(window, minlength=len(windows))
    offsets = np.cumsum(counts) - counts
    matrix = np.full((len(windows), len(samples)), np.nan, np.float32)
    for count in np.unique(counts[counts > 0]):
        window_rows = np.flatnonzero(counts == count)
        for rows in np.array_split(window_rows, 1 + len(window_rows) * count * len(samples) // _CELLS_PER_BLOCK):
            matrix[rows] = _summarise_probes(values[probe[offsets[rows] + np.arange(count)[:, None]]], summary)
    return pd.DataFrame(matrix, index=windows.index, columns=samples, copy=False)


def _summarise_probes(values: np.ndarray, summary: str) -> np.ndarray:
    """Reduce the first axis, ignoring NaN."""
    if summary == "extreme":
        return select_extreme(np.fmin.reduce(values), np.fmax.reduce(values))
    measured_count = (~np.isnan(values)).sum(axis=0)
    if summary == "mean":
        return np.asarray(np.nansum(values, axis=0, dtype=float) / np.where(measured_count, measured_count, np.nan))
    middle = np.stack([(measured_count - 1) // 2, measured_count // 2])  # NaN sorts last.
    return np.take_along_axis(np.sort(values, axis=0), middle, axis=0).mean(axis=0)
