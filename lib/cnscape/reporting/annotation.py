"""The findings and the methods paragraph of an annotation."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from cnscape.profiles.ids import format_count, format_ids, format_percentage
from cnscape.recurrence.annotation.classifier import CLASSES
from cnscape.recurrence.annotation.germline_evidence import PARALOG_R, GermlineEvidence
from cnscape.recurrence.carriers import FEW_CARRIERS
from cnscape.results.report import format_q

_SOMATIC_LIMIT = 5
_OTHER_LIMIT = 3
_GENE_LIMIT = 3


def describe_findings(regions: pd.DataFrame, evidence: GermlineEvidence) -> list[str]:
    """The number of regions in each class, the most significant of each, and what was not checked."""
    if regions.empty:
        return ["No region of recurrent change was found."]
    somatic, germline, artefact, uncertain = (regions["class"] == name for name in CLASSES)
    sentences = [
        f"Of {format_count(len(regions), 'region')} of recurrent gain or loss, the evidence marks {somatic.sum():,} as "
        f"somatic, {germline.sum():,} as inherited (germline), {artefact.sum():,} as artefact and "
        f"{uncertain.sum():,} as uncertain."
    ]
    leading = regions[somatic].head(_SOMATIC_LIMIT)
    for label, rows in (
        ("somatic", leading),
        ("uncertain", regions[uncertain].head(_OTHER_LIMIT)),
        ("flagged", regions[germline | artefact].head(_OTHER_LIMIT)),
    ):
        if len(rows):
            sentences.append(
                f"The {label} regions are led by {'; '.join(map(_format_region, rows.to_dict('records')))}."
            )
    if fragile := leading["fragile_gene"].dropna().tolist():
        sentences.append(
            "Large genes at fragile sites are often lost without any advantage to the tumour. Among the leading "
            f"somatic regions, that may hold for {', '.join(fragile)}."
        )
    if few_count := (somatic & regions["n_carriers"].between(1, FEW_CARRIERS)).sum():
        sentences.append(
            f"Three tumours or fewer carry {few_count:,} of the somatic regions; confirm those in another cohort."
        )
    if len(confounded := regions.dropna(subset="confounder")):
        names = [_format_name(region) for region in confounded.to_dict("records")]
        sentences.append(
            f"The carriers of {format_count(len(names), 'region')} are concentrated in one platform, batch or input "
            f"file, so the cause may be technical: {format_ids(names, _OTHER_LIMIT)}. The evidence gives the rates."
        )
    if evidence.known is None:
        sentences.append("The regions were not checked against DGV or UCSC.")
    return sentences


def describe_normal_regions(normal_regions: pd.DataFrame) -> str:
    """The number of peaks in normals, and the fraction that is catalogued."""
    count = f"Scanned like tumours, the normals give {format_count(len(normal_regions), 'peak')}"
    if not normal_regions["known_cnv_fraction"].count():
        return f"{count}."
    return f"{count}, of which {normal_regions['catalogued'].mean():.0%} lie mostly in known variants."


def describe_method(rule: str, evidence: GermlineEvidence, *, has_atlas: bool = False) -> str:
    """The methods paragraph for this rule and evidence. With an atlas, its own paragraph describes the gene ranking."""
    catalogues = None if evidence.known is None else ", ".join(evidence.known["source"].unique())
    has_segdups = evidence.segdups is not None
    if rule == "overlap":
        masks = [f"known variants ({catalogues})"] * bool(catalogues)
        masks += ["peaks found in the normals"] * (evidence.normal_regions is not None)
        text = (
            f"A region was classed as germline if over half of its bases lay in {' or in '.join(masks)}, after "
            "Freire et al. (2008, doi:10.1371/journal.pone.0004076)."
        )
    else:
        features = ["the similarity of carriers' breakpoints and extents", "correlation with other regions"]
        features += [f"overlap with common variants ({catalogues})"] * bool(catalogues)
        features += ["overlap with segmental duplications (UCSC)"] * has_segdups
        features += ["distance to the centromere", "the prevalence of changes under 5 Mb in each direction"]
        features += ["the rate in normal samples"] * (evidence.normals is not None)
        text = (
            "Regions were classified by a logistic regression, fitted on TCGA exomes, genomes and arrays, some with "
            "simulated coverage bias, against the same patients' germline-masked arrays. It used "
            f"{', '.join(features)}, and the enrichment of changes over 1 Mb; its intercept was adapted to the cohort "
            "by expectation maximisation. Regions with a probability of at least min(0.5 + 5 / tumours, 0.65) were "
            "classed as somatic, unless mostly shallow changes were confined to one panel target, or concentrated in "
            "one platform, batch or input file (Fisher's exact test). The others were classed as germline or artefact "
            "if the evidence identified the cause, and otherwise as uncertain."
        )
        if evidence.immune_loci is not None:
            text += " Immunoglobulin and T-cell receptor loci were classed as artefacts."
    if has_segdups:
        text += (
            " A region in a segmental duplication was classed as a paralog artefact if its values followed larger "
            f"changes at the other copy (r ≥ {PARALOG_R})."
        )
    if catalogues is None:
        text += " Regions were not checked against DGV or UCSC."
    return text if has_atlas else f"{text} Genes were ranked by the focal changes over each in the cohort."


def _format_region(region: Mapping[Hashable, Any]) -> str:
    q = region.get("q", float("nan"))
    details = [f"only {format_count(region['n_carriers'], 'tumour')}"] * (0 < region["n_carriers"] <= FEW_CARRIERS)
    details += [] if pd.isna(q) else [f"q {format_q(q)}"]
    if has_broad_carriers := region.get("any_length_prevalence", 0) >= region["prevalence"] + 0.05:
        details.append(f"{format_percentage(region['any_length_prevalence'])} at any length")
    if isinstance(region["fragile_gene"], str):
        details.append("fragile site")
    prevalence = region["prevalence"]
    rate = ", focal" * has_broad_carriers + f" in {prevalence:.{0 if prevalence >= 0.01 else 2}%} of tumours"
    text = _format_name(region) + rate * (prevalence > 0)
    return f"{text} ({', '.join(details)})" if details else text


def _format_name(region: Mapping[Hashable, Any]) -> str:
    band, genes = region["cytoband"], region["genes"]
    name = f"{region['direction']} at {band if isinstance(band, str) else f'chromosome {region["chrom"]}'}"
    # Neighbouring genes share most of their evidence, so the first alone would overstate its certainty.
    if not isinstance(genes, str):
        return name
    names, cancer_genes = genes.split(","), region.get("cancer_genes")
    known = cancer_genes.split(",") if isinstance(cancer_genes, str) else []
    known = [gene for gene in known if gene not in names[:_GENE_LIMIT]]
    including = f", including {format_ids(known, _GENE_LIMIT)}" if known else ""
    return f"{name} ({format_ids(names, _GENE_LIMIT)}{including})"
