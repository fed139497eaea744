"""Extract from the wrappers what a job must know of its form, since a job cannot expand Galaxy's macros."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from galaxy.util.xml_macros import load
from lxml.etree import _Element as Element

from scripts.local_galaxy.paths import DATA_MANAGER, PROJECT, list_wrappers

FORM_INDEX = PROJECT / "tools/cnscape_galaxy/forms.json"


def get_parameter_name(param: Element) -> str:
    return param.get("name") or param.get("argument").removeprefix("--").replace("-", "_")


def get_location(param: Element) -> str:
    """The dotted path of a parameter in its form."""
    parents = [parent.get("name") for parent in param.iterancestors("section", "conditional", "repeat")]
    return ".".join([*reversed(parents), get_parameter_name(param)])


def format_form_index() -> str:
    """The JSON of each field's commonest definition, the titles of run's tables, and each tool's own entries."""
    tools = {path.stem.removeprefix("cnscape_"): _describe_tool(path) for path in (*list_wrappers(), DATA_MANAGER)}
    definitions = defaultdict(Counter)
    for tool in tools.values():
        for name, field in tool["fields"].items():
            definitions[name][json.dumps(field)] += 1
    shared = {name: json.loads(counts.most_common(1)[0][0]) for name, counts in sorted(definitions.items())}
    for tool in tools.values():
        tool["fields"] = {name: field for name, field in tool["fields"].items() if field != shared[name]}
    outputs = load(str(PROJECT / "tools/cnscape_run.xml")).findall("outputs/data[@format='tabular']")
    titles = {Path(output.get("from_work_dir")).name: output.get("label").rpartition(": ")[2] for output in outputs}
    return json.dumps({"fields": shared, "titles": titles, "tools": tools}, indent=1, ensure_ascii=False) + "\n"


def _describe_tool(path: Path) -> dict[str, Any]:
    tool = load(str(path)).getroot()
    fields = {}
    for param in tool.findall("inputs//param"):
        field = _describe_field(param)
        fields.setdefault(get_parameter_name(param), field)
        if argument := param.get("argument"):
            fields.setdefault(argument.removeprefix("--").replace("-", "_"), field)
    outputs = tool.findall("outputs/data")
    return {"fields": fields, "outputs": {output.get("name"): output.get("from_work_dir", "") for output in outputs}}


def _describe_field(param: Element) -> dict[str, Any]:
    repeat = next(param.iterancestors("repeat"), None)
    field: dict[str, Any] = {"label": param.get("label") if repeat is None else repeat.get("title")}
    for section in param.iterancestors("section"):
        if section.get("expanded") != "true":
            field["section"] = section.get("title")
    if choices := {option.get("value"): option.text for option in param.findall("option")}:
        field["choices"] = choices
    return field


if __name__ == "__main__":
    FORM_INDEX.write_text(format_form_index())
