from typing import Annotated

from lite.api.expressions.functions import row_index
from lite.api.frames.lazyframe import LazyFrame
from lite.formats.options import Count
from lite.nodes.base import Declaration, Node, chosen_columns, required
from lite.settings import ColumnName, setting


class RecordId(Node, kw_only=True):
    """Numbers the rows, in a new first column."""

    declared = Declaration("record_id", "Record ID", "Transform", "list-ordered", search_terms="row number index")

    name: Annotated[str, setting("Column name")] = "record_id"
    offset: Annotated[Count, setting("Start at")] = 1
    group_by: Annotated[list[ColumnName], setting("Start again for each", item="column")] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        name = required(self.name, "Give the column a name.")
        if not self.group_by:
            return frame.with_row_index(name, self.offset)
        return frame.select((row_index(name) + self.offset).over(chosen_columns(self.group_by)), "*")

    def caption(self) -> str:
        return self.name
