"""Where a command writes, and what it logs."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from cnscape.api.output import populate_directory, summarise_result
from cnscape.diagnostics import Diagnostic, render_message
from cnscape.io.atomic import stage_directory, stage_file
from cnscape.io.copy_number.inputs import MANIFEST_OPTIONS, read_manifest
from cnscape.results.base import Result

log = logging.getLogger("cnscape")
_INTERNAL_ARGUMENTS = ("command", "run", "output", "renderer", "explicit_options", "method_options")


@contextmanager
def open_output_directory(args: argparse.Namespace, *, figures: bool = True) -> Iterator[Callable[[Result], None]]:
    """Lock ``-o`` and yield a function that logs and writes a result. Enter it before the analysis, to fail early."""

    def write_result(result: Result) -> None:
        # The result itself lists the options of the method that was used.
        omitted = {*_INTERNAL_ARGUMENTS, *getattr(args, "method_options", ())}
        options = {name: value for name, value in vars(args).items() if name not in omitted}
        summary = summarise_result(result, renderer=args.renderer, options=options)
        log_messages(args, [*summary.notes, *summary.findings])
        populate_directory(result, summary, directory, figures=figures)

    with stage_directory(args.output, command=args.command, inputs=_list_inputs(args, args.output)) as directory:
        yield write_result


def open_output_file(args: argparse.Namespace, path: Path | None = None) -> AbstractContextManager[Path]:
    """Stage ``-o``, or another file that the command writes. Enter it before the analysis, to fail early."""
    path = path or args.output
    return stage_file(path, inputs=_list_inputs(args, path))


def log_messages(args: argparse.Namespace, messages: Iterable[str | Diagnostic]) -> None:
    """Print each message on stderr, in the terms of the interface."""
    for message in messages:
        log.info("%s", render_message(str(message), args.renderer))


def track_progress[T](items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Show a progress bar on a terminal, and nothing in a log."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, desc=description, total=total, leave=False)
    return bar


def _list_inputs(args: argparse.Namespace, output: Path) -> list[Path]:
    values = [item for value in vars(args).values() for item in (value if isinstance(value, list) else [value])]
    paths = [value for value in values if isinstance(value, Path) and value is not output]
    if manifest := getattr(args, "manifest", None):
        paths += [file.path for option in MANIFEST_OPTIONS for file in read_manifest(manifest, option)]
    return paths
