"""The atlas's part of the findings and the methods."""

import pandas as pd

from cnscape.genome.loci import format_locus
from cnscape.profiles.ids import format_count, format_ids, format_percentage
from cnscape.recurrence.atlas.annotation import NO_STUDY
from cnscape.recurrence.atlas.comparison import StudyComparison
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.atlas.weights import MIN_WEIGHT
from cnscape.results.base import Description

MAX_DIFFERENCE_Q = 0.05


def describe_weighting(atlas: Atlas) -> str:
    """The methods text on the atlas's part in calling regions."""
    return (
        f"Each peak was weighted by the regions of {_format_atlas(atlas)} in a weighted Benjamini–Hochberg procedure "
        f"(Genovese et al. 2006, Biometrika 93:509), with weights of at least {MIN_WEIGHT}; cohort_q is the unweighted "
        "q. Where the atlas has a region, its evidence also adjusted the bounds."
    )


def describe_atlas_annotation(regions: pd.DataFrame, atlas: Atlas | None) -> Description:
    """The somatic regions that no study shares, and the methods text on gene ranking and on known cancer genes."""
    methods = "Known cancer genes were marked afterwards, and affect no statistic or rank."
    if atlas is None:
        return Description(methods=methods)
    methods = f"Genes were ranked by the cohort's evidence together with that of {_format_atlas(atlas)}. {methods}"
    somatic = regions[regions["class"] == "somatic"]
    if somatic.empty:
        return Description(methods=methods)
    novel = somatic[somatic["atlas_studies"] == NO_STUDY]
    finding = "Somatic regions shared with a TCGA study"
    finding += f" other than {format_ids(atlas.excluded)}" if atlas.excluded else ""
    finding += f": {len(somatic) - len(novel):,} of {len(somatic):,}"
    finding += f"; in none: {format_ids(_format_regions(novel), 6)}." if len(novel) else "."
    return Description((finding,), methods)


def describe_atlas_discoveries(regions: pd.DataFrame) -> tuple[str, ...]:
    """The finding on the called regions that are significant only with the atlas's weights, if there are any."""
    count = int(regions["needs_atlas"].sum())
    finding = (
        f"Significant only with the atlas's prior evidence: {count:,} of {format_count(len(regions), 'region')}. The "
        "cohort alone does not establish these, so they do not count as independent confirmation of TCGA."
    )
    return (finding,) if count else ()


def describe_comparison(comparison: StudyComparison) -> Description:
    """The largest differences from the study, with their limits."""
    tests, study = comparison.tests, f"TCGA {comparison.study} ({comparison.tumour_count:,} tumours)"
    findings = []
    for kind, noun in (("arm", "Arm-level changes"), ("region", "Focal regions")):
        rows = tests[tests["kind"] == kind]
        different = rows[rows["q"] <= MAX_DIFFERENCE_Q]
        names = [
            f"{row.name if kind == 'arm' else format_locus(str(row.chrom), row.start, row.end)} {row.direction} "
            f"({format_percentage(row.frequency)} against {format_percentage(row.atlas_frequency)})"
            for row in different.itertuples()
        ]
        findings.append(
            f"{noun} that differ in frequency from {study} at q ≤ {MAX_DIFFERENCE_Q}: "
            f"{len(different):,} of {len(rows):,}" + (f", led by {format_ids(names)}." if names else ".")
        )
    findings.append(
        "TCGA was measured on SNP 6.0 arrays and called at fixed log2 thresholds. Platform and tumour purity differ "
        "between cohorts too, so a difference need not be biological."
        + " The cohort has tumours of this study, which hides differences."
        * comparison.is_overlapping
    )
    methods = (
        f"Frequencies were compared with {study} by two-sided Fisher's exact tests, with Benjamini–Hochberg q over all "
        "arms, and for focal changes over all loci of the genome. A region was tested at its locus with the most "
        "carriers in both cohorts together."
    )
    return Description(tuple(findings), methods)


def _format_atlas(atlas: Atlas) -> str:
    counts = atlas.tumour_counts.iloc[atlas.study_indices]
    excluded = f"; without {', '.join(atlas.excluded)}" if atlas.excluded else ""
    return f"an atlas of TCGA SNP 6.0 data ({len(counts)} of its studies, {counts.sum():,} tumours{excluded})"


def _format_regions(regions: pd.DataFrame) -> list[str]:
    first_genes = regions["genes"].fillna("").str.split(",").str[0]
    return [f"{name} ({gene})" if gene else name for name, gene in zip(regions["region"], first_genes, strict=True)]
