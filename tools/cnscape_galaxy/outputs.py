"""What the history needs besides a command's files: the findings as text, and each dataset's build and columns."""

import html
import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from cnscape.results.stored import Summary

OUTPUT_DIRECTORY = Path("out")
OVERVIEW_COLUMNS = ("region", "class", "cytoband", "genes", "q", "prevalence", "any_length_prevalence")
OVERVIEW_GENE_COUNT = 3


def format_findings(summary: Summary) -> str:
    """The findings, methods and notes of an analysis, as Markdown that also reads as plain text."""
    paragraphs = [f"# Results of cnscape {summary.command}", *summary.findings]
    if summary.methods:
        paragraphs += ["## Methods", summary.methods]
    if summary.notes:
        paragraphs += ["## How the input was read", *summary.notes]
    return "\n\n".join(paragraphs) + "\n"


def format_contents(summary: Summary) -> str:
    """The preview of a results directory, as HTML that also reads well where Galaxy shows its source."""
    paths = sorted(path for path in OUTPUT_DIRECTORY.iterdir() if path.is_file() and path.stem != "report")
    listing = "".join(f"{html.escape(path.name):<26}{path.stat().st_size / 1000:>12,.1f} kB\n" for path in paths)
    usage = (
        "The download button saves these files as a ZIP archive.\ncnscape plot, report and export take this dataset."
    )
    return f"<pre>\nResults of cnscape {summary.command}\n\n{listing}\n{usage}\n</pre>\n"


def write_metadata(outputs: Mapping[str, str], build: str | None) -> None:
    """Write ``galaxy.json``, which marks each output with ``build`` and each table with its column names."""
    metadata: dict[str, dict[str, object]] = {name: {"dbkey": build} if build else {} for name in outputs}
    for name, file_name in outputs.items():
        path = Path(file_name)
        if path.suffix in (".tsv", ".seg") and path.is_file() and (column_names := read_column_names(path)):
            metadata[name]["metadata"] = {"column_names": column_names}
    Path("galaxy.json").write_text(json.dumps(metadata))


def read_column_names(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as lines:
        header = next((line for line in lines if not line.startswith("#")), "")
    return header.rstrip("\n").split("\t") if header else []


def write_overview(path: Path) -> None:
    """Write the leading columns of the regions. In Galaxy's table view, ``evidence`` takes a line for each word."""
    regions = pd.read_csv(OUTPUT_DIRECTORY / "regions.tsv", sep="\t", dtype={"cytoband": str, "genes": str})
    regions["genes"] = [",".join(genes.split(",")[:OVERVIEW_GENE_COUNT]) for genes in regions["genes"].fillna("")]
    regions.filter(OVERVIEW_COLUMNS).to_csv(path, sep="\t", index=False, na_rep="NA", float_format="%.3g")
