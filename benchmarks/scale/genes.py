"""`cluster` and `gsea` on 2,000 samples: ovarian tumours recombined chromosome by chromosome."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.datasets import gene_data
from benchmarks.harness import TimingRow, get_data_directory, time_command
from cnscape.io.write import write_matrix, write_table

SAMPLE_COUNT = 2000


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    real = gene_data.load_real_matrix("ov")
    matrix = gene_data.recombine_chromosomes(real, "hg19", SAMPLE_COUNT, np.random.default_rng(0))
    write_matrix(matrix, scratch / "matrix.tsv")
    groups = pd.DataFrame({"sample": matrix.columns, "group": np.resize(["A", "B"], SAMPLE_COUNT)})
    write_table(groups, scratch / "groups.tsv")
    sets = ["--groups", scratch / "groups.tsv", "--gene-sets", get_data_directory() / gene_data.KEGG]
    for command, options in {"gsea": sets, "cluster": []}.items():
        cost = time_command(command, scratch / "matrix.tsv", *options, "--build", "hg19", "-o", scratch / command)
        yield TimingRow(f"{command}, with figures", f"{SAMPLE_COUNT:,} samples, {len(matrix):,} genes", "command", cost)
