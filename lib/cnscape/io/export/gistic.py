"""GISTIC2's output files, in the layouts that its source writes and maftools' ``readGistic`` reads."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.genome.build import BUILDS
from cnscape.genome.intervals import overlap_pairs
from cnscape.io.export.source import (
    ExportSource,
    merge_equal_rows,
    split_region_genes,
    write_labelled_matrix,
    write_lines,
)
from cnscape.io.write import MISSING, write_table
from cnscape.profiles.values import summarise_intervals

_KINDS = {"gain": ("Amplification", "Amp"), "loss": ("Deletion", "Del")}
_LESION_COLUMNS = [
    "Unique Name", "Descriptor", "Wide Peak Limits", "Peak Limits", "Region Limits", "q values",
    "Residual q values after removing segments shared with higher peaks", "Broad or Focal", "Amplitude Threshold",
]  # fmt: skip
_MIN_Q = 1e-300


def write_gistic(source: ExportSource, directory: Path, *, confidence: float) -> None:
    """Write the files. The regions need ``q``; ``confidence`` is that of their bounds, from 0 to 1."""
    suffix = f"conf_{round(100 * confidence)}.txt"
    write_lines(_format_lesions(source), directory / f"all_lesions.{suffix}")
    for direction, (_, short) in _KINDS.items():
        write_lines(_format_peak_genes(source, direction), directory / f"{short.lower()}_genes.{suffix}")
    write_table(pd.concat(_build_score_table(source, direction) for direction in _KINDS), directory / "scores.gistic")
    _write_genes(source, directory)
    _write_arms(source, directory)


def convert_to_copy_change[Values: (pd.DataFrame, np.ndarray)](log2: Values) -> Values:
    """GISTIC2's unit: copies gained or lost, as if every tumour were pure and diploid."""
    change: Values = 2 ** (log2 + 1) - 2
    return change


def _format_row(cells: Iterable[object]) -> str:
    """GISTIC2 ends these lines with a tab, and scripts written for it drop the last column."""
    return "".join(f"{cell}\t" for cell in cells)


def _format_limits(intervals: pd.DataFrame) -> list[str]:
    return [f"chr{row.chrom}:{row.start + 1}-{row.end}" for row in intervals.itertuples()]


def _format_probe_limits(intervals: pd.DataFrame, track: pd.DataFrame) -> list[str]:
    """There are no probes here, so the numbers count the rows of the scanned track."""
    i, j = overlap_pairs(intervals, track)
    rows = pd.Series(j + 1).groupby(i).agg(["min", "max"]).reindex(range(len(intervals)), fill_value=0).to_numpy()
    return [
        f"{limits}(probes {low}:{high})" for limits, (low, high) in zip(_format_limits(intervals), rows, strict=True)
    ]


def _format_lesions(source: ExportSource) -> Iterator[str]:
    samples = source.thresholds.index
    yield _format_row([*_LESION_COLUMNS, *samples])
    calls, changes = [], []
    for direction, (kind, _) in _KINDS.items():
        is_selected = source.run.regions["direction"] == direction
        regions, peaks = source.run.regions[is_selected], source.peaks[is_selected]
        if regions.empty:
            continue
        wide, narrow = (_format_probe_limits(intervals, source.track) for intervals in (regions, peaks))
        levels = source.run.calls.loc[regions["region"], samples].abs().to_numpy()
        extremes = summarise_intervals(
            source.run.called_segments, peaks, summary="max" if direction == "gain" else "min", samples=samples
        )
        rule = _format_thresholds(source.thresholds, direction)
        for index, (band, q, change) in enumerate(
            zip(peaks["band"], regions["q"], convert_to_copy_change(extremes).values, strict=True)
        ):
            name = f"{kind} Peak {index + 1:{min(len(str(len(regions))), 2)}}"
            locus = [band, wide[index], narrow[index], wide[index], f"{q:.5g}", f"{q:.5g}", ""]
            calls.append(_format_row([name, *locus, rule, *_format_values(levels[index])]))
            changes.append(
                _format_row([f"{name} - CN values", *locus, "Actual Copy Change Given", *_format_values(change)])
            )
    yield from calls + changes


def _format_values(values: np.ndarray) -> list[str]:
    return [MISSING if np.isnan(value) else f"{value:.5g}" for value in values]


def _format_thresholds(thresholds: pd.DataFrame, direction: str) -> str:
    limits = convert_to_copy_change(thresholds[["gain", "high_gain"] if direction == "gain" else ["loss", "deep_loss"]])
    if len(limits.drop_duplicates()) > 1:
        return "0: none; 1: shallow; 2: deep (thresholds by sample)"
    shallow, deep = limits.iloc[0]
    within, beyond = "<>" if direction == "gain" else "><"
    return f"0: t{within}{shallow:.3g}; 1: {shallow:.3g}{within}t{within} {deep:.3g}; 2: t{beyond}{deep:.3g}"


