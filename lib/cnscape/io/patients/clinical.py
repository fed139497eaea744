"""Clinical and group tables, joined to samples by id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.patients.id_map import IdMap, read_id_map
from cnscape.io.tables.cells import MISSING, is_number
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import read_bytes
from cnscape.io.tables.workbook import is_zip, read_sheets
from cnscape.profiles.ids import IdMatches, format_ids, match_ids, parse_patient_id

_SAMPLE_HEADING = re.compile(r"(bcr|tumou?r)?(sample|aliquot|specimen|array)(submitter)?(id|identifier|name|barcode)?")
_PATIENT_HEADING = re.compile(
    r"(bcr|cases?)?(patient|case|subject|donor|participant)(submitter)?(id|identifier|name|barcode)?|usubjid"
)
_OTHER_ID_HEADING = re.compile(r"id|name|barcode|submitterid|.*(uuid|patientid|sampleid)")
_UNKNOWN = re.compile(
    r"\[(not \w+|unknown|discrepancy|pending|completed)]|'--|unknown|not (available|applicable|reported)|missing", re.I
)
_CATEGORICAL_MISSING_CODES = {"none", "-"}  # No treatment, or receptor-negative. Among numbers they mean missing.


@dataclass(frozen=True, eq=False)
class Clinical:
    """A table and the rows of it that belong to each sample. Columns come back indexed by sample.

    Attributes
    ----------
    ids
        The table's id for each sample that has one, sorted by sample.
    notes
        What matched, and by which rule.
    mapped_ids
        The sample ids that an id map gives, if there is one.
    """

    table: Table
    id_column: str
    ids: pd.Series
    notes: tuple[str, ...]
    mapped_ids: Mapping[str, str]

    def read_text(self, column: str, *, strict: bool = True) -> pd.Series:
        """A column as text, NaN where unknown. Spellings that differ only in letter case become the commonest one.

        Where rows of one id disagree: an error, or NaN if not ``strict``.
        """
        cells = self.table.read_text(column)
        cells = cells[~cells.isin(self._list_missing_codes(column))].str.normalize("NFC")
        spellings = cells.value_counts().sort_index().sort_values(kind="stable").index
        canonical = {spelling.casefold(): spelling for spelling in spellings}
        return self._index_by_sample(cells.str.casefold().map(canonical).astype(str), column, strict)

    def numbers(self, column: str, *, whole: bool = False, strict: bool = True) -> pd.Series:
        """A column as floats, NaN where unknown. With ``whole``, 1,234 is a number of thousands."""
        values = self.table.read_numbers(column, whole=whole, missing=self._list_missing_codes(column))
        return self._index_by_sample(values.dropna(), column, strict)

    def read_values(self, column: str, *, strict: bool = True) -> pd.Series:
        """``numbers`` if the column is mostly numeric, so that any other cell is an error; else ``read_text``."""
        cells = self.read_text(column, strict=strict).dropna()
        cells = cells[~cells.isin(MISSING)]
        if 2 * sum(map(is_number, cells)) > len(cells):
            return self.numbers(column, strict=strict)
        return self.read_text(column, strict=strict)

    def read_values_leniently(self, column: str) -> pd.Series:
        """``read_values`` for an unrequested column: a non-numeric cell makes it text, and conflicting rows are NaN."""
        try:
            return self.read_values(column, strict=False)
        except InputError:
            return self.read_text(column, strict=False)

    def get_patients(self) -> pd.Series:
        """Each sample's patient: from the table's patient column, else from the ids."""
        patients = self.ids.map(parse_patient_id)
        for name in self.table.names:
            if (
                _PATIENT_HEADING.fullmatch(normalise_heading(name)) and normalise_heading(name) != "case"
            ):  # "case" is often yes/no.
                return self.read_text(name).fillna(patients)
        return patients

    def _list_missing_codes(self, column: str) -> set[str]:
        cells = set(self.table.read_text(column))
        categories = _CATEGORICAL_MISSING_CODES if "+" in cells else _CATEGORICAL_MISSING_CODES - {"-"}
        return {c for c in cells if (c in MISSING and c.lower() not in categories) or _UNKNOWN.fullmatch(c)}

    def _index_by_sample(self, values: pd.Series, column: str, strict: bool) -> pd.Series:
        rows = pd.DataFrame({"id": self.table.read_text(self.id_column).reindex(values.index), "value": values})
        rows = rows[rows["id"].isin(self.ids)].drop_duplicates()
        is_conflicting = rows["id"].duplicated(keep=False)
        if strict and is_conflicting.any():
            first, second = rows.index[rows["id"] == rows["id"][is_conflicting].iloc[0]][:2]
            raise self.table.create_error(
                second,
                f"{rows['id'][first]} is also on line {first}, with another value in column '{column}'. "
                "Keep one of the rows.",
            )
        by_id = rows[~is_conflicting].set_index("id")["value"]
        return by_id.reindex(self.ids.to_numpy()).set_axis(self.ids.index).rename(column)


def read_clinical(
    path: str | Path | pd.DataFrame,
    samples: Iterable[str] | None = None,
    *,
    id_column: str | None = None,
    sheet: str | None = None,
    id_map: str | Path | None = None,
) -> Clinical:
    """Read a table of patients or samples: TSV, CSV, xlsx, or cBioPortal's with its ``#`` lines.

    Parameters
    ----------
    path
        A file, or a frame with the ids in a column or in its index.
    samples
        The ids to join it to, by aliquot, sample or patient. By default, the table's own.
    id_column
        By default the column that matches most samples, of those that are headed like ids and the first.
    sheet
        By default a workbook's first sheet in which any id matches.
    id_map
        A table that maps ``samples`` to the ids of this one; see ``read_id_map``.
    """
    sample_ids = None if samples is None else sorted(set(samples))
    if not isinstance(path, pd.DataFrame):
        reject_other_outputs(path, "clinical")
    mapping = read_id_map(id_map, sample_ids) if id_map and sample_ids else None
    examples = []
    for source, content in _read_contents(path, sheet):
        table = _parse_clinical_table(content, source, sample_ids)
        candidates = [table.require_column(id_column)] if id_column else _list_id_columns(table)
        matches = {name: _match_column(table, name, sample_ids, mapping) for name in candidates}
        best = max(candidates, key=lambda name: len(matches[name].pairs))
        if matches[best].pairs:
            ids = pd.Series(matches[best].pairs, dtype=str).sort_index().rename_axis("sample")
            note = matches[best].describe_matches(f"column '{best}' of {Path(source).name}")
            return Clinical(table, best, ids, (note,), mapping.get_names() if mapping else {})
        examples.append(f"Its column '{best}' has: {format_ids(filter(None, table.read_text(best)), 3) or 'nothing'}.")
    raise InputError(
        f"No id in {'the table' if isinstance(path, pd.DataFrame) else path} matches a sample. "
        f"{examples[0] if examples else 'It is empty.'} The samples are: "
        f"{format_ids(sample_ids or [], 3) or 'none'}. Use the same ids in both, name the column with `id_column`, "
        "or give `id_map`."
    )


def is_id_heading(name: str) -> bool:
    """Whether a column is headed as ids are."""
    key = normalise_heading(name)
    return any(pattern.fullmatch(key) for pattern in (_SAMPLE_HEADING, _PATIENT_HEADING, _OTHER_ID_HEADING))


def _read_contents(path: str | Path | pd.DataFrame, sheet: str | None) -> Iterator[tuple[str, bytes]]:
    if isinstance(path, pd.DataFrame):
        has_ids = path.index.name is not None or not pd.api.types.is_integer_dtype(path.index)
        text = path.convert_dtypes().to_csv(sep="\t", index=has_ids, index_label=path.index.name or "id")
        yield "the table", text.encode()
    elif is_zip(path := Path(path)):
        yield from ((f"{path} (sheet {name})", text) for name, text in read_sheets(path, sheet))
    else:
        yield str(path), read_bytes(path)


def _parse_clinical_table(content: bytes, source: str, samples: Sequence[str] | None) -> Table:
    table = parse_table(content, source)
    if any(map(is_id_heading, table.names)):
        return table
    below_title = parse_table(
        content, source, is_header=lambda cells: len(cells) > 1 and any(map(is_id_heading, cells))
    )
    # With no header the first row is a sample's, which must not be lost.
    first_is_sample = samples is not None and match_ids(samples, table.names[:1]).pairs
    return below_title if below_title.has_header or first_is_sample else table


def _list_id_columns(table: Table) -> list[str]:
    """List the candidate id columns, the most specific first: sample ids, then patient ids."""
    names = [
        name
        for pattern in (_SAMPLE_HEADING, _PATIENT_HEADING, _OTHER_ID_HEADING)
        for name in table.names
        if pattern.fullmatch(normalise_heading(name))
    ]
    first = table.read_text(0)
    has_row_numbers = bool(names) and first.str.isdigit().all()
    return list(dict.fromkeys(names if has_row_numbers else [*names, table.names[0]]))


def _match_column(table: Table, column: str, samples: Sequence[str] | None, id_map: IdMap | None) -> IdMatches:
    ids = [cell for cell in table.read_text(column) if cell]
    return (id_map.match_ids if id_map else match_ids)(ids if samples is None else samples, ids)
