"""Detection of the separator, the header and the columns of a text table."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.tables.cells import convert_to_tabs, detect_decimal_mark, is_number

IsHeader = Callable[[list[str]], bool]
_Rows = dict[int, list[str]]  # Cells by line index.

SAM_HEADERS = ("@HD", "@SQ", "@RG", "@PG", "@CO")  # The lines above GATK's tables.
_NOT_A_ROW = re.compile(rf'[\s,;|"]*$|"?(#|({"|".join(SAM_HEADERS)})\b)|(track|browser) \w|```'.encode())
_HEAD_ROWS = 60
_HEAD_BYTES = 2 * limits.MAX_LINE_BYTES
_NO_TABLE = "holds no table, only comments or empty rows. Check that it is the right file."


@dataclass(frozen=True)
class Header:
    """What the start of a file shows about its table."""

    separator: bytes
    decimal: str | None
    lines: list[bytes]  # The header and the lines above it, tab-separated.
    cells: list[str]  # Empty without a header.
    fields: list[int]  # The index of each column among a line's cells.
    names: list[str]  # Headings as written; an empty string for R's row names; 1, 2, … without a header.
    first_rows: list[list[str]]


def find_header(text: bytes, source: str, is_header: IsHeader | None) -> Header:
    """Return the first row that ``is_header`` accepts with any separator; by default the first complete row."""
    head = _extract_head(text)
    if not head.strip():
        raise InputError(f"{source} is empty. Check that it is the right file and that it was copied whole.")
    lines = [line for line in head.split(b"\n") if not _NOT_A_ROW.match(line)] or head.strip().split(b"\n")[-1:]
    for separator in _rank_separators(lines):
        rows = _split_rows(head, separator)
        if (top := _find_header_row(rows, is_header)) is not None:
            return _build_header(head, source, separator, rows, top, strip_header_marker(rows[top]))
    separator = next(_rank_separators(lines))
    rows = _split_rows(head, separator)
    # Without a header, #1 is a sample id; above a header it is cBioPortal metadata.
    data = {index: strip_header_marker(cells) for index, cells in rows.items() if not re.match(r"#(?!\d)", cells[0])}
    if (top := _find_header_row(data, None)) is None:
        raise InputError(f"{source} {_NO_TABLE}")
    # A row with several numbers is no title, however many of its cells are empty.
    width = len(data[top])
    top = next(i for i, cells in data.items() if i == top or (len(cells) == width and sum(map(is_number, cells)) >= 2))
    return _build_header(head, source, separator, rows, top, [])


def split_cells(line: bytes) -> list[str]:
    """Return the stripped cells of a tab-separated line."""
    return list(map(str.strip, line.decode().split("\t")))


def strip_header_marker(cells: list[str]) -> list[str]:
    """Return ``cells`` without the ``#`` that may precede a header."""
    return [cells[0].lstrip("# "), *cells[1:]]


