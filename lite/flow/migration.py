"""Upgrades a flow from an older format to the current one, without changing what it does."""

from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from lite.flow.document import VERSION, FlowDocument, FlowNode, Parameter, parse_as_saved
from lite.flow.sync_names import with_sync_names
from lite.nodes import NODES


def parse_document(content: Any) -> FlowDocument:
    """Parses a flow of any released format, and upgrades it."""
    return upgrade_document(parse_as_saved(content))


def upgrade_document(document: FlowDocument) -> FlowDocument:
    subflows = {path: upgrade_document(subflow) for path, subflow in document.subflows.items()}
    if document.version == VERSION:
        return with_sync_names(replace(document, subflows=subflows))
    nodes = list(map(_upgrade_node, document.nodes))
    parameters = _rename_duplicates(document.parameters)
    return with_sync_names(replace(document, version=VERSION, nodes=nodes, parameters=parameters, subflows=subflows))


def _upgrade_node(node: FlowNode) -> FlowNode:
    if node.type not in NODES:
        return node
    try:
        return replace(node, settings=NODES[node.type].upgrade_settings(deepcopy(node.settings)))
    except (TypeError, AttributeError, LookupError):
        return node  # The settings have the wrong shape, which the node reports when it is built.


def _rename_duplicates(parameters: list[Parameter]) -> list[Parameter]:
    """In format 1, the later of two parameters with the same name was used, so the earlier one is renamed."""
    taken, renamed = {each.name for each in parameters}, []
    for index, parameter in enumerate(parameters):
        name = parameter.name
        if any(later.name == name for later in parameters[index + 1 :]):
            name = next(free for number in range(2, len(taken) + 3) if (free := f"{name}_{number}") not in taken)
            taken.add(name)
        renamed.append(replace(parameter, name=name))
    return renamed
