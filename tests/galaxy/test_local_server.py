"""The scripts behind `make galaxy`. These tests need no Galaxy."""

import shutil
import subprocess
import sys

from scripts.local_galaxy.paths import PROJECT
from scripts.local_galaxy.server import _build_job_config

VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def find_python(directory, *versions):
    environment = {"PATH": str(directory), "XDG_CACHE_HOME": str(directory)}
    return subprocess.run(
        [PROJECT / "scripts/find_python.sh", *versions], env=environment, capture_output=True, text=True
    )


def test_jobs_get_every_variable_of_the_numerical_libraries(monkeypatch):
    variables = {"OPENBLAS_CORETYPE": "Haswell", "OPENBLAS_L2_SIZE": "512", "MKL_CBWR": "AVX2"}
    for name, value in (variables | {"UNRELATED_TOKEN": "x"}).items():
        monkeypatch.setenv(name, value)
    [environment] = _build_job_config()["execution"]["environments"].values()
    forwarded = {entry["name"]: entry["value"] for entry in environment["env"]}
    assert forwarded.items() >= variables.items()
    assert "UNRELATED_TOKEN" not in forwarded


def test_an_interpreter_is_found_by_its_version_and_not_by_its_name(tmp_path):
    (tmp_path / f"python{VERSION}").symlink_to(shutil.which("false"))  # As a shim whose version is not installed.
    (tmp_path / "python3").symlink_to(sys.executable)
    assert find_python(tmp_path, "3.99", VERSION).stdout == f"{tmp_path}/python3\n"


def test_a_missing_interpreter_gets_one_line_that_says_what_to_install(tmp_path):
    process = find_python(tmp_path, "3.99")
    assert process.returncode == 1
    [line] = process.stderr.splitlines()
    assert line.startswith("Install Python 3.99")
