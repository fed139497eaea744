"""Purity, ploidy, sex and other facts about samples: from a table, a caller's file or columns beside segments."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import median

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io.copy_number.callers import derive_sample_name, match_role
from cnscape.io.copy_number.dialects import FACTS, HEADINGS, OWN_FACTS
from cnscape.io.copy_number.inputs import Sources, expand_sources, format_sources
from cnscape.io.copy_number.measurements import Facts
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.cells import MISSING, is_number
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes
from cnscape.profiles.ids import match_ids

ID_HEADINGS = ("array", *HEADINGS["sample"], "bcr_patient_barcode", "submitter_id")
_WORDS = {
    "sex": {
        **dict.fromkeys(("female", "f", "woman", "xx"), "female"),
        **dict.fromkeys(("male", "m", "man", "xy"), "male"),
    },
    "role": {"tumour": "tumour", "tumor": "tumour", "normal": "normal"},
}
_RANGES = {
    "purity": (0, 1), "ploidy": (0.5, 16), "noise": (0, 100), "diploid_log2": (-5, 5), "neutral_copies": (0.01, 100),
}  # fmt: skip
_FACTS_BY_HEADING = {normalise_heading(name): fact for fact, names in FACTS.items() for name in names}
# Keys that are unambiguous only in a caller's own file.
_CALLER_KEYS = _FACTS_BY_HEADING | {
    "rho": "purity", "samplepurity": "purity", "estimatedtumorpurity": "purity", "outputploidy": "ploidy",
    "overallploidy": "ploidy",
}  # fmt: skip
_UNKNOWN = re.compile(r"(?i)\[.*\]|unknown|not reported|u")
_KEY_VALUE = re.compile(r'(?m)^[#" ]*([A-Za-z][A-Za-z_ .]{0,40})"?[:=\t,; ][:=\t,;" ]*([^\s";]+?)[," ]*(?:[\t;].*)?$')


def read_facts(table: Table, rows: np.ndarray, codes: np.ndarray, samples: Sequence[str], fact: str) -> Facts:
    """Read the column of ``fact`` in the table's ``rows``, whose samples are ``samples[codes]``."""
    heading = table.require_column(*(FACTS | OWN_FACTS)[fact])
    [(cell_codes, cells)], _ = table.read_arrays([heading])
    _, firsts = np.unique(codes.astype(np.int64) * len(cells) + cell_codes[rows], return_index=True)
    entries = [(samples[codes[i]], cells[cell_codes[rows[i]]], table.lines[rows[i]]) for i in sorted(firsts)]
    numbers = [number for _, cell, _ in entries if (number := _parse_number(cell)) is not None]
    is_percent = fact == "purity" and bool(numbers) and median(numbers) > 1
    facts: Facts = {}
    for sample, cell, line in entries:
        try:
            value = _parse_fact(cell, fact, is_percent=is_percent)
        except ValueError as error:
            raise table.create_error(line, str(error)) from None
        if value is not None and facts.setdefault(sample, {fact: value})[fact] != value:
            raise InputError(f"{table.source} gives {sample} more than one {fact}. Keep one.")
    return facts


def parse_caller_facts(pairs: Iterable[tuple[str, str]]) -> dict[str, float | str]:
    """Return the facts among a caller's keys and values. A failed fit leaves values out of range, which are omitted."""
    facts: dict[str, float | str] = {}
    cells = {normalise_heading(key): cell for key, cell in pairs}
    if cells.get("genderchr") == "Y":  # ascatNgs
        cells["sex"] = {"Y": "male", "N": "female"}.get(cells.get("genderchrfound", ""), "")
    for key in (key for key in _CALLER_KEYS if key in cells):
        try:
            if (value := _parse_fact(cells[key], _CALLER_KEYS[key])) is not None:
                facts.setdefault(_CALLER_KEYS[key], value)
        except ValueError:
            continue
    return facts


def read_caller_facts(content: bytes, source: str, row: int | None) -> dict[str, float | str]:
    """Read the facts in a caller's file about one sample: in ``row`` of a table, or in key-value lines."""
    if row is None or not content.strip():
        return parse_caller_facts(_KEY_VALUE.findall(convert_to_utf8(content, source).decode("utf-8-sig")))
    table = parse_table(content, source, is_header=lambda cells: _has_fact(cells, FACTS))
    rows = zip(*map(table.peek_column, range(len(table.names))), strict=False)
    numeric = [cells for cells in rows if any(is_number(cell) or cell == "NA" for cell in cells)]
    return parse_caller_facts(zip(table.names, numeric[row], strict=True)) if len(numeric) > row else {}


def parse_fact_table(content: bytes, source: str, names: Collection[str]) -> Table:
    """Parse a table whose header has a column for one of the facts in ``names``."""
    content = re.sub(rb"(?s)\n\r?\n[^\t\n]+\nGender:.*", b"\n", content)  # ichorCNA's sections below its table.
    table = parse_table(content, source, is_header=lambda cells: _has_fact(cells, names))
    if not (table.has_header and len(table)):
        raise InputError(
            f"{source} needs a header with a column 'sample' and a column '{next(iter(names))}', and rows."
        )
    return table


