"""Run one command as a Galaxy job, in the job's working directory."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

from cnscape.cli.main import main
from cnscape.diagnostics import render_message
from cnscape.errors import InputError
from cnscape_galaxy.datasets import link_datasets, read_datasets, validate_datasets
from cnscape_galaxy.forms import Form, load_form
from cnscape_galaxy.messages import ERROR_PREFIX, MessageFormatter

BUILDS = ("hg18", "hg19", "hg38")
_INFERRED_BUILD = re.compile(r"^Build (hg\d\d) was inferred", re.MULTILINE)


def run_job(arguments: Sequence[str]) -> int:
    """Run the command and return its exit code."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--datasets", type=lambda path: read_datasets(Path(path)), default=[])
    parser.add_argument("--build", "--reference-build", action="append", default=[], dest="builds")
    job, arguments = parser.parse_known_args(arguments)
    form = load_form(arguments[0])
    formatter = MessageFormatter(form, job.datasets, arguments)
    log = io.StringIO()
    try:
        build = resolve_build(job.builds)
        validate_datasets(job.datasets)
        # With its arguments in sys.argv, the command also sets up the process: thread limits and signal handlers.
        sys.argv[1:] = [*link_datasets(arguments, job.datasets), *(["--build", build] if build else [])]
        with redirect_stderr(log):
            exit_code = main(renderer=formatter.render_reference)
    except InputError as error:
        log.write(ERROR_PREFIX + render_message(str(error), formatter.render_reference))
        exit_code = 1
    finally:
        sys.stderr.write(formatter.format_log(log.getvalue()))
    if exit_code == 0 and arguments[0] != "reference":  # The data manager has a script for its output.
        inferred = _INFERRED_BUILD.search(log.getvalue())
        describe_outputs(form, formatter, build or (inferred[1] if inferred else None))
    return exit_code


def resolve_build(builds: Sequence[str]) -> str | None:
    """The built-in build that the data and the references are marked with. Raise ``InputError`` if they disagree."""
    distinct = sorted(set(builds))
    if len(distinct) > 1:
        raise InputError(
            f"The data and the chosen references are of different genome builds ({' and '.join(distinct)}). "
            "Choose references of the data's build, or correct the datasets' Database/Build."
        )
    return next((build for build in distinct if build in BUILDS), None)


def describe_outputs(form: Form, formatter: MessageFormatter, build: str | None) -> None:
    """Write the findings, the preview of the results directory, and the outputs' metadata."""
    from cnscape.io.summary import SUMMARY, read_summary
    from cnscape_galaxy.outputs import (
        OUTPUT_DIRECTORY,
        format_contents,
        format_findings,
        write_metadata,
        write_overview,
    )

    if (OUTPUT_DIRECTORY / SUMMARY).exists():
        summary = read_summary(OUTPUT_DIRECTORY)
        Path("findings.md").write_text(formatter.replace_paths(format_findings(summary)), encoding="utf-8")
        Path("contents.html").write_text(format_contents(summary), encoding="utf-8")
        print(*summary.findings, sep="\n")  # Every output's box in the history starts with standard output.
        build = build or next((name for name in BUILDS if name == summary.statistics.get("build")), None)
    if "overview" in form.outputs:
        write_overview(Path(form.outputs["overview"]))
    write_metadata(form.outputs, build)
