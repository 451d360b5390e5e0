"""The steps that lead to a node, as a virtual table keeps them."""

from collections.abc import Mapping
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from lite.catalog.index import Virtual
from lite.errors import CatalogError
from lite.flow.document import FlowDocument
from lite.flow.graph import inputs_by_node, upstream


def definition(document: FlowDocument, node_id: str, output: str, parameters: Mapping[str, Any], files: str) -> Virtual:
    wanted = upstream(inputs_by_node(document), [node_id])
    nodes = [replace(node, position=None) for node in document.nodes if node.id in wanted]
    if any(node.type in ("external_data", "flow_input") for node in nodes):
        raise CatalogError(
            "A virtual table cannot be built on External Data or a Flow Input, which last for one run only."
        )
    flow = to_builtins(replace(document, nodes=nodes, notes=[]))
    return Virtual(flow=flow, node=node_id, output=output, parameters=to_builtins(dict(parameters)), files=files)
