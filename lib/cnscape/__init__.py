"""Recurrent copy-number changes in tumour cohorts.

``__init__.pyi`` lists the public API. A name's module is imported on first access, so importing cnscape is instant.
"""

from functools import cache
from importlib import import_module

from cnscape.version import VERSION

__version__ = VERSION


@cache
def _read_exports() -> dict[str, str]:
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return list(_read_exports())
    if name not in _read_exports():
        raise AttributeError(f"module 'cnscape' has no attribute {name!r}")
    return getattr(import_module(_read_exports()[name]), name)


def __dir__() -> list[str]:
    return ["__version__", *_read_exports()]
