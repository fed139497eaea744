"""Run several planemo commands after one import of planemo, which takes seconds. Galaxy's interpreter runs this file.

The arguments are the number of concurrent commands, and a JSON object of each command's arguments by its working
directory. A command writes to ``planemo.log`` there. When it ends, a JSON line gives the directory, the exit code and
the duration in seconds.
"""

import gc
import json
import multiprocessing
import os
import sys
import tempfile
import time
import traceback
from functools import partial, wraps
from pathlib import Path

create_temporary_file = tempfile.NamedTemporaryFile


@wraps(create_temporary_file)
def create_unbuffered_file(mode: str = "w+b", **options: object) -> object:
    # galaxy-tool-util 26.1 uploads a test's directory as a temporary tar file that it never flushes. Python 3.14
    # buffers 128 KiB, so a small directory would arrive empty.
    return create_temporary_file(mode, **({"buffering": 0} if "b" in mode else {}) | options)


def run_command(command: tuple[str, list[str]]) -> tuple[str, int, float]:
    from planemo.cli import planemo

    directory, arguments = command
    os.chdir(directory)
    start, exit_code = time.monotonic(), 1
    with Path("planemo.log").open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    try:
        planemo(arguments)
    except SystemExit as system_exit:
        exit_code = int(bool(system_exit.code))
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    return directory, exit_code, time.monotonic() - start


def main() -> None:
    gc.disable()
    import planemo.cli
    import planemo.commands.cmd_test  # noqa: F401
    from galaxy.tool_util.verify import interactor

    gc.freeze()
    gc.enable()
    tempfile.NamedTemporaryFile = create_unbuffered_file
    # At the default interval of 0.25 s, polling takes half of the server's CPU time.
    interactor.wait_on = partial(interactor.wait_on, delta=1, polling_backoff=0.1)
    with multiprocessing.get_context("fork").Pool(int(sys.argv[1]), maxtasksperchild=1) as pool:
        for result in pool.imap_unordered(run_command, json.loads(sys.argv[2]).items()):
            print(json.dumps(result), flush=True)
    os._exit(0)  # A finalizer of cwl_utils prints a traceback at interpreter shutdown.


if __name__ == "__main__":
    main()
