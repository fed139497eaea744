import os
from pathlib import Path

import pytest
from hypothesis import settings

from cnscape.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The directory of real public data."""
    if not os.environ.get("CNSCAPE_DATA"):
        pytest.skip("CNSCAPE_DATA is not set")
    return Path(os.environ["CNSCAPE_DATA"]).resolve(strict=True)


@pytest.fixture(scope="session")
def test_data():
    return Path(__file__).parent.parent / "test-data"


@pytest.fixture(scope="session")
def cnscape():
    """Run a command that must succeed."""

    def run_command(*arguments):
        assert main([str(argument) for argument in arguments]) == 0

    return run_command


@pytest.fixture
def refusal(capsys):
    """Run a command that must refuse its input, and return its one-line message."""

    def capture_error(*arguments):
        capsys.readouterr()
        assert main([str(argument) for argument in arguments]) == 1
        [message] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Error: ")]
        return message

    return capture_error
