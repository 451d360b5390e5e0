"""Takes a flow's nodes in order: to bind them for the canvas, to preview one, or to run them all."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from lite.api import tables
from lite.api.frame import LazyFrame
from lite.api.session import Run
from lite.catalog.index import Virtual
from lite.engine.core import sources_of
from lite.engine.source import Source
from lite.errors import (
    CatalogError,
    ColumnNotFoundError,
    DataError,
    FlowError,
    LiteError,
    MissingInputError,
    OutOfMemoryError,
    SettingsError,
)
from lite.flow.document import FlowDocument, FlowNode, parse_document
from lite.flow.graph import in_order, inputs_by_node, upstream
from lite.flow.parameters import resolve
from lite.flow.settings import build_node
from lite.nodes.base import MAIN, Node, OutputNode
from lite.notices import Notice, counted
from lite.plan.relations import Plan, Scan

T = TypeVar("T")


@dataclass
class Step:
    node: Node
    frames: dict[str, LazyFrame]
    sources: list[Source]

    @property
    def notices(self) -> list[Notice]:
        return [
            *self.node.notices(self.frames[MAIN]),
            *(notice for source in self.sources for notice in source.notices),
        ]

    @property
    def suggestions(self) -> dict[str, list[str]]:
        return {key: values for source in self.sources for key, values in source.suggestions.items()}

    @property
    def learned(self) -> dict[str, object]:
        return self.node.learned(self.frames[MAIN])

    @property
    def detected(self) -> dict[str, str]:
        return {key: value for source in self.sources for key, value in source.detected.items()} | self.node.detected()


@dataclass
class RunResult(Generic[T]):
    outputs: dict[str, T] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)


@contextmanager
def blaming(node_id: str) -> Iterator[None]:
    try:
        try:
            yield
        except MemoryError:
            raise OutOfMemoryError("This step ran out of memory. Filter rows or drop columns before it.") from None
    except LiteError as error:
        error.node = error.node or node_id
        raise


class Runner:
    """Works inside `run`, which must be active."""

    def __init__(self, document: FlowDocument, run: Run) -> None:
        self._run = run
        self._document = document
        self._engine = run.engine
        self._nodes = {node.id: node for node in document.nodes}
        self._needs = inputs_by_node(document)
        self.order = in_order(self._needs)
        self._steps: dict[str, Step | LiteError] = {}

    def node(self, node_id: str) -> Node:
        with blaming(node_id):
            return build_node(self._nodes[node_id], self._run.parameters)

    def step(self, node_id: str) -> Step:
        """The node, bound. If it or one before it cannot be, the error names that node."""
        if node_id not in self._steps:
            for each in self._leading_to([node_id]):
                if each not in self._steps:
                    self._bind(each)
        step = self._steps[node_id]
        if isinstance(step, LiteError):
            raise step
        return step

    def frame(self, node_id: str, output: str = MAIN) -> LazyFrame:
        frames = self.step(node_id).frames
        if output not in frames:
            raise FlowError(f'Node "{node_id}" has no output "{output}".')
        tables.definitions[frames[output].plan] = partial(self._definition, node_id, output)
        return frames[output]

    def _definition(self, node_id: str, output: str) -> Virtual:
        """The steps that lead to a node, as a virtual table keeps them."""
        nodes = [replace(self._nodes[each], position=None) for each in self._leading_to([node_id])]
        if any(node.type == "external_data" for node in nodes):
            raise CatalogError("A virtual table cannot be built on External Data, which is there for one run only.")
        flow = to_builtins(replace(self._document, nodes=nodes))
        return Virtual(
            flow=flow,
            node=node_id,
            output=output,
            parameters=to_builtins(dict(self._run.parameters)),
            files=self._run.files.absolute("."),
        )

    def _leading_to(self, targets: Collection[str]) -> list[str]:
        if absent := next((target for target in targets if target not in self._nodes), None):
            raise FlowError(f'The flow has no node "{absent}".')
        wanted = upstream(self._needs, targets)
        return [node_id for node_id in self.order if node_id in wanted]

    def _bind(self, node_id: str) -> None:
        try:
            with blaming(node_id):
                node = self.node(node_id)
                inputs = self._inputs(self._nodes[node_id], node)
                made = node.apply(*inputs)
                frames = made if isinstance(made, dict) else {MAIN: made}
                for frame in frames.values():
                    self._engine.bind(frame.plan)
                plan = frames[MAIN].plan
                is_origin = not inputs or (isinstance(plan, Scan) and all(plan is not frame.plan for frame in inputs))
                self._steps[node_id] = Step(node, frames, sources_of(plan) if is_origin else [])
        except LiteError as error:
            self._steps[node_id] = self._first_fault(error, node_id)

    def _inputs(self, described: FlowNode, node: Node) -> list[LazyFrame]:
        declared, ports = node.declared, described.ports
        if len(ports) > len(declared.inputs) and not declared.variadic:
            raise FlowError(f"{declared.title} takes {counted(len(declared.inputs), 'input')}, not {len(ports)}.")
        frames = []
        for position in range(max(len(ports), 0 if declared.optional else len(declared.inputs))):
            port = ports[position] if position < len(ports) else None
            if port is None:
                name = declared.inputs[position] if position < len(declared.inputs) else f"input_{position + 1}"
                raise MissingInputError("Connect an input." if name == "input" else f"Connect the {name} input.")
            frames.append(self.frame(port.node, port.output))
        return frames

    @contextmanager
    def computing(self, node_id: str) -> Iterator[None]:
        """One query computes a whole chain of nodes, so a failure is traced back to the first that shows it."""
        try:
            with blaming(node_id):
                yield
        except LiteError as error:
            raise self._first_fault(error, node_id) from None

    def _first_fault(self, error: LiteError, node_id: str) -> LiteError:
        if error.node != node_id:
            return error
        earlier = [(each, self._steps.get(each)) for each in self._leading_to([node_id])[:-1]]
        bound = [(each, step) for each, step in earlier if isinstance(step, Step)]
        for each, step in bound:
            if any(error.source is source for source in step.sources):
                error.node = each
                return error
        if isinstance(error, ColumnNotFoundError):
            # A file that has renamed the column can offer to map it back.
            offers = ((each, choice) for each, step in bound for notice in step.notices for choice in notice.choices)
            wanted = error.column.casefold()
            mappings = [
                replace(c, node=each) for each, c in offers if c.path[0] == "renamed" and c.value.casefold() == wanted
            ]
            error.choices += tuple(mappings)
        if isinstance(error, DataError):
            self._engine.runtime.progress("Finding the step that failed")
            for each, step in bound:
                try:
                    if not step.sources:
                        self._engine.check(step.frames[MAIN].plan)
                except LiteError as earlier_error:
                    if isinstance(earlier_error, DataError) and earlier_error.source is None:
                        earlier_error.node = each
                        return earlier_error
        return error

    def run(self, take: Callable[[LazyFrame], T], targets: Collection[str] | None = None) -> RunResult[T]:
        """Deliver the output nodes, and check the other ends. `take` computes a table that is handed to the caller."""
        nodes = {node_id: self.node(node_id) for node_id in self._leading_to(targets or self._nodes)}
        ends = set(targets or nodes.keys() - {each for node_id in nodes for each in self._needs[node_id]})
        writers = {node_id for node_id, node in nodes.items() if isinstance(node, OutputNode) and not targets}
        result: RunResult[T] = RunResult()
        for node_id in in_order(self._needs_with_tables(nodes), last=ends | writers):
            step = self.step(node_id)
            if node_id in ends | writers:
                with self.computing(node_id):
                    self._finish(node_id, step, take, result)
        if not targets:
            self._run.move_cursors()
        # A file's notices are complete only once it has been read.
        found = [_at(node_id, notice) for node_id in nodes for notice in self.step(node_id).notices]
        result.notices[:0] = found
        return result

    def _finish(self, node_id: str, step: Step, take: Callable[[LazyFrame], T], result: RunResult[T]) -> None:
        self._engine.runtime.progress(f"Running {step.node.declared.title}")
        if not isinstance(step.node, OutputNode):
            result.summaries[node_id] = counted(self._engine.check(step.frames[MAIN].plan), "row")
            return
        delivery = step.node.deliver(next(iter(self._inputs(self._nodes[node_id], step.node)), None))
        step.frames[MAIN] = delivery.result or step.frames[MAIN]
        for name, frame in delivery.handed_over.items():
            if name in result.outputs:
                raise SettingsError(f'Another output is named "{name}" too, so one result would be lost.')
            result.outputs[name] = take(frame)
        result.summaries[node_id] = delivery.summary
        result.notices += [_at(node_id, notice) for notice in delivery.notices]

    def _needs_with_tables(self, nodes: dict[str, Node]) -> dict[str, list[str]]:
        """A table is read after it is written, unless that write needs the read."""
        needs = {node_id: list(self._needs[node_id]) for node_id in nodes}
        read, written = {}, {}
        for node_id, node in nodes.items():
            with blaming(node_id):
                read[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_read()}
                written[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_written()}
        for reader in filter(read.get, nodes):
            for writer in filter(written.get, nodes):
                if read[reader] & written[writer] and reader not in upstream(needs, [writer]):
                    needs[reader].append(writer)
        return needs


def _resolve_virtual(run: Run, virtual: Virtual) -> Plan:
    document = parse_document(virtual.flow)
    run.parameters = resolve(
        document, {name: value for name, value in virtual.parameters.items() if f"${{{name}}}" in str(document.nodes)}
    )
    try:
        return Runner(document, run).frame(virtual.node, virtual.output).plan
    except LiteError as error:
        error.node, error.choices = None, ()  # they are of the other flow
        raise


tables.flow_resolvers.append(_resolve_virtual)


def _at(node_id: str, notice: Notice) -> Notice:
    return replace(notice, node=node_id)
