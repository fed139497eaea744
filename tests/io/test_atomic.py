import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest

from cnscape.errors import InputError
from cnscape.io.atomic import list_files, stage_directory, stage_file
from cnscape.io.summary import SUMMARY


def populate_directory(directory, *names, command="run", inputs=(), interrupt=False):
    with stage_directory(directory, command=command, inputs=inputs) as staging_directory:
        for name in names:
            (staging_directory / name).parent.mkdir(exist_ok=True)
            (staging_directory / name).write_text(" ".join(names))
        (staging_directory / SUMMARY).write_text(json.dumps({"command": command, "version": "0", "files": names}))
        if interrupt:
            raise KeyboardInterrupt


def write_file(path, inputs=(), interrupt=False):
    with stage_file(path, inputs=inputs) as staged:
        staged.write_text("new")
        if interrupt:
            raise KeyboardInterrupt


@pytest.fixture
def cohort(test_data, tmp_path):
    (tmp_path / "in").mkdir()
    return shutil.copy(test_data / "cohort.seg", tmp_path / "in" / "cohort.seg")


def test_an_interrupted_command_leaves_the_earlier_output_and_nothing_else(tmp_path):
    (tmp_path / "a.tsv").write_text("old")
    populate_directory(tmp_path / "out", "b.tsv")
    with pytest.raises(KeyboardInterrupt):
        write_file(tmp_path / "a.tsv", interrupt=True)
    for directory in ("out", "new/out"):
        with pytest.raises(KeyboardInterrupt):
            populate_directory(tmp_path / directory, "b.tsv", "c.tsv", interrupt=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tsv", "b.tsv", "out", SUMMARY]
    assert [(tmp_path / name).read_text() for name in ("a.tsv", "out/b.tsv")] == ["old", "b.tsv"]


def test_a_second_run_removes_the_files_of_the_first_but_not_the_users_or_its_inputs(tmp_path):
    populate_directory(tmp_path, "a.tsv", "figures/a.png", "kept.tsv")
    (tmp_path / "notes.txt").touch()
    populate_directory(tmp_path, "b.tsv", inputs=[tmp_path / "kept.tsv"])
    assert list_files(tmp_path) == ["b.tsv", "kept.tsv", "notes.txt", SUMMARY]


@pytest.mark.parametrize("name", ["samples.tsv", "figures/a.png", "figures", SUMMARY])
@pytest.mark.parametrize("has_earlier_result", [False, True])
def test_a_file_that_no_earlier_result_lists_is_not_replaced(tmp_path, name, has_earlier_result):
    if has_earlier_result:
        populate_directory(tmp_path, "regions.tsv")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"command": "run"}')
    before = {file: (tmp_path / file).read_text() for file in list_files(tmp_path)}
    with pytest.raises(InputError, match=f"{name} is not part of an earlier cnscape result"):
        populate_directory(tmp_path, "regions.tsv", "samples.tsv", "figures/a.png")
    assert {file: (tmp_path / file).read_text() for file in list_files(tmp_path)} == before


def test_a_second_job_is_refused_while_the_first_writes_the_directory(refusal, cohort, tmp_path):
    with stage_directory(tmp_path / "out", command="run") as staging_directory:
        (staging_directory / "regions.tsv").write_text("first")
        for _ in range(2):
            assert "Another cnscape job" in refusal("run", cohort, "--no-report", "-o", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["regions.tsv"]


def test_the_result_of_another_command_is_not_overwritten(tmp_path):
    populate_directory(tmp_path, "samples.tsv")
    with pytest.raises(InputError, match="another result, of `run"):
        populate_directory(tmp_path, "samples.tsv", command="qc")


@pytest.mark.parametrize("given", ["in/cohort.seg", "in/../in/cohort.seg", "soft", "hard", "in", "linked", "links"])
def test_an_input_is_known_through_links_and_directories(cohort, tmp_path, given):
    (tmp_path / "links").mkdir()
    for name in ("soft", "links/soft"):
        (tmp_path / name).symlink_to(cohort)
    (tmp_path / "hard").hardlink_to(cohort)
    (tmp_path / "linked").symlink_to(cohort.parent)
    with pytest.raises(InputError, match="is an input"):
        write_file(cohort, [tmp_path / given])
    with pytest.raises(InputError, match="is an input"):
        populate_directory(cohort.parent, "cohort.seg", inputs=[tmp_path / given])
    assert cohort.read_text().startswith("ID\t")


def test_a_figure_or_a_report_can_be_redone_inside_the_result_that_it_shows(tmp_path):
    populate_directory(tmp_path, "regions.tsv")
    for _ in range(2):
        write_file(tmp_path / "genome.png", [tmp_path])
        populate_directory(tmp_path / "report", "report.html", command="report", inputs=[tmp_path])
    assert list_files(tmp_path) == ["genome.png", "regions.tsv", "report/report.html", f"report/{SUMMARY}", SUMMARY]


def test_a_file_in_the_manifest_is_an_input(refusal, cohort, tmp_path):
    (tmp_path / "files.json").write_text(json.dumps([{"name": "mine", "path": str(cohort)}]))
    assert "is an input" in refusal("import", "--manifest", tmp_path / "files.json", "-o", cohort)


def test_two_outputs_cannot_share_a_name(refusal, cohort, tmp_path):
    assert "another output" in refusal("import", cohort, "-o", tmp_path / "a", "--samples", tmp_path / "a")


def test_a_full_disk_gets_one_line_and_leaves_no_file(cohort, tmp_path):
    process = subprocess.run(
        [sys.executable, "-B", "-m", "cnscape", "run", cohort, "--no-report", "-o", tmp_path / "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (process.returncode, process.stderr.splitlines()[-1]) == (1, "Error: File too large.")
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_running_out_of_memory_gets_one_line(refusal, cohort, tmp_path, monkeypatch):
    monkeypatch.setattr("cnscape.cli.scan.scan_genome", lambda *_, **__: bytearray(2**62))
    assert "not enough memory" in refusal("scan", cohort, "-o", tmp_path / "a")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_cancelled_job_leaves_no_file(tmp_path, number):
    os.mkfifo(tmp_path / "pipe")
    with (
        subprocess.Popen(
            [sys.executable, "-m", "cnscape", "import", tmp_path / "pipe", "-o", tmp_path / "a.seg"],
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as job,
        (tmp_path / "pipe").open("w"),
    ):  # Opens once the job has staged its output and waits for input.
        job.send_signal(number)
        assert job.wait(60) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["pipe"]


def test_a_directory_that_cannot_be_written_to_is_named(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.setattr(os, "mkdir", Mock(side_effect=PermissionError(13, "Permission denied")))
    with pytest.raises(InputError, match="out cannot be written to"):
        populate_directory(tmp_path / "out")
