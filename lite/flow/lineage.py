"""Column lineage in a flow: which steps made a column what it is."""

from collections.abc import Sequence

from msgspec import Struct

from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.flow.runner import Runner
from lite.nodes.base import MAIN
from lite.sql.relation import trace_column


class ColumnOrigin(Struct, frozen=True):
    """A step that read, computed, renamed or retyped a column, and the name that the column has in its output."""

    node: str
    column: str
    change: str


def column_origins(runner: Runner, node_id: str, column: str, output: str = MAIN) -> list[ColumnOrigin]:
    """Follow a column back through joins and unions, and through steps that replaced it. The earliest step is first."""
    runner.frame(node_id, output).columns_including([column])
    nodes = {node.id: node for node in runner.document.nodes}
    pending, seen, origins = [(node_id, output, column)], set(), {}
    while pending:
        if (current := pending.pop()) in seen:
            continue
        seen.add(current)
        node_id, output, name = current
        frame, inputs = runner.frame(node_id, output), runner.step(node_id).inputs
        copied = copied_from(frame, name, inputs)
        replaced = [(slot, name) for slot, each in enumerate(inputs) if each and name in each.columns]
        if change := _change(frame, name, inputs, copied):
            origins[node_id] = ColumnOrigin(node_id, name, change)
        ports = nodes[node_id].ports
        pending += [(port.node, port.output, earlier) for slot, earlier in copied or replaced if (port := ports[slot])]
    return [origins[each] for each in runner.order if each in origins]


def _change(frame: LazyFrame, name: str, inputs: Sequence[LazyFrame | None], copied: list[tuple[int, str]]) -> str:
    if not copied:
        return "computed" if any(inputs) else "read"
    types = [_type_of(source, earlier) for slot, earlier in copied if (source := inputs[slot])]
    changes = [] if any(earlier == name for _, earlier in copied) else [f'renamed from "{copied[0][1]}"']
    if (dtype := _type_of(frame, name)) not in types:
        changes.append(f"changed to {dtype}")
    return ", ".join(changes)


def _type_of(frame: LazyFrame, name: str) -> DataType:
    """The type as bound, since `schema` would first check every value of the sources."""
    return frame.engine.bind(frame.plan).column(name).dtype


def copied_from(frame: LazyFrame, column: str, inputs: Sequence[LazyFrame | None]) -> list[tuple[int, str]]:
    """The columns of a step's inputs that this column of its output copies, each with the position of its input.

    There are none if the step computed it.
    """
    slots = {each.plan: slot for slot, each in enumerate(inputs) if each}
    traced = trace_column(frame.engine.bind, frame.plan, column, slots)
    return [(slots[plan], name) for plan, name in traced if plan in slots]
