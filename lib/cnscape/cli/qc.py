"""Check samples before the analysis: noise, outliers, flat tumours, duplicates, and swapped or mismatched normals.

Nothing is removed: the tables say which samples need review, and why.
"""

import argparse
from pathlib import Path

from cnscape.api.qc import check_samples
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import open_output_directory, track_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cohort", nargs="*", type=Path, metavar="COHORT", help="segments or probes, in any dialect")
    add_output(parser, "DIR", "directory for the tables and figures")
    text = "table with the columns tumour and normal (default: paired by barcode, or by ids like P1-T and P1-N)"
    parser.add_argument("--pairs", type=Path, metavar="FILE", help=text)
    parser.add_argument("--no-figures", action="store_true", help="write the tables only")
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        files = list_input_files(args.cohort, args)
        write_result(check_samples(files, pairs=args.pairs, options=build_read_options(args), progress=track_progress))
