"""The sample that each file of a set belongs to, from the names of the files and their directories."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from cnscape.io.copy_number.callers import PAIR, Role, derive_sample_name, match_role
from cnscape.io.copy_number.inputs import NamedFile


@dataclass(frozen=True)
class Entry:
    """A file, its role, and the sample id that follows from its name."""

    file: NamedFile
    path: PurePosixPath
    role: Role | None
    key: str

    @property
    def is_view(self) -> bool:
        """Whether the file's role is a profile."""
        return self.role is not None and self.role.is_view


def assign_keys(files: list[NamedFile]) -> tuple[list[Entry], set[str]]:
    """Return an entry for each file, and the samples that names give only as the normal of a pair."""
    entries = [Entry(f, PurePosixPath(f.name), match_role(f.name)[0], derive_sample_name(f.name)) for f in files]
    directories: dict[PurePosixPath, set[str]] = defaultdict(set)
    for entry in entries:
        if entry.is_view:
            directories[entry.path.parent].add(entry.key)
    names = {name for entry in entries for name in (entry.path.parent.name, match_role(entry.file.name)[1])}
    pairs = [pair for name in names if (pair := PAIR.fullmatch(name))]
    known = {key for path, keys in directories.items() for key in (path.name, *keys)}
    normals = {find_prefix(f"{pair[2]}.", known, r"\.") or pair[2] for pair in pairs} - {pair[1] for pair in pairs}
    # In nf-core/sarek, CNVkit names its files after the alignment, and only the directory has the sample id.
    new_keys = {
        (path, min(keys)): pair[1] if pair else path.name
        for path, keys in directories.items()
        if len(keys) == 1 and ((pair := PAIR.fullmatch(path.name)) or path.name in normals)
    }
    return _resolve_repeated_keys(_replace_keys(entries, new_keys)), normals


def find_prefix(name: str, samples: Container[str], separator: str = "[._]") -> str | None:
    """Return the longest of ``samples`` that ``name`` starts with, followed by the pattern ``separator``."""
    prefixes = [name[: match.start()] for match in re.finditer(separator, name)]
    return next((prefix for prefix in reversed(prefixes) if prefix in samples), None)


def _resolve_repeated_keys(entries: list[Entry]) -> list[Entry]:
    """Give files of one role with the same key their whole stems, or the names of their directories."""
    groups: dict[tuple[object, str], list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        groups[entry.role or entry.path.suffix, entry.key].append(index)
    key_counts = Counter(kind for kind, _ in groups)
    new_keys: dict[tuple[PurePosixPath, str], str] = {}
    for (kind, key), indices in groups.items():
        paths = [entries[index].path for index in indices]
        if len(stems := [match_role(path.name)[1] for path in paths]) == len(set(stems)) > 1:
            for index, stem in zip(indices, stems, strict=True):
                entries[index] = replace(entries[index], key=stem)
        elif len(paths) > 1 and key_counts[kind] == 1:
            levels = zip(*(reversed(path.parent.parts) for path in paths), strict=False)
            names = next((level for level in levels if len(set(level)) == len(paths)), ())
            new_keys |= {(path.parent, key): name for path, name in zip(paths, names, strict=False)}
    return _replace_keys(entries, new_keys)


def _replace_keys(entries: list[Entry], new_keys: dict[tuple[PurePosixPath, str], str]) -> list[Entry]:
    """Apply ``new_keys``, which is indexed by directory and old key, to all of a sample's files."""
    return [replace(entry, key=new_keys.get((entry.path.parent, entry.key), entry.key)) for entry in entries]
