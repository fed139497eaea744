"""Open the result of the main job for the analyses that continue from it."""

from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path

from cnscape.api.output import summarise_result
from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.results import read_stored_result
from cnscape.io.tracks import read_track
from cnscape.profiles.levels import Cutoffs, sample_thresholds
from cnscape.recurrence.tracks import EntropyTrack
from cnscape.results.consistency import validate_region_calls, validate_same_samples
from cnscape.results.regions import RegionResult
from cnscape.results.run import StoredRun
from cnscape.results.stored import LazyTables, Summary

type RunInput = RegionResult | StoredRun | str | Path

_REQUIRED_FILES = ("cohort.seg", "entropy.tsv", "regions.tsv", "calls.tsv")
_REQUIRED_COLUMNS = "region chrom start end direction class evidence cytoband genes prevalence amplitude"


def read_run(source: RunInput, *, genome: Genome | None = None) -> StoredRun:
    """Read the directory of a run, and check that its files belong together. A run in memory is converted.

    Parameters
    ----------
    genome
        Required for a run on a custom genome. For a built-in build it supplies other cytobands.
    """
    if isinstance(source, RegionResult):
        return convert_to_stored_run(source, summarise_result(source))
    if isinstance(source, StoredRun):
        return source
    directory = Path(source)
    stored = read_stored_result(directory)
    summary, tables = stored.summary, stored.tables
    if summary.command != "run":
        raise InputError(
            f"{directory} is a result of `{summary.command}()`. Give a result of `run()`.", source=directory
        )
    require_files(directory, _REQUIRED_FILES)
    regions, calls = tables["regions"], tables["calls"]
    if missing := [name for name in _REQUIRED_COLUMNS.split() if name not in regions]:
        raise InputError(
            f"{directory / 'regions.tsv'} lacks the columns {', '.join(missing)}. Give it as the run wrote it."
        )
    genome = _resolve_genome(summary.statistics["build"], genome)
    roles = tables["samples"].set_index("sample")["role"] if "samples" in tables else None
    cohort = read_cohort(directory / "cohort.seg", options=ReadOptions(genome=genome), roles=roles)
    validate_same_samples(
        cohort.tumours["sample"].unique(), calls.columns, source=f"{directory}: cohort.seg and calls.tsv"
    )
    validate_region_calls(regions, calls, source=f"{directory}: regions.tsv and calls.tsv", is_complete=True)
    track = read_track(directory / "entropy.tsv")
    if isinstance(track, EntropyTrack):
        track = replace(track, threshold=summary.statistics.get("threshold"))
    cutoffs = Cutoffs(**{item.name: summary.options[item.name] for item in fields(Cutoffs)})
    return StoredRun(
        name=stored.name, directory=directory, summary=summary, tables=tables, cohort=cohort, track=track,
        regions=regions, calls=calls, thresholds=sample_thresholds(cohort.samples, cutoffs),
        genes=tables.get("genes"),
    )  # fmt: skip


def convert_to_stored_run(result: RegionResult, summary: Summary) -> StoredRun:
    """A run in memory as ``read_run`` would return it from its directory."""
    matrices = {"cnar": lambda: result.gene_matrix.log2, "gene_calls": lambda: result.gene_matrix.calls}
    return StoredRun(
        name="The run", summary=summary, tables=LazyTables(matrices, result.get_tables()),
        cohort=result.cohort, track=result.track, thresholds=result.thresholds, regions=result.regions,
        calls=result.calls, genes=result.genes, known_variants=result.annotation.evidence.known,
    )  # fmt: skip


def require_files(directory: Path, names: Iterable[str]) -> None:
    """Raise ``InputError`` if the run's directory lacks any of these files."""
    if missing := [name for name in names if not (directory / name).is_file()]:
        raise InputError(
            f"{directory} lacks {', '.join(missing)}. Give the whole directory that `run()` wrote.", source=directory
        )


def _resolve_genome(build: str, genome: Genome | None) -> Genome:
    if genome is None:
        if build not in BUILDS:
            raise InputError("The run was on a custom genome. Give its `chrom_sizes` or `cytobands` again.")
        return load_builtin_genome(build)
    if genome.name in BUILDS and genome.name != build:
        raise InputError(f"The run was on {build}, not {genome.name}. Leave out `build`.")
    return replace(genome, name=build)
