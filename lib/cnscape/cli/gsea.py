"""Do the genes of a pathway differ together between two groups? Gene set enrichment analysis, in which a set must stand
out from permuted labels and from the other genes. Each locus counts once, so no single locus can carry a set."""

import argparse
from pathlib import Path

from cnscape.api.gsea import STATISTICS, find_enriched_gene_sets
from cnscape.cli.shared.group_options import add_group_options
from cnscape.cli.shared.matrix_options import add_matrix_options, run_analysis
from cnscape.genes.pathways.gsea import MAX_SIZE, MIN_SIZE, PERMUTATION_COUNT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matrix_options(parser)
    add_group_options(parser)
    add = parser.add_argument_group("gene sets").add_argument
    default = "(default: %(default)s)"
    add("--gene-sets", type=Path, required=True, metavar="GMT", help="a line a set: name, description, genes")
    add("--statistic", choices=STATISTICS, default="loci", help=f"classic counts every gene {default}")
    add("--min-size", type=int, default=MIN_SIZE, metavar="N", help=f"fewest genes of a set {default}")
    add("--max-size", type=int, default=MAX_SIZE, metavar="N", help=f"most genes of a set {default}")
    add("--permutations", type=int, default=PERMUTATION_COUNT, metavar="N", help=f"for each p-value {default}")


def run_command(args: argparse.Namespace) -> None:
    run_analysis(args, find_enriched_gene_sets)
