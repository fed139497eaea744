"""Real and simulated gene matrices for the studies of `classify`, `cluster` and `gsea`."""

import functools
import itertools
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.harness import get_data_directory
from cnscape.genes.filtering import filter_usable_genes
from cnscape.genes.groups import assign_survival_groups
from cnscape.genes.loci import find_loci
from cnscape.genes.projection import project
from cnscape.genome.build import Genome
from cnscape.io.builtin import builtin_genes
from cnscape.io.cohort import read_cohort
from cnscape.io.gene_sets import read_gmt
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.outcome import read_outcome
from cnscape.io.references.gene_models import read_genes

COHORTS = {
    "gbm": ("gbm_tcga_agilent244a_hms_hg18.seg.gz", "hg18"),
    "gbm84": ("gbm_tcga_agilent244a_mskcc84_hg18.seg.gz", "hg18"),
    "ov": ("ov_tcga_snp6_nocnv_hg19_with_normals.seg.gz", "hg19"),
}
_SURVIVAL = pd.CategoricalDtype(["short", "long"], ordered=True)
KEGG = "genesets/c2.cp.kegg.v7.0.symbols.gmt"


@functools.cache
def load_genes(build: str) -> pd.DataFrame:
    return (
        read_genes(get_data_directory() / "reference/hg18.refGene.txt.gz") if build == "hg18" else builtin_genes(build)
    )


@functools.cache
def load_real_matrix(cohort: str) -> pd.DataFrame:
    """The paper's projection of one of ``COHORTS``, rounded as `project` writes it."""
    file, build = COHORTS[cohort]
    tumours = read_cohort([get_data_directory() / "cohorts" / file], build=build).tumours
    return project(tumours, load_genes(build)).astype(float).round(4).dropna(how="all")


def load_outcomes(cohort: str, samples: pd.Index) -> pd.DataFrame:
    """``days event`` by sample."""
    return read_outcome(read_clinical(get_data_directory() / f"clinical/tcga_cdr_{cohort[:3]}.tsv", samples)).table


def label_by_survival(cohort: str, matrix: pd.DataFrame, short_days: float, long_days: float) -> pd.Series:
    labels, _ = assign_survival_groups(
        load_outcomes(cohort, matrix.columns), short_days=short_days, long_days=long_days
    )
    return labels.dropna().astype(_SURVIVAL)


def label_extremes(cohort: str, matrix: pd.DataFrame, group_size: int) -> pd.Series:
    """The patients who died soonest, and those who lived longest."""
    outcome = load_outcomes(cohort, matrix.columns)
    shortest = outcome.loc[outcome["event"].astype(bool), "days"].nsmallest(group_size).index
    labels = dict.fromkeys(shortest, "short") | dict.fromkeys(outcome["days"].nlargest(group_size).index, "long")
    return pd.Series(labels, dtype=_SURVIVAL).sort_index()


