"""How far apart two numbers or times are, and whether that is within a tolerance."""

import datetime
import re
from decimal import Decimal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import all_horizontal, max_horizontal, min_horizontal, when
from lite.dtypes import DataType
from lite.errors import SettingsError
from lite.notices import Choice, excerpt

# A float is only close to the number that was written, so 1.1 - 1 is a little over 0.1.
_RELATIVE_ERROR: dict[DataType, float] = {dtypes.Float32: 2e-7, dtypes.Float64: 4e-16}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "year": 12}
_ABBREVIATIONS = {
    "s": "second",
    "sec": "second",
    "m": "minute",
    "min": "minute",
    "mins": "minute",
    "h": "hour",
    "d": "day",
    "w": "week",
}
_MAX_YEARS = 10_000


def distance(a: Expr, b: Expr, dtype: DataType) -> Expr:
    """The absolute difference of two values of this type."""
    if dtype in dtypes.INTEGERS and dtype not in (dtypes.Int64, dtypes.UInt64):
        a, b = a.cast(dtypes.Int64), b.cast(dtypes.Int64)
    return when(a.is_not_null() & b.is_not_null()).then(max_horizontal(a, b) - min_horizontal(a, b))


def is_within(a: Expr, b: Expr, dtype: DataType, tolerance: Decimal) -> Expr:
    """Whether two numbers differ by at most the tolerance. An infinity or a NaN is near nothing."""
    gap = distance(a, b, dtype)
    if dtype not in dtypes.FLOATS:
        return gap <= (int(tolerance) if dtype in dtypes.INTEGERS else tolerance)
    slack = max_horizontal(a.abs(), b.abs()) * _RELATIVE_ERROR[dtype]
    return all_horizontal(a.is_finite(), b.is_finite(), gap <= slack + float(tolerance))


def is_within_text(a: Expr, b: Expr, dtype: DataType, text: str, path: tuple[str | int, ...]) -> Expr:
    """Like `is_within`, for the setting at `path`, which is a number or a time such as "10 minutes"."""
    found = re.fullmatch(r"\s*([0-9]{1,18}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})\s*([a-z]*)\s*", text.lower())
    if dtypes.is_numeric(dtype):
        if not found or found[2]:
            raise SettingsError(f"The tolerance {excerpt(text)} is not a number such as 0.5.")
        return is_within(a, b, dtype, Decimal(found[1]))
    if found and not found[2] and dtype != dtypes.Date:
        choices = [Choice(f"{found[1]} {unit}s", path, f"{found[1]} {unit}s") for unit in list(_SECONDS)[:4]]
        raise SettingsError(f"The tolerance {found[1]} needs a unit of time.", choices=choices)
    amount, word = (Decimal(found[1]), found[2] or "day") if found else (Decimal(), "")
    unit = _ABBREVIATIONS.get(word, word.removesuffix("s"))
    if unit in _SECONDS and amount * _SECONDS[unit] < _MAX_YEARS * 366 * _SECONDS["day"]:
        return distance(a, b, dtype) <= datetime.timedelta(seconds=float(amount * _SECONDS[unit]))
    if unit in _MONTHS and amount in range(_MAX_YEARS) and dtypes.is_date_or_datetime(dtype):
        return min_horizontal(a, b).dt.offset_by(f"{int(amount) * _MONTHS[unit]}mo") >= max_horizontal(a, b)
    raise SettingsError(f'The tolerance {excerpt(text)} is not a time such as "90 seconds", "2 hours" or "7 days".')
