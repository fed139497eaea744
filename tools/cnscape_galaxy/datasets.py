"""A job's input datasets, and the arguments that pass them to a command."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cnscape.io.own_outputs import reject_other_outputs

# These datasets may be named after samples or panels, so they reach the command through its manifest.
MANIFEST_OPTIONS = {"cohort": None, "normals": "--normals", "purity": "--purity", "panel": "--panel"}
# The role in ``own_outputs.ROLES`` of each data parameter, by its path in the form or else by its name.
ROLES = {
    **dict.fromkeys(("cohort", "normals", "background", "probes"), "cohort"),
    **dict.fromkeys(("purity", "sex", "id_map", "panel_map"), "sample_table"),
    **dict.fromkeys(("genes", "cytobands", "chrom_sizes", "segdups", "chain"), "reference"),
    **dict.fromkeys(("gene_list", "cancer_genes", "panel"), "gene_list"),
    **dict.fromkeys(("tested.matrix", "grouping.matrix", "versus"), "features"),
    **{name: name for name in ("track", "regions", "matrix", "model", "clinical", "groups", "gene_sets", "mutations")},
    **dict.fromkeys(("results", "run"), "results"),
    **dict.fromkeys(("expression", "gene_calls"), "matrix"),
    "known_cnv": "variants",
    "pairs": "pairs",
}


@dataclass(frozen=True)
class Dataset:
    """An input dataset.

    Attributes
    ----------
    location
        The dotted path of its parameter in the form.
    argument
        The path that the command gets: ``path``, or for results the directory of the dataset's extra files.
    link
        The name under which the command sees it.
    """

    location: str
    name: str
    path: str
    argument: str
    link: str

    @property
    def parameter(self) -> str:
        return self.location.rpartition(".")[2]


def read_datasets(path: Path) -> list[Dataset]:
    """The datasets that the wrappers' ``datasets`` macro lists."""
    datasets, counts = [], Counter[str]()
    for entry in json.loads(path.read_bytes()):
        stem = entry["location"].rpartition(".")[2].replace("_", "-")
        counts[stem] += 1
        datasets.append(Dataset(**entry, link=f"{stem}-dataset" + (f"-{counts[stem]}" if counts[stem] > 1 else "")))
    return datasets


def validate_datasets(datasets: Sequence[Dataset]) -> None:
    """Raise ``InputError`` for a cnscape output in the wrong field, before any analysis starts."""
    counts = Counter(dataset.location for dataset in datasets)
    for dataset in datasets:
        # Several files may be a caller's whole directory, whose figures the command skips.
        if dataset.parameter in MANIFEST_OPTIONS and counts[dataset.location] > 1:
            continue
        if role := ROLES.get(dataset.location) or ROLES.get(dataset.parameter):
            reject_other_outputs(dataset.path, role, name=dataset.link)


def link_datasets(arguments: Sequence[str], datasets: Sequence[Dataset]) -> list[str]:
    """``arguments`` with a local link for each dataset's path, and with a manifest of the cohort's datasets.

    A dataset's name is the user's text, so it never becomes a file name.
    """
    linked = list(arguments)
    manifest = []
    for dataset in datasets:
        if dataset.parameter in MANIFEST_OPTIONS:
            manifest.append({"option": MANIFEST_OPTIONS[dataset.parameter], "name": dataset.name, "path": dataset.path})
        elif dataset.argument in linked:
            Path(dataset.link).symlink_to(dataset.argument)
            linked[linked.index(dataset.argument)] = dataset.link
    if manifest:
        Path("manifest.json").write_text(json.dumps(manifest))
        linked += ["--manifest", "manifest.json"]
    return linked
