"""The main job and its steps, beside the dense scan and bioframe."""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import bioframe
import numpy as np
import pandas as pd

from benchmarks.harness import TEST_DATA, TimingRow, get_data_directory, time_call, time_command, time_process
from cnscape.genes.projection import project
from cnscape.genes.windows import compute_gene_windows
from cnscape.genome.intervals import count_shared_bp
from cnscape.io.cohort import read_cohort
from cnscape.io.references.gene_models import read_genes
from cnscape.io.seg import write_segments
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import sample_thresholds
from cnscape.recurrence.arms import call_arms
from cnscape.recurrence.published.regions import find_regions
from cnscape.recurrence.published.scan import scan

SMALL = TEST_DATA / "cohort.seg"
DENSE = "dense_entropy.py"


def load_dense_tool() -> ModuleType:
    spec = importlib.util.spec_from_file_location("dense_entropy", get_data_directory().parent / "tools" / DENSE)
    tool = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(tool)
    return tool


def run_dense_scan(tool: ModuleType, segments: pd.DataFrame) -> list[np.ndarray]:
    """The tool's work without its reading and writing: a matrix a chromosome, then its entropy."""
    tracks = []
    for _, rows in segments.sort_values("start").groupby("chrom"):
        grid = np.arange(rows["start"].min(), rows["end"].max(), tool.SPACING_BP)
        columns = [
            profile["log2"].to_numpy()[np.searchsorted(profile["start"], grid, side="right").clip(1) - 1]
            for _, profile in rows.groupby("sample")
        ]
        tracks.append(tool.entropy(np.column_stack(columns)))
    return tracks


def project_with_bioframe(segments: pd.DataFrame, windows: pd.DataFrame) -> np.ndarray:
    """bioframe's join, for row numbers only, and then the weighted means in NumPy: its fastest use that we found."""
    pairs = bioframe.overlap(windows, segments, how="inner", return_input=False, return_index=True)
    window, segment = pairs.to_numpy(np.int64).T
    sample_index, samples = pd.factorize(segments["sample"])
    bp, cell = count_shared_bp(windows, segments, window, segment), window * len(samples) + sample_index[segment]
    total, length = (np.bincount(cell, terms) for terms in (bp * segments["log2"].to_numpy()[segment], bp))
    return total / np.where(length, length, np.nan)


def measure_library(cohort: Cohort, segments: pd.DataFrame, genes: pd.DataFrame, size: str) -> Iterator[TimingRow]:
    tool, genome = load_dense_tool(), cohort.genome
    dense = time_call(lambda: run_dense_scan(tool, segments), repeats=2)
    yield TimingRow("scan, published", size, "library", time_call(lambda: scan(segments, genome)), DENSE, dense, 15)
    all_steps = time_call(lambda: find_regions(segments, genome, rng=np.random.default_rng(0)))
    yield TimingRow("scan, baseline and call, published", size, "library", all_steps, DENSE, dense, 8)
    windows = compute_gene_windows(genes, segments).reset_index().astype({"chrom": object})
    rows = segments[["sample", "chrom", "start", "end", "log2"]].astype({"chrom": object})
    cost = time_call(lambda: project(segments, genes))
    yield TimingRow(
        "project", size, "library", cost, "bioframe", time_call(lambda: project_with_bioframe(rows, windows)), 3
    )
    thresholds = sample_thresholds(cohort.samples)
    yield TimingRow("arms", size, "library", time_call(lambda: call_arms(segments, genome, thresholds)))


def measure_steps(
    cohort: Path, size: str, scratch: Path, genome: list[object], genes: list[object]
) -> Iterator[TimingRow]:
    focal, track, level = (scratch / name for name in ("focal.seg", "track.tsv", "level.tsv"))
    published = ["--method", "published"]
    for job, arguments in {
        "baseline": [cohort, "-o", focal, *genome],
        "scan": [focal, "-o", track, *genome],
        "call": [track, "--cohort", focal, "-o", scratch / "called", *genome, *genes],
        "scan, published": [cohort, "-o", track, *genome, *published],
        "baseline, published": [track, "-o", level, *published],
        "call, published": [level, "--cohort", cohort, "-o", scratch / "called", *genome, *published],
        "project": [cohort, "-o", scratch / "cnar.tsv", *genome, *genes],
        "run, published, no report": [cohort, "-o", scratch / "run", "--no-report", *genome, *genes, *published],
        "run": [cohort, "-o", scratch / "run", *genome, *genes],
    }.items():
        yield TimingRow(job, size, "command", time_command(job.split(",")[0], *arguments))


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    path = get_data_directory() / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz"
    models, size = get_data_directory() / "reference/hg18.refGene.txt.gz", "258 tumours"
    cohort = read_cohort([path], build="hg18")
    autosomes = cohort.tumours[cohort.tumours["chrom"].isin(cohort.genome.autosomes)].reset_index(drop=True)
    yield from measure_library(cohort, autosomes, read_genes(models, cohort.genome, note=lambda _: None), size)

    write_segments(autosomes, scratch / "clean.seg")
    dense = time_process(
        sys.executable, get_data_directory().parent / "tools" / DENSE, scratch / "clean.seg", repeats=3
    )
    cost = time_command(
        "run", path, "--build", "hg18", "--genes", models, "--no-report", "-o", scratch / "run", repeats=3
    )
    yield TimingRow("run, no report", size, "command", cost, DENSE, dense, 1 / 3)
    yield from measure_steps(path, size, scratch, ["--build", "hg18"], ["--genes", models])
    yield from measure_steps(SMALL, "test-data/cohort.seg", scratch, ["--build", "hg19"], [])
