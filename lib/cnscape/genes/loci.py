"""Loci: genes that vary as one, and so are one piece of evidence."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import betaincinv

from cnscape.genes.association.features import centre_rows
from cnscape.genome.build import Genome
from cnscape.genome.cytobands import format_band_names

MIN_R = 0.7  # Genes then share about half of their variance.
_ROWS_PER_BLOCK = 512
_MIN_RESIDUAL_NORM = 1e-4


def normalise_rows(values: np.ndarray) -> np.ndarray:
    """Each row at unit length, so that the inner products of centred rows are correlations. A zero row stays zero."""
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), np.finfo(values.dtype).tiny))


def compute_chance_correlation(sample_count: int, probability: float) -> float:
    """The correlation that two independent normal variables exceed with ``probability``."""
    shape = max(sample_count - 2, 1) / 2
    return float(1 - 2 * betaincinv(shape, shape, probability))


class GeneCorrelation:
    """Which genes vary as one, judged by correlation alone.

    The cutoff is ``min_r`` or, with few samples, what one gene of the matrix would reach by chance. Any two genes that
    differ strongly between groups correlate, so with ``labels`` half of the cutoff must also be met within the groups.
    """

    def __init__(self, matrix: pd.DataFrame, *, min_r: float = MIN_R, labels: pd.Series | None = None) -> None:
        values = matrix.to_numpy(float)
        self.unit, self.norms = np.empty(values.shape, np.float32), np.empty(len(values))
        for first in range(0, len(values), _ROWS_PER_BLOCK):
            rows = slice(first, first + _ROWS_PER_BLOCK)
            centred = centre_rows(values[rows])
            self.norms[rows] = np.linalg.norm(centred, axis=1)
            self.unit[rows] = centred / self.norms[rows, None]
        self._cutoff = max(min_r, compute_chance_correlation(matrix.shape[1], 1 / len(matrix)))
        self._within = None
        if labels is not None:
            members = pd.get_dummies(labels[matrix.columns].astype(str)).to_numpy(np.float32)
            residuals = self.unit - (self.unit @ members / members.sum(axis=0)) @ members.T
            has_residual = np.linalg.norm(residuals, axis=1, keepdims=True) > _MIN_RESIDUAL_NORM
            self._within = np.where(has_residual, normalise_rows(residuals), self.unit)

    def __call__(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """``rows`` by ``others``: the correlation where it exceeds the cutoff, else 0."""
        r = self.unit[rows] @ self.unit[others].T
        is_linked = r > self._cutoff
        if self._within is not None:
            columns = np.flatnonzero(is_linked.any(axis=0))
            is_linked[:, columns] &= self._within[rows] @ self._within[others[columns]].T > self._cutoff / 2
        return np.asarray(r * is_linked)


def find_loci(
    matrix: pd.DataFrame,
    genes: pd.DataFrame | None = None,
    *,
    genome: Genome | None = None,
    min_r: float = MIN_R,
    labels: pd.Series | None = None,
) -> pd.Series:
    """Name the locus of each gene.

    With positions, a locus is a run of neighbours in which every pair correlates above ``min_r``; runs are cut
    at their weakest link until that holds. A gene with no position joins the mapped gene that it correlates with most.
    The rest are grouped greedily by ``GeneCorrelation``, starting from the most variable gene.

    Parameters
    ----------
    matrix
        Genes by samples, with no constant row (see ``filter_usable_genes``).
    genes
        ``gene chrom start end`` in genome order, if positions are known.
    genome
        Gives the bands in the names.
    labels
        The group of each sample, where groups are to be compared.

    Returns
    -------
    By gene, a name such as ``7p11.2 (SEC61G–LANCL2)``, or ``EGFR and 3 more`` for a locus with no position.
    """
    correlation = GeneCorrelation(matrix, min_r=min_r, labels=labels)
    names = np.full(len(matrix), "", dtype=object)
    if genes is not None:
        mapped = genes[genes["gene"].isin(matrix.index)].drop_duplicates("gene")
        for _, neighbours in mapped.groupby("chrom", sort=False):
            rows = matrix.index.get_indexer(neighbours["gene"])
            starts = _find_run_starts(correlation.unit[rows], min_r)
            names[rows] = np.repeat(_format_run_names(neighbours, starts, genome), np.diff(starts, append=len(rows)))
        _attach_unmapped_genes(correlation, names)
    symbols = matrix.index.to_numpy(str)
    by_variance = np.lexsort((symbols, -correlation.norms.astype(np.float32)))
    for rows in _cluster_greedily(correlation, by_variance[names[by_variance] == ""]):
        names[rows] = str(symbols[rows[0]]) + (f" and {len(rows) - 1} more" if len(rows) > 1 else "")
    return pd.Series(names, index=matrix.index, name="locus", dtype=str)


def assign_set_loci(rows: np.ndarray, codes: np.ndarray, correlation: GeneCorrelation) -> np.ndarray:
    """Number the independent loci among some genes, given a code for the locus of every gene.

    One broad change is cut into several loci by the smaller changes along it, so loci whose genes correlate are joined.
    """
    joined = (codes[rows, None] == codes[rows]) | (correlation(rows, rows) > 0)
    return np.asarray(connected_components(joined, directed=False)[1])


def _find_run_starts(unit: np.ndarray, min_r: float) -> np.ndarray:
    link = np.append(-1, np.einsum("ij,ij->i", unit[1:], unit[:-1]))  # Of each gene with the one before it.
    runs, starts = list(itertools.pairwise([*np.flatnonzero(link <= min_r).tolist(), len(unit)])), []
    while runs:
        first, stop = runs.pop()
        if stop - first < 3 or _is_one_locus(unit[first:stop], min_r):
            starts.append(first)
        else:
            cut = first + 1 + int(link[first + 1 : stop].argmin())
            runs += [(first, cut), (cut, stop)]
    return np.sort(starts)


def _is_one_locus(unit: np.ndarray, min_r: float) -> bool:
    """Whether every pair of rows correlates above ``min_r``. The likeliest counterexamples are tested first."""
    if unit[0] @ unit[-1] <= min_r:
        return False
    outlier = unit[(unit @ unit[0]).argmin()]
    blocks = (unit[first:][:_ROWS_PER_BLOCK] @ unit[first:].T for first in range(0, len(unit), _ROWS_PER_BLOCK))
    return (unit @ outlier).min() > min_r and all(block.min() > min_r for block in blocks)


def _format_run_names(neighbours: pd.DataFrame, starts: np.ndarray, genome: Genome | None) -> list[str]:
    firsts = neighbours.iloc[starts]
    lasts = neighbours["gene"].iloc[np.append(starts[1:], len(neighbours)) - 1]
    spans = firsts.assign(end=np.maximum.reduceat(neighbours["end"].to_numpy(), starts))
    bands = format_band_names(spans, genome) if genome else [""] * len(spans)
    return [
        f"{band or f'chr{chrom}'} ({first if first == last else f'{first}–{last}'})"
        for band, chrom, first, last in zip(bands, spans["chrom"], firsts["gene"], lasts, strict=True)
    ]


def _attach_unmapped_genes(correlation: GeneCorrelation, names: np.ndarray) -> None:
    mapped, unmapped = np.flatnonzero(names != ""), np.flatnonzero(names == "")
    if not (len(mapped) and len(unmapped)):
        return
    for rows in np.split(unmapped, range(_ROWS_PER_BLOCK, len(unmapped), _ROWS_PER_BLOCK)):
        r = correlation(rows, mapped)
        is_linked = r.any(axis=1)
        names[rows[is_linked]] = names[mapped[r.argmax(axis=1)[is_linked]]]


def _cluster_greedily(correlation: GeneCorrelation, unassigned: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of rows, each led by the first row that is still unassigned."""
    while len(unassigned):
        is_unassigned = np.ones(len(unassigned), bool)
        for index, is_linked in enumerate(correlation(unassigned[:_ROWS_PER_BLOCK], unassigned) > 0):
            if is_unassigned[index]:
                is_linked[index] = True
                yield unassigned[is_linked & is_unassigned]
                is_unassigned &= ~is_linked
        unassigned = unassigned[is_unassigned]
