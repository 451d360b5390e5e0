"""Finds the columns that an edit of one step has renamed, and gives them their new names in the later steps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import LiteError, SchemaError
from lite.flow.document import FlowDocument, FlowNode, Port
from lite.flow.lineage import copied_from
from lite.flow.runner import Runner
from lite.flow.settings import build_node, kind_of
from lite.flow.step import Step
from lite.nodes.base import MAIN
from lite.nodes.column_settings import ColumnReference, rename_in_settings
from lite.notices import Notice, format_names
from lite.sql.user_query import REFERENCE
from lite.views.display_format import DisplayFormat

# From the old names of a table's columns to their new ones. A column that keeps its name is not in it.
Renames: TypeAlias = dict[str, str]
# Column names by the input columns that they copy, each as the input's position and the name there.
_Groups: TypeAlias = dict[frozenset[tuple[int, str]], list[str]]


class FollowedRenames(NamedTuple):
    """`nodes` are the later steps that were rewritten, and `notices` say what the user must check or change by hand.

    `formats` has the display formats, under their new names, of each step that formats a renamed column.
    """

    renames: Renames
    nodes: list[FlowNode]
    notices: list[Notice]
    formats: dict[str, dict[str, DisplayFormat]]


def follow_renames(
    bind: Callable[[FlowDocument], Runner], before: FlowDocument, after: FlowDocument, node_id: str
) -> FollowedRenames:
    """Rewrite the later steps for an edit that inserted, changed or removed one step. It fails if that step now does.

    Names that are derived from a renamed column, such as `old_sum` or `old_right`, are followed too. SQL and code are
    never rewritten; the steps after one that names the column are renamed on the assumption that the user will
    replace the name there.
    """
    old, new = bind(before), bind(after)
    old_node, new_node = (next((node for node in each.nodes if node.id == node_id), None) for each in (before, after))
    if old_node and not _can_bind(old, node_id):
        # The later steps were last working on the columns that enter the unfinished step.
        old = bind(_bypass(before, old_node))
    inputs = next(node.ports for node in (new_node, old_node) if node)
    typed = list(_changed_texts(old_node.settings, new_node.settings)) if old_node and new_node else []
    new_ports = {node.id: node.ports for node in after.nodes}
    seeds: dict[tuple[str, int], Renames] = {}
    for node in old.document.nodes:
        for slot, (was, now) in enumerate(zip(node.ports, new_ports.get(node.id, ()), strict=False)):
            if was and now and node_id in (was.node, now.node):
                seeds[node.id, slot] = _renames_between(old, was, new, now, inputs, typed)
    followed = _carry(old, seeds)
    if old_node and new_node and old_node.formats and _can_bind(old, node_id):
        own = _renames_between(old, Port(node=node_id), new, Port(node=node_id), inputs, typed)
        followed.formats.update(_rename_formats(old_node, own))
    return followed


def _rename_formats(node: FlowNode, renames: Renames) -> dict[str, dict[str, DisplayFormat]]:
    if renames.keys().isdisjoint(node.formats):
        return {}
    # The format of a column that is gone must not win over that of the column which takes its name.
    kept = {name: each for name, each in node.formats.items() if name not in renames}
    return {node.id: kept | {renames[name]: each for name, each in node.formats.items() if name in renames}}


def _can_bind(runner: Runner, node_id: str) -> bool:
    try:
        runner.step(node_id)
    except LiteError:
        return False
    return True


def _bypass(document: FlowDocument, skipped: FlowNode) -> FlowDocument:
    source = next(filter(None, skipped.ports), None)
    nodes = [
        replace(node, inputs=[source if port and port.node == skipped.id else port for port in node.ports])
        for node in document.nodes
    ]
    return replace(document, nodes=nodes)


def _changed_texts(old: Any, new: Any) -> Iterator[tuple[str, str]]:
    """Each text among the settings that differs, as it was and as it is. A setting that is left out is empty."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changed_texts(old.get(key), new.get(key))
    elif isinstance(old or [], list) and isinstance(new or [], list):
        for pair in zip_longest(old or [], new or []):
            yield from _changed_texts(*pair)
    elif isinstance(old := old or "", str) and isinstance(new := new or "", str) and old != new:
        yield REFERENCE.sub(r"${\2}", old), REFERENCE.sub(r"${\2}", new)


def _renames_between(
    old: Runner, was: Port, new: Runner, now: Port, inputs: Sequence[Port | None], typed: Sequence[tuple[str, str]]
) -> Renames:
    """Columns with the same origin are the same column.

    Computed columns have no origin. Another file or another query can put different data in the same place, so there
    the new name must come from the one text that was changed.
    """
    new_frame, old_frame = new.frame(now.node, now.output), old.frame(was.node, was.output)
    before, after = (
        _group_by_origin(frame, [_frame_if_bound(runner, port) for port in inputs])
        for runner, frame in [(old, old_frame), (new, new_frame)]
    )
    pairs: Renames = {}
    for origin, old_names in before.items():
        kept = set(old_names) & set(after[origin])
        gone, added = ([name for name in names if name not in kept] for names in (old_names, after[origin]))
        if len(gone) == len(added):
            pairs |= {a: b for a, b in zip(gone, added, strict=True) if origin or _is_typed(a, b, typed)}
    # A result that has begun or ceased to replace a column of the input is not renamed: that name lives on.
    taken, surviving = set(old_frame.columns) - pairs.keys(), set(new_frame.columns) - set(pairs.values())
    return {a: b for a, b in pairs.items() if b not in taken and a not in surviving}


