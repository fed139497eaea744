"""Write to test-data: the planted genes of the simulated cohort as regions, a tiny run, and mutations.maf."""

from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.cli.main import main
from cnscape.genome.cytobands import format_band_names
from cnscape.io.builtin import builtin_genes
from cnscape.io.cohort import read_cohort
from cnscape.io.write import write_matrix, write_table
from cnscape.profiles.levels import sample_thresholds
from cnscape.recurrence.carriers import find_carriers

TEST_DATA = Path(__file__).resolve().parent.parent / "test-data"
MAF_COLUMNS = (
    "Hugo_Symbol NCBI_Build Chromosome Start_Position End_Position Variant_Classification Variant_Type "
    "Tumor_Sample_Barcode"
)


def write_planted_regions() -> None:
    cohort = read_cohort([TEST_DATA / "cohort.seg"], build="hg19")
    drivers = pd.read_csv(TEST_DATA / "truth.tsv", sep="\t", dtype={"chrom": str}).query("kind == 'driver'")
    planted = drivers.assign(
        start=drivers["start"] - 1, genes=drivers["name"], cytoband=format_band_names(drivers, cohort.genome)
    )[["chrom", "start", "end", "direction", "cytoband", "genes"]]
    regions, calls = find_carriers(planted, cohort.tumours, sample_thresholds(cohort.samples), any_length=True)
    write_table(regions.loc[:, :"genes"], TEST_DATA / "clinical_regions.tsv")
    write_matrix(calls, TEST_DATA / "clinical_calls.tsv", decimals=0)


def write_small_run() -> None:
    with chdir(TEST_DATA):
        options = ["--genes", "galaxy_genes.bed", "--build", "hg19", "--no-report", "-o", "clinical_run"]
        if main(["run", "galaxy_cohort.seg", *options]):
            raise SystemExit(1)
        for name in ("focal.seg", "gene_breakpoints.tsv", "region_genes.tsv", "regions.bed", "samples.tsv"):
            Path("clinical_run", name).unlink()


def write_mutations() -> None:
    """Simulate mutations for the first 48 tumours: TP53 in subtype B, and PTEN in a third of all."""
    rng, genes = np.random.default_rng(0), builtin_genes("hg19").set_index("gene")
    rows = []
    for tumour in pd.read_csv(TEST_DATA / "groups.tsv", sep="\t").head(48).itertuples():
        rates = {"TP53": 0.8 if tumour.group == "B" else 0.1, "PTEN": 0.33, "EGFR": 0.15, "NF1": 0.1}
        effects = {
            gene: rng.choice(["Missense_Mutation", "Missense_Mutation" if gene == "EGFR" else "Nonsense_Mutation"])
            for gene, rate in rates.items()
            if rng.random() < rate
        }
        for gene, effect in (effects | {"TTN": "Silent"}).items():
            position = rng.integers(genes.loc[gene, "start"], genes.loc[gene, "end"]) + 1
            rows.append((gene, "GRCh37", genes.loc[gene, "chrom"], position, position, effect, "SNP", tumour.sample))
    pd.DataFrame(rows, columns=MAF_COLUMNS.split()).to_csv(TEST_DATA / "mutations.maf", sep="\t", index=False)


if __name__ == "__main__":
    write_planted_regions()
    write_small_run()
    write_mutations()
