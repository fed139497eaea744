"""The data that the figures of one cohort are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.plots.region_text import list_marks
from cnscape.plots.scan_display import ScanDisplay, create_scan_display
from cnscape.plots.style import shorten_label
from cnscape.plots.window import Window, find_window
from cnscape.recurrence.annotation.cancer_genes import format_gene_label
from cnscape.recurrence.atlas.comparison import StudyComparison
from cnscape.recurrence.carriers import FEW_CARRIERS
from cnscape.recurrence.tracks import Track, create_track

# Columns that one method, or an earlier release, does not write.
_OPTIONAL_COLUMNS = [
    "q", "cohort_q", "peak_start", "peak_end", "n_carriers", "any_length_prevalence", "fragile_gene", "needs_atlas",
    "cancer_genes", "atlas_studies", "confounder",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scene:
    """A cohort with its results. All intervals are 0-based and half-open.

    Attributes
    ----------
    segments
        The tumours' segments, with ``call``: 1 for a gain, −1 for a loss, else 0.
    track, threshold
        The scan; or its table, with the entropy below which the published method called regions.
    regions
        Annotated regions, strongest first.
    calls
        Regions by samples, indexed by region.
    genes, known
        Gene models, and a catalogue of inherited variants.
    clinical, groups
        Columns and one label, indexed by sample.
    loh
        ``chrom start end`` with the frequencies of ``style.LOH_SERIES``; None for a cohort without alleles.
    comparison
        The cohort beside a study of the atlas.
    """

    genome: Genome
    segments: pd.DataFrame
    track: Track | pd.DataFrame
    regions: pd.DataFrame
    calls: pd.DataFrame
    threshold: float | None = None
    genes: pd.DataFrame | None = None
    known: pd.DataFrame | None = None
    clinical: pd.DataFrame | None = None
    groups: pd.Series | None = None
    loh: pd.DataFrame | None = None
    comparison: StudyComparison | None = None

    @cached_property
    def scan(self) -> ScanDisplay:
        """The track as it is drawn."""
        track = create_track(self.track, self.threshold) if isinstance(self.track, pd.DataFrame) else self.track
        return create_scan_display(track, self.regions)

    @cached_property
    def samples(self) -> pd.Index:
        """The tumours, sorted by name."""
        return pd.Index(self.segments["sample"].unique()).sort_values()

    @cached_property
    def genome_window(self) -> Window:
        """Every chromosome that has data."""
        return Window.from_chromosomes(self.genome, self.segments["chrom"].unique().tolist())

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """The regions with every optional column, and with the columns below.

        ``gene`` is the first-ranked gene, and ``label`` adds known cancer genes or falls back to the band or the name.
        ``marked_label`` adds the symbols of ``region_text.MARKS``, each of which has a boolean column, as ``somatic``
        does. ``focal_prevalence`` is NaN where the method does not count focal changes apart.
        """
        columns = self.regions.columns.union(_OPTIONAL_COLUMNS, sort=False)
        regions = self.regions.reset_index(drop=True).reindex(columns=columns)
        text = regions[["genes", "cancer_genes", "cytoband", "fragile_gene"]].astype(object).fillna("").astype(str)
        genes = [names.split(",")[0].strip() for names in text["genes"]]
        regions = regions.assign(
            gene=genes,
            label=[
                format_gene_label(shorten_label(gene or band or name, 16), cancer_genes or None)
                for gene, band, name, cancer_genes in zip(
                    genes, text["cytoband"], regions["region"], text["cancer_genes"], strict=True
                )
            ],
            somatic=regions["class"] == "somatic",
            is_fragile=text["fragile_gene"] != "",
            has_few_carriers=regions["n_carriers"] <= FEW_CARRIERS,
            is_confounded=regions["confounder"].notna(),
            needs_atlas=regions["needs_atlas"].eq(True),
            focal_prevalence=regions["prevalence"] if self.scan.counts_focal else np.nan,
            any_length_prevalence=regions["any_length_prevalence" if self.scan.counts_focal else "prevalence"],
        )
        marked = [row["label"] + "".join(mark.symbol for mark in list_marks(row)) for row in regions.to_dict("records")]
        return regions.assign(marked_label=marked)

    @property
    def annotation_names(self) -> list[str]:
        """The names of the clinical columns and of the groups' column."""
        names = [
            *([] if self.clinical is None else self.clinical),
            *([] if self.groups is None else [self.groups.name]),
        ]
        return list(dict.fromkeys(map(str, names)))

    @cached_property
    def somatic(self) -> pd.DataFrame:
        """The peaks of class ``somatic``."""
        return self.peaks[self.peaks["somatic"]]

    def project_peaks(self, window: Window) -> pd.DataFrame:
        """The peaks on the axis of ``window``, with ``summit``: the midpoint of their strongest part."""
        peaks = window.project_intervals(self.peaks)
        middle = (peaks["peak_start"].fillna(peaks["start"]) + peaks["peak_end"].fillna(peaks["end"])) / 2
        summit = middle.to_numpy(float) + peaks["chrom"].map(window.offsets).to_numpy(float)
        return peaks.assign(summit=np.clip(summit, peaks["left"], peaks["right"]))

    def resolve_window(self, place: str | None, *, flanked: bool = True) -> Window:
        """The window for a chromosome, a range, a region's name or a gene symbol; the whole genome for None."""
        if place is None:
            return self.genome_window
        tables = [self.regions.rename(columns={"region": "name"})]
        if self.genes is not None:
            tables.append(self.genes.rename(columns={"gene": "name"}))
        features = pd.concat([table[["name", "chrom", "start", "end"]] for table in tables]).astype({"name": str})
        return find_window(place, self.genome, features, flanked=flanked)
