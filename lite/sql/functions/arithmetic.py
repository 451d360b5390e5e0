"""Arithmetic operators. Formulas pass `wide`, so integers have 64 bits and a product of decimals keeps every digit."""

from functools import partial

from lite import dtypes
from lite.dtypes import Boolean, DataType, Decimal, Float64, Int64, String, is_temporal
from lite.sql import decimals
from lite.sql.functions.rules import Rule
from lite.sql.functions.temporal import temporal_arithmetic
from lite.sql.terms import Result, Term, unify, with_literal_types
from lite.sql.text import failure, string
from lite.sql.types import sql_type


def _operands(action: str, terms: tuple[Term, ...], wide: bool = False) -> tuple[list[str], DataType]:
    widened = []
    boolean_type = Int64 if wide else dtypes.Int32 if any(term.constant for term in terms) else dtypes.UInt8
    for term in terms:
        term.require(dtypes.is_numeric(term.dtype) or term.dtype == Boolean, action.capitalize(), "numbers")
        is_narrow = wide and term.dtype in dtypes.INTEGERS and term.dtype != dtypes.UInt64
        dtype = Int64 if is_narrow else boolean_type if term.dtype == Boolean else term.dtype
        widened.append(Term(term.as_type(dtype), dtype, term.name, term.constant))
    if all(term.dtype == Boolean for term in terms) and not wide:
        return [term.as_type(dtypes.UInt32) for term in terms], dtypes.UInt32
    operands, dtype = unify(*widened, action=action)
    if dtype == dtypes.Null:
        return [term.as_type(Float64) for term in terms], Float64
    if isinstance(dtype, Decimal):
        dtype = Decimal(scale=dtype.scale)
        return [f"CAST({operand} AS {sql_type(dtype)})" for operand in operands], dtype
    return operands, dtype


def _add_or_subtract(operator: str, action: str, left: Term, right: Term, wide: bool = False) -> Result:
    if operator == "+" and String in (left.dtype, right.dtype) and {left.dtype, right.dtype} <= {String, dtypes.Null}:
        return f"({left.as_type(String)} || {right.as_type(String)})", String
    if is_temporal(left.dtype) or is_temporal(right.dtype):
        return temporal_arithmetic(operator, left, right)
    (a, b), dtype = _operands(action, (left, right), wide)
    if isinstance(dtype, Decimal) and (narrow := decimals.add_or_subtract(operator, *with_literal_types(left, right))):
        return narrow, dtype
    return f"({a} {operator} {b})", dtype


def _unscaled_value(sql: str, scale: int) -> str:
    """Returns a decimal's unscaled integer: 1.25 at scale 2 is 125."""
    return f"CAST(replace(CAST(CAST({sql} AS DECIMAL(38, {scale})) AS VARCHAR), '.', '') AS HUGEINT)"


def _from_unscaled(sql: str, scale: int) -> str:
    return f"(CAST({sql} AS DECIMAL(38, 0)) * CAST('{10.0**-scale:.{scale}f}' AS DECIMAL(38, {scale})))"


def _multiply(left: Term, right: Term, wide: bool = False) -> Result:
    if is_temporal(left.dtype) or is_temporal(right.dtype):
        return temporal_arithmetic("*", left, right)
    (a, b), dtype = _operands("multiply", (left, right), wide)
    if not isinstance(dtype, Decimal):
        return f"({a} * {b})", dtype
    left, right = with_literal_types(left, right)
    return decimals.multiply(left, right, None if wide else dtype.scale)


def _nonzero(sql: str, dtype: DataType, name: str) -> str:
    if not isinstance(dtype, Decimal):
        return f"nullif({sql}, 0)"
    error = failure("A decimal cannot be divided by zero, and ", string(name), " contains a zero.")
    return f"CASE WHEN {sql} = 0 THEN {error} ELSE {sql} END"


def _null_if_zero(term: Term) -> Result:
    """Turns zero into null. Other types are returned unchanged, so that the division reports the type error."""
    can_be_zero = dtypes.is_numeric(term.dtype) or term.dtype == Boolean or isinstance(term.dtype, dtypes.Duration)
    return f"nullif({term.sql}, CAST(0 AS {sql_type(term.dtype)}))" if can_be_zero else term.sql, term.dtype


def _divide(left: Term, right: Term, wide: bool = False) -> Result:
    if is_temporal(left.dtype):
        return temporal_arithmetic("/", left, right)
    (a, b), dtype = _operands("divide", (left, right), wide)
    if isinstance(dtype, Decimal) and not wide:
        numerator = f"({_unscaled_value(a, dtype.scale)} * CAST('1{'0' * dtype.scale}' AS HUGEINT))"
        denominator = _unscaled_value(_nonzero(b, dtype, right.name), dtype.scale)
        quotient, twice_remainder = f"({numerator} // {denominator})", f"2 * abs({numerator} % {denominator})"
        rounds_away = f"{twice_remainder} + abs({quotient} % 2) > abs({denominator})"
        units = f"{quotient} + CASE WHEN {rounds_away} THEN sign({numerator}) * sign({denominator}) ELSE 0 END"
        return _from_unscaled(units, dtype.scale), dtype
    result = dtypes.float_for(dtype)
    return f"(CAST({a} AS {sql_type(result)}) / CAST({b} AS {sql_type(result)}))", result


