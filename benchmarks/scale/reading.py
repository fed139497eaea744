"""Reading at ten times the usual size: time must grow with the job, and memory not with the number of arrays."""

import gzip
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import TimingRow, get_data_directory, time_command, time_process
from benchmarks.speed.reading import measure_import, write_probes


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    real = pd.read_table(get_data_directory() / "cohorts/ov_tcga_snp6_nocnv_hg19_with_normals.seg.gz")
    tumours = [rows.iloc[:, 1:].to_csv(sep="\t", index=False, header=False).splitlines(keepends=True)
               for sample, rows in real.groupby("Sample") if sample[13] == "0"]  # fmt: skip
    for tumour_count in (1_000, 10_000):
        path = scratch / f"{tumour_count}.seg"
        with path.open("w") as handle:
            handle.write("\t".join(real.columns) + "\n")
            for number in range(tumour_count):
                handle.writelines(f"tumour {number}\t{line}" for line in tumours[number % len(tumours)])
        yield from measure_import([path], f"{tumour_count:,} tumours", scratch, repeats=1)

    write_probes(scratch / "array.tsv", probe_count=2_000_000, sample_count=1, rng=np.random.default_rng(0))
    arrays = [scratch / f"array{number}.tsv" for number in range(10)]
    for array in arrays:
        array.symlink_to(scratch / "array.tsv")
    for array_count in (2, 10):
        cost = time_command("import", *arrays[:array_count], "--build", "hg19", "-o", scratch / "out.seg")
        yield TimingRow("import", f"{array_count} arrays of 2 million probes", "command", cost)

    for fault, line in {
        "a line of 4 GB": b"1" * 64,
        "4 GB unpacked": b"1" * 2**14 + b"\n",
        "2 billion lines": b"1\n",
    }.items():
        (scratch / "huge.gz").write_bytes(gzip.compress(line * (2**24 // len(line))) * 256)
        yield TimingRow("refuse", fault, "command", time_process(sys.executable, "-c", _REFUSE, scratch / "huge.gz"))


_REFUSE = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from cnscape.cli.main import main
assert main(["import", sys.argv[1], "-o", sys.argv[1] + ".seg"]) == 1
"""
