"""The table in which `classify` saves its model."""

from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.text import read_table

_TEXT = ["gene", "positive_group", "negative_group"]
_NUMBERS = ["weight", "mean", "sd", "intercept"]
_REMEDY = "Use model.tsv as `classify()` wrote it."


def read_model(path: str | Path) -> pd.DataFrame:
    """A row a gene, as ``genes.classification.model.apply_model`` takes it."""
    reject_other_outputs(path, "model")
    table = read_table(path)
    text, numbers = ([table.require_column(name) for name in names] for names in (_TEXT, _NUMBERS))
    model = table.read_columns(text=text, numbers=numbers).set_axis(_TEXT + _NUMBERS, axis=1)
    if model.empty:
        raise InputError(f"{path} has no genes. {_REMEDY}")
    shared = model[["intercept", "positive_group", "negative_group"]]
    faults = {
        "a value is missing": model[_NUMBERS].isna().any(axis=1) | model[_TEXT].eq("").any(axis=1),
        "sd is not above 0": model["sd"] <= 0,
        "the gene is listed twice": model["gene"].duplicated(),
        "the intercept or the groups differ from the first row's": shared.ne(shared.iloc[0]).any(axis=1),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise table.create_error(rows.idxmax(), f"{fault}. {_REMEDY}")
    return model.reset_index(drop=True)
