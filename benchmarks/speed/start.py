"""Start-up: the help must come sooner than NumPy loads."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import TimingRow, time_command, time_process


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    numpy = time_process(sys.executable, "-c", "import numpy", repeats=5)
    yield TimingRow("--help", "", "command", time_command("--help", repeats=5), "importing NumPy", numpy, 1)
