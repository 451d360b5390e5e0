"""The node declarations. Each is in a module of this package, which `NODES` discovers, so there is no list to update."""

import importlib
import pkgutil
from typing import get_args

from lite.nodes.base import Group, Node


def _discover() -> dict[str, type[Node]]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    members = (member for module in modules for member in vars(module).values() if isinstance(member, type))
    nodes = dict.fromkeys(member for member in members if issubclass(member, Node) and "declared" in vars(member))
    in_palette_order = sorted(nodes, key=lambda node: (get_args(Group).index(node.declared.group), node.declared.rank))
    return {node.declared.kind: node for node in in_palette_order}


NODES = _discover()
