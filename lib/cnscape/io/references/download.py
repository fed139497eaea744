"""Download a file, and read the records of a reference directory."""

from collections.abc import Callable, Iterable
from functools import partial
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

from cnscape.errors import InputError
from cnscape.io.summary import SUMMARY, read_summary
from cnscape.results.reference import ReferenceRecord

SCHEMES = ("http", "https", "file")
MAX_BYTES = 8_000_000_000
_BLOCK_BYTES = 1 << 20
_TIMEOUT_SECONDS = 60


def download_file(url: str, path: Path, *, progress: Callable[[Iterable[bytes]], Iterable[bytes]] = iter) -> None:
    """Copy ``url`` to ``path`` in blocks of 1 MB. A failed or truncated response raises ``InputError``."""
    try:
        if urlsplit(url).scheme not in SCHEMES:
            raise ValueError(f"a URL starts with {' or '.join(f'{scheme}:' for scheme in SCHEMES)}")
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
            content_length, block = int(response.headers.get("Content-Length", 0)), b""
            for block in progress(iter(partial(response.read, _BLOCK_BYTES), b"")):
                file.write(block)
                if max(content_length, file.tell()) > MAX_BYTES:
                    raise ValueError(f"it is over the limit of {MAX_BYTES:,} bytes")
            if file.tell() < content_length:  # http.client lets a truncated response pass in block reads.
                raise ValueError(f"the response was cut off after {file.tell():,} of {content_length:,} bytes")
            # Without Content-Length, truncation of compressed data fails on parsing; text shows it in its last line.
            if not content_length and block.isascii() and not block.endswith(b"\n"):
                raise ValueError("the response is empty or was cut off in the middle of a line")
    except IncompleteRead as error:
        raise _make_download_error(url, "the response was cut off") from error
    except (URLError, HTTPException, ConnectionError, TimeoutError, ValueError) as error:
        raise _make_download_error(url, str(error)) from error


def read_reference_records(directory: Path) -> dict[str, ReferenceRecord]:
    """The records in the summary of ``directory`` by file name, for the files that still exist."""
    if not (directory / SUMMARY).exists():
        return {}
    try:
        records = [ReferenceRecord(**entry) for entry in read_summary(directory).statistics["references"]]
    except (InputError, KeyError, TypeError) as error:
        raise InputError(
            f"{directory / SUMMARY} is not a record of references. Choose another `output`, or remove that file."
        ) from error
    return {record.file: record for record in records if (directory / record.file).is_file()}


def _make_download_error(url: str, fault: str) -> InputError:
    return InputError(f"{url} could not be downloaded: {fault}. Try again, or give another `url` or `mirror`.")
