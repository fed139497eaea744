"""Run the array workflow locally and on a private one-node Slurm, and compare the results."""

import os
import socket
import subprocess
from pathlib import Path

import yaml

from scripts.local_galaxy.jobs import History
from scripts.local_galaxy.paths import PROJECT, TEST_DATA
from scripts.local_galaxy.server import Galaxy, start_galaxy
from scripts.local_galaxy.services import HOST, Services, find_free_port, manage_services

WORKFLOW = PROJECT / "workflows/arrays-to-regions/arrays-to-regions.ga"
COMPARED_OUTPUTS = ("Segments of all arrays", "Recurrent regions", "Gene matrix")
EXAMPLE_CACHE_DIRECTORY = "/srv/galaxy/cache/cnscape"


def check_slurm(directory: Path) -> None:
    with manage_services(directory / "local") as services:
        local = _run_arrays(start_galaxy(services))
    with manage_services(directory / "slurm") as services:
        _start_slurm(services)
        cache = services.directory / "cache"
        jobs = yaml.safe_load(
            (PROJECT / "deploy/job_conf.yml").read_text().replace(EXAMPLE_CACHE_DIRECTORY, str(cache))
        )
        galaxy = start_galaxy(services, settings={"job_config": jobs})
        remote = _run_arrays(galaxy)
        print(_run_program(services, "squeue", "--states=all", "--sort=i", "--format=%.5i %.40j %.10T %.5C %.7m %.6M"))
        submitted_count = sum(job["tool_id"].startswith("cnscape_") for job in galaxy.api.jobs.get_jobs())
        completed_count = len(_run_program(services, "squeue", "--states=completed", "--noheader").splitlines())
    if completed_count != submitted_count:
        raise SystemExit(f"Slurm completed {completed_count} jobs, but the workflow has {submitted_count}.")
    if not (any(cache.glob("numba/**/*.nbi")) and any(cache.glob("matplotlib/fontlist*"))):
        raise SystemExit(f"The jobs did not keep their compiled code and font list in {cache}.")
    for label in COMPARED_OUTPUTS:
        if remote[label] != local[label]:
            raise SystemExit(f"{label} differs between Slurm and the local run.")
        print(f"{label}: {len(local[label].splitlines()):,} lines, identical on Slurm and locally")
    print(f"Passed: Slurm ran all {completed_count} jobs, with one shared directory of compiled code.")


def _run_arrays(galaxy: Galaxy) -> dict[str, str]:
    history = History(galaxy, "Arrays")
    arrays = {path.stem: history.upload_file(path, dbkey="hg19") for path in sorted(TEST_DATA.glob("array_*.txt"))}
    outputs = history.run_workflow(WORKFLOW, {"Arrays": history.create_collection(arrays)})
    return {label: history.read_text(outputs[label]) for label in COMPARED_OUTPUTS}


def _start_slurm(services: Services) -> None:
    name, directory = socket.gethostname().split(".")[0], services.directory
    if os.geteuid() != 0 or not socket.gethostbyname(name).startswith("127."):
        raise SystemExit("The Slurm check needs root, and a host name that resolves to the loopback address.")
    settings = {
        "ClusterName": "cnscape",
        "SlurmUser": "root",
        "SlurmctldHost": f"{name}({HOST})",
        "SlurmctldPort": find_free_port(),
        "SlurmdPort": find_free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",  # Listen on the loopback address only.
        "AuthInfo": f"socket={directory}/munge.socket",
        "StateSaveLocation": directory / "controller",
        "SlurmdSpoolDir": directory / "spool",
        "SlurmctldPidFile": directory / "slurmctld.pid",
        "SlurmdPidFile": directory / "slurmd.pid",
        "SlurmdParameters": "config_overrides",  # Trust the node's size below, whatever this machine has.
        "ProctrackType": "proctrack/linuxproc",
        "MailProg": "/bin/true",
        "MinJobAge": 86400,
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU_Memory",
        "NodeName": f"{name} NodeAddr={HOST} CPUs=4 RealMemory=16384",
        "PartitionName": f"only Nodes={name} Default=YES",
    }
    (directory / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    services.env["SLURM_CONF"] = str(directory / "slurm.conf")
    (directory / "spool").mkdir()
    _run_program(services, "mungekey", f"--keyfile={directory}/munge.key")
    files = [f"--{kind}-file={directory}/munge.{kind}" for kind in ("key", "pid", "seed")]
    # munged objects to a socket in a private directory unless forced; here only root uses it.
    services.start_process("munged", "munged", "--foreground", "--force", f"--socket={directory}/munge.socket", *files)
    services.wait_until("munge", (directory / "munge.socket").exists)
    services.start_process("slurmctld", "slurmctld", "-D")
    services.start_process("slurmd", "slurmd", "-D")
    services.wait_until("Slurm", lambda: _run_program(services, "sinfo", "--noheader", "--format=%T") == "idle")


def _run_program(services: Services, *arguments: str) -> str:
    return subprocess.run(arguments, env=services.env, capture_output=True, text=True).stdout.rstrip()
