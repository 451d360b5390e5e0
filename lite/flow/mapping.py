"""Matches a new file to the flow: which column stands for a missing one, and which earlier file it can replace."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from lite.errors import LiteError, nearest
from lite.flow.document import FlowNode
from lite.flow.step import Step
from lite.formats.options import ReadOptions
from lite.formats.reading.file_report import mapping_choices
from lite.formats.reading.parsed_source import ParsedSource
from lite.formats.reading.source import FileSource
from lite.nodes import NODES
from lite.nodes.base import MAIN
from lite.nodes.column_settings import column_references
from lite.notices import Choice


def mappings_for(column: str, failed: FlowNode, before: Mapping[str, Step], nodes: Sequence[FlowNode]) -> list[Choice]:
    """Return choices that rename a column of a file to the `column` that the step `failed` is missing.

    A reader that remembers the column from an earlier file has the best suggestions. A reader in an imported flow has
    seen no earlier file, so it offers the columns that no other step uses.
    """
    remembered = [
        replace(choice, node=node_id)
        for node_id, step in before.items()
        for notice in step.notices
        for choice in notice.choices
        if choice.path[0] == "renamed" and choice.value.casefold() == column.casefold()
    ]
    names = {node_id: step.frames[MAIN].columns for node_id, step in before.items()}
    # In a formula or a query a missing name may well be a typo. Nor is the file at fault if a step dropped the column.
    if remembered or column not in _chosen_columns([failed]) or any(column in each for each in names.values()):
        return remembered
    readers = {
        node_id: step.node
        for node_id, step in before.items()
        if isinstance(step.node, ReadOptions)
        and any(isinstance(source, FileSource | ParsedSource) for source in step.sources)
    }
    in_use = _chosen_columns(nodes)
    offers: dict[str, Choice] = {}
    for node_id, reader in readers.items():
        added = [reader.path_column, *reader.source_columns, *reader.renamed.values()]
        unused = [name for name in names[node_id] if name not in added and name not in in_use]
        likely = unused if len(readers) == 1 else list(filter(None, [nearest(column, unused)]))
        offers |= {choice.label: replace(choice, node=node_id) for choice in mapping_choices([column], likely)}
    return list(offers.values())


def _chosen_columns(nodes: Sequence[FlowNode]) -> set[str]:
    """The columns that these nodes' settings name, outside formulas."""
    references = (column_references(NODES[node.type], node.settings) for node in nodes if node.type in NODES)
    return {reference.name for each in references for reference in each if reference.role != "formula"}


def replaceable_readers(node_id: str, nodes: Sequence[FlowNode], columns_at: Callable[[str], list[str]]) -> list[str]:
    """For a Read data step that nothing uses yet, return the readers in use whose file it could replace.

    It must read another file, and have more than half of their columns. `columns_at` gives a step's columns.
    """
    paths = {node.id: node.settings.get("path") for node in nodes if node.type == "read"}
    in_use = {port.node for node in nodes for port in node.ports if port}
    if node_id in in_use:
        return []
    new_columns, found = set(columns_at(node_id)), []
    for other in (each for each, path in paths.items() if each in in_use and path != paths[node_id]):
        with suppress(LiteError):  # A reader that fails has no columns to compare.
            if len(new_columns.intersection(columns := columns_at(other))) > len(columns) / 2:
                found.append(other)
    return found
