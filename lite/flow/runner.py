"""Binds a flow's nodes to their inputs, for the canvas or a preview, and runs them."""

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
    SchemaError,
    SettingsError,
)
from lite.flow.choices import applicable_choices, keeping_parameters
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.error_tracing import (
    attributing_errors_to,
    blame_last_blocking_step,
    first_data_error,
    reader_of_failed_source,
)
from lite.flow.graph import inputs_by_node, topological_order, upstream
from lite.flow.mapping import mappings_for
from lite.flow.run_order import RunOrder, run_order
from lite.flow.settings import build_node, kind_of
from lite.flow.step import Step, StepCache
from lite.flow.virtual import definition
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.external_output import ExternalOutput
from lite.nodes.manual_input import Cells
from lite.notices import Notice, SetAside, format_count
from lite.outside.gate import SAMPLED
from lite.views.grid import View, apply_view

T = TypeVar("T")


@dataclass
class RunResult(Generic[T]):
    """What a run returns: its output tables by name, its notices, and a summary of each final node by its id."""

    outputs: dict[str, T] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)


class Runner:
    """Binds and runs the nodes of one flow within `run`, which must be active.

    With a `cache`, nodes that were bound in earlier calls are reused. A node that reads anything besides its inputs,
    such as a file, is reused only if `workspace`, which stands for the state of those things, is given and unchanged.
    """

    def __init__(
        self, document: FlowDocument, run: Run, cache: StepCache | None = None, workspace: Hashable = None
    ) -> None:
        self._run = run
        self._document = document
        self._cache, self._workspace = cache, workspace
        self._engine = run.engine
        self._nodes = {node.id: node for node in document.nodes}
        self._input_ids = inputs_by_node(document)
        self.order = topological_order(self._input_ids)
        self._built_nodes: dict[str, Node] = {}
        self._steps: dict[str, Step | LiteError] = {}
        self._folder = run.files.absolute(".")

    @property
    def document(self) -> FlowDocument:
        return self._document

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self._run.parameters)

    def node(self, node_id: str) -> Node:
        """The node with its settings validated and its parameters filled in."""
        if node_id not in self._built_nodes:
            with attributing_errors_to(node_id):
                self._built_nodes[node_id] = build_node(self._nodes[node_id], self._run.parameters)
        return self._built_nodes[node_id]

    def step(self, node_id: str) -> Step:
        """The node bound to its inputs. If it or an earlier node cannot be bound, the error names the one that failed."""
        if node_id not in self._steps:
            is_next = node_id in self._input_ids and all(each in self._steps for each in self._input_ids[node_id])
            for each in [node_id] if is_next else self._nodes_leading_to([node_id]):
                if each not in self._steps:
                    self._bind(each)
        step = self._steps[node_id]
        if isinstance(step, LiteError):
            raise step.with_traceback(None)
        return step

    def frame(self, node_id: str, output: str = MAIN) -> LazyFrame:
        frames = self.step(node_id).frames
        if output not in frames:
            raise FlowError(f'Step "{node_id}" has no output "{output}".')
        origin = self._document, node_id, output, self._run.parameters, self._folder
        self._run.session.definitions[frames[output].plan] = partial(definition, *origin)
        return frames[output]

    def notices(self, node_id: str) -> list[Notice]:
        """The step's notices. Rows that the flow takes from another of its outputs are not lost, and so are no warning."""

        def as_shown(notice: Notice) -> Notice:
            if not isinstance(notice, SetAside):
                return notice
            ports = (port for node in self._document.nodes for port in node.ports if port)
            is_read = any((port.node, port.output) == (node_id, notice.output) for port in ports)
            return Notice(notice.if_read) if is_read else Notice(notice.text, notice.level)

        return list(map(as_shown, self.step(node_id).notices))

    def as_sql(self, node_id: str, output: str = MAIN) -> str:
        frame = self.frame(node_id, output)
        manual_inputs = (each for each in self._nodes_leading_to([node_id]) if isinstance(self.node(each), Cells))
        with attributing_errors_to(node_id):
            return frame.to_sql([source for each in manual_inputs for source in self.step(each).sources])

    def is_sampled(self, node_id: str | None = None) -> bool:
        """Whether the rows of this node, or by default of any node, come from only a sample of a source."""
        steps = (self._steps.get(each) for each in (self._nodes_leading_to([node_id]) if node_id else self.order))
        return any(isinstance(step, Step) and SAMPLED in step.bind_notices for step in steps)

    def _nodes_leading_to(self, targets: Collection[str]) -> list[str]:
        if missing := [target for target in targets if target not in self._nodes]:
            raise FlowError(f'The flow has no step "{missing[0]}".')
        wanted = upstream(self._input_ids, targets)
        return [node_id for node_id in self.order if node_id in wanted]

    def require(self, nodes: Collection[str] | None = None) -> None:
        """Checks the capabilities that the nodes need, for previews and runs alike. Other errors are left for binding."""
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

    def require_for(self, targets: Collection[str] | None) -> None:
        """`require` for the nodes that lead to the targets, or for all nodes."""
        self.require(self._nodes_leading_to(targets) if targets else None)

    def bind_from_cache(self) -> bool:
        """Binds the remaining nodes if that takes no work because all are in the cache. Returns whether they were."""
        for node_id in (each for each in self.order if each not in self._steps):
            try:
                node, flow_node = self.node(node_id), self._nodes[node_id]
                key = self._cache_key(flow_node, node, self._inputs(flow_node, node))
            except LiteError:
                pass  # Binding fails in the same way, before it has done any work.
            else:
                if not (self._cache and key and self._cache.get(key)):
                    return False
            self._bind(node_id)
        return True

    def set_current_node(self, node_id: str) -> None:
        """Sending a node's data to a host can fail after the run, and the error must then name that node."""
        self._run.node = self._run.node if self._run.flows else node_id

    def _bind(self, node_id: str) -> None:
        try:
            with attributing_errors_to(node_id):
                self.require([node_id])
                self.set_current_node(node_id)
                node, flow_node = self.node(node_id), self._nodes[node_id]
                inputs = self._inputs(flow_node, node)
                key = self._cache_key(flow_node, node, inputs)
                cached = self._cache.get(key) if self._cache and key else None
                step = cached if cached and self._types_fit(cached) else self._apply(flow_node, node, inputs)
                if self._cache and key:
                    self._cache.put(key, step)
                self._steps[node_id] = step
        except LiteError as error:
            self._steps[node_id] = self._filter_choices(self._trace_error(error, node_id))

    def _types_fit(self, step: Step) -> bool:
        """An inferred type may have widened since the step was bound. Applied again, its node can offer a fix."""
        try:
            self._engine.bind(step.frames[MAIN].plan)
        except SchemaError:
            return False
        return True

    def _cache_key(
        self, flow_node: FlowNode, node: Node, inputs: list[LazyFrame | None]
    ) -> tuple[Hashable, ...] | None:
        """The node's key in the cache, or None if it must not be reused."""
        is_pure = self._cache and any(inputs) and node.is_pure()
        if not is_pure and self._workspace is None:
            return None
        settings = json.encode([flow_node.type, flow_node.settings, flow_node.cache])
        # Compared as text, because 1, 1.0 and True are equal as values.
        used = repr({name: value for name, value in self._run.parameters.items() if name.encode() in settings})
        return settings, used, *(frame and frame.plan for frame in inputs), None if is_pure else self._workspace

    def _apply(self, flow_node: FlowNode, node: Node, inputs: list[LazyFrame | None]) -> Step:
        self._run.bind_notices = []
        result = node.apply(*inputs)
        frames = result if isinstance(result, dict) else {MAIN: result}
        for frame in frames.values():
            self._engine.bind(frame.plan)
        sources = sources_read(frames[MAIN].plan, done={frame.plan for frame in inputs if frame})
        if flow_node.cache and any(inputs) and not isinstance(node, OutputNode):
            frames[MAIN] = frames[MAIN].cache()
        return Step(node, flow_node.settings, inputs, frames, sources, self._run.bind_notices)

    def _inputs(self, flow_node: FlowNode, node: Node) -> list[LazyFrame | None]:
        declared, ports, names = node.declared, flow_node.ports, node.ports()[0]
        if names is not None and len(ports) > len(names):
            raise FlowError(f"{declared.title} takes {format_count(len(names), 'input')}, not {len(ports)}.")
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
        """Wraps the computing of a node's rows, and traces an error back to the node that caused it."""
        try:
            with attributing_errors_to(node_id):
                yield
        except LiteError as error:
            raise self._filter_choices(self._trace_error(error, node_id)) from None

    def _filter_choices(self, error: LiteError) -> LiteError:
        if node := self._built_nodes.get(error.node or ""):
            choices = applicable_choices(error.choices, node, of_source=error.source is not None)
            error.choices = keeping_parameters(choices, self._nodes[error.node or ""].settings)
        return error

    def _trace_error(self, error: LiteError, node_id: str) -> LiteError:
        if error.node != node_id:
            return error
        bound = {
            each: step for each in self._nodes_leading_to([node_id]) if isinstance(step := self._steps.get(each), Step)
        }
        earlier = {each: step for each, step in bound.items() if each != node_id}
        if reader := reader_of_failed_source(error, earlier):
            error.node = reader
            return error
        if isinstance(error, ColumnNotFoundError):
            error.choices += tuple(mappings_for(error.column, self._nodes[node_id], earlier, self._document.nodes))
        # A node that ran out of memory while it was being bound was computing rows itself, so it keeps the blame.
        if isinstance(error, OutOfMemoryError) and node_id in self._steps:
            return blame_last_blocking_step(error, bound)
        if isinstance(error, DataError):
            return first_data_error(self._engine, earlier) or error
        return error

    def run(
        self, take: Callable[[str, LazyFrame], T], targets: Collection[str] | None = None, view: View | None = None
    ) -> RunResult[T]:
        """Runs the output nodes, and computes the other final nodes to check them.

        `take` turns each output frame into what the caller gets. With `targets`, only those nodes write, and the nodes
        before them behave as in a preview. The targets get their rows as the grid shows them with `view`.
        """
        self.require_for(targets)
        order, ends = self.run_order(targets)
        if targets:
            self._run.delivers = False
            for node_id in order:
                self.step(node_id)
            self._run.discard_writes()
        if targets and view:
            for node_id in targets:  # Copies, because a later preview may get the same steps from the cache.
                step = self.step(node_id)
                inputs = [frame and apply_view(frame, view) for frame in step.inputs]
                self._steps[node_id] = dataclasses.replace(step, inputs=inputs)
        result: RunResult[T] = RunResult()
        names = {node.id: node.name for node in self.document.nodes}
        for node_id in order:
            step = self.step(node_id)
            with self.computing(node_id):
                self._engine.runtime.progress(f"Running {names[node_id] or step.node.declared.title}")
                if node_id in ends:
                    self._run_end(node_id, step, take, result)
        # This comes last, so that each file has been parsed only once, with all the columns that the flow needs.
        for node_id in order:
            with self.computing(node_id):
                self.step(node_id).compute_row_notices()
        if not targets and not self._run.flows:
            self._run.move_cursors()
        # A file's notices are complete only once it has been read.
        result.notices[:0] = [_with_node(node_id, notice) for node_id in order for notice in self.notices(node_id)]
        return result

    def dry_run(self) -> RunResult[LazyFrame]:
        """Returns the frames that a run would output, and writes nothing."""
        result: RunResult[LazyFrame] = RunResult()
        for node_id in self.order:
            if isinstance(self.node(node_id), ExternalOutput):
                with attributing_errors_to(node_id):
                    self._run_end(node_id, self.step(node_id), lambda _, frame: frame, result)
        return result

    def stage_tables_in_order(self) -> Iterator[str]:
        """Yields the nodes in run order, and stages each table that a later node reads. The run must keep no writes."""
        order, _ = self.run_order()
        for index, node_id in enumerate(order):
            step = self.step(node_id)
            yield node_id
            is_read = step.node.tables_written() and any(self.node(later).tables_read() for later in order[index + 1 :])
            if is_read and isinstance(step.node, OutputNode):
                with attributing_errors_to(node_id):
                    step.node.deliver(self._run, next(iter(step.inputs), None))

    def run_order(self, targets: Collection[str] | None = None) -> RunOrder:
        nodes = {node_id: self.node(node_id) for node_id in self._nodes_leading_to(targets or self._nodes)}
        return run_order(nodes, self._input_ids, targets)

    def _run_end(self, node_id: str, step: Step, take: Callable[[str, LazyFrame], T], result: RunResult[T]) -> None:
        if not isinstance(step.node, OutputNode):
            result.summaries[node_id] = format_count(self._engine.check(step.frames[MAIN].plan), "row")
            return
        self.set_current_node(node_id)
        delivery = step.node.deliver(self._run, next(iter(step.inputs), None))
        if delivery.result:  # A copy, because a later preview may get the same step from the cache.
            self._steps[node_id] = dataclasses.replace(step, frames=step.frames | {MAIN: delivery.result})
        for name, frame in delivery.returned_frames.items():
            if name in result.outputs:
                raise SettingsError(f'Another output is named "{name}" too, so one result would be lost.')
            result.outputs[name] = take(name, frame)
        result.summaries[node_id] = delivery.summary
        result.notices += [_with_node(node_id, notice) for notice in delivery.notices]


def _with_node(node_id: str, notice: Notice) -> Notice:
    return replace(notice, node=node_id)
