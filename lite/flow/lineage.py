"""Column lineage in a flow: which step made a column, and how a new name reaches the steps after it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DuplicateColumnError, LiteError, SchemaError
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.runner import Runner
from lite.flow.settings import build_node, kind_of
from lite.flow.step import Step
from lite.nodes.base import MAIN, required
from lite.nodes.column_settings import ColumnReference, rename_in_settings
from lite.notices import Notice
from lite.plan.relations import Plan
from lite.sql.relation import trace_column

# From the old names of a table's columns to their new ones. A column that keeps its name is not in it.
Renames: TypeAlias = dict[str, str]


class ColumnOrigin(Struct, frozen=True):
    """The step that read or computed a column, and the name that the column has in that step's output."""

    node: str
    output: str
    column: str


class RenamedFlow(NamedTuple):
    """`code_nodes` are the SQL and code steps that name the column. `notices` say what else the user must check."""

    document: FlowDocument
    code_nodes: list[str]
    notices: list[Notice]


def column_origins(runner: Runner, node_id: str, column: str, output: str = MAIN) -> list[ColumnOrigin]:
    """Follow a column back through renames, casts, joins and unions. After a union it has several origins."""
    runner.frame(node_id, output).columns_including([column])
    nodes = {node.id: node for node in runner.document.nodes}
    pending, seen, origins = [ColumnOrigin(node_id, output, column)], set(), []
    while pending:
        if (current := pending.pop()) in seen:
            continue
        seen.add(current)
        inputs = runner.step(current.node).inputs
        ports = {
            frame.plan: port for frame, port in zip(inputs, nodes[current.node].ports, strict=False) if frame and port
        }
        copied = _copied_from(runner.frame(current.node, current.output), current.column, ports)
        pending += [ColumnOrigin(ports[plan].node, ports[plan].output, name) for plan, name in reversed(copied)]
        if not copied:
            origins.append(current)
    return origins


def _copied_from(frame: LazyFrame, column: str, inputs: Mapping[Plan, object]) -> list[tuple[Plan, str]]:
    """The columns of a step's inputs that this column of its output copies. There are none if the step computed it."""
    return [
        (plan, name) for plan, name in trace_column(frame.engine.bind, frame.plan, column, inputs) if plan in inputs
    ]


def carry_rename(runner: Runner, node_id: str, old: str, new: str, output: str = MAIN) -> RenamedFlow:
    """Rewrite the steps after `node_id` so that they work once that step calls its column `old` by the name `new`.

    The runner has the flow before the rename, and the caller changes the step itself. Names that are derived from the
    column, such as `old_sum` or `old_right`, are followed too. SQL and code are never rewritten; the steps after one
    that names the column are renamed on the assumption that the user will replace the name there.
    """
    if (
        required(new, "Give the column a name.") in runner.frame(node_id, output).columns_including([old])
        and new != old
    ):
        raise DuplicateColumnError(f'Two columns would be named "{new}". Choose another name.')
    nodes = {node.id: node for node in runner.document.nodes}
    renames: dict[tuple[str, str], Renames] = {(node_id, output): {old: new} if new != old else {}}
    # For a step that cannot be bound, the best guess is that each of its outputs passes the new names on.
    guesses: dict[str, Renames] = {}
    code_nodes, notices = [], []
    for later in runner.order:
        node = nodes[later]
        incoming = [
            renames.get((port.node, port.output), guesses.get(port.node, {})) if port else {} for port in node.ports
        ]
        if not any(incoming):
            continue
        guesses[later] = {before: after for each in incoming for before, after in each.items()}
        try:
            nodes[later] = _rename_settings(node, incoming)
            if any(map(runner.node(later).code_mentions, guesses[later])):
                code_nodes.append(later)
                continue
            step = runner.step(later)
        except LiteError:
            continue  # The step was already failing, and it shows its own error.
        try:
            outgoing = _rename_outputs(step, nodes[later], runner.parameters, incoming)
        except LiteError as error:
            notices.append(Notice(f"Check this step after the rename. {error}", "warning", node=later))
            continue
        renames |= {(later, name): each for name, each in outgoing.items()}
        notices += [replace(notice, node=later) for notice in step.node.rename_notices(step.inputs, guesses[later])]
    return RenamedFlow(replace(runner.document, nodes=list(nodes.values())), code_nodes, notices)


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
    originals = {frame.plan: None for frame in step.inputs if frame}
    passed_on = {old: new for each in incoming for old, new in each.items()}
    return {
        name: _match_columns(_group_by_origin(frame, originals), _group_by_origin(frames[name], originals), passed_on)
        for name, frame in step.frames.items()
    }


_Groups: TypeAlias = dict[frozenset[tuple[Plan, str]], list[str]]


def _group_by_origin(frame: LazyFrame, inputs: Mapping[Plan, object]) -> _Groups:
    groups: _Groups = defaultdict(list)
    for name in frame.columns:
        groups[frozenset(_copied_from(frame, name, inputs))].append(name)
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
