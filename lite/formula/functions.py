"""The functions of formulas. The reference page and the editor's help come from this table."""

import datetime
import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, duration, lit, max_horizontal, min_horizontal, named, when
from lite.dtypes import Float64, Int64, String
from lite.errors import FormulaError
from lite.plan.expressions import Lit

DIVISION_BY_ZERO = "There is a division by zero"
_UNREADABLE, _UNDEFINED = "{name} could not read the value", "{name} has no finite result"


@dataclass(frozen=True)
class Function:
    """A function of formulas. `failure` is the notice for rows in which it gives null although no argument is null."""

    help: str
    build: Callable[..., Expr]
    failure: str = ""
    # The function exists to handle nulls, as ifnull does, so a null from its arguments needs no notice.
    handles_null: bool = False
    is_volatile: bool = False

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.build)

    @property
    def usage(self) -> str:
        def describe(parameter: inspect.Parameter) -> str:
            if parameter.kind == parameter.VAR_POSITIONAL:
                return "…"
            return parameter.name + "?" * (parameter.default is not parameter.empty)

        return f"({', '.join(map(describe, self.signature.parameters.values()))})"


def _constant(argument: Any, kind: type) -> Any:
    value = argument.tree.value if isinstance(argument, Expr) and isinstance(argument.tree, Lit) else argument
    if type(value) is not kind:
        raise FormulaError(
            f"This argument must be {'text in quotes' if kind is str else 'a whole number'}, written out."
        )
    return value


def string_literal(value: Expr) -> str | None:
    """The text of a string literal, or None for any other expression."""
    return value.tree.value if isinstance(value.tree, Lit) and isinstance(value.tree.value, str) else None


def _text(value: Any) -> Expr:
    argument = lit(value)
    return call("as_text", argument) if string_literal(argument) is None else argument


def _as_temporal(value: Expr) -> Expr:
    """Read a string literal as an ISO date or datetime. Any other expression is returned as it is."""
    if (text := string_literal(value)) is None:
        return value
    try:
        return lit((datetime.date if len(text) <= len("2026-01-31") else datetime.datetime).fromisoformat(text))
    except ValueError:
        raise FormulaError(f'"{text}" is not a date. Write one like "2026-01-31".') from None


def contains(text: Expr, part: Expr) -> Expr:
    return _text(text).str.contains(_text(part), literal=True)


def may_be_zero(value: Expr) -> bool:
    return not isinstance(value.tree, Lit) or value.tree.value == 0


def divide(function: str, x: Expr, y: Expr) -> Expr:
    """A quotient or a remainder, which is null where y is 0."""
    return call(function, x, call("null_if_zero", y) if may_be_zero(y) else y, wide=True)


def _as_int64(count: Expr) -> Expr:
    """Polars' counts and date parts have few bits, which arithmetic would soon overflow."""
    return count.cast(Int64)


def _date_part(name: str) -> Callable[[Expr], Expr]:
    return lambda date: _as_int64(call(f"dt.{name}", _as_temporal(date)))


def _add_duration(unit: str) -> Callable[[Expr, Expr], Expr]:
    return lambda date, n: _as_temporal(date) + duration(time_unit=None, **{unit: n})


def _add_months(months: int) -> Callable[[Expr, Expr], Expr]:
    return lambda date, n: call("dt.add_calendar", _as_temporal(date), n, months=months, days=0)


def _of_number(name: str) -> Callable[[Expr], Expr]:
    return lambda x: call(name, x)


def _partial_function(help: str, name: str) -> Function:
    """A function that is undefined for some numbers. It gives null there, since NaN would spoil every later total."""
    return Function(help, lambda x: call("null_unless_finite", call(name, x)), _UNDEFINED)


def _round(x: Expr, places: Any = 0) -> Expr:
    return call("round_as_written", x, decimals=_constant(places, int))


def _digest(name: str) -> Callable[[Expr], Expr]:
    return lambda x: call(name, _text(x))


def _trim_date(date: Expr, part: Expr) -> Expr:
    lengths = {"year": "1y", "month": "1mo", "day": "1d", "hour": "1h", "minute": "1m", "second": "1s"}
    if (name := _constant(part, str)) not in lengths:
        raise FormulaError(f'"{name}" is not a part of a date. Use {", ".join(lengths)}.')
    return _as_temporal(date).dt.truncate(lengths[name])


