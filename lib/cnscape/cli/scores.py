"""Score each tumour's genome: aneuploidy, altered fraction and breakpoints.

With allele-specific copies, also loss of heterozygosity, genome doubling, homologous recombination deficiency (HRD)
and the 48 classes of copy-number signatures. These are research measures, not a clinical test.
"""

import argparse
from pathlib import Path

from cnscape.api.scores import score_tumours
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cohort", nargs="*", type=Path, metavar="COHORT", help="one tumour or more, in any dialect")
    add_output(parser, "DIR", "directory for the tables and figures")
    parser.add_argument(
        "--shallow-log2", type=float, default=DEFAULT_CUTOFFS.shallow_log2,
        help="smallest gain or loss in the altered fraction (default: %(default)s)",
    )  # fmt: skip
    parser.add_argument("--no-figures", action="store_true", help="write the tables only")
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        files, cutoffs = list_input_files(args.cohort, args), Cutoffs(shallow_log2=args.shallow_log2)
        write_result(score_tumours(files, cutoffs=cutoffs, options=build_read_options(args), progress=track_progress))