def _frame_if_bound(runner: Runner, port: Port | None) -> LazyFrame | None:
    return runner.frame(port.node, port.output) if port and _can_bind(runner, port.node) else None


def _is_typed(old_name: str, new_name: str, typed: Sequence[tuple[str, str]]) -> bool:
    return len(typed) == 1 and typed[0][0] in old_name and typed[0][1] in new_name


def _carry(runner: Runner, seeds: Mapping[tuple[str, int], Renames]) -> FollowedRenames:
    """`seeds` has the renames that arrive at some steps' inputs. The runner has the flow before them."""
    nodes = {node.id: node for node in runner.document.nodes}
    renames: dict[tuple[str, str], Renames] = {}
    # For a step that cannot be bound, the best guess is that each of its outputs passes the new names on.
    guesses: dict[str, Renames] = {}
    formats: dict[str, dict[str, DisplayFormat]] = {}
    rewritten, notices = [], []
    for later in runner.order:
        node = nodes[later]
        incoming = [
            seeds.get((later, slot), renames.get((port.node, port.output), guesses.get(port.node, {}))) if port else {}
            for slot, port in enumerate(node.ports)
        ]
        if not any(incoming):
            continue
        guesses[later] = _merged(incoming)
        formats |= _rename_formats(node, guesses[later])
        try:
            if (renamed := _rename_settings(node, incoming)) != node:
                rewritten.append(renamed)
            if named := list(filter(runner.node(later).code_mentions, guesses[later])):
                now = format_names([guesses[later][name] for name in named])
                notices.append(
                    Notice(f"It still names {format_names(named)}. Change that to {now}.", "warning", node=later)
                )
                continue
            step = runner.step(later)
        except LiteError:
            continue  # The step was already failing, and it shows its own error.
        try:
            outgoing = _rename_outputs(step, renamed, runner.parameters, incoming)
        except LiteError as error:
            notices.append(Notice(f"Check this step after the rename. {error}", "warning", node=later))
            continue
        renames |= {(later, name): each for name, each in outgoing.items()}
        formats.pop(later, None)
        formats |= _rename_formats(node, _merged(outgoing.values()))
        notices += [replace(notice, node=later) for notice in step.node.rename_notices(step.inputs, guesses[later])]
    return FollowedRenames(_merged(seeds.values()), rewritten, notices, formats)


def _merged(renames: Iterable[Renames]) -> Renames:
    return {old: new for each in renames for old, new in each.items()}


def _rename_settings(node: FlowNode, incoming: Sequence[Renames]) -> FlowNode:
    def new_name(reference: ColumnReference) -> str:
        renames = incoming[reference.input] if reference.input < len(incoming) else {}
        return renames.get(reference.name, reference.name)

    settings, inactive = (rename_in_settings(kind_of(node), each, new_name) for each in (node.settings, node.inactive))
    return replace(node, settings=settings, inactive=inactive)


def _rename_outputs(
    step: Step, renamed: FlowNode, parameters: Mapping[str, Any], incoming: Sequence[Renames]
) -> dict[str, Renames]:
    """Bind the step again over renamed inputs, and compare its columns. So nodes need no rename logic."""
    inputs = [frame and frame.rename(names, strict=False) for frame, names in zip(step.inputs, incoming, strict=True)]
    result = build_node(renamed, parameters).apply(*inputs)
    frames = result if isinstance(result, dict) else {MAIN: result}
    passed_on = _merged(incoming)
    return {
        name: _match_columns(
            _group_by_origin(frame, step.inputs), _group_by_origin(frames[name], step.inputs), passed_on
        )
        for name, frame in step.frames.items()
    }


def _group_by_origin(frame: LazyFrame, inputs: Sequence[LazyFrame | None]) -> _Groups:
    groups: _Groups = defaultdict(list)
    for name in frame.columns:
        groups[frozenset(copied_from(frame, name, inputs))].append(name)
    return groups


def _match_columns(before: _Groups, after: _Groups, passed_on: Renames) -> Renames:
    """Columns with the same origin are the same column. Where several share one, as computed ones do, order decides."""
    if {key: len(names) for key, names in before.items()} != {key: len(names) for key, names in after.items()}:
        raise SchemaError("Its result has different columns now, or two columns share a name.")
    pairs: Renames = {}
    for key, old_names in before.items():
        expected = [passed_on.get(name, name) for name in old_names]
        # A step that sorts its columns by name has moved them, so there the names decide.
        is_reordered = not key and set(expected) == set(after[key])
        pairs |= dict(zip(old_names, expected if is_reordered else after[key], strict=True))
    return {old: new for old, new in pairs.items() if old != new}
