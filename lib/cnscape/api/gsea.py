"""Test gene sets between two groups."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from cnscape.api.matrix_input import load_grouped_matrix, load_loci, validate_parameters
from cnscape.api.output import describe_result, draw_figures
from cnscape.api.reference_input import TableInput
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import validate_choice, validate_range
from cnscape.genes.confounders import find_confounders
from cnscape.genes.loci import MIN_R
from cnscape.genes.parallel import Runner
from cnscape.genes.pathways.gsea import MAX_SIZE, MIN_SIZE, PERMUTATION_COUNT, gsea
from cnscape.genome.build import Genome
from cnscape.io.gene_sets import read_gmt
from cnscape.io.identity import identify_inputs
from cnscape.reporting.gsea import describe_enrichment
from cnscape.results.gsea import EnrichmentParameters, EnrichmentResult
from cnscape.results.metadata import SampleMetadata

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STATISTICS = ("loci", "classic")


def find_enriched_gene_sets(
    matrix: TableInput,
    *,
    metadata: SampleMetadata,
    gene_sets: str | Path | Mapping[str, Collection[str]],
    statistic: str = "loci",
    min_size: int = MIN_SIZE,
    max_size: int = MAX_SIZE,
    permutations: int = PERMUTATION_COUNT,
    build: str | Genome | None = None,
    genes: TableInput | None = None,
    locus_r: float = MIN_R,
    seed: int = 0,
    threads: int = 1,
    progress: Progress | None = None,
) -> EnrichmentResult:
    """Test whether the genes of each set are, together, higher in one of two groups.

    Parameters
    ----------
    matrix, metadata
        Genes by samples, and the definition of the two groups.
    gene_sets
        A GMT file, or the gene names of each set.
    statistic
        ``loci`` counts each locus once; ``classic`` counts every gene.
    min_size, max_size
        Inclusive limits on the number of a set's genes in the matrix.
    permutations
        The number of permutations behind each p-value.
    build, genes, locus_r
        The source of gene positions, and the correlation above which neighbouring genes are one locus.
    """
    parameters = EnrichmentParameters(
        metadata=metadata, locus_r=locus_r, seed=seed, statistic=statistic, min_size=min_size, max_size=max_size,
        permutations=permutations,
    )  # fmt: skip
    validate_parameters(parameters)
    validate_choice("statistic", statistic, STATISTICS)
    validate_range("min_size", min_size, 2)
    validate_range("max_size", max_size, 2)
    validate_range("permutations", permutations, 19, 100_000)
    runner, log = Runner(threads, progress), DiagnosticLog()
    members = gene_sets if isinstance(gene_sets, Mapping) else read_gmt(gene_sets)
    values, groups = load_grouped_matrix(matrix, parameters, log)
    loci, _, _ = load_loci(values, build, genes, locus_r, log, groups.labels)
    enrichment = gsea(
        values, groups.labels, members, loci, classic=statistic == "classic", min_r=locus_r, min_size=min_size,
        max_size=max_size, n_permutations=permutations, rng=np.random.default_rng(seed), runner=runner,
    )  # fmt: skip
    log.add(*enrichment.notes)
    return EnrichmentResult(
        **vars(enrichment), parameters=parameters, diagnostics=log.entries, samples=tuple(values.columns), loci=loci,
        inputs=identify_inputs(matrix=matrix, gene_sets=gene_sets, genes=genes, **metadata.get_inputs()),
        confounders=find_confounders(groups.labels, groups.covariates), groups=tuple(groups.labels.cat.categories),
    )  # fmt: skip


@draw_figures.register(EnrichmentResult)
def _draw_enrichment(result: EnrichmentResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import gsea as plots

    return plots.draw_figures(result.get_tables(), result.get_statistics())


describe_result.register(EnrichmentResult, describe_enrichment)
