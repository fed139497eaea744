"""Whole commands beside release 0.1.0, on real tumours."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.harness import TEST_DATA, TimingRow, get_data_directory, time_command, time_process

RELEASE_COMMIT = "fbb6e14"
STUDIES = ("kirc", "skcm", "blca")


def install_release(scratch: Path) -> list[object]:
    """The command line of the release, which runs with this environment's libraries."""
    archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT, "lib"], cwd=TEST_DATA.parent)
    subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", scratch / "lib"], check=True)
    return ["env", f"PYTHONPATH={scratch / 'lib'}", sys.executable, "-m", "cnscape"]


def read_tumours(study: str, count: int) -> pd.DataFrame:
    segments = pd.read_csv(next(get_data_directory().glob(f"tcga/{study}[._]*")), sep="\t")
    samples = segments.iloc[:, 0]
    return segments[samples.isin(samples.unique()[:count])]


def write_inputs(name: str, studies: tuple[str, ...], count: int, scratch: Path) -> pd.DataFrame:
    """Write ``NAME.seg``, its matrix ``NAME.tsv`` and ``NAME_groups.tsv``, with ``count`` tumours of each study."""
    parts = {study: read_tumours(study, count) for study in studies}
    segments = pd.concat(parts.values())
    segments.to_csv(scratch / f"{name}.seg", sep="\t", index=False)
    groups = {sample: study for study, rows in parts.items() for sample in rows.iloc[:, 0].unique()}
    pd.Series(groups, name="group").rename_axis("sample").to_csv(scratch / f"{name}_groups.tsv", sep="\t")
    time_command("project", scratch / f"{name}.seg", "--build", "hg19", "-o", scratch / f"{name}.tsv")
    return segments


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    release = install_release(scratch)
    write_inputs("pair", STUDIES[:2], 50, scratch)
    write_inputs("study", STUDIES[:1], 150, scratch)
    segments = write_inputs("large", STUDIES, 250, scratch)
    (scratch / "files").mkdir()
    for sample, rows in segments.groupby(segments.columns[0]):
        rows.to_csv(scratch / "files" / f"{sample}.seg", sep="\t", index=False)
    clinical = pd.read_excel(get_data_directory() / "clinical/TCGA-CDR-SupplementalTableS1.xlsx")
    clinical[["bcr_patient_barcode", "OS", "OS.time"]].to_csv(scratch / "clinical.tsv", sep="\t", index=False)
    for command, size, target, arguments in (
        ("run", "150 tumours, with the report", 2, [scratch / "study.seg"]),
        ("import", "750 files", 4, [scratch / "files"]),
        ("classify", "100 tumours", 5, [scratch / "pair.tsv", "--groups", scratch / "pair_groups.tsv"]),
        ("cluster", "750 tumours", 5, [scratch / "large.tsv"]),
        ("compare", "750 tumours, all genes", 3, [scratch / "large.tsv", "--groups", scratch / "large_groups.tsv"]),
        ("survival", "750 tumours, all genes", 3, [scratch / "large.tsv", "--clinical", scratch / "clinical.tsv"]),
    ):
        # The faster of two runs, since the first compiles. They alternate, so that both meet the same load.
        programs = {"current": [Path(sys.executable).with_name("cnscape")], "released": release}
        costs = [
            time_process(*program, command, *arguments, "-o", scratch / f"{command}_{name}")
            for name, program in [*programs.items()] * 2
        ]
        cost, released = (min(costs[first::2], key=lambda cost: cost.seconds) for first in (0, 1))
        yield TimingRow(command, size, "command", cost, f"0.1.0 ({released.peak_mb:,.0f} MB)", released, target)