def _floor_divide(wants_remainder: bool, left: Term, right: Term, wide: bool = False) -> Result:
    """Floor division or modulo. SQL truncates toward zero, but in Polars the remainder has the divisor's sign."""
    (a, b), dtype = _operands("divide", (left, right), wide)
    if dtype in dtypes.FLOATS:
        return f"({a} - {b} * floor({a} / {b}))" if wants_remainder else f"floor({a} / {b})", dtype
    b = _nonzero(b, dtype, right.name)
    overshoots = f"sign({a} % {b}) = -sign({b})"
    if wants_remainder:
        return f"CAST({a} % {b} + CASE WHEN {overshoots} THEN {b} ELSE 0 END AS {sql_type(dtype)})", dtype
    quotient = (
        f"{_unscaled_value(a, dtype.scale)} // {_unscaled_value(b, dtype.scale)}"
        if isinstance(dtype, Decimal)
        else f"{a} // {b}"
    )
    return f"CAST({quotient} - CAST({overshoots} AS UTINYINT) AS {sql_type(dtype)})", dtype


def _power(base: Term, exponent: Term, wide: bool = False) -> Result:
    _operands("raise to a power", (base, exponent))
    a, b = base.as_type(Float64), exponent.as_type(Float64)
    are_integers = base.dtype in dtypes.INTEGERS and exponent.dtype in dtypes.INTEGERS
    is_negative = getattr(exponent.constant, "value", 0) < 0 if are_integers else False
    dtype: DataType
    if not are_integers or (wide and is_negative):
        dtype = dtypes.float_for(base.dtype if base.dtype in dtypes.FLOATS else exponent.dtype)
        return f"CAST(pow({a}, {b}) AS {sql_type(dtype)})", dtype
    dtype = Int64 if wide else base.dtype
    # A float cannot represent every digit of a large power, so multiply integers instead.
    exact = (
        f"list_reduce(list_transform(range({exponent.sql}), lambda _: CAST({base.sql} AS HUGEINT)), lambda p, q: p * q)"
    )
    negative = failure("A whole number cannot be raised to the power ", f"CAST({exponent.sql} AS VARCHAR)", ".")
    too_large = failure("The power ", f"CAST(pow({a}, {b}) AS VARCHAR)", f" does not fit {dtype}.")
    cases = f"WHEN {b} < 0 AND {a} IS NOT NULL THEN {negative} WHEN abs(pow({a}, {b})) >= 2e19 THEN {too_large}"
    value = f"CASE {cases} WHEN abs(pow({a}, {b})) >= 9e15 THEN {exact} ELSE CAST(pow({a}, {b}) AS HUGEINT) END"
    return f"CAST({value} AS {sql_type(dtype)})", dtype


def _negate(term: Term, wide: bool = False) -> Result:
    if isinstance(term.dtype, dtypes.Duration | Decimal):
        return f"(-{term.sql})", term.dtype
    (operand,), dtype = _operands("negate", (term,), wide)
    term.require(dtype not in dtypes.UNSIGNED, "Negate", "a signed number")
    return f"(-{operand})", dtype


def _to_signed(term: Term) -> Result:
    wider = dict(zip(dtypes.UNSIGNED, (*dtypes.SIGNED[1:], Int64), strict=True))
    dtype = next((new for old, new in wider.items() if old == term.dtype), term.dtype)
    return term.as_type(dtype), dtype


def _sum_horizontal(*terms: Term) -> Result:
    operands, dtype = _operands("add", terms)
    return f"({' + '.join(f'coalesce({operand}, CAST(0 AS {sql_type(dtype)}))' for operand in operands)})", dtype


def _mean_horizontal(*terms: Term) -> Result:
    _, dtype = _operands("add", terms)
    numbers = [Term(term.as_type(Float64), Float64) for term in terms]
    count = " + ".join(f"CAST({term.sql} IS NOT NULL AS INTEGER)" for term in terms)
    dtype = dtypes.float_for(dtype)
    return f"CAST({_sum_horizontal(*numbers)[0]} / nullif({count}, 0) AS {sql_type(dtype)})", dtype


RULES: dict[str, Rule] = {
    "add": partial(_add_or_subtract, "+", "add"),
    "sub": partial(_add_or_subtract, "-", "subtract"),
    "mul": _multiply,
    "truediv": _divide,
    "floordiv": partial(_floor_divide, False),
    "mod": partial(_floor_divide, True),
    "null_if_zero": _null_if_zero,
    "pow": _power,
    "neg": _negate,
    "signed": _to_signed,
    "sum_horizontal": _sum_horizontal,
    "mean_horizontal": _mean_horizontal,
}
