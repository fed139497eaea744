"""Word a command's messages in Galaxy's terms: tools, form fields and the names of datasets."""

import re
from collections.abc import Sequence
from pathlib import Path

from cnscape.diagnostics import Reference
from cnscape_galaxy.datasets import MANIFEST_OPTIONS, Dataset
from cnscape_galaxy.forms import Form

HISTORY_CHARACTER_COUNT = 250  # The history shows 255 characters of a job's messages.
NAME_CHARACTER_COUNT = 60
ERROR_PREFIX = "Error: "


class MessageFormatter:
    """Formats the messages of one job. ``arguments`` are the command's, whose paths no message may show."""

    def __init__(self, form: Form, datasets: Sequence[Dataset], arguments: Sequence[str]) -> None:
        self.fields = form.fields
        self.datasets = datasets
        directories = {Path.cwd(), *(Path(argument).parent for argument in arguments if argument.startswith("/"))}
        self.replacements = {f"{directory}/": "" for directory in directories if directory.name}
        for dataset in datasets:
            self.replacements |= dict.fromkeys(
                (dataset.argument, f"file://{dataset.argument}", dataset.link), f'"{dataset.name}"'
            )
        patterns = [re.escape(text) for text in sorted(self.replacements, key=len, reverse=True)]
        for file_name in form.titles.keys() - {dataset.name for dataset in datasets}:
            self.replacements[file_name] = f"'{form.titles[file_name]}'"
            patterns.append(rf"(?<![\w/.-]){re.escape(file_name)}\b")
        self.pattern = re.compile("|".join(patterns))

    def render_reference(self, reference: Reference) -> str:
        """A command as its tool, or a parameter as its field. This is a ``cnscape.diagnostics.Renderer``."""
        if reference.is_command:
            return f"cnscape {reference.name}"
        name, value = reference.name, reference.value
        if value == "False" and f"no_{name}" in self.fields:
            name, value = f"no_{name}", None
        if name not in self.fields:
            return " ".join(filter(None, (name.replace("_", " "), value)))
        field = self.fields[name]
        if value in (None, "True"):
            return f"'{field.label}'"
        # The text of a choice ends where its explanation starts.
        return f"'{field.label}: {re.split(r'[:,] | \(', field.choices.get(value, value))[0]}'"

    def replace_paths(self, text: str) -> str:
        """``text`` with each dataset and table under its name in the history, and without the server's directories."""
        return self.pattern.sub(lambda match: self.replacements[match[0]], text)

    def format_log(self, log: str) -> str:
        """The job's standard error: an error first, because the history shows only the start, and then the notes."""
        notes, separator, error = f"\n{log}".rpartition(f"\n{ERROR_PREFIX}")
        if not separator:
            return self.replace_paths(log)
        return "\n".join([*self.format_error(error.strip()), self.replace_paths(notes)]).rstrip() + "\n"

    def format_error(self, message: str) -> list[str]:
        """A line that fits the history, then the whole message if that had to be cut, and where its fields are."""
        source = self._find_source(message)
        prefix = f"Error in '{self.fields[source.parameter].label}': " if source else ERROR_PREFIX
        message = self.replace_paths(message)
        shortened = message
        for dataset in self.datasets:
            shortened = shortened.replace(dataset.name, _elide_middle(dataset.name, NAME_CHARACTER_COUNT))
        shortened = _fit_message(shortened, HISTORY_CHARACTER_COUNT - len(prefix))
        lines = [prefix + shortened, *([f"In full: {message}"] if shortened != message else [])]
        for field in {field.label: field for field in self.fields.values() if field.section}.values():
            if re.search(f"'{re.escape(field.label)}[':]", prefix + message):
                lines.append(f"'{field.label}' is in the form's section '{field.section}'.")
        return lines

    def _find_source(self, message: str) -> Dataset | None:
        """The first dataset that ``message`` names."""
        by_alias = {dataset.link: dataset for dataset in self.datasets}
        by_alias |= {dataset.name: dataset for dataset in self.datasets if dataset.parameter in MANIFEST_OPTIONS}
        aliases = "|".join(map(re.escape, sorted(by_alias, key=len, reverse=True)))
        match = re.search(rf"(?<!\w)({aliases})(?!\w)", message) if by_alias else None
        return by_alias[match[0]] if match else None


def _fit_message(message: str, limit: int) -> str:
    """``message`` in ``limit`` characters. The longest sentences are cut, which spares the fault and the remedy."""
    sentences = re.split(r"(?<=[.?]) (?=[A-Z'])", message)
    for sentence_limit in range(limit, 0, -1):
        if len(shortened := " ".join(_truncate_text(sentence, sentence_limit) for sentence in sentences)) <= limit:
            return shortened
    return _truncate_text(message, limit)


def _truncate_text(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0][: limit - 1].rstrip(".,") + "…"


def _elide_middle(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"
