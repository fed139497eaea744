"""Time every command beside its peer, and print a Markdown table.

Each module of ``speed`` and ``scale`` is a topic, and has ``measure_jobs(scratch)``, which yields rows.
"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from benchmarks.harness import SINGLE_THREAD_ENVIRONMENT, TimingRow

MODULES_BY_TOPIC = {
    prefix + path.stem: f"benchmarks.{package}.{path.stem}"
    for package, prefix in (("speed", ""), ("scale", "scale_"))
    for path in sorted((Path(__file__).parent / package).glob("[a-z]*.py"))
}


def format_cells(row: TimingRow) -> list[str]:
    peak = f"{row.cost.peak_mb:,.0f}" if row.cost.peak_mb else ""
    cells = [row.job, row.size, row.interface, f"{row.cost.seconds:.3g}", peak, row.peer]
    if row.peer_cost is None:
        return [*cells, "", "", ""]
    ratio = row.peer_cost.seconds / row.cost.seconds
    verdict = f"{row.target:.3g}, {'met' if ratio >= row.target else 'MISSED'}" if row.target else ""
    return [*cells, f"{row.peer_cost.seconds:.3g}", f"{ratio:,.2f}", verdict]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    topics = list(MODULES_BY_TOPIC)
    parser.add_argument("--only", nargs="+", choices=topics, default=topics, help="topics to measure (default: all)")
    args = parser.parse_args()
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    print("| job | size | interface | CPU s | peak MB | peer | peer's s | times as fast | target |")
    print("|---|---|---|--:|--:|---|--:|--:|---|")
    for topic in args.only:
        with tempfile.TemporaryDirectory() as scratch:
            for row in importlib.import_module(MODULES_BY_TOPIC[topic]).measure_jobs(Path(scratch)):
                print("|", " | ".join(format_cells(row)), "|", flush=True)


if __name__ == "__main__":
    main()
