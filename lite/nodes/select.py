from typing import Annotated

from lite.api.expr import Expr, col
from lite.api.frame import LazyFrame
from lite.formats.options import Options
from lite.nodes.base import Declaration, Node, required
from lite.notices import counted
from lite.settings import setting


class Selected(Options, kw_only=True):
    name: Annotated[str, setting("Column", editor="column")]
    keep: Annotated[bool, setting("Keep")] = True
    rename: Annotated[str, setting("New name")] = ""
    type: Annotated[str | None, setting("New type", editor="type", placeholder="As it is")] = None

    def expr(self) -> Expr:
        column = col(self.name).cast(self.type, exact=True) if self.type else col(self.name)
        return column.alias(self.rename or self.name)


class Select(Node, kw_only=True):
    """Keeps, orders, renames and retypes columns. A new type refuses any value that it would change."""

    declared = Declaration("select", "Select", "Transform", "columns-3")

    columns: Annotated[list[Selected], setting("Columns", editor="selection")] = []
    keep_others: Annotated[bool, setting("Keep new columns", "Columns that are not listed go at the end.")] = True

    def apply(self, frame: LazyFrame) -> LazyFrame:
        listed = [column.name for column in self.columns]
        others = [name for name in frame.columns_including(listed) if self.keep_others and name not in listed]
        kept = [column.expr() for column in self.columns if column.keep]
        return frame.select(required([*kept, *others], "Keep at least one column."))

    def caption(self) -> str:
        return counted(sum(column.keep for column in self.columns), "column") if self.columns else ""
