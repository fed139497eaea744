"""Detection of a table's dialect and of the role of each column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.copy_number import dialects, gdc
from cnscape.io.copy_number.dialects import DIALECTS, FACTS, HEADINGS, Dialect
from cnscape.io.limits import validate_size
from cnscape.io.tables.cells import MISSING, is_number
from cnscape.io.tables.header import IsHeader
from cnscape.io.tables.table import Table, normalise_heading

ROLES = (*HEADINGS, "value")
_KEYS = {role: {normalise_heading(name) for name in names} for role, names in HEADINGS.items()}
MAX_BIN_BP = 5_000_000
LOCUS = r"(\w+):\s*(\d[\d,]*)\s*[-–]\s*(\d[\d,]*)"
_ANNOTATIONS = {normalise_heading(name) for name in dialects.PROBE_ANNOTATIONS}
_FACT_KEYS = {normalise_heading(name) for names in FACTS.values() for name in names}
_GENERIC_KEYS = {normalise_heading(name) for name in dialects.GENERIC_VALUES}
_SHEET_KEYS = {normalise_heading(name) for name in gdc.SHEET_COLUMNS}
_COLUMNS_HINT = 'Name them, as in `columns="sample=ID,chrom=Chr,start=From,end=To,value=Mean"`.'


class NotCopyNumberError(InputError):
    """The file is in no known layout."""


class MarkerFileError(NotCopyNumberError):
    """The file is GISTIC2's list of markers, which often accompanies a segment file."""


@dataclass(frozen=True)
class Layout:
    """``columns`` holds the heading for each role that the table has; ``values`` has several where each is a sample."""

    dialect: Dialect
    columns: dict[str, str]
    values: list[str]
    wide: bool = False


def parse_columns(text: str) -> dict[str, str]:
    """Parse roles and their columns from text such as ``chrom=Chr,value=6``."""
    overrides = {}
    for pair in text.split(","):
        role, _, column = (part.strip() for part in pair.partition("="))
        if role.lower() not in ROLES or not column:
            raise InputError(f"`columns`: '{pair}' is not ROLE=COLUMN with a role from {', '.join(ROLES)}.")
        overrides[role.lower()] = column
    return overrides


def make_header_predicate(overrides: Mapping[str, str]) -> IsHeader:
    """Return a predicate for the header of a copy-number table, given the user's column ``overrides``."""
    named = {normalise_heading(column) for column in overrides.values() if not column.isdecimal()}

    def is_header(cells: list[str]) -> bool:
        keys = {normalise_heading(cell) for cell in cells}
        if keys >= _SHEET_KEYS:
            return True
        if (
            (keys & _KEYS["chrom"] and keys & _KEYS["start"])
            or (keys & _KEYS["locus"] and len(keys) > 2)
            or (named and named <= keys)
        ):
            return True
        return len(cells) - cells.count("") >= 4 and not any(map(is_number, cells)) and not named and bool(overrides)

    return is_header


def has_known_header(head: bytes) -> bool:
    """Return whether a line at the start of a file is the header of a copy-number table."""
    lines = head[:20_000].decode(errors="replace").splitlines()
    return any(map(make_header_predicate({}), (re.split(r"[\t,;]", line) for line in lines)))


