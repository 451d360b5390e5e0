"""The type and format that a user chooses for one column of text."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from lite.settings import Options, setting
from lite.sql.value_formats import NumberFormat

COLUMN_TYPES = [
    *("String", "Int64", "Float64", "Decimal(18, 2)", "Boolean", "Date", "Datetime", "Time"),
    *("Int32", "Int16", "Float32"),
]
_DATE_FORMATS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y", "%d/%m/%Y %H:%M", "serial")


class ColumnFormat(Options, kw_only=True):
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Detect")] = None
    date_format: Annotated[
        str | None,
        setting(
            "Date format",
            "In strftime codes, or serial for a spreadsheet's count of days.",
            suggestions=_DATE_FORMATS,
            placeholder="Date format",
        ),
    ] = None
    first_year: Annotated[
        Annotated[int, Meta(ge=1, le=9900)] | None,
        setting("First year", "A two-digit year is one of the hundred from this one on.", placeholder="First year"),
    ] = None
    number_format: Annotated[NumberFormat | None, setting("Number format", placeholder="Number format")] = None
    unit: Annotated[
        str | None, setting("Unit", "Text beside the numbers, such as € or kg, to leave out.", placeholder="Unit")
    ] = None
    signs: Annotated[
        str | None,
        setting(
            "Signs",
            "The mark of a negative number, a slash, and the mark of a positive one. Either may be left out.",
            suggestions=("DR/CR", "CR/DR", "CR/", "/CR"),
            placeholder="Signs, such as DR/CR",
        ),
    ] = None
    presence: Annotated[
        Literal["required", "optional"] | None,
        setting(
            "Presence",
            "A required column has a value in every row. An optional one is null if the file lacks it.",
            labels={"required": "Required", "optional": "Optional"},
            placeholder="May be empty",
        ),
    ] = None


ColumnFormats: TypeAlias = Annotated[
    dict[str, ColumnFormat],
    setting("Columns", "A type that you choose refuses any value that does not fit.", editor="column_formats"),
]
