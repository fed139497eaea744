"""Callbacks through which library code, which prints nothing, reports to its caller."""

from collections.abc import Callable, Iterable
from typing import Any

type Note = Callable[[str], None]
"""Receives a message on what was read, inferred or dropped."""

type Progress = Callable[..., Iterable[Any]]
"""Receives an iterable, a description and optionally its length, and returns an iterable of the same items."""


def discard_note(message: str) -> None:
    """A ``Note`` that discards the message."""