def find_layout(table: Table, overrides: Mapping[str, str]) -> Layout:
    """Detect the layout of ``table``. ``overrides`` maps roles to headings or column numbers."""
    validate_size(table.source, len(table.names) - len(dialects.PROBE_ANNOTATIONS), limits.MAX_SAMPLES, "samples")
    named = {role: _resolve_column(table, column) for role, column in overrides.items()}
    if not table.has_header and not {"chrom", "start", "value"} <= named.keys():
        layout = _infer_layout_from_order(table)
        values = [named.pop("value")] if "value" in named else layout.values
        return Layout(layout.dialect, layout.columns | named, values)
    detected = {role: table.find_column(*names) for role, names in HEADINGS.items()}
    columns = {role: name for role, name in detected.items() if name and name not in named.values()} | named
    value = columns.pop("value", None)
    locus = columns.pop("locus", None)
    if locus and ("locus" in named or ("start" not in columns and _is_locus_column(table, locus))):
        columns = {role: columns[role] for role in ("sample", "probes") if role in columns} | {"locus": locus}
    if "sample" in columns and "sample" not in named and _is_probe_id_column(table, columns):
        del columns["sample"]
    has_position = {"chrom", "start"} <= columns.keys() or "locus" in columns
    if has_position and "sample" not in columns and _is_first_column_sample(table, columns, value):
        columns["sample"] = table.names[0]
    for dialect in DIALECTS:
        values = _find_value_columns(table, dialect)
        if dialect.suffix and columns.keys() & {"sample", "probes"}:
            continue
        if values and all(map(table.find_column, dialect.required)) and has_position:
            if value not in (None, *values):
                dialect = replace(dialect, scale=None, sums_alleles=False, hmm_states=False, suffix=None)
            if "sample" not in named and (sample := table.find_column(*dialect.sample)):
                columns["sample"] = sample
            return _validate_layout(table, Layout(dialect, columns, [value] if value else values, bool(dialect.suffix)))
    if has_position and value:
        return _validate_layout(table, Layout(dialects.TABLE, columns, [value]))
    if has_position:
        return _infer_layout_from_content(table, columns)
    raise NotCopyNumberError(
        f"{table.source}: no chromosome and position among its columns ({table.format_names()}). {_COLUMNS_HINT}"
    )


def is_segment_layout(table: Table, layout: Layout) -> bool:
    """Return whether the first rows show segments, by a caller's headings or by a value heading and long rows."""
    if layout.dialect.kind != "either" or layout.wide or "end" not in layout.columns:
        return layout.dialect.kind == "segments"
    starts, ends = (table.peek_column(layout.columns[role]) for role in ("start", "end"))
    lengths = [
        int(end) - int(start) for start, end in zip(starts, ends, strict=False) if start.isdecimal() and end.isdecimal()
    ]
    return table.find_column(*layout.dialect.value) is not None and max(lengths, default=0) > MAX_BIN_BP


def _resolve_column(table: Table, column: str) -> str:
    if column.isdecimal() and 1 <= int(column) <= len(table.names):
        return table.names[int(column) - 1]
    return table.require_column(column)


def _find_value_columns(table: Table, dialect: Dialect) -> list[str]:
    if dialect.suffix:
        return [name for name in table.names if name.endswith(dialect.suffix)]
    return [name] if (name := table.find_column(*dialect.value)) else []


def _validate_layout(table: Table, layout: Layout) -> Layout:
    if layout.dialect.kind == "segments" and not layout.columns.keys() & {"end", "locus"}:
        raise InputError(
            f"{table.source}: segments need an end, and its columns are {table.format_names()}. {_COLUMNS_HINT}"
        )
    if layout.wide or layout.dialect.only:
        return replace(layout, columns={role: name for role, name in layout.columns.items() if role != "sample"})
    return layout


def _is_locus_column(table: Table, heading: str) -> bool:
    """Whether a column holds loci. The first rows of an Agilent file may all be controls."""
    cells = table.peek_column(heading)
    return not cells or table.find_column("ControlType") is not None or any(re.fullmatch(LOCUS, cell) for cell in cells)


def _is_probe_id_column(table: Table, columns: Mapping[str, str]) -> bool:
    """Whether a column such as ``ID`` names each probe rather than its sample."""
    cells = table.peek_column(columns["sample"])
    if (
        normalise_heading(columns["sample"]) not in _ANNOTATIONS
        or 2 * len(set(cells)) <= len(cells)
        or "probes" in columns
    ):
        return False
    return not columns.keys() & {"end", "locus"} or (
        len(cells) >= 20 and not table.find_column(*dialects.SEGMENT_MEANS)
    )


def _is_first_column_sample(table: Table, columns: Mapping[str, str], value: str | None) -> bool:
    """Whether the first column holds the samples under a heading that is not known."""
    name, cells = table.names[0], table.peek_column(0)
    if columns.keys().isdisjoint({"end", "locus"}) or name in (value, *columns.values()):
        return False
    if _is_probe_annotation(name) or _is_numeric(cells):
        return False
    return len(cells) < 20 or 2 * len(set(cells)) <= len(cells)


