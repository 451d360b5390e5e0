from typing import Annotated, Literal

from lite.api.frame import LazyFrame
from lite.api.io import from_cells
from lite.formats.options import Options
from lite.nodes.base import Declaration, Node
from lite.settings import setting


class TypedColumn(Options):
    name: Annotated[str, setting("Name")]
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Detect")] = "String"


BLANK = {"columns": [{"name": "Column 1"}, {"name": "Column 2"}], "rows": [["", ""]]}


class Cells(Options, kw_only=True):
    columns: Annotated[list[TypedColumn], setting("Columns", editor="sheet", verbatim=True)] = []
    rows: Annotated[list[list[str | int | float | bool | None]], setting("Rows", editor="sheet", verbatim=True)] = []
    bad_cells: Annotated[
        Literal["fail", "null"],
        setting("A cell that does not fit", labels={"fail": "Is an error", "null": "Becomes null"}, advanced=True),
    ] = "fail"

    def table(self) -> LazyFrame:
        lenient = {"strict": False} if self.bad_cells == "null" else {}
        return from_cells([(column.name, column.type) for column in self.columns], self.rows, **lenient)


class ManualInput(Cells, Node, kw_only=True):
    """A small table that you type or paste. An empty cell is null, and a cell that does not fit its type is an error."""

    declared = Declaration(
        "manual_input",
        "Manual input",
        "Input",
        "keyboard",
        inputs=(),
        starter=BLANK,
        rank=2,
        also="type paste table spreadsheet",
    )

    def apply(self) -> LazyFrame:
        return self.table()

    def caption(self) -> str:
        return ", ".join(column.name for column in self.columns)
