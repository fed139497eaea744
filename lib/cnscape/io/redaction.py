"""Remove directory paths from text that is published."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from cnscape.results.stored import Summary

# Format version 1 stored these options as they were typed, and repeated them in its notes.
_VERSION_1_PATH_OPTIONS = (
    "cohort", "matrix", "clinical", "groups", "regions", "expression", "gene_sets", "genes", "known_cnv", "segdups",
    "cytobands", "chrom_sizes", "manifest", "normals", "purity", "sex", "pairs", "model",
)  # fmt: skip
_ABSOLUTE_DIRECTORY = re.compile(r"(?<![^\s('\"])(?:~|\.\.?)?/(?:[^\s/]+/)+")


def remove_directories(text: str, paths: Iterable[str | PurePath] = ()) -> str:
    """``text`` without the directories of ``paths``, and without any other absolute directory."""
    for directory in sorted({str(PurePath(path).parent) for path in paths} - {".", "/"}, key=len, reverse=True):
        text = re.sub(rf"(?<![^\s('\"]){re.escape(directory)}/", "", text)
    return _ABSOLUTE_DIRECTORY.sub("", text)


def redact_summary(summary: Summary) -> Summary:
    """``summary`` with file names in place of paths in its options, notes, findings and methods."""
    values = {name: value for name in _VERSION_1_PATH_OPTIONS if (value := summary.options.get(name))}
    paths = {name: list(map(str, value if isinstance(value, list) else [value])) for name, value in values.items()}
    known = [path for group in paths.values() for path in group] + [item.path for item in summary.inputs if item.path]
    options = {
        name: remove_directories(value) if isinstance(value, str) else value for name, value in summary.options.items()
    }
    return replace(
        summary,
        options=options | {name: [PurePath(path).name for path in group] for name, group in paths.items()},
        notes=tuple(remove_directories(note, known) for note in summary.notes),
        findings=tuple(remove_directories(finding, known) for finding in summary.findings),
        methods=remove_directories(summary.methods, known),
    )
