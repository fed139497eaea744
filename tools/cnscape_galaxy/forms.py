"""The labels and outputs of each tool's form. `make workflows` extracts ``forms.json`` from the wrappers."""

import json
from dataclasses import dataclass, field
from pathlib import Path

INDEX = Path(__file__).with_name("forms.json")


@dataclass(frozen=True)
class Field:
    """A form field, the collapsed section that holds it, and the text of each choice by its value."""

    label: str
    section: str | None = None
    choices: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Form:
    """A tool's form.

    Attributes
    ----------
    fields
        By parameter name.
    outputs
        The path of each output in the job's directory, by output name.
    titles
        What the history calls each table of ``run``, by file name.
    """

    fields: dict[str, Field]
    outputs: dict[str, str]
    titles: dict[str, str]


def load_form(command: str) -> Form:
    """The form of the tool for ``command``. It includes other tools' fields, to which a message may refer."""
    index = json.loads(INDEX.read_bytes())
    tool = index["tools"][command]
    fields = {name: Field(**entry) for name, entry in (index["fields"] | tool["fields"]).items()}
    return Form(fields, tool["outputs"], index["titles"])
