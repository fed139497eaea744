"""The exception for invalid input, and the range check that raises it."""

import math
from collections.abc import Collection
from types import UnionType

from cnscape.diagnostics import find_parameter


class InputError(ValueError):
    """The input cannot be analysed. The message gives the location, the fault and the remedy.

    Parameters
    ----------
    parameter
        The parameter at fault; by default the first one that ``message`` refers to (see ``cnscape.diagnostics``).
    source
        The name of the input file at fault.
    """

    def __init__(self, message: str, *, parameter: str | None = None, source: object = None) -> None:
        super().__init__(message)
        self.parameter = parameter or find_parameter(message)
        self.source = None if source is None else str(source)


def validate_range(parameter: str, value: float | None, low: float, high: float = math.inf) -> None:
    """Raise ``InputError`` unless ``value`` is None, or finite and from ``low`` to ``high``, inclusive."""
    if value is not None and (isinstance(value, str) or not (low <= value <= high and math.isfinite(value))):
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"`{parameter}` must be {limits}, got {value!r}.")


def validate_type(parameter: str, value: object, expected: type | UnionType, description: str) -> None:
    """Raise ``InputError`` unless ``value`` is of the ``expected`` type, which ``description`` names."""
    if not isinstance(value, expected):
        raise InputError(f"`{parameter}` must be {description}; got {type(value).__name__}.")


def validate_choice(parameter: str, value: object, choices: Collection[object]) -> None:
    """Raise ``InputError`` unless ``value`` is one of ``choices``."""
    if value not in choices:
        raise InputError(f"`{parameter}` must be one of {', '.join(map(str, choices))}; got {value!r}.")
