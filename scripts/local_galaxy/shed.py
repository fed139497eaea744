"""Upload the suite to a private Tool Shed, install it into an empty Galaxy with conda, and test the installed tools."""

import secrets
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import requests
import yaml
from bioblend.toolshed import ToolShedInstance

from scripts.local_galaxy.jobs import History
from scripts.local_galaxy.paths import CACHE, DATA_MANAGER, GALAXY_BIN, PROJECT, TEST_DATA, list_wrappers
from scripts.local_galaxy.planemo import run_commands, run_tests
from scripts.local_galaxy.server import (
    EMAIL,
    Galaxy,
    create_sqlite_database,
    start_galaxy,
    write_config,
    write_tool_panel,
)
from scripts.local_galaxy.services import HOST, Services, find_free_port, is_server_ready, manage_services

REPOSITORY = yaml.safe_load((PROJECT / ".shed.yml").read_text())
CONDA = CACHE / "conda"


def check_shed(directory: Path) -> None:
    _install_conda()
    with manage_services(directory) as services:
        copy = _copy_without_pysam(services.directory / "repository")
        url, key = _start_shed(services)
        _upload_repository(copy, url, key)
        galaxy = start_galaxy(services, settings=_build_empty_galaxy_settings(services.directory, url))
        _install_repository(galaxy, url)
        tools = [copy / tool.relative_to(PROJECT) for tool in (*list_wrappers(), DATA_MANAGER)]
        _check_main_workflow(galaxy)
        run_tests(galaxy, tools)
        _check_jobs_used_conda(services.directory)


def _install_conda() -> None:
    if (CONDA / "bin/conda").exists():
        return
    installer = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    if installer is None:
        raise SystemExit("The Tool Shed check needs micromamba, mamba or conda on the PATH.")
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge", f"--prefix={CONDA}"]
    subprocess.run([installer, "create", *options, "conda"], check=True)


def _copy_without_pysam(copy: Path) -> Path:
    for name in ("tools", "lib", "test-data"):
        shutil.copytree(PROJECT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".shed.yml", "LICENSE"):
        shutil.copy(PROJECT / name, copy)
    macros = copy / "tools/macros.xml"
    macros.write_text("".join(line for line in macros.read_text().splitlines(True) if ">pysam<" not in line))
    print("This check uses conda-forge alone, so its copy of the suite does not require pysam (Bioconda).")
    for wrapper in sorted(copy.glob("tools/**/cnscape_*.xml")):
        tree = ElementTree.parse(wrapper)
        tests = tree.find("tests")
        for number, test in enumerate(list(tests), start=1):
            if any(kind in param.get("value", "") for param in test.iter("param") for kind in (".vcf", ".bcf")):
                tests.remove(test)
                tree.write(wrapper)
                print(f"Skipping test {number} of {wrapper.name}, which reads VCF.")
    return copy


def _start_shed(services: Services) -> tuple[str, str]:
    port, first_key, password = find_free_port(), secrets.token_hex(16), secrets.token_hex(16)
    url, home = f"http://{HOST}:{port}", services.directory / "shed"
    (home / "uploads").mkdir(parents=True)
    settings = {
        "tool_shed_url": url,
        "database_connection": create_sqlite_database(home / "shed.sqlite"),
        "hgweb_config_dir": str(home),
        "file_path": str(home / "repositories"),
        "new_file_path": str(home / "uploads"),
        "id_secret": secrets.token_hex(16),
        "bootstrap_admin_api_key": first_key,
        "admin_users": EMAIL,
        "log_level": "INFO",
    }
    services.env["TOOL_SHED_CONFIG_FILE"] = write_config(
        home / "tool_shed.yml", yaml.safe_dump({"tool_shed": settings})
    )
    app = "tool_shed.webapp.fast_factory:factory"
    services.start_process("shed", GALAXY_BIN / "uvicorn", "--factory", app, f"--host={HOST}", f"--port={port}")
    services.wait_until("the Tool Shed", lambda: is_server_ready(url))
    owner = {"username": REPOSITORY["owner"], "email": EMAIL, "password": password}
    requests.post(f"{url}/api/users", json=owner, headers={"x-api-key": first_key}).raise_for_status()
    key = requests.get(f"{url}/api/authenticate/baseauth", auth=(EMAIL, password)).json()["api_key"]
    for name in REPOSITORY["categories"]:
        category = {"name": name, "description": name}
        requests.post(f"{url}/api/categories", json=category, headers={"x-api-key": key}).raise_for_status()
    return url, key


