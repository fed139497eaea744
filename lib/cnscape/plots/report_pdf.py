"""The report as a PDF, which Galaxy shows without an administrator's help."""

import functools
import html
import io
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from cnscape.plots.report import CITATION, format_settings
from cnscape.plots.report_tables import is_gene_list
from cnscape.plots.style import FAINT, INK, MISSING, MUTED
from cnscape.results.report import FigurePlacement, ReportResult, ReportTable, Section

MAX_ROWS, MAX_CELL_LENGTH = 100, 120
_FONT, _BOLD = "DejaVuSans", "DejaVuSans-Bold"
_MARGIN, _CELL_SIZE, _PADDING = 42, 6, 3  # Points.
_WIDTH = A4[0] - 2 * _MARGIN - 12
_BODY = ParagraphStyle("body", fontName=_FONT, fontSize=8.5, leading=12.5, textColor=INK, spaceAfter=5)
_BULLET = ParagraphStyle("bullet", _BODY, leftIndent=11, bulletFontName=_FONT)
_ASIDE = ParagraphStyle("aside", _BODY, fontSize=7.5, leading=10.5, textColor=MUTED, spaceAfter=8)
_CELL = ParagraphStyle("cell", _BODY, fontSize=_CELL_SIZE, leading=7.5)
_TITLE = ParagraphStyle("title", _BODY, fontName=_BOLD, fontSize=17, leading=22)
_HEADING = ParagraphStyle("heading", _TITLE, fontSize=12, leading=16, spaceBefore=14, keepWithNext=True)
_SUBHEADING = ParagraphStyle("subheading", _HEADING, fontSize=9.5, leading=13, spaceBefore=8)


class _FigureFrame(platypus.Flowable):  # type: ignore[misc]
    """The space for a figure's PDF, which ReportLab cannot embed. Drawing it sets ``placement``."""

    def __init__(self, size_inches: Iterable[float]) -> None:
        super().__init__()
        width, height = (72 * inches for inches in size_inches)
        self.scale = min(1, _WIDTH / width, 0.75 * A4[1] / height)
        self.width, self.height, self.hAlign = width * self.scale, height * self.scale, "CENTER"

    def draw(self) -> None:
        self.placement = FigurePlacement(self.canv.getPageNumber() - 1, self.scale, self.canv.absolutePosition(0, 0))


def render_pdf(report: ReportResult) -> tuple[bytes, dict[str, FigurePlacement]]:
    """A PDF with the page's text and the head of each table, and the space left for each figure, by file stem."""
    for font in (_FONT, _BOLD):
        pdfmetrics.registerFont(TTFont(font, Path(mpl.get_data_path(), "fonts", "ttf", f"{font}.ttf")))
    rl_config.useA85 = 0  # The default encodes streams as ASCII85, which is slow.
    file = io.BytesIO()
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    document = platypus.SimpleDocTemplate(
        file, pagesize=A4, title=report.title, author="", invariant=True, initialFontName=_FONT, **margins
    )
    frames = {name: _FigureFrame(drawn.figure.get_size_inches()) for name, drawn in report.figures.items()}
    document.build(list(_build_story(report, frames)), onFirstPage=_draw_page_number, onLaterPages=_draw_page_number)
    return file.getvalue(), {name: frame.placement for name, frame in frames.items()}


def _build_story(report: ReportResult, frames: Mapping[str, _FigureFrame]) -> Iterator[platypus.Flowable]:
    def create_subheading(section: Section) -> list[platypus.Flowable]:
        return [_create_paragraph(section.title, _SUBHEADING)] if len(report.sections) > 1 else []

    yield from (_create_paragraph(report.title, _TITLE), _create_paragraph(report.subtitle, _ASIDE))
    for section in report.sections:
        if section.overview:
            yield from (_create_paragraph(section.overview.title, _HEADING), *_create_table(section.overview))
            yield platypus.Spacer(0, 6)
            yield from (_create_paragraph(sentence, _BODY) for sentence in section.caveats)
    yield _create_paragraph("Findings", _HEADING)
    for section in (section for section in report.sections if section.summary.findings):
        yield from create_subheading(section)
        yield from [_create_paragraph(section.design, _ASIDE)] if section.design else []
        yield from (_create_paragraph(sentence, _BULLET, "•") for sentence in section.summary.findings)
    for section in report.sections:
        heading = [_create_paragraph(section.title, _HEADING)]
        for name, (_, text) in section.figures.items():
            caption = _create_paragraph(f"Figure {list(frames).index(name) + 1}. {text} (figures/{name}.pdf)", _ASIDE)
            yield platypus.KeepTogether([*heading, frames[name], caption])
            heading = []
        yield from heading
        for table in section.tables:
            yield from (
                platypus.CondPageBreak(90),
                _create_paragraph(table.title, _SUBHEADING),
                *_create_table(table),
            )
    yield _create_paragraph("What was read, and what was left out", _HEADING)
    for section in report.sections:
        yield from create_subheading(section) if section.summary.notes else []
        yield from (_create_paragraph(sentence, _BULLET, "•") for sentence in section.summary.notes)
        yield from _create_table(section.excluded_samples) if section.excluded_samples else []
    yield _create_paragraph("Methods", _HEADING)
    for section in (section for section in report.sections if section.summary.methods):
        yield from (
            *create_subheading(section),
            _create_paragraph(section.summary.methods, _BODY),
            _create_paragraph(format_settings(section.summary), _ASIDE),
        )
    yield from (_create_paragraph("Please cite", _SUBHEADING), _create_paragraph(CITATION, _BODY))


