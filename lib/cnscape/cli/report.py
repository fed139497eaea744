"""Gather the results of a run and of later analyses in report.html and report.pdf.

The page works offline and holds a browser of the cohort. Give --groups, or --clinical with --tracks, to sort by them.
"""

import argparse
from pathlib import Path

from cnscape.api.report import DEFAULT_TITLE, create_report
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import open_output_directory
from cnscape.cli.shared.scene_options import add_scene_options, build_scene_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, nargs="+", metavar="DIR", help="one or two runs, and their analyses")
    add_output(parser, "DIR", "a new directory, for report.html, report.pdf and the figures")
    parser.add_argument("--title", default=DEFAULT_TITLE, help="the report's heading (default: %(default)s)")
    add_scene_options(parser)


def run_command(args: argparse.Namespace) -> None:
    with open_output_directory(args) as write_result:
        write_result(create_report(args.results, title=args.title, options=build_scene_options(args)))
