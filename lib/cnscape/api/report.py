"""Gather a run and later analyses in one report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from cnscape.api.output import describe_result, draw_figures, write_figures, write_files
from cnscape.api.provenance import verify_analysis
from cnscape.api.scene import ResultInput, SceneOptions, load_result, load_scene
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.io.builtin import DATA_DIRECTORY
from cnscape.io.figures import FIGURE_DIRECTORY, insert_figures, save_figures
from cnscape.io.gene_calls import iterate_gene_calls
from cnscape.io.identity import identify_inputs
from cnscape.io.redaction import redact_summary
from cnscape.profiles.ids import format_count, format_ids
from cnscape.reporting.atlas import describe_comparison
from cnscape.results.base import Description
from cnscape.results.report import MISSING_CALL, ReportResult, Section
from cnscape.results.run import StoredRun
from cnscape.results.stored import StoredResult
from cnscape.version import VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cnscape.plots.scene import Scene

DEFAULT_TITLE = "Copy number in a tumour cohort"


def create_report(
    results: ResultInput | Sequence[ResultInput], *, title: str = DEFAULT_TITLE, options: SceneOptions | None = None
) -> ReportResult:
    """Gather results in a report, which ``write_results`` writes as ``report.html`` and ``report.pdf``.

    Parameters
    ----------
    results
        One or two runs and any number of their analyses, as results or as the directories that they were written to.
        Two runs are compared with each other.
    title
        The report's heading.
    options
        References, groups, clinical columns and a study of the atlas to show with the run.
    """
    from cnscape.plots.report import create_atlas_section

    options = options or SceneOptions()
    sources = list(results) if isinstance(results, Sequence) and not isinstance(results, str) else [results]
    unique = {Path(source).resolve() if isinstance(source, str | Path) else source: source for source in sources}
    stored = [load_result(source, options) for source in unique.values()]
    runs = [result for result in stored if isinstance(result, StoredRun)]
    analyses = [result for result in stored if not isinstance(result, StoredRun)]
    if not stored or len(runs) > 2 or any(result.summary.command == "report" for result in analyses):
        raise InputError("`results` takes at most two runs, their analyses, and no other report.")
    if not runs:
        options.validate_unused()
    analyses = [_verify_analysis(analysis, runs) for analysis in analyses]
    logs = [DiagnosticLog() for _ in runs]
    scenes = [load_scene(run, options, log) for run, log in zip(runs, logs, strict=True)]
    numbers = [1, 2] if len(runs) == 2 else [None]
    sections = [_create_run_section(*arguments) for arguments in zip(runs, scenes, logs, numbers, strict=False)]
    if len(runs) == 2:
        sections.append(_compare_runs(runs, scenes))
    for run, scene, number in zip(runs, scenes, numbers, strict=False):
        if scene.comparison:
            sections.append(create_atlas_section(scene, describe_comparison(scene.comparison), run.summary, number))
    sections += _create_analysis_sections(analyses, [name for scene in scenes for name in scene.annotation_names])
    return ReportResult(
        title=title,
        subtitle=" · ".join([*map(_describe_cohort, runs, numbers, strict=False), f"cnscape {VERSION}"]),
        sections=tuple(replace(section, summary=redact_summary(section.summary)) for section in sections),
        diagnostics=tuple(entry for log in logs for entry in log.entries),
        inputs=identify_inputs(results=[source for source in sources if isinstance(source, str | Path)]),
    )


def write_run_report(run: StoredRun, directory: Path) -> None:
    """Add the figures, ``report.html`` and ``report.pdf`` to ``directory``, which holds the tables of ``run``."""
    _write_report(create_report(run), directory)


def draw_run_figures(run: StoredRun) -> Mapping[str, Figure]:
    """The figures of ``run`` by name."""
    from cnscape.plots import gallery

    scene = load_scene(run, SceneOptions(), DiagnosticLog())
    figures = gallery.draw_run_figures(run, scene)
    figures |= {"atlas": gallery.cohort_figure("atlas", scene)} if scene.comparison else {}
    return {name: drawn.figure for name, drawn in figures.items()}


def _create_run_section(run: StoredRun, scene: Scene, log: DiagnosticLog, number: int | None) -> Section:
    from cnscape.plots.browser_data import encode_scene
    from cnscape.plots.report import create_run_section, is_warning

    aliases = (DATA_DIRECTORY / "gene_aliases.tsv.gz").read_bytes()
    browser_data = encode_scene(scene, run.thresholds, _iterate_gene_calls(run, scene.samples), aliases)
    notes = dict.fromkeys([*run.summary.notes, *(entry.message for entry in log.entries)])
    section = create_run_section(run, scene, browser_data, number)
    return replace(section, summary=replace(run.summary, notes=tuple(sorted(notes, key=is_warning, reverse=True))))


def _describe_cohort(run: StoredRun, number: int | None) -> str:
    files = format_ids(redact_summary(run.summary).options.get("cohort") or (), 1)
    prefix = f"Cohort {number}{f' ({files})' * bool(files)}: " if number else ""
    size = format_count(run.calls.shape[1], "tumour")
    return f"{prefix}{size}, {run.cohort.genome.name}, {run.track.method_name} method"


def _compare_runs(runs: Sequence[StoredRun], scenes: Sequence[Scene]) -> Section:
    from cnscape.api.compare import compare_features
    from cnscape.plots.gallery import draw_cohort_comparison
    from cnscape.plots.report import create_analysis_section

    if runs[0].cohort.tumours.equals(runs[1].cohort.tumours):
        raise InputError("`results` has two runs of the same cohort. Make a report for each.")
    names = ("cohort 1", "cohort 2")
    comparison = compare_features(runs[0], versus=runs[1], cohort_names=names)
    section = create_analysis_section(load_result(comparison, SceneOptions()), None, ())
    figures = {"cohorts_frequency": draw_cohort_comparison(dict(zip(names, scenes, strict=True)))}
    figures |= {name.replace("compare", "cohorts", 1): figure for name, figure in section.figures.items()}
    return replace(section, title="Comparison of the cohorts", figures=figures)


def _iterate_gene_calls(run: StoredRun, samples: pd.Index) -> Iterable[pd.DataFrame]:
    if "gene_calls" not in run.tables:
        return ()
    if run.directory:
        return iterate_gene_calls(run.directory / "gene_calls.tsv", samples)
    return [run.tables["gene_calls"][samples].fillna(MISSING_CALL)]


def _verify_analysis(analysis: StoredResult, runs: Sequence[StoredRun]) -> StoredResult:
    """``analysis`` with the warnings from the first run that it belongs to; it must belong to one."""
    for number, run in enumerate(runs, 1):
        try:
            warnings = verify_analysis(analysis, run)
        except InputError:
            if run is runs[-1]:
                raise
        else:
            cohort = [f"This is an analysis of cohort {number}."] * (len(runs) > 1)
            findings = (*cohort, *warnings, *analysis.summary.findings)
            return replace(analysis, summary=replace(analysis.summary, findings=findings))
    return analysis


def _create_analysis_sections(analyses: Sequence[StoredResult], named_columns: Sequence[str]) -> list[Section]:
    from cnscape.plots.report import create_analysis_section

    totals, counts, sections = Counter(result.summary.command for result in analyses), Counter[str](), []
    for analysis in analyses:
        command = analysis.summary.command
        counts[command] += 1
        number = counts[command] if totals[command] > 1 else None
        sections.append(create_analysis_section(analysis, number, named_columns))
    return sections


@write_files.register(ReportResult)
def _write_report(report: ReportResult, directory: Path) -> None:
    from cnscape.plots.report_html import render_html
    from cnscape.plots.report_pdf import render_pdf

    save_figures(draw_figures(report), directory)
    images = {name: (directory / FIGURE_DIRECTORY / f"{name}.png").read_bytes() for name in report.figures}
    (directory / "report.html").write_text(render_html(report, images), encoding="utf-8")
    (directory / "report.pdf").write_bytes(insert_figures(*render_pdf(report), directory))


@describe_result.register(ReportResult)
def _describe_report(report: ReportResult) -> Description:
    titles = [section.title[0].lower() + section.title[1:] for section in report.sections]
    return Description((f"The report holds: {', '.join(titles)}.",))


draw_figures.register(ReportResult, lambda report: {name: drawn.figure for name, drawn in report.figures.items()})
# The page embeds the figures, so `write_files` has written them.
write_figures.register(ReportResult, lambda report, summary, directory: None)
