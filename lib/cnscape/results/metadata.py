"""The settings that join samples to clinical and group tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cnscape.errors import validate_range

type TableInput = str | Path | pd.DataFrame


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleMetadata:
    """The clinical and group tables of a cohort, and how to read them.

    Parameters
    ----------
    clinical, id_column, sheet
        A table with one row per patient or sample; its column of ids and its sheet, if they are not to be detected.
    batch_column
        The batch column of ``clinical``; by default ``batch``, else the plate in TCGA barcodes.
    id_map
        A table from the samples' ids to those of the other tables, or a GDC sample sheet.
    subset
        Conditions ``COLUMN=VALUE`` on ``clinical`` or ``groups``. Only samples that meet one per column are analysed.
    groups, group_column, levels
        A table of ``sample group``; the column of labels in it, or else in ``clinical``; and the groups to keep, with
        the reference last.
    short_days, long_days
        Group by survival instead: an event before ``short_days`` against follow-up beyond ``long_days``.
    endpoint, time_column, follow_up_column, time_unit, status_column, event_value
        The survival coding; see ``io.patients.outcome.read_outcome``.
    """

    clinical: TableInput | None = None
    id_column: str | None = None
    sheet: str | None = None
    batch_column: str | None = None
    id_map: str | Path | None = None
    subset: Sequence[str] = ()
    groups: TableInput | None = None
    group_column: str | None = None
    levels: Sequence[str] = ()
    short_days: float | None = None
    long_days: float | None = None
    endpoint: str = "os"
    time_column: str | None = None
    follow_up_column: str | None = None
    time_unit: str | None = None
    status_column: str | None = None
    event_value: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("short_days", "long_days"):
            validate_range(name, getattr(self, name), 0)
        for name, table in self.get_inputs().items():
            object.__setattr__(self, name, Path(table) if isinstance(table, str) else table)
        for name in ("levels", "event_value", "subset"):
            object.__setattr__(self, name, convert_to_names(getattr(self, name)))

    @property
    def has_labels(self) -> bool:
        """Whether a table or a column of group labels is given."""
        return self.groups is not None or bool(self.group_column)

    def get_inputs(self) -> dict[str, TableInput | None]:
        """Return the tables by parameter name, for ``identify_inputs``."""
        return {"clinical": self.clinical, "groups": self.groups, "id_map": self.id_map}


def convert_to_names(names: str | int | Sequence[object]) -> tuple[str, ...]:
    """Return ``names`` as a tuple of strings. A single value is one name, not a sequence of characters."""
    return (str(names),) if isinstance(names, str | int) else tuple(map(str, names))
