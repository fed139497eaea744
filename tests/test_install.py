"""A wheel and a git URL each give a working command in an empty environment."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent


def run_uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def build_wheel(directory):
    run_uv("build", "--wheel", "--out-dir", directory, ROOT)
    return next(directory.glob("*.whl"))


def get_git_url(directory):
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    return f"cnscape @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("get_requirement", [build_wheel, get_git_url])
def test_an_installed_command_runs_the_main_job_with_its_built_in_data(get_requirement, test_data, tmp_path):
    environment, results = tmp_path / "environment", tmp_path / "results"
    run_uv("venv", "--python", sys.executable, environment)
    run_uv("pip", "install", "--python", environment / "bin/python", get_requirement(tmp_path))
    subprocess.run([environment / "bin/cnscape", "run", test_data / "cohort.seg", "-o", results], check=True)
    regions = pd.read_csv(results / "regions.tsv", sep="\t")
    assert "gbm" in regions.loc[regions["genes"].str.contains("EGFR"), "atlas_studies"].item()
    assert regions.loc[regions["genes"].str.contains("UGT2B17"), "known_cnv_fraction"].item() == 1
    assert "EGFR" in (results / "report.html").read_text()
