"""The report as one HTML file that needs no network."""

import base64
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from importlib.resources import files

import jinja2

from cnscape.plots.browser_data import encode_json
from cnscape.plots.report import CITATION, format_settings
from cnscape.results.report import ReportResult, ReportTable

_ASSETS = files("cnscape.plots") / "assets"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";$', re.MULTILINE)
# For the template and tables.js alike: rows shown at first, and the lengths above which a cell wraps and collapses.
_TABLE_LAYOUT = {"pageSize": 200, "wrapLength": 30, "maxOpenLength": 90}


def render_html(report: ReportResult, images: Mapping[str, bytes]) -> str:
    """The page. ``images`` has the PNG of each figure by file stem."""
    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return templates.from_string((_ASSETS / "report.html.j2").read_text("utf-8")).render(
        report=report,
        citation=CITATION,
        encode_data_uri=_encode_data_uri,
        encode_json=encode_json,
        list_columns=_list_columns,
        layout=_TABLE_LAYOUT,
        stylesheet=_encode_data_uri((_ASSETS / "report.css").read_bytes(), "text/css"),
        libraries=_encode_data_uri((_ASSETS / "vendor" / "d3.min.js").read_bytes(), "text/javascript"),
        script=_encode_data_uri(_bundle_modules(), "text/javascript"),
        images=images,
        format_settings=format_settings,
    )


def _list_columns(table: ReportTable, browser_id: str | None) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "cells": cells.tolist(),
            "numeric": name in table.numeric_columns,
            "link": f"#{browser_id}" if browser_id and name == table.region_column else None,
        }
        for name, cells in table.rows.items()
    ]


def _bundle_modules() -> bytes:
    """The browser's modules as one, each after those that it imports. Their top-level names must be unique."""
    sources = {path.name: path.read_text("utf-8") for path in (_ASSETS / "browser").iterdir()}
    imports = {name: _IMPORT.findall(sources[name]) for name in sorted(sources)}
    return "\n".join(_IMPORT.sub("", sources[name]) for name in TopologicalSorter(imports).static_order()).encode()


def _encode_data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
