"""The library gives what the main job's commands give."""

import dataclasses
import shutil
from unittest.mock import patch

import pandas as pd
import pytest

import cnscape as api
from cnscape.io.atomic import list_files
from cnscape.recurrence.calibrated import weights

METHODS = {"calibrated": api.CalibratedMethod(), "published": api.PublishedMethod()}


def read_files(directory):
    return {name: (directory / name).read_bytes() for name in list_files(directory) if name != "summary.json"}


@pytest.fixture(scope="module")
def cohort_path(test_data, tmp_path_factory):
    """Tumours and normals in one file."""
    path = shutil.copy(test_data / "cohort.seg", tmp_path_factory.mktemp("input") / "cohort.seg")
    with path.open("a") as handle:
        handle.write((test_data / "normals.seg").read_text().partition("\n")[2])
    return path


@pytest.fixture(scope="module")
def cohort(cohort_path):
    return api.read_cohort(str(cohort_path), build="hg19")


@pytest.fixture(scope="module")
def result(cohort):
    return api.find_recurrent_regions(cohort, method=api.CalibratedMethod(max_q=0.1))


def test_three_lines_write_the_files_of_the_command(cnscape, cohort_path, result, tmp_path):
    api.write_results(result, str(tmp_path / "library"), figures=False)
    cnscape("run", cohort_path, "--build", "hg19", "--no-report", "-o", tmp_path / "command")
    files = read_files(tmp_path / "library")
    assert files == read_files(tmp_path / "command")
    assert {"regions.tsv", "normal_regions.tsv"} <= set(files)


def test_a_run_weighs_its_segments_once(test_data):
    with patch.object(weights, "_find_arm_ends", wraps=weights._find_arm_ends) as spy:  # Once for each weighing.
        api.find_recurrent_regions(api.read_cohort(test_data / "galaxy_cohort.seg", build="hg19"))
    assert spy.call_count == 1


@pytest.mark.parametrize("name", METHODS)
def test_each_step_in_memory_writes_the_files_of_its_command(cnscape, test_data, tmp_path, name):
    path, method, options = test_data / "galaxy_cohort.seg", METHODS[name], ["--build", "hg19", "--method", name]
    cohort = scanned = api.read_cohort(path, build="hg19")
    if name == "calibrated":
        first = api.subtract_baseline(cohort, method=method)
        second = api.scan_genome(scanned := first.levelled, method=method)
        track, steps = second.track, {"baseline": "focal.seg", "scan": "entropy.tsv"}
    else:
        first = api.scan_genome(cohort, method=method)
        second = api.subtract_baseline(first.track, method=method)
        track, steps = second.levelled, {"scan": "entropy.tsv", "baseline": "entropy.tsv"}
    called = api.call_recurrent_regions(track, scanned, method=method)
    annotated = api.annotate_recurrent_regions(called.regions, cohort)
    for step in (first, second, called, annotated):
        api.write_results(step, tmp_path / "library" / step.command)
    source = path
    for command, file_name in steps.items():
        cnscape(command, source, *options, "-o", source := tmp_path / "command" / command / file_name)
    scanned_path = tmp_path / "command/baseline/focal.seg" if name == "calibrated" else path
    cnscape("call", source, "--cohort", scanned_path, *options, "-o", tmp_path / "command/call")
    cnscape(
        "annotate", tmp_path / "command/call/regions.tsv", "--cohort", path, "--build", "hg19",
        "-o", tmp_path / "command/annotate",
    )  # fmt: skip
    for command in (*steps, "call", "annotate"):
        assert read_files(tmp_path / "library" / command) == read_files(tmp_path / "command" / command)


def test_a_result_is_frozen_and_its_repr_gives_the_findings(result):
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.samples = None
    assert repr(result).startswith("RegionResult: regions (") and "EGFR" in repr(result)
    assert len(repr(result)) < 3000


def test_library_messages_hold_no_flag(result):
    assert [text for text in (*map(str, result.diagnostics), *result.get_description().findings) if "--" in text] == []


@pytest.mark.parametrize(
    ("parameter", "call"),
    [
        ("max_q", lambda cohort: api.CalibratedMethod(max_q=5)),
        ("density", lambda cohort: api.PublishedMethod(density="arm")),
        ("method", lambda cohort: api.find_recurrent_regions(cohort, method="published")),
        ("cohort", lambda cohort: api.find_recurrent_regions(42)),
        ("germline_rule", lambda cohort: api.find_recurrent_regions(cohort, germline_rule="none")),
        ("options", lambda cohort: api.find_recurrent_regions(cohort, options=api.ReadOptions(gaps="neutral"))),
        ("cohort", lambda cohort: api.scan_genome(cohort)),
        ("track", lambda cohort: api.call_recurrent_regions(pd.DataFrame(), cohort)),
        ("result", lambda cohort: api.write_results(cohort, "unused")),
    ],
)
def test_an_invalid_input_raises_an_error_that_names_the_parameter(cohort, parameter, call):
    with pytest.raises(api.InputError) as raised:
        call(cohort)
    assert raised.value.parameter == parameter


def test_every_exported_name_resolves():
    assert [name for name in api.__all__ if getattr(api, name).__name__ != name] == []
