"""Annotation, the readers of references, and ``reference``."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bioframe
import numpy as np
import pandas as pd

from benchmarks.harness import TEST_DATA, TimingRow, get_data_directory, time_call, time_command
from cnscape.api.annotation import load_catalogues
from cnscape.genome.intervals import overlap_pairs
from cnscape.io.cohort import read_cohort
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.write import write_table
from cnscape.recurrence.annotation.annotate import annotate_regions
from cnscape.recurrence.calibrated.baseline import remove_baseline

TEST_COHORT = TEST_DATA / "cohort.seg"


def draw_focal_regions(focal: pd.DataFrame, region_count: int) -> pd.DataFrame:
    """Short changes drawn from a cohort, which lie where its regions would."""
    short = focal[(focal["end"] - focal["start"] < 3_000_000) & (focal["log2"].abs() > 0.3)]
    drawn = short.sample(region_count, random_state=0, ignore_index=True)
    directions = np.where(drawn["log2"] > 0, "gain", "loss")
    return drawn[["chrom", "start", "end"]].assign(
        region=[f"r{index}" for index in range(region_count)], direction=directions
    )


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    cohort_file = get_data_directory() / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz"
    gene_file = get_data_directory() / "reference/hg18.refGene.txt.gz"
    dgv_file = get_data_directory() / "reference/hg18.DGV_variation.v10.nov2010.txt.gz"
    cohort, small = read_cohort([cohort_file]), read_cohort([TEST_COHORT])
    genome, focal = cohort.genome, remove_baseline(cohort.tumours, cohort.genome)
    genes, known, regions = (
        read_genes(gene_file, genome),
        read_known_variants(dgv_file, genome),
        draw_focal_regions(focal, 1000),
    )

    size = "1,000 regions, 258 tumours, DGV of 2010"
    annotate = partial(annotate_regions, regions, focal, genome, genes, load_catalogues(genome, known))
    yield TimingRow("annotate", size, "library", time_call(annotate))
    write_table(regions, scratch / "large.tsv")
    references = ["--genes", gene_file, "--known-cnv", dgv_file]
    cost = time_command(
        "annotate", scratch / "large.tsv", "--cohort", cohort_file, *references, "-o", scratch / "large"
    )
    yield TimingRow("annotate", size, "command", cost)
    write_table(draw_focal_regions(remove_baseline(small.tumours, small.genome), 10), scratch / "small.tsv")
    cost = time_command("annotate", scratch / "small.tsv", "--cohort", TEST_COHORT, "-o", scratch / "small")
    yield TimingRow("annotate", "10 regions, 60 tumours", "command", cost)

    plain = [table[["chrom", "start", "end"]].astype({"chrom": object}) for table in (genes, known)]
    own_cost = time_call(partial(overlap_pairs, *plain))
    peer = time_call(partial(bioframe.overlap, *plain, how="inner", return_input=False, return_index=True))
    yield TimingRow("interval join", "21,000 genes, 67,000 variants", "library", own_cost, "bioframe", peer)
    yield TimingRow("read genes", "refGene, 34,000 rows", "library", time_call(partial(read_genes, gene_file, genome)))
    cost = time_call(partial(read_known_variants, dgv_file, genome))
    yield TimingRow("read known variants", "DGV of 2010, 68,000 rows", "library", cost)

    urls = ["--url", f"genes={gene_file.as_uri()}", "--url", f"dgv={dgv_file.as_uri()}"]
    for state in ("copied and checked", "cached"):
        cost = time_command("reference", "genes", "dgv", "--build", "hg18", *urls, "-o", scratch / "references")
        yield TimingRow("reference", f"refGene and DGV of 2010, {state}", "command", cost)
