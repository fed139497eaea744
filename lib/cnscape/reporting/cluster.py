"""The findings and methods text of clustering."""

from cnscape.genes.clustering.consensus import SAMPLE_FRACTION
from cnscape.genes.clustering.structure import MAX_P
from cnscape.profiles.ids import format_count
from cnscape.reporting.confounders import describe_confounders
from cnscape.results.base import Description
from cnscape.results.cluster import ClusterResult

_MAX_LISTED_BROAD, _MAX_LISTED_FOCAL = 4, 3
_PHRASES = {"gain": "gain of {}", "loss": "loss of {}", "amplification": "{} amplified", "deep deletion": "{} deleted"}
_WEAK_SILHOUETTE = 0.25  # Kaufman and Rousseeuw's bound for "no substantial structure".


def describe_clustering(result: ClusterResult) -> Description:
    """The number of clusters, its evidence and what marks each cluster."""
    findings = _describe_clusters(result) if result.k > 1 else [_describe_absence(result)]
    return Description((*findings, *result.notes, *describe_confounders(result.confounders)), _describe_methods(result))


def _describe_absence(result: ClusterResult) -> str:
    if result.notes:
        return "No subtypes (k = 1): the only clear split sets a few outliers apart."
    return (
        f"No subtypes (k = 1): no split into up to {result.choice['k'].max()} clusters is tighter than in "
        f"cohorts without subtypes (p = {result.choice['p'].min():.2g})."
    )


def _describe_clusters(result: ClusterResult) -> list[str]:
    evidence = result.choice.set_index("k").loc[result.k]
    verdict = "tighter" if evidence["p"] <= MAX_P else "as you asked, but they are no tighter"
    findings = [
        f"{result.k} clusters, {verdict} than in cohorts without subtypes (p = {evidence['p']:.2g}).",
        f"The mean silhouette is {evidence['silhouette']:.2f}"
        + (", which is weak: the clusters overlap." if evidence["silhouette"] <= _WEAK_SILHOUETTE else "."),
    ]
    if result.k == result.choice["k"].max():
        findings.append("This is the largest k that was tried, so there may be more clusters, or no natural number.")
    for name, size in result.clusters["cluster"].value_counts().sort_index().items():
        findings.append(f"Cluster {name} has {format_count(size, 'tumour')}: {_describe_cluster(result, name)}.")
    return findings


def _describe_cluster(result: ClusterResult, name: object) -> str:
    """The cluster's most frequent alterations or, if the matrix yields none, the loci where it departs from 0."""
    if result.alterations.empty:
        markers = result.markers[result.markers["cluster"] == name]
        top = markers[markers["mean_inside"].abs() > markers["mean_outside"].abs()].head(_MAX_LISTED_FOCAL)
        return (
            ", ".join(
                f"{row.direction} at {row.locus} (mean {row.mean_inside:.2f} against {row.mean_outside:.2f} elsewhere)"
                for row in top.itertuples()
            )
            or "no locus marks it strongly"
        )
    rows = result.alterations[result.alterations["cluster"] == name]
    is_broad = rows["alteration"].isin(["gain", "loss"])
    phrases = [
        f"{_PHRASES[str(row.alteration)].format(row.locus)} ({row.frequency_inside:.0%} against "
        f"{row.frequency_outside:.0%}{' of the other tumours' if index == 0 else ''})"
        for index, row in enumerate(
            [
                *rows[is_broad].head(_MAX_LISTED_BROAD).itertuples(),
                *rows[~is_broad].head(_MAX_LISTED_FOCAL).itertuples(),
            ]
        )
    ]
    if omitted_count := len(rows) - len(phrases):
        phrases.append(f"and {format_count(omitted_count, 'more alteration')}")
    return ", ".join(phrases) or "no alteration is common among them"


def _describe_methods(result: ClusterResult) -> str:
    parameters, method = result.parameters, result.parameters.method
    algorithm = "k-means" if method.algorithm == "kmeans" else f"hierarchical clustering with {method.linkage} linkage"
    return (
        f"The {result.clustered_gene_count:,} most variable genes were centred, and {len(result.samples):,} tumours "
        f"were grouped by consensus clustering (Monti et al. 2003): {algorithm} on {method.distance.title()} distance, "
        f"over {parameters.resamples:,} resamples of {SAMPLE_FRACTION:.0%} of the tumours, for k from 2 to "
        f"{result.choice['k'].max()}. The gap statistic (Tibshirani et al. 2001) was tested against {parameters.nulls} "
        "cohorts in which each chromosome's profiles were permuted among tumours of similar alteration load, and "
        "against Gaussian cohorts with the same covariance, with a max-T adjustment over k. "
        + (
            f"k was fixed at {parameters.k}."
            if parameters.k
            else f"k is the smallest with p ≤ {MAX_P} and a gap within one SD of the largest, or 1 if there is none."
        )
    )
