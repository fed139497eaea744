"""The workflows and tools in a real Galaxy. Unlike the other rows these are wall-clock seconds, queues included."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Cost, TimingRow, get_data_directory
from scripts.local_galaxy.jobs import History, Item
from scripts.local_galaxy.paths import PROJECT, TEST_DATA
from scripts.local_galaxy.server import Galaxy, find_default_datatypes, start_galaxy
from scripts.local_galaxy.services import manage_services

GLIOBLASTOMAS = "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    with manage_services(scratch / "galaxy") as services:
        galaxy = start_galaxy(services, settings={"datatypes_config_file": str(find_default_datatypes())})
        yield from time_workflows(galaxy)
        yield from time_tools(galaxy)


def time_tools(galaxy: Galaxy) -> Iterator[TimingRow]:
    """`run` with a comparison against the atlas, `scores` and `oncoprint`, on a small and a large cohort."""
    history, data = History(galaxy, "Timings of tools"), get_data_directory()
    for size, cohort_path, mutations_path in (
        ("60 tumours", TEST_DATA / "cohort.seg", TEST_DATA / "mutations.maf"),
        ("577 tumours, 514 normals", data / GLIOBLASTOMAS, data / "mutations/gbm_tcga_mc3_hg19.maf.gz"),
    ):
        cohort, mutations = (history.upload_file(path, dbkey="hg19") for path in (cohort_path, mutations_path))
        outputs: dict[str, Item] = {}
        for command in ("run", "oncoprint", "scores"):
            inputs = {
                "run": {"cohort": cohort, "atlas|atlas_study": "lgg"},
                "oncoprint": {"run": outputs.get("results"), "mutations": mutations},
                "scores": {"cohort": cohort},
            }[command]
            start = time.monotonic()
            outputs = history.run_tool(f"cnscape_{command}", inputs)
            cost = Cost(time.monotonic() - start)
            if (details := history.get_details(outputs["results"]))["state"] != "ok":
                raise RuntimeError(f"cnscape_{command} failed: {details['misc_info']}")
            yield TimingRow(f"tool {command}", size, "Galaxy, wall clock", cost)


def time_workflows(galaxy: Galaxy) -> Iterator[TimingRow]:
    history = History(galaxy, "Timings")

    def upload_test_file(name: str) -> dict[str, str]:
        return history.upload_file(TEST_DATA / name, dbkey="hg19")

    small = {"Tumour segments": upload_test_file("cohort.seg")}
    large = {"Tumour segments": history.upload_file(get_data_directory() / GLIOBLASTOMAS, dbkey="hg19")}
    arrays = history.create_collection(
        {path.stem: upload_test_file(path.name) for path in sorted(TEST_DATA.glob("array_*.txt"))}
    )
    tables = {"Gene matrix": "matrix.tsv", "Clinical table": "clinical.tsv", "Gene sets": "matrix_sets.gmt"}
    for name, size, inputs in (
        ("recurrent-regions", "60 tumours", small),
        ("recurrent-regions", "577 tumours, 514 normals", large),
        ("calibrated-steps", "60 tumours", small),
        ("published-steps", "60 tumours", small),
        ("tumours-with-normals", "60 pairs", small | {"Normal segments": upload_test_file("normals.seg")}),
        ("arrays-to-regions", "6 arrays of 2,000 probes", {"Arrays": arrays}),
        ("subtypes-survival-pathways", "60 tumours", {label: upload_test_file(file) for label, file in tables.items()}),
    ):
        start = time.monotonic()
        history.run_workflow(PROJECT / f"workflows/{name}/{name}.ga", inputs)
        yield TimingRow(f"workflow {name}", size, "Galaxy, wall clock", Cost(time.monotonic() - start))
