"""The results of ``simulate_tumours`` and ``run_simulation_study``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cnscape.profiles.simulation.cohort import Simulation
from cnscape.profiles.simulation.model import SimulationParameters
from cnscape.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SimulationResult(Result, Simulation):
    """A ``Simulation`` on ``build``. ``expression`` and ``probes`` are None unless they were requested."""

    command = "simulate"
    parameters: SimulationParameters
    build: str
    clinical: pd.DataFrame
    expression: pd.DataFrame | None
    probes: pd.DataFrame | None

    def get_statistics(self) -> Mapping[str, Any]:
        return {"simulated": True, "build": self.build, "n_tumours": len(self.patients), "n_planted": len(self.truth)}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SimulationStudyResult(Result):
    """``study`` is ``background method amplitude prevalence auc``, from ``tumour_count`` real or simulated tumours."""

    command = "simulate"
    parameters: SimulationParameters
    build: str
    study: pd.DataFrame
    tumour_count: int
    has_real_background: bool

    def get_statistics(self) -> Mapping[str, Any]:
        return {"simulated": True, "build": self.build, "n_tumours": self.tumour_count}
