"""The calls that the page can make. Each takes one message and gives one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from lite import dtypes
from lite.api import session
from lite.api.frame import LazyFrame
from lite.api.session import Run
from lite.catalog.index import DEFAULT_NAMESPACE, Entry
from lite.delta.scan import height_of
from lite.dtypes import Schema
from lite.engine.preview import window
from lite.errors import LiteError
from lite.flow.document import FlowDocument, parse_document
from lite.flow.flow import validate
from lite.flow.opening import read_flow
from lite.flow.parameters import resolve
from lite.flow.runner import Runner, blaming
from lite.flow.script import as_script
from lite.flow.step import StepMemory
from lite.formats.ipc import write_ipc
from lite.formats.options import WriteOptions
from lite.notices import counted
from lite.runtime.contracts import Blob
from lite.worker import messages as m


def failure_of(error: LiteError) -> m.Failure:
    text, *span = error.place or (getattr(error, "inert", ""),)
    return m.Failure(error.code, str(error), error.node, error.choices, text, tuple(span))


def _columns(schema: Schema) -> list[m.ColumnInfo]:
    return [m.ColumnInfo(name, str(dtype), dtypes.is_numeric(dtype)) for name, dtype in schema.items()]


class Workspace(NamedTuple):
    """What the page lends beside its files and tables. `generation` changes whenever any of these does."""

    datasets: Mapping[str, Any]
    trusts: Callable[[str], bool]
    generation: int
    send_output: Callable[[str, Blob], None]


class Calls:
    def __init__(self, workspace: Workspace, memory: StepMemory) -> None:
        self._workspace, self._memory = workspace, memory

    def _start(self, document: FlowDocument, parameters: Mapping[str, Any], keeps_writes: bool = False) -> Run:
        lent, values = self._workspace, resolve(document, parameters)
        return Run(parameters=values, datasets=lent.datasets, keeps_writes=keeps_writes, trusts=lent.trusts)

    @contextmanager
    def _previewing(self, request: m.FlowRequest) -> Iterator[Runner]:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            yield Runner(document, run, self._memory, self._workspace.generation)

    def open(self, request: m.OpenRequest) -> m.OpenedFlow:
        runtime = session.engine().runtime
        document, report = read_flow(
            request.name, runtime.blob_of(request.text.encode(errors="replace")), runtime.files
        )
        validate(document)
        code = [
            str(node.settings["code"]) for node in document.nodes if node.type == "code" and "code" in node.settings
        ]
        return m.OpenedFlow(document, report, code)

    def inspect(self, request: m.FlowRequest) -> m.Inspection:
        with self._previewing(request) as runner:
            return m.Inspection({node: _state(runner, node) for node in runner.order})

    def preview(self, request: m.PreviewRequest) -> m.Preview:
        with self._previewing(request) as runner, runner.computing(request.node):
            engine, plan = session.engine(), runner.frame(request.node, request.output).plan
            shown = window(engine, plan, request.offset, request.limit)
            runner.step(request.node).examine()
            return m.Preview(_columns(engine.bind(plan).schema), shown.rows, shown.height)

    def export(self, request: m.ExportRequest) -> m.Exported:
        document = parse_document(request.flow)
        with self._start(document, {}).active() as run:
            if request.node is None:
                return m.Exported(as_script(document, run))
            return m.Exported(Runner(document, run).as_sql(request.node, request.output))

    def run(self, request: m.RunRequest) -> m.RunReport:
        document = parse_document(request.flow)
        with self._start(document, request.parameters, keeps_writes=True).active() as run:

            def as_arrow(_: str, frame: LazyFrame) -> Blob:
                spool = run.engine.runtime.spool()
                write_ipc(run.engine, frame.plan, spool.file, WriteOptions(format="ipc_stream"))
                return spool.finish()

            # What is downloaded from a preview must be the rows that it shows, even random ones.
            shown = self._workspace.generation if request.targets else None
            result = Runner(document, run, self._memory, shown).run(as_arrow, request.targets)
        for name, blob in result.outputs.items():
            self._workspace.send_output(name, blob)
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


def _state(runner: Runner, node_id: str) -> m.NodeState:
    state = m.NodeState("", None, [], {}, {}, {}, {}, [], None)
    try:
        node = runner.node(node_id)
        state.caption = node.caption()[:200]
        with blaming(node_id):
            inputs, outputs = node.ports()
            state.input_names, state.output_names = None if inputs is None else list(inputs), list(outputs)
            step, engine = runner.step(node_id), session.engine()
            state.outputs = {name: _columns(engine.bind(frame.plan).schema) for name, frame in step.frames.items()}
            state.detected, state.suggestions, state.learned = step.detected, step.suggestions, step.learned
            state.notices = step.notices
    except LiteError as error:
        state.failure = failure_of(error)
    return state


CALLS = {name: call for name, call in vars(Calls).items() if not name.startswith("_")}
