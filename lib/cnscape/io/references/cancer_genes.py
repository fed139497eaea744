"""Lists of known cancer genes: a symbol on each line, with an optional direction."""

from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.gene_annotations import GENE_HEADINGS, has_gene_heading
from cnscape.io.tables.table import normalise_heading
from cnscape.io.tables.text import read_table
from cnscape.profiles.levels import SIGNS

_DIRECTIONS = {
    **dict.fromkeys(("gain", "amplification", "amp", "oncogene", "og"), "gain"),
    **dict.fromkeys(("loss", "deletion", "del", "tsg", "tumoursuppressor", "tumorsuppressor"), "loss"),
    **dict.fromkeys(("both", ""), "both"),
}


def read_cancer_genes(path: str | Path) -> pd.DataFrame:
    """``gene direction``, with a row for each direction of a gene that states none.

    With a header, the columns are ``gene`` and ``direction``; without one, they are the first and the second.
    """
    table = read_table(path, is_header=has_gene_heading)
    if table.has_header:
        gene_column, direction_column = table.require_column(*GENE_HEADINGS), table.find_column("direction")
    else:
        gene_column, direction_column = table.names[0], next(iter(table.names[1:]), None)
    genes = pd.DataFrame({"gene": table.read_text(gene_column), "direction": "both"})
    if direction_column:
        stated = table.read_text(direction_column)
        genes["direction"] = stated.map(normalise_heading).map(_DIRECTIONS)
        table.refuse_rows(genes["direction"].isna(), "the direction must be gain, loss or empty, not '{}'.", stated)
    genes = genes[genes["gene"] != ""]
    if genes.empty:
        raise InputError(f"{path} lists no gene. Give one symbol on each line.", parameter="cancer_genes", source=path)
    parts = [genes[genes["direction"].isin([name, "both"])].assign(direction=name) for name in SIGNS]
    return pd.concat(parts, ignore_index=True)
