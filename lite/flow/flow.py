"""A flow, from Python."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import msgspec

from lite.api.frames.lazyframe import DataFrame, LazyFrame
from lite.api.frames.writing import PathLike
from lite.api.session import Run, Session, current_run, current_session, run_in_progress
from lite.errors import ParameterError
from lite.flow.document import FlowDocument
from lite.flow.opening import Opened, open_content, read_flow
from lite.flow.parameters import resolve
from lite.flow.runner import Runner, RunResult
from lite.flow.script import as_script
from lite.flow.settings import MistypedNumberError
from lite.flow.sharing import with_subflows
from lite.formats.files.file_tree import FileTree
from lite.nodes.base import MAIN
from lite.runtime.contracts import Files

Given = Mapping[str, Any] | None


def validate(session: Session, document: FlowDocument, *, is_draft: bool = False) -> None:
    """Refuse a circle, an unknown node or an unknown setting. It opens no file.

    A draft may hold what a user can mistype in the page, since it must open there again to be mended.
    """
    mendable = (ParameterError, MistypedNumberError) if is_draft else ()
    parameters = {}
    with suppress(*mendable):
        parameters = resolve(document, {})
    runner = Runner(document, Run(session, parameters=parameters))
    for node in document.nodes:
        with suppress(ParameterError, *mendable):  # a parameter's value may come with the run
            runner.node(node.id)


class Flow:
    """`report` says what did not carry over, if it came from Flowfile."""

    def __init__(self, session: Session, opened: Opened, files: Files, trusted: bool) -> None:
        validate(session, opened.document)
        self.document, self.report = opened
        self._session, self._files, self._is_trusted = session, files, trusted

    @contextmanager
    def running(self, parameters: Given, inputs: Given, writes: bool) -> Iterator[Runner]:
        """It joins the run in progress, if there is one, and so writes only if that one does."""
        values, outer = resolve(self.document, parameters or {}), run_in_progress()
        with (
            nullcontext(outer)
            if outer
            else Run(self._session, keeps_writes=writes, files=self._files).active() as transaction,
            transaction.nested(
                files=self._files,
                parameters=values,
                datasets=inputs or {},
                subflows=self.document.subflows,
                trusts=lambda _: self._is_trusted,
                flow="" if outer and writes else None,
                dry_run=not writes,
            ) as run,
        ):
            yield Runner(self.document, run)

    def frame(self, node: str, output: str = MAIN, *, parameters: Given = None, inputs: Given = None) -> LazyFrame:
        """The table at a node. Nothing is written."""
        with self.running(parameters, inputs, writes=False) as runner:
            return runner.frame(node, output)

    def run(self, parameters: Given = None, inputs: Given = None) -> RunResult[DataFrame]:
        """Write all of the flow's files and tables, or none. `inputs` feeds its External Data and Flow Input nodes."""
        with self.running(parameters, inputs, writes=True) as runner:
            return runner.run(lambda _, frame: frame.collect())

    def to_python(self, parameters: Given = None, inputs: Given = None) -> str:
        """A script that does the same. It needs the flow's files and inputs, as a preview does."""
        with self.running(parameters, inputs, writes=False), current_run() as run:
            return as_script(self.document, run)

    def to_sql(self, node: str, output: str = MAIN, *, parameters: Given = None, inputs: Given = None) -> str:
        """One query for any DuckDB. A comment at its top lists the tables that it reads."""
        with self.running(parameters, inputs, writes=False) as runner:
            return runner.as_sql(node, output)

    def to_json(self) -> str:
        """The flow file, with its subflows inside it."""
        with Run(self._session, files=self._files, keeps_writes=False).active() as run:
            return msgspec.json.format(msgspec.json.encode(with_subflows(run, self.document)).decode()) + "\n"


def open_flow(
    flow: PathLike | Mapping[str, Any],
    *,
    files: PathLike | None = None,
    out: PathLike | None = None,
    trusted: bool = False,
) -> Flow:
    """From a flow file or its content, ours or Flowfile's.

    Python that it holds, or reaches through a subflow or a virtual table, runs only if it is `trusted`.
    Its files are read from `files` and written to `out`; both default to its folder.
    """
    session = current_session()
    everywhere = session.engine.runtime.files
    folder = Path() if isinstance(flow, Mapping) else Path(flow).parent
    within = everywhere.within(os.fspath(files or folder), os.fspath(out or files or folder))
    tree = FileTree(session.engine, within)
    if isinstance(flow, Mapping):
        return Flow(session, open_content(flow, tree), within, trusted)
    return Flow(session, read_flow(os.fspath(flow), everywhere.open(os.fspath(flow)), tree), within, trusted)
