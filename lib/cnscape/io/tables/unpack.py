"""Decompression and decoding of a file, within the size limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from errno import EDQUOT, ENOSPC
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes
from xopen import xopen

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.limits import validate_size

_BLOCK_BYTES = 1024**2
_SPOOL_BYTES = 256 * 1024**2  # Larger content waits on disk, so that refusing it takes little memory.


class NotTextError(InputError):
    """The content is not text in a supported encoding."""


class InputFile:
    """A file that is decompressed once, as ``blocks`` of whole lines. ``head`` is the first block."""

    def __init__(self, path: str | Path, source: str | None = None) -> None:
        self.source = source or str(path)
        self.head = next(rest := _read_file(path, self.source), b"")
        self.is_complete = len(self.head) < _BLOCK_BYTES
        self.blocks = chain([self.head], () if self.is_complete else rest)

    def read_bytes(self) -> bytes:
        """Consume ``blocks`` and return the whole content."""
        if self.is_complete:
            return self.head
        with SpooledTemporaryFile(_SPOOL_BYTES) as content:
            content.writelines(self.blocks)
            content.seek(0)
            return content.read()


def read_bytes(path: str | Path, source: str | None = None) -> bytes:
    """Return the decompressed content of a file. ``source`` is its name in messages."""
    return InputFile(path, source).read_bytes()


def read_raw_head(path: str | Path, byte_count: int) -> bytes:
    """Return the first bytes of a file as stored; none of a pipe, which would lose them."""
    if not Path(path).is_file():
        return b""
    with Path(path).open("rb") as handle:
        return handle.read(byte_count)


def convert_to_utf8(content: bytes, source: str) -> bytes:
    """Convert UTF-8, UTF-16 or Windows-1252 text to UTF-8 with LF line ends."""
    # A table is not prose, so the language heuristics get no sample; an encoding fits if all of the content decodes.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(content, cp_isolation=encodings, steps=1, chunk_size=1, preemptive_behaviour=False).best()
    if match is None or b"\0" in (text := match.output()):
        raise NotTextError(f"{source} is not a text file. Save it as tab-separated text or CSV.")
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
    if not text.isascii():  # Concatenated files have further byte-order marks, and macOS decomposes accents.
        text = normalize("NFC", text.decode().replace("\ufeff", "")).encode()
    return text.removesuffix(b"\x1a")


@contextmanager
def report_damage(source: str) -> Iterator[None]:
    """Turn an error of a decompressor or an archive reader, each of which has its own classes, into ``InputError``."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError | MemoryError) or getattr(error, "errno", None) in (ENOSPC, EDQUOT):
            raise
        raise InputError(f"{source} is cut off or damaged ({error}). Copy or download it again.") from error


@contextmanager
def open_decompressed(path: str | Path, source: str) -> Iterator[IO[bytes]]:
    """Open a file for reading, decompressing it if needed. A failed read raises an error that names ``source``."""
    # xopen gets a descriptor, not the name: browsers decompress a download and keep its ".gz".
    with (
        Path(path).open("rb", buffering=0) as named,
        open(named.fileno(), "rb", closefd=False) as handle,
        report_damage(source),
        xopen(handle, "rb", threads=0) as stream,
    ):
        yield stream


def read_blocks(stream: IO[bytes], source: str) -> Iterator[bytes]:
    """Yield blocks of whole lines, and raise an error as soon as they exceed a limit."""
    byte_count = line_count = 0
    while block := stream.read(_BLOCK_BYTES):
        lines = [stream.readline(limits.MAX_LINE_BYTES + 2) for _ in range(2)]  # The longest header and a row.
        block += b"".join(lines)
        block += stream.read(len(block) % 2 * (b"\0" in block[-3:]))  # In UTF-16, a line end has two bytes.
        byte_count += len(block)
        line_count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) or block.count(b"\r")
        longest = max(len(line.partition(b"\r")[0]) for line in lines)
        validate_size(source, byte_count, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
        validate_size(source, line_count, limits.MAX_ROWS, "lines")
        validate_size(source, longest, limits.MAX_LINE_BYTES, "bytes in one line")
        yield block


def _read_file(path: str | Path, source: str) -> Iterator[bytes]:
    with open_decompressed(path, source) as stream:
        yield from read_blocks(stream, source)
