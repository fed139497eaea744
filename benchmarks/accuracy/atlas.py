"""What the atlas adds on TCGA cohorts, each with its own study left out. A cell "a / b" is with / without the atlas."""

import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

from benchmarks.accuracy.sharpness import COHORTS, get_cohort_path, score_regions
from benchmarks.harness import get_data_directory
from cnscape.api.atlas import AtlasOptions
from cnscape.api.regions import find_recurrent_regions
from cnscape.io.cohort import read_cohort
from cnscape.io.write import write_table

TUNING_STUDIES = ("hnsc", "lusc", "stad", "ucec")
HELD_OUT_STUDIES = ("blca", "brca", "coadread", "lihc", "luad", "skcm")
MIN_REPLICATION_TUMOURS = 200


@cache
def read_study(study):
    return read_cohort(get_data_directory() / "tcga" / f"{study}.seg.gz", build="hg19").tumours


def select_tumours(study, first, after=None):
    """The study's tumours in the order of their ids."""
    tumours = read_study(study)
    return tumours[tumours["sample"].isin(sorted(tumours["sample"].unique())[first:after])]


@cache
def find_replication_regions(study):
    """The regions of the patients after the first 150, without the atlas; None if they are too few."""
    tumours = select_tumours(study, 150)
    if tumours["sample"].nunique() < MIN_REPLICATION_TUMOURS:
        return None
    return find_recurrent_regions(tumours, atlas=AtlasOptions(no_atlas=True)).regions


def measure_cohort(cohort, replication_regions, no_atlas, scratch):
    result = find_recurrent_regions(cohort, atlas=AtlasOptions(no_atlas=no_atlas))
    write_table(result.regions, scratch / "regions.tsv")
    scores = score_regions(scratch / "regions.tsv", "hg19")
    somatic = result.regions[result.regions["class"] == "somatic"]
    known = somatic.dropna(subset="cancer_genes")
    first_genes = result.region_genes.query("rank == 1").set_index("region")["cancer_gene"]
    counts = {"with_driver": len(known), "first": first_genes[known["region"]].sum(), "tested": 0, "replicated": 0}
    if replication_regions is not None:
        pairs = somatic.merge(replication_regions, on=["chrom", "direction"])
        replicated = pairs.query("start_x < end_y and end_x > start_y")["region_x"]
        counts |= {"tested": len(somatic), "replicated": replicated.nunique()}
    return counts | {name: scores[name] for name in ("regions", "candidate_genes", "beyond_chance")}


def print_row(name, cohorts, scratch, repeats=1):
    """``cohorts`` are pairs of a cohort and its replication regions. Counts are means over ``repeats`` cohorts."""
    cells = []
    for no_atlas in (False, True):
        total = pd.DataFrame([measure_cohort(*cohort, no_atlas, scratch) for cohort in cohorts]).sum()
        means = total / repeats
        counts = f"{means['regions']:.0f}", f"{means['candidate_genes']:,.0f}", f"{means['beyond_chance']:.1f}"
        first = f"{total['first']:.0f} of {total['with_driver']:.0f}"
        cells.append((*counts, first, f"{total['replicated'] / total['tested']:.0%}" if total["tested"] else "–"))
    print(f"| {name} |", " | ".join(map(" / ".join, zip(*cells, strict=True))), "|", flush=True)


def main():
    print("| Cohorts | Regions | Genes | Drivers | Driver first | Replicated |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        print_row("The six", [(read_cohort(get_cohort_path(name)), None) for name in COHORTS], scratch)
        for name, studies in {"Four": TUNING_STUDIES, "Held out": HELD_OUT_STUDIES}.items():
            for size in (150, 30):
                cohorts = [
                    (select_tumours(study, first, first + size), find_replication_regions(study))
                    for study in studies
                    for first in range(0, 150, size)
                ]
                print_row(f"{name}, {size} tumours each", cohorts, scratch, 150 // size)


if __name__ == "__main__":
    main()