def _count_nonempty_cells(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _rank_separators(lines: list[bytes]) -> Iterator[bytes]:
    """Yield the separators that split ``lines`` evenly, most likely first; at least one."""
    scores, text = {b"\t": sum(b"\t" in line.strip(b" ") for line in lines)}, b"\n".join(lines)
    if is_tabbed := scores[b"\t"] == len(lines):
        yield b"\t"  # It ranks first whatever the others score, and they are seldom needed.
    for separator in (b";", b",", b"|", b" "):
        rows = convert_to_tabs(text, separator).split(b"\n")
        scores[separator] = max(Counter(row.count(b"\t") for row in rows if b"\t" in row).values(), default=0)
    ranked = sorted(scores, key=lambda mark: (2 * scores[mark] < len(lines), mark == b" ", -scores[mark]))
    likely = [mark for mark in ranked if 2 * scores[mark] >= len(lines) or (scores[mark] and mark != b" ")]
    yield from (likely or [b"\t"])[is_tabbed:]


def _extract_head(text: bytes) -> bytes:
    """Return the start of ``text``, up to ``_HEAD_ROWS`` table rows."""
    stream, row_count = io.BytesIO(text), 0
    for line in islice(stream, 200_000):
        row_count += not _NOT_A_ROW.match(line)
        if row_count >= _HEAD_ROWS or stream.tell() > (_HEAD_BYTES // 16 if row_count > 2 else _HEAD_BYTES):
            break
    return text[: stream.tell()]


def _split_rows(head: bytes, separator: bytes) -> _Rows:
    rows = enumerate(map(split_cells, convert_to_tabs(head, separator).split(b"\n")))
    return {index: cells for index, cells in rows if any(cells) and cells[0] not in SAM_HEADERS}


def _find_header_row(rows: _Rows, is_header: IsHeader | None) -> int | None:
    """Return the line index of the header."""
    unmarked = {index: cells for index, cells in rows.items() if not cells[0].startswith("#")}
    counts = Counter(map(_count_nonempty_cells, list((unmarked or rows).values())[-_HEAD_ROWS // 2 :]))
    width = max(counts, key=lambda count: (counts[count] * count, count), default=0)

    def is_candidate(cells: list[str]) -> bool:
        if is_header is not None:
            return is_header(strip_header_marker(cells))
        count = _count_nonempty_cells(cells)
        return count >= max(width - 1, min(width, 2)) or (width == 2 and not cells[0] and count == 1)

    header = next((index for index, cells in unmarked.items() if is_candidate(cells)), None)
    above = [index for index in rows if index < next(iter(unmarked), index + 1)]
    marked = [i for i in above if _count_nonempty_cells(rows[i]) >= max(2, width) and is_candidate(rows[i])]
    # One marked row is a header (PURPLE, UCSC); several describe the header below them (cBioPortal).
    if marked and (header is None or (len(marked) == 1 and not re.match("#+( |$)", rows[marked[0]][0]))):
        return marked[-1]
    return header


def _build_header(text: bytes, source: str, separator: bytes, rows: _Rows, top: int, header: list[str]) -> Header:
    head = [cells for index, cells in rows.items() if index >= top and not cells[0].startswith("# ")]
    head = [cells for cells in head if strip_header_marker(cells) != header]
    names = _resolve_names(header, head)
    limits.validate_size(source, len(names), limits.MAX_COLUMNS, "columns")
    fields = [i for i, name in enumerate(names) if name or any(any(cells[i : i + 1]) for cells in head)]
    if not fields:
        raise InputError(f"{source} {_NO_TABLE}")
    if not header:
        fields = list(range(fields[0], len(names)))  # Without headings, only its index identifies a column.
    elif len(fields) > 1 and not names[fields[0]] and _is_row_number_column(head, fields[0]):
        fields = fields[1:]
    decimal = detect_decimal_mark([cell for row in head for cell in row[:200] if "," in cell or "." in cell])
    return Header(
        separator, decimal or ("." if separator == b"," else None),
        convert_to_tabs(text, separator).splitlines(keepends=True)[: top + bool(header)], header, fields,
        [names[field] for field in fields] if header else [str(i + 1) for i in range(len(fields))], head,
    )  # fmt: skip


def _resolve_names(header: list[str], head: list[list[str]]) -> list[str]:
    """Return a heading for every field; an empty string where the file gives none."""
    widths = {"\t".join(cells).rstrip("\t").count("\t") + 1 for cells in head}
    if not header:
        return [""] * max([*widths, min(map(len, head), default=0)])
    # R's write.table gives the column of row names no heading.
    if len(header) + 1 in widths and 2 * sum(len(cells) > len(header) for cells in head) > len(head):
        return ["", *header]
    return header


def _is_row_number_column(head: list[list[str]], field: int) -> bool:
    cells = ["".join(row[field : field + 1]) for row in head]
    return any(cells == [str(first + index) for index in range(len(cells))] for first in (0, 1))
