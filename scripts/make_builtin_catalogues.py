"""Derive the built-in catalogues, the immune loci and the hg18 genes in lib/cnscape/data.

Run with ``CNSCAPE_DATA`` set to the directory that holds ``reference/`` and ``chains/``.
"""

import os
from pathlib import Path

import pandas as pd

from cnscape.genome.chromosomes import sort_by_position
from cnscape.genome.liftover import Chain, lift_intervals
from cnscape.io.builtin import DATA_DIRECTORY, load_builtin_genome
from cnscape.io.chain import read_chains
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.references.segdups import read_segdups
from cnscape.recurrence.annotation.germline_evidence import COMMON_FREQUENCY

POSITION = ["chrom", "start", "end"]
MAX_LOCUS_GAP_BP = 500_000


def find_immune_loci(genes: pd.DataFrame) -> pd.DataFrame:
    """The largest cluster of each receptor's V, D, J and C segments; orphons lie elsewhere. TRD is inside TRA."""
    segments = genes.assign(locus=genes["gene"].str.extract(r"^(IG[HKL]|TR[ABG])(?:[VDJ]\d|C\d?$|[AGEM]\d?$)"))
    segments = segments.dropna(subset="locus").sort_values(["locus", "chrom", "start"])
    gap_bp = segments["start"] - segments.groupby(["locus", "chrom"])["end"].shift()
    clusters = segments.groupby((~(gap_bp <= MAX_LOCUS_GAP_BP)).cumsum()).agg(
        locus=("locus", "first"),
        chrom=("chrom", "first"),
        start=("start", "min"),
        end=("end", "max"),
        size=("end", "size"),
    )
    return clusters.sort_values("size").drop_duplicates("locus", keep="last").drop(columns="size")


def lift_rows(table: pd.DataFrame, chain: Chain, prefix: str = "") -> pd.DataFrame:
    """The rows whose interval maps at least half of its bases, to at most twice its length, on its own chromosome."""
    columns = [prefix + name for name in POSITION]
    source = table[columns].set_axis(POSITION, axis=1).reset_index(drop=True)
    pieces = lift_intervals(source, chain).sort_values("source_bp", kind="stable").drop_duplicates("row", keep="last")
    pieces = pieces.set_index("row").reindex(source.index)
    length = source["end"] - source["start"]
    is_mapped = (2 * pieces["source_bp"] >= length) & (pieces["end"] - pieces["start"] <= 2 * length)
    is_mapped &= pieces["chrom"] == source["chrom"]
    lifted = table[is_mapped.to_numpy()].copy()
    lifted[columns[1:]] = pieces.loc[is_mapped, ["start", "end"]].to_numpy(int)
    return lifted


def write_builtin(table: pd.DataFrame, build: str, name: str) -> None:
    compression = {"method": "gzip", "mtime": 0} if name.endswith(".gz") else None  # Equal input gives equal bytes.
    ordered = sort_by_position(table, load_builtin_genome(build))
    ordered.to_csv(DATA_DIRECTORY / f"{build}.{name}", sep="\t", index=False, compression=compression)
    print(f"{build}.{name}: {len(table):,} rows")


def main() -> None:
    data, hg19 = Path(os.environ["CNSCAPE_DATA"]), load_builtin_genome("hg19")
    write_builtin(read_genes(data / "reference/hg18.refGene.txt.gz"), "hg18", "genes.tsv.gz")
    variants = read_known_variants(data / "reference/hg19.DGV_GoldStandard_2016.clintad.tsv.gz", hg19)
    tables = {
        "variants.tsv.gz": variants[variants["frequency"] >= COMMON_FREQUENCY].drop(columns="source").round(4),
        "segdups.tsv.gz": read_segdups(data / "reference/hg19.genomicSuperDups.txt.gz", hg19),
        "immune_loci.tsv": find_immune_loci(read_genes(data / "reference/hg19.biomart_export.tsv.gz", hg19)),
    }
    for name, table in tables.items():
        write_builtin(table, "hg19", name)
    for build in ("hg18", "hg38"):
        [chain] = read_chains(data / f"chains/hg19To{build.title()}.over.chain.gz", load_builtin_genome(build))
        for name, table in tables.items():
            lifted = lift_rows(table, chain)
            write_builtin(lift_rows(lifted, chain, "other_") if name.startswith("segdups") else lifted, build, name)


if __name__ == "__main__":
    main()
