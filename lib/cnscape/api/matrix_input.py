"""Select the usable genes and samples of a gene matrix, and assign the genes to loci."""

import pandas as pd

from cnscape.api.metadata import Groups, load_groups
from cnscape.api.reference_input import TableInput, load_genes, load_genome
from cnscape.api.table_input import load_numeric_table
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import validate_range
from cnscape.genes.filtering import drop_sparse_samples, filter_usable_genes
from cnscape.genes.loci import find_loci
from cnscape.genome.build import Genome
from cnscape.results.matrix import MatrixParameters


def validate_parameters(parameters: MatrixParameters) -> None:
    """Check the ranges of the parameters that all analyses of a matrix share."""
    validate_range("locus_r", parameters.locus_r, 0.1, 0.999)
    validate_range("seed", parameters.seed, 0)


def load_matrix(matrix: TableInput, log: DiagnosticLog) -> pd.DataFrame:
    """``load_numeric_table`` for the ``matrix`` of genes or region calls that is clustered or classified."""
    return load_numeric_table(matrix, "matrix", log.add, role="matrix")


def load_grouped_matrix(
    matrix: TableInput, parameters: MatrixParameters, log: DiagnosticLog
) -> tuple[pd.DataFrame, Groups]:
    """The usable genes of the samples of two groups, and those groups."""
    values, sample_notes = drop_sparse_samples(load_matrix(matrix, log))
    groups = load_groups(parameters.metadata, values.columns, two=True)
    values, gene_notes = filter_usable_genes(values[groups.labels.index])
    log.add(*sample_notes, *groups.notes, *gene_notes)
    return values, groups


def load_loci(
    matrix: pd.DataFrame,
    build: str | Genome | None,
    genes: TableInput | None,
    locus_r: float,
    log: DiagnosticLog,
    labels: pd.Series | None = None,
) -> tuple[pd.Series, Genome | None, pd.DataFrame | None]:
    """Each gene's locus, by position if possible; and the genome and the gene positions, where known."""
    genome = load_genome(build)
    positions = load_genes(genes, genome, required=False, note=log.add)
    loci = find_loci(matrix, positions, genome=genome, min_r=locus_r, labels=labels)
    prefix = f"The {len(matrix):,} genes form {loci.nunique():,} loci (r > {locus_r:g})"
    if positions is None:
        log.add(f"{prefix}, by correlation alone. For positions give `genes`, or `build` hg19 or hg38.")
    elif unmapped_count := (~matrix.index.isin(positions["gene"])).sum():
        log.add(f"{prefix}; {unmapped_count:,} genes have no known position and were grouped by correlation alone.")
    else:
        log.add(f"{prefix}.")
    return loci, genome, positions
