"""Messages that each interface renders in its own terms.

A message refers to a parameter in backticks, as `gaps` or `gaps="neutral"`, and to a command as `baseline()`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

_REFERENCE = re.compile(r"`(?P<name>[a-z][a-z0-9_]*)(?:(?P<call>\(\))|=(?P<value>[^`]*))?`")


class Reference(NamedTuple):
    """A parameter or a command in a message. ``value`` is the parameter's value without quotes, if it has one."""

    name: str
    value: str | None
    is_command: bool


type Renderer = Callable[[Reference], str]


def render_message(message: str, renderer: Renderer | None) -> str:
    """Replace each reference in ``message`` by its rendering. Without a renderer, references stay Python keywords."""
    if renderer is None:
        return message
    return _REFERENCE.sub(
        lambda match: renderer(
            Reference(match["name"], match["value"] and match["value"].strip("\"'"), bool(match["call"]))
        ),
        message,
    )


def find_parameter(message: str) -> str | None:
    """The first parameter that ``message`` refers to."""
    return next((match["name"] for match in _REFERENCE.finditer(message) if not match["call"]), None)


@dataclass(frozen=True)
class Diagnostic:
    """What an analysis read, inferred or dropped, with the parameter and the input file that it concerns."""

    message: str
    parameter: str | None = None
    source: str | None = None

    def __str__(self) -> str:
        return self.message


class DiagnosticLog:
    """Collects the diagnostics of one analysis. ``add`` serves as the ``note`` callback of lower layers."""

    def __init__(self) -> None:
        self.entries: tuple[Diagnostic, ...] = ()

    def add(self, *messages: str | Diagnostic, parameter: str | None = None, source: str | None = None) -> None:
        """Append the messages that are new. ``parameter`` defaults to the first one that a message refers to."""
        added = (
            Diagnostic(message, parameter or find_parameter(message), source) if isinstance(message, str) else message
            for message in messages
        )
        self.entries = tuple(dict.fromkeys((*self.entries, *added)))
