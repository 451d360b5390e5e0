from typing import Annotated

import msgspec

from lite.api import session
from lite.api.frame import LazyFrame, frame_of
from lite.formats.manual import typed_table
from lite.formats.options import Options
from lite.nodes.base import Declaration, Node
from lite.notices import counted
from lite.settings import setting


class TypedColumn(Options):
    name: Annotated[str, setting("Name")]
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Detect")] = "String"


_BLANK = {"columns": [{"name": "Column 1"}, {"name": "Column 2"}], "rows": [["", ""]]}


class ManualInput(Node, kw_only=True):
    """A small table that you type or paste. An empty cell is null, and a cell that does not fit its type is an error."""

    declared = Declaration("manual_input", "Manual input", "Input", "keyboard", inputs=(), starter=_BLANK)

    columns: Annotated[list[TypedColumn], setting("Columns", editor="sheet", verbatim=True)] = []
    rows: Annotated[list[list[str | int | float | bool | None]], setting("Rows", editor="sheet", verbatim=True)] = []

    def apply(self) -> LazyFrame:
        engine, columns = session.engine(), [(column.name, column.type) for column in self.columns]
        return frame_of(engine.remember(msgspec.json.encode(self), lambda: typed_table(engine, columns, self.rows)))

    def caption(self) -> str:
        return counted(len(self.rows), "row")
