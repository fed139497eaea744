"""Turn any caller's segments or probes into one clean SEG file, and say what was recognised, converted and dropped."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from cnscape.api.import_cohort import import_cohort
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.options import add_output
from cnscape.cli.shared.output import log_messages, open_output_file, track_progress
from cnscape.errors import InputError
from cnscape.io.seg import write_cohort
from cnscape.io.write import write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE", help="files, directories or archives")
    add_output(parser, "FILE", "the clean SEG file")
    parser.add_argument("--samples", type=Path, metavar="FILE", help="also write what became of each sample")
    text = "UCSC chain file that lifts files from another build to --build; repeatable"
    parser.add_argument("--chain", type=Path, action="append", default=[], metavar="FILE", help=text)
    parser.add_argument("--unmapped", type=Path, metavar="FILE", help="with --chain: list the segments that lost bases")
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    if args.unmapped and not args.chain:
        raise InputError("`unmapped` lists what a lift loses. Add `chain`, or leave it out.")
    with ExitStack() as stack:
        path = stack.enter_context(open_output_file(args))
        tables = {name: getattr(args, name) for name in ("samples", "unmapped") if getattr(args, name)}
        tables = {name: stack.enter_context(open_output_file(args, table)) for name, table in tables.items()}
        result = import_cohort(
            list_input_files(args.files, args), options=build_read_options(args), progress=track_progress
        )
        write_cohort(result.cohort, path)
        for name, table in tables.items():
            write_table(result.get_tables()[name], table)
    log_messages(args, [*result.diagnostics, *result.get_description().findings])
