from typing import Annotated

from lite.api.expressions.functions import any_horizontal, concat_str, when
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.new_columns import with_new_columns
from lite.settings import ColumnName, setting


class MergeColumns(Node, kw_only=True):
    """Joins the values of several columns into one text. Nulls are skipped, and a row of only nulls gives null."""

    declared = Declaration(
        "merge_columns", "Merge columns", "Transform", "merge", search_terms="concatenate combine unite join text"
    )

    columns: Annotated[list[ColumnName], setting("Columns", item="column")] = []
    separator: Annotated[str, setting("Separator", "At first it is one space.", placeholder="None")] = " "
    name: Annotated[str, setting("New column")] = "merged"
    keep: Annotated[bool, setting("Keep the original columns")] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        values = list(map(chosen_column, required(self.columns, "Choose the columns to merge.")))
        text = concat_str(*(each.cast("String") for each in values), separator=self.separator, ignore_nulls=True)
        merged = when(any_horizontal(*(each.is_not_null() for each in values))).then(text)
        name, names = required(self.name, "Give the new column a name."), frame.columns_including(self.columns)
        if self.keep:
            return with_new_columns(frame, [(name, merged)], after=max(self.columns, key=names.index))
        place = min(map(names.index, self.columns))
        others = chosen_columns([each for each in names if each not in self.columns])
        return frame.select(*others[:place], merged.alias(name), *others[place:])

    def caption(self) -> str:
        return " + ".join(filter(None, self.columns))
