"""The results of `plot` and `report`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from cnscape.results.base import Result
from cnscape.results.stored import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MISSING_CALL = -128  # NA among int8 calls.


def format_q(q: float) -> str:
    """``= q``, or an upper bound far in the tail, where the digits of ``q`` are not meaningful."""
    return "< 1e-100" if q < 1e-100 else f"= {q:.2g}"


class CaptionedFigure(NamedTuple):
    """A figure and its caption."""

    figure: Figure
    caption: str


class FigurePlacement(NamedTuple):
    """The page of a figure in the PDF report, its scale, and its bottom left corner in points."""

    page_index: int
    scale: float
    origin: tuple[float, float]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FigureResult(Result):
    """One figure of a result, as a Matplotlib figure, with its name and caption."""

    command: ClassVar[str] = "plot"
    name: str
    figure: Figure
    caption: str


@dataclass(frozen=True, eq=False)
class ReportTable:
    """A table whose cells are text. ``numeric_columns`` sort by value, and ``region_column`` links to the browser."""

    title: str
    caption: str
    rows: pd.DataFrame
    numeric_columns: tuple[str, ...] = ()
    region_column: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Section:
    """One analysis in a report.

    Attributes
    ----------
    design
        What was tested: the groups, the endpoint and the covariates.
    overview, caveats
        A run's leading regions and how far to trust them, which open the report.
    figures
        By file stem.
    browser_data
        A run's cohort, encoded for the browser.
    """

    title: str
    summary: Summary
    design: str = ""
    overview: ReportTable | None = None
    caveats: tuple[str, ...] = ()
    figures: dict[str, CaptionedFigure] = field(default_factory=dict)
    tables: tuple[ReportTable, ...] = ()
    excluded_samples: ReportTable | None = None
    browser_data: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReportResult(Result):
    """The content of a report, which ``write_results`` renders as ``report.html`` and ``report.pdf``."""

    command: ClassVar[str] = "report"
    title: str
    subtitle: str
    sections: tuple[Section, ...]

    @property
    def figures(self) -> dict[str, CaptionedFigure]:
        """The figures of all sections by file stem, in the order of their numbers."""
        return {name: figure for section in self.sections for name, figure in section.figures.items()}

    def get_statistics(self) -> dict[str, Any]:
        """The numbers of analyses and of figures."""
        return {"n_analyses": len(self.sections), "n_figures": len(self.figures)}
