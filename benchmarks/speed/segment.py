"""`segment` beside DNAcopy; `qc` and `simulate`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy.segmentation import read_real
from benchmarks.harness import Cost, TimingRow, get_data_directory, time_call, time_command, time_process
from benchmarks.peers.dnacopy import SCRIPT, run_dnacopy
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.simulated import write_probes
from cnscape.profiles.cbs.segment import segment_probes
from cnscape.profiles.qc.check import check_cohort
from cnscape.profiles.simulation.assays import simulate_probes
from cnscape.profiles.simulation.cohort import Simulation, simulate_cohort
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.simulation.truth import plan_truth


def simulate_tumours(n_tumours: int, n_markers: int) -> Simulation:
    genome, rng = load_builtin_genome("hg19"), np.random.default_rng(0)
    truth = plan_truth(genome, builtin_genes("hg19"), gains=["EGFR"], losses=["CDKN2A"])
    return simulate_cohort(genome, draw_markers(genome, n_markers, rng=rng), truth, n_tumours=n_tumours, rng=rng)


def simulate_arrays(n_samples: int, n_markers: int) -> pd.DataFrame:
    cohort, rng = simulate_tumours(n_samples, n_markers), np.random.default_rng(1)
    columns = [simulate_probes(cohort, sample, rng=rng)[sample] for sample in cohort.patients["tumour"]]
    return pd.concat([cohort.markers, *columns], axis=1)


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    yield from _measure_command(scratch)
    real = get_data_directory() / "cohorts/ov_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
    cohort = read_cohort(real)
    size = f"{len(cohort.samples):,} ovarian samples"
    yield TimingRow("qc", size, "library", time_call(lambda: check_cohort(cohort)))
    yield TimingRow("qc", size, "command", time_command("qc", real, "-o", scratch / "qc"))
    for n in (100, 10_000):
        directory = scratch / str(n)
        yield TimingRow(
            "simulate", f"{n:,} tumours", "library", time_call(lambda n=n: simulate_tumours(n, 240_000), repeats=1)
        )
        yield TimingRow(
            "simulate", f"{n:,} tumours", "command", time_command("simulate", "--tumours", n, "-o", directory)
        )
        checked = time_command(
            "qc", directory / "cohort.seg", "--normals", directory / "normals.seg", "-o", scratch / "qc"
        )
        yield TimingRow("qc", f"{n:,} pairs", "command", checked)


def _measure_command(scratch: Path) -> Iterator[TimingRow]:
    probes, real = simulate_arrays(24, 228_000), read_real(get_data_directory(), "glioblastoma, Agilent 244A")
    for size, table, target in (("228,000 probes", probes.iloc[:, :4], 50), ("3 real arrays of 22,728", real, None)):
        cost = time_call(lambda table=table: segment_probes(table))
        yield TimingRow("segment", size, "library", cost, "DNAcopy", Cost(run_dnacopy(table, scratch)[1]), target)
    table = scratch / "probes.tsv"
    write_probes(probes, table)
    cost = time_command("segment", table, "-o", scratch / "out.seg", repeats=2)
    peer = time_process("Rscript", SCRIPT, table, scratch / "dnacopy.seg", 1)
    yield TimingRow("segment", "24 × 228,000 probes", "command", cost, "DNAcopy", peer, 20)
