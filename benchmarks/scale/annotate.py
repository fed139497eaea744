"""Annotation of 1,000 and 10,000 tumours against a catalogue the size of all DGV."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import TimingRow, get_data_directory, time_command
from benchmarks.speed.annotate import draw_focal_regions
from cnscape.genome.build import Genome
from cnscape.io.cohort import read_cohort
from cnscape.io.seg import write_segments
from cnscape.io.write import write_table
from cnscape.recurrence.calibrated.baseline import remove_baseline

VARIANT_COUNT = 1_000_000


def write_catalogue(genome: Genome, path: Path) -> None:
    """Random variants in DGV's layout, with lists of samples that make it a few hundred megabytes."""
    rng = np.random.default_rng(0)
    chrom = pd.Series(rng.choice(genome.autosomes, VARIANT_COUNT))
    length = np.exp(rng.uniform(np.log(50), np.log(1e6), VARIANT_COUNT)).astype(int)
    start = rng.integers(1, chrom.map(genome.lengths) - length)
    columns = {
        "variantaccession": np.arange(VARIANT_COUNT) + 1000, "chr": chrom, "start": start, "end": start + length,
        "variantsubtype": "loss", "samplesize": 2504, "observedgains": 0,
        "observedlosses": rng.geometric(0.05, VARIANT_COUNT), "samples": ",".join(["HG00096"] * 40),
    }  # fmt: skip
    pd.DataFrame(columns).to_csv(path, sep="\t", index=False)


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    cohort = read_cohort([get_data_directory() / "cohorts/stad150_tcga_snp6_nocnv_hg19.seg.gz"])
    tumours, index = cohort.tumours, pd.factorize(cohort.tumours["sample"])[0]
    write_table(draw_focal_regions(remove_baseline(tumours, cohort.genome), 1000), scratch / "regions.tsv")
    write_catalogue(cohort.genome, scratch / "dgv.txt")
    for tumour_count in (1_000, 10_000):
        copies = (
            tumours.assign(sample=(index + first).astype(str))[index + first < tumour_count]
            for first in range(0, tumour_count, index.max() + 1)
        )
        write_segments(pd.concat(copies, ignore_index=True), scratch / "cohort.seg")
        inputs = [scratch / "regions.tsv", "--cohort", scratch / "cohort.seg", "--known-cnv", scratch / "dgv.txt"]
        cost = time_command("annotate", *inputs, "-o", scratch / "out")
        yield TimingRow("annotate", f"1,000 regions, {tumour_count:,} tumours, a million variants", "command", cost)
