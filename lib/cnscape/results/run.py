"""The main job's result in the form that figures, reports and exports are made from."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.recurrence.tracks import Track
from cnscape.results.stored import StoredResult


@dataclass(frozen=True, kw_only=True, eq=False)
class StoredRun(StoredResult):
    """A run, read from its directory or converted from a ``RegionResult``.

    Attributes
    ----------
    thresholds
        Each sample's log2 thresholds, as the run set them.
    genes, known_variants
        The run's gene models and catalogue of inherited variants; None where they are not available.
    """

    cohort: Cohort
    track: Track
    thresholds: pd.DataFrame = field(repr=False)
    regions: pd.DataFrame = field(repr=False)
    calls: pd.DataFrame = field(repr=False)
    genes: pd.DataFrame | None = field(default=None, repr=False)
    known_variants: pd.DataFrame | None = field(default=None, repr=False)

    @cached_property
    def called_segments(self) -> pd.DataFrame:
        """The tumours' segments with ``call``: 1 for a gain, −1 for a loss, else 0."""
        segments = self.cohort.tumours
        limits, log2 = self.thresholds.loc[segments["sample"]], segments["log2"].to_numpy()
        return segments.assign(
            call=(log2 >= limits["gain"].to_numpy()).astype("int8") - (log2 <= limits["loss"].to_numpy())
        )
