"""Configure and start Galaxy. It listens on the loopback address and calls no other host."""

import json
import os
import secrets
import sqlite3
import sys
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import requests
import yaml
from bioblend.galaxy import GalaxyInstance

from cnscape.cli.main import COMMANDS
from scripts.local_galaxy.paths import DATA_MANAGER, GALAXY_BIN, GALAXY_PYTHON, PROJECT, TEST_DATA, list_wrappers
from scripts.local_galaxy.services import HOST, Services, find_free_port, is_server_ready

EMAIL = "cnscape@example.org"
BUILDS = {"hg18": "Human NCBI36 (hg18)", "hg19": "Human GRCh37 (hg19)", "hg38": "Human GRCh38 (hg38)"}
HTML_TOOLS = ("cnscape_run", "cnscape_report")
NUMERICAL_PREFIXES = ("OPENBLAS_", "GOTO_", "MKL_", "BLIS_", "OMP_", "NPY_", "NUMBA_")
OFFLINE = {
    "conda_auto_init": False,
    "conda_auto_install": False,
    "conda_ensure_channels": "conda-forge",
    "enable_mulled_containers": False,
    "involucro_auto_init": False,
    "enable_old_display_applications": False,
    "tool_training_recommendations": False,
}


@dataclass(frozen=True)
class Galaxy:
    """A running server and the API key of its one user, who is an administrator."""

    url: str
    key: str

    @property
    def api(self) -> GalaxyInstance:
        return GalaxyInstance(self.url, self.key)

    @classmethod
    def from_directory(cls, directory: Path) -> Galaxy:
        return cls(**json.loads((directory / "server.json").read_text()))


def start_galaxy(services: Services, *, port: int = 0, settings: Mapping[str, Any] = {}) -> Galaxy:
    """Start Galaxy with the tools of this checkout; ``settings`` replace those of ``galaxy.yml``."""
    port = find_free_port(port)
    url = f"http://{HOST}:{port}"
    config = services.directory / "galaxy.yml"
    config.write_text(
        yaml.safe_dump(
            {
                "galaxy": _build_server_settings(services.directory, url)
                | _build_tool_settings(services.directory)
                | dict(settings)
            }
        )
    )
    services.env["GALAXY_CONFIG_FILE"] = str(config)
    services.start_process("galaxy", GALAXY_BIN / "galaxy-web", "--bind", f"{HOST}:{port}")
    services.start_process(
        "celery", *GALAXY_PYTHON, Path(__file__).with_name("celery_launcher.py"), "--app=galaxy.celery", "worker",
        "--pool=threads", "--concurrency=2", "--queues=celery,galaxy.internal,galaxy.external", "--loglevel=INFO",
    )  # fmt: skip
    services.wait_until("Galaxy", lambda: is_server_ready(url))
    services.wait_until("Galaxy's task queue", lambda: " ready." in services.get_log_path("celery").read_text())
    galaxy = Galaxy(url, _fetch_api_key(url))
    (services.directory / "server.json").write_text(json.dumps(asdict(galaxy)))
    return galaxy


def import_workflows(galaxy: Galaxy) -> None:
    """Put the workflows on the user's list, unless they are there."""
    present = {workflow["name"] for workflow in galaxy.api.workflows.get_workflows()}
    # Galaxy lists the newest first, and that should be the one to start with.
    for path in sorted(PROJECT.glob("workflows/*/*.ga"), key=lambda path: path.stem == "recurrent-regions"):
        workflow = json.loads(path.read_text())
        if workflow["name"] not in present:
            galaxy.api.workflows.import_workflow_dict(workflow)


def write_tool_panel(path: Path, tools: list[Path]) -> str:
    """Write a tool panel of the upload tool and ``tools``, and return its path."""
    entries = "".join(f"<tool file={quoteattr(str(tool))}/>" for tool in tools)
    section = f'<section id="cnscape" name="cnscape">{entries}</section>'
    return write_config(path, f'<toolbox><tool file="data_source/upload.xml"/>{section}</toolbox>')


def sort_by_command(tools: list[Path]) -> list[Path]:
    return sorted(tools, key=lambda tool: list(COMMANDS).index(tool.stem.removeprefix("cnscape_")))


