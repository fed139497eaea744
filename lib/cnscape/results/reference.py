"""The result of downloading references."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from cnscape.results.base import Result


@dataclass(frozen=True)
class ReferenceRecord:
    """One downloaded file, as ``summary.json`` records it. ``option`` is the command-line option that takes it."""

    kind: str
    build: str
    file: str
    address: str
    sha256: str
    n_records: int
    option: str


@dataclass(frozen=True)
class ReferenceParameters:
    """The settings of ``download_references``."""

    kinds: tuple[str, ...]
    build: str
    url: Mapping[str, str]
    mirror: Mapping[str, str]
    sha256: Mapping[str, str]
    refresh: bool


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReferenceResult(Result):
    """Every reference that the output directory holds, those of earlier calls included."""

    command = "reference"
    parameters: ReferenceParameters
    references: tuple[ReferenceRecord, ...]

    def get_statistics(self) -> Mapping[str, Any]:
        """The records, under ``references``."""
        return {"references": [asdict(record) for record in self.references]}

    def __repr__(self) -> str:
        return f"ReferenceResult: {', '.join(record.file for record in self.references)}"
