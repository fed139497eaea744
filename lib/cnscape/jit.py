"""Compilation with numba."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba


@cache
def _compute_checksum(directory: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(directory.glob("*.py"))))


def compile_function[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, free of the GIL, and cache the machine code if a cache directory is writable.

    Numba tries ``NUMBA_CACHE_DIR``, the package and the user's cache directory, and raises if none is writable.
    """
    # Numba notices a change only in the function's own file, not in those it calls. The cache key includes this name.
    function.__qualname__ += f"_{_compute_checksum(Path(function.__code__.co_filename).parent):08x}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))
