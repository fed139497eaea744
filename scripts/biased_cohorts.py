"""Real tumours as a sequencing pipeline without matched normals would report them.

Germline-masked array segments are sampled at markers. Inherited variants, coverage bias and noise are added, and the
markers are segmented again, so that artefacts get the breakpoints that a caller would give them.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter
from scipy.stats import median_abs_deviation

from cnscape.genome.build import Genome
from cnscape.genome.intervals import covered_bp, find_nearest, overlap_pairs
from cnscape.io.builtin import builtin_genes, load_builtin_segdups, load_builtin_variants
from cnscape.profiles.cbs.arcs import MIN_WIDTH, find_best_arc
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.values import summarise_intervals

MIN_T = 5.0
EXOME_MARKER_COUNT = 40_000
UNCATALOGUED_VARIANT_COUNT = 150
BIASED_LOCUS_COUNT = 60


class Pipeline(NamedTuple):
    """``bin_bp`` is None for markers in genes. The other fields are in log2 units, for the median sample."""

    bin_bp: int | None
    noise: float
    wave_amplitude: float
    locus_amplitude: float


def simulate_pipeline(
    arrays: pd.DataFrame, genome: Genome, pipeline: Pipeline, rng: np.random.Generator
) -> pd.DataFrame:
    """The segments that ``pipeline`` would give for the tumours in ``arrays``."""
    genes = builtin_genes(genome.name).query("coding")
    markers = make_markers(genome, genes, pipeline.bin_bp, rng)
    log2 = summarise_intervals(arrays, markers)
    sample_count = log2.shape[1]
    # One factor drives all waves of a sample, as GC bias does. The loci have three, and a mean that no normal cancels.
    waves = np.outer(compute_waves(markers, genome, genes), rng.laplace(0.3, 0.7, sample_count))
    loadings = rng.normal([[0.6], [0], [0]], 0.7, (3, sample_count))
    loci = np.column_stack([draw_locus_bias(markers, genome, rng) for _ in loadings]) @ loadings
    # Autocorrelated noise hypersegments a sample, and one sample in ten has much of it.
    correlation = np.where(rng.random(sample_count) < 0.1, 0.6, 0.1)
    noise = np.column_stack([lfilter([1], [1, -value], rng.normal(size=len(markers))) for value in correlation])
    log2 += (
        draw_inherited_variants(markers, genome, sample_count, rng)
        + pipeline.wave_amplitude * waves
        + pipeline.locus_amplitude * loci
        + pipeline.noise * rng.lognormal(0, 0.3, sample_count) * noise
    )
    tables = [segment_sample(markers, log2[sample].to_numpy()).assign(sample=sample) for sample in log2]
    return pd.concat(tables, ignore_index=True)


def segment_sample(markers: pd.DataFrame, log2: np.ndarray) -> pd.DataFrame:
    """Circular binary segmentation at the fixed threshold ``MIN_T``, which needs no permutations."""
    markers, log2 = markers[~np.isnan(log2)], log2[~np.isnan(log2)]
    min_score = (MIN_T * median_abs_deviation(np.diff(log2), scale="normal")) ** 2 / 2
    pending = [(rows[0], rows[-1] + 1) for rows in markers.groupby("chrom").indices.values()]
    firsts = []
    while pending:
        first, stop = pending.pop()
        sums = np.cumulative_sum(log2[first:stop] - log2[first:stop].mean(), include_initial=True)
        _, i, j = find_best_arc(sums, min_score) if stop - first >= 2 * MIN_WIDTH else (0, 0, 0)
        if i == j:
            firsts.append(first)
        else:
            pending += pairwise(sorted({first, first + i, first + j, stop}))
    firsts.sort()
    counts = np.diff(firsts, append=len(log2))
    ends = markers["end"].to_numpy()[firsts + counts - 1]
    return markers.iloc[firsts].assign(end=ends, n_probes=counts, log2=np.add.reduceat(log2, firsts) / counts)


def make_markers(genome: Genome, genes: pd.DataFrame, bin_bp: int | None, rng: np.random.Generator) -> pd.DataFrame:
    """Autosomal bins of ``bin_bp``, or markers of which each gene has about the same number."""
    if bin_bp is None:
        targets = genes.assign(end=np.minimum(genes["end"], genes["start"] + 60_000))
        return draw_markers(genome, EXOME_MARKER_COUNT, targets=targets, rng=rng)
    starts = {chrom: np.arange(0, genome.lengths[chrom] - bin_bp, bin_bp) for chrom in genome.autosomes}
    bins = [pd.DataFrame({"chrom": chrom, "start": start, "end": start + bin_bp}) for chrom, start in starts.items()]
    return pd.concat(bins, ignore_index=True)


def compute_waves(markers: pd.DataFrame, genome: Genome, genes: pd.DataFrame) -> np.ndarray:
    """Gene density over about 1 Mb stands in for GC content. It rises at telomeres and falls at centromeres."""
    windows = markers.assign(start=markers["start"] - 400_000, end=markers["end"] + 400_000)
    starts = genes.assign(end=genes["start"] + 1)
    density = gaussian_filter1d(np.sqrt(np.bincount(overlap_pairs(windows, starts)[0], minlength=len(markers))), 2)
    telomere_bp = np.minimum(markers["start"], markers["chrom"].map(genome.lengths) - markers["end"]).to_numpy()
    _, centromere_bp = find_nearest(markers, genome.centromeres)
    return (
        (density - np.median(density)) / density.std()
        + 2 * np.exp(-telomere_bp / 2e6)
        - 2 * np.exp(-centromere_bp / 1e6)
    )


def draw_locus_bias(markers: pd.DataFrame, genome: Genome, rng: np.random.Generator) -> np.ndarray:
    """Mappability bias in segmental duplications, and capture bias at random loci of 0.1 to 5 Mb."""
    duplicated = covered_bp(markers, load_builtin_segdups(genome.name)) / (markers["end"] - markers["start"]).to_numpy()
    bias = 4 * duplicated * gaussian_filter1d(rng.normal(size=len(markers)), 8)
    centres = markers.sample(BIASED_LOCUS_COUNT // 3, random_state=rng)
    half_bp = np.exp(rng.uniform(np.log(5e4), np.log(2.5e6), len(centres)))
    locus, marker = overlap_pairs(
        centres.assign(start=centres["start"] - half_bp.astype(int), end=centres["end"] + half_bp.astype(int)), markers
    )
    distance = (markers["start"].to_numpy()[marker] - centres["start"].to_numpy()[locus]) / half_bp[locus]
    np.add.at(bias, marker, rng.laplace(0, 1.2, len(centres))[locus] * np.exp(-(distance**2)))
    return bias


def draw_inherited_variants(
    markers: pd.DataFrame, genome: Genome, sample_count: int, rng: np.random.Generator
) -> np.ndarray:
    """Markers by samples: the log2 change from catalogued variants, and from rarer ones that are in no catalogue."""
    variants = load_builtin_variants(genome.name).sample(frac=0.3, random_state=rng)
    others = markers.sample(UNCATALOGUED_VARIANT_COUNT, random_state=rng)
    others = others.assign(
        end=others["start"] + rng.lognormal(np.log(150_000), 0.8, len(others)).astype(int),
        direction=rng.choice(["gain", "loss"], len(others)),
        frequency=np.exp(rng.uniform(np.log(0.002), np.log(0.08), len(others))),
    )
    variants = pd.concat([variants, others], ignore_index=True)
    variant, marker = overlap_pairs(variants, markers)
    edges = [table[["start", "end"]].to_numpy()[rows] for table, rows in ((variants, variant), (markers, marker))]
    fraction = (np.minimum(*edges)[:, 1] - np.maximum(*edges)[:, 0]) / np.diff(edges[1]).ravel()
    allele_frequency = 1 - np.sqrt(1 - variants["frequency"].to_numpy())
    alleles = rng.binomial(2, allele_frequency[:, None], (len(variants), sample_count))
    copies = np.full((len(markers), sample_count), 2.0)
    signs = np.where(variants["direction"] == "gain", 1, -1)
    np.add.at(copies, marker, (fraction * signs[variant])[:, None] * alleles[variant])
    return np.log2(copies.clip(0.2, 6) / 2)
