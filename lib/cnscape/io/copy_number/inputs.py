"""Expansion of directories, archives, workbooks, frames and Galaxy manifests to a flat list of files."""

import json
import re
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import IO

import pandas as pd

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.copy_number.callers import match_role
from cnscape.io.limits import validate_size
from cnscape.io.summary import SUMMARY
from cnscape.io.tables.unpack import open_decompressed, read_blocks, read_raw_head, report_damage
from cnscape.io.tables.workbook import is_zip, open_zip, read_sheets

MANIFEST_OPTIONS = (None, "--normals", "--purity", "--panel")  # None is the cohort itself.
_CONTAINER = re.compile(r"(?i)\.(zip|xlsx|tgz|tar(\.\w+)?)$")
_COMPRESSED_FILE = re.compile(r"(?i)\.(?!tar\.)[a-z]\w*\.(b?gz|bz2|xz|zst)$")  # As in S1.cnr.gz: no archive.


@dataclass(frozen=True)
class NamedFile:
    """A path, with the name by which the user knows the file. ``bundled`` files come from a directory or archive."""

    name: str
    path: Path
    bundled: bool = False

    def __str__(self) -> str:
        return self.name


type Files = Sequence[str | PathLike[str] | NamedFile]
type Sources = Files | str | PathLike[str] | NamedFile | pd.DataFrame


def read_manifest(path: str | Path, option: str | None = None) -> list[NamedFile]:
    """Return the files of a JSON list of ``{"name": …, "path": …}`` entries whose ``option`` is the given one."""
    try:
        entries = json.loads(Path(path).read_bytes())
        if unknown := {entry.get("option") for entry in entries} - set(MANIFEST_OPTIONS):
            raise ValueError(f"no file can be given to {unknown.pop()}")
        return [NamedFile(str(item["name"]), Path(item["path"])) for item in entries if item.get("option") == option]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f'{path} is not a JSON list of {{"name": …, "path": …}} entries ({error}).') from error


def list_sources(sources: Sources | None) -> list[NamedFile | pd.DataFrame]:
    """Return one source or a sequence of them as a list, with each path as a ``NamedFile``."""
    items = [sources] if isinstance(sources, str | PathLike | NamedFile | pd.DataFrame) else sources or []
    return [item if isinstance(item, NamedFile | pd.DataFrame) else NamedFile(str(item), Path(item)) for item in items]


def format_sources(sources: Sources | None) -> str:
    """Name ``sources`` for a message."""
    first, *others = ("DataFrame" if isinstance(item, pd.DataFrame) else item.name for item in list_sources(sources))
    return first + (f" and {len(others):,} more file{'s' * (len(others) > 1)}" if others else "")


@contextmanager
def expand_sources(sources: Sources | None) -> Iterator[list[NamedFile]]:
    """Yield the files in ``sources``. Archive members, sheets and frames become temporary files."""
    with TemporaryDirectory(prefix="cnscape-") as scratch:
        yield [file for source in list_sources(sources) for file in _expand_source(source, scratch)]


def _expand_source(source: NamedFile | pd.DataFrame, scratch: str) -> list[NamedFile]:
    if isinstance(source, pd.DataFrame):
        return [NamedFile("DataFrame", _store_chunks([_format_frame(source)], scratch, "DataFrame"))]
    name, path = source.name, source.path
    if path.is_dir():
        if (path / SUMMARY).exists() and (path / "cohort.seg").exists():
            raise InputError(f"{name} is a directory of results. Give one file in it, such as {path / 'cohort.seg'}.")
        files = (file for file in sorted(path.rglob("*")) if not _is_hidden(file.relative_to(path).as_posix()))
        return _expand_containers([NamedFile(str(file), file, True) for file in files if file.is_file()], scratch)
    if is_zip(path):
        archive, is_workbook = open_zip(path, name)
        with archive:
            members = ((member.filename, archive.open(member)) for member in archive.infolist() if not member.is_dir())
            return _extract_sheets(source, scratch) if is_workbook else _extract_archive(name, members, scratch)
    role = match_role(name)[0]
    if path.is_file() and (_COMPRESSED_FILE.search(name) or (role and role.kind == "unused")):
        return [source]
    with open_decompressed(path, name) as stream:
        head = stream.read(tarfile.BLOCKSIZE)
        is_tar = head[257:262] == b"ustar"
        # A pipe cannot be read again, and a compressed file would be decompressed again.
        if not head or head != read_raw_head(path, tarfile.BLOCKSIZE):
            rest = _read_chunks(stream) if is_tar else read_blocks(stream, name)
            path = _store_chunks(chain([head], rest), scratch, name)
    return _extract_archive(name, _read_tar_members(path), scratch) if is_tar else [replace(source, path=path)]


def _expand_containers(files: list[NamedFile], scratch: str) -> list[NamedFile]:
    """Expand a directory's archives and workbooks, unless it has a caller's profiles, which they may repeat."""
    if any((role := match_role(file.name)[0]) and role.is_view and not _CONTAINER.search(file.name) for file in files):
        return files
    groups = (_expand_source(file, scratch) if _CONTAINER.search(file.name) else [file] for file in files)
    return [replace(file, bundled=True) for group in groups for file in group]


def _format_frame(frame: pd.DataFrame) -> bytes:
    """Serialise a frame as CSV. A frame with the library's column names is 0-based, and any other is 1-based."""
    frame = frame.reset_index() if any(frame.index.names) and not {*frame.index.names} & {*frame} else frame
    if {"chrom", "start", "end", "log2"} <= set(frame):
        frame = frame.rename(columns={"start": "chromStart"})
    return str(frame.to_csv(index=False)).encode()


def _extract_sheets(workbook: NamedFile, scratch: str) -> list[NamedFile]:
    paths = [_store_chunks([text], scratch, workbook.name) for _, text in read_sheets(workbook.path)]
    return [NamedFile(workbook.name, path, bundled=len(paths) > 1) for path in paths]


def _extract_archive(name: str, members: Iterator[tuple[str, IO[bytes]]], scratch: str) -> list[NamedFile]:
    files: list[NamedFile] = []
    with report_damage(name):
        for member, stream in members:
            validate_size(name, len(files), limits.MAX_ARCHIVE_MEMBERS, "files")
            if not _is_hidden(member):
                files.append(NamedFile(f"{name}/{member}", _store_chunks(_read_chunks(stream), scratch, name), True))
    return sorted(files, key=str)


def _read_tar_members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, "r:") as archive:
        for member in archive:
            if member.isfile() and not member.issparse() and (stream := archive.extractfile(member)):
                yield member.name, stream
        if path.stat().st_size < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("the archive has no end-of-file marker")


def _read_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, 1024**2), b"")


def _store_chunks(chunks: Iterable[bytes], scratch: str, name: str) -> Path:
    with NamedTemporaryFile(dir=scratch, delete=False) as file:
        for chunk in chunks:
            validate_size(name, file.tell() + len(chunk), limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
            file.write(chunk)
    return Path(file.name)


def _is_hidden(member: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(member).parts)
