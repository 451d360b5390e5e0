from typing import Annotated, Literal

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_columns, required
from lite.settings import ColumnName, Options, setting


class SortColumn(Options, kw_only=True):
    column: Annotated[ColumnName, setting("Column")] = ""
    order: Annotated[Literal["asc", "desc"], setting("Order", labels={"asc": "Ascending", "desc": "Descending"})] = (
        "asc"
    )


class Sort(Node, kw_only=True):
    """Orders the rows. Rows that tie stay in the order that they had."""

    declared = Declaration(
        "sort",
        "Sort",
        "Transform",
        "arrow-down-wide-narrow",
        initial_settings={"by": [{}]},
        rank=4,
        search_terms="order",
    )

    by: Annotated[list[SortColumn], setting("Sort by", item="column")] = []
    nulls_last: Annotated[bool, setting("Nulls last", "Otherwise they come first, in both directions.")] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        columns = chosen_columns([required(key.column, "Choose a column to sort by.") for key in self.by])
        descending = [key.order == "desc" for key in self.by]
        return frame.sort(columns, descending=descending, nulls_last=self.nulls_last) if columns else frame

    def caption(self) -> str:
        return ", ".join(f"{key.column} {'↓' if key.order == 'desc' else '↑'}" for key in self.by if key.column)
