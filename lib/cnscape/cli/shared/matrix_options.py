"""The options that `classify`, `cluster` and `gsea` share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from cnscape.cli.shared.genome_input import add_genes_option, add_genome_options, load_genome
from cnscape.cli.shared.group_options import build_metadata
from cnscape.cli.shared.options import add_output, add_seed, add_threads, select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.genes.loci import MIN_R
from cnscape.results.base import Result


def add_matrix_options(parser: argparse.ArgumentParser) -> None:
    """Add the matrix, the output directory and the options that assign genes to loci."""
    parser.add_argument("matrix", type=Path, metavar="MATRIX", help="a row a gene and a column a sample, as cnar.tsv")
    add_output(parser, "DIR", "directory for the results")
    parser.epilog = "A matrix does not show its build. Give --build or --genes for the positions of its genes."
    locus_help = "genes that correlate above this are one locus (default: %(default)s)"
    parser.add_argument("--locus-r", type=float, default=MIN_R, metavar="R", help=locus_help)
    parser.add_argument("--no-figures", action="store_true", help="write the tables only")
    for add_options in (add_genome_options, add_genes_option, add_seed, add_threads):
        add_options(parser)


def run_analysis(args: argparse.Namespace, analyse: Callable[..., Result]) -> None:
    """Call the API function ``analyse`` with the parsed options, and write its result."""
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        arguments = select_arguments(args, analyse, metadata=build_metadata(args))
        if "build" in arguments:  # A saved model is applied without gene positions or permutations.
            arguments |= {"build": load_genome(args), "progress": track_progress}
        write_result(analyse(**arguments))
