"""The options of every command that reads a cohort, and their conversion to ``ReadOptions``."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from cnscape.cli.shared.cohort_options import COHORT_OPTIONS, FILE_OPTIONS
from cnscape.cli.shared.genome_input import add_genome_options, load_genome
from cnscape.cli.shared.options import add_threads, select_arguments
from cnscape.io.copy_number.inputs import Files, read_manifest
from cnscape.io.copy_number.layout import parse_columns
from cnscape.io.copy_number.reader import ReadOptions


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that describe the files, including the genome; the command adds the files."""
    add_genome_options(parser)
    group = parser.add_argument_group("reading the files")
    for flag, settings, text in FILE_OPTIONS:
        group.add_argument(flag, help=text, **settings)
    add_threads(parser)


def add_cohort_options(parser: argparse.ArgumentParser) -> None:
    """Add the file options, and those that make a cohort of the files."""
    add_file_options(parser)
    group = parser.add_argument_group("making the cohort")
    for flag, settings, text in COHORT_OPTIONS:
        group.add_argument(*flag.split(), help=text, **settings)


def list_input_files(paths: Sequence[Path] | None, args: argparse.Namespace, option: str | None = None) -> Files:
    """``paths``, and the files that ``--manifest`` lists for the cohort or for ``option``."""
    return [*(paths or []), *(read_manifest(args.manifest, option) if args.manifest else [])]


def build_read_options(args: argparse.Namespace) -> ReadOptions:
    """The reader's settings; a field for which the command has no option keeps its default."""
    files = {n: list_input_files(getattr(args, n), args, f"--{n}") for n in ("normals", "purity", "panel") if n in args}
    given = select_arguments(args, ReadOptions, columns=parse_columns(args.columns) if args.columns else {}, **files)
    return ReadOptions(genome=load_genome(args), build_check=not args.no_build_check, **given)
