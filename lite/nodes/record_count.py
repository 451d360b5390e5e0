from typing import Annotated

from lite.api.expressions.functions import len_
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node
from lite.settings import setting


class RecordCount(Node, kw_only=True):
    """Gives one row, with the number of rows."""

    declared = Declaration("record_count", "Record count", "Reshape", "hash")

    name: Annotated[str, setting("Column name")] = "number_of_records"

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame.select(len_().alias(self.name))