def _upload_repository(copy: Path, url: str, key: str) -> None:
    for result in run_commands([["shed_create", "--shed_target", url, "--shed_key", key, copy]]):
        if result.exit_code:
            raise SystemExit(f"{result.log}The Tool Shed refused the repository.")
    print(f"Uploaded the repository to the Tool Shed at {url}.", flush=True)


def _build_empty_galaxy_settings(directory: Path, shed_url: str) -> dict[str, object]:
    sheds = f'<tool_sheds><tool_shed name="local" url="{shed_url}/"/></tool_sheds>'
    return {
        "tool_config_file": write_tool_panel(directory / "no_tools.xml", []),
        "tool_data_table_config_path": write_config(directory / "no_tables.xml", "<tables/>"),
        "data_manager_config_file": write_config(directory / "no_data_managers.xml", "<data_managers/>"),
        "tool_sheds_config_file": write_config(directory / "sheds.xml", sheds),
        "dependency_resolvers": [{"type": "conda", "prefix": str(CONDA)}],
        "cleanup_job": "never",
        "tool_test_data_directories": str(directory / "no_test_data"),  # The repository must bring its own.
    }


def _install_repository(galaxy: Galaxy, shed_url: str) -> None:
    name, owner = REPOSITORY["name"], REPOSITORY["owner"]
    revision = ToolShedInstance(shed_url).repositories.get_ordered_installable_revisions(name, owner)[-1]
    galaxy.api.toolshed.install_repository_revision(
        shed_url, name, owner, revision, install_resolver_dependencies=True, new_tool_panel_section_label=name
    )
    tool_count = sum(f"/repos/{owner}/{name}/" in tool["id"] for tool in galaxy.api.tools.get_tools())
    print(f"Installed revision {revision} of {owner}/{name}: {tool_count} tools.", flush=True)


def _check_main_workflow(galaxy: Galaxy) -> None:
    """Run the main workflow as it is shipped, with the short ids of the tools."""
    workflow = PROJECT / "workflows/recurrent-regions/recurrent-regions.ga"
    history = History(galaxy, "Main workflow")
    form = history.get_workflow_form(workflow)
    if form["has_upgrade_messages"] or form["step_version_changes"]:
        raise SystemExit(f"The run form of {workflow.name} shows a warning: {form['step_version_changes']}")
    outputs = history.run_workflow(workflow, {"Tumour segments": history.upload_file(TEST_DATA / "cohort.seg")})
    if "EGFR" not in history.read_text(outputs["Recurrent regions"]):
        raise SystemExit(f"{workflow.name} did not find the planted gain of EGFR.")
    print(f"{workflow.name}: ran unchanged with the installed tools", flush=True)


def _check_jobs_used_conda(directory: Path) -> None:
    # Without its requirements a job falls back on another Python, which could hide a missing one.
    scripts = [path.read_text() for path in directory.glob("data/jobs_directory/*/*/tool_script.sh")]
    job_scripts = [script for script in scripts if "cnscape_run.py" in script]
    if not job_scripts or not all("/repos/" in script and f"{CONDA}/envs/" in script for script in job_scripts):
        raise SystemExit("Some jobs did not run the installed tools in conda's environment.")
    print(f"Passed: all {len(job_scripts)} jobs ran the installed tools with dependencies from conda-forge.")
