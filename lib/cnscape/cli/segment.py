"""Segment probes by circular binary segmentation, with DNAcopy's defaults and outlier smoothing.

The SEG file holds every chromosome, not centred, and each sample's noise. So arrays can be segmented together or one
at a time, and the other commands give the same results as from the probes.
"""

import argparse
from pathlib import Path

from cnscape.api.segment import segment_samples, write_segmentation
from cnscape.cli.shared.cohort_input import add_file_options, build_read_options, list_input_files
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import log_messages, open_output_file, track_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="*", metavar="PROBES", help="probe tables, bin ratios or Feature Extraction files")
    add_output(parser, "FILE", "the SEG file")
    add("--alpha", type=float, default=0.01, help="significance level of each split (default: %(default)s)")
    add("--no-smoothing", dest="smooth", action="store_false", help="keep single-probe outliers")
    add_file_options(parser)


def run_command(args: argparse.Namespace) -> None:
    with open_output_file(args) as path:
        files = list_input_files(args.files, args)
        result = segment_samples(files, alpha=args.alpha, options=build_read_options(args), progress=track_progress)
        write_segmentation(result, path)
    log_messages(args, result.diagnostics)
