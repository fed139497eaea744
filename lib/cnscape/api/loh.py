"""Loss of heterozygosity by arm, region and gene, as part of the main job."""

from pathlib import Path

import pandas as pd

from cnscape.io.write import write_matrix, write_table
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.loh import select_loh_segments
from cnscape.results.scores import LOH_KINDS, LohCalls


def find_loh(
    cohort: Cohort, thresholds: pd.DataFrame, arms: pd.DataFrame, regions: pd.DataFrame, genes: pd.DataFrame
) -> LohCalls:
    """The LOH of a cohort with alleles. A region is taken at its peak, where its carriers are counted."""
    peaks = regions.assign(start=regions["peak_start"], end=regions["peak_end"])
    analysed = genes[genes["chrom"].isin(cohort.segments["chrom"].unique())]
    parts = [
        table[["chrom", "start", "end"]].assign(kind=kind, name=table[kind])
        for kind, table in zip(LOH_KINDS, (arms, peaks, analysed), strict=True)
    ]
    features = pd.concat(parts, ignore_index=True)[["kind", "name", "chrom", "start", "end"]]
    return LohCalls(select_loh_segments(cohort, thresholds), features, tuple(cohort.tumours["sample"].unique()))


def write_loh(calls: LohCalls, directory: Path) -> None:
    """Write ``loh.tsv``, ``arm_loh.tsv``, ``region_loh.tsv`` and ``gene_loh.tsv``."""
    write_table(calls.frequencies, directory / "loh.tsv")
    for kind in LOH_KINDS:
        for index, block in enumerate(calls.iterate_calls(kind)):
            write_matrix(block, directory / f"{kind}_loh.tsv", decimals=0, append=index > 0)
