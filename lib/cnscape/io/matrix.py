"""Features-by-samples tables: a gene matrix, expression, calls.tsv, arms.tsv, GCT, GISTIC2's and cBioPortal's."""

import re
from collections import Counter
from itertools import chain
from pathlib import Path

import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genes.association.features import is_call_matrix
from cnscape.io.matrix_rows import iterate_tables, read_labelled_rows
from cnscape.io.tables.cells import DECIMAL_COMMA, DECIMAL_POINT, MISSING, is_number
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.io.tables.unpack import InputFile
from cnscape.profiles.ids import format_ids

_SYMBOL_COLUMNS = ("gene", "Hugo_Symbol", "gene symbol", "symbol", "gene name", "hgnc_symbol")
_ANNOTATIONS = frozenset(
    normalise_heading(name)
    for name in (
        *_SYMBOL_COLUMNS, "Entrez_Gene_Id", "gene id", "ensembl_gene_id", "locus id", "description", "cytoband",
        "chrom", "chromosome", "chr", "start", "end", "strand", "gain_frequency", "gain_q", "loss_frequency", "loss_q",
        "note", "notes", "comment", "comments", "remark", "remarks",
    )
)  # fmt: skip
_ID_COLUMNS = ("", "id", "idref", "name", "probe", "probeid")  # May stand before the symbols.
_TOTALS = ("total", "sum", "mean", "average", "median")
_SAMPLE_COLUMNS = ("sample", "sampleid", "patient", "patientid")
_DATE = re.compile(
    r"(?P<day>\d\d?)[-. /]+(?P<month>mar|sep|dec|oct|nov|apr|feb)t?\.?([-. /]+\d{2,4})?"
    r"|(?P<month_first>mar|sep|dec|oct|nov|apr|feb)[- /](?P<day_last>\d\d?)",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"\d{4}-\d\d-\d\d( 00:00:00)?|\d\d?[./]\d\d?[./]\d{2,4}")
# 1-Mar and 2-Mar were MARC1 or MARCH1 and MARC2 or MARCH2, so they are not here.
_SYMBOL_OF_DATE = {
    **{("mar", day): f"MARCH{day}" for day in range(3, 12)},
    **{("sep", day): f"SEPT{day}" for day in range(1, 15)},
    ("sep", 15): "SEP15",
    ("dec", 1): "DEC1",
}


def read_matrix(path: str | Path, *, note: Note = discard_note) -> pd.DataFrame:
    """Read a table with a row a feature and a column a sample.

    Annotation columns, such as positions, are skipped. Rows with the same name are merged: calls from −2 to 2 into the
    most extreme call, or NaN if they have opposite signs, and other values into their mean. ``note`` is told of
    that, and of names that were repaired or left out.

    Returns
    -------
    Floats, NaN where missing, in the file's order. The index is unique and named ``region``, ``arm`` or ``gene``.
    """
    return parse_matrix(InputFile(path), note)


def parse_matrix(file: InputFile, note: Note) -> pd.DataFrame:
    """Read an open file as ``read_matrix`` does."""
    table = next(tables := iterate_tables(file))
    label_index, sample_indices = _find_columns(table)
    labels, values = read_labelled_rows(chain([table], tables), label_index, sample_indices)
    skipped_indices = set(range(sample_indices[0], len(table.names))) - {label_index, *sample_indices}
    if skipped := [table.names[index] for index in sorted(skipped_indices)]:
        note(f"{table.source}: by their headings, these columns are no samples: {format_ids(skipped)}.")
    kind = normalise_heading(table.names[label_index])
    kind = kind if kind in ("region", "arm") else "gene"
    names = _repair_names(labels, table.source, note)
    samples = [table.names[index] for index in sample_indices]
    values = values[names.notna()] if names.hasnans else values
    matrix = pd.DataFrame(values, pd.Index(names.dropna(), name=kind), samples, copy=False)
    if matrix.empty:
        raise InputError(f"{table.source} has no named row. The first column must name the gene, region or arm.")
    if not matrix.index.is_unique:
        matrix = _merge_repeated_rows(matrix, table.source, note)
    note(f"Read {len(matrix):,} {kind}s of {matrix.shape[1]:,} samples from {table.source}.")
    return matrix


