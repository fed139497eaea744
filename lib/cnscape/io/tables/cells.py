"""Separators, quoting and numbers in the cells of a text table."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io import limits

MISSING = frozenset(
    spelling
    for word in ("", "NA", "N/A", "#N/A", "NaN", "-nan", "<NA>", "null", "None", ".", "-", "--", "?", "#NV", "#N/D")
    for spelling in (word, word.lower(), word.upper())
)
# Numbers that show their decimal mark; 1,234 and 1.234 do not.
_MARKED = r"[-+−–]?(?![1-9]\d?\d?{0}\d{{3}}$)([\d{1}'’\s]+{0}\d+([eE][-+]?\d+)?|\d+({1}\d{{3}}){{2,}})"
DECIMAL_COMMA, DECIMAL_POINT = re.compile(_MARKED.format(",", r"\.")), re.compile(_MARKED.format(r"\.", ","))
_NUMBER = re.compile(r"[-+−–(]?([.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?|(?i:inf(inity)?))[-)]?")
_GROUPED = re.compile(r"[-+−–]?[1-9]\d?\d?([.,'’\s])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")
# As (group mark, decimal mark, whole). A spreadsheet that expects decimal commas corrupts 1.234567 to 1.234.567.
_AMBIGUOUS_GROUPS = {(",", None, False), (".", None, True), (".", ",", False)}
_PLAIN_SIGNS, _CELL_BREAKS = str.maketrans("−–,", "--."), bytes.maketrans(b"\0\t\n", b"\t  ")
_QUOTED_CELL = re.compile(rb'(?<![^\t\n]) *+"(?!\n)((?:[^"\t]++|"")*+)" *(?![^\t\n])')
_NOT_A_NUMBER = "is not a number. Correct it, or write NA for a missing value."
_AMBIGUOUS = "could be a fraction or a number of thousands. Save the file without thousands separators."
csv.field_size_limit(limits.MAX_LINE_BYTES)


def convert_to_tabs(text: bytes, separator: bytes, source: str | None = None, first_line: int = 1) -> bytes:
    """Return the same lines, tab-separated and unquoted. A space as ``separator`` means any run of blanks.

    With ``source``, invalid quoting raises an error that names it and the line, counted from ``first_line``.
    """
    if separator == b" ":
        text = re.sub(rb"[ \t]+", b" ", text).replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    if b'"' not in text:
        return text if separator == b"\t" else text.translate(bytes.maketrans(separator + b"\t", b"\t "))
    if separator == b"\t":
        return _unquote_cells(text)
    lines, output, line_count = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="\n"), io.BytesIO(), 0
    is_strict = bool(source)
    try:
        for row in (reader := csv.reader(lines, delimiter=separator.decode(), skipinitialspace=True, strict=is_strict)):
            span = reader.line_num - line_count  # Empty lines after a row of several lines preserve the line numbers.
            if source and span > 1 and any("\n" in cell and "\t" in cell for cell in row):
                raise csv.Error("it takes in the next rows")
            output.write("\0".join(row).encode().translate(_CELL_BREAKS) + b"\n" * span)
            line_count += span
    except csv.Error as error:
        fault = f"a quoted cell is malformed ({error}). Close or remove its quote."
        raise InputError(f"{source}, line {first_line + line_count}: {fault}") from error
    return output.getvalue() if text.endswith(b"\n") else output.getvalue()[:-1]


def is_number(cell: str) -> bool:
    """Return whether ``cell`` is formatted as a number in any locale."""
    return _NUMBER.fullmatch(cell) is not None


def detect_decimal_mark(cells: Collection[str]) -> str | None:
    """Return the decimal mark that most ``cells`` show, if any does."""
    commas, points = (sum(map(bool, map(mark.fullmatch, cells))) for mark in (DECIMAL_COMMA, DECIMAL_POINT))
    return None if not commas + points else "," if commas >= points else "."


def parse_numbers(cells: np.ndarray, decimal: str | None, *, whole: bool) -> tuple[np.ndarray, dict[int, str]]:
    """Convert a vector to floats, NaN for cells in ``MISSING``. Also return the first invalid cell's fault, by index.

    ``decimal`` is the decimal mark of the rest of the file, if known. ``whole`` means that the cells are counts
    or positions, so that 1,234 cannot be a fraction.
    """
    if cells.dtype.kind in "fi":
        return cells.astype(float, copy=False), {}
    plain = texts = list(map(str, cells.tolist()))
    if re.search(r"[,'’\s−–]" if decimal == "." else r"[.,'’\s−–]", "".join(texts)):
        shown = {text: text.strip() for text in set(texts)}
        has_comma = any(map(DECIMAL_COMMA.fullmatch, shown.values()))
        decimal = "," if has_comma else detect_decimal_mark(shown.values()) or decimal
        spellings = {text: _delocalise_number(number, decimal, whole) for text, number in shown.items()}
        plain = list(map(spellings.__getitem__, texts))
    values = np.asarray(pd.to_numeric(np.array(plain, object), errors="coerce"), float)
    invalid = (index for index in np.flatnonzero(np.isnan(values)).tolist() if texts[index].strip() not in MISSING)
    return values, {index: _NOT_A_NUMBER if plain[index] else _AMBIGUOUS for index in islice(invalid, 1)}


def _unquote_cells(text: bytes) -> bytes:
    """Unquote the wholly quoted cells of tab-separated ``text``. Few programs quote it, so any other quote is text."""
    text = _QUOTED_CELL.sub(lambda cell: cell[1].replace(b'""', b'"').replace(b"\n", b"\0"), text)
    # A cell's line breaks move to the end of its row, which preserves the line numbers.
    return re.sub(rb"\0.*", lambda rest: rest[0].replace(b"\0", b" ") + b"\n" * rest[0].count(0), text)


def _delocalise_number(text: str, decimal: str | None, whole: bool) -> str:
    """Spell a number without digit groups and with a decimal point; as an empty string if it is ambiguous."""
    if match := _GROUPED.fullmatch(text):
        if not match["fraction"] and (match[1], decimal, whole) in _AMBIGUOUS_GROUPS:
            return ""
        text = text if match[1] == (decimal or ".") else text.replace(match[1], "")
    return text.translate(_PLAIN_SIGNS)