def _infer_layout_from_content(table: Table, columns: dict[str, str]) -> Layout:
    """No heading names the measurement: either one column is left over, or each column is a sample."""
    assigned = set(columns.values()) | {name for name in table.names if _is_probe_annotation(name)}
    numeric = [
        name for index, name in enumerate(table.names) if name not in assigned and _is_numeric(table.peek_column(index))
    ]
    if not numeric:
        raise NotCopyNumberError(
            f"{table.source}: no column holds copy number ({table.format_names()}). {_COLUMNS_HINT}"
        )
    if not columns.keys() & {"sample", "probes"} and (
        len(numeric) > 1 or normalise_heading(numeric[0]) not in _GENERIC_KEYS
    ):
        return Layout(dialects.TABLE, columns, numeric, wide=True)
    if len(numeric) > 1:
        raise InputError(
            f"{table.source}: copy number could be in {' or '.join(numeric[:6])}. "
            f'Say which, as in `columns="value={numeric[-1]}"`.'
        )
    return Layout(dialects.TABLE, columns, numeric)


def _is_probe_annotation(name: str) -> bool:
    key = normalise_heading(name)
    return key in _ANNOTATIONS or key in _FACT_KEYS or bool(re.search(r"(?i)(^|\W|_)(baf|b allele freq)$", name))


def _infer_layout_from_order(table: Table) -> Layout:
    """Without a header, only the column orders of SEG, BED, Control-FREEC and ascatNgs are safe to assume."""
    cells = [table.peek_column(index) for index in range(min(len(table.names), 8))]
    while cells and not any(cells[-1]):
        cells.pop()
    counts = [_is_count(column) for column in cells]
    numeric = [_is_numeric(column) for column in cells]
    if len(cells) >= 5 and all(counts[1:4]) and set(cells[4]) <= {"gain", "loss", "neutral", "normal"}:
        return Layout(dialects.FREEC_CALLS, {"chrom": "1", "start": "2", "end": "3"}, ["4"])
    if (
        len(cells) == 8
        and not any(table.first_row[8:])
        and counts[0]
        and all(counts[2:])
        and set(cells[4]) <= {"0", "1", "2"}
    ):
        return Layout(dialects.ASCAT_NGS, {"chrom": "2", "start": "3", "end": "4"}, ["7"])
    if len(cells) in (5, 6) and counts[2] and counts[3] and _is_chromosome(cells[1]) and all(numeric[4:]):
        columns = {"sample": "1", "chrom": "2", "start": "3", "end": "4"}
        if len(cells) == 5:
            return Layout(dialects.SEG, columns, ["5"])
        if counts[4] or counts[5]:
            probes, value = ("5", "6") if counts[4] else ("6", "5")
            return Layout(dialects.SEG, columns | {"probes": probes}, [value])
    if 4 <= len(cells) <= 6 and _is_chromosome(cells[0]) and counts[1] and counts[2]:
        value = "4" if len(cells) == 4 else "5"
        if numeric[int(value) - 1] and (len(cells) == 4 or not numeric[3]):
            return Layout(dialects.BEDGRAPH, {"chrom": "1", "start": "2", "end": "3"}, [value])
    if len(cells) == 3 and _is_chromosome(cells[1]) and counts[2]:
        raise MarkerFileError(
            f"{table.source} lists marker positions and holds no copy number. "
            "No marker file is needed: give the segments.",
        )
    preview = ", ".join(cell[:30] for cell in table.first_row[:8])
    raise NotCopyNumberError(
        f"{table.source}, line {table.lines[0]}: '{preview}' is neither a known header nor a SEG row (sample, "
        "chromosome, start, end, probes, log2 ratio). Name the columns by heading or number, as in "
        '`columns="sample=1,chrom=2,start=3,end=4,value=6"`.'
    )


def _is_numeric(cells: list[str]) -> bool:
    """Whether most cells are numbers, so that a typing error is reported and does not hide a whole sample."""
    filled = [cell for cell in cells if cell not in MISSING]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def _is_count(cells: list[str]) -> bool:
    pattern = r"\d+([.,][05])?|[1-9]\d{0,2}([.,'’\s]\d{3})+|\d([.,]\d+)?[eE]\+?\d+"
    return all(cell in MISSING or re.fullmatch(pattern, cell) for cell in cells) and bool(set(cells) - MISSING)


def _is_chromosome(cells: list[str]) -> bool:
    return 2 * sum(is_number(cell) and len(cell.removesuffix(".0")) > 2 for cell in cells) < len(cells)