def read_fact_table(table: Table, names: Collection[str]) -> Facts:
    """Read the facts in ``names`` that ``table`` has. The file name identifies the sample of one row without an id."""
    column = table.find_column(*ID_HEADINGS)
    if column is not None or not _has_fact(table.names[:1], FACTS):
        [(codes, samples)], _ = table.read_arrays([column or 0])
    elif len(table) == 1:
        codes, samples = np.zeros(1, np.int32), [derive_sample_name(table.source)]
    else:
        raise InputError(f"{table.source} has no column 'sample'. Its columns are: {table.format_names()}.")
    rows = np.flatnonzero(np.array(samples, object)[codes] != "")
    facts: Facts = {sample: {} for sample in samples if sample}
    for fact in (fact for fact in names if table.find_column(*FACTS[fact])):
        merge_facts(facts, read_facts(table, rows, codes[rows], samples, fact))
    return facts


def merge_facts(facts: Facts, others: Mapping[str, Mapping[str, float | str]]) -> None:
    """Add to ``facts`` those of ``others`` that it lacks."""
    for sample, values in others.items():
        facts[sample] = {**values, **facts.get(sample, {})}


def read_sample_facts(sources: Sources | None, names: Sequence[str]) -> Facts:
    """Read the facts in ``names`` from tables of samples or from callers' files."""
    facts: Facts = {}
    from_callers: Facts = {}
    with expand_sources(sources) as files:
        for file in files:
            role = match_role(file.name)[0]
            if file.bundled and role and role.kind != "facts":
                continue
            if not file.bundled:
                reject_other_outputs(file.path, "sample_table", name=file.name)
            content, table = read_bytes(file.path, file.name), None
            try:
                table = parse_fact_table(content, file.name, names)
            except InputError:
                if not (file.bundled or (role and role.kind == "facts")):
                    raise
            if (
                role
                and role.kind == "facts"
                and not (table and table.find_column(*ID_HEADINGS) and len(table.names) > 1)
            ):
                stated = read_caller_facts(content, file.name, role.row)
                values = {name: stated[name] for name in names if name in stated}
                if values or not table:
                    merge_facts(from_callers, {derive_sample_name(file.name): values} if values else {})
                    continue
            listed = read_fact_table(table, names) if table else {}
            if repeated := listed.keys() & facts.keys():
                raise InputError(f"{min(repeated)} is in more than one {names[0]} file. Keep one.")
            facts |= listed
    merge_facts(facts, from_callers)
    if not facts:
        raise InputError(f"{format_sources(sources)} holds no table with a column '{names[0]}'.")
    return facts


def match_facts(
    facts: Facts, samples: Sequence[str], names: Sequence[str], source: str, aliases: Mapping[str, str]
) -> tuple[pd.DataFrame, str]:
    """Return the columns ``names`` of ``facts`` for the ``samples`` that match by id or alias, and a note."""
    matches = match_ids(samples, facts)
    unmatched = {sample: aliases[sample] for sample in samples if sample in aliases and sample not in matches.pairs}
    by_alias = match_ids(unmatched.values(), facts).pairs if unmatched else {}
    pairs = {**{sample: by_alias[alias] for sample, alias in unmatched.items() if alias in by_alias}, **matches.pairs}
    note = f"{names[0].capitalize()}: {matches.describe_matches(source)}"
    if len(pairs) > len(matches.pairs):
        note += f" {len(pairs) - len(matches.pairs):,} more matched through `id_map`."
    return pd.DataFrame([facts[key] for key in pairs.values()], list(pairs), list(names)), note


def _has_fact(headings: Iterable[str], names: Collection[str]) -> bool:
    return any(_FACTS_BY_HEADING.get(normalise_heading(heading)) in names for heading in headings)


def _parse_number(cell: str) -> float | None:
    try:
        return None if cell in MISSING else float(cell.removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _parse_fact(cell: str, fact: str, *, is_percent: bool = False) -> float | str | None:
    """Parse one cell. Return None if the fact is unknown, and raise ``ValueError`` if it is invalid."""
    if fact not in _WORDS and fact not in _RANGES:
        return cell if cell not in ("", "NA") else None
    if cell in MISSING or _UNKNOWN.fullmatch(cell):
        return None
    if fact in _WORDS:
        if fact == "sex" and cell.casefold() not in _WORDS[fact]:
            raise ValueError(f"'{cell}' is not a sex that can be read safely. Write female or male.")
        return _WORDS[fact].get(cell.casefold())
    number, (low, high) = _parse_number(cell), _RANGES[fact]
    if number is None:
        raise ValueError(f"the {fact} '{cell[:60]}' is not a number. Correct it, or write NA for a missing value.")
    number /= 100 if fact == "purity" and (is_percent or cell.endswith("%")) else 1
    if not low <= number <= high:
        raise ValueError(f"a {fact} of {cell} is not from {low} to {high}. Correct it, or write NA.")
    # ichorCNA writes a tumour fraction of 0 if it finds no change; no threshold can be scaled to that.
    return None if number == 0 and fact in ("purity", "noise") else number
