"""The page's calls about column lineage."""

from functools import partial
from typing import Any

from msgspec import Struct

from lite.flow.document import FlowNode
from lite.flow.lineage import ColumnOrigin, column_origins
from lite.flow.migration import parse_document
from lite.flow.renames import follow_renames
from lite.flow.runner import Runner
from lite.notices import Notice
from lite.views.display_format import DisplayFormat
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class ColumnRequest(m.NodeRequest, kw_only=True):
    column: str


class ColumnOrigins(Struct):
    origins: list[ColumnOrigin]


class EditRequest(m.FlowRequest, kw_only=True):
    """`flow` is what `before` became when the step `node` was inserted, changed or removed."""

    before: Any
    node: str


class RenamedColumns(Struct):
    """The new names of the columns that an edit renamed. See `FollowedRenames` for the rest."""

    renames: dict[str, str]
    nodes: list[FlowNode]
    notices: list[Notice]
    formats: dict[str, dict[str, DisplayFormat]]


class LineageCalls(CallGroup):
    def column_origins(self, request: ColumnRequest) -> ColumnOrigins:
        with self._previewing(request) as runner:
            return ColumnOrigins(column_origins(runner, request.node, request.column, request.output))

    def follow_renames(self, request: EditRequest) -> RenamedColumns:
        before, after = parse_document(request.before), parse_document(request.flow)
        with self._new_run(after, {}).active() as run:
            bind = partial(Runner, run=run, cache=self._cache, workspace=self._workspace)
            return RenamedColumns(*follow_renames(bind, before, after, request.node))
