"""Comparing, choosing, and nulls."""

import re
from functools import partial

from lite import dtypes
from lite.dtypes import Boolean, Float64, String
from lite.errors import SchemaError
from lite.plan.expressions import Typed
from lite.sql.casts import cast
from lite.sql.functions.rules import Rule, from_templates, given_as
from lite.sql.printing import readable
from lite.sql.terms import Result, Term, compared, unify, without_loss
from lite.sql.text import failure
from lite.sql.types import sql_type

_COMPARISONS = {
    "eq": "=",
    "ne": "<>",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq_missing": "IS NOT DISTINCT FROM",
    "ne_missing": "IS DISTINCT FROM",
}


def _compare(operator: str, left: Term, right: Term) -> Result:
    is_number = isinstance(right.constant, Typed) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", right.constant.text)
    if is_number and left.dtype == String and operator not in ("=", "<>"):
        raise SchemaError(f'Column "{left.name}" is text, in which 9 comes after 100. Give it a number type first.')
    (a, b), _ = compared(left, right)
    return f"({a} {operator} {b})", Boolean


def _connect(word: str, *terms: Term) -> Result:
    return f"({f' {word} '.join(given_as(term, Boolean, word) for term in terms)})", Boolean


def _is_in(term: Term, *choices: Term) -> Result:
    (value, *listed), _ = compared(term, *(choice for choice in choices if choice.dtype != dtypes.Null))
    # A long IN list would become a join, which does not keep the order of rows.
    return f"list_contains([{', '.join(listed)}], {value})", Boolean


def _coalesce(*terms: Term, or_text: bool = False) -> Result:
    operands, dtype = unify(*terms, action="combine", or_text=or_text)
    return f"coalesce({', '.join(operands)})", dtype


def _fill_if_fits(term: Term, value: Term) -> Result:
    """A frame's fill_null passes over the columns of other kinds."""
    return _coalesce(term, value) if dtypes.supertype(term.dtype, value.dtype) else (term.sql, term.dtype)


def _when(*terms: Term) -> Result:
    """Each value comes before its condition, and the last stands alone."""
    (*values, otherwise), dtype = unify(*terms[::2], action="choose between", or_text=True)
    tests = [given_as(term, Boolean, "A condition") for term in terms[1::2]]
    branches = (f"WHEN {test} THEN {value}" for test, value in zip(tests, values, strict=True))
    return f"CASE {' '.join(branches)} ELSE {otherwise} END", dtype


def _replace(term: Term, *rest: Term, strict: bool) -> Result:
    """`rest` is the old values, then the new ones, and then perhaps a default."""
    count = len(rest) // 2
    (value, *old), _ = compared(term, *rest[:count])
    # Polars reads the new values as a column of their own, in which whole numbers have 64 bits.
    given = [
        Term(each.as_type(dtypes.Int64), dtypes.Int64)
        if strict and each.constant and each.dtype == dtypes.Int32
        else each
        for each in rest[count : 2 * count]
    ]
    new, dtype = unify(*given, *(rest[2 * count :] if strict else [term]), action="choose between")
    unlisted = failure(f'Column "{term.name}" holds ', readable(term.sql, term.dtype), ", which has no replacement.")
    otherwise = new[count] if len(new) > count else f"CASE WHEN {value} IS NOT NULL THEN {unlisted} END"
    place = f"list_position([{', '.join(old)}], {value})"
    chosen = f"CASE WHEN {place} IS NULL THEN {otherwise} ELSE [{', '.join(new[:count])}][{place}] END"
    return f"CAST({chosen} AS {sql_type(dtype)})", dtype


def _extreme(function: str, *terms: Term) -> Result:
    operands, dtype = unify(*terms, action="compare")
    plain = f"{function}({', '.join(operands)})"
    if dtype not in dtypes.FLOATS or function == "least":
        return plain, dtype
    # SQL ranks NaN highest; Polars skips it while anything else is left.
    numbers = (f"CASE WHEN NOT isnan({operand}) THEN {operand} END" for operand in operands)
    return f"coalesce(greatest({', '.join(numbers)}), {plain})", dtype


def _clip(term: Term, lower: Term, upper: Term) -> Result:
    (value, low, high), dtype = unify(term, lower, upper, action="compare")
    is_nan = f"WHEN isnan({value}) THEN {value} " if dtype in dtypes.FLOATS else ""
    return f"CASE {is_nan}WHEN {value} < {low} THEN {low} WHEN {value} > {high} THEN {high} ELSE {value} END", dtype


def _fill_nan(term: Term, value: Term) -> Result:
    if term.dtype not in dtypes.FLOATS:
        return term.sql, term.dtype
    (number, other), dtype = unify(term, value, action="combine")
    return f"CASE WHEN isnan({number}) THEN {other} ELSE {number} END", dtype


RULES: dict[str, Rule] = {
    **{name: partial(_compare, operator) for name, operator in _COMPARISONS.items()},
    "and": partial(_connect, "AND"),
    "or": partial(_connect, "OR"),
    "is_null": lambda term: (f"({term.sql} IS NULL)", Boolean),
    "is_text": lambda term: (str(term.dtype == String).upper(), Boolean),
    "is_in": _is_in,
    "coalesce": _coalesce,
    "fill_if_fits": _fill_if_fits,
    "fill_as_is": lambda term, value: (
        f"coalesce({term.sql}, {cast(value.sql, value.dtype, term.dtype, 'strict', term.name)})",
        term.dtype,
    ),
    "fill_nan": _fill_nan,
    "nullif_null": lambda term, other: (f"CASE WHEN {other.sql} IS NOT NULL THEN {term.sql} END", term.dtype),
    # The first only gives its name.
    "named_after_first": lambda _, term: (term.sql, term.dtype),
    "widened": lambda term, dtype: (without_loss(term, dtype), dtype),
    "when": _when,
    "replace": _replace,
    "clip": _clip,
    "max_horizontal": partial(_extreme, "greatest"),
    "min_horizontal": partial(_extreme, "least"),
    "hash": lambda term, seed: (f"hash(xor(hash({term.sql}), hash({int(seed)}::HUGEINT)))", dtypes.UInt64),
    **from_templates(
        {
            "not": ("NOT {0}", (Boolean,), Boolean),
            "xor": ("{0} <> {1}", (Boolean, Boolean), Boolean),
            "is_nan": ("isnan({0})", (Float64,), Boolean),
            "is_finite": ("isfinite({0})", (Float64,), Boolean),
            "is_infinite": ("isinf({0})", (Float64,), Boolean),
        }
    ),
}
