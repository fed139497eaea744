"""Run a cnscape command in a Galaxy job.

The arguments are those of the command line, plus ``--datasets FILE``, which lists the job's input datasets, and
``--reference-build BUILD`` for each reference whose build Galaxy knows.
"""

import os
import sys
from pathlib import Path

TOOL_DIRECTORY = Path(__file__).resolve().parent
# The Tool Shed's layout, or a checkout's.
LIBRARY = TOOL_DIRECTORY / "lib" if (TOOL_DIRECTORY / "lib").is_dir() else TOOL_DIRECTORY.parent / "lib"


def main() -> int:
    sys.path.insert(0, str(LIBRARY))
    # A job's home directory is temporary, so the font list is cached beside the library, as numba's code is.
    if os.access(LIBRARY, os.W_OK):
        os.environ.setdefault("MPLCONFIGDIR", str(LIBRARY / "cnscape/__pycache__/matplotlib"))
    if sys.argv[1:] == ["--version"]:
        from cnscape import __version__

        print(__version__)
        return 0
    from cnscape_galaxy.job import run_job

    return run_job(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
