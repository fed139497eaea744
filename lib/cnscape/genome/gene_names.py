"""Match gene names to symbols, across letter case and aliases, and name regions by a gene."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

type GeneAliases = Mapping[str, Sequence[str]]


def match_gene_names(names: Iterable[str], symbols: Iterable[str], aliases: GeneAliases) -> dict[str, list[str]]:
    """Return the ``symbols`` that each name can refer to: none, one, or several if the name is ambiguous.

    An exact match wins over one in another letter case, and that over an alias. The symbols may themselves be
    outdated: KMT2A matches MLL in an old annotation, as MLL matches KMT2A in a current one.

    Parameters
    ----------
    aliases
        The current symbols of each alias, which is in upper case.
    """
    exact = dict.fromkeys(symbols)
    by_key: dict[str, list[str]] = {}
    by_current_key: dict[str, list[str]] = {}
    for symbol in exact:
        by_key.setdefault(symbol.upper(), []).append(symbol)
        current = aliases.get(symbol.upper(), [symbol])
        if len(current) == 1:
            by_current_key.setdefault(current[0].upper(), []).append(symbol)

    def match_name(name: str) -> list[str]:
        if name in exact:
            return [name]
        keys = [symbol.upper() for symbol in aliases.get(name.upper(), [name])]
        candidates = [symbol for key in keys for symbol in by_key.get(key) or by_current_key.get(key, [])]
        return by_key.get(name.upper(), candidates)

    return {name: match_name(name) for name in names}


def get_leading_genes(regions: pd.DataFrame) -> pd.Series:
    """Return each region's first known cancer gene, else its first gene; NaN if it has neither."""
    names = regions.reindex(columns=["cancer_genes", "genes"]).astype("str").replace("", None)
    return names["cancer_genes"].fillna(names["genes"]).str.replace(",.*", "", regex=True)
