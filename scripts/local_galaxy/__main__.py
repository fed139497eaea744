"""Run a real Galaxy with the cnscape tools, or test them in one. The Makefile installs what this needs."""

import argparse
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from scripts.local_galaxy import planemo
from scripts.local_galaxy.export import export_workflow, get_native_path
from scripts.local_galaxy.paths import DATA_MANAGER, PROJECT, SCRATCH, list_workflows, list_wrappers
from scripts.local_galaxy.server import import_workflows, start_galaxy
from scripts.local_galaxy.services import manage_services
from scripts.local_galaxy.shed import check_shed
from scripts.local_galaxy.slurm import check_slurm


def serve_galaxy() -> None:
    """Start Galaxy with the tools and workflows. Histories are kept in .galaxy/ for the next start."""
    print("Starting Galaxy, which takes about a minute.", flush=True)
    with manage_services(PROJECT / ".galaxy", keep=True) as services, suppress(KeyboardInterrupt):
        galaxy = start_galaxy(services, port=8080)
        import_workflows(galaxy)
        print(f"Galaxy is ready at {galaxy.url}/workflows/list\nPress Ctrl-C to stop it.", flush=True)
        while True:
            services.check_alive()
            time.sleep(1)


def run_linters() -> None:
    """Lint the wrappers, the workflows and the Tool Shed repository."""
    planemo.lint_sources([*list_wrappers(), DATA_MANAGER], [*map(get_native_path, list_workflows())])


def run_tests(files: list[Path]) -> None:
    """Test wrappers (.xml) or workflows (.ga); by default all of them, with the tests in tests/galaxy."""
    with manage_services(SCRATCH) as services, ThreadPoolExecutor(1) as executor:
        galaxy = start_galaxy(services)
        if files:
            return planemo.run_tests(galaxy, files)
        env = os.environ | {"CNSCAPE_GALAXY": str(SCRATCH)}
        options = ["-q", "-rs", "--numprocesses=3", "--dist=loadfile", "--durations=10", "-m", "galaxy"]
        command = [sys.executable, "-m", "pytest", *options, "tests/galaxy"]
        pytest = executor.submit(subprocess.run, command, cwd=PROJECT, env=env, capture_output=True, text=True)
        try:
            # Wrappers go first, so that one job fills numba's cache before a workflow starts several at once.
            planemo.run_tests(galaxy, [*list_wrappers(), DATA_MANAGER, *map(get_native_path, list_workflows())])
        finally:
            print(pytest.result().stdout, pytest.result().stderr, flush=True)
        sys.exit(pytest.result().returncode)


def export_workflows() -> None:
    """Write each workflow's .ga file from its .gxwf.yml file."""
    with manage_services(SCRATCH) as services:
        galaxy = start_galaxy(services)
        for source in list_workflows():
            export_workflow(galaxy, source)


def main() -> None:
    actions = {
        "serve": (serve_galaxy, serve_galaxy.__doc__),
        "lint": (run_linters, run_linters.__doc__),
        "test": (run_tests, run_tests.__doc__),
        "export": (export_workflows, export_workflows.__doc__),
        "shed": (lambda: check_shed(PROJECT / ".galaxy-shed"), "Install from a private Tool Shed, and test."),
        "slurm": (lambda: check_slurm(PROJECT / ".galaxy-slurm"), "Run the array workflow on a private Slurm."),
    }
    parser = argparse.ArgumentParser(prog="python -m scripts.local_galaxy", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for name, (action, summary) in actions.items():
        commands.add_parser(name, help=summary).set_defaults(action=action)
    commands.choices["test"].add_argument("files", type=Path, nargs="*")
    options = vars(parser.parse_args())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers stop with this program.
    options.pop("action")(**options)


if __name__ == "__main__":
    main()
