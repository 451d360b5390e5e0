"""Converts between a flow and a virtual table that is defined by a flow's nodes."""

from collections.abc import Mapping
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from lite.catalog.index import Virtual
from lite.catalog.references import escape_parameters
from lite.flow.document import FlowDocument, FlowNode, Parameter, Port
from lite.flow.graph import inputs_by_node, topological_order, upstream
from lite.flow.migration import parse_document
from lite.outside.credentials import conceal_flow_credentials, conceal_parameters


def definition(document: FlowDocument, node_id: str, output: str, parameters: Mapping[str, Any], files: str) -> Virtual:
    """A virtual table that keeps the nodes leading to this output, without their credentials."""
    wanted = upstream(inputs_by_node(document), [node_id])
    nodes = [replace(node.without_seen_values(), position=None, group="") for node in document.nodes]
    # All nodes are searched, since a parameter may be the credential of a node that is then left out.
    flow = conceal_flow_credentials(to_builtins(replace(document, nodes=nodes, notes=[], groups=[])))
    values = conceal_parameters(flow["nodes"], to_builtins(dict(parameters)))
    flow["nodes"] = [node for node in flow["nodes"] if node["id"] in wanted]
    return Virtual(flow=flow, node=node_id, output=output, parameters=values, files=files)


def as_flow(virtual: Virtual, table: str) -> FlowDocument:
    """The virtual table's nodes, followed by a write that saves them under the table's name again."""
    document = parse_document(virtual.flow)
    declared = {each.name: each for each in document.parameters}
    for name, value in virtual.parameters.items():
        declared[name] = replace(declared.get(name, Parameter(name=name)), default=value)
    taken = {node.id for node in document.nodes}
    write = FlowNode(
        id=next(str(number) for number in range(1, len(taken) + 2) if str(number) not in taken),
        type="write_catalog",
        settings={"table": escape_parameters(table), "write_mode": "virtual", "replace_virtual": True},
        inputs=[Port(node=virtual.node, output=virtual.output)],
    )
    nodes = {node.id: node for node in document.nodes}
    ordered = [nodes[each] for each in topological_order(inputs_by_node(document))]
    return replace(document, name=f"Steps of {table}", nodes=[*ordered, write], parameters=list(declared.values()))