def _find_columns(table: Table) -> tuple[int, list[int]]:
    """The index of the column of row labels, and the indices of the samples."""
    headings = [normalise_heading(name) for name in table.names]
    label = table.find_column(*_SYMBOL_COLUMNS) if headings[0] not in ("region", "arm") else None
    label_index = table.names.index(label) if label else 0
    samples = [index for index, heading in enumerate(headings) if index != label_index and heading not in _ANNOTATIONS]
    if label_index and headings[0] in _ID_COLUMNS:
        samples.remove(0)
    _validate_layout(table, [table.names[index] for index in samples])
    return label_index, samples


def _merge_repeated_rows(matrix: pd.DataFrame, source: str, note: Note) -> pd.DataFrame:
    rows = matrix[matrix.index.duplicated(keep=False)].groupby(level=0)
    if is_call_matrix(matrix):
        lowest, highest = rows.min(), rows.max()
        merged = highest.where(highest > 0, lowest).mask(lowest * highest < 0)
        action = "took the most extreme call, or NA where a gain meets a loss, in"
    else:
        merged, action = rows.mean(), "averaged"
    note(f"{source}: {action} the rows of {len(merged):,} repeated names ({format_ids(merged.index)}).")
    matrix = matrix[~matrix.index.duplicated()]
    matrix.loc[merged.index] = merged
    return matrix


def _validate_layout(table: Table, samples: list[str]) -> None:
    remedy = "Give a table with a row a gene and a column a sample, under a header of sample names."
    if table.find_column("seg.mean", "Segment_Mean"):
        raise InputError(f"{table.source} holds segments. Turn them into a gene matrix with `project()` first.")
    if not (samples and len(table)):
        raise InputError(f"{table.source} has no {'rows' if samples else 'sample columns'}. {remedy}")
    if sum(bool(DECIMAL_POINT.fullmatch(name) or DECIMAL_COMMA.fullmatch(name)) for name in samples) > len(samples) / 2:
        raise InputError(
            f"{table.source} has values where the sample names should be ({format_ids(samples)}). {remedy}"
        )
    if normalise_heading(table.names[0]) in _SAMPLE_COLUMNS and len(table) < len(samples):
        raise InputError(f"{table.source} seems to have a row a sample. Transpose it. {remedy}")
    if "" in samples:
        raise InputError(f"{table.source} has a column of values with no heading. Name its sample, or remove it.")
    if repeated := [name for name, count in Counter(samples).items() if count > 1]:
        raise InputError(
            f"{table.source} has several columns for one sample ({format_ids(repeated)}). Keep one of each."
        )


def _repair_names(names: pd.Series, source: str, note: Note) -> pd.Series:
    """Undo what spreadsheets do to gene symbols. NaN marks a row that cannot be named."""
    numbers = names[names.map(is_number).astype(bool)]
    # Entrez ids and probe numbers are distinct integers; measurements are not.
    if len(numbers) > len(names) / 2 and numbers[numbers.str.isdigit()].nunique() < len(numbers) / 2:
        raise InputError(
            f"{source} has values where the gene names should be ({format_ids(numbers)}). Add a first column of names."
        )
    # NA or nan on a single row can be a symbol; on several rows it marks rows without one.
    is_unnamed = names.isin(MISSING) & (names.duplicated(keep=False) | ~names.str.isalpha())
    if is_unnamed.any():
        note(f"{source}: left out {is_unnamed.sum():,} rows with no name, the first on line {is_unnamed.idxmax()}.")
    if names.iloc[-1].lower() in _TOTALS:
        note(f"{source}: left out the last row, '{names.iloc[-1]}'.")
        is_unnamed.iloc[-1] = True
    repaired, ambiguous = {}, set(filter(_NUMERIC_DATE.fullmatch, names.tolist()))
    for date in filter(None, map(_DATE.fullmatch, names.tolist())):
        key = (date["month"] or date["month_first"]).lower(), int(date["day"] or date["day_last"])
        if key in _SYMBOL_OF_DATE:
            repaired[date.string] = _SYMBOL_OF_DATE[key]
        else:
            ambiguous.add(date.string)
    if repaired:
        changes = [f"{date} as {symbol}" for date, symbol in sorted(repaired.items())]
        note(f"{source}: a spreadsheet turned {len(repaired):,} gene names into dates; read {format_ids(changes)}.")
    if ambiguous:
        note(f"{source}: left out dates that could stand for several genes ({format_ids(sorted(ambiguous))}).")
    return names.replace(repaired).mask(is_unnamed | names.isin(ambiguous))
