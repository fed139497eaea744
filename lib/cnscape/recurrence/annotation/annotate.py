"""Annotate regions with their genes, bands and class."""

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_choice
from cnscape.genome.build import Genome
from cnscape.genome.cytobands import format_band_names
from cnscape.genome.intervals import covered_bp
from cnscape.genome.validation import validate_intervals
from cnscape.profiles.cohort import Cohort, validate_segments
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.platforms import find_panel_samples, list_panel_samples
from cnscape.recurrence.annotation import classifier, coefficients
from cnscape.recurrence.annotation.confounding import find_confounders
from cnscape.recurrence.annotation.events import FocalProfiles
from cnscape.recurrence.annotation.evidence_text import format_confounders, format_evidence
from cnscape.recurrence.annotation.features import compute_features, count_shared_breakpoints
from cnscape.recurrence.annotation.fragile import find_fragile_genes
from cnscape.recurrence.annotation.germline_evidence import GermlineEvidence, compare_with_normals, match_paralogs
from cnscape.recurrence.annotation.region_genes import join_names, rank_genes
from cnscape.recurrence.calibrated.weights import weigh_segments
from cnscape.recurrence.carriers import find_carriers

RULES = {"evidence": classifier.classify_by_evidence, "overlap": classifier.classify_by_overlap}
_LEADING = ["region", "chrom", "start", "end", "direction", "class", "cytoband", "q", "prevalence", "genes"]
_OPTIONAL_TEXT = ("cytoband", "genes", "fragile_gene", "confounder")


def annotate_regions(
    regions: pd.DataFrame,
    focal: pd.DataFrame,
    genome: Genome,
    genes: pd.DataFrame,
    outside: GermlineEvidence | None = None,
    *,
    rule: str = "evidence",
    cohort: Cohort | None = None,
    weighted: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Classify each region as somatic, germline, artefact or uncertain, and rank its genes. No region is dropped.

    Parameters
    ----------
    regions
        ``chrom start end direction``. The columns of ``find_carriers`` and ``peak_start peak_end`` are used if given.
    focal
        The tumours' focal segments, from ``calibrated.baseline.remove_baseline``.
    outside
        Normals and catalogues. ``annotate_recurrent_regions`` supplies the built-in ones.
    rule
        ``evidence`` is the classifier; ``overlap`` is the 50% rule of Freire et al. (2008).
    cohort
        The cohort of ``focal``, for the purity, platform, batch and input file of each sample.
    weighted
        The output of ``weigh_segments`` for ``focal``, if it is at hand.

    Returns
    -------
    The regions and the genes of each, with the columns of ``regions.tsv`` and ``region_genes.tsv``.
    """
    validate_intervals(regions, parameter="regions", columns=["direction"], genome=genome)
    validate_intervals(genes, parameter="genes", columns=["gene", "coding"], genome=genome)
    validate_segments(focal, parameter="focal", genome=genome, focal=True)
    validate_choice("germline_rule", rule, RULES)
    evidence, regions = outside or GermlineEvidence(), regions.reset_index(drop=True)
    if rule == "overlap" and evidence.known is None and evidence.normal_regions is None:
        raise InputError("The overlap rule needs known variants or peaks of normals. Give `known_cnv` or `normals`.")
    samples = cohort.samples if cohort else focal[["sample"]].drop_duplicates()
    panel_samples = list_panel_samples(cohort) if cohort else find_panel_samples(focal, genome)
    thresholds = sample_thresholds(samples)
    if not {"region", "prevalence", "amplitude", "n_carriers"} <= set(regions):
        regions = find_carriers(regions, focal, thresholds, cohort=cohort)[0].assign(**regions)
    # Not masked by panel: a panel that lacks a target is the control for an artefact of that target's capture.
    _, calls = find_carriers(regions, focal, thresholds)

    profiles = FocalProfiles(focal, genome)
    if weighted is None:
        weighted = weigh_segments(focal, genome, panel_samples=panel_samples)
    ranked = rank_genes(regions, genes, weighted)
    runs = profiles.find_events()
    # On a panel, every deletion of a gene starts and ends inside it.
    runs = runs[~profiles.sample_names.isin(panel_samples)[runs["sample"]]]
    ranked["fragile"] = (ranked["direction"] == "loss") & find_fragile_genes(ranked, runs)
    index, is_inside = ranked.pop("region_index"), ranked["distance_bp"] == 0
    confounders = find_confounders(calls, samples, panel_samples)
    regions = regions.assign(
        cytoband=format_band_names(regions, genome),
        genes=join_names(ranked["gene"].where(is_inside, "[" + ranked["gene"] + "]"), index, len(regions)),
        n_genes=np.bincount(index[is_inside], minlength=len(regions)),
        known_cnv_fraction=compute_covered_fraction(regions, evidence.known),
        normal_peak_fraction=compute_covered_fraction(regions, evidence.normal_regions),
        overlap_fraction=compute_covered_fraction(regions, evidence.known, evidence.normal_regions),
        fragile_gene=join_names(ranked["gene"][ranked["fragile"]], index[ranked["fragile"]], len(regions)),
        confounder=format_confounders(confounders),
    )

    features, events = compute_features(regions, profiles, genome, evidence, panel_samples)
    opposite = regions[["region", "n_carriers"]].reindex(features["opposite_index"])
    is_carrier = np.abs(calls.to_numpy()[events["region_index"], events["sample"]]) > 0
    features = features.assign(
        **regions[["direction", "prevalence", "overlap_fraction", "fragile_gene", "confounder"]],
        opposite_region=opposite["region"].array,
        opposite_carriers=opposite["n_carriers"].array,
        carrier_count=regions["n_carriers"],
        shared_count=count_shared_breakpoints(events[is_carrier], len(regions)),
        is_confounded=confounders["is_confounded"],
        is_in_normals=False,
        is_tumour_specific=False,
        copy_r=np.nan,
    )
    if evidence.normals is not None:
        normals = FocalProfiles(evidence.normals, genome)
        features = features.assign(**compare_with_normals(regions, events, profiles, normals))
    if evidence.segdups is not None:
        features = features.assign(**match_paralogs(features, focal, evidence.segdups))
    model = coefficients.WITHOUT_CATALOGUE if evidence.builtin_variants is None else coefficients.WITH_CATALOGUE
    features["somatic_probability"] = classifier.predict_probability(features, model).round(3)
    classes = pd.array(RULES[rule](features), dtype="str")

    annotated = regions.drop(columns="evidence", errors="ignore").assign(
        **{name: regions[name].astype("str").replace("", None) for name in _OPTIONAL_TEXT},
        **{"class": classes},
        somatic_probability=features["somatic_probability"],
        evidence=format_evidence(features, rule, has_catalogue=evidence.known is not None),
    )
    ranked.insert(0, "region", regions["region"].array[index])
    ranked.insert(ranked.columns.get_loc("score"), "class", classes[index])
    leading = [name for name in _LEADING if name in annotated]
    return annotated[[*leading, *annotated.columns.drop(leading)]], ranked


def compute_covered_fraction(regions: pd.DataFrame, *masks: pd.DataFrame | None) -> np.ndarray:
    """The fraction of each region's bases that lie in any of the masks; NaN if all are None."""
    given = [mask[["chrom", "start", "end"]] for mask in masks if mask is not None]
    if not given:
        return np.full(len(regions), np.nan)
    return np.asarray(
        covered_bp(regions, pd.concat(given)) / np.maximum((regions["end"] - regions["start"]).to_numpy(), 1)
    )
