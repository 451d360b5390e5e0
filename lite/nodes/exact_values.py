"""Values that a setting lists exactly. Each is the text that the grid shows for it, or None for null."""

import re
from collections.abc import Sequence
from typing import Any

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, column, lit, max_horizontal, min_horizontal, named, typed
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.errors import SchemaError
from lite.notices import excerpt
from lite.plan.expressions import Typed
from lite.sql.terms import Term, constant_term, with_literal_types
from lite.views.texts import as_text

# Python's times, which `typed` makes, end at microseconds.
_NANOSECONDS = re.compile(r":\d\d\.\d{7}")
_MIN_SIMILARITY = 0.5
# Comparing takes time by the square of the length.
_COMPARED_CHARACTERS = 60


def dtype_in(frame: LazyFrame, name: str) -> DataType:
    """Reads only this column to prove its type."""
    return frame.select(column(name)).schema[name]


def _is_compared_as_text(dtype: DataType) -> bool:
    return dtypes.is_nested(dtype) or isinstance(dtype, dtypes.Duration) or dtype == dtypes.Null


def fits(text: str | None, dtype: DataType) -> bool:
    """Whether a column of this type can have the value. Next month's file may have only numbers, and no "n/a"."""
    if text is None or _is_compared_as_text(dtype):
        return text is None
    try:
        with_literal_types(Term("", dtype), constant_term(Typed(text)))
    except SchemaError:
        return False
    return True


def can_match(text: str | None, dtype: DataType) -> bool:
    return _is_compared_as_text(dtype) or fits(text, dtype)


def comparable(value: Expr, dtype: DataType) -> Expr:
    """The column in the form that `constant` gives its values."""
    return value.cast(dtypes.String) if _is_compared_as_text(dtype) else value


def constant(text: str | None, dtype: DataType) -> Any:
    """The value that the grid shows as this text. Comparing by value lets 1 still match when a later file has 1.0."""
    if text is None or dtype == dtypes.String or _is_compared_as_text(dtype):
        return text
    if dtype == dtypes.Binary:
        return re.sub(rb"\\x([0-9A-Fa-f]{2})", lambda escape: bytes([int(escape[1], 16)]), text.encode())
    return lit(text).cast(dtype) if dtypes.is_temporal(dtype) and _NANOSECONDS.search(text) else typed(text)


def is_one_of(value: Expr, dtype: DataType, texts: Sequence[str | None]) -> Expr:
    """True or false for each row, and never null."""
    constants = [constant(text, dtype) for text in texts if text is not None and can_match(text, dtype)]
    if not constants:
        return value.is_null() & lit(None in texts)
    is_listed = comparable(value, dtype).is_in(constants)
    # Unlike `fill_null`, an AND lets a source skip the files that have none of the values.
    return is_listed.fill_null(True) if None in texts else is_listed & value.is_not_null()


def describe(text: str | None) -> str:
    return "null" if text is None else excerpt(text, 40) if text else "empty text"


def nearest_value(frame: LazyFrame, name: str, text: str) -> str | None:
    """The value of the column that the user may have meant by this text, if any is close."""
    values, value = frame.select(value=named(name)).drop_nulls().group_by("value").len(), col("value")
    dtype = values.schema["value"]
    if (dtypes.is_numeric(dtype) or dtypes.is_date_or_datetime(dtype)) and fits(text, dtype):
        position = value.cast(dtypes.Float64) if dtypes.is_numeric(dtype) else value
        distance = max_horizontal(position, typed(text)) - min_horizontal(position, typed(text))
    else:
        wanted = text.strip().lower()[:_COMPARED_CHARACTERS]
        shown = as_text(value).str.strip_chars().str.to_lowercase().str.head(_COMPARED_CHARACTERS)
        distance = 1 - shown.str.similarity(lit(wanted), "damerau_levenshtein")
        values = values.filter(distance <= 1 - _MIN_SIMILARITY)
    closest = values.sort(distance, "len", descending=[False, True]).head(1)
    return next((found for (found,) in closest.select(as_text(value)).rows()), None)