def _to_boolean(x: Expr) -> Expr:
    text = x.cast(String).str.to_lowercase()
    word = when(text.is_in(["true", "yes", "t", "y"])).then(True).when(text.is_in(["false", "no", "f", "n"]))
    return word.then(False).otherwise(text.cast(Float64, strict=False) != 0)


def _to_float(x: Expr, places: Any = None) -> Expr:
    return x.cast(Float64) if places is None else _round(x.cast(Float64), places)


def _to_money(x: Expr, places: Any = 2) -> Expr:
    """Round from a finer decimal, since a direct cast drops digits differently for floats, decimals and text."""
    scale = _constant(places, int)
    fine = x.cast(dtypes.Decimal(scale=max(scale, 18)))
    return fine.round(scale, mode="half_away_from_zero").cast(dtypes.Decimal(scale=scale))


def _random_int(low: Any = 0, high: Any = 2) -> Expr:
    draw = (call("row_index").hash(random.getrandbits(32)) // 2).cast(Int64)
    return call("add", draw % call("sub", high, low, wide=True), low, wide=True)


def _decode(text: Expr, how: Any = "base64") -> Expr:
    return _text(text).str.decode(_constant(how, str), strict=False).cast(String, strict=False)


def _encode(text: Expr, how: Any = "base64") -> Expr:
    return _text(text).str.encode(_constant(how, str))


_first_present = Function(
    "The first value that is not null.", lambda a, *more: call("coalesce", a, *more, or_text=True), handles_null=True
)
_piece = Function("n characters, where 0 is the first.", lambda text, start, n: _text(text).str.slice(start, n))
_power = Function(
    "x to the power y. Null if that is not a finite number.",
    lambda x, y: call("null_unless_finite", call("pow", x, y, wide=True)),
    _UNDEFINED,
)
_weekday = Function("Monday is 1 and Sunday is 7.", _date_part("weekday"))
_float = Function("A Float64. Text that is not a number is an error.", lambda x: _to_float(x))

GROUPS: dict[str, dict[str, Function]] = {
    "Logic": {
        "column": Function(
            'The column of that name, for a name that cannot be written in brackets: column("size]").',
            lambda name: named(_constant(name, str)),
        ),
        "equals": Function("a = b.", lambda a, b: a == b),
        "does_not_equal": Function("a != b.", lambda a, b: a != b),
        "not": Function("True for false, and false for true.", lambda x: ~x),
        "is_empty": Function("Whether it is null. Empty text is not.", lambda x: x.is_null(), handles_null=True),
        "is_not_empty": Function("Whether it is not null.", lambda x: x.is_not_null(), handles_null=True),
        "is_string": Function("Whether its type is text.", lambda x: call("is_text", x)),
        **dict.fromkeys(["coalesce", "ifnull", "nvl"], _first_present),
        "nullif": Function(
            "Null if the two are equal, and otherwise a.", lambda a, b: when(a == b).then(None).otherwise(a)
        ),
        "between": Function("Both ends are included.", lambda x, low, high: x.is_between(low, high)),
        "greatest": Function("The largest, skipping nulls.", lambda a, *more: max_horizontal(a, *more)),
        "least": Function("The smallest, skipping nulls.", lambda a, *more: min_horizontal(a, *more)),
    },
    "Text": {
        "concat": Function(
            "Joins them as text. One null makes it null.",
            lambda a, *more: call("concat_str", a, *more, separator="", ignore_nulls=False),
        ),
        "contains": Function("Whether the part is found, exactly as it is written.", contains),
        "count_match": Function(
            "How often the part is found, exactly as it is written.",
            lambda text, part: _as_int64(_text(text).str.count_matches(_text(part), literal=True)),
        ),
        "regex_match": Function(
            "Whether the regular expression is found.", lambda text, pattern: _text(text).str.contains(_text(pattern))
        ),
        "regex_count": Function(
            "How often the regular expression is found.",
            lambda text, pattern: _as_int64(_text(text).str.count_matches(_text(pattern))),
        ),
        "starts_with": Function(
            "Whether the text starts with start.", lambda text, start: _text(text).str.starts_with(_text(start))
        ),
        "ends_with": Function(
            "Whether the text ends with end.", lambda text, end: _text(text).str.ends_with(_text(end))
        ),
        "length": Function("The number of characters.", lambda text: _as_int64(_text(text).str.len_chars())),
        "uppercase": Function("IN CAPITALS.", lambda text: _text(text).str.to_uppercase()),
        "lowercase": Function("in small letters.", lambda text: _text(text).str.to_lowercase()),
        "titlecase": Function("A Capital For Each Word.", lambda text: _text(text).str.to_titlecase()),
        "left": Function("The first n characters.", lambda text, n: _text(text).str.head(n)),
        "right": Function("The last n characters.", lambda text, n: _text(text).str.tail(n)),
        **dict.fromkeys(["mid", "substring"], _piece),
        "find_position": Function(
            "Where the part starts, where 0 is the first character. Null if it is absent.",
            lambda text, part: call("str.position", _text(text), _text(part)),
        ),
        "replace": Function(
            "Replaces every occurrence of old with new.",
            lambda text, old, new: _text(text).str.replace_all(_text(old), _text(new), literal=True),
        ),
        "pad_left": Function(
            "Fills on the left to length n.", lambda text, n, fill=" ": _text(text).str.pad_start(n, _text(fill))
        ),
        "pad_right": Function(
            "Fills on the right to length n.", lambda text, n, fill=" ": _text(text).str.pad_end(n, _text(fill))
        ),
        "trim": Function("Without white space at either end.", lambda text: _text(text).str.strip_chars()),
        "left_trim": Function("Without white space at the start.", lambda text: _text(text).str.strip_chars_start()),
        "right_trim": Function("Without white space at the end.", lambda text: _text(text).str.strip_chars_end()),
        "reverse": Function("Backwards.", lambda text: _text(text).str.reverse()),
        "repeat": Function("n copies.", lambda text, n: call("str.repeat", _text(text), n)),
        "split": Function("A list of the pieces.", lambda text, separator: _text(text).str.split(_text(separator))),
        "string_similarity": Function(
            "From 0 to 1 by levenshtein, damerau_levenshtein, jaro, jaro_winkler, fuzzy, sorensen_dice or jaccard;"
            " or the distance by hamming or optimal_string_alignment.",
            lambda a, b, method="levenshtein": _text(a).str.similarity(_text(b), _constant(method, str)),
        ),
    },
    "Numbers": {
        "abs": Function("Without its sign.", _of_number("abs")),
        "sign": Function("-1, 0 or 1.", _of_number("sign")),
        "negation": Function("Minus x.", lambda x: call("neg", x, wide=True)),
        "negative": Function("-1.", lambda: lit(-1)),
        "round": Function("A half goes away from zero, as in a spreadsheet: 2.5 gives 3.", _round),
        "round_even": Function(
            "A half goes to the even digit: 2.5 gives 2.", lambda x, places=0: x.round(_constant(places, int))
        ),
        "ceil": Function("Rounded up.", _of_number("ceil")),
        "floor": Function("Rounded down.", _of_number("floor")),
        "sqrt": _partial_function("The square root. Null for a negative number.", "sqrt"),
        "exp": _partial_function("e to the power x. Null if that is too large.", "exp"),
        **dict.fromkeys(["power", "pow"], _power),
        "log": _partial_function("The natural logarithm. Null unless x is above 0.", "ln"),
        **{
            name: _partial_function(f"The logarithm to base {name[3:]}. Null unless x is above 0.", name)
            for name in ("log10", "log2")
        },
        "mod": Function(
            "x % y, which has the sign of y. Null if y is 0.", lambda x, y: divide("mod", x, y), DIVISION_BY_ZERO
        ),
        **{name: Function("With angles in radians.", _of_number(name)) for name in ("sin", "cos", "tan", "atan")},
        **{name: _partial_function("In radians. Null unless x is from -1 to 1.", name) for name in ("asin", "acos")},
        "tanh": Function("The hyperbolic tangent.", _of_number("tanh")),
        "random_int": Function("From low up to, but not including, high.", _random_int, is_volatile=True),
    },
    "Dates": {
        "now": Function("The local date and time.", lambda: lit(datetime.datetime.now()), is_volatile=True),
        "today": Function("The local date.", lambda: lit(datetime.date.today()), is_volatile=True),
        **{
            name: Function(f"The {name}, as a number.", _date_part(name))
            for name in ("year", "quarter", "month", "day", "hour", "minute", "second")
        },
        "week": Function("The ISO week.", _date_part("week")),
        **dict.fromkeys(["weekday", "dayofweek"], _weekday),
        "dayofyear": Function("1 for the first of January.", _date_part("ordinal_day")),
        **{
            f"add_{unit}": Function(f"n {unit} later.", _add_duration(unit))
            for unit in ("weeks", "days", "hours", "minutes", "seconds")
        },
        "add_months": Function("n months later, or the last day of that month.", _add_months(1)),
        "add_years": Function("n calendar years later.", _add_months(12)),
        "date_diff_days": Function(
            "a minus b, in whole days.", lambda a, b: (_as_temporal(a) - _as_temporal(b)).dt.total_days()
        ),
        "datetime_diff_seconds": Function(
            "a minus b, in whole seconds.", lambda a, b: (_as_temporal(a) - _as_temporal(b)).dt.total_seconds()
        ),
        "datetime_diff_nanoseconds": Function(
            "a minus b, in nanoseconds.", lambda a, b: (_as_temporal(a) - _as_temporal(b)).dt.total_nanoseconds()
        ),
        "date_trim": Function("Rounds down to the year, month, day, hour, minute or second.", _trim_date),
        "date_truncate": Function(
            'Rounds down to a length such as "1mo" or "15m".',
            lambda date, every: _as_temporal(date).dt.truncate(_constant(every, str)),
        ),
        "start_of_month": Function("The month's first day.", lambda date: _as_temporal(date).dt.month_start()),
        "end_of_month": Function("The month's last day.", lambda date: _as_temporal(date).dt.month_end()),
        "format_date": Function(
            'Text, by codes such as "%d/%m/%Y".',
            lambda date, format="%Y-%m-%d": _as_temporal(date).dt.to_string(_constant(format, str)),
        ),
        "convert_time_zone": Function(
            'The same instant in a zone such as "Europe/Amsterdam". A time with no zone counts as UTC.',
            lambda date, zone: _as_temporal(date).dt.convert_time_zone(_constant(zone, str)),
        ),
        "set_time_zone": Function(
            "The same clock time, now in that zone.",
            lambda date, zone: _as_temporal(date).dt.replace_time_zone(_constant(zone, str)),
        ),
    },
    "Types": {
        "to_date": Function(
            "Reads text as a date. Text that does not match is null, and is counted in a notice.",
            lambda text, format="%Y-%m-%d": call(
                "to_date_or_datetime", text, dtype=dtypes.Date, format=_constant(format, str)
            ),
            failure=_UNREADABLE,
        ),
        "to_datetime": Function(
            "Reads text as a date and time. Text that does not match is null, and is counted in a notice.",
            lambda text, format="%Y-%m-%d %H:%M:%S": call(
                "to_date_or_datetime", text, dtype=dtypes.Datetime(), format=_constant(format, str)
            ),
            failure=_UNREADABLE,
        ),
        "to_string": Function("Text.", lambda x: x.cast(String)),
        "to_integer": Function(
            "An Int64, truncated toward zero. Text that is not an integer is an error.", lambda x: x.cast(Int64)
        ),
        **dict.fromkeys(["to_float", "to_number"], _float),
        "to_decimal": Function("A Float64, rounded as by round. For money, use decimal.", _to_float),
        "decimal": Function("An exact decimal, for money. A half goes away from zero.", _to_money),
        "to_boolean": Function(
            "True for true, yes, t, y and numbers other than 0. False for false, no, f, n and 0."
            " Anything else is null, and is counted in a notice.",
            _to_boolean,
            _UNREADABLE,
        ),
    },
    "Encoding": {
        **{
            name: Function(f"The {name.upper()} digest, in hex.", _digest(name))
            for name in ("md5", "sha1", "sha256", "sha512")
        },
        "hash": Function("A 64-bit number, which may differ between releases.", lambda x: x.hash()),
        "encode": Function('As "base64" or "hex".', _encode),
        "decode": Function('From "base64" or "hex". Malformed text is null.', _decode, failure=_UNREADABLE),
        "base64_encode": Function("As base64.", lambda text: _encode(text)),
        "base64_decode": Function("From base64.", lambda text: _decode(text), failure=_UNREADABLE),
        "hex_encode": Function("As hex.", lambda text: _encode(text, "hex")),
        "hex_decode": Function("From hex.", lambda text: _decode(text, "hex"), failure=_UNREADABLE),
    },
}
FUNCTIONS = {name: function for group in GROUPS.values() for name, function in group.items()}
