"""Mark known cancer genes in finished tables. Nothing else reads the list, so it changes no statistic."""

import pandas as pd

from cnscape.recurrence.annotation.region_genes import join_names

_MAX_LABEL_GENES = 2


def mark_cancer_genes(
    regions: pd.DataFrame, region_genes: pd.DataFrame, cancer_genes: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Add ``cancer_genes`` to ``regions``, in rank order, and ``cancer_gene`` to ``region_genes``.

    Parameters
    ----------
    cancer_genes
        ``gene direction``. A gene is marked only in regions of its direction; letter case is ignored.
    """
    known, genes = (
        pd.MultiIndex.from_arrays([table["gene"].astype("str").str.upper(), table["direction"]])
        for table in (cancer_genes, region_genes)
    )
    is_known = genes.isin(known)
    inside = region_genes[is_known & (region_genes["distance_bp"] == 0)]
    names = join_names(inside["gene"], pd.Index(regions["region"]).get_indexer(inside["region"]), len(regions))
    column = pd.array([text or None for text in names], dtype="str")
    return regions.assign(cancer_genes=column), region_genes.assign(cancer_gene=is_known)


def format_gene_label(first_gene: str, cancer_genes: object) -> str:
    """The first-ranked gene, and in parentheses the other names in ``cancer_genes``, a cell of ``regions.tsv``."""
    others = [name for name in cancer_genes.split(",") if name != first_gene] if isinstance(cancer_genes, str) else []
    return f"{first_gene} ({', '.join(others[:_MAX_LABEL_GENES])})" if others else first_gene
