from typing import Annotated

from lite.api.expressions.functions import concat_list, element, when
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.settings import ColumnName, ResultName, setting


class TextToRows(Node, kw_only=True):
    """Splits a text at a separator, and gives a row for each piece. A null or an empty text keeps its row."""

    declared = Declaration("text_to_rows", "Text to rows", "Reshape", "split", search_terms="split")

    column: Annotated[ColumnName, setting("Column")] = ""
    separator: Annotated[str, setting("Separator")] = ","
    trim: Annotated[bool, setting("Trim the pieces")] = False
    name: Annotated[ResultName, setting("New column", placeholder="Replace the column")] = ""
    separator_column: Annotated[ColumnName, setting("Take the separator from", advanced=True)] = ""

    def apply(self, frame: LazyFrame) -> LazyFrame:
        text, name = chosen_column(self.column, "Choose the column to split."), self.name or self.column
        by = (
            chosen_column(self.separator_column)
            if self.separator_column
            else required(self.separator, "Give a separator.")
        )
        pieces = text.cast("String").str.split(by)
        if self.separator_column:
            pieces = pieces.fill_null(when(text.is_not_null()).then(concat_list(text.cast("String"))))
        pieces = pieces.list.eval(element().str.strip_chars()) if self.trim else pieces
        return frame.with_columns(pieces.alias(name)).explode(name, empty_as_null=True)

    def caption(self) -> str:
        return self.column
