"""`segment` on arrays of 2 million probes: its memory must not grow with their number. And the simulation study."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import TimingRow, time_call, time_command
from benchmarks.speed.segment import simulate_arrays
from cnscape.io.write import write_table
from cnscape.profiles.cbs.segment import segment_probes

N_PROBES = 2_000_000


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    probes = simulate_arrays(1, N_PROBES)
    yield TimingRow("segment", "2 million probes", "library", time_call(lambda: segment_probes(probes)))
    # Each link is a sample named after its file, so 200 arrays take the disk space of one.
    write_table(probes.set_axis(["chrom", "start", "end", "log2"], axis=1), scratch / "array.tsv")
    links = [scratch / f"array_{number}.tsv" for number in range(200)]
    for link in links:
        link.hardlink_to(scratch / "array.tsv")
    for n in (2, 200):
        cost = time_command("segment", *links[:n], "-o", scratch / "out.seg")
        yield TimingRow("segment", f"{n} arrays of 2 million probes", "command", cost)
    yield TimingRow(
        "simulate --study", "100 tumours", "command", time_command("simulate", "--study", "-o", scratch / "study")
    )
