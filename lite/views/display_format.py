"""How the page shows a column's values, in the grid and in charts. `web/src/values/format.ts` draws them so."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from lite.settings import Options, setting
from lite.sql.value_formats import Separators

_STYLES = {
    "general": "General",
    "number": "Number",
    "percent": "Percentage",
    "compact": "Short, as 1.2K or 3.4M",
    "scientific": "Scientific",
}
_DATE_FORMATS = {
    "%Y-%m-%d": "2026-01-31",
    "%d/%m/%Y": "31/01/2026",
    "%m/%d/%Y": "01/31/2026",
    "%d.%m.%Y": "31.01.2026",
    "%-d %b %Y": "31 Jan 2026",
    "%b %-d, %Y": "Jan 31, 2026",
    "%a %-d %b %Y": "Sat 31 Jan 2026",
    "%b %Y": "Jan 2026",
    "%Y-%m": "2026-01",
    "Q%q %Y": "Q1 2026",
    "%Y": "2026",
    "%Y-%m-%d %H:%M": "2026-01-31 13:45",
    "%d/%m/%Y %H:%M": "31/01/2026 13:45",
    "%m/%d/%Y %I:%M %p": "01/31/2026 01:45 PM",
    "%H:%M": "13:45",
}
_HAS_DIGITS = {"style": [*_STYLES][1:]}


class DisplayFormat(Options, kw_only=True):
    """`date_format` is for dates, and the rest for numbers. It changes no data."""

    style: Annotated[Literal[tuple(_STYLES)], setting("Style", labels=_STYLES)] = "general"  # type: ignore[valid-type]
    decimals: Annotated[Annotated[int, Meta(ge=0, le=15)] | None, setting("Decimals", when=_HAS_DIGITS)] = None
    number_format: Annotated[Separators, setting("Separators", when=_HAS_DIGITS)] = "1,234.5"
    prefix: Annotated[str, setting("Text before", suggestions=("$", "€", "£", "¥"), placeholder="Such as $")] = ""
    suffix: Annotated[str, setting("Text after", placeholder="Such as kg")] = ""
    date_format: Annotated[
        Literal[tuple(_DATE_FORMATS)] | None,  # type: ignore[valid-type]
        setting("Date format", labels=_DATE_FORMATS),
    ] = None


# By the names of the columns.
Formats: TypeAlias = dict[str, DisplayFormat]
