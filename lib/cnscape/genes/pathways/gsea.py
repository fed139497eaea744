"""Gene set enrichment between two groups, against permuted labels and against the rest of the genome."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.filtering import encode_two_groups, filter_usable_genes
from cnscape.genes.loci import MIN_R, GeneCorrelation, assign_set_loci
from cnscape.genes.parallel import SERIAL_RUNNER, Runner
from cnscape.genes.pathways.competitive import compute_competitive_p
from cnscape.genes.pathways.enrichment import Enrichment, RunningSums, SignalToNoise
from cnscape.genome.fdr import compute_q_values
from cnscape.profiles.ids import format_ids

PERMUTATION_COUNT = 1000
MIN_SIZE, MAX_SIZE = 5, 500
MIN_GROUP_SIZE = 3
CURVE_COUNT = 6
_PERMUTATIONS_PER_BATCH = 25


@dataclass(frozen=True, eq=False)
class GeneSetResult:
    """The result of ``gsea``.

    Attributes
    ----------
    gene_sets
        ``gene_set nes p q loci size es higher_in leading_loci leading_edge label_p competitive_p``, most
        significant is_first. ``p`` is the larger of the last two.
    ranking
        ``gene score locus``, from the genes highest in the first group to those highest in the second.
    curves
        ``gene_set rank running_sum``: the corners of the running sums of the leading sets.
    """

    gene_sets: pd.DataFrame
    ranking: pd.DataFrame
    curves: pd.DataFrame
    notes: list[str]


def gsea(
    matrix: pd.DataFrame,
    labels: pd.Series,
    gene_sets: Mapping[str, Collection[str]],
    loci: pd.Series,
    *,
    classic: bool = False,
    min_r: float = MIN_R,
    min_size: int = MIN_SIZE,
    max_size: int = MAX_SIZE,
    n_permutations: int = PERMUTATION_COUNT,
    rng: np.random.Generator,
    runner: Runner = SERIAL_RUNNER,
) -> GeneSetResult:
    """Test whether each set's genes gather at one end of the ranking by signal-to-noise.

    Parameters
    ----------
    matrix
        Genes by samples, one sample a patient. NaN is unmeasured.
    labels
        One of two groups for each sample to use. A positive score means higher in the first.
    gene_sets
        Gene names by set; letter case does not matter.
    loci
        Each gene's locus, from ``find_loci``.
    classic
        Count every gene, as Subramanian et al. (2005) do, and not each locus once.
    min_r
        Loci of one set whose genes correlate above this count as one.
    min_size, max_size
        Limits, inclusive, on the number of a set's genes in the matrix.
    """
    matrix, _ = filter_usable_genes(matrix[labels.index])
    is_first, groups = encode_two_groups(labels, matrix.columns, min_size=MIN_GROUP_SIZE)
    members, notes = _match_gene_sets(gene_sets, matrix.index, min_size, min(max_size, len(matrix) - 1))
    if (split_count := math.comb(len(is_first), int(is_first.sum()))) < n_permutations:
        notes.append(f"These samples can be split in only {split_count:,} ways, so no p-value can be very small.")
    loci = loci[matrix.index]
    codes, correlation = pd.factorize(loci)[0], GeneCorrelation(matrix, min_r=min_r, labels=labels)
    set_loci = [assign_set_loci(rows, codes, correlation) for rows in members.values()]
    score_genes = SignalToNoise(matrix.to_numpy(float))
    enrichment = Enrichment(list(members.values()), len(matrix), None if classic else set_loci)

    def score_permutations(batch: np.ndarray) -> list[np.ndarray]:
        return [enrichment.compute_scores(scores) for scores in score_genes(batch)]

    permutations = rng.permuted(np.tile(is_first, (n_permutations, 1)), axis=1)
    batches = np.split(permutations, range(_PERMUTATIONS_PER_BATCH, n_permutations, _PERMUTATIONS_PER_BATCH))
    null = np.concatenate(list(runner.map(score_permutations, batches, "Batches of permutations")))
    [gene_scores] = score_genes(is_first[None])
    es, running_sums = enrichment.compute_scores(gene_scores), enrichment.compute_running_sums(gene_scores)
    nes, label_p, refined_p = _compute_label_p(es, null)
    locus_sizes = [np.ones(len(numbers)) if classic else np.bincount(numbers) for numbers in set_loci]
    competitive_p = compute_competitive_p(gene_scores, list(members.values()), locus_sizes, np.sign(es))
    p = np.maximum(label_p, competitive_p)
    q = np.maximum(compute_q_values(np.maximum(refined_p, competitive_p)), p)
    spans = [slice(start, start + size) for start, size in zip(enrichment.starts, enrichment.sizes, strict=True)]
    leading_edges = [_find_leading_edge(running_sums, span, score) for span, score in zip(spans, es, strict=True)]
    symbols = matrix.index.to_numpy(object)
    table = pd.DataFrame(
        {
            "gene_set": list(members),
            "nes": nes,
            "p": p,
            "q": q,
            "loci": [len(set(locus_numbers)) for locus_numbers in set_loci],
            "size": enrichment.sizes,
            "es": es,
            "higher_in": pd.Series(np.where(es > 0, *groups)).where(es != 0),
            "leading_loci": [
                len(set(locus_numbers[np.isin(rows, edge)]))
                for locus_numbers, rows, edge in zip(set_loci, members.values(), leading_edges, strict=True)
            ],
            "leading_edge": [",".join(symbols[rows]) for rows in leading_edges],
            "label_p": label_p,
            "competitive_p": competitive_p,
        }
    ).iloc[np.lexsort((-np.abs(nes), p, q))]
    curves = [
        _compute_curve(running_sums, spans[row], es[row], len(matrix)).assign(gene_set=name)
        for row, name in table["gene_set"].head(CURVE_COUNT).items()
    ]
    ranking = pd.DataFrame({"gene": symbols, "score": gene_scores, "locus": loci.to_numpy()})
    return GeneSetResult(
        table.reset_index(drop=True),
        ranking.sort_values("score", ascending=False, kind="stable", ignore_index=True),
        pd.concat(curves, ignore_index=True)[["gene_set", "rank", "running_sum"]],
        notes,
    )


def _match_gene_sets(
    gene_sets: Mapping[str, Collection[str]], genes: pd.Index, min_size: int, max_size: int
) -> tuple[dict[str, np.ndarray], list[str]]:
    exact = {gene: row for row, gene in enumerate(genes)}
    case_folded = {gene.upper(): row for gene, row in exact.items()}
    listed = sorted(set().union(*gene_sets.values()))
    rows = {gene: exact.get(gene, case_folded[gene.upper()]) for gene in listed if gene.upper() in case_folded}
    matches = {name: sorted({rows[gene] for gene in gene_sets[name] if gene in rows}) for name in sorted(gene_sets)}
    members = {name: np.array(matches[name]) for name in matches if min_size <= len(matches[name]) <= max_size}
    overlap = (
        f"{len(rows):,} of the sets' {len(listed):,} genes are among the {len(genes):,} usable genes of the matrix"
    )
    if not members:
        raise InputError(
            f"No gene set has from {min_size} to {max_size} genes in the matrix: {overlap}. The sets have names like "
            f"{format_ids(listed)}; the matrix has {format_ids(genes)}. Use the same kind of name in both, or change "
            "`min_size` and `max_size`."
        )
    notes = [f"{overlap}."]
    if skipped := [name for name in matches if name not in members]:
        notes.append(
            f"Left out {len(skipped):,} of {len(matches):,} sets with under {min_size} or over {max_size} genes in the "
            f"matrix ({format_ids(skipped)})."
        )
    return members, notes


def _compute_label_p(es: np.ndarray, null: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """NES, the permutation p-value and its refinement. As in GSEA, a score is compared with null scores of its sign.

    Among many sets, even the smallest p that the permutations allow would not survive adjustment. So where a score
    exceeds all its null scores, q starts from a refined p: see ``_estimate_tail_fraction``.
    """
    nes, p, refined_p = np.zeros_like(es), np.ones_like(es), np.ones_like(es)
    for sign in (1, -1):
        observed, null_scores = sign * es, np.ma.masked_less_equal(sign * null, 0)
        has_sign, exceedance_count = observed > 0, (null_scores.data >= observed).sum(axis=0)
        nes[has_sign] = (es / null_scores.mean(axis=0)).filled(sign)[has_sign]
        p[has_sign] = ((1 + exceedance_count) / (1 + null_scores.count(axis=0)))[has_sign]
        refined_p[has_sign] = np.where(exceedance_count == 0, p * _estimate_tail_fraction(observed, null_scores), p)[
            has_sign
        ]
    return nes, p, refined_p


def _estimate_tail_fraction(es: np.ndarray, null: np.ma.MaskedArray) -> np.ndarray:
    """For each score, the fraction of all sets whose largest null score lies as many SD above their others.

    Scores are bounded by 1, so they are transformed by −log(1 − score) is_first.
    """
    observed, null_scores = (-np.log1p(-np.minimum(scores, 1 - 1e-6)) for scores in (es, null))
    maxima = null_scores.max(axis=0)
    others = np.ma.masked_where(null_scores >= maxima, null_scores)
    null_z = np.sort(((maxima - others.mean(axis=0)) / others.std(axis=0)).compressed())
    z = ((observed - null_scores.mean(axis=0)) / null_scores.std(axis=0)).filled(-np.inf)
    return np.asarray((1 + len(null_z) - np.searchsorted(null_z, z)) / (1 + len(null_z)))


def _find_leading_edge(running_sums: RunningSums, span: slice, es: float) -> np.ndarray:
    genes, ranks = running_sums.genes[span], running_sums.above_counts[span]
    if es > 0:
        return np.asarray(genes[ranks <= ranks[running_sums.peaks[span].argmax()]])
    return genes[ranks >= ranks[running_sums.dips[span].argmin()]][::-1] if es < 0 else genes[:0]


def _compute_curve(running_sums: RunningSums, span: slice, es: float, gene_count: int) -> pd.DataFrame:
    """Two vertices a step, before and after it, between the two ends of the ranking."""
    above, first_indices, tie_counts = np.unique(running_sums.above_counts[span], return_index=True, return_counts=True)
    through, miss_step = running_sums.through_counts[span][first_indices], 1 / (gene_count - tie_counts.sum())
    misses_between = (above[1:] - through[:-1]) * miss_step
    if es > 0:
        after = running_sums.peaks[span][first_indices + tie_counts - 1]
        before = np.append(-above[0] * miss_step, after[:-1] - misses_between)
    else:
        before = running_sums.dips[span][first_indices]
        after = np.append(before[1:] + misses_between, (gene_count - through[-1]) * miss_step)
    sums = np.column_stack([before, after]).ravel() * (es != 0)
    return pd.DataFrame(
        {"rank": [0, *np.column_stack([above, through]).ravel(), gene_count], "running_sum": [0, *sums, 0]}
    )
