"""Opens and runs a flow on behalf of another flow, or of a virtual table."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from posixpath import normpath
from typing import Any, NamedTuple

from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.constructors import from_dict
from lite.api.session import FlowLoader, Run
from lite.catalog.index import Virtual
from lite.errors import CapabilityError, FlowError, LimitError, LiteError, MissingFileError
from lite.flow.document import FlowDocument
from lite.flow.migration import parse_document
from lite.flow.opening import open_content, read_flow
from lite.flow.parameters import resolve
from lite.flow.prefetch import prefetch, request_known_needs
from lite.flow.runner import Runner
from lite.formats.files.file_tree import FileTree
from lite.nodes.external_data import ExternalData
from lite.nodes.external_output import ExternalOutput
from lite.nodes.flow_input import FlowInput
from lite.nodes.flow_output import FlowOutput
from lite.outside.gate import SAMPLED
from lite.plan.relations import Plan

SAVED_IN_PAGE = ".flows/"
_MAX_DEPTH = 10
_SUMMARY = "summary"


class FoundFlow(NamedTuple):
    document: FlowDocument
    # The identity of its file, by which a host may have trusted it. An embedded flow has none.
    identity: str | None = None


def name_of(document: FlowDocument, path: str = SAVED_IN_PAGE) -> str:
    """A name to show. The path of a flow that is saved in the page would mean nothing to a user."""
    return document.name or ("Untitled flow" if path.startswith(SAVED_IN_PAGE) else path)


def read_subflow(run: Run, path: str) -> FoundFlow:
    if normpath(path) in run.subflows:
        return FoundFlow(run.subflows[normpath(path)])
    try:
        blob = run.files.open(path)
    except MissingFileError:
        if path.startswith(SAVED_IN_PAGE):
            raise FlowError("The flow that this step runs is not saved here. Import it, and choose it again.") from None
        raise
    document = run.engine.remember(
        ("flow", blob.identity), lambda: read_flow(path, blob, FileTree(run.engine, run.files)).document
    )
    return FoundFlow(document, blob.identity)


class _Subflow:
    def __init__(self, run: Run, source: str | Mapping[str, Any]) -> None:
        self._run = run
        if len(run.flows) >= _MAX_DEPTH:
            raise LimitError(f"Flows run each other more than {_MAX_DEPTH} levels deep, which is the limit.")
        if isinstance(source, str):
            self._path, (self._document, self._identity) = normpath(source), read_subflow(run, source)
            self.name = name_of(self._document, source)
        else:
            self._path, self._document, self._identity = (
                "",
                open_content(source, FileTree(run.engine, run.files)).document,
                None,
            )
            self.name = name_of(self._document)
        if self._path and self._path in run.flows:
            cycle = (name_of(read_subflow(run, each).document, each) for each in [*run.flows, self._path] if each)
            raise FlowError(f"The flows would run each other in a circle: {' → '.join(cycle)}.")
        self._subflows = {**run.subflows, **self._document.subflows}
        self.inputs = self._names(FlowInput, ExternalData)
        self.outputs = [*self._names(FlowOutput), *self._names(ExternalOutput)] or [_SUMMARY]
        self.parameters = [parameter.name for parameter in self._document.parameters]

    def _names(self, *kinds: type[FlowInput | ExternalData | ExternalOutput]) -> list[str]:
        defaults = {kind.declared.kind: kind().name for kind in kinds}
        nodes = (node for node in self._document.nodes if node.type in defaults)
        return list(dict.fromkeys(str(node.settings.get("name", defaults[node.type])) for node in nodes))

    @contextmanager
    def _inspecting(self) -> Iterator[Runner]:
        with self._run.nested(parameters=resolve(self._document, {}), flow=self._path, subflows=self._subflows) as run:
            yield Runner(self._document, run)

    @cached_property
    def _tables(self) -> tuple[list[str], list[str]]:
        read, written = list[str](), list[str]()
        with self._inspecting() as runner:
            for described in self._document.nodes:
                with suppress(LiteError):  # The run reports the error.
                    node = runner.node(described.id)
                    read += node.tables_read()
                    written += node.tables_written()
            return read, written

    @property
    def tables_read(self) -> list[str]:
        return self._tables[0]

    @property
    def tables_written(self) -> list[str]:
        return self._tables[1]

    def require(self) -> None:
        with self._inspecting() as runner:
            try:
                runner.require()
            except CapabilityError as error:
                raise CapabilityError(f"In {self.name}: {error}") from None

    def entering(
        self, parameters: Mapping[str, Any], inputs: Mapping[str, Any], writes: bool
    ) -> AbstractContextManager[Run]:
        is_trusted = self._identity and self._run.trusts(self._identity)
        return self._run.nested(
            parameters=resolve(self._document, parameters),
            datasets=inputs,
            subflows=self._subflows,
            trusts=(lambda _: True) if is_trusted else None,
            flow=self._path,
            dry_run=not writes,
            own_notices=True,
        )

    def prefetch(self, parameters: Mapping[str, Any]) -> None:
        with self.entering(parameters, {}, writes=True) as run:
            request_known_needs(run, Runner(self._document, run))

    def run(self, parameters: Mapping[str, Any], inputs: Mapping[str, Any], writes: bool) -> dict[str, LazyFrame]:
        outer = self._run
        try:
            with self.entering(parameters, inputs, writes) as run:
                runner = Runner(self._document, run)
                if writes and run.gate.fetches == "all":
                    prefetch(run, runner)
                result = runner.run(lambda _, frame: frame) if writes else runner.dry_run()
        except LiteError as error:
            error.args = (f"In {self.name}{f', step {error.node}' if error.node else ''}: {error}",)
            error.node, error.choices, error.place = None, (), None  # They refer to the subflow's nodes.
            raise
        outer.bind_notices += [SAMPLED] * (runner.is_sampled() and SAMPLED not in outer.bind_notices)
        inner_notices = (
            replace(each, text=f"{self.name}: {each.text}", choices=(), node=None) for each in result.notices
        )
        outer.bind_notices += [
            notice for notice in inner_notices if notice not in outer.bind_notices and len(outer.bind_notices) < 20
        ]
        return result.outputs or {
            _SUMMARY: from_dict(
                {"flow": [self.name if self._path.startswith(SAVED_IN_PAGE) else self._path or self.name]}
            )
        }


def _bind_virtual_table(run: Run, virtual: Virtual) -> Plan:
    document = parse_document(virtual.flow)
    run.subflows = document.subflows
    run.parameters = resolve(
        document, {name: value for name, value in virtual.parameters.items() if f"${{{name}}}" in str(document.nodes)}
    )
    try:
        bind_notices, runner = run.bind_notices, Runner(document, run)  # The notices of the reading node.
        plan = runner.frame(virtual.node, virtual.output).plan
        bind_notices += [SAMPLED] * runner.is_sampled()
        return plan
    except LiteError as error:
        error.node, error.choices, error.place = None, (), None
        raise


FLOW_LOADER = FlowLoader(open_subflow=_Subflow, bind_virtual_table=_bind_virtual_table)
