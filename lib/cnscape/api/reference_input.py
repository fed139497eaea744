"""Resolve the parameters that name a genome, its genes and catalogues, given as files or in memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, overload

import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.validation import validate_intervals
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.genome import read_genome
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.references.segdups import SEGDUP_COLUMNS, read_segdups

type TableInput = str | Path | pd.DataFrame
type KnownVariantsInput = TableInput | Sequence[TableInput]


def load_genome(
    build: str | Genome | None = None, *, cytobands: str | Path | None = None, chrom_sizes: str | Path | None = None
) -> Genome | None:
    """The genome that the parameters specify, or None if it is to be inferred from the data."""
    if isinstance(build, Genome):
        return build
    if cytobands or chrom_sizes:
        return read_genome(build=build, cytobands=cytobands, chrom_sizes=chrom_sizes)
    return load_builtin_genome(build) if build else None


@overload
def load_genes(
    genes: TableInput | None, genome: Genome, *, required: Literal[True] = True, note: Note = ...
) -> pd.DataFrame: ...
@overload
def load_genes(
    genes: TableInput | None, genome: Genome | None, *, required: bool, note: Note = ...
) -> pd.DataFrame | None: ...
def load_genes(
    genes: TableInput | None, genome: Genome | None, *, required: bool = True, note: Note = discard_note
) -> pd.DataFrame | None:
    """``genes``, else the built-in genes. If there are neither: an error if ``required``, else None."""
    if isinstance(genes, pd.DataFrame):
        validate_intervals(genes, parameter="genes", columns=["gene"], genome=genome)
        return genes.assign(strand=genes.get("strand", "."), coding=genes.get("coding", True))
    if genes:
        return read_genes(genes, genome, note=note)
    build = genome.name if genome else "custom"
    if build not in BUILDS and not required:
        return None
    table = builtin_genes(build)
    note(f"Genes are the {len(table):,} built-in RefSeq genes of {build}.")
    return table


def load_known_variants(
    known_cnv: KnownVariantsInput | None, genome: Genome, *, note: Note = discard_note
) -> pd.DataFrame | None:
    """The variants of every catalogue in ``known_cnv`` as one frame, or None if there is no catalogue."""
    tables = []
    for item in [known_cnv] if isinstance(known_cnv, str | Path | pd.DataFrame) else known_cnv or ():
        if isinstance(item, pd.DataFrame):
            validate_intervals(item, parameter="known_cnv", genome=genome)
            defaults = {"direction": "both", "frequency": float("nan"), "source": "DataFrame"}
            tables.append(item.assign(**{name: item.get(name, value) for name, value in defaults.items()}))
        else:
            tables.append(read_known_variants(item, genome, note=note))
    return pd.concat(tables, ignore_index=True) if tables else None


def load_segdups(segdups: TableInput | None, genome: Genome, *, note: Note = discard_note) -> pd.DataFrame | None:
    """The segmental duplications in ``segdups``, or None."""
    if isinstance(segdups, pd.DataFrame):
        validate_intervals(segdups, parameter="segdups", columns=SEGDUP_COLUMNS, genome=genome)
        return segdups
    return read_segdups(segdups, genome, note=note) if segdups else None
