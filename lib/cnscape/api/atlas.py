"""Select the built-in atlas for a cohort, and compare a cohort with one of its studies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from cnscape.api.reference_input import TableInput
from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError, validate_choice
from cnscape.genome.build import BUILDS, Genome
from cnscape.io.atlas import read_atlas, read_atlas_study, read_site_studies, read_study_sizes
from cnscape.io.builtin import DATA_DIRECTORY
from cnscape.io.references.cancer_genes import read_cancer_genes
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.ids import format_ids
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.atlas.comparison import StudyComparison, compare_frequencies
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.calibrated.baseline import remove_baseline

_BARCODE = re.compile(r"TCGA[-._ ]([0-9A-Z]{2})[-._ ][0-9A-Z]{4}", re.IGNORECASE)
_STUDY_SYNONYMS = {"coad": "coadread", "read": "coadread"}


@dataclass(frozen=True, kw_only=True)
class AtlasOptions:
    """How the built-in atlas of TCGA studies is used.

    Parameters
    ----------
    no_atlas
        Use the cohort's evidence alone.
    atlas_exclude
        Studies to leave out, such as ``"gbm"``, because they share tumours with the cohort. The studies of samples
        that are named by TCGA barcodes are always left out.
    """

    no_atlas: bool = False
    atlas_exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        names = [self.atlas_exclude] if isinstance(self.atlas_exclude, str) else self.atlas_exclude
        object.__setattr__(self, "atlas_exclude", tuple(resolve_study(name, "atlas_exclude") for name in names))
        if self.no_atlas and self.atlas_exclude:
            raise InputError("`atlas_exclude` has no effect with `no_atlas=True`. Give only one of them.")


DEFAULT_ATLAS = AtlasOptions()


def resolve_study(name: str, parameter: str) -> str:
    """The atlas's name of a study, which may be given as ``GBM`` or ``TCGA-GBM``."""
    study = str(name).strip().lower().removeprefix("tcga-")
    study = _STUDY_SYNONYMS.get(study, study)
    validate_choice(parameter, study, read_study_sizes().index)
    return study


def find_barcode_studies(samples: Iterable[str]) -> set[str]:
    """The studies of those ``samples`` whose names contain a TCGA barcode."""
    sites = {match[1].upper() for name in samples if (match := _BARCODE.search(name))}
    return {study for site, study in read_site_studies().items() if site in sites}


def load_atlas(cohort: Cohort, options: AtlasOptions = DEFAULT_ATLAS, *, note: Note = discard_note) -> Atlas | None:
    """The atlas without the cohort's own studies; None if it is off, has no such build, or has no study left."""
    if options.no_atlas:
        return None
    if cohort.genome.name not in BUILDS:
        if options.atlas_exclude:
            raise InputError(f"`atlas_exclude` has no effect, because the atlas covers only {', '.join(BUILDS)}.")
        note(f"The atlas covers only {', '.join(BUILDS)}, so it was not used.")
        return None
    detected = find_barcode_studies(cohort.tumours["sample"].unique())
    if detected:
        note(
            "Sample ids are TCGA barcodes, so these studies were left out of the atlas to avoid circular evidence: "
            f"{', '.join(sorted(detected))}."
        )
    excluded = tuple(sorted(detected.union(options.atlas_exclude)))
    if len(excluded) == len(read_study_sizes()):
        note("Every study is left out, so the atlas was not used.")
        return None
    return replace(read_atlas(cohort.genome.name), excluded=excluded)


def load_cancer_genes(cancer_genes: TableInput | None, genome: Genome) -> pd.DataFrame:
    """``gene direction`` of ``cancer_genes``; by default of the built-in list, which applies to human builds only."""
    if isinstance(cancer_genes, pd.DataFrame):
        if "gene" not in cancer_genes:
            raise InputError("`cancer_genes` needs a column 'gene'.")
        directions = cancer_genes.reindex(columns=["direction"])["direction"].astype(object).fillna("both")
        for direction in directions.unique():
            validate_choice("cancer_genes", direction, [*SIGNS, "both"])
        return pd.concat([cancer_genes[directions.isin([name, "both"])].assign(direction=name) for name in SIGNS])
    table = read_cancer_genes(cancer_genes or DATA_DIRECTORY / "cancer_genes.tsv")
    return table if cancer_genes or genome.name in BUILDS else table.head(0)


def check_cancer_genes(cancer_genes: pd.DataFrame, genes: pd.DataFrame) -> list[str]:
    """A note on the listed genes that the gene models lack, if there are any."""
    listed = cancer_genes["gene"].astype("str").drop_duplicates()
    missing = listed[~listed.str.upper().isin(genes["gene"].str.upper())]
    note = f"{len(missing):,} of the {len(listed):,} `cancer_genes` match no gene model: {format_ids(missing)}."
    return [note] if len(missing) else []


def compare_with_study(
    cohort: Cohort, thresholds: pd.DataFrame, regions: pd.DataFrame, arms: pd.DataFrame, study: str
) -> StudyComparison:
    """Test a cohort's arms and somatic regions against a study of the atlas.

    Parameters
    ----------
    cohort, thresholds, regions, arms
        Those of a result of ``find_recurrent_regions``.
    study
        The study's name, such as ``"gbm"``.
    """
    study, genome = resolve_study(study, "atlas_study"), cohort.genome
    if genome.name not in BUILDS:
        raise InputError(f"`atlas_study` needs one of the builds {', '.join(BUILDS)}, not {genome.name}.")
    focal = cohort.tumours if cohort.is_focal else remove_baseline(cohort.tumours, genome)
    somatic = regions[regions.get("class", pd.Series("somatic", regions.index)) == "somatic"]
    comparison = compare_frequencies(focal, thresholds, somatic, arms, read_atlas_study(study, genome.name), genome)
    return replace(comparison, is_overlapping=study in find_barcode_studies(focal["sample"].unique()))
