"""Download gene models, bands, catalogues of inherited variants, segmental duplications and liftOver chains.

A file is kept only if it is complete, can be parsed and matches the build. The output directory is a cache: a file
that is there and unchanged is not downloaded again.
"""

import argparse

from cnscape.api.reference import download_references
from cnscape.cli.shared.options import add_output, select_arguments
from cnscape.cli.shared.output import log_messages, track_progress
from cnscape.genome.build import BUILDS
from cnscape.io.references.sources import SITES, SOURCES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kinds", nargs="+", choices=list(SOURCES), metavar="KIND", help=", ".join(SOURCES))
    add("--build", choices=BUILDS, required=True, help="human genome build")
    add_output(parser, "DIR", "directory that keeps the references")
    for option, metavar, text in (
        ("--url", "KIND=ADDRESS", "take one kind from this http, https or file address"),
        ("--mirror", "SITE=ADDRESS", f"base address of a copy of a site ({', '.join(SITES)})"),
        ("--sha256", "KIND=HEX", "refuse the file unless it has this checksum"),
    ):
        add(option, type=_parse_setting, action="append", default=[], metavar=metavar, help=f"{text}; repeatable")
    add("--refresh", action="store_true", help="download again even what the directory already holds")


def run_command(args: argparse.Namespace) -> None:
    settings = {name: dict(getattr(args, name)) for name in ("url", "mirror", "sha256")}
    result = download_references(**select_arguments(args, download_references, **settings), progress=track_progress)
    log_messages(args, result.diagnostics)


def _parse_setting(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError(f"must be NAME=VALUE, got {text}")
    return key, value
