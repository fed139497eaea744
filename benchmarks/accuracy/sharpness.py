"""Run `cnscape run` on the real cohorts, and score it and GISTIC2's peaks against known drivers."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import get_data_directory, time_command

COHORTS = ("gbm", "ov", "hnsc150", "lusc150", "stad150", "ucec150")
MEASURES = ["beyond_chance", "candidate_genes", "regions"]


def score_regions(regions, build):
    script = get_data_directory().parent / "tools" / "score_regions.py"
    return json.loads(subprocess.check_output([sys.executable, script, regions, build]))


def run_cohort(cohort, output, *options):
    time_command("run", cohort, "--no-report", "-o", output, *options)
    return output / "regions.tsv"


def get_cohort_path(name):
    return next((get_data_directory() / "cohorts").glob(f"{name}_tcga_snp6_*"))


def compare_with_gistic2(scratch):
    data, rows = get_data_directory(), {}
    cohorts = {name: (get_cohort_path(name), "hg19", f"gistic2_{name}_hg19.tsv") for name in COHORTS}
    cohorts["gbm, Agilent"] = data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz", "hg18", "gistic2_hms258_hg18.tsv"
    for name, (path, build, gistic2) in cohorts.items():
        tables = [
            run_cohort(path, scratch / name, "--build", build),
            run_cohort(path, scratch / f"{name}_alone", "--build", build, "--no-atlas"),
            data / "yardsticks" / gistic2,
        ]
        scores = [score_regions(table, build) for table in tables]
        rows[name] = [score[key] for score in scores for key in MEASURES]
        if name == "gbm":
            print("Glioblastoma genes:", *scores[0]["gbm_found_2008"], "and", *scores[0]["gbm_missed_2008"], "\n")
    table = pd.DataFrame(rows).T
    table.loc["the four of 150"], table.loc["the six"] = table.iloc[2:6].sum(), table.iloc[:6].sum()
    print("| Cohort: drivers / genes / regions | cnscape | without the atlas | GISTIC2 |\n|---|--:|--:|--:|")
    for name, row in table.iterrows():
        cells = (" / ".join(f"{value:,g}" for value in tool) for tool in row.to_numpy().reshape(3, -1))
        print(f"| {name} |", " | ".join(cells), "|")


def run_normals_as_tumours(scratch):
    print("\n| Normals run as tumours | somatic | uncertain | germline | artefact |\n|---|--:|--:|--:|--:|")
    for name in ("gbm", "laml", "ov"):
        segments, path = pd.read_csv(get_cohort_path(name), sep="\t"), scratch / f"{name}_normals.seg"
        segments[segments["Sample"].str[13] == "1"].to_csv(path, sep="\t", index=False)
        classes = pd.read_csv(run_cohort(path, scratch / f"{name}_normals", "--all-tumours"), sep="\t")["class"]
        counts = (str((classes == kind).sum()) for kind in ("somatic", "uncertain", "germline", "artefact"))
        print(f"| {name} |", " | ".join(counts), "|")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        compare_with_gistic2(Path(directory))
        run_normals_as_tumours(Path(directory))
