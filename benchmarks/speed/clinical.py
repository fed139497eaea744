"""Clinical tables, `survival`, `compare` and `export`, beside R's survival and SciPy doing the same tests."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact, mannwhitneyu

from benchmarks.harness import TEST_DATA, Cost, TimingRow, get_data_directory, time_call, time_command, time_process
from cnscape.cli.main import main
from cnscape.genes.association.cooccurrence import find_pairs
from cnscape.genes.association.differences import compare_groups
from cnscape.genes.association.features import build_features
from cnscape.genes.association.survival import scan_survival
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.outcome import read_outcome
from cnscape.io.results import read_results

AGE = "age_at_initial_pathologic_diagnosis"
PEER_ROW_STEP = 20  # A peer that takes the rows one by one gets every 20th, and its time is multiplied.
COXPH = """
library(survival); files <- commandArgs(TRUE); d <- read.delim(files[1]); y <- Surv(d$days, d$event)
seconds <- system.time(for (x in d[-(1:3)]) summary(coxph(y ~ x + d$age)))
cat(seconds[["user.self"]] + seconds[["sys.self"]], file = files[2])
"""


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    data, run, output_directory = get_data_directory(), scratch / "run", scratch / "out"
    table, workbook = data / "clinical/tcga_cdr_gbm.tsv", data / "clinical/TCGA-CDR-SupplementalTableS1.xlsx"
    cohort = data / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
    assert main(["run", str(cohort), "--no-report", "-o", str(run)]) == 0
    tables = read_results(run)[1]
    samples = tables["calls"].columns
    once = partial(time_call, repeats=1)

    for path, size, peer in ((table, "596 patients", None), (workbook, "11,160 patients, xlsx", pd.read_excel)):
        cost = once(lambda path=path: read_outcome(read_clinical(path, samples)))
        yield TimingRow(
            "clinical table", size, "library", cost, *(("pandas", once(partial(peer, path))) if peer else ())
        )

    clinical = read_clinical(table, samples)
    outcome, age = read_outcome(clinical).table, clinical.numbers(AGE).to_frame("age")
    values, calls = build_features(tables["cnar"].dropna(how="all")), build_features(tables["gene_calls"])
    size = f"{len(values):,} genes, {len(samples)} tumours"
    cost = once(lambda: scan_survival(values, outcome, age))
    yield TimingRow(
        "survival, values", size, "library", cost, "R coxph (scaled)", _time_coxph(values, outcome.join(age), scratch)
    )
    yield TimingRow("survival, calls", size, "library", once(lambda: scan_survival(calls, outcome, age)))

    inside = np.arange(len(samples)) % 3 == 0
    labels = pd.Series(inside.astype(str), samples, dtype="category")
    rows = values.to_numpy()
    peer_cost = once(lambda: mannwhitneyu(rows[:, inside], rows[:, ~inside], axis=1, nan_policy="omit"))
    yield TimingRow(
        "compare, values", size, "library", once(lambda: compare_groups(values, labels)), "SciPy", peer_cost
    )
    counts = [
        [[np.sum(row[side] == call) for call in (0, 1)] for side in (inside, ~inside)]
        for row in calls.values[::PEER_ROW_STEP]
    ]
    peer_cost = Cost(PEER_ROW_STEP * once(lambda: list(map(fisher_exact, counts))).seconds)
    yield TimingRow(
        "compare, calls", size, "library", once(lambda: compare_groups(calls, labels)), "SciPy (scaled)", peer_cost
    )
    events, chromosomes = build_features(tables["calls"]), tables["regions"].set_index("region")["chrom"]
    yield TimingRow(
        "compare, pairs", f"{len(events)} regions", "library", once(lambda: find_pairs(events, chromosomes))
    )

    small = TEST_DATA / "clinical_calls.tsv", "--clinical", TEST_DATA / "clinical.tsv"
    by_sex = "--clinical", table, "--group-column", "gender"
    expression = data / "cohorts/gbm_tcga_icluster84_expr.tsv.gz"
    for job, description, arguments in (
        ("survival", "4 regions, 60 tumours", ["survival", *small, "--no-figures"]),
        ("survival with figures", size, ["survival", run / "cnar.tsv", "--clinical", table, "--covariate", AGE]),
        ("compare", "4 regions, 60 tumours", ["compare", *small, "--group-column", "subtype", "--no-figures"]),
        ("compare with figures", size, ["compare", run / "gene_calls.tsv", *by_sex]),
        ("compare, expression", size, ["compare", run / "cnar.tsv", "--expression", expression, "--no-figures"]),
        ("oncoprint", size, ["oncoprint", run, "--mutations", data / "mutations/gbm_tcga_mc3_hg19.maf.gz"]),
        ("export", "12 tumours", ["export", TEST_DATA / "clinical_run", "--format", "gistic2"]),
        ("export, all formats", size, ["export", run, "--format", "gistic2", "cbioportal", "gct", "bed", "xlsx"]),
    ):  # fmt: skip
        yield TimingRow(job, description, "command", time_command(*arguments, "-o", output_directory / arguments[0]))


def _time_coxph(features: pd.DataFrame, patients: pd.DataFrame, scratch: Path) -> Cost:
    """The time of R's fits alone, without starting R or reading."""
    script, table, seconds = scratch / "coxph.R", scratch / "coxph.tsv", scratch / "coxph.seconds"
    script.write_text(COXPH)
    sampled = features[::PEER_ROW_STEP].droplevel("change").dropna(thresh=50).T
    patients.astype({"event": int}).join(sampled).to_csv(table, sep="\t", index=False)
    time_process("Rscript", script, table, seconds)
    return Cost(float(seconds.read_text()) * len(features) / sampled.shape[1])
