"""Reading a text table: the data rows below its header, without comments, empty rows and repeated headers."""

from pathlib import Path

import numpy as np

from cnscape.errors import InputError
from cnscape.io.tables.cells import convert_to_tabs, is_number
from cnscape.io.tables.header import SAM_HEADERS, Header, IsHeader, find_header, split_cells, strip_header_marker
from cnscape.io.tables.table import Table
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes

_IS_IRREGULAR_START = np.isin(np.arange(256), list(b"#@` \t\n"))


def read_table(path: str | Path, *, is_header: IsHeader | None = None, source: str | None = None) -> Table:
    """Read a table separated by tabs, semicolons, commas, bars or spaces.

    Titles, comments, empty rows and columns, row numbers and repeated headers are skipped. ``is_header`` recognises
    the header by its cells, without a leading ``#``; if it accepts none of the first rows, the table has no header.
    By default the first complete row is the header. ``source`` is the file's name in messages, if not ``path``.
    """
    return parse_table(read_bytes(path, source), source or str(path), is_header=is_header)


def parse_table(
    content: bytes, source: str, *, is_header: IsHeader | None = None, keep_marked_rows: bool = False
) -> Table:
    """Parse decompressed ``content`` as ``read_table`` does.

    With ``keep_marked_rows``, a complete row of numbers is data even if it starts with ``#`` and a space.
    """
    text = convert_to_utf8(content, source)
    return select_rows(text, source, find_header(text, source, is_header), keep_marked_rows=keep_marked_rows)


def select_rows(
    text: bytes, source: str, header: Header, *, first_line: int = 1, keep_marked_rows: bool = False
) -> Table:
    """Return the table in ``text``, which starts at ``first_line`` of its file. Only irregular lines are split."""
    text = convert_to_tabs(text, header.separator, source, first_line)
    is_terminated, width, titles = text.endswith(b"\n"), header.fields[-1] + 1, set(header.lines)
    data = np.frombuffer(text := text if is_terminated else text + b"\n", np.uint8)
    edges = np.flatnonzero(np.concatenate([[True], data == ord("\n")]))
    is_irregular = np.diff(np.searchsorted(np.flatnonzero(data == ord("\t")), edges)) != width - 1
    is_irregular |= _IS_IRREGULAR_START[data[edges[:-1]]]
    is_irregular[: (title_count := max(0, len(header.lines) + 1 - first_line))] = True
    for line in (line for line in titles if not _IS_IRREGULAR_START[line[0]]):
        similar = np.flatnonzero((np.diff(edges) == len(line)) & (data[edges[:-1]] == line[0]))
        is_irregular[similar[data[edges[similar + 1] - 2] == line[-2:][0]]] = True
    pieces, end, skipped, short_rows, header_count = [], 0, [], {}, int(bool(header.cells))
    for index in np.flatnonzero(is_irregular).tolist():
        pieces.append(memoryview(text)[end : edges[index]])
        cells = split_cells(line := text[edges[index] : (end := edges[index + 1])])
        is_header = strip_header_marker(cells) == header.cells
        header_count += is_header and index >= title_count
        if index < title_count or is_header or line in titles or _is_comment(cells, width, keep_marked_rows):
            skipped.append(index)
            continue
        if any(cells[width:]):
            raise InputError(
                f"{source}, line {first_line + index}: the row has {len(cells)} cells and the table has {width} "
                "columns. Look for an extra separator, or for two files joined without a line break."
            )
        if len(cells) < width:
            short_rows[first_line + index] = len(cells)
        pieces.append(memoryview("\t".join((cells + [""] * width)[:width]).encode() + b"\n"))
    body = b"".join([*pieces, memoryview(text)[end:]])
    lines = np.delete(np.arange(len(is_irregular)), skipped) + first_line
    table = Table(source, header.names, lines, header_count, is_terminated, header, body, short_rows)
    if len(short_rows) == 1:
        table.validate_complete_rows()
    return table


def _is_comment(cells: list[str], width: int, keep_marked_rows: bool) -> bool:
    if not any(cells) or cells[0] in SAM_HEADERS or cells[0].startswith("```"):
        return True
    # A complete row whose id starts with # is data.
    is_incomplete = len(cells) != width or len(cells) - cells.count("") < 2
    if cells[0].startswith("# "):
        return is_incomplete or not (keep_marked_rows and sum(map(is_number, cells)) >= 3)
    return cells[0].startswith("#") and is_incomplete
