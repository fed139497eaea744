import os
from itertools import count
from pathlib import Path

import pytest

from scripts.local_galaxy.jobs import History
from scripts.local_galaxy.server import Galaxy
from tests.galaxy.job_runner import FLAG_OR_PATH, HISTORY_LIMIT, run_in_directory


@pytest.fixture(scope="session")
def galaxy():
    """The Galaxy whose work directory CNSCAPE_GALAXY names: that of `make test`, or .galaxy for `make galaxy`."""
    return Galaxy.from_directory(Path(os.environ["CNSCAPE_GALAXY"]))


@pytest.fixture
def history(galaxy, request):
    return History(galaxy, request.node.name)


@pytest.fixture
def get_error(tmp_path, capsys):
    """Run a job that must fail, and return the lines of its standard error."""
    numbers = count()

    def run_job(arguments, datasets):
        capsys.readouterr()
        assert run_in_directory(tmp_path / f"job{next(numbers)}", arguments, datasets) == 1
        output, log = capsys.readouterr()
        assert not output
        assert len(log.splitlines()[0]) <= HISTORY_LIMIT
        assert not FLAG_OR_PATH.search(log), log
        return log.splitlines()

    return run_job


@pytest.fixture(scope="session")
def run_job_directory(tmp_path_factory, cnscape):
    """The working directory of a `run` job on simulated tumours with alleles, and their normals."""
    simulated, directory = tmp_path_factory.mktemp("simulated"), tmp_path_factory.mktemp("run") / "job"
    cnscape("simulate", "--tumours", 20, "--alleles", "--expression-genes", 0, "-o", simulated)
    datasets = [
        ("cohort", "tumours", simulated / "cohort.seg"),
        ("reading.normals", "blood", simulated / "normals.seg"),
    ]
    assert run_in_directory(directory, ["run", "--atlas-study", "gbm", "--output", "out"], datasets) == 0
    return directory
