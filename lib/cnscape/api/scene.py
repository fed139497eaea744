"""The references and sample annotations that `plot` and `report` add to a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from cnscape.api.atlas import compare_with_study
from cnscape.api.metadata import load_clinical, load_labels
from cnscape.api.output import summarise_result
from cnscape.api.reference_input import KnownVariantsInput, TableInput, load_genes, load_genome, load_known_variants
from cnscape.api.stored_run import read_run
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.groups import order_groups
from cnscape.genome.build import BUILDS
from cnscape.io.builtin import load_builtin_variants
from cnscape.io.patients.clinical import Clinical
from cnscape.io.results import read_stored_result
from cnscape.profiles.loh import COPY_NEUTRAL_LOH, LOH, select_loh_segments
from cnscape.recurrence.atlas.comparison import StudyComparison
from cnscape.recurrence.frequency import compute_frequency_track, split_at_breakpoints
from cnscape.results.base import Result
from cnscape.results.metadata import SampleMetadata
from cnscape.results.regions import RegionResult
from cnscape.results.run import StoredRun
from cnscape.results.stored import StoredResult

if TYPE_CHECKING:
    from cnscape.plots.scene import Scene

type ResultInput = str | Path | Result | StoredResult


@dataclass(frozen=True, kw_only=True, eq=False)
class SceneOptions:
    """What to draw with a run.

    Attributes
    ----------
    build, cytobands, chrom_sizes, genes, known_cnv
        References, where the run's own are not built in or stored with it.
    metadata
        The groups, and the clinical table.
    tracks
        The columns of the clinical table, or of the run's scores, to embed and draw. No other column is included.
    atlas_study
        A TCGA study to compare the cohort with; by default the one that the run was compared with.
    """

    build: str | None = None
    cytobands: str | Path | None = None
    chrom_sizes: str | Path | None = None
    genes: TableInput | None = None
    known_cnv: KnownVariantsInput = ()
    metadata: SampleMetadata = field(default_factory=SampleMetadata)
    tracks: Sequence[str] = ()
    atlas_study: str | None = None

    def validate_unused(self) -> None:
        """Raise ``InputError`` if an option is set, for a result that is not a run."""
        for options in (self, self.metadata):
            for item in fields(options):
                value = getattr(options, item.name)
                is_set = isinstance(value, pd.DataFrame) or (value and value != item.default)
                if is_set and value is not self.metadata:
                    raise InputError(f"`{item.name}` applies only to a result of `run()`. Leave it out.")


def load_result(source: ResultInput, options: SceneOptions) -> StoredResult:
    """Any result in its stored form; a run's is a ``StoredRun``."""
    if isinstance(source, StoredResult):
        return source
    if isinstance(source, RegionResult):
        return read_run(source)
    if isinstance(source, Result):
        return StoredResult(name=type(source).__name__, summary=summarise_result(source), tables=source.get_tables())
    stored = read_stored_result(Path(source))
    if stored.summary.command != "run":
        return stored
    genome = load_genome(options.build, cytobands=options.cytobands, chrom_sizes=options.chrom_sizes)
    return read_run(source, genome=genome)


def load_scene(run: StoredRun, options: SceneOptions, log: DiagnosticLog) -> Scene:
    """The scene of ``run`` with the references and sample annotations of ``options``."""
    from cnscape.plots.scene import Scene

    genome, samples, genes = run.cohort.genome, run.calls.columns.tolist(), run.genes
    if genes is None or options.genes is not None:
        genes = load_genes(options.genes, genome, required=False, note=log.add)
    clinical = load_clinical(options.metadata, samples)
    log.add(*(clinical.notes if clinical else ()))
    scene = Scene(
        genome, run.called_segments, run.track, run.regions, run.calls, genes=genes,
        known=_load_catalogue(run, options.known_cnv, log),
        clinical=_load_tracks(options.tracks, clinical, run.tables.get("scores") if options.tracks else None),
        groups=_load_groups(options.metadata, samples, clinical, log),
        loh=_compute_loh_track(run) if run.cohort.has_alleles else None,
        comparison=_compare_with_study(run, options.atlas_study or run.summary.statistics.get("atlas_study")),
    )  # fmt: skip
    if scene.annotation_names:
        log.add(f"These sample annotations are included, and no others: {', '.join(scene.annotation_names)}.")
    elif clinical:
        log.add("No clinical column is included. Name those to show with `tracks`.")
    return scene


def _load_catalogue(run: StoredRun, known_cnv: KnownVariantsInput, log: DiagnosticLog) -> pd.DataFrame | None:
    """The run's catalogue of inherited variants, as far as it is available, and those of ``known_cnv``."""
    catalogue = run.known_variants
    if catalogue is None and run.cohort.genome.name in BUILDS and not run.summary.options.get("no_builtin_cnv"):
        catalogue = load_builtin_variants(run.cohort.genome.name)
    tables = [catalogue, load_known_variants(known_cnv, run.cohort.genome, note=log.add)]
    return None if all(table is None for table in tables) else pd.concat(tables, ignore_index=True)


def _compare_with_study(run: StoredRun, study: str | None) -> StudyComparison | None:
    if not study:
        return None
    if "arms" not in run.tables:
        raise InputError(f"{run.name} lacks arms.tsv. Give the whole directory that `run()` wrote.")
    return compare_with_study(run.cohort, run.thresholds, run.regions, run.tables["arms"], study)


def _compute_loh_track(run: StoredRun) -> pd.DataFrame | None:
    """The frequencies of LOH among the tumours whose alleles are known at each position."""
    segments, genome = select_loh_segments(run.cohort, run.thresholds), run.cohort.genome
    if segments.empty:
        return None
    track = split_at_breakpoints(segments, genome)
    for column, least in (("loh_frequency", LOH), ("neutral_loh_frequency", COPY_NEUTRAL_LOH)):
        called = segments.assign(call=(segments["loh"] >= least).astype(int))
        track[column] = compute_frequency_track(track, called, genome)["gain_frequency"]
    return track


def _load_tracks(names: Sequence[str], clinical: Clinical | None, scores: pd.DataFrame | None) -> pd.DataFrame | None:
    """Each named column of the clinical table, or else of the run's scores."""
    scores = pd.DataFrame() if scores is None else scores.set_index("sample")
    columns = {}
    for name in names:
        if name in scores and not (clinical and clinical.table.find_column(name)):
            is_boolean = pd.api.types.is_bool_dtype(scores[name])
            columns[name] = scores[name].map({True: "yes", False: "no"}) if is_boolean else scores[name]
        elif clinical:
            column = clinical.table.require_column(name)
            columns[column] = clinical.read_values(column)
        else:
            available = f" The run's scores are: {', '.join(scores)}." if len(scores.columns) else ""
            raise InputError(f"`tracks` names columns of `clinical`. Give that table too.{available}")
    return pd.DataFrame(columns) if columns else None


def _load_groups(
    metadata: SampleMetadata, samples: list[str], clinical: Clinical | None, log: DiagnosticLog
) -> pd.Series | None:
    if metadata.groups is None and not metadata.group_column:
        if metadata.levels:
            raise InputError("`levels` selects among groups. Give `groups` or `group_column` too.")
        return None
    labels, source = load_labels(metadata, samples, clinical)
    groups, sizes = order_groups(labels.dropna(), metadata.levels, two=False)
    log.add(*(source.notes if source is not clinical else ()), *sizes)
    return groups.rename(labels.name)
