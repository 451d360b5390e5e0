"""A new node cannot be left out of the benchmark."""

from lite.nodes import NODES
from tools.bench.node_cases import CASES, UNTIMED


def test_each_node_is_timed_or_has_a_reason():
    offered = [kind for kind, node in NODES.items() if node.declared.in_palette]
    assert sorted([*(case.kind for case in CASES), *UNTIMED]) == sorted(offered)
