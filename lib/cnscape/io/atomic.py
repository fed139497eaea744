"""Atomic output that never replaces an input or a file that cnscape did not write."""

import fcntl
import os
import tempfile
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cnscape.errors import InputError
from cnscape.io.summary import SUMMARY, read_summary

_STAGING_PREFIX = ".cnscape-unfinished-"
_LOCK_FILE = ".cnscape.lock"


@contextmanager
def stage_file(path: Path, *, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a path to write to; that file becomes ``path`` if the block ends without an error."""
    _refuse_input(path, _identify_files(inputs))
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a directory or a device, and this output is one file. Give a file name.")
    path = path.resolve()
    with create_directory(path.parent), _create_staging_directory(path.parent) as staging_directory:
        staged = Path(staging_directory, path.name)
        yield staged
        staged.replace(path)


@contextmanager
def stage_directory(directory: Path, *, command: str, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Lock ``directory`` and yield an empty one, whose files move there if the block ends without an error.

    The files that an earlier result of ``command`` lists are removed. No other file is replaced.
    """
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file, and this output is a directory. Give a directory name.")
    input_ids = _identify_files(inputs)
    _refuse_input(directory / SUMMARY, input_ids)
    with create_directory(directory), _create_staging_directory(directory) as name, lock_directory(directory):
        replaceable = _list_previous_result(directory, command)
        yield Path(name)
        staged = list_files(Path(name))
        for file in staged:
            _refuse_input(directory / file, input_ids)
            if file not in replaceable:
                refuse_existing(directory / file)
        # A directory is a finished result only with its summary, which is therefore removed first and moved last.
        for file in sorted(replaceable, key=lambda file: file != SUMMARY):
            if _identify_file(directory / file) not in input_ids:
                (directory / file).unlink(missing_ok=True)
        for file in sorted(staged, key=lambda file: file == SUMMARY):
            (directory / file).parent.mkdir(parents=True, exist_ok=True)
            Path(name, file).replace(directory / file)


def list_files(directory: Path) -> list[str]:
    """Sorted paths of the files under a directory, relative to it."""
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file())


@contextmanager
def create_directory(directory: Path) -> Iterator[None]:
    """Create ``directory`` and its parents, and remove those again that stay empty."""
    missing = [path for path in (directory, *directory.parents) if not path.exists()]
    try:
        directory.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


def _create_staging_directory(parent: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix=_STAGING_PREFIX, dir=parent)
    except OSError as error:
        raise InputError(f"{parent} cannot be written to ({error.strerror}). Choose another `output`.") from error


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold an exclusive lock, which the kernel releases if the process is killed."""
    path = directory / _LOCK_FILE
    message = f"Another cnscape job is writing to {directory}. Wait for it to end, or choose another `output`."
    with path.open("a") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(message) from error
        if not (path.exists() and os.path.samestat(path.stat(), os.fstat(handle.fileno()))):
            raise InputError(message)  # The previous holder removed the file after this process had opened it.
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def _list_previous_result(directory: Path, command: str) -> set[str]:
    try:
        summary = read_summary(directory)
    except InputError:
        refuse_existing(directory / SUMMARY)
        return set()
    if summary.command != command:
        raise InputError(
            f"{directory} holds another result, of `{summary.command}()`, which would be overwritten. "
            "Choose another `output`."
        )
    return {SUMMARY, *summary.files} & set(list_files(directory))


def _identify_file(path: Path) -> Hashable:
    """A key that is equal for all names of one file, links included."""
    if not path.exists():
        return path.resolve()
    status = path.stat()
    return status.st_dev, status.st_ino


def _identify_files(inputs: Collection[Path]) -> set[Hashable]:
    """Keys of the inputs, and of what is read in those that are directories: a result's tables, else every file."""
    files = list(inputs)
    for directory in filter(Path.is_dir, inputs):
        patterns = (SUMMARY, "*.tsv", "*.seg") if (directory / SUMMARY).exists() else ("**/*",)
        files += [file for pattern in patterns for file in directory.glob(pattern)]
    return set(map(_identify_file, files))


def _refuse_input(path: Path, input_ids: set[Hashable]) -> None:
    if _identify_file(path) in input_ids:
        raise InputError(
            f"{path} is an input or another output of this analysis, and would be overwritten. Give it another name."
        )


def refuse_existing(path: Path) -> None:
    """Raise ``InputError`` if writing ``path`` would replace a file."""
    blocking = path.parent if path.parent.is_file() else path
    if blocking.exists(follow_symlinks=False):
        raise InputError(
            f"{blocking} is not part of an earlier cnscape result, and would be overwritten. "
            "Move it, or choose another `output`.",
            source=blocking,
        )
