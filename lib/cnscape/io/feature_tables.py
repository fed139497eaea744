"""Result tables that ``compare`` and ``survival`` take besides matrices: scores by sample, and alterations."""

import pandas as pd

from cnscape.genes.alterations import Alteration, parse_alterations
from cnscape.io.tables.table import Table

SCORE_NAMES = (
    "aneuploidy_score", "altered_fraction", "breakpoint_count", "loh_fraction", "genome_doubled", "hrd_loh", "hrd_tai",
    "hrd_lst", "hrd_sum",
)  # fmt: skip
_BOOLEANS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_ALTERATION_WORDS = {"unaltered", *(name.lower() for name in Alteration.__members__)}


def is_score_table(table: Table) -> bool:
    """Whether ``table`` has a column of samples and any column of ``scores.tsv``."""
    return bool(table.find_column("sample") and table.find_column(*SCORE_NAMES))


def parse_scores(table: Table) -> pd.DataFrame:
    """Return scores by samples, without scores that no sample has. Yes and no become 1 and 0."""
    samples = table.read_text("sample")
    table.refuse_rows(samples.duplicated(), "{} has a row above. Keep one of them.", samples)
    scores = {}
    for name in filter(table.find_column, SCORE_NAMES):
        cells = table.read_text(name)
        flags = cells.str.lower().map(_BOOLEANS)
        scores[name] = table.read_numbers(name, missing=cells[flags.notna()].unique()).fillna(flags)
    return pd.DataFrame(scores).set_axis(samples.tolist()).T.dropna(how="all").rename_axis("score")


def is_alteration_table(table: Table) -> bool:
    """Whether the first row of ``table`` holds only the words of ``alterations.tsv``."""
    return len(table.first_row) > 1 and all(map(_is_alteration_cell, table.first_row[1:]))


def parse_alteration_table(table: Table) -> pd.DataFrame:
    """Return ``Alteration`` flags, genes or pathways by samples."""
    cells = table.frame
    invalid = [cell for cell in pd.unique(cells.iloc[:, 1:].to_numpy().ravel()) if not _is_alteration_cell(cell)]
    if invalid:
        line = (cells.iloc[:, 1:] == invalid[0]).any(axis=1).idxmax()
        raise table.create_error(line, f"'{invalid[0]}' is no alteration. Give the table as `oncoprint()` wrote it.")
    table.refuse_rows(table.read_text(0).duplicated(), "this name has a row above. Keep one of them.")
    return parse_alterations(cells)


def _is_alteration_cell(cell: str) -> bool:
    return set(cell.lower().replace(" ", "").split(",")) <= _ALTERATION_WORDS
