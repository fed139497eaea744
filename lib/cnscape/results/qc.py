"""The result of ``check_samples``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.profiles.qc.check import QualityChecks
from cnscape.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QualityResult(Result, QualityChecks):
    """The tables of ``QualityChecks`` for a cohort on ``build``."""

    command = "qc"
    build: str

    def get_tables(self) -> Mapping[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("samples", "duplicates", "pairs", "pair_values")}

    def get_statistics(self) -> Mapping[str, Any]:
        return {
            "build": self.build,
            "n_samples": len(self.flags),
            "n_flagged": int(self.flags.any(axis=1).sum()),
            "n_pairs": len(self.pairs),
            "n_suspect_pairs": int((self.pairs["verdict"] != "ok").sum()),
            "n_duplicates": int((self.duplicates["verdict"] == "duplicate").sum()),
        }
