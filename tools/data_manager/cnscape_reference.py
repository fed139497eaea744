"""Turn the summary of `cnscape reference` into the entries of Galaxy's data table.

Usage: cnscape_reference.py DIRECTORY ENTRIES. Galaxy then moves each file out of the directory and adds its row.
"""

import json
import sys
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

TITLES = {
    "genes": "genes",
    "cytobands": "cytobands",
    "dgv": "DGV variants",
    "dgv-gold": "DGV Gold Standard variants",
    "ucsc-variants": "UCSC merged DGV variants",
    "segdups": "segmental duplications",
    "gnomad-sv": "gnomAD structural variants",
    **{f"chain-from-{build}": f"chain from {build}" for build in ("hg18", "hg19", "hg38")},
}


def build_entry(reference: dict[str, str]) -> dict[str, str]:
    build, kind = reference["build"], reference["kind"]
    origin = urlsplit(reference["address"]).hostname or "an uploaded file"
    return {
        # The checksum keeps an updated reference apart from the one that earlier analyses used.
        "value": f"{build}_{kind}_{reference['sha256'][:12]}",
        "dbkey": build,
        "kind": reference["option"].removeprefix("--").replace("-", "_"),
        "name": f"{build}: {TITLES[kind]}, from {origin} on {date.today()}",
        "path": reference["file"],
    }


if __name__ == "__main__":
    directory, entries = map(Path, sys.argv[1:])
    references = json.loads((directory / "summary.json").read_text())["references"]
    entries.write_text(json.dumps({"data_tables": {"cnscape_references": [build_entry(item) for item in references]}}))
