"""Decimal arithmetic in 64 bits wherever the values allow it.

Every sum or product of decimals has 38 digits, which DuckDB holds in 128 bits. Those take several times as long to
cast or multiply, and fifty times as long to round.
"""

import re

from lite import dtypes
from lite.dtypes import Decimal
from lite.sql.casts import round_decimal
from lite.sql.terms import Result, Term
from lite.sql.types import sql_type

# The most digits that DuckDB holds in 64 bits, and the most for each factor of a product that fits in those.
_NARROW, _FACTOR = 18, 9
_WIDENED = re.compile(r"CAST\(/\* lite:digits (\d+) \*/ (.*) AS DECIMAL\(38, (\d+)\)\)", re.DOTALL)


def _before_widening(term: Term) -> Term:
    """A result of `add_or_subtract` in its narrow type, which saves a cast to 128 bits and one back."""
    found = _WIDENED.fullmatch(term.sql)
    return Term(found[2], Decimal(int(found[1]), int(found[3]))) if found else term


def _scale(term: Term) -> int:
    return term.dtype.scale if isinstance(term.dtype, Decimal) else 0


def _integer_digits(term: Term) -> int:
    if isinstance(term.dtype, Decimal):
        return term.dtype.precision - term.dtype.scale
    return len(str(dtypes.integer_range(term.dtype).stop)) if term.dtype in dtypes.INTEGERS else dtypes.MAX_PRECISION


def add_or_subtract(operator: str, left: Term, right: Term) -> str | None:
    """The result with 38 digits, or None unless the types prove that it fits in 64 bits."""
    terms = [_before_widening(left), _before_widening(right)]
    scale = max(map(_scale, terms))
    if (digits := 1 + max(map(_integer_digits, terms)) + scale) > _NARROW:
        return None
    a, b = (term.as_type(Decimal(digits, scale)) for term in terms)
    return f"CAST(/* lite:digits {digits} */ ({a} {operator} {b}) AS {sql_type(Decimal(scale=scale))})"


def multiply(left: Term, right: Term, places: int | None) -> Result:
    """The product, rounded half to even to `places`, or with all its digits."""
    scales = [_scale(left), _scale(right)]
    result = Decimal(scale=sum(scales) if places is None else places)
    is_exact = result.scale == sum(scales)
    wide = f"({left.as_type(Decimal(scale=scales[0]))} * {right.as_type(Decimal(scale=scales[1]))})"
    wide = wide if is_exact else f"CAST({round_decimal(wide, result.scale)} AS {sql_type(result)})"
    terms = [_before_widening(left), _before_widening(right)]
    if max(scales) >= _FACTOR or not all(dtypes.is_numeric(term.dtype) for term in terms):
        return wide, result
    narrow = f"({' * '.join(f'CAST({term.sql} AS {sql_type(Decimal(_FACTOR, _scale(term)))})' for term in terms)})"
    narrow = f"CAST({narrow if is_exact else _rounded(narrow, result.scale)} AS {sql_type(result)})"
    tests = [_fits_factor(term) for term in terms if _integer_digits(term) + _scale(term) > _FACTOR]
    # A null factor gives null on either side.
    return f"CASE WHEN {' AND '.join(tests)} THEN {narrow} ELSE {wide} END" if tests else narrow, result


def _fits_factor(term: Term) -> str:
    limit = 10 ** (_FACTOR - _scale(term)) - 1
    low, high = (
        f"CAST({end} AS {sql_type(term.dtype)})" for end in (0 if term.dtype in dtypes.UNSIGNED else -limit, limit)
    )
    return f"{term.sql} BETWEEN {low} AND {high}"


def _rounded(sql: str, places: int) -> str:
    """DuckDB rounds a half away from zero, which is wrong only where the digit before it is even."""
    half, two_steps = f"0.{'0' * places}5", f"0.{'0' * (places - 1)}2"
    return f"CASE WHEN abs({sql} % {two_steps}) = {half} THEN trunc({sql}, {places}) ELSE round({sql}, {places}) END"
