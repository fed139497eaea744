"""Results in the form that a result directory stores."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from cnscape.results.base import InputIdentity
from cnscape.version import VERSION

FORMAT_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The content of ``summary.json``.

    Attributes
    ----------
    options
        The settings by name. A file is given by its name, without a directory.
    statistics
        ``Result.get_statistics``; the file holds them at its top level.
    files, checksums
        The relative paths of the result's files, and the SHA-256 of each table. Format version 1 has no checksums
        and no ``inputs``.
    """

    command: str
    version: str = VERSION
    format_version: int = FORMAT_VERSION
    options: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    methods: str = ""
    statistics: Mapping[str, Any] = field(default_factory=dict)
    inputs: tuple[InputIdentity, ...] = ()
    files: tuple[str, ...] = ()
    checksums: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False)
class StoredResult:
    """The summary of any result, and its tables by file stem. ``name`` is what a message calls it."""

    name: str
    summary: Summary
    directory: Path | None = None
    tables: Mapping[str, pd.DataFrame] = field(repr=False)


class LazyTables(Mapping[str, pd.DataFrame]):
    """The ``loaded`` tables, and further ones that their ``loaders`` return on first access."""

    def __init__(
        self, loaders: Mapping[str, Callable[[], pd.DataFrame]], loaded: Mapping[str, pd.DataFrame] | None = None
    ) -> None:
        self._loaders, self._cache = loaders, dict(loaded or {})
        self._stems = list(self._cache | dict(loaders))

    def __getitem__(self, stem: str) -> pd.DataFrame:
        if stem not in self._cache:
            self._cache[stem] = self._loaders[stem]()
        return self._cache[stem]

    def __contains__(self, stem: object) -> bool:
        return stem in self._stems

    def __iter__(self) -> Iterator[str]:
        return iter(self._stems)

    def __len__(self) -> int:
        return len(self._stems)
