"""The paths of the checkout, the Galaxy installation and the scratch directory."""

import os
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
TEST_DATA = PROJECT / "test-data"
DATA_MANAGER = PROJECT / "tools/data_manager/cnscape_reference.xml"
SCRATCH = PROJECT / ".galaxy-test"  # Emptied at each start; holds the logs and the directories of failed jobs.

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cnscape"
GALAXY_BIN = CACHE / "galaxy/bin"  # The Makefile installs Galaxy and planemo here.
GALAXY_PYTHON = (GALAXY_BIN / "python", "-P")  # Without -P, planemo.py would shadow the package for a launcher.


def list_wrappers() -> list[Path]:
    """The tools that users see."""
    return sorted(PROJECT.glob("tools/cnscape_*.xml"))


def list_workflows() -> list[Path]:
    """The workflows, in the form in which they are written."""
    return sorted(PROJECT.glob("workflows/*/*.gxwf.yml"))
