from collections.abc import Collection, Sequence
from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, chosen_columns
from lite.nodes.some_columns import SomeColumns
from lite.nodes.union import widening_notices
from lite.notices import Notice, format_names
from lite.settings import ColumnName, setting


class Unpivot(SomeColumns, Node, kw_only=True):
    """Turns columns into rows, with the column's name beside each value. Nulls stay."""

    declared = Declaration(
        "unpivot",
        "Unpivot",
        "Reshape",
        "table-rows-split",
        initial_settings={"index": [""]},
        rank=3,
        search_terms="melt long",
    )

    index: Annotated[list[ColumnName], setting("Keep as they are", item="column")] = []
    name_column: Annotated[str, setting("Column for the names", advanced=True)] = "variable"
    value_column: Annotated[str, setting("Column for the values", advanced=True)] = "value"

    include_kept: flowfile_switches.IncludeKept = False

    def _columns_to_unpivot(self, frame: LazyFrame) -> list[str]:
        names = self.names_in(frame)
        return (
            names if self.include_kept or self.which == "list" else [name for name in names if name not in self.index]
        )

    def apply(self, frame: LazyFrame) -> LazyFrame:
        chosen_columns(self.index)
        return frame.unpivot(
            self._columns_to_unpivot(frame),
            index=self.index,
            variable_name=self.name_column,
            value_name=self.value_column,
        )

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        unpivoted = self._columns_to_unpivot(frame)
        kinds = set(frame.select(chosen_columns(unpivoted)).schema.values()) if unpivoted else set()
        return [*self.skipped_column_notices(frame), *widening_notices({self.value_column: kinds})]

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        renamed = [name for frame in inputs if frame for name in self._columns_to_unpivot(frame) if name in columns]
        text = f'The values of "{self.name_column}" are column names, so {format_names(renamed)} will change there too.'
        return [Notice(text, "warning")] if renamed else []

    def caption(self) -> str:
        return f"keep {', '.join(self.index)}" if any(self.index) else ""
