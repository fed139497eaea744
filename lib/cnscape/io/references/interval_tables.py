"""Parse tables of genomic intervals, in UCSC's layouts or under a header."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.build_check import check_reference, describe_genome
from cnscape.genome.chromosomes import is_main_chromosome, normalise_name, normalise_names, sort_chromosomes
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.tables.cells import is_number
from cnscape.io.tables.table import Column, Table, normalise_heading

_CHROM = ("chrom", "chr", "chromosome", "Chromosome/scaffold name", "chromosome_name", "seqnames", "contig")
_ZERO_BASED = ("chromStart", "txStart")
_START = (*_ZERO_BASED, "start", "Gene start (bp)", "start_position", "outer_start", "Transcript start (bp)")
_END = ("chromEnd", "txEnd", "end", "stop", "Gene end (bp)", "end_position", "outer_end", "Transcript end (bp)")
_MAX_REVERSED_FRACTION = 0.001


@dataclass(frozen=True)
class ColumnLayout:
    """The position columns of a table, and its further text and integer columns by output name."""

    name: str
    chrom: Column
    start: Column
    end: Column
    one_based: bool = False
    text: Mapping[str, Column | None] = field(default_factory=dict)
    integers: Mapping[str, Column | None] = field(default_factory=dict)


def is_interval_header(cells: list[str]) -> bool:
    """Whether a row names a start and an end."""
    keys = set(map(normalise_heading, cells))
    return all(keys.intersection(map(normalise_heading, aliases)) for aliases in (_START, _END))


def make_header_layout(
    table: Table, *, text: Mapping[str, Column | None], integers: Mapping[str, Column | None] | None = None
) -> ColumnLayout:
    """The layout of a table with a header: 1-based, unless it has UCSC's headings or is named as a BED file."""
    one_based = not (table.find_column(*_ZERO_BASED) or table.source.lower().removesuffix(".gz").endswith(".bed"))
    chrom, start, end = (table.require_column(*aliases) for aliases in (_CHROM, _START, _END))
    return ColumnLayout(f"a {int(one_based)}-based table", chrom, start, end, one_based, text, integers or {})


def count_filled_columns(table: Table) -> int:
    """The number of columns, without those at the end that are empty in the first rows."""
    return max((index + 1 for index in range(len(table.names)) if any(table.peek_column(index))), default=0)


def has_positions_at(row: list[str], index: int) -> bool:
    """Whether a start and an end can stand at ``index``."""
    return len(row) > index + 1 and all(map(is_number, row[index : index + 2]))


def find_bed_offset(row: list[str]) -> int | None:
    """The chromosome's column index in a row like BED: 0, or 1 after UCSC's ``bin``. None for any other row."""
    if has_positions_at(row, 1):
        return 0
    return 1 if has_positions_at(row, 2) else None


def read_intervals(table: Table, layout: ColumnLayout) -> pd.DataFrame:
    """``chrom start end``, 0-based, and those of the layout's further columns that the table has, indexed by line."""
    text = {name: column for name, column in {"chrom": layout.chrom, **layout.text}.items() if column is not None}
    integers = {
        name: column
        for name, column in {"start": layout.start, "end": layout.end, **layout.integers}.items()
        if column is not None
    }
    rows = table.read_columns(text=text.values(), whole=integers.values()).set_axis([*text, *integers], axis=1)
    return validate_positions(rows, table, one_based=layout.one_based)


def validate_positions(rows: pd.DataFrame, table: Table, *, one_based: bool) -> pd.DataFrame:
    """Integer 0-based positions. A rare reversed row, as catalogues have, is left for ``restrict_to_genome``."""
    positions = rows[["start", "end"]]
    is_invalid = ~((positions >= 0) & (positions < 1e12) & (positions % 1 == 0)).all(axis=1)
    table.refuse_rows(is_invalid, "the start or the end is missing or is no whole position. Correct or remove the row.")
    is_reversed = rows["end"] < rows["start"]
    if is_reversed.mean() > _MAX_REVERSED_FRACTION:
        start, end = positions.loc[is_reversed.idxmax()]
        raise table.create_error(
            is_reversed.idxmax(), f"end {end:.0f} is before start {start:.0f}. Check the column order."
        )
    start = rows["start"].astype("int64")
    return rows.assign(start=(start - one_based).clip(lower=0), end=rows["end"].astype("int64"))


def infer_contigs(rows: pd.DataFrame) -> Genome:
    """A placeholder genome for when no genome is known: the rows' main chromosomes, without lengths."""
    names = filter(is_main_chromosome, map(normalise_name, rows["chrom"].unique()))
    return Genome("custom", dict.fromkeys(sort_chromosomes(names), 0))


def restrict_to_genome(rows: pd.DataFrame, genome: Genome, source: str) -> tuple[pd.DataFrame, str]:
    """The rows that cover a base of the genome, and a sentence on the others (empty if there are none)."""
    if rows.empty:
        raise InputError(f"{source} has no rows to use. Check that it is the right file and that it was copied whole.")
    named = rows.assign(chrom=normalise_names(rows["chrom"], genome))
    is_known = named["chrom"].isin(genome.lengths)
    if not is_known.any():
        raise InputError(
            f"{source}: none of its chromosomes (such as '{rows['chrom'].iloc[0]}') is in {describe_genome(genome)}. "
            "Check the species and the chromosome column."
        )
    kept = is_known & (named["end"] > named["start"])
    if not kept.any():
        raise InputError(f"{source}: no row covers a base, since each ends where it starts. Check the end positions.")
    counts = {"on other contigs": (~is_known).sum(), "without length": (is_known & ~kept).sum()}
    dropped = " and ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
    return named[kept], f"Rows left out: {dropped}." if dropped else ""


def check_build(rows: pd.DataFrame, genome: Genome, source: str) -> str:
    """``check_reference`` with the built-in builds as the alternatives."""
    return check_reference(rows, genome, [load_builtin_genome(build) for build in BUILDS], source=source)


def join_sentences(*parts: str) -> str:
    """One note from the parts that are not empty."""
    return " ".join(filter(None, parts))
