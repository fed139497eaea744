"""The references that ship with cnscape. ``data/README.md`` gives their sources."""

from functools import cache
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.build_check import describe_genome, resolve_build
from cnscape.genome.cytobands import compute_chromosome_lengths

DATA_DIRECTORY = Path(__file__).parent.parent / "data"
BUILTIN_CATALOGUE = "DGV Gold Standard"


@cache
def load_builtin_genome(build: str) -> Genome:
    """Chromosome lengths and bands of hg18, hg19 or hg38."""
    if build not in BUILDS:
        raise InputError(f"There is no built-in genome {build}. Choose from {', '.join(BUILDS)}, or give its files.")
    bands = _read_builtin_table(f"{build}.cytobands.tsv")
    return Genome(build, compute_chromosome_lengths(bands), bands)


def builtin_genes(build: str) -> pd.DataFrame:
    """RefSeq genes of a built-in build: ``gene chrom start end strand coding``, one row a symbol, in genome order."""
    if build not in BUILDS:
        name = describe_genome(Genome(build, {}))
        raise InputError(
            f"No genes are built in for {name}. Give `genes` a refGene, refFlat, GTF, GFF3, BioMart or BED file."
        )
    return _read_builtin_table(f"{build}.genes.tsv.gz").copy()


def load_builtin_variants(build: str) -> pd.DataFrame:
    """DGV Gold Standard variants that 1% of people or more carry, in the layout of ``read_known_variants``."""
    return _read_builtin_table(f"{build}.variants.tsv.gz").assign(source=BUILTIN_CATALOGUE)


def load_builtin_segdups(build: str) -> pd.DataFrame:
    """UCSC's segmental duplications, in the layout of ``read_segdups``."""
    return _read_builtin_table(f"{build}.segdups.tsv.gz").copy()


def load_immune_loci(build: str) -> pd.DataFrame:
    """``locus chrom start end`` of the receptor loci that lymphocytes rearrange."""
    return _read_builtin_table(f"{build}.immune_loci.tsv").copy()


def resolve_genome(intervals: pd.DataFrame, stated: Genome | None, *, source: str) -> tuple[Genome, str]:
    """The checked or inferred genome of these intervals, and a note that says which; see ``resolve_build``."""
    return resolve_build(intervals, stated, [load_builtin_genome(build) for build in BUILDS], source=source)


@cache
def _read_builtin_table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA_DIRECTORY / name, sep="\t", dtype={"chrom": "str", "other_chrom": "str"}, na_filter=False)