def create_sqlite_database(path: Path) -> str:
    """A database in which readers do not block the writer, and writers wait for the lock."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}?isolation_level=IMMEDIATE&timeout=900"


def _build_server_settings(directory: Path, url: str) -> dict[str, Any]:
    (directory / "data").mkdir(exist_ok=True)  # The task queue needs it, and may be ready before Galaxy has made it.
    secret = directory / "id_secret"
    if not secret.exists():
        secret.write_text(secrets.token_hex(16))
    return OFFLINE | {
        "brand": "cnscape",
        "config_dir": str(directory),
        "managed_config_dir": str(directory),
        "data_dir": str(directory / "data"),
        "tool_data_path": str(directory / "tool-data"),
        "database_connection": create_sqlite_database(directory / "galaxy.sqlite"),
        "amqp_internal_connection": "sqlalchemy+" + create_sqlite_database(directory / "broker.sqlite"),
        "galaxy_infrastructure_url": url,
        "id_secret": secret.read_text(),
        "single_user": EMAIL,
        "admin_users": EMAIL,
        "log_level": "INFO",
        "toolbox_auto_sort": False,
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",  # Spares each job the import of Galaxy.
        "datatypes_config_file": _write_datatypes(directory / "datatypes_conf.xml"),
        "workflow_completion_monitor_sleep": 30,
        "cleanup_job": "onsuccess",
        "tool_sheds_config_file": write_config(directory / "tool_sheds_conf.xml", "<tool_sheds/>"),
        "builds_file_path": write_config(
            directory / "builds.txt", "".join(f"{key}\t{name}\n" for key, name in BUILDS.items())
        ),
        "sanitize_allowlist_file": write_config(directory / "sanitize_allowlist.txt", "\n".join(HTML_TOOLS) + "\n"),
        "tool_test_data_directories": str(TEST_DATA),
        "job_config": _build_job_config(),
    }


def find_default_datatypes() -> Path:
    return next(GALAXY_BIN.parent.glob("lib/*/site-packages/galaxy/config/sample/datatypes_conf.xml.sample"))


def _write_datatypes(path: Path) -> str:
    """Write Galaxy's own datatypes, with PNG as a plain image: counting a figure's pixel values takes seconds."""
    png = 'extension="png" type="galaxy.datatypes.images:'
    return write_config(
        path, find_default_datatypes().read_text().replace(f'{png}Png"', f'{png}Image" subclass="true"')
    )


def _build_tool_settings(directory: Path) -> dict[str, Any]:
    # Every wrapper requires python; this makes that mean the environment that holds cnscape's dependencies.
    python = directory / "dependencies/python/default"
    python.parent.mkdir(parents=True, exist_ok=True)
    python.unlink(missing_ok=True)
    python.symlink_to(sys.prefix)
    resolver = {"type": "galaxy_packages", "base_path": str(directory / "dependencies"), "versionless": True}
    locations = directory / "tool-data/cnscape_references.loc"
    if not locations.exists():
        write_config(locations, (PROJECT / "tools/tool-data/cnscape_references.loc.sample").read_text())
    managers = (PROJECT / "tools/data_manager_conf.xml").read_text()
    return {
        "tool_config_file": write_tool_panel(directory / "tool_conf.xml", sort_by_command(list_wrappers())),
        "dependency_resolvers": [resolver],
        "tool_data_table_config_path": str(PROJECT / "tools/tool_data_table_conf.xml.sample"),
        "data_manager_config_file": write_config(
            directory / "data_manager_conf.xml",
            managers.replace("<data_managers>", f"<data_managers tool_path={quoteattr(str(DATA_MANAGER.parents[1]))}>"),
        ),
    }


def _build_job_config() -> dict[str, Any]:
    # Jobs start with an empty environment. A subset of these variables can crash OpenBLAS, so all are forwarded.
    variables = [
        {"name": name, "value": value} for name, value in os.environ.items() if name.startswith(NUMERICAL_PREFIXES)
    ]
    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 4}},
        "execution": {"default": "local", "environments": {"local": {"runner": "local", "env": variables}}},
    }


def _fetch_api_key(url: str) -> str:
    with requests.Session() as session:
        session.get(url).raise_for_status()  # The first visit creates the single user.
        user = session.get(f"{url}/api/users/current").json()
        response = session.get(f"{url}/api/users/{user['id']}/api_key")
    response.raise_for_status()
    return response.json()


def write_config(path: Path, text: str) -> str:
    """Write a configuration file, and return its path as a setting."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)
