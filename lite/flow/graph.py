"""A flow as a graph of node ids."""

from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from lite.errors import FlowError
from lite.flow.document import FlowDocument


def inputs_by_node(document: FlowDocument) -> dict[str, list[str]]:
    return {node.id: [port.node for port in node.ports if port] for node in document.nodes}


def upstream(dependencies: Mapping[str, Collection[str]], targets: Iterable[str]) -> set[str]:
    """The targets, and all the nodes that they depend on."""
    found, pending = set(), list(targets)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending.extend(dependencies[node])
    return found


def topological_order(dependencies: Mapping[str, Collection[str]], last: Collection[str] = ()) -> list[str]:
    """Each node after its dependencies. The nodes of `last` come as late as possible. Ties keep the given order."""
    sorter = TopologicalSorter(dependencies)
    try:
        sorter.prepare()
    except CycleError as error:
        raise FlowError(f"The flow goes round in a circle: {' → '.join(error.args[1])}.") from None
    rank = {node: (node in last, position) for position, node in enumerate(dependencies)}
    order: list[str] = []
    ready: list[str] = []
    while ready := sorted([*ready, *sorter.get_ready()], key=rank.__getitem__, reverse=True):
        order.append(ready.pop())
        sorter.done(order[-1])
    return order
