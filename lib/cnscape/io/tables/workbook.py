"""Conversion of an Excel workbook's sheets to tab-separated text."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.limits import validate_size
from cnscape.io.tables.unpack import read_raw_head, report_damage


def is_zip(path: str | Path) -> bool:
    """Return whether the content is a ZIP archive, as xlsx is. Galaxy hides a file's extension."""
    return read_raw_head(path, 4) == b"PK\x03\x04"


def open_zip(path: str | Path, source: str) -> tuple[zipfile.ZipFile, bool]:
    """Open a ZIP archive within the size limit, and return it with whether it is a workbook."""
    with report_damage(source):
        archive = zipfile.ZipFile(path)
    if "mimetype" in archive.namelist():
        raise InputError(f"{source} is an OpenDocument file. Save the sheet as xlsx, tab-separated text or CSV.")
    is_workbook = "xl/workbook.xml" in archive.namelist()
    limit = limits.MAX_WORKBOOK_BYTES if is_workbook else limits.MAX_UNPACKED_BYTES
    validate_size(source, sum(member.file_size for member in archive.infolist()), limit, "bytes once unpacked")
    return archive, is_workbook


def read_sheets(path: str | Path, only: str | None = None) -> Iterator[tuple[str, bytes]]:
    """Yield the name and text of each visible, non-empty sheet, or of the sheet ``only``. Row numbers are kept."""
    from openpyxl import load_workbook

    if not open_zip(path, str(path))[1]:
        raise InputError(f"{path} is a ZIP archive and not an xlsx workbook. Give the table itself.")
    with Path(path).open("rb") as handle, report_damage(str(path)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # Unsupported styles and extensions.
        sheets = load_workbook(handle, read_only=True, data_only=True).worksheets
        selected = [sheet for sheet in sheets if (sheet.title == only if only else sheet.sheet_state == "visible")]
        if not selected:
            raise InputError(f"{path} has no sheet '{only}'. It has: {', '.join(each.title for each in sheets)}.")
        for sheet in selected:
            sheet.reset_dimensions()  # Some programs write wrong dimensions.
            if (text := _format_rows(sheet.iter_rows(values_only=True), str(path))).strip():
                yield sheet.title, text


def _format_rows(rows: Iterable[tuple[object, ...]], source: str) -> bytes:
    lines, width = [], 0
    for row in rows:
        lines.append([_format_cell(value) for value in row])
        width = max(width, len(row))
        validate_size(source, len(lines) * max(width, 1), limits.MAX_SHEET_CELLS, "cells in one sheet")
    return "".join("\t".join(cells + [""] * (width - len(cells))) + "\n" for cells in lines).encode()


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal prevents 1.234 from being read as 1234.
        return str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    return "" if value is None else " ".join(str(value).splitlines()).replace("\t", " ")
