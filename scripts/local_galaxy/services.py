"""Background processes that are stopped at the end of a `with` block."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import requests

from scripts.local_galaxy.paths import GALAXY_BIN, TEST_DATA

HOST = "127.0.0.1"
START_TIMEOUT_SECONDS = 900
STOP_TIMEOUT_SECONDS = 10


def build_environment() -> dict[str, str]:
    """The environment of Galaxy and planemo."""
    return os.environ | {
        "PATH": f"{GALAXY_BIN}{os.pathsep}{os.environ['PATH']}",
        "VIRTUAL_ENV": str(GALAXY_BIN.parent),
        "GALAXY_TEST_FILE_DIR": str(TEST_DATA),  # Else a misspelt test file is looked for on GitHub.
        "OPENBLAS_NUM_THREADS": "1",
    }


@dataclass
class Services:
    """Programs that share a work directory, where each has its log, and an environment."""

    directory: Path
    stack: ExitStack
    env: dict[str, str] = field(default_factory=build_environment)
    running: dict[str, subprocess.Popen] = field(default_factory=dict)

    def get_log_path(self, name: str) -> Path:
        return self.directory / f"{name}.log"

    def start_process(self, name: str, *arguments: object) -> None:
        """Start a program in a process group of its own, so that its children end with it."""
        with self.get_log_path(name).open("w") as log:
            self.running[name] = subprocess.Popen(
                [str(word) for word in arguments], cwd=self.directory, env=self.env, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT,
            )  # fmt: skip
        self.stack.callback(_stop_process, self.running[name])

    def wait_until(self, description: str, condition: Callable[[], object]) -> None:
        """Poll ``condition``. Exit if a program stops or the timeout expires."""
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not condition():
            self.check_alive()
            if time.monotonic() > deadline:
                raise SystemExit(f"Timed out waiting for {description}. The logs are in {self.directory}.")
            time.sleep(0.5)

    def check_alive(self) -> None:
        for name, process in self.running.items():
            if process.poll() is not None:
                tail = "\n".join(self.get_log_path(name).read_text().splitlines()[-20:])
                raise SystemExit(f"{name} has stopped. The end of {self.get_log_path(name)}:\n{tail}")


@contextmanager
def manage_services(directory: Path, *, keep: bool = False) -> Iterator[Services]:
    """Work in ``directory``, which is emptied first unless ``keep`` is set."""
    if directory.exists() and not keep:
        shutil.rmtree(directory)
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        yield Services(directory.resolve(), stack)


def find_free_port(preferred: int = 0) -> int:
    """The preferred port if it is free, else any free one."""
    with socket.socket() as test_socket:
        test_socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            test_socket.bind((HOST, preferred))
        except OSError:
            test_socket.bind((HOST, 0))
        return test_socket.getsockname()[1]


def is_server_ready(url: str) -> bool:
    """Whether a Galaxy or a Tool Shed answers."""
    with suppress(requests.RequestException):
        return requests.get(f"{url}/api/version", timeout=10).ok
    return False


def _stop_process(process: subprocess.Popen) -> None:
    for stop_signal in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, stop_signal)
            process.wait(STOP_TIMEOUT_SECONDS)
