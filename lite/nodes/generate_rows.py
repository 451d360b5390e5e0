from typing import Annotated

from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame, select
from lite.dtypes import Time, is_numeric
from lite.errors import DuplicateColumnError, MissingInputError
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.nodes.ranges import Range, Step, Unit, constant
from lite.notices import Notice, format_count
from lite.settings import ColumnName, setting
from lite.sql.combining import free_name

_TYPED = "A value that I type"


class GenerateRows(Node, kw_only=True):
    """Makes a row for each number, date or time in a range, both ends included. With an input, it does so for each row."""

    declared = Declaration(
        "generate_rows",
        "Generate rows",
        "Reshape",
        "list-plus",
        optional=True,
        initial_settings={"start": "1", "end": "10"},
        search_terms="new rows sequence series date range calendar scaffold list of dates numbers repeat duplicate expand",
    )

    start_column: Annotated[ColumnName, setting("From", placeholder=_TYPED)] = ""
    start: Annotated[str, setting("First value", "Such as 1, 2026-01-31 or 08:00.", when={"start_column": [""]})] = ""
    end_column: Annotated[ColumnName, setting("To", placeholder=_TYPED)] = ""
    end: Annotated[str, setting("Last value", when={"end_column": [""]})] = ""
    step: Step = 1
    unit: Unit = None
    name: Annotated[str, setting("New column", placeholder="Automatic")] = ""
    include_end: Annotated[bool, setting("Include the last value")] = True
    keep_empty: Annotated[bool, setting("Keep a row whose range is empty", "It gets null in the new column.")] = True

    def _bounds(self) -> tuple[Expr, Expr]:
        start, end = (
            chosen_column(column) if column else constant(required(text, f"Give the {which} value."))
            for column, text, which in ((self.start_column, self.start, "first"), (self.end_column, self.end, "last"))
        )
        return start, end

    def apply(self, frame: LazyFrame | None = None) -> LazyFrame:
        start, end = self._bounds()
        if frame is None and (self.start_column or self.end_column):
            raise MissingInputError("Connect an input, or type both ends of the range.")
        source = frame or select(start.alias("start"))
        values = Range(source, start, end, self.step, self.unit, self.include_end)
        name = self.name or ("Number" if is_numeric(values.dtype) else "Time" if values.dtype == Time else "Date")
        if frame is None:
            return values.rows(name, keeps_empty=False).select(chosen_column(name))
        if name in frame.columns and self.name:
            raise DuplicateColumnError(f'The input has a column "{name}" already. Give the new one another name.')
        return values.rows(free_name(name, "_2", frame.columns), self.keep_empty)

    def row_notices(self, frame: LazyFrame | None = None) -> list[Notice]:
        start, end = self._bounds()
        source = frame or select(start.alias("start"))
        if not (
            count := source.filter(Range(source, start, end, self.step, self.unit, self.include_end).is_empty).height
        ):
            return []
        if frame is None:
            return [Notice("The range is empty, since it ends before it starts.", "warning")]
        outcome = "Kept" if self.keep_empty else "Left out"
        text = f"{outcome} {format_count(count, 'row')} whose range lacks an end, or ends before it starts."
        return [Notice(text, "warning" if self.keep_empty else "info")]

    def caption(self) -> str:
        ends = self.start_column or self.start, self.end_column or self.end
        return " to ".join(ends) if all(ends) else ""
