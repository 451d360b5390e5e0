from typing import Annotated, Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import String
from lite.engine.core import sources_of
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.sort import SortColumn
from lite.nodes.window_functions import WindowFunction
from lite.settings import ColumnName, setting


def _is_large(frame: LazyFrame) -> bool:
    size = sum(source.estimate_bytes(list(source.schema)) for source in sources_of(frame.plan))
    return size > frame.engine.cache.budget // 2


def _compute_and_join(frame: LazyFrame, values: list[tuple[Expr, str]]) -> LazyFrame:
    """Compute the windows apart and join them back. On wide rows a window runs out of memory, but a join can spill."""
    row, *working = (f"{TEMP_PREFIX}window{index}" for index in range(len(values) + 1))
    numbered = frame.with_row_index(row)
    computed = numbered.select(
        row, *(expr.alias(temporary) for (expr, _), temporary in zip(values, working, strict=True))
    )
    named = (col(temporary).alias(name) for (_, name), temporary in zip(values, working, strict=True))
    return numbered.join(computed, row).with_columns(*named).drop(row, *working)


class Window(Node, kw_only=True):
    """Adds columns that look at other rows: running totals, ranks, moving averages, and the row before or after."""

    declared = Declaration(
        "window",
        "Window functions",
        "Transform",
        "chart-no-axes-gantt",
        initial_settings={"functions": [{}], "nulls_last": True},
        search_terms="running total cumulative rolling moving average centred centered rank lag lead previous next newest latest percent of total fixed lod multi-row partition over",
    )

    functions: Annotated[list[WindowFunction], setting("Calculate", item="function")] = []
    partition_by: Annotated[list[ColumnName], setting("Within each", item="group")] = []
    order_by: Annotated[
        list[SortColumn],
        setting("In the order of", "Leave it empty to take the rows in the order that they have.", item="column"),
    ] = []
    nulls_last: Annotated[bool, setting("Nulls last", "Otherwise they come first, in both directions.")] = False
    ignore_case: Annotated[bool, setting("Ignore letter case in the order", advanced=True)] = False
    sort_rows: Annotated[bool, setting("Sort the result in that order too", advanced=True)] = False

    def _order_keys(self, frame: LazyFrame) -> list[Expr]:
        keys = [chosen_column(key.column, "Choose a column in each row.") for key in self.order_by]
        if not self.ignore_case:
            return keys
        return [key.str.to_lowercase() if frame.select(key).dtypes == [String] else key for key in keys]

    def apply(self, frame: LazyFrame) -> LazyFrame:
        keys, descending = self._order_keys(frame), [key.order == "desc" for key in self.order_by]
        directions: dict[str, Any] = {"descending": descending} | ({"nulls_last": True} if self.nulls_last else {})
        order = {"order_by": keys, **directions} if keys else {}
        if keys and self.sort_rows:
            frame, order = frame.sort(keys, **directions), {}
        values = []
        for each in required(self.functions, "Add a function."):
            groups = chosen_columns(each.partition_by if each.has_own_groups else self.partition_by)
            expr = each.expr(keys)
            values.append((expr.over(*groups, **order) if groups or order else expr, each.label))
        if _is_large(frame):
            return _compute_and_join(frame, values)
        return frame.with_columns(*(expr.alias(name) for expr, name in values))

    def caption(self) -> str:
        return ", ".join(each.label for each in self.functions if each.name or each.is_complete)
