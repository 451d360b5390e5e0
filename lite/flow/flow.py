"""Opening, running and exporting a flow from Python."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import msgspec

from lite.api.frames.lazyframe import DataFrame, LazyFrame
from lite.api.frames.writing import PathLike
from lite.api.io.connections_file import gates_for
from lite.api.session import Run, Session, current_run, current_session, run_in_progress
from lite.errors import ParameterError, SettingsError
from lite.flow.document import FlowDocument
from lite.flow.opening import Opened, open_content, read_flow
from lite.flow.parameters import resolve
from lite.flow.polars.script import as_polars_script
from lite.flow.runner import Runner, RunResult
from lite.flow.script import as_script
from lite.flow.settings import MistypedNumberError
from lite.flow.sharing import with_subflows
from lite.formats.files.file_tree import FileTree
from lite.nodes.base import MAIN
from lite.outside.gate import Gate
from lite.runtime.contracts import Files

OptionalMapping = Mapping[str, Any] | None


def validate(session: Session, document: FlowDocument, *, is_draft: bool = False) -> None:
    """Refuses a cycle, an unknown node type or an unknown setting. It opens no file.

    A draft may contain what a user can mistype in the page, since it must open there again to be fixed.
    """
    tolerated = (ParameterError, MistypedNumberError) if is_draft else ()
    parameters = {}
    with suppress(*tolerated):
        parameters = resolve(document, {})
    runner = Runner(document, Run(session, parameters=parameters))
    for node in document.nodes:
        with suppress(ParameterError, *tolerated):  # A parameter's value may come with the run.
            runner.node(node.id)


class Flow:
    """A flow that `open_flow` has opened. If it came from Flowfile, `report` lists what could not be imported.

    >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
    >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
    >>> len(flow.document.nodes), flow.report
    (1, [])
    """

    def __init__(
        self, session: Session, opened: Opened, files: Files, trusted: bool, new_gate: Callable[[], Gate] | None = None
    ) -> None:
        validate(session, opened.document)
        self.document, self.report = opened
        self._session, self._files, self._is_trusted = session, files, trusted
        self._new_gate = new_gate

    @contextmanager
    def running(self, parameters: OptionalMapping, inputs: OptionalMapping, writes: bool) -> Iterator[Runner]:
        """Yields a runner for this flow. Within another run, it joins that run, and writes only if that one does.

        >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> with flow.running(parameters=None, inputs=None, writes=False) as runner:
        ...     runner.frame("1").columns
        ['answer']
        """
        values, outer = resolve(self.document, parameters or {}), run_in_progress()
        if outer and self._new_gate:
            raise SettingsError(
                "A flow within a transaction uses its connections. Call lite.use_connections before it."
            )
        gate = self._new_gate() if self._new_gate else None
        with (
            nullcontext(outer)
            if outer
            else Run(self._session, keeps_writes=writes, files=self._files, gate=gate).active() as transaction,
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

    def frame(
        self, node: str, output: str = MAIN, *, parameters: OptionalMapping = None, inputs: OptionalMapping = None
    ) -> LazyFrame:
        """Returns the table at a node. Nothing is written.

        >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> flow.frame("1").rows()
        [(42,)]
        """
        with self.running(parameters, inputs, writes=False) as runner:
            return runner.frame(node, output)

    def run(self, parameters: OptionalMapping = None, inputs: OptionalMapping = None) -> RunResult[DataFrame]:
        """Writes all of the flow's files and tables, or none. `inputs` feeds its External Data and Flow Input nodes.

        >>> nodes = [
        ...     {"id": "numbers", "type": "sql", "settings": {"query": "SELECT 21 * 2 AS answer"}},
        ...     {"id": "out", "type": "external_output", "settings": {"name": "result"}, "inputs": ["numbers"]},
        ... ]
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": nodes})
        >>> flow.run().outputs["result"].rows()
        [(42,)]
        """
        with self.running(parameters, inputs, writes=True) as runner:
            return runner.run(lambda _, frame: frame.collect())

    def to_python(self, parameters: OptionalMapping = None, inputs: OptionalMapping = None) -> str:
        """Returns a script that does what the flow does. It needs the flow's files and inputs, as a preview does.

        >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> 'lite.sql("SELECT 42 AS answer"' in flow.to_python()
        True
        """
        with self.running(parameters, inputs, writes=False), current_run() as run:
            return as_script(self.document, run)

    def to_polars(self, parameters: OptionalMapping = None, inputs: OptionalMapping = None) -> str:
        """Returns a script that gives the flow's rows with only Polars. A step that Polars cannot do is refused by name.

        The parameters become the defaults of its arguments. It needs the flow's files and inputs, as a preview does.

        >>> node = {"id": "1", "type": "generate_rows", "settings": {"start": "1", "end": "3"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> "import polars as pl" in flow.to_polars()
        True
        """
        with self.running(parameters, inputs, writes=False), current_run() as run:
            return as_polars_script(self.document, run)

    def to_sql(
        self, node: str, output: str = MAIN, *, parameters: OptionalMapping = None, inputs: OptionalMapping = None
    ) -> str:
        """Returns one query for a node's table that runs in any DuckDB. A comment at its top lists the tables it reads.

        >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> "42 AS answer" in flow.to_sql("1")
        True
        """
        with self.running(parameters, inputs, writes=False) as runner:
            return runner.as_sql(node, output)

    def to_json(self) -> str:
        """Returns the text of the flow file, with its subflows embedded.

        >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
        >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
        >>> print(flow.to_json())
        {
          "format": "lite-flow",
        ...
        """
        with Run(self._session, files=self._files, keeps_writes=False).active() as run:
            return msgspec.json.format(msgspec.json.encode(with_subflows(run, self.document)).decode()) + "\n"


def open_flow(
    flow: PathLike | Mapping[str, Any],
    *,
    files: PathLike | None = None,
    out: PathLike | None = None,
    trusted: bool = False,
    connections: PathLike | None = None,
) -> Flow:
    """Opens a flow file or its content, in our format or Flowfile's.

    Python in it, or in a subflow or a virtual table that it uses, runs only if it is `trusted`.
    Its files are read from `files` and written to `out`. Both default to the flow's folder.
    `connections` is a TOML file with the databases and other servers that it may use.

    >>> node = {"id": "1", "type": "sql", "settings": {"query": "SELECT 42 AS answer"}}
    >>> flow = lite.open_flow({"format": "lite-flow", "version": 2, "nodes": [node]})
    >>> flow.run().summaries
    {'1': '1 row'}
    """
    session = current_session()
    all_files = session.engine.runtime.files
    folder = Path() if isinstance(flow, Mapping) else Path(flow).parent
    flow_files = all_files.within(os.fspath(files or folder), os.fspath(out or files or folder))
    tree = FileTree(session.engine, flow_files)
    if isinstance(flow, Mapping):
        opened = open_content(flow, tree)
    else:
        opened = read_flow(os.fspath(flow), all_files.open(os.fspath(flow)), tree)
    return Flow(session, opened, flow_files, trusted, None if connections is None else gates_for(connections))
