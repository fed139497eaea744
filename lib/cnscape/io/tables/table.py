"""A table with a known header, whose cells are parsed on demand."""

import csv
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io.tables.cells import MISSING, parse_numbers
from cnscape.io.tables.header import Header

Column = str | int
Factor = tuple[np.ndarray, list[str]]  # A code for each row, and the label of each code.
_INFINITE = "is infinite. Correct it, or write NA for a missing value."
_SMALL_TABLE_BYTES = 30_000  # Below this, splitting the cells takes less time than setting up read_csv.


@lru_cache(maxsize=1024)
def normalise_heading(name: str) -> str:
    """Remove case and punctuation, so that ``Seg.Mean`` equals ``seg_mean``."""
    return re.sub(r"[\W_]+", "", name).casefold()


@dataclass(frozen=True, eq=False)
class Table:
    """Rows under a header. A column is addressed by its heading or by its index in ``names``."""

    source: str  # The file name, for messages.
    names: list[str]
    lines: np.ndarray  # The line number of each row, which is the index of every frame from this table.
    header_count: int  # 0 without a header; above 1 for concatenated files.
    ends_with_newline: bool  # False if the last line may be truncated.
    header: Header
    body: bytes  # The rows, tab-separated and of equal width.
    _short_rows: dict[int, int]  # The cell count of each row that was padded, by line number.

    @property
    def has_header(self) -> bool:
        """Whether ``names`` come from the file."""
        return self.header_count > 0

    def __len__(self) -> int:
        return len(self.lines)

    def find_column(self, *aliases: str) -> str | None:
        """Return the heading that matches the earliest of ``aliases``, ignoring case and punctuation."""
        for alias in aliases:
            if indices := self._indices.get(normalise_heading(alias)):
                return alias if any(self.names[index] == alias for index in indices) else self.names[indices[0]]
        return None

    def require_column(self, *aliases: str) -> str:
        """Return the result of ``find_column``, or raise an error if there is no such column."""
        if (name := self.find_column(*aliases)) is None:
            raise InputError(f"{self.source} has no column '{aliases[0]}'. Its columns are: {self.format_names()}.")
        return name

    def format_names(self) -> str:
        """Format the first 15 headings for a message."""
        return ", ".join(name[:40] for name in self.names[:15]) + (", …" if len(self.names) > 15 else "")

    def create_error(self, line: int, message: str) -> InputError:
        """Return an error that names this file and ``line``."""
        return InputError(f"{self.source}, line {line}: {message}")

    def refuse_rows(self, is_invalid: pd.Series, fault: str, cells: pd.Series | None = None) -> None:
        """Raise an error for the first invalid line, if any. ``{}`` in ``fault`` stands for its entry in ``cells``."""
        if is_invalid.any():
            raise self.create_error(is_invalid.idxmax(), fault if cells is None else fault.format(*cells[is_invalid]))

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every cell as stripped text; an empty cell is an empty string. For large tables use ``read_columns``."""
        return self.read_columns(text=range(len(self.names)))

    @property
    def first_row(self) -> list[str]:
        """The cells of the first row; empty if there is none."""
        return ["".join(row[field : field + 1]) for row in self.header.first_rows[:1] for field in self.header.fields]

    def peek_column(self, column: Column) -> list[str]:
        """Return a column's cells in the first few dozen rows, without parsing the table."""
        field = self.header.fields[self._get_index(column)]
        return [row[field] for row in self.header.first_rows if field < len(row)]

    def read_text(self, column: Column) -> pd.Series:
        """Return one column of ``frame``."""
        return self.frame.iloc[:, self._get_index(column)]

    def read_numbers(self, column: Column, *, whole: bool = False, missing: Iterable[str] = ()) -> pd.Series:
        """Return one column as finite floats, NaN where empty, ``NA`` or in ``missing``. Other text is an error."""
        cells = self.read_text(column)
        values = self.convert_to_floats(cells.mask(cells.isin(missing)).to_numpy(), [self._get_index(column)], whole)
        return pd.Series(values, cells.index, name=cells.name)

    def read_columns(
        self, *, text: Iterable[Column] = (), whole: Iterable[Column] = (), numbers: Iterable[Column] = ()
    ) -> pd.DataFrame:
        """Parse only these columns, in this order. ``whole`` (positions and counts) and ``numbers`` become floats."""
        groups = [list(map(self._get_index, group)) for group in (text, whole, numbers)]
        factors, values = self.read_arrays(groups[0], groups[1], groups[2])
        columns = [*(pd.array(labels, dtype=str)[codes] for codes, labels in factors), *values.T]
        frame = pd.DataFrame(dict(enumerate(columns)), pd.Index(self.lines, name="line"))
        return frame.set_axis([self.names[index] for group in groups for index in group], axis=1)

    def read_arrays(
        self, text: Iterable[Column], whole: Iterable[Column] = (), numbers: Iterable[Column] = (), finite: bool = True
    ) -> tuple[list[Factor], np.ndarray]:
        """Return the ``text`` columns and a matrix of the others. Unless ``finite``, ``numbers`` may be infinite."""
        texts, wholes, reals = (list(map(self._get_index, group)) for group in (text, whole, numbers))
        numeric, fields = wholes + reals, self.header.fields
        if len(self.body) < _SMALL_TABLE_BYTES:
            split = np.array(self.body.decode().replace("\n", "\t").split("\t")[:-1], object)
            columns = dict(enumerate(split.reshape(-1, fields[-1] + 1).T))
        else:
            columns = self.parse_cells(
                self.body, sep="\t", names=range(fields[-1] + 1), usecols=[fields[index] for index in texts + numeric],
                dtype={fields[index]: object for index in texts},
                na_values={fields[index]: MISSING for index in numeric if index not in texts},
            )  # fmt: skip
            # Without a known decimal mark, only the text shows whether a count such as 1.000 is ambiguous.
            inexact = [fields[index] for index in wholes if columns[fields[index]].dtype.kind != "i"]
            if inexact and not self.header.decimal:
                columns |= self.parse_cells(
                    self.body, sep="\t", names=range(fields[-1] + 1), usecols=inexact, dtype=object
                )
        values = np.empty((len(self), len(numeric)), order="F")
        for position, index in enumerate(numeric):
            is_whole = position < len(wholes)
            values[:, position] = self.convert_to_floats(columns[fields[index]], [index], is_whole, finite or is_whole)
        return [_factorise_text(columns[fields[index]]) for index in texts], values

    def parse_cells(self, text: bytes, **options: Any) -> dict[int, np.ndarray]:
        """Return the columns that ``read_csv`` finds in rows of this table; as text where a cell is no plain number."""
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(text), decimal=self.header.decimal or ".", quoting=csv.QUOTE_NONE, keep_default_na=False,
                index_col=False, skip_blank_lines=False, low_memory=len(self.names) < 100, **options,
            )  # fmt: skip
        return {field: column.to_numpy() for field, column in frame.items()}

    def convert_to_floats(
        self, cells: np.ndarray, indices: Sequence[int], whole: bool = False, finite: bool = True
    ) -> np.ndarray:
        """Convert the ``cells`` of the columns at ``indices``, or raise an error that names the first invalid one."""
        for line, count in self._short_rows.items():
            if count <= self.header.fields[indices[-1]]:
                fault = f"the row stops after {count} of {self.header.fields[-1] + 1} cells. The file may be cut off"
                raise self.create_error(line, f"{fault}; if a value is missing, write NA.")
        values, faults = parse_numbers(cells.ravel(), self.header.decimal, whole=whole)
        faults |= dict.fromkeys(np.flatnonzero(np.isinf(values))[:1].tolist() if finite else (), _INFINITE)
        for index, fault in faults.items():
            cell = f"'{str(cells.flat[index])[:60]}' in column '{self.names[indices[index % len(indices)]]}'"
            raise self.create_error(self.lines[index // len(indices)], f"{cell} {fault}")
        return values.reshape(cells.shape)

    def validate_complete_rows(self) -> None:
        """Raise an error if the file has no final newline and its last row is shorter than the header."""
        if len(self) and not self.ends_with_newline and self.lines[-1] in self._short_rows:
            fault = "the file is cut off in the middle of this row. Copy or download it again."
            raise self.create_error(self.lines[-1], fault)

    @cached_property
    def _indices(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, name in enumerate(self.names):
            indices[normalise_heading(name)].append(index)
        return indices

    def _get_index(self, column: Column) -> int:
        if not isinstance(column, str):
            return column
        name = self.require_column(column)
        indices = [index for index in self._indices[normalise_heading(name)] if self.names[index] == name]
        if len(indices) > 1:
            raise InputError(f"{self.source} has {len(indices)} columns headed '{column}'. Rename or remove one.")
        return indices[0]


def _factorise_text(cells: np.ndarray) -> Factor:
    """Factorise stripped text. The ``category`` dtype of ``read_csv`` would turn 002 into 2."""
    raw_codes, raw_labels = pd.factorize(cells)
    labels: dict[str, int] = {}
    codes = [labels.setdefault(label.strip(), len(labels)) for label in raw_labels]
    return np.array(codes, np.int32)[raw_codes], list(labels)
