"""Accept a table of features by samples as a file or a frame."""

from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.callbacks import Note
from cnscape.errors import InputError
from cnscape.io.matrix import parse_matrix
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.unpack import InputFile
from cnscape.results.metadata import TableInput


def open_matrix(matrix: TableInput, role: str) -> InputFile | pd.DataFrame:
    """Open a file that must be able to serve as ``role``, a key of ``own_outputs.ROLES``. A frame is returned as is."""
    if isinstance(matrix, pd.DataFrame):
        return matrix
    if Path(matrix).is_dir():
        raise InputError(f"{matrix} is a directory. Give one of its tables, such as cnar.tsv or calls.tsv.")
    file = InputFile(matrix)
    reject_other_outputs(file.head, role, name=file.source)
    return file


def load_numeric_table(
    matrix: TableInput | InputFile, parameter: str, note: Note, *, role: str = "features"
) -> pd.DataFrame:
    """Return a features-by-samples table as floats, with string labels and an index named by its kind of row."""
    matrix = matrix if isinstance(matrix, InputFile) else open_matrix(matrix, role)
    if isinstance(matrix, InputFile):
        return parse_matrix(matrix, note)
    is_numeric = not matrix.empty and all(map(pd.api.types.is_numeric_dtype, matrix.dtypes))
    if not (is_numeric and matrix.index.is_unique and matrix.columns.is_unique):
        raise InputError(f"`{parameter}` must hold only numbers, with unique features as rows and samples as columns.")
    values = matrix.to_numpy(float, na_value=np.nan)
    if np.isinf(values).any():
        raise InputError(f"`{parameter}` has an infinite value. Replace it by a finite one or by NaN.")
    kind = matrix.index.name if matrix.index.name in ("region", "arm") else "gene"
    return pd.DataFrame(
        values, matrix.index.astype(str).rename(kind), matrix.columns.astype(str).rename(None), copy=False
    )