def _format_peak_genes(source: ExportSource, direction: str) -> Iterator[str]:
    is_selected = source.run.regions["direction"] == direction
    regions = source.run.regions[is_selected]
    q = [f"{value:.5g}" for value in regions["q"]]
    columns = [["cytoband", "q value", "residual q value", "wide peak boundaries", "genes in wide peak"]]
    for band, value, limits, genes in zip(
        source.peaks.loc[is_selected, "band"], q, _format_limits(regions), split_region_genes(regions), strict=True
    ):
        columns.append([band, value, value, limits, *genes])
    if regions.empty:
        columns.append([""])  # maftools fails on a file that has only the column of labels.
    return map(_format_row, zip_longest(*columns, fillvalue=""))


def _build_score_table(source: ExportSource, direction: str) -> pd.DataFrame:
    """Only regions have a q-value, so the significance is 0 between them."""
    track, regions = source.track, source.run.regions[source.run.regions["direction"] == direction]
    i, j = overlap_pairs(regions, track)
    significance = np.zeros(len(track))
    np.maximum.at(significance, j, -np.log10(regions["q"].to_numpy(float).clip(_MIN_Q))[i])
    columns = {
        "-log10(q-value)": significance, "G-score": track[direction],
        "average amplitude": track[f"{direction}_amplitude"], "frequency": track[f"{direction}_frequency"],
    }  # fmt: skip
    rows = merge_equal_rows(track[["chrom", "start", "end"]].assign(**columns).dropna().round(6))
    chrom = rows["chrom"].replace({"X": "23"}) if source.genome.name in BUILDS else rows["chrom"]
    locus = {"Type": _KINDS[direction][1], "Chromosome": chrom, "Start": rows["start"] + 1, "End": rows["end"]}
    return pd.DataFrame(locus).join(rows[list(columns)])


def _write_genes(source: ExportSource, directory: Path) -> None:
    log2, calls = source.run.tables["cnar"], source.run.tables["gene_calls"]
    # Entrez ids are not known here. Negative numbers keep the column unique and cannot be mistaken for them.
    ids, bands = range(-1, -1 - len(log2), -1), source.get_gene_bands(log2.index)
    labels = {"Gene Symbol": log2.index, "Gene ID": ids, "Cytoband": bands}
    write_labelled_matrix(log2, labels, directory / "all_data_by_genes.txt", decimals=3, convert=convert_to_copy_change)
    labels = {"Gene Symbol": log2.index, "Locus ID": ids, "Cytoband": bands}
    write_labelled_matrix(calls.reindex(log2.index), labels, directory / "all_thresholded.by_genes.txt", decimals=0)
    cutoffs = convert_to_copy_change(source.thresholds)
    shallow = cutoffs[["gain", "loss"]].abs().median()
    write_lines(
        [
            f"# Using amp_thresh={shallow['gain']:.2f}, del_thresh={shallow['loss']:.2f}",
            "Sample\tLow\tHigh",
            *(f"{row.Index}\t{row.deep_loss:f}\t{row.high_gain:f}" for row in cutoffs.itertuples()),
        ],
        directory / "sample_cutoffs.txt",
    )


def _write_arms(source: ExportSource, directory: Path) -> None:
    arms = source.run.tables["arms"]
    arms = arms[arms["arm"].isin(source.genome.list_arms()["arm"])].reset_index(drop=True)
    columns = {"Arm": arms["arm"], "# Genes": MISSING}
    if source.run.genes is not None:
        columns["# Genes"] = np.bincount(overlap_pairs(arms, source.run.genes)[0], minlength=len(arms))
    for direction, other in (("gain", "loss"), ("loss", "gain")):
        kind, frequency = _KINDS[direction][1], arms[f"{direction}_frequency"]
        columns |= {
            f"{kind} frequency": frequency,
            f"{kind} frequency score": frequency / (1 - arms[f"{other}_frequency"]),  # Of tumours without the reverse.
            f"{kind} z-score": MISSING,
            f"{kind} q-value": arms[f"{direction}_q"],
        }
    write_table(pd.DataFrame(columns), directory / "broad_significance_results.txt")
    medians = summarise_intervals(
        source.run.called_segments, arms[["chrom", "start", "end"]], summary="median", samples=source.thresholds.index
    )
    write_labelled_matrix(
        convert_to_copy_change(medians),
        {"Chromosome Arm": arms["arm"]},
        directory / "broad_values_by_arm.txt",
        decimals=3,
    )
