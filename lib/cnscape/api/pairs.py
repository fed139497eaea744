"""Locate the rows of a matrix on chromosomes, and test them in pairs."""

import pandas as pd

from cnscape.api.feature_input import Encoding, FeatureMatrix, find_sibling
from cnscape.api.reference_input import load_genes, load_genome
from cnscape.api.table_input import load_numeric_table
from cnscape.callbacks import Note, Progress
from cnscape.errors import InputError
from cnscape.genes.alterations import ALTERED
from cnscape.genes.association.cooccurrence import find_pairs
from cnscape.genes.association.features import is_call_matrix
from cnscape.genes.association.spanning import SpanningEvents
from cnscape.genome.build import BUILDS, Genome
from cnscape.io.summary import SUMMARY, read_summary
from cnscape.profiles.ids import format_ids
from cnscape.results.consistency import validate_same_samples
from cnscape.results.features import FeatureParameters
from cnscape.results.metadata import TableInput


def analyse_pairs(
    matrix: FeatureMatrix, events: pd.DataFrame, parameters: FeatureParameters, *, gene_calls: TableInput | None,
    genes: TableInput | None, genome: Genome | None, note: Note, progress: Progress | None,
) -> pd.DataFrame:  # fmt: skip
    """Return the table of ``find_pairs`` for ``events``, which are built from some rows and samples of ``matrix``."""
    if matrix.encoding is Encoding.ALTERATIONS:  # The kinds of alteration would only repeat these rows' pairs.
        events = events[events.index.get_level_values("change") == ALTERED]
    rows, spanning = events.index.unique("feature"), None
    if matrix.row_kind == "arm":
        chromosomes = rows.to_series().str.replace("[pq]$", "", regex=True)
    else:
        models = load_genes(genes, genome or _load_run_genome(matrix), required=False, note=note)
        loci = _locate_rows(rows, matrix.row_kind, matrix.regions if matrix.row_kind == "region" else models)
        chromosomes, calls = loci["chrom"], _load_gene_calls(matrix, gene_calls, note)
        if calls is not None and models is not None:
            deep = parameters.deep or matrix.encoding is Encoding.ALTERATIONS
            spanning = SpanningEvents(loci, calls[events.columns], models, deep=deep)
        elif chromosomes.duplicated().any():
            note("To test pairs on one chromosome too, give the run's `gene_calls`, and `build` or `genes`.")
    pairs = find_pairs(events, chromosomes, min_carriers=parameters.min_carriers, spanning=spanning, progress=progress)
    return matrix.insert_loci(matrix.insert_loci(pairs, "_a"), "_b")


def _load_run_genome(matrix: FeatureMatrix) -> Genome | None:
    """Return the built-in genome of the run whose directory holds ``matrix``, if there is one."""
    path = find_sibling(matrix.path, SUMMARY)
    build = read_summary(path.parent).statistics.get("build") if path else None
    return load_genome(build) if build in BUILDS else None


def _locate_rows(rows: pd.Index, row_kind: str, table: pd.DataFrame | None) -> pd.DataFrame:
    loci = (pd.DataFrame(columns=[row_kind, "chrom"]) if table is None else table).set_index(row_kind).reindex(rows)
    if (is_unknown := loci["chrom"].isna()).any():
        remedy = "the run's regions.tsv as `regions`" if row_kind == "region" else "`build` or `genes`"
        raise InputError(
            f"The chromosome of {format_ids(rows[is_unknown], 3)} is unknown, and two changes on one chromosome can be "
            f"a single event. Give {remedy}."
        )
    return loci


def _load_gene_calls(matrix: FeatureMatrix, gene_calls: TableInput | None, note: Note) -> pd.DataFrame | None:
    if gene_calls is None:
        if matrix.row_kind == "gene" and matrix.encoding is Encoding.CALLS:
            return matrix.values
        if (gene_calls := find_sibling(matrix.path, "gene_calls.tsv")) is None:
            return None
    calls = load_numeric_table(gene_calls, "gene_calls", note)
    if calls.index.name != "gene" or not is_call_matrix(calls):
        raise InputError("`gene_calls` must hold calls from -2 to 2 by gene. Give gene_calls.tsv of the run.")
    validate_same_samples(calls.columns, matrix.values.columns, source="The matrix and `gene_calls`")
    return calls
