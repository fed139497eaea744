"""GCT 1.2 and CLS, the matrix and class files of GSEA and GenePattern."""

import re
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.export.source import write_labelled_matrix, write_lines


def write_gct(matrix: pd.DataFrame, path: Path) -> None:
    """Write a genes-by-samples matrix. A missing value is NA, which both GSEA's parser and cmapPy's take."""
    first_heading = f"#1.2\n{len(matrix)}\t{matrix.shape[1]}\nNAME"  # With the two lines above it.
    write_labelled_matrix(matrix, {first_heading: matrix.index, "Description": ["na"] * len(matrix)}, path, decimals=4)


def write_cls(labels: pd.Series, path: Path) -> None:
    """Write the class of each column of a GCT file.

    Readers pair the names on the second line with the labels in order of first appearance, and split at spaces.
    """
    names = {name: re.sub(r"[\s,]+", "_", name) for name in labels}
    if len(set(names.values())) < len(names):
        raise InputError("Two groups' names differ only in spaces or commas, which CLS cannot hold. Rename one.")
    lines = [
        f"{len(labels)} {len(names)} 1",
        " ".join(["#", *names.values()]),
        " ".join(map(names.__getitem__, labels)),
    ]
    write_lines(lines, path)
