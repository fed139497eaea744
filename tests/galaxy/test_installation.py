"""The package works away from the checkout. `make test` runs these with the Galaxy tests, as they are slow."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from scripts.local_galaxy.paths import PROJECT

pytestmark = pytest.mark.galaxy
UV = Path(sys.executable).with_name("uv")


def run_program(*arguments, cwd):
    process = subprocess.run([str(word) for word in arguments], cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def build_wheel(directory):
    run_program(UV, "build", "--wheel", "--out-dir", directory, PROJECT, cwd=directory)
    return next(directory.glob("*.whl"))


def create_git_repository(directory):
    """A repository of the files as they stand, so that uncommitted work is tested too."""
    repository = directory / "repository"
    shutil.copytree(PROJECT / "lib", repository / "lib")
    for name in (".gitignore", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, repository)
    for arguments in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m Copy"):
        run_program("git", *arguments.split(), cwd=repository)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [build_wheel, create_git_repository])
def test_an_installed_copy_finds_the_planted_genes_with_its_built_in_references(source, tmp_path, test_data):
    run_program(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run_program(UV, "pip", "install", "--python", "venv/bin/python", source(tmp_path), cwd=tmp_path)
    assert str(tmp_path) in run_program(
        "venv/bin/python", "-c", "import cnscape; print(cnscape.__file__)", cwd=tmp_path
    )
    run_program("venv/bin/cnscape", "run", test_data / "cohort.seg", "--build", "hg19", "-o", "out", cwd=tmp_path)
    genes = pd.read_csv(tmp_path / "out/region_genes.tsv", sep="\t")
    assert {"EGFR", "MYC", "CDKN2A", "PTEN"} <= set(genes["gene"])
    assert "EGFR" in (tmp_path / "out/report.html").read_text()
