"""Operators and functions of numbers, as Polars code."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import Decimal, Float64, Int64
from lite.flow.polars.code import dtype_code
from lite.flow.polars.values import Site, Value


def operator(symbol: str, left: Value, right: Value) -> str:
    first = f"{left:literal}" if right.constant is None and not isinstance(left.known, str) else f"{left}"
    return f"{first} {symbol} {right:literal}"


def _operands(site: Site, left: Value, right: Value) -> list[Value]:
    """In the type of the result, or in one that Polars widens to it."""
    values = site.adapted(left, right)
    has_type = any(each.dtype == site.dtype and not each.constant for each in values)
    if isinstance(site.dtype, Decimal):
        has_type = any(getattr(each.dtype, "scale", None) == site.dtype.scale for each in values)
    first = next((each for each in values if not each.constant), values[0])

    def widened(each: Value) -> Value:
        is_kept = each.dtype in dtypes.INTEGERS or (isinstance(each.dtype, Decimal) and isinstance(site.dtype, Decimal))
        return each if is_kept and (has_type or each is not first) else site.cast(each, site.dtype)

    return list(map(widened, values))


def _arithmetic(symbol: str, site: Site, left: Value, right: Value, wide: bool = False) -> str:
    if not dtypes.is_numeric(site.dtype) or dtypes.is_temporal(left.dtype):
        return operator(symbol, left, right)
    a, b = _operands(site, left, right)
    if site.catches and site.dtype in dtypes.INTEGERS:
        # Polars wraps around where the engine fails, so the result is computed with more bits.
        exact = site.value(f"{a}.cast(pl.Int128) {symbol} {b:literal}", site.dtype, left)
        return site.checked(f"{exact}.cast({dtype_code(site.dtype)}, strict=False)", exact, "")
    return operator(symbol, a, b)


def _divide(site: Site, left: Value, right: Value, wide: bool = False) -> str:
    if isinstance(left.dtype, dtypes.Duration) and isinstance(right.dtype, dtypes.Duration):
        left, right = (site.value(f"{each}.dt.total_microseconds()", Int64, each) for each in (left, right))
    elif site.dtype not in dtypes.FLOATS:
        divisor = site.value(f"{right}.replace(0, None)", right.dtype, right) if wide else right
        return operator("/", left, divisor)
    left, right = (each if each.dtype in (Int64, site.dtype) else site.cast(each, site.dtype) for each in (left, right))
    return f"{'divide' if wide else 'true_divide'}({left}, {right:argument})"


def _floor_divide(symbol: str, site: Site, left: Value, right: Value, wide: bool = False) -> str:
    a, b = _operands(site, left, right)
    if site.dtype in dtypes.FLOATS:
        quotient = f"{'divide' if wide else 'true_divide'}({a}, {b:argument}).floor()"
        return quotient if symbol == "//" else f"{a} - {b:literal} * {quotient}"
    if isinstance(site.dtype, Decimal) and wide:
        b = site.value(f"pl.when({b} != 0).then({b})", b.dtype, b)
    return operator(symbol, a, b)


def _power(site: Site, base: Value, exponent: Value, wide: bool = False) -> str:
    exponent = site.cast(exponent, Float64) if isinstance(exponent.dtype, Decimal) else exponent
    power = f"{site.cast(base, site.dtype)}.pow({exponent:argument})"
    if not site.catches or site.dtype not in dtypes.INTEGERS:
        return power
    size = site.value(f"{site.cast(base, Float64)}.pow({exponent:argument})", Float64, base)
    return site.checked(f"pl.when({size}.abs() < 2.0**63, {exponent} >= 0).then({power})", size, "")


def _real(method: str, site: Site, value: Value) -> str:
    return f"{value if value.dtype == Int64 else site.cast(value, site.dtype)}.{method}"


def _in_own_type(method: str, site: Site, value: Value) -> str:
    """Polars gives a decimal result another precision."""
    if value.dtype in dtypes.INTEGERS and method != "sign()":
        return f"{value}"
    return f"{value}.{method}" + f".cast({dtype_code(site.dtype)})" * isinstance(site.dtype, Decimal)


def _round(site: Site, value: Value, decimals: int, to_even: bool) -> str:
    mode = "" if to_even else ", 'half_away_from_zero'"
    if decimals < 0:
        return f"round_left({value}, {-decimals}{mode}).cast({dtype_code(site.dtype)})"
    wider = site.cast(value, site.dtype) if isinstance(site.dtype, Decimal) else value
    return _in_own_type(f"round({decimals}{mode})", site, wider)


def _round_as_written(site: Site, value: Value, decimals: int) -> str:
    if value.dtype == Float64:
        return f"round_as_written({value}, {decimals})"
    if value.dtype == dtypes.Float32:
        return f"round_as_written({value}.cast(pl.String).cast(pl.Float64), {decimals}).cast(pl.Float32)"
    return _round(site, value, decimals, to_even=False)


def _horizontal(name: str, site: Site, *values: Value) -> str:
    return f"pl.{name}({', '.join(f'{site.cast(each, site.dtype)}' for each in values)})"


def _mean_horizontal(site: Site, *values: Value) -> str:
    counts = ", ".join(f"{each}.is_not_null()" for each in values)
    return f"divide({_horizontal('sum_horizontal', site, *values)}, pl.sum_horizontal({counts}))"


def _null_if_zero(site: Site, value: Value) -> str:
    return f"pl.when({value}.cast(pl.Float64) != 0).then({value})"


_REAL = {
    **{name: f"{name}()" for name in "exp cbrt sinh cosh tanh degrees radians sin cos tan log10 log1p sqrt".split()},  # noqa: SIM905
    **{name: f"arc{name[1:]}()" for name in ("asin", "acos", "atan")},
    "ln": "log()",
    "log2": "log(2)",
}
RULES: dict[str, str | Callable[..., Any]] = {
    "add": partial(_arithmetic, "+"),
    "sub": partial(_arithmetic, "-"),
    "mul": partial(_arithmetic, "*"),
    "truediv": _divide,
    "floordiv": partial(_floor_divide, "//"),
    "mod": partial(_floor_divide, "%"),
    "pow": _power,
    "neg": lambda site, value, wide=False: f"-{site.cast(value, site.dtype)}",
    "signed": lambda site, value: f"{site.cast(value, site.dtype)}",
    "null_if_zero": _null_if_zero,
    "sum_horizontal": partial(_horizontal, "sum_horizontal"),
    "mean_horizontal": _mean_horizontal,
    **{name: partial(_real, method) for name, method in _REAL.items()},
    "log": lambda site, value, base: _real(f"log({base!r})", site, value),
    "abs": "{0}.abs()",
    **{name: partial(_in_own_type, f"{name}()") for name in ("sign", "floor", "ceil")},
    "round": _round,
    "round_as_written": _round_as_written,
    "null_unless_finite": lambda site, value: f"if_finite({value})" if value.dtype in dtypes.FLOATS else f"{value}",
}
