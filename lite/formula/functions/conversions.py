"""Functions that convert a value to another type."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import when
from lite.dtypes import Float64, Int64, String
from lite.formula.functions.base import UNREADABLE, Function, constant
from lite.formula.functions.date_formats import date_reader, to_time
from lite.formula.functions.durations import format_seconds, to_seconds
from lite.formula.functions.number_formats import ANY_TEXT, format_number, number_reader, ordinal
from lite.formula.functions.numbers import round_as_written


def _to_boolean(x: Expr) -> Expr:
    text = x.cast(String).str.to_lowercase()
    word = when(text.is_in(["true", "yes", "t", "y"])).then(True).when(text.is_in(["false", "no", "f", "n"]))
    return word.then(False).otherwise(text.cast(Float64, strict=False) != 0)


def _to_float(strict: bool, x: Expr, places: Any = None) -> Expr:
    number = x.cast(Float64, strict=strict)
    return number if places is None else round_as_written(number, places)


def _to_money(strict: bool, x: Expr, places: Any = 2) -> Expr:
    """Round from a finer decimal, since a direct cast drops digits differently for floats, decimals and text."""
    scale = constant(places, int)
    fine = x.cast(dtypes.Decimal(scale=max(scale, 18)), strict=strict)
    return fine.round(scale, mode="half_away_from_zero").cast(dtypes.Decimal(scale=scale))


def _conversion(help: str, convert: Callable[..., Expr]) -> Function:
    """The first argument of `convert` is whether a value that does not fit is an error."""
    return Function(help, partial(convert, True), lenient=partial(convert, False))


_float = _conversion("A Float64. Text that is not a number is an error.", lambda strict, x: _to_float(strict, x))
_IS_COUNTED = "Text that does not match is null, and is counted in a notice."

FUNCTIONS = {
    "to_date": Function(
        f"Reads text as a date. A day may be written as 1st. {_IS_COUNTED}",
        date_reader(dtypes.Date, "%Y-%m-%d"),
        UNREADABLE,
    ),
    "to_datetime": Function(
        f"Reads text as a date and time. {_IS_COUNTED}", date_reader(dtypes.Datetime(), "%Y-%m-%d %H:%M:%S"), UNREADABLE
    ),
    "to_time": Function(
        f'Reads text such as "14:30" or "2:30 PM" as a time, or takes the time of a datetime. {_IS_COUNTED}',
        to_time,
        UNREADABLE,
    ),
    "to_seconds": Function(
        f'The seconds in a length of time such as "25:30:05". For "58:10", give the form "m:s" or "h:m". {_IS_COUNTED}',
        to_seconds,
        UNREADABLE,
    ),
    "format_seconds": Function('Text such as "25:30:05", to the nearest second.', format_seconds),
    "parse_number": Function(
        'The one number in a text such as "£1,200.50", "(3)", "24 cm" or "95%", which gives 0.95.'
        " Anything else is null, and is counted in a notice.",
        number_reader(ANY_TEXT),
        UNREADABLE,
    ),
    "format_number": Function(
        """Text, by a spreadsheet's format such as "#,##0.00", "0.0%" or "00000", or with that many places.""",
        format_number,
        "{name} could not write the value",
    ),
    "ordinal": Function("1st, 2nd, 3rd and so on.", ordinal),
    "to_string": Function("Text.", lambda x: x.cast(String)),
    "to_integer": _conversion(
        "An Int64, truncated toward zero. Text that is not an integer is an error.",
        lambda strict, x: x.cast(Int64, strict=strict),
    ),
    **dict.fromkeys(["to_float", "to_number"], _float),
    "to_decimal": _conversion("A Float64, rounded as by round. For money, use decimal.", _to_float),
    "decimal": _conversion("An exact decimal, for money. A half goes away from zero.", _to_money),
    "to_boolean": Function(
        "True for true, yes, t, y and numbers other than 0. False for false, no, f, n and 0."
        " Anything else is null, and is counted in a notice.",
        _to_boolean,
        UNREADABLE,
    ),
}
