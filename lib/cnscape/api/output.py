"""Describe, draw and write any result. The module of each analysis registers what is specific to its result type."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import singledispatch
from pathlib import Path
from typing import Any

import pandas as pd

from cnscape.diagnostics import Renderer, render_message
from cnscape.errors import validate_type
from cnscape.io.atomic import list_files, stage_directory
from cnscape.io.figures import save_figures
from cnscape.io.identity import hash_file
from cnscape.io.redaction import remove_directories
from cnscape.io.summary import convert_to_json, write_summary
from cnscape.io.write import write_table
from cnscape.results.base import Result
from cnscape.results.base import describe_result as describe_result
from cnscape.results.base import draw_figures as draw_figures
from cnscape.results.stored import Summary


def write_results(result: Result, output: str | Path, *, figures: bool = True) -> None:
    """Write a result's tables, figures and ``summary.json``, as its command does.

    Parameters
    ----------
    output
        The directory. An earlier result of the same analysis in it is replaced; any other file in the way is an error.
    figures
        Whether to write the figures, and for recurrent regions the report.
    """
    validate_type("result", result, Result, "the result of an analysis")
    inputs = [item.path for item in result.inputs if item.path]
    with stage_directory(Path(output), command=result.command, inputs=inputs) as directory:
        populate_directory(result, summarise_result(result), directory, figures=figures)


def summarise_result(
    result: Result, *, renderer: Renderer | None = None, options: Mapping[str, Any] | None = None
) -> Summary:
    """The summary of ``result``, with its messages in the terms of ``renderer`` and an interface's own ``options``."""
    description = describe_result(result)
    options = convert_to_json(_flatten_parameters(result.parameters) | dict(options or {}))
    paths = [item.path for item in result.inputs if item.path]
    return Summary(
        command=result.command,
        options=options,
        notes=tuple(remove_directories(render_message(item.message, renderer), paths) for item in result.diagnostics),
        findings=tuple(render_message(finding, renderer) for finding in description.findings),
        methods=description.methods,
        statistics=({"seed": options["seed"]} if "seed" in options else {}) | dict(result.get_statistics()),
        inputs=result.inputs,
    )


def populate_directory(result: Result, summary: Summary, directory: Path, *, figures: bool) -> None:
    """Write all files of ``result`` to an empty directory."""
    write_files(result, directory)
    checksums = {path.name: hash_file(path) for path in sorted(directory.iterdir()) if path.suffix in (".tsv", ".seg")}
    if figures:
        write_figures(result, summary, directory)
    write_summary(replace(summary, files=tuple(list_files(directory)), checksums=checksums), directory)


@singledispatch
def write_files(result: Result, directory: Path) -> None:
    """Write everything but the figures and the summary; by default, the tables."""
    write_tables(result.get_tables(), directory)


@singledispatch
def write_figures(result: Result, summary: Summary, directory: Path) -> None:
    """Write the figures; by default those of ``draw_figures``, as PNG and PDF."""
    save_figures(draw_figures(result), directory)


def write_tables(tables: Mapping[str, pd.DataFrame], directory: Path) -> None:
    """Write each table as ``STEM.tsv``."""
    for stem, table in tables.items():
        write_table(table, directory / f"{stem}.tsv")


def _flatten_parameters(parameters: object) -> dict[str, Any]:
    """The fields of a dataclass by name, those of nested dataclasses among them."""
    options: dict[str, Any] = {}
    for item in fields(parameters) if is_dataclass(parameters) else ():
        value = getattr(parameters, item.name)
        options |= _flatten_parameters(value) if is_dataclass(value) else {item.name: value}
    return options
