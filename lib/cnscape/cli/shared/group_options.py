"""The options that define groups of samples."""

import argparse
from pathlib import Path

from cnscape.cli.shared.clinical_options import add_clinical_options, add_outcome_options
from cnscape.cli.shared.options import select_arguments
from cnscape.results.metadata import SampleMetadata


def add_label_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that take groups from a file or a column."""
    add = parser.add_argument_group("groups").add_argument
    add("--groups", type=Path, metavar="FILE", help="a table with the columns sample and group")
    add("--group-column", metavar="NAME", help="column of groups in --groups, else in --clinical")
    add("--levels", nargs="+", action="extend", default=[], metavar="GROUP", help="only these; the reference last")


def add_group_options(parser: argparse.ArgumentParser) -> None:
    """Add every way to define groups: a file, a clinical column, or short and long survival."""
    add_label_options(parser)
    add = parser.add_argument_group("groups by survival, from --clinical").add_argument
    add("--short-days", type=float, metavar="DAYS", help="short: died before this")
    add("--long-days", type=float, metavar="DAYS", help="long: lived beyond this")
    add_clinical_options(parser)
    add_outcome_options(parser)


def build_metadata(args: argparse.Namespace) -> SampleMetadata:
    """Collect whichever clinical, outcome and group options the command has."""
    return SampleMetadata(**select_arguments(args, SampleMetadata))
