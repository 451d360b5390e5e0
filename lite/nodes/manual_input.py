from collections.abc import Iterable
from typing import Annotated, Any, Literal

from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.constructors import from_cells
from lite.formats.codecs.manual import column_texts, equal_numbers
from lite.nodes.base import Declaration, Node
from lite.notices import Change, Choice
from lite.settings import Options, setting
from lite.sql.value_formats import NumberFormat

_FORMATS = ("date_format", "first_year", "number_format", "unit", "signs")


class TypedColumn(Options):
    name: Annotated[str, setting("Name")]
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Detect")] = "String"
    date_format: Annotated[str | None, setting("Date format", "As in Read data.", placeholder="Date format")] = None
    number_format: Annotated[NumberFormat | None, setting("Number format", placeholder="Number format")] = None
    unit: Annotated[str | None, setting("Unit", "Text beside the numbers, to leave out.", placeholder="Unit")] = None
    first_year: Annotated[int | None, setting("First year", "As in Read data.", placeholder="First year")] = None
    signs: Annotated[str | None, setting("Signs", "As in Read data.", placeholder="Signs, such as DR/CR")] = None

    @property
    def type_and_formats(self) -> str | dict[str, Any] | None:
        """The type and formats, in the form that `from_cells` takes."""
        formats = {key: value for key in _FORMATS if (value := getattr(self, key))}
        return {"type": self.type, **formats} if formats else self.type


BLANK = {"columns": [{"name": "Column 1"}, {"name": "Column 2"}], "rows": [["", ""]]}


class Cells(Options, kw_only=True):
    columns: Annotated[list[TypedColumn], setting("Columns", editor="sheet", verbatim=True)] = []
    rows: Annotated[list[list[str | int | float | bool | None]], setting("Rows", editor="sheet", verbatim=True)] = []
    bad_cells: Annotated[
        Literal["fail", "null"],
        setting("A cell that does not fit", labels={"fail": "Is an error", "null": "Becomes null"}, advanced=True),
    ] = "fail"
    null_values: Annotated[
        list[str], setting("Read as empty", "Such as NA or -.", item="value", advanced=True, verbatim=True)
    ] = []

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        columns, rows = settings.get("columns"), settings.get("rows", [])
        if isinstance(columns, dict):
            columns = _repair_columns(columns)
        if not isinstance(columns, list) or not isinstance(rows, list):
            return settings
        cells = [row for row in rows if isinstance(row, list)]
        # Format 1 read a column with both 1.10 and 1.1 as numbers, so such a column keeps that type.
        pinned = [
            column | {"type": "Float64"}
            if _is_detected(column) and equal_numbers(column_texts(cells, index))
            else column
            for index, column in enumerate(columns)
        ]
        return settings | {"columns": pinned}

    def table(self) -> LazyFrame:
        options: dict[str, Any] = {"strict": False} if self.bad_cells == "null" else {}
        options |= {"null_values": self.null_values} if self.null_values else {}
        return from_cells([(column.name, column.type_and_formats) for column in self.columns], self.rows, **options)

    def adapt_choices(self, choices: Iterable[Choice]) -> tuple[Choice, ...]:
        """Adapt a source's choices, which refer to a column by its name, to these settings, which use its position."""
        positions: dict[str | int, int] = {column.name: index for index, column in enumerate(self.columns)}

        def by_position(change: Change) -> Change:
            if change.path[0] != "columns":
                return change
            return Change(("columns", positions.get(change.path[1], change.path[1]), *change.path[2:]), change.value)

        return tuple(
            choice.with_changes(map(by_position, choice.changes))
            for choice in choices
            if all(change.path[0] in ("columns", "null_values") for change in choice.changes)
        )


def _is_detected(column: Any) -> bool:
    return isinstance(column, dict) and column.get("type", "") is None and not any(map(column.get, _FORMATS))


def _repair_columns(broken: dict[str, Any]) -> list[Any]:
    """Rebuild a list of columns that format 1 damaged.

    Accepting a choice there turned the list into an object keyed by position, and put the answer under a column's name.
    """
    entries = {key: entry for key, entry in broken.items() if isinstance(entry, dict)}
    positions = sorted((key for key, entry in entries.items() if key.isdecimal() and "name" in entry), key=int)
    columns = [{key: value for key, value in entries[index].items() if key in ("name", "type")} for index in positions]
    for column in columns:
        answer = entries.get(str(column["name"]), {})
        # Under a name such as "0", the type is that of the column at that position.
        column |= {key: answer[key] for key in (*_FORMATS, *["type"] * ("name" not in answer)) if key in answer}
    return columns


class ManualInput(Cells, Node, kw_only=True):
    """A small table that you type or paste. An empty cell is null, and a cell that does not fit its type is an error."""

    declared = Declaration(
        "manual_input",
        "Manual input",
        "Input",
        "keyboard",
        inputs=(),
        initial_settings=BLANK,
        rank=2,
        search_terms="type paste table spreadsheet",
    )

    def apply(self) -> LazyFrame:
        return self.table()

    def caption(self) -> str:
        return ", ".join(column.name for column in self.columns)
