"""Reads the connections between nodes, which Flowfile's releases have saved in several ways."""

from collections import defaultdict
from typing import Any, TypeAlias

# A node, and the number of its output.
Feed: TypeAlias = tuple[str, int]


def _number(handle: str | None) -> int:
    return int((handle or "-0").rpartition("-")[2])


def inputs_of(content: dict[str, Any]) -> dict[str, list[Feed | None]]:
    nodes = {str(node["id"]): node for node in content["nodes"]}
    edges: dict[str, list[tuple[int, Feed]]] = defaultdict(list)
    for edge in content.get("connections") or []:
        feed = str(edge["from_node"]), _number(edge.get("from_handle"))
        edges[str(edge["to_node"])].append((_number(edge.get("to_handle")), feed))
    if not edges:
        edges.update({node_id: _edges_saved_in_node(node_id, nodes) for node_id in nodes})
    return {node_id: _in_slots(node, edges[node_id]) for node_id, node in nodes.items()}


def _edges_saved_in_node(node_id: str, nodes: dict[str, Any]) -> list[tuple[int, Feed]]:
    node = nodes[node_id]
    if connections := node.get("input_connections"):
        return [
            (_number(c.get("input_handle")), (str(c["from_id"]), _number(c.get("source_handle")))) for c in connections
        ]
    first = list(node.get("input_ids") or [])
    first[:0] = [left] if (left := node.get("left_input_id")) is not None and left not in first else []
    sources = [(0, each) for each in first] + [(1, each) for each in [node.get("right_input_id")] if each is not None]
    # Only the upstream node records which of its outputs an edge leaves from.
    handles: dict[str, list[int]] = {}
    for source in {str(source) for _, source in sources} & nodes.keys():
        leaving = zip(nodes[source].get("outputs") or [], nodes[source].get("output_handles") or [], strict=False)
        handles[source] = [_number(handle) for target, handle in leaving if str(target) == node_id]
    return [(slot, (str(source), (handles.get(str(source)) or [0]).pop(0))) for slot, source in sources]


def _in_slots(node: dict[str, Any], edges: list[tuple[int, Feed]]) -> list[Feed | None]:
    if node["type"] in ("join", "cross_join", "fuzzy_match", "run_flow") and len(by_slot := dict(edges)) == len(edges):
        return [by_slot.get(slot) for slot in range(min(max(by_slot, default=-1) + 1, 100))]
    listed = list(map(str, node.get("input_ids") or []))
    edges = sorted(edges, key=lambda edge: (edge[0], listed.index(edge[1][0]) if edge[1][0] in listed else len(listed)))
    return [feed for _, feed in edges]
