"""Allele-specific copy numbers: the columns ``major_cn`` and ``minor_cn`` of segments."""

from collections.abc import Mapping

import numpy as np

from cnscape.genome.chromosomes import normalise_name
from cnscape.genome.intervals import encode_positions
from cnscape.io.copy_number.dialects import Dialect
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.tables.table import Table
from cnscape.profiles.cohort import ALLELE_COLUMNS


def find_allele_columns(table: Table, dialect: Dialect, value: str) -> dict[str, str]:
    """Return the headings from which the alleles follow, by their meaning; empty if the table gives no alleles."""
    if dialect.clones:
        clones = [clone for clone in dialect.clones if all(map(table.find_column, clone))]
        return {f"{name}{i}": table.require_column(heading) for i, clone in enumerate(clones)
                for name, heading in zip(("major", "minor", "fraction"), clone, strict=True)}  # fmt: skip
    headings = {
        "major": table.find_column(*dialect.major),
        "minor": table.find_column(*dialect.minor),
        "baf": table.find_column(*dialect.baf),
        "total": table.find_column(*dialect.total) or (value if dialect.scale == "copies" else None),
    }
    for pair in (("major", "minor"), ("total", "minor"), ("total", "baf")):
        if len(found := {name: heading for name in pair if (heading := headings[name])}) == 2:
            return found
    return {}


def compute_alleles(columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return ``major_cn`` and ``minor_cn`` from the columns of ``find_allele_columns``; both NaN if one is unknown.

    A subclonal segment has the alleles of its larger clone.
    """
    if "fraction0" in columns:
        is_second = columns.get("fraction1", np.nan) > columns["fraction0"]
        first, second = (
            np.where(is_second, columns.get(f"{n}1", np.nan), columns[f"{n}0"]) for n in ("major", "minor")
        )
    elif "baf" in columns:
        first = np.where(columns["baf"] >= 0.5, columns["baf"].clip(max=1), np.nan) * columns["total"]
        second = columns["total"] - first
    else:
        second = columns["minor"]
        first = columns["major"] if "major" in columns else columns["total"] - second
    # PURPLE's estimates near 0 can be negative; -1 and lower are codes for a missing value.
    pair = np.where((np.minimum(first, second) > -1) & np.isfinite(first + second), [first, second], np.nan).clip(min=0)
    return {"major_cn": pair.max(axis=0).round(4), "minor_cn": pair.min(axis=0).round(4)}


def compute_total_copies(columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """Return the sum of the two alleles, averaged over the clones by their fractions if there are several."""
    if "fraction0" not in columns:
        return np.asarray(columns["major"] + columns["minor"])
    clones = [(columns[f"major{i}"] + columns[f"minor{i}"]) * columns[f"fraction{i}"] for i in range(len(columns) // 3)]
    return np.asarray(clones[0] + np.nansum(clones[1:], axis=0))


def transfer_alleles(source: Measurements, target: Measurements) -> None:
    """Give each segment of ``target`` the alleles of the last segment of ``source`` that overlaps it."""
    if "minor_cn" not in source.rows or not len(source.values):
        return
    indices = {normalise_name(chrom): index for index, chrom in enumerate(target.chroms)}
    codes = np.array([indices.get(normalise_name(chrom), -1) for chrom in source.chroms])
    starts, ends = (encode_positions(codes[source.rows["chrom"]], source.rows[edge]) for edge in ("start", "end"))
    target_starts, target_ends = (encode_positions(target.rows["chrom"], target.rows[key]) for key in ("start", "end"))
    order = np.argsort(starts)
    index = np.searchsorted(starts[order], target_ends) - 1
    overlaps = (index >= 0) & (ends[order[index]] > target_starts)
    target.rows |= {name: np.where(overlaps, source.rows[name][order[index]], np.nan) for name in ALLELE_COLUMNS}
