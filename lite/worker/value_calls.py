"""The page's calls about the values of a column."""

from lite.views.near_duplicates import GroupingMethod, ValueGroups, near_duplicates
from lite.views.values import ValueCounts, ValueOrder, value_counts
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class ValuesRequest(m.ProfileRequest, kw_only=True):
    search: str = ""
    order: ValueOrder = "common"
    limit: int = 100


class GroupingRequest(m.ProfileRequest, kw_only=True):
    method: GroupingMethod
    max_edits: int = 2
    replaced: list[str] = []


class ValueCalls(CallGroup):
    def values(self, request: ValuesRequest) -> ValueCounts:
        with self._table_at(request) as (runner, frame):
            counts = value_counts(frame, request.column, request.search, request.order, request.limit)
            counts.is_sample = runner.is_sampled(request.node)
            return counts

    def group_values(self, request: GroupingRequest) -> ValueGroups:
        with self._table_at(request) as (_, frame):
            return near_duplicates(frame, request.column, request.method, request.max_edits, request.replaced)
