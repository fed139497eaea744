"""The `cnscape` command. Only the chosen command's module is imported, so that `--help` is instant."""

import argparse
import atexit
import gc
import importlib
import keyword
import os
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cnscape.version import VERSION

if TYPE_CHECKING:
    from cnscape.diagnostics import Reference, Renderer

COMMANDS = {
    "run": "the main job: from a cohort to annotated regions, a gene matrix and a report",
    "baseline": "take broad changes off each tumour (calibrated) or off the entropy track (published)",
    "scan": "score every position for recurrent change",
    "call": "find the recurrent regions in a scanned track",
    "annotate": "add genes, cytobands and germline evidence to regions",
    "project": "turn a cohort into a genes-by-samples matrix",
    "import": "turn any caller's files into one clean SEG file",
    "segment": "segment probes by circular binary segmentation",
    "qc": "check samples for noise, duplicates and swaps",
    "scores": "score each tumour's aneuploidy, LOH, genome doubling and HRD",
    "classify": "predict groups or survival from a gene matrix",
    "cluster": "find subtypes in a gene matrix, if there are any",
    "gsea": "test gene sets between two groups",
    "compare": "test regions, arms or genes against groups, each other or expression",
    "survival": "test regions, genes or clusters against survival",
    "oncoprint": "draw genes by tumours with copy number, LOH and mutations, and count pathways",
    "plot": "draw one figure",
    "report": "gather results in one HTML file and one PDF",
    "export": "write results in the formats of GISTIC2, cBioPortal, GSEA, IGV and UCSC",
    "simulate": "make a cohort with known truth",
    "reference": "download gene models, bands and catalogues of inherited variants",
}


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser, with the options of one command filled in."""
    parser = argparse.ArgumentParser(prog="cnscape", description="Recurrent copy-number changes in tumour cohorts.")
    parser.add_argument("--version", action="version", version=f"cnscape {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        options = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name == command:
            module = importlib.import_module(f"cnscape.cli.{name}{'_' * keyword.iskeyword(name)}")
            options.description = module.__doc__
            options.set_defaults(run=module.run_command)
            module.add_arguments(options)
    return parser


def main(argv: Sequence[str] | None = None, *, renderer: Renderer | None = None) -> int:
    """Run a command and return its exit code. Invalid input gets one line on stderr; a bug keeps its traceback.

    ``renderer`` words the parameters and commands that messages refer to; by default they become flags.
    """
    if argv is None:
        argv = sys.argv[1:]
        _set_up_process()
    args = build_parser(argv[0] if argv else None).parse_args(argv)
    import logging

    from cnscape.diagnostics import render_message
    from cnscape.errors import InputError

    args.renderer = renderer or render_flag
    log, handler = logging.getLogger("cnscape"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        args.run(args)
    except InputError as error:
        log.error("Error: %s", render_message(str(error), args.renderer))
    except OSError as error:
        log.error("Error: %s%s.", f"{error.filename}: " if error.filename else "", error.strerror or error)
    except MemoryError:
        log.error("Error: there is not enough memory for this input. Give the job more, or split the input.")
    except KeyboardInterrupt:
        log.error("Interrupted before completion.")
    else:
        return 0
    finally:
        log.removeHandler(handler)
    return 1


def render_flag(reference: Reference) -> str:
    """A parameter as its flag, or a command as it is typed."""
    flag = reference.name.replace("_", "-")
    if reference.is_command:
        return f"`cnscape {flag}`"
    if reference.value == "False":
        return f"--no-{flag}"
    return f"--{flag}" if reference.value in (None, "True") else f"--{flag} {reference.value}"


def _set_up_process() -> None:
    # Imports and figures allocate many long-lived objects, which the default threshold rescans often.
    gc.set_threshold(1_000_000)
    bytes(8 * 1024**2)  # Once it has freed this much, glibc reuses the pages of smaller arrays and does not unmap them.
    atexit.register(gc.freeze)  # The collections at interpreter exit would traverse every imported object.
    # --threads is the only source of parallel work; a cluster grants no more than that.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # So that a cancelled job removes its staging directory; under nohup, SIGHUP stays ignored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
