"""What every result has."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import singledispatch
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from cnscape.diagnostics import Diagnostic

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class InputIdentity:
    """One input of an analysis. ``name`` has no directory, and ``path`` is never serialised."""

    parameter: str
    name: str
    sha256: str | None
    path: Path | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Description:
    """A result in words: its findings, and a methods paragraph for a paper."""

    findings: tuple[str, ...] = ()
    methods: str = ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """The result of one analysis. Declare a subclass with the same ``dataclass`` arguments.

    Attributes
    ----------
    command
        The command that gives this result.
    parameters
        A frozen dataclass of the settings, which a subclass redeclares with its own type.
    """

    command: ClassVar[str]
    parameters: object = None
    diagnostics: tuple[Diagnostic, ...] = ()
    inputs: tuple[InputIdentity, ...] = ()

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        """The tables by file stem; by default every DataFrame field under its own name."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}

    def get_statistics(self) -> Mapping[str, Any]:
        """The headline values, under their keys in ``summary.json``."""
        return {}

    def get_description(self) -> Description:
        """The findings and the methods paragraph."""
        return describe_result(self)

    def draw_figures(self) -> Mapping[str, Figure]:
        """The result's Matplotlib figures by name."""
        return draw_figures(self)

    def __repr__(self) -> str:
        tables = ", ".join(f"{name} ({len(table):,} rows)" for name, table in self.get_tables().items())
        return "\n  ".join([f"{type(self).__name__}: {tables}".removesuffix(": "), *self.get_description().findings])


@singledispatch
def describe_result(result: Result) -> Description:
    """The findings and the methods paragraph. The api module that creates a result type registers its own."""
    return Description()


@singledispatch
def draw_figures(result: Result) -> Mapping[str, Figure]:
    """The figures by name. The api module that creates a result type registers its own."""
    return {}
