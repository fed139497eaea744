"""Content hashes that identify the inputs and outputs of an analysis."""

import hashlib
from os import PathLike
from pathlib import Path

import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.results.base import InputIdentity


def hash_file(path: Path) -> str:
    """The SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def hash_table(table: pd.DataFrame) -> str:
    """The SHA-256 of a frame's index and values, in hexadecimal."""
    return hashlib.sha256(pd.util.hash_pandas_object(table).to_numpy().tobytes()).hexdigest()


def identify_inputs(**inputs: object) -> tuple[InputIdentity, ...]:
    """Identify the paths, frames and cohorts of each parameter, singly or in a list. Other values are skipped."""
    identities = []
    for parameter, value in inputs.items():
        for item in value if isinstance(value, list | tuple) and not hasattr(value, "path") else [value]:
            if isinstance(item, pd.DataFrame | Cohort):
                table = item.segments if isinstance(item, Cohort) else item
                identities.append(InputIdentity(parameter, type(item).__name__, hash_table(table)))
            elif isinstance(location := getattr(item, "path", item), str | PathLike):
                path = Path(location)
                name = Path(getattr(item, "name", path)).name
                identities.append(InputIdentity(parameter, name, hash_file(path) if path.is_file() else None, path))
    return tuple(identities)
