"""Figures as files: PNG for viewing, and PDF with editable text for a manuscript."""

import io
import re
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnscape.errors import InputError, validate_range
from cnscape.results.report import FigurePlacement

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_DIRECTORY = "figures"
FORMATS = (".png", ".pdf", ".svg", ".tiff")
DEFAULT_DPI = 300
_PILLOW_OPTIONS: dict[str, dict[str, Any]] = {".png": {"compress_level": 1}, ".tiff": {"compression": "tiff_lzw"}}
_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, even for separate documents.


def validate_figure_path(path: Path) -> Path:
    """Return ``path``, or raise ``InputError`` if its suffix is not in ``FORMATS``."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: the suffix sets the format. Use one of {', '.join(FORMATS)}.", parameter="output")
    return path


def save_figure(figure: Figure, path: Path, *, dpi: int = DEFAULT_DPI) -> None:
    """Write a figure in the format of the path's suffix, one of ``FORMATS``, with no timestamp."""
    validate_range("dpi", dpi, 50, 1200)
    if (suffix := path.suffix.lower()) == ".svg":
        figure.savefig(path, dpi=dpi, metadata={"Date": None})
    elif suffix == ".pdf":
        path.write_bytes(_render_pdf(figure, dpi))
    else:
        _rasterise_pdf(_render_pdf(figure, dpi), path, dpi)
    figure.set_layout_engine(None)  # Later formats reuse the first one's layout.


def save_figures(figures: Mapping[str, Figure], directory: Path) -> None:
    """Write ``figures/NAME.png`` and ``figures/NAME.pdf`` in a result directory."""
    for name, figure in figures.items():
        (directory / FIGURE_DIRECTORY).mkdir(exist_ok=True)
        pdf = _render_pdf(figure, DEFAULT_DPI)
        (directory / FIGURE_DIRECTORY / f"{name}.pdf").write_bytes(pdf)
        _rasterise_pdf(pdf, directory / FIGURE_DIRECTORY / f"{name}.png", DEFAULT_DPI)


def insert_figures(pdf: bytes, placements: Mapping[str, FigurePlacement], directory: Path) -> bytes:
    """``pdf`` with the figures that ``save_figures`` wrote to ``directory``, as vector graphics."""
    import pypdfium2

    with _PDFIUM_LOCK, pypdfium2.PdfDocument(pdf) as document:
        for name, (page_index, scale, origin) in placements.items():
            with pypdfium2.PdfDocument(directory / FIGURE_DIRECTORY / f"{name}.pdf") as source:
                figure, page = source.page_as_xobject(0, document).as_pageobject(), document[page_index]
            figure.transform(pypdfium2.PdfMatrix().scale(scale, scale).translate(*origin))
            page.insert_obj(figure)
            page.gen_content()
        document.save(file := io.BytesIO())
    # PDFium's second file identifier is random. With the first in its place, the same result gives the same bytes.
    return re.sub(rb"/ID\[(<\w+>)<\w+>\]", rb"/ID[\1\1]", file.getvalue())


def _render_pdf(figure: Figure, dpi: int) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="pdf", dpi=dpi, metadata={"CreationDate": None})
    return file.getvalue()


def _rasterise_pdf(pdf: bytes, path: Path, dpi: int) -> None:
    """PDFium takes a third of the time that Matplotlib needs to draw the figure a second time."""
    import pypdfium2

    with _PDFIUM_LOCK, pypdfium2.PdfDocument(pdf) as document:
        # The size is rounded up, so a scale just below the exact one avoids a surplus row or column.
        bitmap = document[0].render(dpi / 72 * (1 - 1e-6), no_smoothimage=True, rev_byteorder=True)
        image = bitmap.to_pil()
        bitmap.close()
    image.save(path, dpi=(dpi, dpi), **_PILLOW_OPTIONS[path.suffix.lower()])
