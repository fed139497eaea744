"""Files that a released version wrote open in this one. The fixtures are never regenerated."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from cnscape import read_run
from cnscape.io.results import read_results
from cnscape.results.stored import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "fixtures" / "format_1"
METHODS = ["calibrated", "published"]


@pytest.mark.parametrize("method", METHODS)
def test_every_table_of_a_run_opens_with_all_its_rows(method):
    summary, tables = read_results(FIXTURES / method)
    line_counts = {path.stem: len(path.read_text().splitlines()) for path in (FIXTURES / method).glob("*.tsv")}
    assert {stem: len(table) + 1 for stem, table in tables.items()} == line_counts
    run = read_run(FIXTURES / method)
    assert (run.summary.format_version, run.summary.version, run.track.method_name) == (1, "0.1.0", method)
    assert run.calls.shape == (summary["n_regions"], summary["n_tumours"])
    assert "EGFR" in run.regions["genes"][0]


@pytest.mark.parametrize("method", METHODS)
def test_a_run_can_be_exported(cnscape, method, tmp_path):
    cnscape("export", FIXTURES / method, "--format", "bed", "--all-regions", "-o", tmp_path)
    assert "EGFR" in (tmp_path / "regions.bed").read_text()


def test_a_run_can_be_reported(cnscape, tmp_path):
    cnscape("report", FIXTURES / "published", "-o", tmp_path)
    assert "EGFR" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("method", "segments"), [("calibrated", "focal.seg"), ("published", "cohort.seg")])
def test_a_track_and_its_segments_give_the_same_peak_again(cnscape, method, segments, tmp_path):
    stored, options = FIXTURES / method, ["--no-atlas"] if method == "calibrated" else []
    cnscape(
        "call", stored / "entropy.tsv", "--cohort", stored / segments, "--method", method, "--build", "hg19",
        *options, "-o", tmp_path,
    )  # fmt: skip
    actual, expected = (read_results(directory)[1]["regions"].iloc[0] for directory in (tmp_path, stored))
    columns = ["chrom", "direction", "peak_start", "peak_end", "n_carriers"]
    assert actual[columns].tolist() == expected[columns].tolist()


def test_a_run_is_replaced_by_a_run_of_this_version(cnscape, tmp_path):
    output_directory = shutil.copytree(FIXTURES / "calibrated", tmp_path / "result")
    cnscape("run", FIXTURES / "calibrated/cohort.seg", "--build", "hg19", "--no-report", "-o", output_directory)
    assert json.loads((output_directory / "summary.json").read_text("utf-8"))["format_version"] == FORMAT_VERSION


def test_a_saved_model_predicts_its_training_groups(cnscape, test_data, tmp_path):
    cnscape("classify", test_data / "matrix.tsv", "--model", FIXTURES / "model.tsv", "--no-figures", "-o", tmp_path)
    predicted = read_results(tmp_path)[1]["predictions"].set_index("sample")["predicted"]
    expected = pd.read_csv(test_data / "groups.tsv", sep="\t", index_col=0).iloc[:, 0]
    assert (predicted == expected[predicted.index]).mean() > 0.85


def test_a_reference_directory_is_still_a_cache(cnscape, tmp_path):
    directory = shutil.copytree(FIXTURES / "reference", tmp_path / "reference")
    [record] = json.loads((directory / "summary.json").read_text())["references"]
    cnscape("reference", "genes", "--build", "hg19", "--url", f"genes={record['address']}", "-o", directory)
    assert json.loads((directory / "summary.json").read_text())["references"] == [record]


def test_a_newer_format_is_refused(refusal, tmp_path):
    directory = shutil.copytree(FIXTURES / "calibrated", tmp_path / "result")
    summary = json.loads((directory / "summary.json").read_text("utf-8")) | {"format_version": FORMAT_VERSION + 1}
    (directory / "summary.json").write_text(json.dumps(summary))
    assert "Upgrade cnscape" in refusal("export", directory, "--format", "bed", "-o", tmp_path / "out")
