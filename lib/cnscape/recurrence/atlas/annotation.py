"""Re-rank annotated regions' genes with the atlas, and list the studies that share each region."""

import numpy as np
import pandas as pd

from cnscape.genome.intervals import overlap_pairs
from cnscape.recurrence.annotation.region_genes import join_names
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.atlas.posterior import MIN_SUPPORT, compute_gene_priors, compute_posteriors
from cnscape.recurrence.calibrated.ranking import compute_length_prior

NO_STUDY = "none"


def annotate_with_atlas(
    regions: pd.DataFrame, region_genes: pd.DataFrame, atlas: Atlas | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Add the atlas to the two tables of ``annotate_regions``.

    Returns
    -------
    regions
        With ``atlas_studies``, and ``genes`` in the new order. Without an ``atlas``, the column is missing values.
    region_genes
        With ``posterior``, by which the coding genes are ranked. It is NaN, and the cohort's order stays, in a region
        where the atlas has no weight.
    """
    if atlas is None:
        missing = pd.array([None] * len(regions), dtype="str")
        return regions.assign(atlas_studies=missing), region_genes.assign(posterior=np.nan)
    ranked = region_genes.assign(region_index=pd.Index(regions["region"]).get_indexer(region_genes["region"]))
    ranked["posterior"] = _compute_region_posteriors(regions, ranked, atlas)
    ranked = ranked.sort_values(["region_index", "posterior", "rank"], ascending=[True, False, True], ignore_index=True)
    ranked["rank"] = ranked.groupby("region_index").cumcount() + 1
    ranked["posterior"] = ranked["posterior"].round(4)
    names = ranked["gene"].where(ranked["distance_bp"] == 0, "[" + ranked["gene"] + "]")
    genes = [text or None for text in join_names(names, ranked.pop("region_index"), len(regions))]
    studies = _list_sharing_studies(regions, atlas)
    return regions.assign(genes=pd.array(genes, dtype="str"), atlas_studies=pd.array(studies, dtype="str")), ranked


def _compute_region_posteriors(regions: pd.DataFrame, ranked: pd.DataFrame, atlas: Atlas) -> np.ndarray:
    is_supported = atlas.weights.compute_support(regions) >= MIN_SUPPORT
    candidates = ranked[is_supported[ranked["region_index"]] & ranked["coding"] & (ranked["distance_bp"] == 0)]
    posteriors = np.full(len(ranked), np.nan)
    for direction, genes in candidates.groupby("direction"):
        priors = compute_gene_priors(atlas, genes, direction)
        cohort_bits = (genes["score"].to_numpy() - compute_length_prior(genes)).clip(min=0)
        for rows in genes.groupby("region_index").indices.values():
            posteriors[genes.index[rows]] = compute_posteriors(cohort_bits[rows], priors[rows], direction)
    return posteriors


def _list_sharing_studies(regions: pd.DataFrame, atlas: Atlas) -> list[str]:
    """For each region, the studies with an overlapping somatic region of its direction, most significant first."""
    somatic = atlas.regions[atlas.regions["is_somatic"]].sort_values("q", kind="stable")
    region_index, row = overlap_pairs(regions, somatic)
    pairs = pd.DataFrame({"region_index": region_index, "study": somatic["study"].to_numpy()[row]})
    pairs = pairs[regions["direction"].to_numpy()[region_index] == somatic["direction"].to_numpy()[row]]
    pairs = pairs.drop_duplicates()
    return [text or NO_STUDY for text in join_names(pairs["study"], pairs["region_index"], len(regions))]
