"""What the page's calls share: the request's context, and the runs that they start in it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.flow.document import FlowDocument
from lite.flow.migration import parse_document
from lite.flow.parameters import resolve
from lite.flow.runner import Runner
from lite.flow.step import StepCache
from lite.views.measures import Measures
from lite.worker import messages as m


class CallGroup:
    """The base of a group of calls. `Calls` inherits from every group, and each public method is one call."""

    def __init__(self, context: m.CallContext, cache: StepCache, measures: Measures) -> None:
        self._context, self._cache, self._measures = context, cache, measures

    def _new_run(self, document: FlowDocument, parameters: Mapping[str, Any], keeps_writes: bool = False) -> Run:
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
        with self._new_run(document, {}).active() as run:
            yield Runner(document, run, self._cache, self._workspace)

    @contextmanager
    def _table_at(self, request: m.NodeRequest) -> Iterator[tuple[Runner, LazyFrame]]:
        with self._previewing(request) as runner, runner.computing(request.node):
            yield runner, runner.frame(request.node, request.output)

    def _read_only_run(self) -> Run:
        return Run(
            self._context.session,
            datasets=self._context.datasets,
            keeps_writes=False,
            trusts=self._context.trusts,
            gate=self._context.gate,
        )
