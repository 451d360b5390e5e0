"""A Kafka Source tracks its offsets under a sync name, so one that has none is given one."""

from hashlib import sha256

from msgspec import json
from msgspec.structs import replace

from lite.flow.document import FlowDocument, FlowNode
from lite.nodes import NODES
from lite.nodes.base import OutputNode


def with_sync_names(document: FlowDocument) -> FlowDocument:
    """The same flow gets the same names, since a host may load it anew for each run.

    Flows that differ in their name or in where they write get different ones, or each would miss what the other read.
    """
    outputs = [node for node in document.nodes if node.type in NODES and issubclass(NODES[node.type], OutputNode)]
    targets = [[node.settings.get(key) for key in ("table", "path", "name")] for node in outputs]

    def with_sync_name(node: FlowNode) -> FlowNode:
        if node.type != "kafka_source" or node.settings.get("sync_name") or node.settings.get("track_offsets") is False:
            return node
        digest = sha256(json.encode([document.name, node.id, node.settings.get("topic"), targets])).hexdigest()
        return replace(node, settings=node.settings | {"sync_name": f"lite-{digest[:12]}"})

    return replace(document, nodes=list(map(with_sync_name, document.nodes)))
