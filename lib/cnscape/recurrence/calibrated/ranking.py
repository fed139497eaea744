"""The evidence that the cohort's own segments give for each gene."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.genome.intervals import count_shared_bp, overlap_pairs
from cnscape.recurrence.calibrated.weights import LENGTH_PAD_BP, STEPS_PER_BIT

SMALL_GENE_BP = 10_000

type Columns = dict[str, np.ndarray]


class GeneHits(NamedTuple):
    """Each tumour's strongest segment in each gene, as row positions, with its weight for that gene."""

    gene: np.ndarray
    segment: np.ndarray
    weight: np.ndarray


def extract_columns(table: pd.DataFrame) -> Columns:
    """The numeric columns as arrays, for loops in which the overhead of pandas would dominate."""
    return {name: column.to_numpy() for name, column in table.items() if column.dtype.kind in "iuf"}


def find_gene_hits(genes: Columns, weighted: Columns, pairs: tuple[np.ndarray, np.ndarray]) -> GeneHits:
    """The deletions that overlap any part of each gene, given the overlapping ``pairs`` of genes and segments.

    A long gene is hit by chance more often than a single base is, and the weight is reduced accordingly.
    """
    gene, segment = pairs
    tumour, weight = weighted["tumour"][segment], weighted["weight"][segment]
    # Pairs come sorted by gene, then by tumour, since the segments are.
    group = np.cumsum((np.diff(gene, prepend=-1) != 0) | (np.diff(tumour, prepend=-1) != 0)) - 1
    strongest = np.zeros(len(group), np.int64)
    np.maximum.at(strongest, group, weight * len(group) + np.arange(len(group)))
    best = strongest[: group.max(initial=-1) + 1] % max(len(group), 1)
    gene, segment = gene[best], segment[best]
    length = (weighted["end"] - weighted["start"])[segment] + LENGTH_PAD_BP
    ratio = (np.exp2(weight[best] / STEPS_PER_BIT) - 1) * length / (length + (genes["end"] - genes["start"])[gene])
    return GeneHits(gene, segment, np.log2(1 + ratio) * STEPS_PER_BIT)


def compute_gene_scores(pairs: pd.DataFrame, weighted: pd.DataFrame) -> np.ndarray:
    """The evidence in bits for each row of ``chrom start end direction``, from the output of ``weigh_segments``.

    A deletion counts if it overlaps any part of the gene. A gain counts by the fraction of the gene that it covers,
    since a partial copy is seldom functional. Only measured bases count, so that on a gene panel the targets rank
    above their unmeasured neighbours. A prior proportional to gene length adds about one bit per doubling, which
    breaks near ties.
    """
    weighted = weighted.assign(start=weighted["measured_start"], end=weighted["measured_end"])
    scores = np.zeros(len(pairs))
    is_loss = (pairs["direction"] == "loss").to_numpy()
    genes, losses = pairs[is_loss], weighted[weighted["direction"] == "loss"]
    hits = find_gene_hits(extract_columns(genes), extract_columns(losses), overlap_pairs(genes, losses))
    scores[is_loss] = np.bincount(hits.gene, hits.weight, is_loss.sum())
    genes, gains = pairs[~is_loss], weighted[weighted["direction"] == "gain"]
    gene, segment = overlap_pairs(genes, gains)
    fraction = count_shared_bp(genes, gains, gene, segment) / (genes["end"] - genes["start"]).to_numpy()[gene]
    scores[~is_loss] = np.bincount(gene, fraction * gains["weight"].to_numpy()[segment], len(genes))
    return np.asarray(scores / STEPS_PER_BIT + compute_length_prior(pairs) * (scores > 0))


def compute_length_prior(genes: pd.DataFrame) -> np.ndarray:
    """The bits that ``compute_gene_scores`` adds for the length of each gene that has any evidence."""
    return np.asarray(np.log2(1 + (genes["end"] - genes["start"]) / SMALL_GENE_BP))
