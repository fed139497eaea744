"""Reading and cleaning cohorts, beside a bare ``pandas.read_csv`` that checks and repairs nothing."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import TimingRow, get_data_directory, time_call, time_command
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.probes import read_probes
from cnscape.io.copy_number.reader import ReadOptions

PEER = "pandas.read_csv alone"


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    cohorts = get_data_directory() / "cohorts"
    small, large = (
        cohorts / "hnsc150_tcga_snp6_nocnv_hg19.seg.gz",
        cohorts / "ov_tcga_snp6_nocnv_hg19_with_normals.seg.gz",
    )
    yield from measure_import([small], "150 tumours", scratch)
    yield from measure_import([large], "1,168 samples", scratch)
    files = []
    for sample, rows in pd.read_table(small).groupby("Sample"):
        files.append(scratch / f"{sample}.seg")
        rows.to_csv(files[-1], sep="\t", index=False)
    yield from measure_import(files, "150 files", scratch)

    table, options = scratch / "probes.tsv", ReadOptions(genome=load_builtin_genome("hg19"))
    write_probes(table, probe_count=228_000, sample_count=24, rng=np.random.default_rng(0))
    ours, peer = time_call(lambda: read_probes([table], options=options)), time_call(lambda: pd.read_table(table))
    yield TimingRow("read probes", "228,000 × 24", "library", ours, PEER, peer)


def measure_import(files: list[Path], size: str, scratch: Path, *, repeats: int = 3) -> Iterator[TimingRow]:
    """``import`` of these hg19 files through the library and the command line."""
    ours = time_call(lambda: read_cohort(files, build="hg19"), repeats=repeats)
    yield TimingRow(
        "import", size, "library", ours, PEER, time_call(lambda: list(map(pd.read_table, files)), repeats=repeats)
    )
    yield TimingRow(
        "import", size, "command", time_command("import", *files, "--build", "hg19", "-o", scratch / "out.seg")
    )


def write_probes(path: Path, *, probe_count: int, sample_count: int, rng: np.random.Generator) -> None:
    """A probe table of noise, evenly spaced over hg19's autosomes; with one sample, it is named after the file."""
    genome = load_builtin_genome("hg19")
    step = sum(genome.lengths[chrom] for chrom in genome.autosomes) // probe_count
    positions = pd.concat(
        [pd.DataFrame({"chrom": c, "position": np.arange(1, genome.lengths[c], step)}) for c in genome.autosomes],
        ignore_index=True,
    )
    names = ["log2"] if sample_count == 1 else [f"S{number}" for number in range(sample_count)]
    values = pd.DataFrame(rng.normal(0, 0.2, (len(positions), sample_count)).round(3), columns=names)
    positions.join(values).to_csv(path, sep="\t", index=False)
