"""The public names of the `lite` package."""

from types import ModuleType

import lite

# Of an expression, as in Polars.
NAMESPACES = ("str", "dt", "list", "struct", "name")


def public(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def public_names() -> list[str]:
    return [name for name in public(lite) if name == "selectors" or not isinstance(getattr(lite, name), ModuleType)]
