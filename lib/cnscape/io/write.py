"""Write result tables. Intervals become 1-based and inclusive here."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

MISSING = "NA"
FLOAT_FORMAT = "%.6g"
START_COLUMNS = ("start", "peak_start")
_CELLS_PER_BLOCK = 500_000

type Conversion = Callable[[np.ndarray], np.ndarray]


def write_table(table: pd.DataFrame, path: Path, *, float_format: str | None = FLOAT_FORMAT) -> None:
    """Write a frame without its index. Without ``float_format``, floats have the digits that read back exactly."""

    def format_values(values: pd.Index) -> list[str]:
        if values.dtype.kind != "f":
            return list(map(str if values.dtype.kind == "i" else _format_cell, values.tolist()))
        floats = values.to_numpy() + 0.0  # No -0.0.
        return list(map(float_format.__mod__, floats.tolist()) if float_format else floats.astype(str).tolist())

    with path.open("w", encoding="utf-8", newline="") as handle:
        handle.write("\t".join(map(_format_cell, table.columns)) + "\n")
        handle.writelines("\t".join(cells) + "\n" for cells in format_rows(table, format_values, MISSING))


def format_rows(
    table: pd.DataFrame, format_values: Callable[[pd.Index], list[str]], missing: str
) -> Iterator[tuple[str, ...]]:
    """Yield the texts of each row, with ``START_COLUMNS`` shifted from 0-based to 1-based and flags as yes or no.

    Each distinct value in a block of a column is formatted once, which is several times as fast as ``to_csv``.
    """
    table = table.assign(**{name: table[name] + 1 for name in START_COLUMNS if name in table})
    row_count = max(2_000, _CELLS_PER_BLOCK // max(1, table.shape[1]))
    for first in range(0, len(table), row_count):
        columns = []
        for _, column in table.iloc[first : first + row_count].items():
            codes, values = pd.factorize(column)
            texts = format_values(values.map({True: "yes", False: "no"}) if values.dtype.kind == "b" else values)
            columns.append(np.array([*texts, missing], object)[codes].tolist())  # The code of NaN is -1.
        yield from zip(*columns, strict=True)


def write_matrix(
    matrix: pd.DataFrame, path: Path, *, decimals: int = 4, append: bool = False, convert: Conversion = np.asarray
) -> None:
    """Write a large numeric frame, its index first; with ``append``, as further rows of the file.

    Copy number repeats along the genome, so only the cells that differ from the one above are formatted, after
    the elementwise function ``convert``.
    """
    values, names = matrix.to_numpy(), [format_text(name).encode() for name in matrix.index.tolist()]
    row_count = max(1, _CELLS_PER_BLOCK // max(1, matrix.shape[1]))
    with path.open("ab" if append else "wb") as handle:
        if not append:
            handle.write(("\t".join(map(format_text, [matrix.index.name, *matrix.columns])) + "\n").encode())
        for first in range(0, len(values), row_count):
            rows = _format_matrix_rows(values[first : first + row_count], decimals, convert)
            handle.write(b"".join(map(bytes.__add__, names[first : first + row_count], rows, strict=True)))


def format_text(value: object) -> str:
    """Return a cell's text, quoted only if a reader would otherwise take its first character for a quote."""
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if text[:1] == '"' else text


def _format_cell(value: object) -> str:
    return format_text(value).replace("\t", " ").replace("\n", " ").replace("\r", " ")


def _format_matrix_rows(block: np.ndarray, decimals: int, convert: Conversion) -> list[bytes]:
    """Return each row's cells, each after a tab, and a line break."""
    block = np.ascontiguousarray(block, float)
    is_new = np.ones(block.shape, bool)
    is_new[1:] = block[1:].view(np.int64) != block[:-1].view(np.int64)  # As bits, NaN equals NaN.
    rows, columns = np.divmod(np.flatnonzero(is_new), block.shape[1])
    codes, distinct = pd.factorize(np.round(convert(block[is_new]), decimals) + 0.0)
    texts = np.array([f"\t{value:.{decimals}f}" for value in distinct.tolist()] + [f"\t{MISSING}"], "S")[codes]
    cells, line, lines = np.zeros(block.shape[1], texts.dtype), b"\n", []
    for start, end in pairwise(np.searchsorted(rows, np.arange(len(block) + 1)).tolist()):
        if end > start:
            cells[columns[start:end]] = texts[start:end]
            line = cells.tobytes().translate(None, b"\0") + b"\n"
        lines.append(line)
    return lines
