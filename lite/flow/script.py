"""Exports a flow as a Python script.

Each node is printed from the public calls that it made, so the script cannot differ from what the flow does.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import PurePath
from typing import Any

from msgspec import to_builtins

from lite.api.calls.recipes import Recipe, Recorded
from lite.api.expressions.base import ExprLike, Namespace
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.error_tracing import attributing_errors_to
from lite.flow.parameters import parameter_names
from lite.flow.printing import Printer, parts_of
from lite.flow.runner import Runner
from lite.flow.script_parameters import Statements, StepArguments, argument_names, declared, refusal
from lite.flow.sharing import with_subflows
from lite.flow.source_code import LINE_BREAK, LITERAL_IMPORTS, Names, comment, import_lines, indented, lay_out, names_in
from lite.flow.step_names import step_title, variable_stem
from lite.flow.subflow import name_of, read_subflow
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.external_output import ExternalOutput
from lite.nodes.run_flow import RunFlow
from lite.nodes.select import Select
from lite.nodes.sides import Sides
from lite.nodes.some_columns import SomeColumns

_Frames = dict[str, LazyFrame]
_TEMPLATE = '''\
{heading}
{imports}import lite
{subflows}

def run({signature}):
    """Saves all of its files and tables, or none. Paths are taken from the current folder."""
    outputs = {{}}
    with lite.transaction({trust}):
{body}
    return outputs


if __name__ == "__main__":
    for name, table in run().items():
        print(name, table, sep="\\n")
'''


def _takes_new_columns(node: Node) -> bool:
    """Whether it would act on a column that it does not name. Its script names only the columns that it saw."""
    match node:
        case Select():
            return node.keep_others or node.missing != "fail"
        case Sides():
            return bool(node.left_columns or node.right_columns)
        case SomeColumns():
            return node.which != "list" or node.skip_missing
    return False


class _Assignments:
    """Prints frames as assignments. A part that is used more than once gets a variable too."""

    def __init__(self, printer: Printer, names: Names, frames: Sequence[LazyFrame], stem: str) -> None:
        self._printer, self._names, self._stem = printer, names, stem
        self._uses = Counter[int]()
        pending: list[Recorded] = [frame for frame in frames if id(frame) not in printer.names]
        while pending:
            self._uses[id(value := pending.pop())] += 1
            pending += self._unnamed_parts(value) if self._uses[id(value)] == 1 else []

    def _unnamed_parts(self, value: Recorded) -> list[Recorded]:
        """The frames that it is made from which have no variable yet. Expressions are always written inline."""
        found = parts_of(value.recipe)
        return [
            each for each in found if not isinstance(each, ExprLike | Namespace) and id(each) not in self._printer.names
        ]

    def of(self, value: Recorded, preferred: str | None) -> Iterator[str]:
        if id(value) in self._printer.names or not value.recipe:
            return
        for part in self._unnamed_parts(value):
            yield from self.of(part, f"{self._stem}_part" if self._uses[id(part)] > 1 else None)
        if preferred:
            source = self._printer.recipe(value.recipe)
            self._printer.names[id(value)] = name = self._names.new(preferred)
            yield f"{name} = {source}"


class _Script:
    def __init__(self, document: FlowDocument, run: Run) -> None:
        self._run, self._runner = run, Runner(document, run)
        self.subflows: list[str] = []
        self._nodes = {node.id: node for node in document.nodes}
        self._printer, self._names = Printer(), Names(["lite", "run", "inputs", "outputs"])
        self.arguments = argument_names(run.parameters, self._names)
        self._used = {(port.node, port.output) for node in document.nodes for port in node.ports if port}

    def body(self) -> str:
        return "\n\n".join(self._block(self._nodes[node_id]) for node_id in self._runner.stage_tables_in_order())

    def _embed_subflow(self, path: str) -> None:
        if path not in self._printer.subflows:
            document = with_subflows(self._run, read_subflow(self._run, path).document)
            name = self._names.new(f"{PurePath(name_of(document, path)).stem} flow").upper()
            self._printer.subflows[path] = name
            assignment = ast.parse(f"{name} = {self._printer.value(to_builtins(document))}").body[0]
            self.subflows.append(f"\n{lay_out(assignment, 0)}\n")

    def _block(self, flow_node: FlowNode) -> str:
        step = self._runner.step(flow_node.id)
        if isinstance(step.node, RunFlow):
            self._embed_subflow(step.node.path)
        given = StepArguments(self._run, flow_node, step.node, self.arguments)
        has_parameters, stem = bool(parameter_names(flow_node.settings)), variable_stem(flow_node, step.node)
        before = deepcopy((self._printer, self._names)) if has_parameters else (self._printer, self._names)

        def printed(node: Node, frames: _Frames, printer: Printer, names: Names) -> tuple[Statements, object]:
            lines = self._lines(flow_node, node, frames, printer, names, stem)
            code = ast.parse("\n".join(lines)).body
            return code, has_parameters and [list(frame.schema.items()) for frame in frames.values()]

        def with_values(values: Mapping[str, Any]) -> tuple[Statements, object]:
            with self._run.nested(parameters=values):
                return printed(*given.applied(step.inputs, values), *deepcopy(before))

        with attributing_errors_to(flow_node.id):
            code, limits = given.put_into(*printed(step.node, step.frames, self._printer, self._names), with_values)
        title = step_title(flow_node, step.node)
        lines = [lay_out(each, 2) for each in [*refusal(limits, self.arguments, title), *code]]
        return "\n".join([comment(f"{title}: {flow_node.description}" if flow_node.description else title), *lines])

    def _lines(
        self, flow_node: FlowNode, node: Node, frames: _Frames, printer: Printer, names: Names, stem: str
    ) -> Iterator[str]:
        inputs = self._runner.step(flow_node.id).inputs
        for frame in filter(None, inputs) if _takes_new_columns(node) else ():
            yield printer.recipe(Recipe(None, "refuse_new_columns", (frame, frame.columns)))
        used = [output for output in frames if (flow_node.id, output) in self._used]
        is_end = not used and not isinstance(node, OutputNode)
        wanted = [frames[output] for output in ([MAIN] if is_end else used)]
        call = node.call(next(iter(inputs), None)) if isinstance(node, OutputNode) else None
        if call and wanted and call.name == "write_catalog_table":
            # Later nodes use the result of the write, since only it knows the rows that it passes on.
            wanted[0] = frames[MAIN] = wanted[0]._copy()
            wanted[0].recipe, call = call, None
        assignments = _Assignments(printer, names, wanted, stem)
        for frame, output in zip(wanted, used or [MAIN], strict=False):
            yield from assignments.of(frame, stem if output == MAIN else f"{stem}_{output}")
        if call:
            yield printer.recipe(call)
        if is_end or isinstance(node, ExternalOutput):
            table = printer.value(frames[MAIN])
            name = node.name if isinstance(node, ExternalOutput) else table
            yield f"outputs[{printer.value(name)}] = {table}.collect()"


def as_script(document: FlowDocument, run: Run) -> str:
    """`run` must be active, and keep no writes."""
    script = _Script(document, run)
    body, subflows = script.body() or "pass", "".join(script.subflows)
    arguments = declared(run.parameters, script.arguments)
    used = names_in("\n".join([subflows, body, *arguments]))
    imports = import_lines(used, LITERAL_IMPORTS)
    return _TEMPLATE.format(
        heading=comment(f"{document.name or 'A flow'}, from Lite Flows."),
        imports="".join(f"{line}\n" for line in imports) + "\n" * bool(imports),
        subflows=subflows,
        signature=", ".join(["inputs={}", *["*"] * bool(arguments), *arguments]),
        # The flow's own code is written out in the script. Other code needs the consent that making the script needed.
        trust="trusted=True" if run.nested_code else "",
        body=indented(body, 2),
    ).replace(LINE_BREAK, "\n")
