"""Maps from the ids of a copy-number file, such as aliquot UUIDs, to the ids that other tables use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.copy_number.gdc import is_sample_sheet, read_sample_sheet
from cnscape.io.tables.table import Table
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import read_bytes
from cnscape.profiles.ids import IdMatches, format_ids, match_ids

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_ID_HEADING = re.compile("sample|aliquot|specimen|patient|case|subject|barcode|id$", re.I)
_ATTRIBUTE_HEADING = re.compile("batch|plate|project|study|cent(er|re)|site|type|normal", re.I)
_PATIENT_HEADING = re.compile("patient|case|subject|donor", re.I)


@dataclass(frozen=True, eq=False)
class IdMap:
    """The other ids of each mapped sample, one column per kind of id and the most specific first; and a note."""

    ids: pd.DataFrame
    note: str

    def get_names(self) -> dict[str, str]:
        """Return the most specific other id of each mapped sample."""
        return dict(self.ids.iloc[:, 0].dropna())

    def get_patients(self) -> dict[str, str]:
        """Return the patient of each mapped sample: from a column with such a heading, else as ``get_names``."""
        column = next(filter(_PATIENT_HEADING.search, self.ids), self.ids.columns[0])
        return dict(self.ids[column].dropna())

    def match_ids(self, samples: Iterable[str], others: Iterable[str]) -> IdMatches:
        """Match ``samples`` to ``others`` through whichever kind of id, their own included, matches most."""
        samples, others = list(samples), list(others)
        candidates = [_match_through(samples, dict(ids.dropna()), others) for _, ids in self.ids.items()]
        return max([match_ids(samples, others), *candidates], key=lambda matches: len(matches.pairs))


def read_id_map(path: str | Path, samples: Iterable[str]) -> IdMap:
    """Read the other ids of ``samples`` from a table with one column per kind of id, or from a GDC sample sheet.

    The key is the column that matches most samples. Readable ids are never mapped back to UUIDs or file names: for
    samples that already have them, the map is empty.
    """
    samples = list(samples)
    table = parse_table(content := read_bytes(path), str(path))
    if any(match_ids(samples, [name]).pairs for name in table.names) and not any(map(_ID_HEADING.search, table.names)):
        table = parse_table(content, str(path), is_header=lambda _: False)
    rows = _expand_sample_sheet(table) if is_sample_sheet(table) else _select_id_columns(table)
    rows = rows.dropna(axis=1, how="all") if len(rows) else rows
    matches = {name: match_ids(samples, keys.dropna()) for name, keys in rows.items()}
    key = max(matches, key=lambda name: len(matches[name].pairs), default="")
    pairs = matches[key].pairs if key in matches else {}
    if not pairs or rows.shape[1] < 2:
        raise InputError(
            f"{table.source} maps none of the samples ({format_ids(samples, 3)}). Give `id_map` a table with these "
            "ids in one column and the other tables' ids in another.",
            source=path,
        )
    rows = rows[rows[key].isin(pairs.values())].drop_duplicates()
    opaque = {name for name, ids in rows.items() if ids.dropna().str.fullmatch(_UUID).all()}
    targets = [name for name in rows if name != key and name not in opaque]
    if not targets or (key != "file" if is_sample_sheet(table) else opaque and key not in opaque):
        return IdMap(
            pd.DataFrame({key: pd.Series(dtype=str)}), f"The samples already have the ids of {Path(path).name}."
        )
    targets.sort(key=lambda name: (-rows[name].nunique(), bool(_PATIENT_HEADING.search(name))))
    rows = rows[[key, *targets]].drop_duplicates()
    table.refuse_rows(rows[key].duplicated(), "{} is mapped to another id above. Keep one row.", rows[key])
    ids = rows.set_index(key).loc[list(pairs.values())].set_axis(list(pairs))
    return IdMap(ids, matches[key].describe_matches(f"the id map {Path(path).name}"))


def _select_id_columns(table: Table) -> pd.DataFrame:
    names = [name for name in table.names if _ID_HEADING.search(name) and not _ATTRIBUTE_HEADING.search(name)]
    cells = pd.DataFrame({name: table.read_text(name) for name in (names if len(names) > 1 else table.names[:2])})
    return cells.mask(cells.isin(["", "NA"]))


def _expand_sample_sheet(table: Table) -> pd.DataFrame:
    """Return a row for each way to name a file: its name, its stem, the aliquot UUID in it, and its file id."""
    sample_by_file, files = read_sample_sheet(table), table.read_text("File Name")
    blank = pd.Series("", files.index)
    file_ids, cases = (table.read_text(name) if table.find_column(name) else blank for name in ("File ID", "Case ID"))
    rows = [
        (line, key, sample_by_file.get(name), case.split(",")[0].strip() or None)
        for line, name, file_id, case in zip(files.index, files, file_ids, cases, strict=True)
        for key in {name, PurePosixPath(name).stem, name.partition(".")[0], file_id, *_UUID.findall(name)} - {""}
    ]
    return pd.DataFrame(rows, columns=["line", "file", "sample", "case"]).set_index("line").astype("str")


def _match_through(samples: list[str], mapped: dict[str, str], others: list[str]) -> IdMatches:
    names = {sample: mapped.get(sample, sample) for sample in samples}
    matches = match_ids(names.values(), others)
    pairs = {sample: matches.pairs[name] for sample, name in names.items() if name in matches.pairs}
    ambiguous = set(matches.ambiguous)
    return replace(
        matches, pairs=pairs, rules={"the id map": len(pairs)},
        unmatched=[sample for sample, name in names.items() if sample not in pairs and name not in ambiguous],
        ambiguous=[sample for sample, name in names.items() if name in ambiguous],
    )  # fmt: skip
