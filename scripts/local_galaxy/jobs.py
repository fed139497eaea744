"""Use a running Galaxy as a person would: upload, run a tool or a workflow, wait, and read the results."""

import io
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from bioblend.util import FileStream

from scripts.local_galaxy.server import Galaxy

TIMEOUT_SECONDS = 1200
UNFINISHED = {"new", "upload", "waiting", "queued", "running", "setting_metadata"}
Item = dict[str, str]  # A dataset or a collection, as Galaxy's API takes it: {"src": "hda", "id": ...}.


class History:
    """A new history."""

    def __init__(self, galaxy: Galaxy, name: str) -> None:
        self.api = galaxy.api
        self.id = self.api.histories.create_history(name)["id"]

    def upload_file(self, path: Path, *, name: str | None = None, dbkey: str = "?", datatype: str = "auto") -> Item:
        target = {"src": "files", "name": name or path.name, "dbkey": dbkey, "ext": datatype, "auto_decompress": True}
        payload = {"history_id": self.id, "targets": [{"destination": {"type": "hdas"}, "elements": [target]}]}
        with path.open("rb") as file:
            payload["files_0|file_data"] = FileStream(path.name, file)
            response = self.api.make_post_request(f"{self.api.url}/tools/fetch", payload, files_attached=True)
        self.wait_for_jobs()
        return {"src": "hda", "id": response["outputs"][0]["id"]}

    def upload_collection(self, paths: Sequence[Path], name: str) -> Item:
        """Upload files as one list, in which each element has its file's name."""
        elements = [{"src": "files", "name": path.name, "ext": "auto"} for path in paths]
        target = {"destination": {"type": "hdca"}, "collection_type": "list", "name": name, "elements": elements}
        payload = {"history_id": self.id, "targets": [target]}
        for index, path in enumerate(paths):
            payload[f"files_{index}|file_data"] = FileStream(path.name, io.BytesIO(path.read_bytes()))
        response = self.api.make_post_request(f"{self.api.url}/tools/fetch", payload, files_attached=True)
        self.wait_for_jobs()
        return {"src": "hdca", "id": response["output_collections"][0]["id"]}

    def create_collection(self, datasets: Mapping[str, Item]) -> Item:
        elements = [{"name": name, **dataset} for name, dataset in datasets.items()]
        description = {"name": "collection", "collection_type": "list", "element_identifiers": elements}
        return {"src": "hdca", "id": self.api.histories.create_dataset_collection(self.id, description)["id"]}

    def run_tool(self, tool: str, inputs: Mapping[str, Any]) -> dict[str, Item]:
        """The output datasets by name, whether the job succeeded or not."""
        response = self.api.tools.run_tool(self.id, tool, dict(inputs))
        self.wait_for_jobs()
        return {output["output_name"]: {"src": "hda", "id": output["id"]} for output in response["outputs"]}

    def run_workflow(self, path: Path, inputs: Mapping[str, Any]) -> dict[str, Item]:
        """The output datasets by label; every job must succeed."""
        workflow = self.api.workflows.import_workflow_from_local_path(str(path))["id"]
        # As in the run form, tools match by their short ids and new parameters take their defaults.
        started = self.api.workflows.invoke_workflow(
            workflow, dict(inputs), history_id=self.id, inputs_by="name", require_exact_tool_versions=False,
            allow_tool_state_corrections=True,
        )  # fmt: skip
        _wait_until(lambda: self.api.invocations.show_invocation(started["id"])["state"] not in ("new", "ready"))
        self.wait_for_jobs()
        self.api.workflows.delete_workflow(workflow)
        invocation = self.api.invocations.show_invocation(started["id"])
        errors = [job["stderr"] for job in self.list_jobs() if job["state"] != "ok"] + invocation["messages"]
        if errors:
            raise RuntimeError(f"{path.name} failed: {errors}")
        return invocation["outputs"]

    def get_workflow_form(self, path: Path) -> dict[str, Any]:
        """The run form of a workflow, as the browser gets it."""
        workflow = self.api.workflows.import_workflow_from_local_path(str(path))["id"]
        parameters = {"style": "run", "history_id": self.id}
        response = self.api.make_get_request(f"{self.api.url}/workflows/{workflow}/download", params=parameters)
        self.api.workflows.delete_workflow(workflow)
        response.raise_for_status()
        return response.json()

    def wait_for_jobs(self) -> None:
        _wait_until(lambda: not any(job["state"] in UNFINISHED for job in self.api.jobs.get_jobs(history_id=self.id)))

    def list_jobs(self) -> list[dict[str, Any]]:
        jobs = self.api.jobs.get_jobs(history_id=self.id)
        return [self.api.jobs.show_job(job["id"], full_details=True) for job in jobs]

    def get_details(self, dataset: Item) -> dict[str, Any]:
        return self.api.datasets.show_dataset(dataset["id"])

    def read_text(self, dataset: Item) -> str:
        details = self.get_details(dataset)
        if details["state"] != "ok":
            raise RuntimeError(f"{details['name']} is in state {details['state']}: {details['misc_info']}")
        return self.api.datasets.download_dataset(dataset["id"]).decode()


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Galaxy did not finish within {TIMEOUT_SECONDS} s.")
        time.sleep(1)
