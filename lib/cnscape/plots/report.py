"""The sections of a report, whether it is then rendered as HTML or as PDF."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from cnscape.plots import report_tables
from cnscape.plots.gallery import (
    ANALYSIS_TITLES,
    cohort_figure,
    draw_analysis_figures,
    draw_run_figures,
    import_analysis,
)
from cnscape.plots.scene import Scene
from cnscape.profiles.ids import format_count, format_ids
from cnscape.results.base import Description
from cnscape.results.report import ReportTable, Section
from cnscape.results.run import StoredRun
from cnscape.results.stored import StoredResult, Summary

CITATION = (
    "Freire P, Vilela M, Deus H, et al. (2008) Exploratory analysis of the copy number alterations in glioblastoma "
    "multiforme. PLoS ONE 3(12): e4076. doi:10.1371/journal.pone.0004076"
)
SMALL_COHORT_SIZE = 50


def create_run_section(run: StoredRun, scene: Scene, browser_data: str, number: int | None = None) -> Section:
    """The leading regions, figures, tables and browser of a run. ``number`` distinguishes two cohorts."""
    tables = report_tables.tabulate_regions(scene.peaks)
    tables += [report_tables.tabulate_arms(run.tables["arms"])] if "arms" in run.tables else []
    if "scores" in run.tables:
        tables += _tabulate_analysis(import_analysis("scores").REPORT_TABLES, run.tables)
    overview = report_tables.tabulate_leading_regions(scene.peaks)
    prefix, suffix = (f"cohort{number}_", f" in cohort {number}") if number else ("", "")
    return Section(
        title=f"Recurrent changes{suffix}",
        summary=run.summary,
        overview=replace(overview, title=overview.title + suffix),
        caveats=_list_caveats(scene, run.summary),
        figures={prefix + name: figure for name, figure in draw_run_figures(run, scene).items()},
        tables=tuple(tables),
        excluded_samples=report_tables.tabulate_excluded(run.tables["samples"]) if "samples" in run.tables else None,
        browser_data=browser_data,
    )


def create_analysis_section(analysis: StoredResult, number: int | None, named_columns: Collection[str]) -> Section:
    """The design, figures and tables of any other result.

    ``number`` distinguishes several results of one command. ``named_columns`` are the clinical columns whose values
    the report may show.
    """
    command, suffix = analysis.summary.command, number or ""
    title = f"{ANALYSIS_TITLES.get(command, command.capitalize())} {suffix}".strip()
    if command not in ANALYSIS_TITLES:
        return Section(title=title, summary=analysis.summary)
    module, summary = import_analysis(command), analysis.summary
    tables = {stem: analysis.tables[stem] for stem in module.REPORT_TABLES if stem in analysis.tables}
    if "confounders" in tables:
        # The check covers every clinical column, and its detail quotes their values.
        confounders = tables["confounders"]
        is_named = confounders["variable"].isin([*named_columns, "batch"])
        tables["confounders"] = confounders.assign(detail=confounders["detail"].where(is_named))
        for detail in confounders["detail"][~is_named].dropna():
            summary = replace(summary, findings=tuple(text.replace(f"({detail}; ", "(") for text in summary.findings))
    return Section(
        title=title,
        summary=summary,
        design=module.describe_design(analysis.tables, summary),
        figures={
            f"{command}{suffix}_{name}": figure for name, figure in draw_analysis_figures(analysis, command).items()
        },
        tables=tuple(_tabulate_analysis(module.REPORT_TABLES, tables)),
    )


def create_atlas_section(scene: Scene, description: Description, run: Summary, number: int | None) -> Section:
    """The comparison with a study of the atlas. Text that ``run`` already has is not repeated."""
    assert scene.comparison
    prefix, cohort = (f"cohort{number}_", f" of cohort {number}") if number else ("", "")
    findings = tuple(finding for finding in description.findings if finding not in run.findings)
    caption = "Each arm and region by p, with its carriers among the tumours measured in this cohort and in the study."
    tests = scene.comparison.tests.drop(columns="study").sort_values("p", kind="stable")
    tests = tests[[*dict.fromkeys(["kind", "name", "direction", "frequency", "atlas_frequency", *tests])]]
    return Section(
        title=f"Comparison{cohort} with TCGA {scene.comparison.study}",
        summary=Summary(
            command="report",
            findings=findings,
            methods="" if description.methods in run.methods else description.methods,
        ),
        figures={f"{prefix}atlas": cohort_figure("atlas", scene)},
        tables=(report_tables.tabulate_result("differences", caption, tests),),
    )


def is_warning(note: str) -> bool:
    """Whether ``note`` reports a possible fault of the input."""
    return note.startswith("Warning")


def format_settings(summary: Summary) -> str:
    """The version, the command and the options that were set."""
    options = [
        f"{name.replace('_', '-')} {_format_option(value)}"
        for name, value in summary.options.items()
        if value is not None and value is not False and value != []
    ]
    return f"cnscape {summary.version} {summary.command}: {'; '.join(options)}." if options else ""


def _tabulate_analysis(captions: Mapping[str, str], tables: Mapping[str, pd.DataFrame]) -> list[ReportTable]:
    stems = [stem for stem in captions if stem in tables and len(tables[stem])]
    return [report_tables.tabulate_result(stem, captions[stem], tables[stem]) for stem in stems]


def _list_caveats(scene: Scene, summary: Summary) -> tuple[str, ...]:
    caveats = []
    if len(scene.peaks):
        caveats += [
            scene.scan.error_rate.format_map(summary.options),
            "A region is a candidate, not a proven driver: it changes more often than chance explains, but so do "
            "fragile sites, and its first-ranked gene need not be its target.",
        ]
    if len(scene.samples) < SMALL_COHORT_SIZE:
        caveats.append(
            f"This is a small cohort. With {format_count(len(scene.samples), 'tumour')}, only frequent or strong "
            "changes can be detected, so a gene that is absent here may still be a driver."
        )
    if warning_count := sum(map(is_warning, summary.notes)):
        caveats.append(
            f"The input gave {format_count(warning_count, 'warning')}. See “What was read, and what was left out” "
            "before you rely on these results."
        )
    return tuple(caveats)


def _format_option(value: object) -> str:
    if isinstance(value, list):
        return format_ids(map(_format_option, value), 3)
    return "on" if value is True else str(value)
