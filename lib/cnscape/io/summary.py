"""Read and write ``summary.json``."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.results.base import InputIdentity
from cnscape.results.stored import FORMAT_VERSION, Summary

SUMMARY = "summary.json"
_KEYS = [item.name for item in fields(Summary) if item.name != "statistics"]


def write_summary(summary: Summary, directory: Path) -> None:
    """Write ``summary.json`` in ``directory``."""
    write_json({key: getattr(summary, key) for key in _KEYS} | dict(summary.statistics), directory / SUMMARY)


def write_json(content: Mapping[str, Any], path: Path) -> None:
    """Write strict JSON, in which NaN and infinity are null and a path is its file name."""
    text = json.dumps(convert_to_json(content), indent=2, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8")


def read_summary(directory: Path) -> Summary:
    """The summary of a result directory in any format version up to ``FORMAT_VERSION``."""
    path = directory / SUMMARY
    if not path.is_file():
        raise InputError(
            f"{directory} is not a finished result: it holds no {SUMMARY}. Give the output directory of an analysis.",
            source=directory,
        )
    try:
        content = {"format_version": 1} | json.loads(path.read_bytes())
        is_newer = content["format_version"] > FORMAT_VERSION
        values = {key: content.pop(key) for key in _KEYS if key in content}
        values |= {key: tuple(values.get(key, ())) for key in ("notes", "findings", "files")}
        values["inputs"] = () if is_newer else tuple(InputIdentity(**item) for item in values.get("inputs", ()))
        summary = Summary(version=values.pop("version"), statistics=content, **values)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged or was not written by cnscape. Run the analysis again.", source=path
        ) from error
    if is_newer:
        raise InputError(
            f"{path} has format version {summary.format_version}, from cnscape {summary.version}; this release reads "
            f"versions up to {FORMAT_VERSION}. Upgrade cnscape.",
            source=path,
        )
    return summary


def convert_to_json(value: Any) -> Any:
    """``value`` with only the types of strict JSON."""
    match value:
        case InputIdentity(parameter, name, sha256):
            return {"parameter": parameter, "name": name, "sha256": sha256}
        case Mapping():
            return {str(key): convert_to_json(item) for key, item in value.items()}
        case list() | tuple() | np.ndarray():
            return [convert_to_json(item) for item in value]
        case np.generic():
            return convert_to_json(value.item())
        case float() if not math.isfinite(value):
            return None
        case pd.DataFrame():
            return "DataFrame"
        case PurePath():
            return value.name
    return value
