"""Options that many commands share."""

import argparse
import inspect
import os
from annotationlib import Format
from collections.abc import Callable
from pathlib import Path
from typing import Any


def add_output(parser: argparse.ArgumentParser, metavar: str, description: str) -> None:
    """Add ``-o``; ``metavar`` is FILE or DIR."""
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=metavar, help=description)


def add_seed(parser: argparse.ArgumentParser) -> None:
    """Add ``--seed``."""
    parser.add_argument("--seed", type=int, default=0, help="seed of all random draws (default: %(default)s)")


def add_threads(parser: argparse.ArgumentParser) -> None:
    """Add ``--threads``, which never changes a result."""
    parser.add_argument(
        "--threads",
        type=int,
        default=os.environ.get("GALAXY_SLOTS") or "1",
        help="cores to use; results do not depend on it (default: GALAXY_SLOTS, else 1)",
    )


def select_arguments(args: argparse.Namespace, function: Callable[..., object], **overrides: Any) -> dict[str, Any]:
    """The parsed options that are named like parameters of ``function``, as its keyword arguments."""
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters
    return {name: value for name, value in vars(args).items() if name in parameters} | overrides
