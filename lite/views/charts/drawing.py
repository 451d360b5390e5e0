"""What the page gets to draw. Each value is exact text."""

from typing import Literal

from msgspec import Struct

from lite.views.display_format import DisplayFormat


class Axis(Struct):
    """Categories have their `values`, in order. So do periods, such as months, of which not each needs a label."""

    label: str
    type: str
    kind: Literal["category", "period", "number", "time"] = "number"
    values: list[str | None] = []
    format: DisplayFormat | None = None
    title: str = ""


class Mark(Struct):
    """An end is there if the axis is cut into bins. A group whose values are all null has a null `value`."""

    x: str | None
    x_end: str | None
    y: str | None
    y_end: str | None
    color: str | None
    value: str | None


class BoxMark(Struct):
    """The whiskers end at `low` and `high`: the last values within 1.5 box heights of the box."""

    x: str | None
    count: int
    least: str
    low: str
    lower_quartile: str
    median: str
    upper_quartile: str
    high: str
    most: str
    outliers: list[str] = []


class Drawing(Struct):
    """A box plot has `boxes`, a table has `columns` and `rows`, and any other kind has `marks`."""

    kind: str
    title: str
    value: Axis
    x: Axis | None = None
    y: Axis | None = None
    color: Axis | None = None
    # Only such values may be stacked: stacked means would be misleading.
    adds_up: bool = False
    # Where there are no rows, a count is 0. Any other value is missing there.
    is_count: bool = False
    marks: list[Mark] = []
    boxes: list[BoxMark] = []
    columns: list[Axis] = []
    rows: list[list[str | None]] = []
    notes: list[str] = []
