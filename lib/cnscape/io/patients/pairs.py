"""A user's list of which normal belongs to which tumour."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.tables.table import normalise_heading
from cnscape.io.tables.text import read_table
from cnscape.profiles.ids import match_ids

_TUMOUR = ("tumour", "tumor", "tumour id", "tumor id", "tumour sample", "tumor sample", "Tumor_Sample_Barcode")
_NORMAL = ("normal", "normal id", "normal sample", "matched normal", "Matched_Norm_Sample_Barcode")


def read_pairs(path: Path, samples: Iterable[str]) -> tuple[pd.Series, str]:
    """The normal's id by tumour id, both as ``samples`` spell them, and a sentence on what matched."""
    table = read_table(
        path, is_header=lambda cells: bool({*map(normalise_heading, cells)} & {*map(normalise_heading, _TUMOUR)})
    )
    if not table.has_header:
        raise InputError(
            f"{path} has no header. Head its columns 'tumour' and 'normal', so that they cannot be mixed up."
        )
    rows = pd.DataFrame(
        {
            "tumour": table.read_text(table.require_column(*_TUMOUR)),
            "normal": table.read_text(table.require_column(*_NORMAL)),
        }
    )
    rows = rows[~rows.isin(["", "NA"]).any(axis=1)].astype(str).drop_duplicates()
    for line, tumour in rows.loc[rows["tumour"].duplicated() | rows["tumour"].isin(rows["normal"]), "tumour"].items():
        raise table.create_error(line, f"{tumour} has two normals, or is a normal too. Give each tumour one normal.")
    matches = match_ids([*rows["tumour"], *rows["normal"]], samples)
    pairs = rows.apply(lambda ids: ids.map(matches.pairs)).dropna().drop_duplicates("tumour")
    if pairs.empty:
        raise InputError(
            f"{path} names no pair of samples that are both in the cohort. {matches.describe_matches('it')}"
        )
    return pairs.set_index("tumour")["normal"], f"{path.name}: {matches.describe_matches('the cohort')}"
