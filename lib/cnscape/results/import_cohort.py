"""The result of ``import``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from cnscape.profiles.cohort import Cohort
from cnscape.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ImportResult(Result):
    """A cleaned cohort. ``diagnostics`` lists what was recognised, converted and dropped."""

    command: ClassVar[str] = "import"
    cohort: Cohort

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        """Return the sample table and, after a lift, the segments that lost bases."""
        tables = {"samples": self.cohort.samples, "unmapped": self.cohort.unmapped}
        return {name: table for name, table in tables.items() if table is not None}
