"""The options that name a genome, its genes and its known variants."""

import argparse
from pathlib import Path

from cnscape.api import reference_input
from cnscape.genome.build import BUILDS, Genome


def add_genome_options(parser: argparse.ArgumentParser) -> None:
    """Add ``--build``, ``--cytobands`` and ``--chrom-sizes``."""
    add = parser.add_argument_group("genome").add_argument
    add("--build", choices=BUILDS, help="human genome build (default: inferred from the positions)")
    add("--cytobands", type=Path, metavar="FILE", help="bands as in UCSC's cytoBand table, in place of those built in")
    add("--chrom-sizes", type=Path, metavar="FILE", help="name and length of each chromosome, for any other genome")


def add_genes_option(parser: argparse.ArgumentParser) -> None:
    """Add ``--genes``."""
    text = "gene models: refGene, refFlat, GTF, GFF3, BioMart export or BED (default: RefSeq, built in)"
    parser.add_argument("--genes", type=Path, metavar="FILE", help=text)


def add_known_cnv_options(parser: argparse.ArgumentParser) -> None:
    """Add ``--known-cnv``."""
    text = "further catalogue of inherited variants: DGV, a UCSC table, gnomAD, VCF, BCF or BED; repeatable"
    parser.add_argument("--known-cnv", type=Path, action="append", default=[], metavar="FILE", help=text)


def load_genome(args: argparse.Namespace) -> Genome | None:
    """The genome that the options name, or None if it is to be inferred from the data."""
    return reference_input.load_genome(args.build, cytobands=args.cytobands, chrom_sizes=args.chrom_sizes)
