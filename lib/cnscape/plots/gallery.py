"""Every figure by name, with its caption."""

import importlib
from collections.abc import Mapping
from types import ModuleType

import pandas as pd

from cnscape.errors import InputError
from cnscape.plots.cohort import profile
from cnscape.plots.cohort.amplitude import draw_amplitude_figure
from cnscape.plots.cohort.calls import MAX_REGIONS, draw_calls_figure
from cnscape.plots.cohort.close_up import draw_region_figure
from cnscape.plots.cohort.cnar import draw_cnar_figure
from cnscape.plots.cohort.frequency import draw_atlas_figure, draw_cohorts_figure, draw_frequency_figure
from cnscape.plots.cohort.heatmap import draw_genome_figure
from cnscape.plots.cohort.scores import draw_significance_figure
from cnscape.plots.labels import select_labelled_peaks
from cnscape.plots.region_text import explain_marks
from cnscape.plots.scene import Scene
from cnscape.plots.window import Window
from cnscape.profiles.ids import format_count
from cnscape.results.report import CaptionedFigure
from cnscape.results.stored import StoredResult

COHORT_FIGURES = ("genome", "significance", "frequency", "amplitude", "regions", "region", "cnar", "atlas")
# The commands that have a module in ``plots.analyses``, with ``draw_figures``, ``CAPTIONS``, ``REPORT_TABLES`` and
# ``describe_design``.
ANALYSIS_TITLES = {
    "qc": "Sample quality", "simulate": "Simulation", "classify": "Classification", "cluster": "Subtypes",
    "gsea": "Gene sets", "compare": "Comparisons", "survival": "Survival", "scores": "Genomic scores",
    "oncoprint": "Oncoprint",
}  # fmt: skip
CLOSE_UP_COUNT = 3
_FREQUENCY_CAPTION = (
    "Frequency of gains and losses along {}, broad and focal alike, among the tumours measured at each position. Grey "
    "on the axis marks where too few were measured."
)


def cohort_figure(
    name: str, scene: Scene, place: str | None = None, *, cnar: pd.DataFrame | None = None
) -> CaptionedFigure:
    """One of ``COHORT_FIGURES``.

    ``place`` is a chromosome, range, region or gene. By default it is the genome; for ``region`` the strongest
    somatic region, and for ``cnar``, which also needs the gene matrix, that region's chromosome.
    """
    if name in ("amplitude", "regions") and place is not None:
        raise InputError(f"The figure '{name}' is of all regions at once. Leave out `place`.")
    if name not in _list_drawable(scene) and name in ("amplitude", "regions"):
        kind = "region" if name == "amplitude" else "somatic region"
        raise InputError(f"No {kind} was found, so the figure '{name}' would be empty.", parameter="figure")
    carriers = "focal carriers" if scene.scan.counts_focal else "carriers"
    if name == "amplitude":
        return CaptionedFigure(
            draw_amplitude_figure(scene),
            f"Amplitude against the percentage of {carriers}. Each dot is a region, larger if it ranks higher."
            f"{_explain_open_markers(scene.peaks)} A region can stand out by being common, or by being extreme in a "
            "few tumours.",
        )
    if name == "regions":
        return CaptionedFigure(
            draw_calls_figure(scene),
            f"The strongest somatic regions (at most {MAX_REGIONS}) in each tumour. A column is a tumour, coloured "
            f"where it carries the region's change. The percentage of {carriers} is on the right."
            f"{_explain_labels(scene.somatic.head(MAX_REGIONS))}",
        )
    if name == "region":
        return _draw_close_up(scene, place)
    if name == "cnar":
        if cnar is None:
            raise InputError("This figure needs the gene matrix, cnar.tsv, in the result directory.")
        window = scene.resolve_window(place or next(iter([*scene.somatic["chrom"], *scene.genome_window.lengths])))
        return CaptionedFigure(
            draw_cnar_figure(scene, window, cnar),
            f"Copy number by gene (CNAR) along {window.name}. Each gene takes the same width, and each row is a "
            "tumour. A curve is the mean of all tumours, or of a group.",
        )
    window = scene.resolve_window(place)
    if name == "frequency":
        return CaptionedFigure(draw_frequency_figure(scene, window), _FREQUENCY_CAPTION.format(window.name))
    if name == "atlas":
        if not scene.comparison:
            raise InputError("The figure 'atlas' compares the cohort with a TCGA study. Name one with `atlas_study`.")
        caption = f"{_FREQUENCY_CAPTION.format(window.name)} Platform and tumour purity differ between the cohorts too."
        return CaptionedFigure(draw_atlas_figure(scene, scene.comparison, window), caption)
    if name == "significance":
        legend = _explain_peaks(scene.project_peaks(window), by_direction=True)
        caption = f"Recurrent changes along {window.name}: {scene.scan.mirrored.caption}.{legend}"
        return CaptionedFigure(draw_significance_figure(scene, window), caption)
    loh = "" if scene.loh is None else " The green track is the frequency of loss of heterozygosity (LOH)."
    by_group = "" if scene.groups is None else "group and then by "
    peaks = scene.project_peaks(window)
    key = "value at the strongest region" if peaks["somatic"].any() else "mean value"
    return CaptionedFigure(
        draw_genome_figure(scene, window),
        f"Copy number of {format_count(len(scene.samples), 'tumour')} along {window.name}. Above is "
        f"{(scene.scan.line or scene.scan.mirrored).caption}.{_explain_peaks(peaks)}{loh} Below, each row is a "
        f"tumour, sorted by {by_group}its {key}. It shows broad changes too. A pixel has the most extreme value under "
        "it, so narrow events look wider than they are; outside regions, those far below a pixel are not drawn.",
    )


