"""The simulation study of Freire et al. (2008, Figure 1)."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from cnscape.api.cohort_input import CohortInput, load_cohort
from cnscape.api.output import describe_result, draw_figures
from cnscape.api.reference_input import TableInput, load_genes, load_genome
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_range
from cnscape.genome.build import Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.identity import identify_inputs
from cnscape.profiles.simulation.model import SimulationParameters
from cnscape.recurrence.simulation_study import run_study
from cnscape.reporting.simulate import describe_study
from cnscape.results.simulate import SimulationStudyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TUMOURS, MAX_CASES = 2000, 200


def run_simulation_study(
    *,
    amplitudes: Sequence[float] = (0, 0.1, 0.2, 0.3, 0.4, 0.8),
    prevalences: Sequence[float] = (0.02, 0.05, 0.1, 0.25),
    background: CohortInput | None = None,
    tumours: int = 100,
    passengers: float = 25.0,
    platform: str = "array",
    markers: int = 240_000,
    noise: float = 0.2,
    build: str | Genome | None = None,
    genes: TableInput | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> SimulationStudyResult:
    """Measure each method's area under the ROC curve for planted gains.

    Parameters
    ----------
    amplitudes, prevalences
        The log2 ratios of the gains, and the fractions of tumours that carry them.
    background
        A real cohort to draw ``tumours`` from. By default they are simulated, with the parameters of
        ``simulate_tumours``.
    """
    for name, values, high in (("amplitudes", amplitudes, 10), ("prevalences", prevalences, 1)):
        for value in values:
            validate_range(name, value, 0, high)
    if not 1 <= len(amplitudes) * len(prevalences) <= MAX_CASES:
        raise InputError(f"The study takes 1 to {MAX_CASES} combinations of `amplitudes` and `prevalences`.")
    parameters = SimulationParameters(
        tumours=tumours, passengers=passengers, platform=platform, markers=markers, noise=noise, seed=seed
    )
    genome, log, rng = load_genome(build), DiagnosticLog(), parameters.create_rng("study")
    if background is None:
        genome = genome or load_builtin_genome("hg19")
        segments = parameters.draw_cohort(genome, load_genes(genes, genome, note=log.add)).tumours
    else:
        cohort = load_cohort(background, options=ReadOptions(genome=genome) if genome else None, min_tumours=5)
        segments, genome = cohort.tumours, cohort.genome
        log.add(*cohort.notes)
    selected = rng.permutation(sorted(segments["sample"].unique()))[:tumours]
    if not 5 <= len(selected) <= MAX_TUMOURS:
        raise InputError(f"The study takes 5 to {MAX_TUMOURS:,} tumours, not {len(selected):,}. Change `tumours`.")
    study = run_study(
        segments[segments["sample"].isin(selected)], genome, amplitudes=sorted(set(amplitudes)),
        prevalences=sorted(set(prevalences)), rng=rng, progress=progress,
    )  # fmt: skip
    return SimulationStudyResult(
        study=study, build=genome.name, tumour_count=len(selected), has_real_background=background is not None,
        parameters=parameters, diagnostics=log.entries, inputs=identify_inputs(background=background, genes=genes),
    )  # fmt: skip


describe_result.register(SimulationStudyResult, describe_study)


@draw_figures.register(SimulationStudyResult)
def _draw_figures(result: SimulationStudyResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import simulate

    return simulate.draw_figures(result.get_tables(), {})
