"""Run the Galaxy entry point in this process, without a server."""

import json
import re
import sys

import pytest

from cnscape_galaxy.job import run_job

HISTORY_LIMIT = 254
FLAG_OR_PATH = re.compile(r"(?<![\w-])--[a-z]|(?<![\w)])/\w+/|`|-dataset\b")


def run_in_directory(directory, arguments, datasets):
    """Run a job on ``datasets``, each a (location, name, path), and return its exit code."""
    directory.mkdir()
    entries = [
        {"location": location, "name": name, "path": str(path), "argument": str(path)}
        for location, name, path in datasets
    ]
    (directory / "datasets.json").write_text(json.dumps(entries))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        patch.setattr(sys, "argv", ["cnscape_run.py"])
        patch.setattr("signal.signal", lambda *_: None)
        return run_job(["--datasets", "datasets.json", *map(str, arguments)])
