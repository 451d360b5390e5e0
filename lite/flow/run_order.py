"""The order in which a run takes its nodes."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from lite.flow.error_tracing import attributing_errors_to
from lite.flow.graph import topological_order, upstream
from lite.nodes.base import Node, OutputNode


class RunOrder(NamedTuple):
    nodes: list[str]
    # The nodes that the run computes or writes. The others only lead to them.
    ends: set[str]


def run_order(nodes: Mapping[str, Node], inputs: Mapping[str, list[str]], targets: Collection[str] | None) -> RunOrder:
    """The ends are the `targets`, or else the output nodes and the nodes that nothing follows. They come last."""
    ends = set(targets or nodes.keys() - {each for node_id in nodes for each in inputs[node_id]})
    ends |= {node_id for node_id, node in nodes.items() if isinstance(node, OutputNode) and not targets}
    return RunOrder(topological_order(_dependencies(nodes, inputs), last=ends), ends)


def _dependencies(nodes: Mapping[str, Node], inputs: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """A node follows its inputs. It also follows the writers of the tables that it reads, unless they depend on it."""
    dependencies = {node_id: list(inputs[node_id]) for node_id in nodes}
    read, written = {}, {}
    for node_id, node in nodes.items():
        with attributing_errors_to(node_id):
            read[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_read()}
            written[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_written()}
    for reader in filter(read.get, nodes):
        for writer in filter(written.get, nodes):
            if read[reader] & written[writer] and reader not in upstream(dependencies, [writer]):
                dependencies[reader].append(writer)
    return dependencies
