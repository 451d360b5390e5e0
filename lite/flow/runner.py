"""Takes a flow's nodes in order: to bind them for the canvas, to preview one, or to run them all."""

import dataclasses
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import json
from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.engine.core import sources_read
from lite.errors import (
    CapabilityError,
    ColumnNotFoundError,
    DataError,
    FlowError,
    LiteError,
    MissingInputError,
    OutOfMemoryError,
    SettingsError,
)
from lite.flow.choices import fitting
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.graph import in_order, inputs_by_node, upstream
from lite.flow.mapping import mappings_for
from lite.flow.settings import build_node, kind_of
from lite.flow.step import Step, StepMemory
from lite.flow.virtual import definition
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.external_output import ExternalOutput
from lite.nodes.manual_input import Cells
from lite.notices import Notice, counted, listed
from lite.outside.gate import SAMPLED

T = TypeVar("T")


@dataclass
class RunResult(Generic[T]):
    outputs: dict[str, T] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)


@contextmanager
def attributing_errors_to(node_id: str) -> Iterator[None]:
    try:
        try:
            yield
        except MemoryError:
            raise OutOfMemoryError("This step ran out of memory. Filter rows or drop columns before it.") from None
    except LiteError as error:
        error.node = error.node or node_id
        raise


class Runner:
    """Works inside `run`, which must be active.

    With a `memory`, it takes up the steps that it has bound before. Those that read anything but their inputs are
    taken up only in a preview, for as long as `workspace` stays the same.
    """

    def __init__(
        self, document: FlowDocument, run: Run, memory: StepMemory | None = None, workspace: Hashable = None
    ) -> None:
        self._run = run
        self._document = document
        self._memory, self._workspace = memory, workspace
        self._engine = run.engine
        self._nodes = {node.id: node for node in document.nodes}
        self._needs = inputs_by_node(document)
        self.order = in_order(self._needs)
        self._built: dict[str, Node] = {}
        self._steps: dict[str, Step | LiteError] = {}
        self._folder = run.files.absolute(".")

    @property
    def document(self) -> FlowDocument:
        return self._document

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self._run.parameters)

    def node(self, node_id: str) -> Node:
        if node_id not in self._built:
            with attributing_errors_to(node_id):
                self._built[node_id] = build_node(self._nodes[node_id], self._run.parameters)
        return self._built[node_id]

    def step(self, node_id: str) -> Step:
        """The node, bound. If it or one before it cannot be, the error names that node."""
        if node_id not in self._steps:
            is_next = node_id in self._needs and all(each in self._steps for each in self._needs[node_id])
            for each in [node_id] if is_next else self._leading_to([node_id]):
                if each not in self._steps:
                    self._bind(each)
        step = self._steps[node_id]
        if isinstance(step, LiteError):
            raise step.with_traceback(None)
        return step

    def frame(self, node_id: str, output: str = MAIN) -> LazyFrame:
        frames = self.step(node_id).frames
        if output not in frames:
            raise FlowError(f'Node "{node_id}" has no output "{output}".')
        known = self._document, node_id, output, self._run.parameters, self._folder
        self._run.session.definitions[frames[output].plan] = partial(definition, *known)
        return frames[output]

    def as_sql(self, node_id: str, output: str = MAIN) -> str:
        frame = self.frame(node_id, output)
        typed = (each for each in self._leading_to([node_id]) if isinstance(self.node(each), Cells))
        with attributing_errors_to(node_id):
            return frame.to_sql([source for each in typed for source in self.step(each).sources])

    def is_sampled(self, node_id: str | None = None) -> bool:
        """Whether the node's rows, or those of any, come from only a sample of their source."""
        steps = (self._steps.get(each) for each in (self._leading_to([node_id]) if node_id else self.order))
        return any(isinstance(step, Step) and SAMPLED in step.bind_notices for step in steps)

    def _leading_to(self, targets: Collection[str]) -> list[str]:
        if absent := [target for target in targets if target not in self._nodes]:
            raise FlowError(f'The flow has no node "{absent[0]}".')
        wanted = upstream(self._needs, targets)
        return [node_id for node_id in self.order if node_id in wanted]

    def require(self, nodes: Collection[str] | None = None) -> None:
        """The one check of capabilities, for a preview and a run alike. Other faults are left for binding to find."""
        for node_id in self.order if nodes is None else nodes:
            try:
                if (declared := kind_of(self._nodes[node_id]).declared).capability:
                    self._run.gate.require(declared.capability, *declared.uses)
                self.node(node_id).require(self._run.gate)
            except CapabilityError as error:
                error.node = node_id
                raise
            except LiteError:
                continue

    def set_current_node(self, node_id: str) -> None:
        """What a node sends to a host may fail later, and must then name it."""
        self._run.node = self._run.node if self._run.flows else node_id

    def _bind(self, node_id: str) -> None:
        try:
            with attributing_errors_to(node_id):
                self.require([node_id])
                self.set_current_node(node_id)
                node, described = self.node(node_id), self._nodes[node_id]
                inputs = self._inputs(described, node)
                key = self._key(described, node, inputs)
                step = (self._memory and key and self._memory.find(key)) or self._applied(node, inputs, described.cache)
                if self._memory and key:
                    self._memory.keep(key, step)
                self._steps[node_id] = step
        except LiteError as error:
            self._steps[node_id] = self._fitted(self._first_fault(error, node_id))

    def _key(self, described: FlowNode, node: Node, inputs: list[LazyFrame | None]) -> tuple[Hashable, ...] | None:
        is_pure = self._memory and any(inputs) and node.is_pure()
        if not is_pure and self._workspace is None:
            return None
        settings = json.encode([described.type, described.settings, described.cache])
        # As text, or 1, 1.0 and True would be one value.
        used = repr({name: value for name, value in self._run.parameters.items() if name.encode() in settings})
        return settings, used, *(frame and frame.plan for frame in inputs), None if is_pure else self._workspace

    def _applied(self, node: Node, inputs: list[LazyFrame | None], caches: bool) -> Step:
        self._run.bind_notices = []
        made = node.apply(*inputs)
        frames = made if isinstance(made, dict) else {MAIN: made}
        for frame in frames.values():
            self._engine.bind(frame.plan)
        sources = sources_read(frames[MAIN].plan, done={frame.plan for frame in inputs if frame})
        if caches and any(inputs) and not isinstance(node, OutputNode):
            frames[MAIN] = frames[MAIN].cache()
        return Step(node, inputs, frames, sources, self._run.bind_notices)

    def _inputs(self, described: FlowNode, node: Node) -> list[LazyFrame | None]:
        declared, ports, names = node.declared, described.ports, node.ports()[0]
        if names is not None and len(ports) > len(names):
            raise FlowError(f"{declared.title} takes {counted(len(names), 'input')}, not {len(ports)}.")
        frames = []
        for position in range(max(len(ports), 0 if declared.optional else len(names or ()))):
            port = ports[position] if position < len(ports) else None
            if port is None and not declared.optional:
                name = names[position] if names else f"input_{position + 1}"
                raise MissingInputError("Connect an input." if name == "input" else f"Connect the {name} input.")
            frames.append(self.frame(port.node, port.output) if port else None)
        return frames

    @contextmanager
    def computing(self, node_id: str) -> Iterator[None]:
        """One query computes a whole chain of nodes, so a failure is traced back to the first that shows it."""
        try:
            with attributing_errors_to(node_id):
                yield
        except LiteError as error:
            raise self._fitted(self._first_fault(error, node_id)) from None

    def _fitted(self, error: LiteError) -> LiteError:
        if node := self._built.get(error.node or ""):
            error.choices = fitting(error.choices, node, of_source=error.source is not None)
        return error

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
            error.choices += tuple(mappings_for(error.column, self._nodes[node_id], dict(bound), self._document.nodes))
        if isinstance(error, OutOfMemoryError):
            return self._at_holder(error, node_id)
        if isinstance(error, DataError):
            self._engine.runtime.progress("Finding the step that failed")
            for each, step in bound:
                try:
                    if any(step.inputs):
                        self._engine.check(step.frames[MAIN].plan)
                except LiteError as earlier_error:
                    if isinstance(earlier_error, DataError) and earlier_error.source is None:
                        earlier_error.node = each
                        return earlier_error
        return error

    def _at_holder(self, error: OutOfMemoryError, node_id: str) -> OutOfMemoryError:
        """Trying each node in turn would take as long again, so the last one that holds its rows is blamed."""
        steps = {each: self._steps.get(each) for each in self._leading_to([node_id])}
        holders = {each: step for each, step in steps.items() if isinstance(step, Step) and step.holds_rows}
        if not holders or node_id not in self._steps:  # one that failed while it was bound did its own computing
            return error
        last, _ = holders.popitem()
        if others := dict.fromkeys(step.node.declared.title for step in holders.values()):
            error = OutOfMemoryError(f"{error} It shares the memory with {listed(others)}, which may be the cause.")
        error.node = last
        return error

    def run(self, take: Callable[[str, LazyFrame], T], targets: Collection[str] | None = None) -> RunResult[T]:
        """Deliver the output nodes, and check the other ends. `take` computes a table that is handed to the caller.

        With `targets`, only these act: what comes before them is as in a preview.
        """
        self.require(self._leading_to(targets) if targets else None)
        order, writers = self._run_order(targets)
        if targets:
            self._run.delivers = False
            for node_id in order:
                self.step(node_id)
            self._run.discard_writes()
        result: RunResult[T] = RunResult()
        for node_id in order:
            step = self.step(node_id)
            with self.computing(node_id):
                self._engine.runtime.progress(f"Running {step.node.declared.title}")
                if node_id in writers:
                    self._finish(node_id, step, take, result)
        # After the ends, so that each file has been parsed once, for all the columns that the flow needs.
        for node_id in order:
            with self.computing(node_id):
                self.step(node_id).compute_row_notices()
        if not targets and not self._run.flows:
            self._run.move_cursors()
        # A file's notices are complete only once it has been read.
        result.notices[:0] = [_at(node_id, notice) for node_id in order for notice in self.step(node_id).notices]
        return result

    def dry_run(self) -> RunResult[LazyFrame]:
        """The tables that a run would hand over. Nothing acts."""
        result: RunResult[LazyFrame] = RunResult()
        for node_id in self.order:
            if isinstance(self.node(node_id), ExternalOutput):
                with attributing_errors_to(node_id):
                    self._finish(node_id, self.step(node_id), lambda _, frame: frame, result)
        return result

    def staging_tables(self) -> Iterator[str]:
        """The nodes in the order of a run. A table that a later node reads is written, for a run that keeps nothing."""
        order, _ = self._run_order(None)
        for place, node_id in enumerate(order):
            step = self.step(node_id)
            yield node_id
            is_read = step.node.tables_written() and any(self.node(later).tables_read() for later in order[place + 1 :])
            if is_read and isinstance(step.node, OutputNode):
                with attributing_errors_to(node_id):
                    step.node.deliver(self._run, next(iter(step.inputs), None))

    def _run_order(self, targets: Collection[str] | None) -> tuple[list[str], set[str]]:
        """The nodes, and those of them that end the flow or act."""
        nodes = {node_id: self.node(node_id) for node_id in self._leading_to(targets or self._nodes)}
        ends = set(targets or nodes.keys() - {each for node_id in nodes for each in self._needs[node_id]})
        ends |= {node_id for node_id, node in nodes.items() if isinstance(node, OutputNode) and not targets}
        return in_order(self._needs_with_tables(nodes), last=ends), ends

    def _finish(self, node_id: str, step: Step, take: Callable[[str, LazyFrame], T], result: RunResult[T]) -> None:
        if not isinstance(step.node, OutputNode):
            result.summaries[node_id] = counted(self._engine.check(step.frames[MAIN].plan), "row")
            return
        self.set_current_node(node_id)
        delivery = step.node.deliver(self._run, next(iter(step.inputs), None))
        if delivery.result:  # in a copy, since the memory may hand the step to a later preview
            self._steps[node_id] = dataclasses.replace(step, frames=step.frames | {MAIN: delivery.result})
        for name, frame in delivery.handed_over.items():
            if name in result.outputs:
                raise SettingsError(f'Another output is named "{name}" too, so one result would be lost.')
            result.outputs[name] = take(name, frame)
        result.summaries[node_id] = delivery.summary
        result.notices += [_at(node_id, notice) for notice in delivery.notices]

    def _needs_with_tables(self, nodes: dict[str, Node]) -> dict[str, list[str]]:
        """A table is read after it is written, unless that write needs the read."""
        needs = {node_id: list(self._needs[node_id]) for node_id in nodes}
        read, written = {}, {}
        for node_id, node in nodes.items():
            with attributing_errors_to(node_id):
                read[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_read()}
                written[node_id] = {name.rpartition(".")[2].strip().lower() for name in node.tables_written()}
        for reader in filter(read.get, nodes):
            for writer in filter(written.get, nodes):
                if read[reader] & written[writer] and reader not in upstream(needs, [writer]):
                    needs[reader].append(writer)
        return needs


def _at(node_id: str, notice: Notice) -> Notice:
    return replace(notice, node=node_id)
