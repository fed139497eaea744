"""Remove broad changes, so that focal ones stand out.

The calibrated method removes them from each tumour of a cohort and writes focal segments; next comes `scan`. The
published method removes them from the track of `scan`; next comes `call`.
"""

import argparse
from pathlib import Path

from cnscape.api.steps import subtract_baseline, write_step_output
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.method_options import add_method_options, build_method
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import log_messages, open_output_file, track_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", nargs="*", type=Path, metavar="INPUT", help="a cohort (calibrated) or an entropy track (published)"
    )
    add_output(parser, "FILE", "focal segments (calibrated) or the levelled track (published)")
    add_method_options(parser, "baseline")
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    method, files = build_method(args), list_input_files(args.input, args)
    with open_output_file(args) as path:
        result = subtract_baseline(files, method=method, options=build_read_options(args), progress=track_progress)
        log_messages(args, result.diagnostics)
        write_step_output(result.levelled, path)
