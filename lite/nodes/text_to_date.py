from datetime import datetime
from itertools import product
from typing import Annotated, Literal

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import when
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SettingsError
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.nodes.formula import count_rows
from lite.notices import Choice, Notice, format_count
from lite.settings import ColumnName, setting

_ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d", "%d %b %Y", "%d %b %y", "%b %Y", "%Y %m")  # fmt: skip
_DATES = [
    *(order.replace(" ", mark) for order, mark in product(_ORDERS, "-/. ")),
    *("%Y%m%d", "%d%m%Y", "%m%d%Y", "%d %B %Y", "%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y", "%B %Y"),
]
_CLOCKS = ("", " %H:%M", " %H:%M:%S", "T%H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_EXAMPLE = datetime(2026, 12, 31, 23, 59, 58)


def _fits(text: str, date_format: str) -> bool:
    try:
        datetime.strptime(text, date_format)
    except ValueError:
        return False
    # Without separators, Python would also accept parts of one digit.
    return not date_format.replace("%", "").isalpha() or len(text) == len("20261231")


def _text(name: str) -> Expr:
    text = chosen_column(name).cast("String").str.strip_chars()
    return when(text != "").then(text)


def likely_formats(frame: LazyFrame, name: str) -> list[str]:
    """The formats that read the most of a column's first values. There are several if those are ambiguous."""
    texts = (
        frame.select(_text(name)).drop_nulls().head(2_000).unique(maintain_order=True).head(200).to_series().to_list()
    )
    clocks = _CLOCKS if any(":" in text for text in texts) else [""]
    formats = [day + clock for day, clock in product(_DATES, clocks) if any(_fits(t, day + clock) for t in texts[:5])]
    counts = {each: sum(_fits(text, each) for text in texts) for each in formats}
    # The engine reads a month's short and full name alike.
    best = {each.replace("%B", "%b"): each for each in formats if counts[each] == max(counts.values())}
    return list(best.values())


class TextToDate(Node, kw_only=True):
    """Reads text, or numbers such as 20261231, as dates. If the format has a time, the result has one too."""

    declared = Declaration(
        "text_to_date", "Text to date", "Transform", "calendar-check", search_terms="parse convert format locale"
    )

    columns: Annotated[list[ColumnName], setting("Columns", item="column")] = []
    format: Annotated[
        str,
        setting(
            "Format",
            "%d is the day, %m the month, %b its name, %Y the year, %y its last two digits, and %H:%M:%S the time.",
            suggestions=["%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y", "%d/%m/%Y %H:%M"],
        ),
    ] = ""
    bad_values: Annotated[
        Literal["fail", "null"],
        setting("A value that does not fit", labels={"fail": "Is an error", "null": "Becomes null"}),
    ] = "fail"

    def _date(self, name: str) -> Expr:
        has_time = any(code in self.format for code in ("%H", "%I", "%-H", "%-I", "%k", "%l", "%T", "%R", "%X", "%r"))
        read = _text(name).str.to_datetime if has_time else _text(name).str.to_date
        return read(self.format, strict=self.bad_values == "fail")

    def apply(self, frame: LazyFrame) -> LazyFrame:
        names = dict.fromkeys(required(self.columns, "Choose the columns to read as dates."))
        if not self.format:
            formats = likely_formats(frame, self.columns[0])
            raise SettingsError(
                f'How are the dates of "{self.columns[0]}" written?' if formats else "Give the format of the dates.",
                choices=[Choice(f"Like {_EXAMPLE.strftime(each)}", ("format",), each) for each in formats],
            )
        return frame.with_columns(*map(self._date, names))

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        names = self.columns if self.bad_values == "null" else []
        counts = count_rows(frame, [_text(name).is_not_null() & self._date(name).is_null() for name in names])
        return [
            Notice(f'{format_count(count, "value")} of "{name}" did not fit {self.format}, and became null.', "warning")
            for name, count in zip(names, counts, strict=True)
            if count
        ]

    def caption(self) -> str:
        return ", ".join(filter(None, self.columns))
