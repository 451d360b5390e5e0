from typing import Annotated

from msgspec import Meta

from lite.api.expressions.functions import col, row_index
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.sort import SortColumn
from lite.nodes.window_functions import rank_in_order
from lite.settings import ColumnName, setting

_PLACE = f"{TEMP_PREFIX}place"


class TopRows(Node, kw_only=True):
    """Keeps the first rows of each group in some order, such as the latest or the best. Nulls count as last."""

    declared = Declaration(
        "top_rows",
        "Top rows",
        "Transform",
        "trophy",
        initial_settings={"by": [{"order": "desc"}]},
        search_terms="top n bottom best worst latest newest highest lowest largest smallest first last row per group",
    )

    rows: Annotated[int, Meta(ge=1), setting("Rows to keep")] = 1
    by: Annotated[list[SortColumn], setting("In the order of", item="column")] = []
    groups: Annotated[list[ColumnName], setting("Within each", item="group")] = []
    ties: Annotated[
        bool, setting("Also keep rows that tie with the last", "Otherwise the row that comes first wins a tie.")
    ] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        keys = [chosen_column(key.column, "Choose a column to order by.") for key in required(self.by, "Add a column.")]
        groups, descending = chosen_columns(self.groups), [key.order == "desc" for key in self.by]
        place = rank_in_order(keys, "min") if self.ties else row_index() + 1
        place = place.over(*groups, order_by=keys, descending=descending, nulls_last=True)
        kept = frame.with_columns(place.alias(_PLACE)).filter(col(_PLACE) <= self.rows)
        return kept.sort(*groups, _PLACE).drop(_PLACE)

    def caption(self) -> str:
        return f"{self.rows} by {self.by[0].column}" if self.by and self.by[0].column else ""
