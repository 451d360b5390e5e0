"""The calls that the page can make. Each takes one message and gives one."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.errors import LiteError, SettingsError
from lite.flow.document import FlowDocument
from lite.flow.flow import validate
from lite.flow.mapping import replaceable_readers
from lite.flow.migration import parse_document
from lite.flow.opening import read_flow
from lite.flow.parameters import resolve
from lite.flow.runner import Runner, attributing_errors_to
from lite.flow.script import as_script
from lite.flow.step import StepMemory
from lite.formats.codecs.arrow.ipc import as_stream
from lite.formats.files.file_tree import FileTree
from lite.nodes.base import MAIN
from lite.nodes.explore import Explore
from lite.nodes.read import Read
from lite.notices import Notice, counted
from lite.views import charts, grid, sheet
from lite.views.first_look import first_look
from lite.views.measures import Measures
from lite.views.profile import Profile, profile
from lite.worker import messages as m
from lite.worker.catalog_calls import CatalogCalls
from lite.worker.flow_calls import FlowCalls
from lite.worker.lineage_calls import LineageCalls

# Measuring gives way after this long, so that a preview need not wait for it.
_TURN_SECONDS = 0.1


class Calls(CatalogCalls, FlowCalls, LineageCalls):
    def __init__(self, context: m.CallContext, memory: StepMemory, measures: Measures) -> None:
        self._context, self._memory, self._measures = context, memory, measures

    def _start(self, document: FlowDocument, parameters: Mapping[str, Any], keeps_writes: bool = False) -> Run:
        context, values = self._context, resolve(document, parameters)
        return Run(
            context.session,
            subflows=document.subflows,
            parameters=values,
            datasets=context.datasets,
            keeps_writes=keeps_writes,
            trusts=context.trusts,
            gate=context.gate,
        )

    @property
    def _workspace(self) -> tuple[int, int]:
        return self._context.generation, self._context.gate.version

    @contextmanager
    def _previewing(self, request: m.FlowRequest) -> Iterator[Runner]:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            yield Runner(document, run, self._memory, self._workspace)

    @contextmanager
    def _table_at(self, request: m.NodeRequest) -> Iterator[tuple[Runner, LazyFrame]]:
        with self._previewing(request) as runner, runner.computing(request.node):
            yield runner, runner.frame(request.node, request.output)

    def open(self, request: m.OpenRequest) -> m.OpenedFlow:
        session = self._context.session
        runtime = session.engine.runtime
        blob = runtime.blob_of(request.text.encode(errors="replace"))
        document, report = read_flow(request.name, blob, FileTree(session.engine, runtime.files))
        validate(session, document, is_draft=True)
        return m.OpenedFlow(document, report)

    def inspect(self, request: m.FlowRequest) -> m.Inspection:
        with self._previewing(request) as runner:
            return m.Inspection({node: _state(runner, node, self._measures) for node in runner.order})

    def measure(self, request: m.FlowRequest) -> m.Measured:
        """Counts the rows of the steps that are cheap, and looks for their notices."""
        with self._previewing(request) as runner:
            used = {
                (port.node, port.output) for each in parse_document(request.flow).nodes for port in each.ports if port
            }
            until, count = time.perf_counter() + _TURN_SECONDS, 0
            for node in runner.order:
                with suppress(LiteError):  # a preview or a run will tell
                    step = runner.step(node)
                    inputs = [frame.plan for frame in step.inputs if frame]
                    for plan in (
                        frame.plan for name, frame in step.frames.items() if name == MAIN or (node, name) in used
                    ):
                        if not self._measures.get(plan) and self._measures.is_cheap(plan, inputs):
                            started = time.perf_counter()
                            self._measures.record(plan, self._context.session.engine.check(plan), started)
                            step.compute_row_notices()
                            count += 1
                if count and time.perf_counter() > until:
                    break
            return m.Measured(count)

    def preview(self, request: m.PreviewRequest) -> m.Preview:
        started = time.perf_counter()
        with self._table_at(request) as (runner, whole):
            area = request.area
            if (
                request.may_be_provisional
                and request.view == grid.View()
                and not self._measures.get(whole.plan)
                and (first := first_look(whole, area))
            ):
                columns = m.columns_of(first.frame.schema)
                return m.Preview(columns, first.rows, len(first.rows), "huge" if first.is_huge else "provisional")
            schema = whole.schema
            frame = grid.viewed(whole, request.view)
            rows = grid.window(frame, area)
            if len(rows) < area.limit and (rows or not area.offset):
                self._measures.record(frame.plan, area.offset + len(rows), started)
            is_only_sorted = not request.view.search and self._measures.get(whole.plan)
            height = self._measures.height((whole if is_only_sorted else frame).plan, started)
            runner.step(request.node).compute_row_notices()
            return m.Preview(
                m.columns_of(schema), rows, height, "sample" if runner.is_sampled(request.node) else "whole"
            )

    def copy(self, request: m.CopyRequest) -> m.Copied:
        with self._table_at(request) as (_, frame):
            return m.Copied(*grid.copied(grid.viewed(frame, request.view), request.area, request.with_names))

    def profile(self, request: m.ProfileRequest) -> Profile:
        with self._table_at(request) as (_, frame):
            return profile(frame, request.column)

    def chart(self, request: m.ChartRequest) -> charts.Drawing:
        with self._table_at(request) as (runner, frame):
            node = runner.node(request.node)
            if not isinstance(node, Explore) or not 0 <= request.chart < len(node.charts):
                raise SettingsError("There is no such chart.")
            drawing = charts.draw(frame, node.charts[request.chart])
            drawing.notes += ["Drawn from a sample."] * runner.is_sampled(request.node)
            return drawing

    def act_on_node(self, request: m.NodeActionRequest) -> m.NodeActed:
        """A button of a drawer. A sample is a preview that may fetch."""
        document, is_sample = parse_document(request.flow), request.action == "sample"
        self._context.gate.fetches = "samples"
        with self._start(document, {}, keeps_writes=not is_sample).active() as run:
            runner = Runner(document, run)
            runner.require([request.node])
            with runner.computing(request.node):
                if not is_sample:
                    runner.set_current_node(request.node)
                    return m.NodeActed(runner.node(request.node).act(run, request.action))
                frame = runner.frame(request.node)
                sizes = counted(run.engine.check(frame.plan), "row"), counted(len(frame.columns), "column")
                return m.NodeActed(Notice(f"Fetched {sizes[0]} of {sizes[1]}."))

    def invalid_cells(self, request: sheet.CellsRequest) -> sheet.InvalidCells:
        return sheet.invalid_cells(request)

    def paste(self, request: sheet.PasteRequest) -> sheet.Pasted:
        with self._looking().active() as run:
            return sheet.pasted(run, request)

    def export(self, request: m.ExportRequest) -> m.Exported:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            if request.node is None:
                return m.Exported(as_script(document, run))
            return m.Exported(Runner(document, run).as_sql(request.node, request.output))

    def _shows_whole(self, request: m.FlowRequest, nodes: list[str]) -> bool:
        with self._previewing(request) as runner, suppress(LiteError):
            return all(runner.step(node) and not runner.is_sampled(node) for node in nodes)
        return False

    def run(self, request: m.RunRequest) -> m.RunReport:
        document = parse_document(request.flow)
        # What is downloaded from a preview must be the rows that it shows, even random ones, but never a sample.
        shown = self._workspace if request.targets and self._shows_whole(request, request.targets) else None
        self._context.gate.fetches = "nothing" if shown else "all"
        with self._start(document, request.parameters, keeps_writes=True).active() as run:
            runner = Runner(document, run, self._memory, shown)
            result = runner.run(lambda _, frame: as_stream(run.engine, frame.plan)[0], request.targets)
        for name, blob in result.outputs.items():
            self._context.send_output(name, blob)
        return m.RunReport(result.notices, result.summaries)


def _state(runner: Runner, node_id: str, measures: Measures) -> m.NodeState:
    state = m.NodeState()
    try:
        node = runner.node(node_id)
        state.caption = node.caption()[:200]
        with attributing_errors_to(node_id):
            inputs, outputs = node.ports()
            state.suggestions = node.suggestions()
            state.input_names, state.output_names = None if inputs is None else list(inputs), list(outputs)
            step = runner.step(node_id)
            state.outputs = {
                name: m.columns_of(frame.engine.bind(frame.plan).schema) for name, frame in step.frames.items()
            }
            state.detected, state.suggestions, state.learned = step.detected, step.suggestions, step.learned
            state.notices = step.notices
            if isinstance(node, Read):
                nodes = runner.document.nodes
                state.can_replace = replaceable_readers(node_id, nodes, lambda id: runner.frame(id).columns)
            state.rows, state.seconds = measures.get(step.frames[MAIN].plan) or (None, None)
    except LiteError as error:
        state.failure = m.failure_of(error)
    return state


CALLS = {name: getattr(Calls, name) for name in dir(Calls) if not name.startswith("_")}
