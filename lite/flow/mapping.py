"""Offers to take a column of a file for the one that a later step misses."""

from collections.abc import Mapping, Sequence

from msgspec import json
from msgspec.structs import replace

from lite.api import session
from lite.errors import nearest
from lite.flow.document import FlowNode
from lite.flow.step import Step
from lite.formats.options import ReadOptions
from lite.formats.reading.file_report import mapping_choices
from lite.formats.reading.source import Reading
from lite.nodes.base import MAIN
from lite.notices import Choice


def mappings_for(column: str, failed: FlowNode, before: Mapping[str, Step], nodes: Sequence[FlowNode]) -> list[Choice]:
    """A reader that remembers the column knows best. One in an imported flow has never seen the earlier file."""
    remembered = [
        replace(choice, node=node_id)
        for node_id, step in before.items()
        for notice in step.notices
        for choice in notice.choices
        if choice.path[0] == "renamed" and choice.value.casefold() == column.casefold()
    ]
    names = {node_id: session.engine().bind(step.frames[MAIN].plan).columns for node_id, step in before.items()}
    # In a formula or a query it is as likely a slip of the pen, and the file is not at fault if a step dropped it.
    if remembered or not _is_chosen(column, [failed]) or any(column in each for each in names.values()):
        return remembered
    readers = {
        node_id: step.node
        for node_id, step in before.items()
        if isinstance(step.node, ReadOptions) and any(isinstance(source, Reading) for source in step.sources)
    }
    steps = [node for node in nodes if node.id not in readers]
    offers: dict[str, Choice] = {}
    for node_id, reader in readers.items():
        added = [reader.path_column, *reader.source_columns, *reader.renamed.values()]
        unused = [name for name in names[node_id] if name not in added and not _is_chosen(name, steps)]
        likely = unused if len(readers) == 1 else list(filter(None, [nearest(column, unused)]))
        offers |= {choice.label: replace(choice, node=node_id) for choice in mapping_choices([column], likely)}
    return list(offers.values())


def _is_chosen(column: str, nodes: Sequence[FlowNode]) -> bool:
    """Whether it is the whole value of a setting."""
    text, settings = json.encode(column), json.encode([node.settings for node in nodes])
    return settings.count(text) > settings.count(text + b":")
