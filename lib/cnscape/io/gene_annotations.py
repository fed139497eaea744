"""Gene aliases, gene lists, and pathways with each gene's role."""

import re
from functools import cache
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.gene_names import GeneAliases
from cnscape.io.builtin import DATA_DIRECTORY
from cnscape.io.gene_sets import parse_gmt
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.table import normalise_heading
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes

GENE_HEADINGS = ("gene", "genes", "symbol", "genesymbol", "hugosymbol", "genename")
_PATHWAY_HEADINGS = ("pathway", "geneset", "set")
_ROLES = {
    **dict.fromkeys(("og", "oncogene", "gain", "amplification"), "oncogene"),
    **dict.fromkeys(("tsg", "suppressor", "tumoursuppressor", "tumorsuppressor", "loss", "deletion"), "suppressor"),
    **dict.fromkeys(("", "na", "unknown", "both"), "unknown"),
}


@cache
def load_gene_aliases() -> GeneAliases:
    """Return the built-in symbols of each of NCBI's aliases, which are in upper case. Few have more than one."""
    table = pd.read_csv(DATA_DIRECTORY / "gene_aliases.tsv.gz", sep="\t", na_filter=False)
    aliases: dict[str, list[str]] = {}
    for alias, gene in zip(table["alias"].tolist(), table["gene"].tolist(), strict=True):
        aliases.setdefault(alias, []).append(gene)
    return aliases


def load_oncogenic_pathways() -> pd.DataFrame:
    """Return ``pathway gene role`` for the ten pathways of Sanchez-Vega et al. (2018)."""
    return pd.read_csv(DATA_DIRECTORY / "oncogenic_pathways.tsv", sep="\t", na_filter=False)


def read_pathways(path: str | Path) -> pd.DataFrame:
    """Read ``pathway gene role`` from a GMT file or a table with those headings. ``role`` is NaN where not given."""
    reject_other_outputs(path, "gene_sets")
    table = parse_table(content := read_bytes(path), str(path), is_header=has_gene_heading)
    if not (table.has_header and table.find_column(*_PATHWAY_HEADINGS)):
        rows = [(name, gene, None) for name, genes in parse_gmt(content, table.source).items() for gene in genes]
        return pd.DataFrame(rows, columns=["pathway", "gene", "role"], dtype="str")
    headings = [table.require_column(*aliases) for aliases in (_PATHWAY_HEADINGS, GENE_HEADINGS)]
    pathways = table.read_columns(text=headings).set_axis(["pathway", "gene"], axis=1)
    table.refuse_rows((pathways == "").any(axis=1), "the pathway or the gene is missing. Fill in both on every row.")
    pathways["role"] = None
    if heading := table.find_column("role", "OG_TSG", "direction"):
        pathways["role"] = (stated := table.read_text(heading)).map(normalise_heading).map(_ROLES)
        table.refuse_rows(pathways["role"].isna(), "'{}' is no role. Write oncogene, suppressor or unknown.", stated)
    if pathways.empty:
        raise InputError(f"{table.source} has a header but no genes.", source=path)
    return pathways.reset_index(drop=True)


def read_gene_list(path: str | Path) -> list[str]:
    """Read the gene column of a table, or names separated by line breaks, spaces, commas or semicolons."""
    reject_other_outputs(path, "gene_list")
    return parse_gene_list(read_bytes(path), str(path))


def parse_gene_list(content: bytes, source: str) -> list[str]:
    """Parse decompressed ``content`` as ``read_gene_list`` does."""
    table = parse_table(content, source, is_header=has_gene_heading)
    if table.has_header:
        names = table.read_text(table.require_column(*GENE_HEADINGS)).tolist()
    else:
        names = re.split(r'[\s,;|"]+', re.sub("#.*", "", convert_to_utf8(content, source).decode()))
    if not any(names):
        raise InputError(f"{source} names no gene. Write one symbol on each line.", source=source)
    return list(dict.fromkeys(filter(None, names)))


def has_gene_heading(cells: list[str]) -> bool:
    """Return whether a row is a header with a column of genes."""
    return any(normalise_heading(cell) in GENE_HEADINGS for cell in cells)
