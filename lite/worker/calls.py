"""The calls that the page can make. Each takes one message and gives one."""

from collections.abc import Callable, Mapping
from typing import Any

from lite import dtypes
from lite.api.frame import LazyFrame
from lite.api.session import Run
from lite.catalog.index import DEFAULT_NAMESPACE, Entry
from lite.delta.scan import height_of
from lite.dtypes import Schema
from lite.engine.preview import window
from lite.errors import LiteError
from lite.flow.document import FlowDocument, parse_document
from lite.flow.flow import validate
from lite.flow.parameters import resolve
from lite.flow.runner import Runner
from lite.formats.ipc import write_ipc
from lite.formats.options import WriteOptions
from lite.notices import counted
from lite.runtime.contracts import Blob
from lite.worker import messages as m


def failure_of(error: LiteError) -> m.Failure:
    return m.Failure(error.code, str(error), error.node, error.choices)


def _columns(schema: Schema) -> list[m.ColumnInfo]:
    return [m.ColumnInfo(name, str(dtype), dtypes.is_numeric(dtype)) for name, dtype in schema.items()]


class Calls:
    def __init__(self, datasets: Mapping[str, Any], send_output: Callable[[str, Blob], None]) -> None:
        self._datasets = datasets
        self._send_output = send_output

    def _start(self, document: FlowDocument, parameters: Mapping[str, Any], keeps_writes: bool = False) -> Run:
        return Run(parameters=resolve(document, parameters), datasets=self._datasets, keeps_writes=keeps_writes)

    def validate(self, request: m.FlowRequest) -> m.Nothing:
        validate(parse_document(request.flow))
        return m.Nothing()

    def inspect(self, request: m.FlowRequest) -> m.Inspection:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            runner = Runner(document, run)
            return m.Inspection({node: _state(runner, run, node) for node in runner.order})

    def preview(self, request: m.PreviewRequest) -> m.Preview:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            runner = Runner(document, run)
            plan = runner.frame(request.node, request.output).plan
            with runner.computing(request.node):
                shown = window(run.engine, plan, request.offset, request.limit)
                return m.Preview(_columns(run.engine.bind(plan).schema), shown.rows, shown.height)

    def run(self, request: m.RunRequest) -> m.RunReport:
        document = parse_document(request.flow)
        with self._start(document, request.parameters, keeps_writes=True).active() as run:

            def as_arrow(frame: LazyFrame) -> Blob:
                spool = run.engine.runtime.spool()
                write_ipc(run.engine, frame.plan, spool.file, WriteOptions(format="ipc_stream"))
                return spool.finish()

            result = Runner(document, run).run(as_arrow, request.targets)
        for name, blob in result.outputs.items():
            self._send_output(name, blob)
        return m.RunReport(result.notices, result.summaries)

    def tables(self, request: m.Nothing) -> m.Tables:
        with Run(keeps_writes=False).active() as run:
            entries = sorted(run.catalog.index.tables, key=lambda entry: entry.path)
            return m.Tables(
                [_summary(run, entry, [other.name for other in entries].count(entry.name) > 1) for entry in entries]
            )


def _summary(run: Run, entry: Entry, is_ambiguous: bool) -> m.TableSummary:
    """One table that cannot be opened must not hide the others."""
    name = entry.full_name if is_ambiguous or entry.path[:2] != DEFAULT_NAMESPACE else entry.name
    try:
        log, latest = run.catalog.open(entry)
        return m.TableSummary(
            name, entry.description, f"{counted(height_of(log, latest), 'row')}, version {latest.version}"
        )
    except LiteError as error:
        return m.TableSummary(name, entry.description, "virtual" if entry.virtual else str(error))


def _state(runner: Runner, run: Run, node: str) -> m.NodeState:
    caption = ""
    try:
        caption = runner.node(node).caption()[:200]
        step = runner.step(node)
        outputs = {name: _columns(run.engine.bind(frame.plan).schema) for name, frame in step.frames.items()}
        return m.NodeState(caption, outputs, step.detected, step.suggestions, step.learned, step.notices, None)
    except LiteError as error:
        return m.NodeState(caption, {}, {}, {}, {}, [], failure_of(error))


CALLS = {name: call for name, call in vars(Calls).items() if not name.startswith("_")}
