"""The calls that the page can make. Each takes one message and returns one."""

import time
from contextlib import suppress

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import LiteError, SettingsError
from lite.flow.display_formats import DisplayFormats
from lite.flow.flow import validate
from lite.flow.migration import parse_document
from lite.flow.opening import read_flow
from lite.flow.polars.script import as_polars_script
from lite.flow.prefetch import prefetch
from lite.flow.runner import Runner
from lite.flow.script import as_script
from lite.formats.codecs.arrow.ipc import as_stream
from lite.formats.files.file_tree import FileTree
from lite.nodes.explore import Explore
from lite.notices import Notice, format_count
from lite.views import grid, sheet
from lite.views.charts.draw import draw
from lite.views.charts.drawing import Drawing
from lite.views.first_look import first_look
from lite.views.profile import Profile, profile
from lite.worker import messages as m
from lite.worker.action_calls import ActionCalls
from lite.worker.canvas_states import measure_cheap_nodes, node_states
from lite.worker.catalog_calls import CatalogCalls
from lite.worker.example_calls import ExampleCalls
from lite.worker.flow_calls import FlowCalls
from lite.worker.help_calls import HelpCalls
from lite.worker.layout_calls import LayoutCalls
from lite.worker.lineage_calls import LineageCalls
from lite.worker.value_calls import ValueCalls


class Calls(ActionCalls, CatalogCalls, ExampleCalls, FlowCalls, HelpCalls, LayoutCalls, LineageCalls, ValueCalls):
    def open(self, request: m.OpenRequest) -> m.OpenedFlow:
        session = self._context.session
        runtime = session.engine.runtime
        blob = runtime.blob_of(request.text.encode(errors="replace"))
        document, report = read_flow(request.name, blob, FileTree(session.engine, runtime.files))
        validate(session, document, is_draft=True)
        return m.OpenedFlow(document, report)

    def inspect(self, request: m.FlowRequest) -> m.Inspection:
        with self._previewing(request) as runner:
            return m.Inspection(node_states(runner, self._measures))

    def measure(self, request: m.FlowRequest) -> m.Measured:
        with self._previewing(request) as runner:
            return measure_cheap_nodes(runner, self._measures)

    def preview(self, request: m.PreviewRequest) -> m.Preview:
        started = time.perf_counter()
        with self._table_at(request) as (runner, frame):
            preview = self._provisional_preview(request, frame) or self._full_preview(request, runner, frame, started)
            # Binding another node can take any time, as code does, and the rows must not wait for that.
            if request.with_states and runner.bind_from_cache():
                preview.nodes = node_states(runner, self._measures)
            return preview

    def _provisional_preview(self, request: m.PreviewRequest, frame: LazyFrame) -> m.Preview | None:
        is_wanted = request.may_be_provisional and request.view == grid.View() and not self._measures.get(frame.plan)
        if not is_wanted or not (first := first_look(frame, request.area)):
            return None
        columns = m.columns_of(first.frame.schema)
        return m.Preview(columns, first.rows, len(first.rows), "huge" if first.is_huge else "provisional")

    def _full_preview(self, request: m.PreviewRequest, runner: Runner, frame: LazyFrame, started: float) -> m.Preview:
        area, schema = request.area, frame.schema
        shown = grid.apply_view(frame, request.view)
        rows = grid.window(shown, area)
        if len(rows) < area.limit and (rows or not area.offset):
            self._measures.record(shown.plan, area.offset + len(rows), started)
        is_only_sorted = not request.view.search and self._measures.get(frame.plan)
        height = self._measures.height((frame if is_only_sorted else shown).plan, started)
        if request.with_notices:
            runner.step(request.node).compute_row_notices()
        return m.Preview(m.columns_of(schema), rows, height, "sample" if runner.is_sampled(request.node) else "whole")

    def copy(self, request: m.CopyRequest) -> m.Copied:
        with self._table_at(request) as (_, frame):
            return m.Copied(*grid.copy_as_text(grid.apply_view(frame, request.view), request.area, request.with_names))

    def profile(self, request: m.ProfileRequest) -> Profile:
        with self._table_at(request) as (_, frame):
            return profile(frame, request.column)

    def chart(self, request: m.ChartRequest) -> Drawing:
        with self._table_at(request) as (runner, frame):
            node = runner.node(request.node)
            if not isinstance(node, Explore) or not 0 <= request.chart < len(node.charts):
                raise SettingsError("There is no such chart.")
            formats = DisplayFormats(runner).at(request.node).get(request.output)
            drawing = draw(frame, node.charts[request.chart], formats)
            drawing.notes += ["Drawn from a sample."] * runner.is_sampled(request.node)
            return drawing

    def act_on_node(self, request: m.NodeActionRequest) -> m.NodeActed:
        """Handles a button in a node's drawer. The "sample" action is a preview that is allowed to fetch."""
        document, is_sample = parse_document(request.flow), request.action == "sample"
        self._context.gate.fetches = "samples"
        with self._new_run(document, {}, keeps_writes=not is_sample).active() as run:
            runner = Runner(document, run)
            runner.require([request.node])
            with runner.computing(request.node):
                if not is_sample:
                    runner.set_current_node(request.node)
                    return m.NodeActed(runner.node(request.node).act(run, request.action))
                frame = runner.frame(request.node)
                sizes = format_count(run.engine.check(frame.plan), "row"), format_count(len(frame.columns), "column")
                return m.NodeActed(Notice(f"Fetched {sizes[0]} of {sizes[1]}."))

    def invalid_cells(self, request: sheet.CellsRequest) -> sheet.InvalidCells:
        return sheet.invalid_cells(request)

    def paste(self, request: sheet.PasteRequest) -> sheet.Pasted:
        with self._read_only_run().active() as run:
            return sheet.parse_paste(run, request)

    def export(self, request: m.ExportRequest) -> m.Exported:
        document = parse_document(request.flow)
        with self._new_run(document, {}).active() as run:
            if request.node is None:
                return m.Exported((as_polars_script if request.polars else as_script)(document, run))
            return m.Exported(Runner(document, run).as_sql(request.node, request.output))

    def _previews_all_rows(self, request: m.FlowRequest, nodes: list[str]) -> bool:
        with self._previewing(request) as runner, suppress(LiteError):
            return all(runner.step(node) and not runner.is_sampled(node) for node in nodes)
        return False

    def run(self, request: m.RunRequest) -> m.RunReport:
        document = parse_document(request.flow)
        # What is downloaded from a preview must be the rows that it shows, even random ones, but never a sample.
        shown = self._workspace if request.targets and self._previews_all_rows(request, request.targets) else None
        self._context.gate.fetches = "nothing" if shown else "all"
        with self._new_run(document, request.parameters, keeps_writes=True).active() as run:
            runner = Runner(document, run, self._cache, shown)
            if not shown:
                prefetch(run, runner, request.targets)
            result = runner.run(lambda _, frame: as_stream(run.engine, frame.plan)[0], request.targets, request.view)
        for name, blob in result.outputs.items():
            self._context.send_output(name, blob)
        return m.RunReport(result.notices, result.summaries)


CALLS = {name: getattr(Calls, name) for name in dir(Calls) if not name.startswith("_")}
