from collections.abc import Callable
from typing import Annotated, Literal

from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column
from lite.nodes.new_columns import with_new_columns
from lite.settings import ColumnName, Options, setting


def _number(part: str) -> Callable[[Expr], Expr]:
    # The engine's own types are as narrow as Int8, in which a later `hour * 60` would overflow.
    return lambda value: getattr(value.dt, part)().cast("Int64")


def _start_of(period: str) -> Callable[[Expr], Expr]:
    return lambda value: value.dt.date().dt.truncate(period)


_PARTS: dict[str, tuple[str, Callable[[Expr], Expr]]] = {
    "year": ("Year", _number("year")),
    "quarter": ("Quarter", _number("quarter")),
    "month": ("Month", _number("month")),
    "month_name": ("Name of the month", lambda value: value.dt.to_string("%B")),
    "year_month": ("Year and month", lambda value: value.dt.to_string("%Y-%m")),
    "week": ("ISO week", _number("week")),
    "iso_year": ("Year of the ISO week", _number("iso_year")),
    "day": ("Day of the month", _number("day")),
    "weekday": ("Weekday, from 1 on Monday", _number("weekday")),
    "weekday_name": ("Name of the weekday", lambda value: value.dt.to_string("%A")),
    "day_of_year": ("Day of the year", _number("ordinal_day")),
    "week_start": ("Monday of the week", _start_of("1w")),
    "month_start": ("Start of the month", _start_of("1mo")),
    "month_end": ("End of the month", lambda value: value.dt.date().dt.month_end()),
    "quarter_start": ("Start of the quarter", _start_of("1q")),
    "year_start": ("Start of the year", _start_of("1y")),
    "date": ("Date", lambda value: value.dt.date()),
    "time": ("Time", lambda value: value.dt.time()),
    "hour": ("Hour", _number("hour")),
    "minute": ("Minute", _number("minute")),
    "second": ("Second", _number("second")),
}


class DatePart(Options, kw_only=True):
    part: Annotated[
        Literal[tuple(_PARTS)],  # type: ignore[valid-type]
        setting("Part", labels={name: label for name, (label, _) in _PARTS.items()}),
    ] = "year"
    name: Annotated[
        str, setting("Name", "By default the column's name and the part's.", placeholder="Name (optional)")
    ] = ""


class DateParts(Node, kw_only=True):
    """Adds columns with parts of a date or a time, such as its year, its weekday or the start of its month."""

    declared = Declaration(
        "date_parts",
        "Date parts",
        "Transform",
        "calendar-days",
        initial_settings={"parts": [{}]},
        search_terms="year quarter month week day hour truncate",
    )

    column: Annotated[ColumnName, setting("Column")] = ""
    parts: Annotated[list[DatePart], setting("Parts", item="part")] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        value = chosen_column(self.column, "Choose a column of dates or times.")
        parts = [(each.name or f"{self.column}_{each.part}", _PARTS[each.part][1](value)) for each in self.parts]
        return with_new_columns(frame, parts, after=self.column)

    def caption(self) -> str:
        return self.column and f"{', '.join(each.part.replace('_', ' ') for each in self.parts)} of {self.column}"
