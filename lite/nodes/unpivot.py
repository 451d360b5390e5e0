from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, all_chosen
from lite.nodes.some_columns import SomeColumns
from lite.nodes.union import widenings
from lite.notices import Notice
from lite.settings import setting


class Unpivot(SomeColumns, Node, kw_only=True):
    """Turns columns into rows, with the column's name beside each value. Nulls stay."""

    declared = Declaration(
        "unpivot", "Unpivot", "Reshape", "table-rows-split", starter={"index": [""]}, rank=3, also="melt long"
    )

    index: Annotated[list[str], setting("Keep as they are", editor="column", item="column")] = []
    name_column: Annotated[str, setting("Column for the names", advanced=True)] = "variable"
    value_column: Annotated[str, setting("Column for the values", advanced=True)] = "value"
    include_kept: Annotated[
        bool, setting("Unpivot the kept columns too", when={"which": ["all", "type"]}, advanced=True)
    ] = False

    def _melted(self, frame: LazyFrame) -> list[str]:
        names = self.names_in(frame)
        return (
            names if self.include_kept or self.which == "list" else [name for name in names if name not in self.index]
        )

    def apply(self, frame: LazyFrame) -> LazyFrame:
        all_chosen(self.index)
        return frame.unpivot(
            self._melted(frame), index=self.index, variable_name=self.name_column, value_name=self.value_column
        )

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        melted = self._melted(frame)
        kinds = set(frame.select(all_chosen(melted)).schema.values()) if melted else set()
        return [*self.skipped(frame), *widenings({self.value_column: kinds})]

    def caption(self) -> str:
        return f"keep {', '.join(self.index)}" if any(self.index) else ""
