"""The alterations of each gene in each tumour, and their frequencies by gene and by pathway."""

from collections.abc import Collection
from enum import IntFlag, auto

import numpy as np
import pandas as pd

from cnscape.genes.association.features import KEYS


class Alteration(IntFlag):
    """The state of one gene in one tumour. ``TRUNCATING`` qualifies ``MUTATION``; the last three mark missing data."""

    AMPLIFICATION = auto()
    DEEP_DELETION = auto()
    MUTATION = auto()
    TRUNCATING = auto()
    LOH = auto()
    BIALLELIC = auto()
    NOT_MEASURED = auto()
    NOT_SEQUENCED = auto()
    NO_ALLELES = auto()


ALTERED = "altered"
NOT_PROFILED = Alteration.NOT_MEASURED | Alteration.NOT_SEQUENCED
_ANY_ALTERATION = Alteration.AMPLIFICATION | Alteration.DEEP_DELETION | Alteration.MUTATION
# For each kind of change: the states that make a carrier, and those that remove a tumour from the denominator.
_CHANGES = {
    ALTERED: (_ANY_ALTERATION, NOT_PROFILED),
    "amplification": (Alteration.AMPLIFICATION, Alteration.NOT_MEASURED),
    "deep_deletion": (Alteration.DEEP_DELETION, Alteration.NOT_MEASURED),
    "mutation": (Alteration.MUTATION, Alteration.NOT_SEQUENCED),
    "loh": (Alteration.LOH, Alteration.NO_ALLELES),
    "biallelic": (Alteration.BIALLELIC, NOT_PROFILED),
}
_PATHWAY_ALTERATIONS = {
    "oncogene": Alteration.AMPLIFICATION | Alteration.MUTATION,
    "suppressor": Alteration.DEEP_DELETION | Alteration.MUTATION,
    "unknown": _ANY_ALTERATION,
}
_LEADING_GENE_COUNT = 5


def call_alterations(
    calls: pd.DataFrame,
    *,
    mutations: pd.DataFrame | None = None,
    sequenced: Collection[str] = (),
    loh: pd.DataFrame | None = None,
    oncogenes: Collection[str] = (),
    polyploid: Collection[str] = (),
) -> pd.DataFrame:
    """Combine copy number, LOH and mutations into ``Alteration`` flags, genes by samples.

    Biallelic loss is a deep deletion, or a mutation with loss of the other allele: LOH where alleles are known, else a
    shallow loss. Two mutations do not count, because they may lie on one allele.

    Parameters
    ----------
    calls
        Genes by samples, from −2 to 2; NaN is unmeasured.
    mutations, sequenced
        ``gene sample is_truncating``, and the samples that were sequenced.
    loh
        Like ``calls``: 1 for LOH, 0 for none, NaN where the alleles are unknown.
    oncogenes
        Genes in which a mutation is taken as activating, and so never as one hit of a biallelic loss.
    polyploid
        Samples in which a shallow loss can leave both alleles, as 3 copies of 4 do.
    """
    values = calls.to_numpy()
    flags = np.zeros(values.shape, np.uint16)
    flags[values == 2], flags[values == -2] = Alteration.AMPLIFICATION, Alteration.DEEP_DELETION | Alteration.BIALLELIC
    flags[np.isnan(values)] = Alteration.NOT_MEASURED
    is_allele_lost = (values == -1) & ~calls.columns.isin(polyploid)
    if loh is not None:
        states = loh.reindex_like(calls).to_numpy()
        flags[(states == 1) & (values != -2)] |= Alteration.LOH.value
        flags[np.isnan(states)] |= Alteration.NO_ALLELES.value
        is_allele_lost = np.where(np.isnan(states), is_allele_lost, states == 1)
    if mutations is not None:
        flags[:, ~calls.columns.isin(sequenced)] |= Alteration.NOT_SEQUENCED.value
        mutations = mutations[mutations["gene"].isin(calls.index)]
        rows, columns = calls.index.get_indexer(mutations["gene"]), calls.columns.get_indexer(mutations["sample"])
        is_second_hit = is_allele_lost[rows, columns] & ~mutations["gene"].isin(oncogenes).to_numpy()
        for flag, selection in (
            (Alteration.MUTATION, slice(None)),
            (Alteration.TRUNCATING, mutations["is_truncating"].to_numpy(bool)),
            (Alteration.BIALLELIC, is_second_hit),
        ):
            flags[rows[selection], columns[selection]] |= flag.value
    return pd.DataFrame(flags, calls.index, calls.columns)


def indicate_carriers(flags: pd.DataFrame, change: str) -> pd.DataFrame:
    """Return 1 for the carriers of ``change``, 0 for other tumours, and NaN where it could not have been detected."""
    carrying, missing = _CHANGES[change]
    return ((flags & carrying.value) > 0).astype(np.float32).mask((flags & missing.value) > 0)


