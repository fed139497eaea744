"""What the results of ``compare`` and ``survival`` share."""

from dataclasses import dataclass

import pandas as pd

from cnscape.errors import InputError, validate_range
from cnscape.results.metadata import SampleMetadata, convert_to_names

MAX_SHOWN_COUNT = 12


@dataclass(frozen=True, kw_only=True, eq=False)
class FeatureParameters:
    """The rows to test and to draw, and the tables that describe the samples."""

    metadata: SampleMetadata
    features: tuple[str, ...]
    show: tuple[str, ...]
    deep: bool
    min_carriers: int

    def __post_init__(self) -> None:
        validate_range("min_carriers", self.min_carriers, 1)
        if len(convert_to_names(self.show)) > MAX_SHOWN_COUNT:
            raise InputError(f"`show` takes up to {MAX_SHOWN_COUNT} names, got {len(self.show)}.")


@dataclass(frozen=True, eq=False)
class ShownFeature:
    """A row of results that is drawn, and the ``(feature, change)`` of significant rows that correlate with it."""

    row: pd.Series
    correlated: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Panel:
    """The title of a figure's panel: the feature's name and its test result."""

    feature: str
    result: str
