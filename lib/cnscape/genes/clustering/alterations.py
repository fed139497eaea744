"""The alterations that the tumours of each cluster have."""

import numpy as np
import pandas as pd

from cnscape.genes.association.features import is_call_matrix
from cnscape.genome.intervals import overlap_pairs
from cnscape.profiles.levels import DEFAULT_CUTOFFS

ALTERATION_COLUMNS = ["cluster", "alteration", "locus", "frequency_inside", "frequency_outside"]
_COMMON_FREQUENCY = 0.5
_MIN_FREQUENCY = 0.2
_MIN_ENRICHMENT = 2
_MIN_ARM_SPAN = 0.5
_MIN_WHOLE_CHROMOSOME_FRACTION = 0.75
_MIN_PEAK_FRACTION = 0.9
_MAX_PEAK_NAMES = 3
_MAX_PEAK_GAP_BP = 3_000_000


def is_copy_number(matrix: pd.DataFrame, loci: pd.Series) -> bool:
    """Whether ``matrix`` holds calls, or log2 ratios: centred on 0 and, unlike expression, shared by neighbours."""
    is_centred = abs(np.nanmedian(matrix.iloc[:: 1 + len(matrix) // 1000])) < DEFAULT_CUTOFFS.shallow_log2
    return bool(is_centred and loci.nunique() <= len(loci) / 2) or is_call_matrix(matrix)


def find_cluster_alterations(
    matrix: pd.DataFrame, clusters: pd.Series, genes: pd.DataFrame, arms: pd.DataFrame, cancer_genes: pd.DataFrame
) -> pd.DataFrame:
    """The gains and losses of arms, amplifications and deep deletions that characterise each cluster.

    An alteration is listed if half of the cluster has it, or a fifth and twice the fraction of the other tumours.

    Parameters
    ----------
    matrix, clusters
        Log2 ratios or calls as genes by samples, and the cluster of each sample.
    genes, arms
        ``gene chrom start end coding`` in genome order, and ``arm chrom start end``.
    cancer_genes
        ``gene direction``: the preferred names for a focal peak.

    Returns
    -------
    ``ALTERATION_COLUMNS``, the most frequent first. ``alteration`` is ``gain``, ``loss``, ``amplification`` or
    ``deep deletion``, and ``locus`` a chromosome, an arm or the genes of a peak.
    """
    cutoffs = DEFAULT_CUTOFFS
    shallow, high, deep = cutoffs.shallow_log2, cutoffs.high_gain_log2, cutoffs.deep_loss_log2
    shallow, high, deep = (0.5, 2, -2) if is_call_matrix(matrix) else (shallow, high, deep)
    members = pd.get_dummies(clusters[matrix.columns])
    min_carrier_count = _MIN_FREQUENCY * members.sum().min() / 2  # Skips genes that no cluster can list.
    medians, chroms = _compute_arm_medians(matrix, genes, arms)
    mapped = genes.drop_duplicates("gene").set_index("gene")
    mapped = mapped[mapped.index.isin(matrix.index)]
    tables = [
        _select_arms(carriers, medians.notna(), chroms, members).assign(alteration=name)
        for name, carriers in (("gain", medians >= shallow), ("loss", medians <= -shallow))
    ]
    for name, direction, carriers in (
        ("amplification", "gain", matrix >= high),
        ("deep deletion", "loss", matrix <= deep),
    ):
        rows = carriers.index[np.count_nonzero(carriers, axis=1) >= min_carrier_count].intersection(mapped.index)
        frequencies = _compute_frequencies(carriers.loc[rows], matrix.loc[rows].notna(), members)
        is_known = mapped.index.isin(cancer_genes.loc[cancer_genes["direction"] == direction, "gene"])
        candidates = frequencies[_is_characteristic(frequencies)].join(mapped.assign(is_known=is_known), on="locus")
        tables.append(_select_peak_genes(candidates).assign(alteration=name))
    table = pd.concat(tables)[ALTERATION_COLUMNS]
    return table.sort_values(["cluster", "frequency_inside"], ascending=[True, False], kind="stable", ignore_index=True)


def _compute_arm_medians(
    matrix: pd.DataFrame, genes: pd.DataFrame, arms: pd.DataFrame
) -> tuple[pd.DataFrame, pd.Series]:
    """Arms by samples, and each arm's chromosome, for the arms that the genes of ``matrix`` span."""
    gene_index, arm_index = overlap_pairs(genes, arms)
    medians = {}
    for arm, arm_genes in genes.iloc[gene_index].groupby(arms["arm"].to_numpy()[arm_index], sort=False):
        measured = arm_genes[matrix.index.get_indexer(arm_genes["gene"]) >= 0]
        if len(measured) > 2 and np.ptp(measured["start"]) >= _MIN_ARM_SPAN * np.ptp(arm_genes["start"]):
            # NaN sorts last. DataFrame.median takes ten times as long on such short columns.
            ordered = np.sort(matrix.loc[measured["gene"].iloc[:: 1 + len(measured) // 100]].to_numpy(), axis=0)
            counts = np.count_nonzero(~np.isnan(ordered), axis=0)
            medians[arm] = np.take_along_axis(ordered, np.array([counts - 1, counts]) // 2, axis=0).mean(axis=0)
    table = pd.DataFrame(medians, index=matrix.columns, dtype=float).T
    return table, arms.set_index("arm")["chrom"].reindex(table.index)


def _compute_frequencies(carriers: pd.DataFrame, is_measured: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    """``locus cluster frequency_inside frequency_outside``, among the measured samples."""
    index = pd.MultiIndex.from_product([carriers.index, members.columns], names=["locus", "cluster"])
    columns = {}
    for name, side in (("frequency_inside", members), ("frequency_outside", ~members)):
        counts, totals = (table.to_numpy(np.float32) @ side.to_numpy(np.float32) for table in (carriers, is_measured))
        columns[name] = np.divide(counts, totals, out=np.full(counts.shape, np.nan), where=totals > 0).ravel()
    return pd.DataFrame(columns, index).reset_index()


def _is_characteristic(frequencies: pd.DataFrame) -> pd.Series:
    inside, outside = frequencies["frequency_inside"], frequencies["frequency_outside"].fillna(0)
    return (inside >= _COMMON_FREQUENCY) | ((inside >= _MIN_FREQUENCY) & (inside >= _MIN_ENRICHMENT * outside))


def _select_arms(
    carriers: pd.DataFrame, is_measured: pd.DataFrame, chroms: pd.Series, members: pd.DataFrame
) -> pd.DataFrame:
    """The characteristic arms; a chromosome replaces its two arms where they are mostly altered together."""
    by_arm = _compute_frequencies(carriers, is_measured, members)
    by_arm["chrom"] = by_arm["locus"].map(chroms)
    paired = chroms[chroms.duplicated(keep=False)]
    whole = _compute_frequencies(carriers.groupby(paired).all(), is_measured.groupby(paired).all(), members)
    keys = pd.MultiIndex.from_frame(whole[["locus", "cluster"]])
    highest = by_arm.groupby(["chrom", "cluster"])["frequency_inside"].max().reindex(keys).to_numpy()
    is_whole = _is_characteristic(whole) & (whole["frequency_inside"] >= _MIN_WHOLE_CHROMOSOME_FRACTION * highest)
    is_replaced = pd.MultiIndex.from_frame(by_arm[["chrom", "cluster"]]).isin(keys[is_whole])
    return pd.concat([whole[is_whole], by_arm[_is_characteristic(by_arm) & ~is_replaced]])


def _select_peak_genes(candidates: pd.DataFrame) -> pd.DataFrame:
    """One row for each run of neighbours, named by its cancer genes near the top frequency, else by its top gene."""
    candidates = candidates.sort_values(["cluster", "chrom", "start"], ignore_index=True)
    peaks = (candidates.groupby(["cluster", "chrom"])["start"].diff().fillna(np.inf) > _MAX_PEAK_GAP_BP).cumsum()
    frequencies = candidates["frequency_inside"]
    top = candidates.assign(peak=peaks)[frequencies >= _MIN_PEAK_FRACTION * frequencies.groupby(peaks).transform("max")]
    names = top[top["is_known"]].groupby("peak").head(_MAX_PEAK_NAMES).groupby("peak")["locus"].agg("/".join)
    best = top.sort_values(["is_known", "coding", "frequency_inside"], ascending=False, kind="stable")
    best = best.drop_duplicates("peak")
    return best.assign(locus=best["peak"].map(names).fillna(best["locus"]))
