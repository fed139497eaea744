"""planemo's linters and tests, with a check that every test ran."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml

from scripts.local_galaxy.paths import GALAXY_PYTHON, PROJECT
from scripts.local_galaxy.server import Galaxy
from scripts.local_galaxy.services import build_environment

CONCURRENT_COMMAND_COUNT = 8  # A test spends most of its time waiting for Galaxy's queues.


@dataclass(frozen=True)
class CommandResult:
    """A finished planemo command. ``index`` is its position among the commands, and ``directory`` its working one."""

    index: int
    directory: Path
    exit_code: int
    seconds: float

    @property
    def log(self) -> str:
        return (self.directory / "planemo.log").read_text()


def run_commands(commands: Sequence[Sequence[object]]) -> Iterator[CommandResult]:
    """Run planemo commands concurrently, and yield each result when it is ready."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = {tempfile.mkdtemp(dir=scratch): [*map(str, command)] for command in commands}
        launcher = Path(__file__).with_name("planemo_launcher.py")
        with subprocess.Popen(
            [*GALAXY_PYTHON, launcher, str(CONCURRENT_COMMAND_COUNT), json.dumps(arguments)],
            env=build_environment(), stdout=subprocess.PIPE,
        ) as process:  # fmt: skip
            for directory, exit_code, seconds in map(json.loads, process.stdout or ()):
                yield CommandResult(list(arguments).index(directory), Path(directory), exit_code, seconds)
    if process.returncode:
        raise SystemExit(f"{launcher.name} exited with code {process.returncode}.")


def lint_sources(tools: Sequence[Path], workflows: Sequence[Path]) -> None:
    """Lint wrappers (.xml), workflows (.ga) and what a Tool Shed would get; a warning fails too."""
    linters = {
        # The library lies beside the wrappers only in the Tool Shed's layout, which shed_lint covers.
        "lint": ["--skip", "RequiredFilesExist", *tools],
        "workflow_lint": [*workflows, *(path.with_name(".dockstore.yml") for path in workflows)],
        # The skipped checks ask the public Tool Shed.
        "shed_lint": ["--tools", "--skip", "version_bumped,shed_remote_repository_url", PROJECT],
    }
    commands = [[name, "--report_level", "warn", "--fail_level", "warn", *rest] for name, rest in linters.items()]
    exit_codes = []
    for result in run_commands(commands):
        name = commands[result.index][0]
        print(f"{result.log}planemo {name}: failed" if result.exit_code else f"planemo {name}: passed", flush=True)
        exit_codes.append(result.exit_code)
    if any(exit_codes):
        raise SystemExit(1)


def run_tests(galaxy: Galaxy, files: Sequence[Path]) -> None:
    """Run the tests of wrappers (.xml) and workflows (.ga), and exit unless every one ran and passed."""
    command = [
        "test", "--engine", "external_galaxy", "--galaxy_url", galaxy.url, "--galaxy_admin_key", galaxy.key,
        "--galaxy_user_key", galaxy.key, "--no_shed_install", "--polling_backoff", 1,
        "--test_output_json", "report.json",
    ]  # fmt: skip
    results = run_commands([[*command, file.resolve()] for file in files])
    if failed := [files[result.index].name for result in results if not _report_tests(files[result.index], result)]:
        raise SystemExit(f"Tests failed or did not run: {', '.join(failed)}")


def _report_tests(file: Path, result: CommandResult) -> bool:
    """Print the outcome of the tests of ``file``, and return whether all passed."""
    report = result.directory / "report.json"
    tests = json.loads(report.read_text())["tests"] if report.exists() else []
    # planemo skips a tool that Galaxy has not loaded, so count against the file itself.
    failures = [test for test in tests if (test.get("data") or {}).get("status") != "success"]
    passed_count, test_count = len(tests) - len(failures), _count_tests(file)
    ok = result.exit_code == 0 and passed_count == test_count > 0
    lines = [f"{file.name}: {passed_count} of {test_count} tests passed in {result.seconds:.0f} s"]
    if not ok:
        lines += [_format_failure(failure) for failure in failures] or [result.log[-4000:]]
    print("\n".join(lines), flush=True)
    return ok


def _count_tests(file: Path) -> int:
    if file.suffix == ".xml":
        return len(ElementTree.parse(file).findall("tests/test"))
    return len(yaml.safe_load(file.with_name(f"{file.stem}-tests.yml").read_text()))


def _format_failure(failure: dict[str, Any]) -> str:
    data = failure.get("data") or {}
    steps = ((data.get("invocation_details") or {}).get("steps") or {}).values()
    jobs = [data.get("job") or {}, *(job for step in steps for job in step["jobs"] if job["state"] == "error")]
    problems = [data.get("execution_problem"), *(data.get("output_problems") or [])]
    details = [str(problem)[:700] for problem in problems if problem and "Job in error state" not in problem]
    details += [job[key][-1000:] for job in jobs for key in ("command_line", "stderr") if job.get(key)]
    return "\n    ".join([f"  FAILED {failure['id']}", *details])
