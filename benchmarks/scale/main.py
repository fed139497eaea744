"""The main job and the scores on all of TCGA and on a tenth of it, and on a sample of 50,000 segments."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import TimingRow, get_data_directory, time_command
from cnscape.io.builtin import load_builtin_genome

COLUMNS = ["sample", "chrom", "start", "end", "n_probes", "log2"]
MAX_GROWTH = 11


def simulate_fragmented_sample(segment_count: int) -> pd.DataFrame:
    """One sample of about ``segment_count`` equal segments."""
    genome = load_builtin_genome("hg19")
    lengths = {chrom: genome.lengths[chrom] for chrom in genome.autosomes}
    step = sum(lengths.values()) // segment_count
    rows = [
        (chrom, start + 1, min(start + step, end)) for chrom, end in lengths.items() for start in range(0, end, step)
    ]
    log2 = np.random.default_rng(0).normal(0, 0.3, len(rows)).round(4)
    return pd.DataFrame(rows, columns=["chrom", "start", "end"]).assign(sample="fragmented", n_probes=30, log2=log2)


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    paths = sorted(get_data_directory().glob("tcga/*.seg.gz"))
    segments = pd.concat(pd.read_csv(path, sep="\t", header=0, names=COLUMNS) for path in paths)
    samples, path = segments["sample"].unique(), scratch / "cohort.seg"
    tenth = {}
    for selected in (samples[::10], samples):
        segments[segments["sample"].isin(selected)].to_csv(path, sep="\t", index=False)
        for command in ("run", "import", "scores"):
            cost = time_command(command, path, "--build", "hg19", "-o", scratch / command)
            peer = ("itself on a tenth", tenth[command], 1 / MAX_GROWTH) if command in tenth else ()
            tenth.setdefault(command, cost)
            yield TimingRow(command, f"{len(selected):,} tumours", "command", cost, *peer)
    cohort = pd.concat([segments[segments["sample"].isin(samples[:100])], simulate_fragmented_sample(50_000)])
    cohort.to_csv(path, sep="\t", index=False)
    cost = time_command("run", path, "--build", "hg19", "-o", scratch / "run")
    yield TimingRow("run", "100 tumours and one of 50,000 segments", "command", cost)
