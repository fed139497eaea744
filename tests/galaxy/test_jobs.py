"""What a wrapper's own tests cannot show: the history's error box, collections, and names."""

import io
import os

import pandas as pd
import pytest

pytestmark = pytest.mark.galaxy
NAMES = ["""O'Brien "2" $HOME""", "=SUM(A1)", "tumeur é #1"]


def read_table(history, dataset):
    return pd.read_csv(io.StringIO(history.read_text(dataset)), sep="\t")


def reverse_a_segment(text):
    return text.replace("SIM-001-T\t1\t10441\t121498260", "SIM-001-T\t1\t121498260\t10441")


def keep_three_tumours(text):
    return text[: text.index("SIM-004-T")]


@pytest.mark.parametrize(
    ("corrupt", "build", "expected"),
    [
        (str, "hg38", ["hg38", "hg19"]),
        (reverse_a_segment, "hg19", ["my cohort, line 2", "before"]),
        (lambda text: "", "hg19", ["my cohort", "empty"]),
        (lambda text: text[: text.index("\t", len(text) // 2)], "hg19", ["my cohort", "cut off"]),
        (keep_three_tumours, "hg19", ["too few tumours", "at least 5"]),
    ],
    ids=["wrong build", "reversed segment", "empty", "cut off", "too small"],
)
def test_the_error_box_opens_with_one_clear_message(history, test_data, tmp_path, corrupt, build, expected):
    path = tmp_path / "cohort.seg"
    path.write_text(corrupt((test_data / "cohort.seg").read_text()))
    cohort = history.upload_file(path, name="my cohort", datatype="tabular")
    outputs = history.run_tool("cnscape_run", {"cohort": cohort, "build": build, "written|no_report": True})
    regions = history.get_details(outputs["regions"])
    assert regions["state"] == "error"
    message = regions["misc_info"].strip().splitlines()[0]
    assert message.startswith("Error in 'Tumour profiles': my cohort")
    assert all(text in message for text in expected), message
    assert "Traceback" not in regions["misc_info"]


def test_names_of_datasets_and_collection_elements_arrive_unchanged(history, test_data):
    datasets = [history.upload_file(test_data / "galaxy_sample.cns", name=name, dbkey="hg19") for name in NAMES]
    collection = history.create_collection(
        {f"{name} b": dataset for name, dataset in zip(NAMES, datasets, strict=True)}
    )
    for cohort, names in (({"values": datasets}, NAMES), (collection, [f"{name} b" for name in NAMES])):
        segments = history.run_tool("cnscape_import", {"cohort": cohort})["segments"]
        assert {line.split("\t")[0] for line in history.read_text(segments).splitlines()[1:]} == set(names)
    matrix = history.read_text(history.run_tool("cnscape_project", {"cohort": segments})["cnar"])
    assert set(matrix.splitlines()[0].split("\t")[1:]) == set(names)


def test_a_genome_that_is_not_human_runs_from_plain_files(history, tmp_path):
    files = {"sizes": "chr1\t50000000\nchr2\t40000000\nchr3\t40000000\n", "genes": "chr2\t20000000\t20050000\tMyc\n"}
    rows = ["ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean"]
    for n in range(10):
        start, end = 19_900_000 - n * 70_000, 20_100_000 + n * 90_000
        pieces = [(1, 1, 50_000_000, 0), (2, 1, start, 0), (2, start + 1, end, 2), (2, end + 1, 40_000_000, 0)]
        rows += [f"m{n}\t{c}\t{a}\t{b}\t{(b - a) // 5000}\t{v}" for c, a, b, v in (*pieces, (3, 1, 40_000_000, 0))]
    for name, text in (files | {"cohort": "\n".join(rows) + "\n"}).items():
        (tmp_path / name).write_text(text)
    sizes, genes, cohort = (history.upload_file(tmp_path / name) for name in ("sizes", "genes", "cohort"))
    inputs = {"cohort": cohort, "references|chrom_sizes": sizes, "references|genes": genes, "written|no_report": True}
    regions = read_table(history, history.run_tool("cnscape_run", inputs)["regions"])
    assert regions[["direction", "genes"]].to_numpy().tolist() == [["gain", "Myc"]]


@pytest.fixture
def large_cohort(request, cnscape, tmp_path):
    """577 glioblastomas with their normals, or 400 simulated tumours without the real data."""
    if os.environ.get("CNSCAPE_DATA"):
        return request.getfixturevalue("data") / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
    cnscape("simulate", "--tumours", 400, "--expression-genes", 0, "-o", tmp_path / "simulated")
    return tmp_path / "simulated/cohort.seg"


def test_several_hundred_tumours_go_through_run_and_cluster(history, large_cohort):
    outputs = history.run_tool("cnscape_run", {"cohort": history.upload_file(large_cohort), "written|no_report": True})
    regions = read_table(history, outputs["regions"]).query("`class` == 'somatic'")
    assert {"EGFR", "CDKN2A"} <= set(regions["genes"].dropna().str.split(",").explode())
    inputs = {"matrix": outputs["cnar"], "advanced|resamples": 50, "advanced|nulls": 19, "advanced|no_figures": True}
    clusters = read_table(history, history.run_tool("cnscape_cluster", inputs)["clusters"])
    assert len(clusters) >= 400
