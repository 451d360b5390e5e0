"""What a step does to the columns of its first input, and to the later steps that name them."""

from collections.abc import Collection
from typing import NamedTuple

from lite.api.frames.lazyframe import LazyFrame
from lite.flow.document import FlowDocument
from lite.flow.graph import inputs_by_node, topological_order
from lite.flow.step import Step
from lite.nodes import NODES
from lite.nodes.column_settings import column_references
from lite.notices import Notice, format_names
from lite.sql.relation import trace_column


class ColumnChanges(NamedTuple):
    """`changed` get other values or types. A renamed column is added, but not removed."""

    added: list[str]
    changed: list[str]
    removed: list[str]


def column_changes(step: Step, result: LazyFrame) -> ColumnChanges:
    bind, given = result.engine.bind, (step.inputs[0] or result).plan
    before, after = bind(given).schema, bind(result.plan).schema
    origins = {name: trace_column(bind, result.plan, name, [given]) for name in after}
    copied = {old for each in origins.values() for plan, old in each if plan is given}
    return ColumnChanges(
        added=[name for name in after if name not in before],
        changed=[
            name
            for name, dtype in after.items()
            if name in before and (dtype != before[name] or origins[name] != [(given, name)])
        ],
        removed=[name for name in before if name not in after and name not in copied],
    )


def missed_later(document: FlowDocument, node_id: str, removed: Collection[str]) -> list[Notice]:
    """Goes by the later steps' settings, since binding them can take any time."""
    nodes, reached, notices = {node.id: node for node in document.nodes}, {node_id}, []
    for node in (nodes[id] for id in topological_order(inputs_by_node(document))):
        slots = [slot for slot, port in enumerate(node.ports) if port and port.node in reached]
        if not slots or not (kind := NODES.get(node.type)):
            continue
        reached.add(node.id)
        read = {
            each.name
            for each in column_references(kind, node.settings)
            if each.input in slots and each.role != "result"
        }
        if names := [name for name in removed if name in read]:
            step = f'The later step "{node.name}"' if node.name else f"A later {kind.declared.title} step"
            text = f"{step} uses {format_names(names)}, which this removes."
            notices.append(Notice(text, "warning"))
    return list({notice.text: notice for notice in notices}.values())