def _create_paragraph(text: str, style: ParagraphStyle, bullet: str | None = None) -> platypus.Paragraph:
    return platypus.Paragraph(html.escape(text, quote=False), style, bulletText=bullet)


def _create_table(table: ReportTable) -> list[platypus.Flowable]:
    head = table.rows.head(MAX_ROWS)
    # The regions keep all genes and evidence. An analysis can list hundreds of genes in every row.
    gene_lists = {
        name: head[name].map(_shorten_cell) for name in head if is_gene_list(name) and not table.region_column
    }
    notes = [f"The first {MAX_ROWS} of {len(table.rows):,} rows are shown."] * (len(table.rows) > MAX_ROWS)
    if any(cells.ne(head[name]).any() for name, cells in gene_lists.items()):
        notes.append("Lists that end in … are complete in the HTML report.")
    caption = _create_paragraph(" ".join([table.caption, *notes]), _ASIDE)
    if head.empty:
        return [caption]
    rows = [list(head.columns), *head.assign(**gene_lists).to_numpy().tolist()]
    needed = [[_measure_cell(cell) for cell in row] for row in rows]
    widths = _allocate_column_widths(np.array(needed))
    cells = [list(map(_wrap_cell, row, widths, strict=True)) for row in rows]
    commands = [
        ("FONT", _FONT, _CELL_SIZE, _CELL.leading), ("TEXTCOLOR", HexColor(INK)), ("VALIGN", "TOP"),
        ("LINEBELOW", 0.25, HexColor(MISSING)), ("LEFTPADDING", _PADDING), ("RIGHTPADDING", _PADDING),
    ]  # fmt: skip
    properties = [(name, (0, 0), (-1, -1), *values) for name, *values in commands]
    properties.append(("BACKGROUND", (0, 0), (-1, 0), FAINT))
    return [caption, platypus.Table(cells, widths, style=properties, repeatRows=1, hAlign="LEFT", splitInRow=1)]


@functools.lru_cache(maxsize=4096)
def _measure_cell(text: str) -> float:
    return float(pdfmetrics.stringWidth(text, _FONT, _CELL_SIZE) + 2 * _PADDING + 1)


def _wrap_cell(text: str, width: float) -> str | platypus.Paragraph:
    """Plain lines if ``text`` can be wrapped at spaces; else a paragraph, which splits words but is slow."""
    if _measure_cell(text) <= width:
        return text
    if max(map(_measure_cell, text.split()), default=0) > width:
        return _create_paragraph(text, _CELL)
    return "\n".join(simpleSplit(text, _FONT, _CELL_SIZE, width - 2 * _PADDING))


def _shorten_cell(text: str) -> str:
    return textwrap.shorten(text, MAX_CELL_LENGTH, placeholder=" …", break_on_hyphens=False)


def _allocate_column_widths(cell_widths: np.ndarray) -> list[float]:
    """Narrow columns get the width of their widest cell. The others share the rest, with more for running text."""
    widths, remaining = cell_widths.max(axis=0), _WIDTH
    weights = np.sqrt(np.maximum(cell_widths.mean(axis=0), _WIDTH / 4))
    order = np.argsort(widths / weights)
    for rank, column in enumerate(order):
        widths[column] = min(widths[column], remaining * weights[column] / weights[order[rank:]].sum())
        remaining -= widths[column]
    return list(widths)


def _draw_page_number(canvas: Any, document: Any) -> None:
    canvas.setFont(_FONT, 7)
    canvas.drawCentredString(A4[0] / 2, _MARGIN / 2, str(document.page))