def draw_run_figures(run: StoredResult, scene: Scene) -> dict[str, CaptionedFigure]:
    """The figures of a run by file stem, without those that would be empty."""
    figures = {name: cohort_figure(name, scene) for name in _list_drawable(scene)}
    for rank, region in enumerate(scene.somatic["region"].head(CLOSE_UP_COUNT), 1):
        figures[f"region_{rank}"] = cohort_figure("region", scene, region)
    return figures | (draw_analysis_figures(run, "scores") if "scores" in run.tables else {})


def draw_cohort_comparison(scenes: Mapping[str, Scene]) -> CaptionedFigure:
    """The frequencies of named cohorts of one build, one above the other."""
    genome = next(iter(scenes.values())).genome
    chroms = [chrom for scene in scenes.values() for chrom in scene.genome_window.lengths]
    window = Window.from_chromosomes(genome, chroms)
    figure = draw_cohorts_figure({name: scene.segments for name, scene in scenes.items()}, genome, window)
    return CaptionedFigure(figure, _FREQUENCY_CAPTION.format(window.name))


def draw_sample_figure(scene: Scene, sample: str, place: str | None, *, probes: pd.DataFrame | None) -> CaptionedFigure:
    """The figure ``profile``: one tumour's segments, over its ``probes`` if they are given."""
    window = scene.resolve_window(place)
    figure = profile.draw_profile_figure(scene.segments, sample, scene.genome, probes=probes, window=window)
    return CaptionedFigure(figure, profile.CAPTION)


def draw_analysis_figures(result: StoredResult, command: str) -> dict[str, CaptionedFigure]:
    """The figures of ``command`` from the tables of ``result``; none for a command outside ``ANALYSIS_TITLES``."""
    if command not in ANALYSIS_TITLES:
        return {}
    module = import_analysis(command)
    figures = module.draw_figures(result.tables, result.summary.statistics)
    return {name: CaptionedFigure(figure, module.CAPTIONS[name]) for name, figure in figures.items()}


def import_analysis(command: str) -> ModuleType:
    """The module of one of ``ANALYSIS_TITLES``."""
    return importlib.import_module(f"cnscape.plots.analyses.{command}")


def _list_drawable(scene: Scene) -> list[str]:
    has_data = {
        "genome": True, "significance": len(scene.peaks), "frequency": True,
        "amplitude": scene.peaks["amplitude"].count(), "regions": len(scene.somatic),
    }  # fmt: skip
    return [name for name, count in has_data.items() if count]


def _explain_peaks(peaks: pd.DataFrame, *, by_direction: bool = False) -> str:
    """The sentences on the markers and labels of ``peaks``; ``by_direction`` if each direction has its own labels."""
    if peaks.empty:
        return ""
    text, somatic = f" Dots mark regions.{_explain_open_markers(peaks)}", peaks[peaks["somatic"]]
    if somatic.empty:
        return text
    groups = [group for _, group in somatic.groupby("direction")] if by_direction else [somatic]
    text += " The strongest somatic ones are labelled with their first-ranked gene, which need not be their target."
    return text + _explain_labels(pd.concat(map(select_labelled_peaks, groups)))


def _explain_open_markers(peaks: pd.DataFrame) -> str:
    classes = set(peaks["class"]) - {"somatic"}
    uncertain = " Open coloured dots are uncertain." * ("uncertain" in classes)
    return uncertain + " Open grey dots are flagged as inherited or as artefacts." * bool(classes - {"uncertain"})


def _explain_labels(peaks: pd.DataFrame) -> str:
    brackets = {"(": "Parentheses hold known cancer genes of the region.", "[": "Brackets hold the nearest gene."}
    sentences = [text for bracket, text in brackets.items() if bracket in "".join(peaks["label"])]
    return "".join(f" {sentence}" for sentence in [*sentences, *explain_marks(peaks, symbols=True)])


def _draw_close_up(scene: Scene, place: str | None) -> CaptionedFigure:
    candidates, window = scene.peaks[scene.peaks["region"].str.casefold() == (place or "").strip().casefold()], None
    if candidates.empty:
        overlapping = scene.resolve_window(place, flanked=False).project_intervals(scene.peaks)
        candidates = overlapping.sort_values("somatic", ascending=False, kind="stable")
        window = scene.resolve_window(place) if ":" in (place or "") else None
    if candidates.empty:
        raise InputError(f"No region was found in {place or 'the genome'}. The figure 'genome' shows any locus.")
    region = candidates.iloc[0]
    known = " Known variants are dark where at least 1% of people have them." if scene.known is not None else ""
    return CaptionedFigure(
        draw_region_figure(scene, region, window),
        f"The {region['direction']} at {region['label']} close up. Its carriers are stacked from the narrowest event "
        f"to the widest. Dashed lines are the region's bounds, and its genes are in colour.{known}"
        f"{_explain_labels(candidates.head(1))}",
    )
