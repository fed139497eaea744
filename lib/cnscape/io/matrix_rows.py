"""The rows of a wide numeric table, read block by block so that only the result is ever in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

import numpy as np
import pandas as pd

from cnscape.io.tables.cells import MISSING
from cnscape.io.tables.header import find_header
from cnscape.io.tables.table import Table
from cnscape.io.tables.text import select_rows
from cnscape.io.tables.unpack import InputFile, convert_to_utf8

_BLOCKS_PER_TABLE = 2
_WORD_BYTES = 8


def iterate_tables(file: InputFile) -> Iterator[Table]:
    """Yield the table of ``read_table`` in parts, with the file's line numbers."""
    header, first_line = None, 1
    # In UTF-16 and with CR line ends, a block cannot be decoded alone.
    blocks = map(b"".join, batched(file.blocks, _BLOCKS_PER_TABLE, strict=False))
    for block in blocks if file.head.endswith(b"\n") and b"\0" not in file.head else [file.read_bytes()]:
        text = convert_to_utf8(block, file.source)
        header = header or find_header(text, file.source, None)
        yield select_rows(text, file.source, header, first_line=first_line)
        first_line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def read_labelled_rows(tables: Iterable[Table], label: int, numbers: Sequence[int]) -> tuple[pd.Series, np.ndarray]:
    """Return the column ``label`` by line number, and the ascending columns ``numbers`` as a matrix of floats."""
    labels: list[str] = []
    line_numbers, values = [], np.empty((0, len(numbers)))
    for table in tables:
        fields, text = np.array(table.header.fields), table.body.replace(b"\n", b"\t")
        data = np.frombuffer(text + bytes(_WORD_BYTES), np.uint8)
        edges = np.flatnonzero(np.concatenate([[True], data == ord("\t")]))
        starts, lengths = (part.reshape(-1, fields[-1] + 1) for part in (edges[:-1], np.diff(edges)))
        is_changed = _find_changed_cells(data, starts, lengths) & np.isin(range(fields[-1] + 1), fields[numbers])
        changed = np.flatnonzero(is_changed)
        # The cells are parsed as one long column, because read_csv takes a fixed time for each column.
        column = _join_cells(data, starts.take(changed), lengths.take(changed))
        cells = table.parse_cells(column, sep="\0", lineterminator="\t", names=[0], na_values=MISSING)[0]
        sources = np.zeros(starts.shape, np.int32)
        sources.put(changed, np.arange(len(changed)))
        sources = np.maximum.accumulate(sources, axis=0).take(fields[numbers], axis=1)
        values.resize((len(labels) + len(starts), len(numbers)), refcheck=False)  # In place, without a copy.
        values[len(labels) :] = table.convert_to_floats(cells.take(sources), numbers)
        names = _join_cells(data, starts[:, fields[label]], lengths[:, fields[label]]).decode().split("\t")[:-1]
        labels += map(str.strip, names)
        line_numbers.append(table.lines)
    return pd.Series(labels, np.concatenate(line_numbers), dtype=str), values


def _find_changed_cells(data: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Rows by columns: false where a cell has the text of the cell above it. ``lengths`` include the tab.

    Neighbouring genes share their segments, so that is false for 99% of a copy-number matrix.
    """
    words = np.lib.stride_tricks.sliding_window_view(data, _WORD_BYTES).view("<u8")[:, 0]
    keys = words[starts] << (8 * (_WORD_BYTES - lengths)).view(np.uint64)  # Shifts out what follows the cell.
    is_changed = lengths > _WORD_BYTES
    is_changed[:1] = True
    is_changed[1:] |= keys[1:] != keys[:-1]
    return is_changed


def _join_cells(data: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> bytes:
    offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return bytes(data.take(offsets + np.arange(len(offsets))))
