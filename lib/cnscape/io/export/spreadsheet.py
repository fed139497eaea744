"""Result tables as one Excel workbook, in which a name is never taken for a date, a number or a formula.

The SpreadsheetML (ECMA-376) is written as text: with an object for each cell, gene calls take openpyxl minutes.
"""

import math
import re
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from numbers import Real
from pathlib import Path

import pandas as pd

from cnscape.callbacks import Note
from cnscape.io.write import format_rows

MAX_CELLS = 30_000_000
_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL_LENGTH, _MAX_NAME_LENGTH = 1_048_576, 16_384, 32_767, 31  # Excel's limits.
_EXCLUDED_TABLES = ("cnar", "entropy")
_ILLEGAL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _RELATIONSHIPS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
# Style 1 has number format 49, "@", so that a cell is still text after it is edited.
_STYLES = f"""<styleSheet xmlns="{_MAIN}"><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FROZEN_HEADINGS = """<sheetViews><sheetView workbookViewId="0">
<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/></sheetView></sheetViews>"""


def select_sheets(tables: Mapping[str, pd.DataFrame], *, note: Note) -> dict[str, pd.DataFrame]:
    """Return the tables that fit a workbook, the regions first, and note the others."""
    sheets = {}
    for stem in sorted(tables.keys() - _EXCLUDED_TABLES, key=lambda stem: (stem != "regions", stem)):
        table = tables[stem]
        if table.size <= MAX_CELLS and len(table) < _MAX_ROWS and table.shape[1] < _MAX_COLUMNS:
            sheets[stem] = table
    if skipped := sorted(tables.keys() - sheets.keys()):
        note(f"Too large for the workbook, so left out of it: {', '.join(skipped)}.")
    return sheets


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write one sheet per table, with 1-based positions as in the TSV files."""
    sheets = [f"worksheets/sheet{number}.xml" for number in range(1, len(tables) + 1)]
    parts = dict.fromkeys(sheets, "worksheet") | {"styles.xml": "styles"}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", _format_content_types(parts | {"workbook.xml": "sheet.main"}))
        archive.writestr("_rels/.rels", _format_relationships({"xl/workbook.xml": "officeDocument"}))
        archive.writestr("xl/_rels/workbook.xml.rels", _format_relationships(parts))
        archive.writestr("xl/workbook.xml", _format_workbook(list(tables)))
        archive.writestr("xl/styles.xml", _STYLES)
        for sheet, table in zip(sheets, tables.values(), strict=True):
            with archive.open(f"xl/{sheet}", "w") as member:
                member.writelines(map(str.encode, _format_sheet(table)))


def _format_content_types(parts: Mapping[str, str]) -> str:
    prefix = "application/vnd.openxmlformats"
    overrides = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{prefix}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in parts.items()
    )
    default = f'<Default Extension="rels" ContentType="{prefix}-package.relationships+xml"/>'
    return f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{default}{overrides}</Types>'


def _format_relationships(parts: Mapping[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONSHIPS}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _format_workbook(stems: list[str]) -> str:
    names = [re.sub(r"[^\w .-]", "_", stem)[:_MAX_NAME_LENGTH] for stem in stems]
    folded = [name.casefold() for name in names]
    names = [name if folded.index(folded[i]) == i else f"{name[:25]}~{i}" for i, name in enumerate(names)]
    sheets = "".join(f'<sheet name="{name}" sheetId="{i}" r:id="rId{i}"/>' for i, name in enumerate(names, 1))
    views = "<bookViews><workbookView/></bookViews>"
    return f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIPS}">{views}<sheets>{sheets}</sheets></workbook>'


def _format_sheet(table: pd.DataFrame) -> Iterator[str]:
    from openpyxl.utils import get_column_letter

    table = table.reset_index(drop=table.index.name is None, allow_duplicates=True)
    last_cell = f"{get_column_letter(max(1, table.shape[1]))}{len(table) + 1}"
    yield f'<worksheet xmlns="{_MAIN}"><dimension ref="A1:{last_cell}"/>{_FROZEN_HEADINGS}<sheetData>'
    yield f'<row r="1">{"".join(_format_cell(str(name)) for name in table.columns)}</row>'
    rows = format_rows(table, lambda values: list(map(_format_cell, values.tolist())), "<c/>")
    for number, cells in enumerate(rows, 2):
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def _format_cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return f"<c><v>{float(value):.16g}</v></c>"
    # Excel reads _x0041_ as the character U+0041, unless the underscore is itself escaped.
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", _ILLEGAL_CHARACTERS.sub("\ufffd", str(value)))
    text = text if len(text) <= _MAX_CELL_LENGTH else text[: _MAX_CELL_LENGTH - 1] + "…"
    return f'<c s="1" t="inlineStr"><is><t xml:space="preserve">{escape(text, quote=False)}</t></is></c>'
