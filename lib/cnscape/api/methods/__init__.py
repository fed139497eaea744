"""The methods that find recurrent regions. Nothing outside this package branches on the method."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from cnscape.api.methods.calibrated import CalibratedMethod
from cnscape.api.methods.protocol import RegionMethod as RegionMethod
from cnscape.api.methods.published import PublishedMethod

METHODS: dict[str, type[CalibratedMethod | PublishedMethod]] = {
    method.name: method for method in (CalibratedMethod, PublishedMethod)
}
DEFAULT_METHOD: RegionMethod = CalibratedMethod()


def create_method(name: str, settings: Mapping[str, Any]) -> RegionMethod:
    """The method ``name``, with those of the ``settings`` that are its parameters."""
    return METHODS[name](**{key: settings[key] for key in list_parameters(name) if key in settings})


def list_parameters(name: str) -> list[str]:
    """The parameter names of the method ``name``."""
    return [item.name for item in fields(METHODS[name])]
