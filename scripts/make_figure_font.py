"""Write the figures' font: the Latin, Greek and Cyrillic glyphs of Matplotlib's DejaVu Sans, without layout tables.

Matplotlib subsets the font for every PDF, which takes five times as long for the complete font.
"""

import shutil
from pathlib import Path

import matplotlib as mpl
from fontTools import subset

from cnscape.plots.style import FONT_FAMILY, FONT_PATH

CODE_POINTS = [*range(0x20, 0x7F), *range(0xA0, 0x180), *range(0x391, 0x3CA), *range(0x410, 0x450)]
SYMBOLS = "–—‘’“”†‡•…‹›₀₁₂₃₄₅₆₇₈₉−≤≥←→"
FAMILY_NAME_IDS = (1, 16)


def write_font() -> None:
    """Write the font, and its licence beside it. The PostScript name stays, so that editors find DejaVu Sans."""
    source = Path(mpl.get_data_path(), "fonts", "ttf")
    options = subset.Options(hinting=False, legacy_kern=True, notdef_outline=True, name_IDs=[0, 1, 2, 4, 6, 16])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    font, subsetter = subset.load_font(source / "DejaVuSans.ttf", options), subset.Subsetter(options)
    subsetter.populate(unicodes=CODE_POINTS, text=SYMBOLS)
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in FAMILY_NAME_IDS:
            record.string = FONT_FAMILY
    font.save(FONT_PATH)
    shutil.copyfile(source / "LICENSE_DEJAVU", FONT_PATH.with_name("LICENSE_DEJAVU"))


if __name__ == "__main__":
    write_font()
