"""Functions of one number. Outside a function's domain DuckDB fails, where Polars gives NaN or an infinity."""

import math
import sys
from functools import partial

from lite import dtypes
from lite.dtypes import Decimal, Duration, Float64
from lite.errors import SettingsError
from lite.sql.casts import round_decimal
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.terms import Result, Term
from lite.sql.types import sql_type

_NAN = "CAST('nan' AS DOUBLE)"
_LOG = "CASE WHEN {{0}} < 0 THEN {nan} WHEN {{0}} = 0 THEN CAST('-inf' AS DOUBLE) ELSE {}({{0}}) END"
_REAL = {
    **{name: f"{name}({{0}})" for name in ("exp", "cbrt", "atan", "sinh", "cosh", "tanh", "degrees", "radians")},
    **{name: f"CASE WHEN isinf({{0}}) THEN {_NAN} ELSE {name}({{0}}) END" for name in ("sin", "cos", "tan")},
    **{name: f"CASE WHEN abs({{0}}) > 1 THEN {_NAN} ELSE {name}({{0}}) END" for name in ("asin", "acos")},
    **{name: _LOG.format(name, nan=_NAN) for name in ("ln", "log2", "log10")},
    # A small number loses digits when 1 is added. Multiplying by the quotient corrects for that rounding.
    "log1p": f"CASE WHEN {{0}} < -1 THEN {_NAN} WHEN {{0}} = -1 THEN CAST('-inf' AS DOUBLE)"
    " WHEN 1 + {0} = 1 OR isinf({0}) THEN {0} ELSE ln(1 + {0}) * ({0} / (1 + {0} - 1)) END",
    "sqrt": f"CASE WHEN {{0}} < 0 THEN {_NAN} ELSE sqrt({{0}}) END",
}


def _real(name: str, term: Term) -> Result:
    dtype = dtypes.float_for(term.dtype)
    return f"CAST({_REAL[name].format(typed_argument(term, Float64, name))} AS {sql_type(dtype)})", dtype


def _log(term: Term, base: float) -> Result:
    if name := {2: "log2", 10: "log10", math.e: "ln"}.get(base):
        return _real(name, term)
    if base <= 0:
        raise SettingsError("A logarithm needs a base above 0.")
    natural, dtype = _real("ln", term)
    return f"CAST({natural} / CAST('{math.log(base)!r}' AS DOUBLE) AS {sql_type(dtype)})", dtype


def _number(term: Term, action: str) -> Term:
    term.require(dtypes.is_numeric(term.dtype), action, "numbers")
    dtype = Float64 if term.dtype == dtypes.Null else term.dtype
    return Term(term.as_type(dtype), dtype)


def _abs(term: Term) -> Result:
    term = term if isinstance(term.dtype, Duration) else _number(term, "abs")
    return f"abs({term.sql})", term.dtype


def _sign(term: Term) -> Result:
    term = _number(term, "sign")
    sign = f"CAST(sign({term.sql}) AS {sql_type(term.dtype)})"
    is_float = term.dtype in dtypes.FLOATS
    return f"CASE WHEN isnan({term.sql}) THEN {term.sql} ELSE {sign} END" if is_float else sign, term.dtype


def _with_extra_digit(dtype: dtypes.DataType) -> dtypes.DataType:
    """Adds a digit to a decimal's precision, because rounding up may need one."""
    return Decimal(min(dtype.precision + 1, dtypes.MAX_PRECISION), dtype.scale) if isinstance(dtype, Decimal) else dtype


def _round_to_integer(function: str, term: Term) -> Result:
    term = _number(term, function)
    dtype = _with_extra_digit(term.dtype)
    return term.sql if dtype in dtypes.INTEGERS else f"CAST({function}({term.sql}) AS {sql_type(dtype)})", dtype


def _shift_point(sql: str, decimals: int) -> tuple[str, str]:
    """Shifts the decimal point by `decimals` places. It also returns the SQL operation that shifts it back."""
    factor = f"CAST(1e{min(abs(decimals), sys.float_info.max_10_exp)} AS DOUBLE)"
    up, down = ("*", "/") if decimals >= 0 else ("/", "*")
    return f"({sql} {up} {factor})", f"{down} {factor}"


def _round(term: Term, decimals: int, to_even: bool) -> Result:
    term = _number(term, "round")
    dtype = _with_extra_digit(term.dtype)
    if dtype in dtypes.FLOATS:
        scaled, unscale = _shift_point(term.as_type(Float64), decimals)
        half = f"WHEN abs({scaled} - trunc({scaled})) = 0.5 THEN 2 * round({scaled} / 2) {unscale}" * to_even
        sql = f"CASE WHEN isinf({scaled}) THEN {term.sql} {half} ELSE round({scaled}) {unscale} END"
    elif decimals >= getattr(dtype, "scale", 0):
        return term.sql, term.dtype
    else:
        exact = term.as_type(Decimal(scale=getattr(dtype, "scale", 0)))
        sql = round_decimal(exact, decimals) if to_even else f"round({exact}, {decimals})"
    return f"CAST({sql} AS {sql_type(dtype)})", dtype


def _round_as_written(term: Term, decimals: int) -> Result:
    """Rounds as a spreadsheet does: halves go away from zero, and 1.005 is a half although its float is less."""
    if term.dtype not in dtypes.FLOATS:
        return _round(term, decimals, to_even=False)
    value = term.sql if term.dtype == Float64 else f"CAST(CAST({term.sql} AS VARCHAR) AS DOUBLE)"
    scaled, unscale = _shift_point(value, decimals)
    # The nudge offsets a float's error but is too small to change its 15th digit. Adding 0 turns -0.0 into 0.0.
    nudged = f"{scaled} * CAST('{1 + 2 * sys.float_info.epsilon!r}' AS DOUBLE)"
    cases = f"WHEN abs({scaled}) < 1e14 THEN round({nudged}) {unscale} + 0"
    cases += f" WHEN abs({scaled}) < {2**52} THEN round({scaled}) {unscale}"
    return f"CAST(CASE {cases} ELSE {value} END AS {sql_type(term.dtype)})", term.dtype


def _null_unless_finite(term: Term) -> Result:
    is_float = term.dtype in dtypes.FLOATS
    return f"CASE WHEN isfinite({term.sql}) THEN {term.sql} END" if is_float else term.sql, term.dtype


RULES: dict[str, Rule] = {
    **{name: partial(_real, name) for name in _REAL},
    "log": _log,
    "abs": _abs,
    "sign": _sign,
    "floor": partial(_round_to_integer, "floor"),
    "ceil": partial(_round_to_integer, "ceil"),
    "round": _round,
    "round_as_written": _round_as_written,
    "null_unless_finite": _null_unless_finite,
}
