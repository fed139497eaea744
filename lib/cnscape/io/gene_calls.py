"""Stream a run's ``gene_calls.tsv``, which as one matrix would take gigabytes for 10,000 tumours."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io.tables.cells import convert_to_tabs
from cnscape.results.report import MISSING_CALL

_BLOCK_BYTES = 8_000_000
# With each cell as one byte, the calls are every second byte.
_WIDE_CELLS = {cell: np.int8(call).tobytes() for cell, call in {b"NA": MISSING_CALL, b"-2": -2, b"-1": -1}.items()}
_DIGITS = bytes.maketrans(b"012", bytes([0, 1, 2]))


def iterate_gene_calls(path: Path, samples: pd.Index) -> Iterator[pd.DataFrame]:
    """Blocks of genes by ``samples`` as int8, in which ``MISSING_CALL`` stands for NA."""
    with path.open("rb") as handle:
        names = convert_to_tabs(handle.readline().rstrip(b"\r\n"), b"\t").decode("utf-8", "replace").split("\t")[1:]
        while lines := handle.readlines(_BLOCK_BYTES):
            genes, _, rows = zip(*(line.rstrip(b"\r\n").partition(b"\t") for line in lines), strict=True)
            # Neighbouring genes mostly have equal rows, so each distinct row is parsed once.
            row_indices, distinct_rows = pd.factorize(np.array(rows, object))
            cells = b"\t".join(distinct_rows)
            for cell, call in _WIDE_CELLS.items():
                cells = cells.replace(cell, call)
            calls = np.frombuffer(cells[::2].translate(_DIGITS), np.int8)
            is_valid = len(cells) == 2 * len(distinct_rows) * len(names) - 1 and not cells[1::2].strip(b"\t")
            if not is_valid or calls.max() > 2 or sorted(names) != sorted(samples):
                raise InputError(
                    f"{path} must have a call from -2 to 2, or NA, for each gene and each tumour of the run. Give the "
                    "file as the run wrote it.",
                    source=path,
                )
            index = [gene.decode("utf-8", "replace") for gene in genes]
            yield pd.DataFrame(calls.reshape(-1, len(names))[row_indices], index, names, copy=False)[samples]
