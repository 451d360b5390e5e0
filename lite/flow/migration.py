"""From a flow of an older format to the current one. It means afterwards what it meant before."""

from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from lite.flow.document import VERSION, FlowDocument, FlowNode, Parameter, parse_as_saved
from lite.flow.sync_names import with_sync_names
from lite.nodes import NODES


def parse_document(content: Any) -> FlowDocument:
    """A flow of any released format, in the current one."""
    return upgraded(parse_as_saved(content))


def upgraded(document: FlowDocument) -> FlowDocument:
    subflows = {path: upgraded(subflow) for path, subflow in document.subflows.items()}
    if document.version == VERSION:
        return with_sync_names(replace(document, subflows=subflows))
    nodes = list(map(_upgraded_node, document.nodes))
    parameters = _named_apart(document.parameters)
    return with_sync_names(replace(document, version=VERSION, nodes=nodes, parameters=parameters, subflows=subflows))


def _upgraded_node(node: FlowNode) -> FlowNode:
    if node.type not in NODES:
        return node
    try:
        return replace(node, settings=NODES[node.type].upgraded(deepcopy(node.settings)))
    except (TypeError, AttributeError, LookupError):
        return node  # settings of the wrong shape, which the step itself reports


def _named_apart(parameters: list[Parameter]) -> list[Parameter]:
    """Of two parameters with one name the later counted, so the earlier gets a new name."""
    taken, named = {each.name for each in parameters}, []
    for place, parameter in enumerate(parameters):
        name = parameter.name
        if any(later.name == name for later in parameters[place + 1 :]):
            name = next(free for number in range(2, len(taken) + 3) if (free := f"{name}_{number}") not in taken)
            taken.add(name)
        named.append(replace(parameter, name=name))
    return named
