"""Draw one figure of a result."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from cnscape.api.output import describe_result, draw_figures
from cnscape.api.scene import ResultInput, SceneOptions, load_result, load_scene
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_type
from cnscape.io.copy_number.inputs import NamedFile
from cnscape.io.copy_number.layout import parse_columns
from cnscape.io.copy_number.probes import read_probes
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.results.base import Description
from cnscape.results.report import FigureResult
from cnscape.results.run import StoredRun

describe_result.register(FigureResult, lambda result: Description(findings=(result.caption,)))
draw_figures.register(FigureResult, lambda result: {result.name: result.figure})


def plot_figure(
    figure: str,
    result: ResultInput,
    *,
    place: str | None = None,
    sample: str | None = None,
    probes: str | Path | None = None,
    options: SceneOptions | None = None,
) -> FigureResult:
    """Draw one figure of a run or of an analysis.

    Parameters
    ----------
    figure
        For a run: genome, significance, frequency, amplitude, regions, region, cnar, atlas or profile. For an analysis,
        the name of one of its figures.
    result
        A result, or the directory that it was written to.
    place
        A chromosome, a 1-based range, a gene or a region's name; by default the genome.
    sample, probes
        For ``profile``: the tumour, and optionally the file of its probes that the run was given.
    options
        References, groups and clinical columns to draw with a run.
    """
    from cnscape.plots import gallery

    validate_type("figure", figure, str, "the name of a figure")
    name, options, log = figure.lower(), options or SceneOptions(), DiagnosticLog()
    if (name == "profile") != bool(sample) or (probes and not sample):
        raise InputError("`sample` and `probes` belong to the figure 'profile', which needs `sample`.")
    stored = load_result(result, options)
    has_scores = "scores" in stored.tables
    if isinstance(stored, StoredRun) and not (name == "scores" and has_scores):
        _validate_name(name, [*gallery.COHORT_FIGURES, "profile", *["scores"] * has_scores], stored.name)
        scene = load_scene(stored, options, log)
        if sample:
            values = _load_probes(Path(probes), sample, stored) if probes and sample in scene.samples else None
            drawn = gallery.draw_sample_figure(scene, sample, place, probes=values)
        else:
            cnar = stored.tables.get("cnar") if name == "cnar" else None
            drawn = gallery.cohort_figure(name, scene, place, cnar=cnar)
    else:
        options.validate_unused()
        if place:
            raise InputError("`place` applies only to a result of `run()`. Leave it out.")
        figures = gallery.draw_analysis_figures(stored, "scores" if has_scores else stored.summary.command)
        _validate_name(name, figures, stored.name)
        drawn = figures[name]
    return FigureResult(name=name, figure=drawn.figure, caption=drawn.caption, diagnostics=log.entries)


def _load_probes(path: Path, sample: str, run: StoredRun) -> pd.DataFrame:
    """The sample's probes, read with the run's options and shifted as the run centred its segments."""
    settings = run.summary.options
    options = ReadOptions(
        genome=run.cohort.genome, scale=settings["scale"], position_unit=settings["position_unit"], chrx="omit",
        columns=parse_columns(settings["columns"]) if settings["columns"] else {}, all_tumours=True, build_check=False,
    )  # fmt: skip
    # A file without a sample name is read under this sample's.
    probes = read_probes([NamedFile(f"{sample}.txt", path)], options=options)
    if probes is None or sample not in probes.values:
        raise InputError(f"`probes` holds no probes of {sample}. Give the file that this sample came from.")
    if "samples" not in run.tables:
        raise InputError(f"{run.name} lacks samples.tsv. Give the whole directory that `run()` wrote.")
    shift = run.tables["samples"].set_index("sample")["shift"].fillna(0)[sample]
    return probes.values[["chrom", "start", "end"]].join(probes.values[sample] - shift)


def _validate_name(name: str, names: Collection[str], source: str) -> None:
    if name not in names:
        remedy = f"Choose from: {', '.join(names)}." if names else "Give the result of a run or of an analysis."
        raise InputError(f"{source} has no figure called {name!r}. {remedy}", parameter="figure")
