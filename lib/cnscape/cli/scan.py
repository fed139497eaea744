"""Score every position of the genome for recurrent change, and write the track.

The calibrated method scans the focal segments from `baseline`; next comes `call`. The published method scans the
cohort itself, probes as they are and segments on a 12 kb grid; next comes `baseline`.
"""

import argparse
from pathlib import Path

from cnscape.api.steps import scan_genome, write_step_output
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.method_options import add_method_options, build_method
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import log_messages, open_output_file, track_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cohort", nargs="*", type=Path, metavar="COHORT", help="focal.seg (calibrated) or any cohort")
    add_output(parser, "FILE", "the track: chrom start end entropy, and for the calibrated method gain and loss")
    add_method_options(parser, "scan")
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    method, files = build_method(args), list_input_files(args.cohort, args)
    with open_output_file(args) as path:
        result = scan_genome(files, method=method, options=build_read_options(args), progress=track_progress)
        log_messages(args, result.diagnostics)
        write_step_output(result.track, path)
