"""Derive the gene aliases and oncogenic pathways in lib/cnscape/data.

    apt-get download r-bioc-org.hs.eg.db && dpkg -x r-bioc-org.hs.eg.db_*.deb package
    python scripts/make_gene_annotations.py package/usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite \
        $CNSCAPE_DATA/genesets/oncogenic_pathways_sanchez_vega_2018.tsv
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from cnscape.io.builtin import DATA_DIRECTORY, builtin_genes

ROLES = {"OG": "oncogene", "TSG": "suppressor"}
# The pathway table has one withdrawn symbol, which NCBI lists as an alias of three genes.
RENAMED_PATHWAY_GENES = {"NOV": "CCN3"}


def derive_aliases(database: Path, genes: pd.DataFrame) -> pd.DataFrame:
    """Return ``alias gene`` for the built-in genes. An ambiguous alias has one row for each candidate."""
    with closing(sqlite3.connect(database)) as connection:
        names = pd.read_sql("SELECT symbol, alias_symbol AS alias FROM alias JOIN gene_info USING (_id)", connection)
    names = names.drop_duplicates()
    is_builtin = names["symbol"].isin(genes["gene"])
    # Genes that were renamed after the built-in annotation was released, such as H3F3A to H3-3A.
    renamed = names[~is_builtin & names["alias"].isin(genes["gene"]) & ~names["alias"].isin(names["symbol"])]
    renamed = renamed.drop_duplicates("symbol", keep=False).drop_duplicates("alias", keep=False)
    names["gene"] = names["symbol"].where(is_builtin, names["symbol"].map(renamed.set_index("symbol")["alias"]))
    key = names["alias"].str.upper()
    is_other_symbol = key.isin(names["symbol"].str.upper()) & (names["alias"] != names["symbol"])
    names = names.assign(alias=key)[~is_other_symbol & ~key.isin(genes["gene"].str.upper())].dropna()
    is_coding = names["gene"].isin(genes.loc[genes["coding"], "gene"])
    names = names[is_coding | ~is_coding.groupby(names["alias"]).transform("any")]
    return names[["alias", "gene"]].drop_duplicates().sort_values(["alias", "gene"])


def derive_pathways(table: Path, genes: pd.DataFrame) -> pd.DataFrame:
    """Return ``pathway gene role`` with built-in gene symbols."""
    source = pd.read_csv(table, sep="\t")
    pathways = pd.DataFrame(
        {
            "pathway": source["Pathway"].str.replace("_", " "),
            "gene": source["Gene"].replace(RENAMED_PATHWAY_GENES),
            "role": source["OG_TSG"].map(ROLES).fillna("unknown"),
        }
    )
    if unknown := set(pathways["gene"]) - set(genes["gene"]):
        raise SystemExit(f"These pathway genes are not built-in symbols: {sorted(unknown)}")
    return pathways


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path, help="org.Hs.eg.sqlite")
    parser.add_argument("pathways", type=Path, help="table with the columns Pathway, Gene and OG_TSG")
    args = parser.parse_args()
    genes = pd.concat(map(builtin_genes, ("hg19", "hg38")))
    derive_aliases(args.database, genes).to_csv(
        DATA_DIRECTORY / "gene_aliases.tsv.gz", sep="\t", index=False, compression={"method": "gzip", "mtime": 0}
    )
    derive_pathways(args.pathways, genes).to_csv(DATA_DIRECTORY / "oncogenic_pathways.tsv", sep="\t", index=False)


if __name__ == "__main__":
    main()
