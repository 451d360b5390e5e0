"""How a column of text spells its dates, going by its first value."""

import datetime
from contextlib import suppress
from itertools import product

from lite import dtypes
from lite.api.expressions.functions import column
from lite.api.frames.lazyframe import LazyFrame

_DAYS = [mark.join(parts) for parts in (("%Y", "%m", "%d"), ("%d", "%m", "%Y")) for mark in "-/."]
_TIMES = ["", *map("".join, product(" T", ("%H:%M:%S", "%H:%M")))]


def date_spelling(frame: LazyFrame, name: str, dtype: str) -> str | None:
    """In strftime codes. None where a plain cast will do: for ISO 8601, and for what is not text made a date."""
    wanted, text = dtypes.as_dtype(dtype), column(name)
    is_date_or_datetime = wanted == dtypes.Date or isinstance(wanted, dtypes.Datetime)
    if not is_date_or_datetime or frame.select(text).schema[name] != dtypes.String:
        return None
    for (first,) in frame.select(text).filter(text != "").head(1).rows():
        for day, time in product(_DAYS, _TIMES):
            with suppress(ValueError):
                datetime.datetime.strptime(first, day + time)
                return None if day == _DAYS[0] else day + time
    return None
