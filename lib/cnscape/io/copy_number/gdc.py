"""The sample sheet of the Genomic Data Commons, which maps each downloaded file to its sample."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from cnscape.io.tables.table import Table
from cnscape.profiles.ids import is_normal, parse_sample_type

SHEET_COLUMNS = ("File Name", "Sample ID")


class SheetEntry(NamedTuple):
    """The sample of one file, with its ``patient`` and ``role`` where the sheet gives them."""

    sample: str
    facts: dict[str, str]


def is_sample_sheet(table: Table) -> bool:
    """Return whether a table has the sheet's columns, and no positions."""
    return all(map(table.find_column, SHEET_COLUMNS)) and not table.find_column("Chromosome", "chrom", "chr")


def read_sample_sheet(table: Table) -> dict[str, SheetEntry]:
    """Map file names to samples. A file made from a tumour and its normal lists both, and holds the tumour."""
    headings = (
        *SHEET_COLUMNS,
        table.find_column("Case ID"),
        table.find_column("Tissue Type"),
        table.find_column("Sample Type"),
    )
    entries = {}
    for file, *cells in zip(*(table.read_text(name) if name else [""] * len(table) for name in headings), strict=True):
        samples, patients, *types = ([item.strip() for item in cell.split(",")] for cell in cells)
        if not all(samples):
            continue
        roles = [_infer_role(sample, [kinds[i] for kinds in types if len(kinds) == len(samples)])
                 for i, sample in enumerate(samples)]  # fmt: skip
        index = min(range(len(samples)), key=lambda i: ("tumour", "", "normal").index(roles[i]))
        facts = {"patient": patients[index if len(patients) == len(samples) else 0], "role": roles[index]}
        entries[file] = SheetEntry(samples[index], {name: value for name, value in facts.items() if value})
    return entries


def match_aliquots(files: Mapping[str, str], sheet: Mapping[str, SheetEntry]) -> dict[str, SheetEntry]:
    """Map aliquots to the sheet's entries, given each one's file. Aliquots of one sample keep their id as a suffix."""
    entries = {aliquot: sheet[name] for aliquot, file in files.items() if (name := PurePosixPath(file).name) in sheet}
    counts = Counter([*(entry.sample for entry in entries.values()), *(files.keys() - entries.keys())])
    return {
        aliquot: entry if counts[entry.sample] == 1 else entry._replace(sample=f"{entry.sample} {aliquot}")
        for aliquot, entry in entries.items()
    }


def _infer_role(sample: str, types: list[str]) -> str:
    """Return the role by the barcode, else by the tissue or sample type; an empty string if neither gives it."""
    if parse_sample_type(sample):
        return "normal" if is_normal(sample) else "tumour"
    kind = next((kind.casefold() for kind in types if kind.casefold() not in ("", "unknown", "not reported")), "")
    return kind and ("normal" if "normal" in kind else "tumour")
