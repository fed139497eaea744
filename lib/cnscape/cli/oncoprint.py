"""Genes by tumours, with amplifications, deep deletions, LOH and the mutations of a MAF file; and the fraction of
tumours in which each pathway is altered."""

import argparse
from pathlib import Path

from cnscape.api.oncoprint import build_oncoprint
from cnscape.cli.shared.genome_input import add_genome_options
from cnscape.cli.shared.options import add_output, select_arguments
from cnscape.cli.shared.output import open_output_directory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("result", type=Path, metavar="RUN_DIR", help="the output directory of a run")
    add_output(parser, "DIR", "directory for the results")
    add("--mutations", type=Path, metavar="MAF", help="somatic mutations, on the run's build")
    add(
        "--gene-list", nargs="+", action="extend", metavar="GENE",
        help="symbols or aliases, or one file of them (default: the leading gene of each somatic region)",
    )  # fmt: skip
    add("--gene-sets", type=Path, metavar="FILE", help="GMT, or pathway gene role (default: ten oncogenic pathways)")
    add("--id-map", type=Path, metavar="FILE", help="each sample and its id in the MAF file")
    add("--no-figures", action="store_true", help="write the tables only")
    add_genome_options(parser)


def run_command(args: argparse.Namespace) -> None:
    if args.gene_list:
        is_file = len(args.gene_list) == 1 and Path(args.gene_list[0]).is_file()
        args.gene_list = Path(args.gene_list[0]) if is_file else " ".join(args.gene_list).replace(",", " ").split()
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        write_result(build_oncoprint(**select_arguments(args, build_oncoprint, run=args.result)))
