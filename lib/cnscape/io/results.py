"""Read cnscape's own results: tables of regions, and whole result directories."""

import json
from collections.abc import Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.io.matrix_rows import iterate_tables, read_labelled_rows
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.result_tables import (
    LOCUS_COLUMNS,
    convert_to_zero_based,
    open_interval_table,
    parse_columns,
    validate_positions,
)
from cnscape.io.summary import SUMMARY, read_summary
from cnscape.io.tables.text import read_table
from cnscape.io.tables.unpack import InputFile
from cnscape.io.tracks import read_track
from cnscape.results.stored import LazyTables, StoredResult

ARM_COLUMNS = ("arm", "chrom", "start", "end", "gain_frequency", "gain_q", "loss_frequency", "loss_q")
_MATRICES = ("calls", "cnar", "gene_calls", "arm_loh", "region_loh", "gene_loh", "cn48")
_POSITIONS = ("start", "end", "peak_start", "peak_end")
_MEASURES = ("prevalence", "amplitude", "q", "score", "entropy", "probe_prevalence", "qq_amplitude")
_REGION_COLUMNS = ("region", "direction", "class", "evidence", "cytoband", "genes", *_POSITIONS, *_MEASURES)


def read_regions(path: str | Path, genome: Genome | None = None) -> pd.DataFrame:
    """A table of regions with all its columns, in the file's order. Only ``chrom start end`` are required."""
    reject_other_outputs(path, "regions")
    table = open_interval_table(Path(path))
    names = {table.require_column(name): name for name in LOCUS_COLUMNS}
    names |= {heading: name for name in _REGION_COLUMNS if (heading := table.find_column(name))}
    regions = parse_columns(table, {heading: names.get(heading, heading) for heading in table.names})
    for heading, name in names.items():
        if name in _POSITIONS:
            positions = table.read_numbers(heading, whole=True)
            table.refuse_rows(positions.isna(), f"the value in column '{heading}' is missing.")
            regions[name] = positions.astype(int)
        elif name in _MEASURES and not pd.api.types.is_numeric_dtype(regions[name]):
            table.read_numbers(heading)  # Raises the error that names the cell.
    regions = validate_positions(regions, table, genome)
    if "direction" in regions:
        regions["direction"] = regions["direction"].astype(str).str.lower()
        table.refuse_rows(~regions["direction"].isin(["gain", "loss"]), "the direction must be gain or loss.")
    if "class" in regions:
        regions["class"] = regions["class"].str.lower()
    if "region" in regions:
        is_unnamed = regions["region"].duplicated() | regions["region"].isna()
        table.refuse_rows(is_unnamed, "the region's name is missing or was used above. Give each its own.")
    return regions.reset_index(drop=True)


def detect_region_method(regions: pd.DataFrame) -> str:
    """The name of the method whose layout a table of regions has. The default method stands for any other layout."""
    return "published" if "qq_amplitude" in regions else "calibrated"


def read_stored_result(directory: str | Path) -> StoredResult:
    """The typed summary and the tables of a result directory. A matrix is indexed by its first column."""
    directory = Path(directory)
    tables = LazyTables({path.stem: partial(_read_result_table, path) for path in sorted(directory.glob("*.tsv"))})
    return StoredResult(name=str(directory), directory=directory, summary=read_summary(directory), tables=tables)


def read_results(directory: str | Path) -> tuple[dict[str, Any], Mapping[str, pd.DataFrame]]:
    """The content of a result directory's ``summary.json``, and its tables by file stem."""
    tables = read_stored_result(directory).tables
    return json.loads(Path(directory, SUMMARY).read_bytes()), tables


def _read_result_table(path: Path) -> pd.DataFrame:
    if path.stem == "entropy":
        return read_track(path).table
    if path.stem in _MATRICES:
        table = next(tables := iterate_tables(InputFile(path)))
        if len(table.names) < 2:
            raise InputError(f"{path} has no sample columns. Give the file as cnscape wrote it.")
        labels, values = read_labelled_rows(chain([table], tables), 0, range(1, len(table.names)))
        return pd.DataFrame(values, pd.Index(labels, name=table.names[0]), table.names[1:], copy=False)
    table = read_table(path)
    if tuple(table.names[: len(ARM_COLUMNS)]) == ARM_COLUMNS:
        frame = table.read_columns(text=[0, 1], numbers=range(2, len(table.names))).astype({"start": int, "end": int})
    else:
        frame = parse_columns(table, {name: name for name in table.names})
    return convert_to_zero_based(frame).reset_index(drop=True)
