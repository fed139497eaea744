"""Select samples by the values of clinical columns."""

from collections.abc import Iterable, Sequence

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.patients.clinical import Clinical
from cnscape.profiles.ids import format_ids


def select_subset(
    samples: Iterable[str], conditions: Sequence[str], tables: Sequence[Clinical]
) -> tuple[list[str], str]:
    """Return the ``samples`` that meet the conditions, in their order, and a note.

    Parameters
    ----------
    conditions
        Each is ``COLUMN=VALUE``, in any letter case. A sample must meet one condition of each column named.
    tables
        A column is taken from the first table that has it. A sample without a value is left out.
    """
    if not tables:
        raise InputError("`subset` names a column of `clinical` or `groups`. Give one of those tables.")
    index = pd.Index(list(samples))
    is_met: dict[str, pd.Series] = {}
    for condition in conditions:
        name, separator, value = (part.strip() for part in condition.partition("="))
        if not (name and separator and value):
            raise InputError(f"`subset` takes COLUMN=VALUE, got '{condition}'.")
        source = next((table for table in tables if table.table.find_column(name)), tables[0])
        column = source.table.require_column(name)
        cells = source.read_text(column).reindex(index)
        is_equal = cells.str.casefold() == value.casefold()
        is_equal |= pd.to_numeric(cells, errors="coerce") == pd.to_numeric(value, errors="coerce")
        if not is_equal.any():
            counts = format_ids((f"{cell} ({count:,})" for cell, count in cells.value_counts().items()), 10)
            raise InputError(
                f"`subset`: no sample has '{value}' in column '{column}', which holds {counts or 'nothing'}."
            )
        is_met[column] = is_met.get(column, False) | is_equal
    selected = index[pd.DataFrame(is_met, index).all(axis=1)].tolist()
    if not selected:
        raise InputError(f"No sample meets all conditions of `subset`: {', '.join(conditions)}.")
    return selected, f"Kept {len(selected):,} of {len(index):,} samples, those with {', '.join(conditions)}."