def build_alteration_features(flags: pd.DataFrame) -> pd.DataFrame:
    """Return rows like those of ``build_features``: ``altered``, and each kind that has other carriers."""
    flags = flags.sort_index(axis=1)
    parts: dict[str, pd.DataFrame] = {}
    for change in _CHANGES:
        carriers = indicate_carriers(flags, change)
        is_distinct = (carriers == 1).any(axis=1)
        for earlier in parts.values():
            is_distinct &= ((carriers == 1) != (earlier.reindex(flags.index) == 1)).any(axis=1)
        parts[change] = carriers[is_distinct]
    return pd.concat(parts).swaplevel().rename_axis(KEYS)


def count_gene_alterations(flags: pd.DataFrame, *, has_mutations: bool, has_alleles: bool) -> pd.DataFrame:
    """Return ``gene``, and ``_count`` and ``_total`` of each kind of change; NaN for a kind that has no data."""
    columns = {}
    for change in _CHANGES:
        carriers = indicate_carriers(flags, change)
        is_known = {"mutation": has_mutations, "loh": has_alleles}.get(change, True)
        count, total = (carriers == 1).sum(axis=1), carriers.count(axis=1) * is_known
        if change == ALTERED:
            columns["altered_fraction"] = count / total
        columns |= {f"{change}_count": count.astype("Int64").mask(total == 0), f"{change}_total": total}
    return pd.DataFrame(columns).rename_axis("gene").reset_index()


def call_pathways(flags: pd.DataFrame, pathways: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Find the tumours in which a gene of each pathway is altered in the direction of its role.

    A tumour counts if it was sequenced, where mutations are given, and any gene of the pathway was measured in it.

    Parameters
    ----------
    pathways
        ``pathway gene role``, with every gene in ``flags``.

    Returns
    -------
    frequencies
        ``pathway altered_fraction altered_count altered_total gene_count measured_gene_count leading_genes``.
    calls
        ``Alteration`` flags, pathways by samples: the kinds that count, and the reason why a tumour does not.
    """
    rows, calls = [], {}
    for name, members in pathways.drop_duplicates(["pathway", "gene"]).groupby("pathway", sort=False):
        states = flags.loc[members["gene"]].to_numpy()
        hits = states & np.array([_PATHWAY_ALTERATIONS[role] for role in members["role"]], np.uint16)[:, None]
        missing = np.bitwise_and.reduce(states & NOT_PROFILED.value)
        calls[name] = np.bitwise_or.reduce(hits) | missing
        hits = hits[:, missing == 0] > 0
        counts = pd.Series(hits.sum(axis=1), members["gene"]).sort_index().sort_values(ascending=False, kind="stable")
        rows.append(
            {
                "pathway": name, "altered_count": hits.any(axis=0).sum(), "altered_total": hits.shape[1],
                "gene_count": len(members),
                "measured_gene_count": (states & Alteration.NOT_MEASURED.value == 0).any(axis=1).sum(),
                "leading_genes": ",".join(counts.index[counts > 0][:_LEADING_GENE_COUNT]) or None,
            }
        )  # fmt: skip
    frequencies = pd.DataFrame(rows)
    frequencies.insert(1, "altered_fraction", frequencies["altered_count"] / frequencies["altered_total"])
    frequencies = frequencies.sort_values("altered_fraction", ascending=False, kind="stable", ignore_index=True)
    return frequencies, pd.DataFrame(calls, flags.columns).T.loc[frequencies["pathway"]].rename_axis("pathway")


def format_alterations(flags: pd.DataFrame) -> pd.DataFrame:
    """Return the table to write: each cell lists its flags in lower case, separated by commas, or is ``unaltered``."""
    states, codes = np.unique(flags.to_numpy(), return_inverse=True)
    texts = [",".join(str(flag.name).lower() for flag in Alteration(int(state))) or "unaltered" for state in states]
    cells = pd.DataFrame(np.array(texts, object)[codes], flags.index, flags.columns, dtype=object)
    return cells.reset_index(allow_duplicates=True)


def parse_alterations(table: pd.DataFrame) -> pd.DataFrame:
    """Invert ``format_alterations``. An unknown word raises ``KeyError``."""
    codes, texts = pd.factorize(table.iloc[:, 1:].to_numpy(object).ravel(), use_na_sentinel=False)
    names = [set(str(text).upper().replace(" ", "").split(",")) - {"UNALTERED"} for text in texts]
    states = np.array([sum(Alteration[name] for name in cell) for cell in names], np.uint16)
    index = pd.Index(table.iloc[:, 0], dtype=str)
    return pd.DataFrame(states[codes].reshape(len(table), table.shape[1] - 1), index, table.columns[1:])
