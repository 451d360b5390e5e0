from typing import Annotated, Literal

from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_columns, required
from lite.settings import ColumnName, Options, setting
from lite.views.natural_order import natural_keys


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
        initial_settings={"by": [{}], "natural": True},
        rank=4,
        search_terms="order alphabetical natural",
    )

    by: Annotated[list[SortColumn], setting("Sort by", item="column")] = []
    nulls_last: Annotated[bool, setting("Nulls last", "Otherwise they come first, in both directions.")] = False
    natural: Annotated[
        bool,
        setting(
            "Sort text as people do",
            "Letter case and accents do not count, and item 2 comes before item 10. Otherwise Z comes before a.",
        ),
    ] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        keys: list[str | Expr] = []
        descending: list[bool] = []
        for each in self.by:
            name = required(each.column, "Choose a column to sort by.")
            own_keys = [*(natural_keys(frame, name) if self.natural else ()), *chosen_columns([name])]
            keys += own_keys
            descending += [each.order == "desc"] * len(own_keys)
        return frame.sort(keys, descending=descending, nulls_last=self.nulls_last) if keys else frame

    def caption(self) -> str:
        return ", ".join(f"{key.column} {'↓' if key.order == 'desc' else '↑'}" for key in self.by if key.column)
