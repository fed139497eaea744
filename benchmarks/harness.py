"""Timers and the row that every speed benchmark yields. Times are CPU seconds, so a busy machine matters little."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
TEST_DATA = Path(__file__).resolve().parents[1] / "test-data"


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float | None = None


@dataclass(frozen=True)
class TimingRow:
    """One job through one interface (``library`` or ``command``); ``target`` is the minimum ratio to the peer."""

    job: str
    size: str
    interface: str
    cost: Cost
    peer: str = ""
    peer_cost: Cost | None = None
    target: float | None = None


def get_data_directory() -> Path:
    """The real public data. The peer scripts are in ``tools`` beside it."""
    if "CNSCAPE_DATA" not in os.environ:
        raise SystemExit("Set CNSCAPE_DATA to the directory of real data.")
    return Path(os.environ["CNSCAPE_DATA"]).resolve()


def time_call(function: Callable[[], object], *, repeats: int = 3) -> Cost:
    """The minimum CPU time of several calls in this process."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        seconds.append(time.process_time() - start)
    return Cost(min(seconds))


def time_process(*command: object, repeats: int = 1) -> Cost:
    """The minimum CPU time of several runs of a program, with that run's peak memory."""
    return min((_measure_process(command) for _ in range(repeats)), key=lambda cost: cost.seconds)


def time_command(*arguments: object, repeats: int = 1) -> Cost:
    """``time_process`` for a cnscape command."""
    return time_process(Path(sys.executable).with_name("cnscape"), *arguments, repeats=repeats)


def _measure_process(command: tuple[object, ...]) -> Cost:
    # GNU time starts the program from a small process; a child of this one would inherit its memory figure.
    with tempfile.NamedTemporaryFile("r") as usage:
        process = subprocess.run(
            ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *map(str, command)],
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=os.environ | SINGLE_THREAD_ENVIRONMENT,
        )  # fmt: skip
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{process.stderr}")
        user, system, peak_kb = map(float, usage.read().split())
    return Cost(user + system, peak_kb / 1024)
