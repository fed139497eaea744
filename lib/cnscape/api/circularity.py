"""Detect groups that were found by clustering the data that they are to be tested on."""

from pathlib import Path

import pandas as pd

from cnscape.io.identity import hash_file
from cnscape.io.results import read_stored_result
from cnscape.io.summary import SUMMARY
from cnscape.io.tables.text import read_table
from cnscape.results.metadata import TableInput

_COPY_NUMBER_TABLES = ("cnar.tsv", "gene_calls.tsv", "calls.tsv", "arms.tsv")


def is_clustering_of(groups: TableInput | None, matrix: object, *, independent_groups: bool) -> bool:
    """Whether ``groups`` are the clusters that ``cluster`` made from ``matrix``, or from the same copy number.

    Beside its summary, a table of clusters identifies the matrix that it came from. Alone, as in Galaxy, it is known
    only by its layout, and is presumed to come from this copy number unless ``independent_groups`` says otherwise.
    """
    if groups is None:
        return False
    table = groups if isinstance(groups, pd.DataFrame) else None
    if isinstance(groups, str | Path):
        if (path := Path(groups)).name == "clusters.tsv" and path.with_name(SUMMARY).is_file():
            return _has_same_source(path.parent, matrix, independent_groups)
        with path.open("rb") as handle:
            table = read_table(path).frame if handle.readline(100).split() == [b"sample", b"cluster"] else None
    return not independent_groups and table is not None and _has_cluster_layout(table)


def _has_same_source(directory: Path, matrix: object, independent_groups: bool) -> bool:
    clustering, names = read_stored_result(directory), set(_COPY_NUMBER_TABLES)
    checksums = {item.sha256 for item in clustering.summary.inputs if item.parameter == "matrix"}
    if isinstance(matrix, str | Path) and Path(matrix).is_file():
        names.add(Path(matrix).name)
        paths = (Path(matrix).with_name(name) for name in names)
        if checksums and any(path.is_file() and hash_file(path) in checksums for path in paths):
            return True
    # Another file can hold the same copy number. Only clusters of copy number are described by alterations.
    source = Path(str(clustering.summary.options.get("matrix", "cnar.tsv"))).name
    is_copy_number = source in names or len(clustering.tables.get("cluster_alterations", ())) > 0
    return is_copy_number and not independent_groups


def _has_cluster_layout(table: pd.DataFrame) -> bool:
    """Whether the clusters are numbered from 1, the largest first."""
    if list(table) != ["sample", "cluster"]:
        return False
    sizes = table["cluster"].astype(str).value_counts()
    sizes = sizes.reindex([str(number + 1) for number in range(len(sizes))])
    return bool(sizes.notna().all() and sizes.is_monotonic_decreasing)
