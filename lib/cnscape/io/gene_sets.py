"""Gene sets in GSEA's GMT format: a line a set, with its name, a description and then its genes."""

from pathlib import Path

from cnscape.errors import InputError
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.cells import convert_to_tabs
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes

_LAYOUT = "A GMT file has a line a set: its name, a description and then its genes, separated by tabs."


def read_gmt(path: str | Path) -> dict[str, list[str]]:
    """The distinct genes of each set. Empty cells and lines, ``#`` comments and titles above the sets are skipped."""
    reject_other_outputs(path, "gene_sets")
    return parse_gmt(read_bytes(path), str(path))


def parse_gmt(content: bytes, path: str) -> dict[str, list[str]]:
    """Parse decompressed ``content`` as ``read_gmt`` does."""
    text = convert_to_utf8(content, path)
    separator = b"\t" if b"\t" in text else max(b";", b",", key=text.count)
    gene_sets: dict[str, list[str]] = {}
    for number, line in enumerate(convert_to_tabs(text, separator, path).decode().split("\n"), 1):
        name, *others = (cell.strip() for cell in line.split("\t"))
        genes = list(dict.fromkeys(filter(None, others[1:])))
        if name.startswith("#") or not (genes or (gene_sets and any(others))):
            continue
        if not name:
            raise InputError(f"{path}, line {number}: the set has no name. {_LAYOUT}")
        if set(gene_sets.setdefault(name, genes)) != set(genes):
            raise InputError(f"{path}, line {number}: an earlier set is also named '{name}'. Rename one of them.")
    if not gene_sets:
        raise InputError(f"{path} holds no gene set. {_LAYOUT}")
    return gene_sets
