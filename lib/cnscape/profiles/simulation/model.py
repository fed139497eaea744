"""The parameters of a simulation, and the cohort that they give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_choice, validate_range
from cnscape.genome.build import Genome
from cnscape.profiles.simulation.cohort import Simulation, simulate_cohort
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.simulation.truth import plan_truth

PLATFORMS = ("array", "exome")
MAX_CELLS = 100_000_000
MAX_EVENTS = 5_000_000
_STREAMS = ("cohort", "clinical", "expression", "probes", "study")


@dataclass(frozen=True, kw_only=True)
class SimulationParameters:
    """The parameters of ``simulate_tumours``, validated."""

    tumours: int
    passengers: float
    platform: str
    markers: int
    noise: float
    seed: int
    gains: Sequence[str] = ()
    losses: Sequence[str] = ()
    inherited: Sequence[str] = ()
    loh: Sequence[str] = ()
    alleles: bool = False
    prevalence: float = 0.4
    expression_genes: int = 0
    probes: int = 0
    agilent: int = 0

    def __post_init__(self) -> None:
        validate_choice("platform", self.platform, PLATFORMS)
        for name, low, high in (
            ("tumours", 1, 50_000), ("passengers", 0, 1000), ("markers", 1, 5_000_000), ("noise", 0, 2),
            ("prevalence", 0, 1), *((name, 0, np.inf) for name in ("seed", "expression_genes", "probes", "agilent")),
        ):  # fmt: skip
            validate_range(name, getattr(self, name), low, high)
        if max(self.probes, self.agilent) > self.tumours:
            raise InputError(f"`probes` and `agilent` can be at most `tumours`, which is {self.tumours}.")
        if max(self.probes * self.markers, self.expression_genes * self.tumours) > MAX_CELLS:
            raise InputError(f"A table would hold over {MAX_CELLS:,} values. Lower `probes` or `expression_genes`.")
        if self.tumours * self.passengers > MAX_EVENTS:
            raise InputError(f"The cohort would hold over {MAX_EVENTS:,} events. Lower `tumours` or `passengers`.")

    def create_rng(self, stream: str) -> np.random.Generator:
        """A generator for one output. The streams are independent, so requesting one output changes no other."""
        return np.random.default_rng(self.seed).spawn(len(_STREAMS))[_STREAMS.index(stream)]

    def draw_cohort(self, genome: Genome, genes: pd.DataFrame) -> Simulation:
        """Simulate the markers, tumours and normals."""
        rng, is_exome = self.create_rng("cohort"), self.platform == "exome"
        markers = draw_markers(genome, self.markers, targets=genes[genes["coding"]] if is_exome else None, rng=rng)
        truth = plan_truth(
            genome,
            genes,
            gains=self.gains,
            losses=self.losses,
            inherited=self.inherited,
            loh=self.loh,
            prevalence=self.prevalence,
        )
        return simulate_cohort(
            genome, markers, truth, n_tumours=self.tumours, passengers=self.passengers, noise=self.noise,
            gaps=is_exome, alleles=self.alleles, rng=rng,
        )  # fmt: skip
