"""Find the subtypes of a cohort in its gene matrix."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cnscape.api.atlas import load_cancer_genes
from cnscape.api.matrix_input import load_loci, load_matrix, validate_parameters
from cnscape.api.metadata import load_covariates, load_tumours
from cnscape.api.output import describe_result, draw_figures, write_files, write_tables
from cnscape.api.reference_input import TableInput
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import validate_range
from cnscape.genes.clustering.alterations import ALTERATION_COLUMNS, find_cluster_alterations, is_copy_number
from cnscape.genes.clustering.blocks import find_chromosome_blocks
from cnscape.genes.clustering.cluster import (
    MAX_K,
    TOP_GENES,
    check_sample_count,
    cluster,
    find_marker_loci,
    infer_blocks,
    select_variable_genes,
)
from cnscape.genes.clustering.consensus import RESAMPLE_COUNT
from cnscape.genes.clustering.partition import Method
from cnscape.genes.clustering.structure import NULL_COUNT
from cnscape.genes.confounders import find_confounders
from cnscape.genes.filtering import drop_sparse_samples, filter_usable_genes
from cnscape.genes.loci import MIN_R
from cnscape.genes.parallel import Runner
from cnscape.genome.build import BUILDS, Genome
from cnscape.io.builtin import builtin_genes
from cnscape.io.identity import identify_inputs
from cnscape.io.write import write_matrix
from cnscape.reporting.cluster import describe_clustering
from cnscape.results.cluster import ClusterParameters, ClusterResult
from cnscape.results.metadata import SampleMetadata

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MIN_MAPPED_FRACTION = 0.5


def cluster_tumours(
    matrix: TableInput,
    *,
    metadata: SampleMetadata | None = None,
    top_genes: int = TOP_GENES,
    min_variance: float = 0,
    algorithm: str = "hierarchical",
    linkage: str = "ward",
    distance: str = "euclidean",
    max_k: int = MAX_K,
    k: int | None = None,
    resamples: int = RESAMPLE_COUNT,
    nulls: int = NULL_COUNT,
    build: str | Genome | None = None,
    genes: TableInput | None = None,
    locus_r: float = MIN_R,
    seed: int = 0,
    threads: int = 1,
    progress: Progress | None = None,
) -> ClusterResult:
    """Cluster the tumours by consensus, and test the number of clusters against null matrices. It can be 1.

    Parameters
    ----------
    matrix, metadata
        Genes by samples, and a clinical table whose columns are tested between the clusters.
    top_genes, min_variance
        Cluster on at most this many genes of greatest variance, among those above ``min_variance``.
    algorithm, linkage, distance
        See ``genes.clustering.partition.Method``.
    max_k, k
        The largest number of clusters to test, and a number to take whatever the test says.
    resamples, nulls
        The numbers of subsamples for the consensus, and of null matrices for the test.
    build, genes, locus_r
        The source of gene positions, and the correlation above which neighbouring genes are one locus. Human
        symbols need neither ``build`` nor ``genes``.
    """
    method, metadata = Method(algorithm, linkage, distance), metadata or SampleMetadata()
    parameters = ClusterParameters(
        metadata=metadata, locus_r=locus_r, seed=seed, method=method, top_genes=top_genes, min_variance=min_variance,
        max_k=max_k, k=k, resamples=resamples, nulls=nulls,
    )  # fmt: skip
    validate_parameters(parameters)
    validate_range("top_genes", top_genes, 1)
    validate_range("min_variance", min_variance, 0)
    validate_range("max_k", max_k, 2, 20)
    validate_range("k", k, 2, 20)
    validate_range("resamples", resamples, 50, 10_000)
    validate_range("nulls", nulls, 19, 10_000)
    runner, log = Runner(threads, progress), DiagnosticLog()
    values, sample_notes = drop_sparse_samples(load_matrix(matrix, log))
    tumours, tumour_notes = load_tumours(metadata, values.columns)
    check_sample_count(len(tumours))
    covariates, clinical_notes = load_covariates(metadata, tumours)
    values, gene_notes = filter_usable_genes(values if len(tumours) == values.shape[1] else values[tumours])
    log.add(*sample_notes, *tumour_notes, *clinical_notes, *gene_notes)
    if genes is None and build is None:
        build = _match_human_build(values.index, log)
    loci, genome, positions = load_loci(values, build, genes, locus_r, log)
    variable = select_variable_genes(values, top_genes=top_genes, min_variance=min_variance)
    log.add(f"Clustering on {len(variable):,} genes of {loci[variable.index].nunique():,} loci.")
    if positions is not None and variable.index.isin(positions["gene"]).mean() >= _MIN_MAPPED_FRACTION:
        blocks = find_chromosome_blocks(values, positions)
    else:
        blocks, positions = infer_blocks(values, loci), None
        log.add("Without gene positions, alterations of one direction that go together count as one. Give `genes`.")
    clustering = cluster(
        variable, blocks=blocks, method=method, max_k=max_k, k=k, n_resamples=resamples, n_nulls=nulls,
        rng=np.random.default_rng(seed), runner=runner,
    )  # fmt: skip
    labels = clustering.clusters.set_index("sample")["cluster"]
    alterations = pd.DataFrame(columns=ALTERATION_COLUMNS)
    if positions is not None and is_copy_number(values, loci):
        genome = genome or Genome("custom", positions.groupby("chrom", sort=False)["end"].max().to_dict())
        alterations = find_cluster_alterations(
            values, labels, positions, genome.list_arms(), load_cancer_genes(None, genome)
        )
    return ClusterResult(
        **vars(clustering), parameters=parameters, diagnostics=log.entries, samples=tuple(values.columns), loci=loci,
        alterations=alterations, inputs=identify_inputs(matrix=matrix, genes=genes, **metadata.get_inputs()),
        confounders=find_confounders("cluster " + labels.astype(str), covariates),
        clustered_gene_count=len(variable), markers=find_marker_loci(values, labels, loci),
    )  # fmt: skip


def _match_human_build(symbols: pd.Index, log: DiagnosticLog) -> str | None:
    """The built-in build whose genes stand in if ``symbols`` are human, since their order is the same in any build."""
    fractions = {name: symbols.isin(builtin_genes(name)["gene"]).mean() for name in BUILDS}
    best = max(fractions, key=fractions.__getitem__)
    if fractions[best] < _MIN_MAPPED_FRACTION:
        return None
    log.add(f"The genes were taken as human and ordered as in {best}. For another species, give `genes`.")
    return best


@write_files.register(ClusterResult)
def _write_clustering(result: ClusterResult, directory: Path) -> None:
    write_tables({stem: table for stem, table in result.get_tables().items() if stem != "consensus"}, directory)
    write_matrix(result.consensus, directory / "consensus.tsv", decimals=3)


@draw_figures.register(ClusterResult)
def _draw_clustering(result: ClusterResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import cluster as plots

    return plots.draw_figures(result.get_tables(), result.get_statistics())


describe_result.register(ClusterResult, describe_clustering)
