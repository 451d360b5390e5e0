"""The page's calls about column lineage."""

from typing import Any

from msgspec import Struct

from lite.flow.lineage import ColumnOrigin, carry_rename, column_origins
from lite.notices import Notice
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class ColumnRequest(m.NodeRequest, kw_only=True):
    column: str


class ColumnOrigins(Struct):
    origins: list[ColumnOrigin]


class RenameColumnRequest(ColumnRequest, kw_only=True):
    new_name: str


class RenamedColumn(Struct):
    """The flow with its later steps rewritten. `code_nodes` are the SQL and code steps that still name the column."""

    flow: Any
    code_nodes: list[str]
    notices: list[Notice]


class LineageCalls(CallGroup):
    def column_origins(self, request: ColumnRequest) -> ColumnOrigins:
        with self._previewing(request) as runner:
            return ColumnOrigins(column_origins(runner, request.node, request.column, request.output))

    def rename_column(self, request: RenameColumnRequest) -> RenamedColumn:
        with self._previewing(request) as runner:
            return RenamedColumn(*carry_rename(runner, request.node, request.column, request.new_name, request.output))
