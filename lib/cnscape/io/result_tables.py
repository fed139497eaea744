"""Parse the columns of cnscape's own tables. Intervals become 0-based here."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import normalise_names
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.io.tables.text import read_table
from cnscape.io.write import MISSING, START_COLUMNS

LOCUS_COLUMNS = ("chrom", "start", "end")
# Identifiers that may look like numbers: sample 002, chromosome 7, cytoband 1e10.
_TEXT_COLUMNS = {
    "sample", "patient", "tumour", "normal", "gene", "genes", "fragile_gene", "gene_set", "feature", "region", "arm",
    "chrom", "cytoband", "group", "reason", "class", "evidence", "name",
}  # fmt: skip


def open_interval_table(path: Path) -> Table:
    """A table whose header has ``chrom start end``."""
    return read_table(path, is_header=lambda cells: set(LOCUS_COLUMNS) <= set(map(normalise_heading, cells)))


def parse_columns(table: Table, names: Mapping[str, str]) -> pd.DataFrame:
    """The columns by heading under their ``names``: numeric or boolean where every cell is, else text."""
    return pd.DataFrame({name: _parse_column(table, heading, name) for heading, name in names.items()})


def validate_positions(frame: pd.DataFrame, table: Table, genome: Genome | None) -> pd.DataFrame:
    """Check ``chrom start end``, and convert them to the library's convention."""
    table.refuse_rows(frame[["start", "end"]].isna().any(axis=1), "the start or the end is missing.")
    table.refuse_rows(frame["end"] < frame["start"], "the end is before the start. Check the column order.")
    frame = frame.assign(chrom=normalise_names(frame["chrom"], genome)).astype({"start": int, "end": int})
    if genome:
        # A fixed-width bin may end beyond its chromosome, but none starts there.
        is_outside = ~(frame["start"] <= frame["chrom"].map(genome.lengths))
        table.refuse_rows(is_outside, f"this position is not in the genome ({genome.name}). Check the build.")
    return convert_to_zero_based(frame)


def convert_to_zero_based(frame: pd.DataFrame) -> pd.DataFrame:
    """Subtract 1 from the start columns."""
    return frame.assign(**{name: (frame[name] - 1).clip(lower=0) for name in START_COLUMNS if name in frame})


def _parse_column(table: Table, heading: str, name: str) -> pd.Series:
    text = table.read_text(heading)
    cells = text.mask(text.isin([MISSING, ""]))
    if name in _TEXT_COLUMNS or name.startswith("sample_"):
        return text if name in ("sample", "patient") else cells
    if cells.count() and cells.dropna().isin(["yes", "no"]).all():
        return (cells == "yes").astype("boolean").mask(cells.isna()) if cells.hasnans else cells == "yes"
    with suppress(ValueError):
        return pd.to_numeric(cells)
    with suppress(InputError):
        return table.read_numbers(heading)  # Decimal commas.
    return cells
