"""Turn each .gxwf.yml file, which states only what differs from the defaults, into a complete .ga file.

Galaxy will not open the run form of a workflow that leaves a parameter out, so Galaxy itself fills them in.
"""

import json
from pathlib import Path
from typing import Any

import yaml

from scripts.local_galaxy.server import Galaxy


def get_native_path(source: Path) -> Path:
    return source.with_name(source.name.removesuffix(".gxwf.yml") + ".ga")


def convert_to_native(galaxy: Galaxy, source: Path) -> dict[str, Any]:
    """The workflow as Galaxy exports it, without the ids that change at each import."""
    client = galaxy.api.workflows
    definition = yaml.safe_load(source.read_text())
    workflow_id = client.import_workflow_dict(definition)["id"]
    client.refactor_workflow(workflow_id, [{"action_type": "fill_defaults"}])
    workflow = client.export_workflow_dict(workflow_id)
    client.delete_workflow(workflow_id)
    for step in workflow["steps"].values():
        if step["type"] == "tool":  # Galaxy marks unused optional datasets as still to be chosen; leave them empty.
            step.update(inputs=[], tool_state=step["tool_state"].replace('{"__class__": "RuntimeValue"}', "null"))
    return _remove_ids(workflow) | {
        "release": definition["release"],
        "readme": source.with_name("README.md").read_text(),
    }


def export_workflow(galaxy: Galaxy, source: Path) -> None:
    text = json.dumps(convert_to_native(galaxy, source), indent=2, sort_keys=True, ensure_ascii=False)
    get_native_path(source).write_text(text + "\n")


def _remove_ids(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _remove_ids(item) for key, item in value.items() if key not in ("uuid", "version")}
    return [_remove_ids(item) for item in value] if isinstance(value, list) else value
