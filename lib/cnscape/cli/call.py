"""Find the recurrent regions in a scanned track, their carriers, and changes of whole arms.

Writes regions.tsv, calls.tsv and arms.tsv. Next comes `annotate`.
"""

import argparse
from pathlib import Path

from cnscape.api.steps import call_recurrent_regions
from cnscape.cli.shared.atlas_options import add_atlas_options, build_atlas_options
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.genome_input import add_genes_option
from cnscape.cli.shared.level_options import add_level_options, load_cutoffs
from cnscape.cli.shared.method_options import add_method_options, build_method
from cnscape.cli.shared.options import add_output, add_seed, select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("track", type=Path, metavar="TRACK", help="from `scan`, or from `baseline` if published")
    parser.add_argument(
        "--cohort", nargs="+", type=Path, default=[], metavar="FILE", help="what was scanned: focal.seg if calibrated"
    )
    add_output(parser, "DIR", "directory for the results")
    add_method_options(parser, "call")
    add_genes_option(parser)
    add_atlas_options(parser)
    add_seed(parser)
    add_level_options(parser)
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    arguments = select_arguments(
        args, call_recurrent_regions, cohort=list_input_files(args.cohort, args), method=build_method(args),
        cutoffs=load_cutoffs(args), atlas=build_atlas_options(args), options=build_read_options(args),
        progress=track_progress,
    )  # fmt: skip
    with open_output_directory(args) as write_result:
        write_result(call_recurrent_regions(**arguments))
