"""Exports a flow as a Python script.

Each node is printed from the public calls that it made, so the script cannot differ from what the flow does.
"""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from msgspec import to_builtins

from lite.api.calls.recipes import Recipe, Recorded
from lite.api.expressions.base import ExprLike, Namespace
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.error_tracing import attributing_errors_to
from lite.flow.printing import LINE_BREAK, Printer, indented, parts_of
from lite.flow.runner import Runner
from lite.flow.sharing import with_subflows
from lite.flow.subflow import name_of, read_subflow
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.external_output import ExternalOutput
from lite.nodes.run_flow import RunFlow
from lite.nodes.select import Select
from lite.nodes.sides import Sides
from lite.nodes.some_columns import SomeColumns

_TEMPLATE = '''\
{heading}
{imports}import lite
{subflows}

def run(inputs={{}}):
    """Saves all of its files and tables, or none. Paths are taken from the current folder."""
    outputs = {{}}
    with lite.transaction({trust}):
{body}
    return outputs


if __name__ == "__main__":
    for name, table in run().items():
        print(name, table, sep="\\n")
'''
_RESERVED_NAMES = {*keyword.kwlist, *vars(builtins), "lite", "run", "inputs", "outputs", "datetime", "decimal"}


def _comment(text: str) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in text)[:200].strip()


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


class _Script:
    def __init__(self, document: FlowDocument, run: Run) -> None:
        self._run, self._runner = run, Runner(document, run)
        self.subflows: list[str] = []
        self._nodes = {node.id: node for node in document.nodes}
        self._printer = Printer()
        self._taken = set(_RESERVED_NAMES)
        self._used = {(port.node, port.output) for node in document.nodes for port in node.ports if port}

    def body(self) -> str:
        return "\n\n".join(
            "\n".join(self._lines(self._nodes[node_id])) for node_id in self._runner.stage_tables_in_order()
        )

    @property
    def imports(self) -> str:
        return "".join(f"import {module}\n" for module in sorted(self._printer.modules)) + "\n" * bool(
            self._printer.modules
        )

    def _new_variable(self, preferred: str) -> str:
        stem = re.sub(r"^[^a-z]+|_$", "", re.sub(r"[^a-z0-9]+", "_", preferred.lower()))[:30] or "table"
        name = next(
            each for number in range(1, 9999) if (each := stem + f"_{number}" * (number > 1)) not in self._taken
        )
        self._taken.add(name)
        return name

    def _embed_subflow(self, path: str) -> None:
        if path not in self._printer.subflows:
            document = with_subflows(self._run, read_subflow(self._run, path).document)
            self._printer.subflows[path] = name = self._new_variable(
                f"{PurePath(name_of(document, path)).stem} flow"
            ).upper()
            self.subflows.append(f"\n{name} = {self._printer.value(to_builtins(document))}\n".replace(LINE_BREAK, "\n"))

    def _lines(self, flow_node: FlowNode) -> Iterator[str]:
        step = self._runner.step(flow_node.id)
        node, frames = step.node, step.frames
        if isinstance(node, RunFlow):
            self._embed_subflow(node.path)
        yield _comment(
            f"{node.declared.title}: {flow_node.description}" if flow_node.description else node.declared.title
        )
        for frame in filter(None, step.inputs) if _takes_new_columns(node) else ():
            yield self._printer.statement(Recipe(None, "refuse_new_columns", (frame, frame.columns)))
        used = [output for output in frames if (flow_node.id, output) in self._used]
        is_end = not used and not isinstance(node, OutputNode)
        wanted = [frames[output] for output in ([MAIN] if is_end else used)]
        is_source = node.declared.group == "Input"
        stem = (
            PurePath(node.caption()).name.split(".")[0]
            if is_source and node.caption()[:1].isalpha()
            else node.declared.kind
        )
        with attributing_errors_to(flow_node.id):
            call = node.call(next(iter(step.inputs), None)) if isinstance(node, OutputNode) else None
            if call and wanted and call.name == "write_catalog_table":
                # Later nodes use the result of the write, since only it knows the rows that it passes on.
                wanted[0] = frames[MAIN] = wanted[0]._copy()
                wanted[0].recipe, call = call, None
            shared = self._shared_parts(wanted)
            for frame, output in zip(wanted, used or [MAIN], strict=False):
                yield from self._assignments(frame, shared, stem if output == MAIN else f"{stem}_{output}", stem)
            if call:
                yield self._printer.statement(call)
        if is_end or isinstance(node, ExternalOutput):
            table = self._printer.value(frames[MAIN])
            name = node.name if isinstance(node, ExternalOutput) else table
            yield f"outputs[{self._printer.value(name)}] = {table}.collect()"

    def _unnamed_parts(self, value: Recorded) -> list[Recorded]:
        """The frames that it is made from which have no variable yet. Expressions are always written inline."""
        found = parts_of(value.recipe)
        return [
            each for each in found if not isinstance(each, ExprLike | Namespace) and id(each) not in self._printer.names
        ]

    def _shared_parts(self, roots: list[LazyFrame]) -> set[int]:
        uses = Counter[int]()
        pending: list[Recorded] = [root for root in roots if id(root) not in self._printer.names]
        while pending:
            uses[id(value := pending.pop())] += 1
            pending += self._unnamed_parts(value) if uses[id(value)] == 1 else []
        return {key for key, count in uses.items() if count > 1}

    def _assignments(self, value: Recorded, shared: set[int], preferred: str | None, stem: str) -> Iterator[str]:
        if id(value) in self._printer.names or not value.recipe:
            return
        for part in self._unnamed_parts(value):
            yield from self._assignments(part, shared, f"{stem}_part" if id(part) in shared else None, stem)
        if preferred:
            source = self._printer.statement(value.recipe)
            self._printer.names[id(value)] = name = self._new_variable(preferred)
            yield f"{name} = {source}"


def as_script(document: FlowDocument, run: Run) -> str:
    """`run` must be active, and keep no writes."""
    script = _Script(document, run)
    body = indented(script.body() or "pass", 2).replace(LINE_BREAK, "\n")
    heading = [_comment(f"{document.name or 'A flow'}, from Lite Flows.")]
    heading += [_comment(f"The parameter {name} is written in as {value}.") for name, value in run.parameters.items()]
    # The flow's own code is written out in the script. Other code needs the consent that making the script needed.
    trust = "trusted=True" if run.nested_code else ""
    parts = {"imports": script.imports, "subflows": "".join(script.subflows), "trust": trust, "body": body}
    return _TEMPLATE.format(heading="\n".join(heading), **parts)
