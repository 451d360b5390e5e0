"""A flow, from Python."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lite.api import session
from lite.api.dataframe import DataFrame
from lite.api.frame import LazyFrame
from lite.api.session import Run
from lite.api.writing import PathLike
from lite.errors import FlowError, ParameterError
from lite.flow.document import FlowDocument, parse_document
from lite.flow.parameters import resolve
from lite.flow.runner import Runner, RunResult
from lite.nodes.base import MAIN
from lite.runtime.contracts import Files, read_bytes


def validate(document: FlowDocument) -> None:
    """Refuse a circle, an unknown node or an unknown setting. It opens no file."""
    runner = Runner(document, Run(parameters=resolve(document, {})))
    for node in document.nodes:
        try:
            runner.node(node.id)
        except ParameterError:
            continue  # its value comes with the run


class Flow:
    def __init__(self, document: FlowDocument, files: Files) -> None:
        validate(document)
        self.document = document
        self._files = files

    def _start(self, parameters: Mapping[str, Any] | None, inputs: Mapping[str, Any] | None, writes: bool) -> Run:
        values = resolve(self.document, parameters or {})
        return Run(files=self._files, parameters=values, datasets=inputs, keeps_writes=writes)

    def frame(
        self,
        node: str,
        output: str = MAIN,
        *,
        parameters: Mapping[str, Any] | None = None,
        inputs: Mapping[str, Any] | None = None,
    ) -> LazyFrame:
        """The table at a node. Nothing is written."""
        with self._start(parameters, inputs, writes=False).active() as run:
            return Runner(self.document, run).frame(node, output)

    def run(
        self, parameters: Mapping[str, Any] | None = None, inputs: Mapping[str, Any] | None = None
    ) -> RunResult[DataFrame]:
        """Write all of the flow's files and tables, or none. `inputs` feeds its External Data nodes."""
        with self._start(parameters, inputs, writes=True).active() as run:
            return Runner(self.document, run).run(LazyFrame.collect)


def open_flow(
    flow: PathLike | Mapping[str, Any], *, files: PathLike | None = None, out: PathLike | None = None
) -> Flow:
    """From a flow file or its content. Its files are read from `files` and written to `out`; both default to its folder."""
    everywhere = session.engine().runtime.files
    folder = Path() if isinstance(flow, Mapping) else Path(flow).parent
    if not isinstance(flow, Mapping):
        try:
            flow = json.loads(read_bytes(everywhere.open(os.fspath(flow))))
        except (ValueError, RecursionError) as error:
            raise FlowError(f"{flow} is not a flow file: {error}.") from None
    within = everywhere.within(os.fspath(files or folder), os.fspath(out or files or folder))
    return Flow(parse_document(flow), within)