def filter_with_loci(cohort: str, matrix: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The usable genes, and their loci by position."""
    matrix, _ = filter_usable_genes(matrix)
    return matrix, find_loci(matrix, load_genes(COHORTS[cohort][1]))


def recombine_chromosomes(
    matrix: pd.DataFrame, build: str, sample_count: int, rng: np.random.Generator
) -> pd.DataFrame:
    """New tumours that take each chromosome from another real one: real correlations, and no subtypes across them."""
    chroms = load_genes(build).set_index("gene")["chrom"][matrix.index]
    names = [f"S{number:04}" for number in range(sample_count)]
    donors = np.resize(np.arange(matrix.shape[1]), max(sample_count, matrix.shape[1]))
    parts = matrix.groupby(chroms, sort=False)
    return pd.concat(part.iloc[:, rng.permutation(donors)[:sample_count]].set_axis(names, axis=1) for _, part in parts)


def rotate_tumours(segments: pd.DataFrame, genome: Genome, rng: np.random.Generator) -> pd.DataFrame:
    """Each tumour's autosomal segments, shifted cyclically along the genome by a random offset: no shared loci."""
    lengths = pd.Series(genome.lengths)[genome.autosomes]
    offsets, total = lengths.cumsum() - lengths, lengths.sum()
    segments = segments[segments["chrom"].isin(lengths.index)]
    codes, names = pd.factorize(segments["sample"])
    shifts = segments["chrom"].astype(str).map(offsets).to_numpy() + rng.integers(total, size=len(names))[codes]
    start, end = segments["start"].to_numpy() + shifts, segments["end"].to_numpy() + shifts
    pieces = []
    for cycle, chrom in itertools.product((0, total), lengths.index):
        clipped = {
            name: (positions - cycle - offsets[chrom]).clip(0, lengths[chrom])
            for name, positions in (("start", start), ("end", end))
        }
        pieces.append(segments[["sample", "log2"]].assign(chrom=chrom, **clipped)[clipped["start"] < clipped["end"]])
    return pd.concat(pieces, ignore_index=True)


def load_kegg_sets() -> dict[str, list[str]]:
    return read_gmt(get_data_directory() / KEGG)


def label_matrix(values: np.ndarray) -> pd.DataFrame:
    """Name the rows G00000… and the columns S0000…, which sort in their order."""
    genes = pd.Index([f"G{row:05}" for row in range(len(values))], name="gene")
    return pd.DataFrame(values, genes, [f"S{column:04}" for column in range(values.shape[1])])


def simulate_blocks(
    rng: np.random.Generator, sample_count: int, block_count: int = 10, width: int = 20, r: float = 0.8
) -> np.ndarray:
    """Normal values; the genes of a block correlate at ``r``."""
    shared = np.repeat(rng.normal(size=(block_count, sample_count)), width, axis=0)
    return np.sqrt(r) * shared + np.sqrt(1 - r) * rng.normal(size=shared.shape)


def simulate_autoregressive(
    rng: np.random.Generator, sample_count: int, n_genes: int = 200, r: float = 0.95
) -> np.ndarray:
    """Normal values; each gene correlates at ``r`` with the one before it."""
    values = rng.normal(size=(n_genes, sample_count))
    for row in range(1, n_genes):
        values[row] = r * values[row - 1] + np.sqrt(1 - r**2) * values[row]
    return values


def simulate_independent_events(rng: np.random.Generator, sample_count: int, gene_noise: float = 0.03) -> np.ndarray:
    """Copy number with no subtypes: 20 broad changes and 3 amplicons that strike independently, at varied purity."""
    broad = (rng.random((20, sample_count)) < rng.uniform(0.05, 0.6, (20, 1))) * rng.choice([-0.6, 0.45], (20, 1))
    amplicons = (rng.random((3, sample_count)) < 0.2) * rng.uniform(1.5, 4, (3, sample_count))
    segments = np.vstack([broad, amplicons]) * rng.uniform(0.4, 1, sample_count) + rng.normal(
        0, 0.05, (23, sample_count)
    )
    values = np.repeat(segments, [15] * 20 + [5] * 3, axis=0)
    return values + rng.normal(0, gene_noise, values.shape)


def simulate_heavy_tails(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    return np.repeat(rng.standard_t(3, (10, sample_count)), 20, axis=0) + rng.normal(0, 0.3, (200, sample_count))


def plant_groups(values: np.ndarray, k: int, shift: float, width: int = 30) -> np.ndarray:
    """Sample i joins group i mod k, and each group gets ``width`` genes of its own raised by ``shift``."""
    rows, columns = np.indices(values.shape)
    return values + shift * (rows // width == columns % k)


ONE_GROUP: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "ten blocks, r = 0.8": simulate_blocks,
    "one block, r = 0.8": functools.partial(simulate_blocks, block_count=1, width=200),
    "neighbours, r = 0.95": simulate_autoregressive,
    "heavy-tailed blocks": simulate_heavy_tails,
    "independent gains and losses": simulate_independent_events,
    "the same, with noisy genes": functools.partial(simulate_independent_events, gene_noise=0.2),
}
