"""Comparisons, conditionals and null handling."""

import re
from functools import partial, reduce

from lite import dtypes
from lite.dtypes import Boolean, Float64, String
from lite.errors import SchemaError
from lite.plan.expressions import Typed
from lite.sql.casts import cast
from lite.sql.functions.rules import Rule, from_templates, typed_argument
from lite.sql.printing import display_text
from lite.sql.terms import Result, Term, unify, unify_for_comparison, without_loss
from lite.sql.text import attempt, failure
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


def _as_category(term: Term, other: dtypes.DataType) -> Term:
    """Beside an Enum, text is ordered as its categories are, so it must be one of them."""
    if term.dtype != String or not isinstance(other, dtypes.Enum):
        return term
    return Term(cast(term.sql, String, other, "strict", term.name), other, term.name)


def _compare(operator: str, left: Term, right: Term) -> Result:
    is_number = isinstance(right.constant, Typed) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", right.constant.text)
    if is_number and left.dtype == String and operator not in ("=", "<>"):
        raise SchemaError(f'Column "{left.name}" is text, so 9 comes after 100. Convert it to a number first.')
    if operator in ("<", "<=", ">", ">="):
        left, right = _as_category(left, right.dtype), _as_category(right, left.dtype)
    (a, b), _ = unify_for_comparison(left, right)
    return f"({a} {operator} {b})", Boolean


def _are_integers(*terms: Term) -> bool:
    return all(term.dtype in dtypes.INTEGERS for term in terms)


def _bitwise(template: str, *terms: Term) -> Result:
    operands, dtype = unify(*terms, action="combine the bits of")
    return reduce(template.format, operands), dtype


def _not(term: Term, on_bits: bool = False) -> Result:
    if on_bits and _are_integers(term):
        return f"(~{term.sql})", term.dtype
    return f"(NOT {typed_argument(term, Boolean, 'not')})", Boolean


def _xor(*terms: Term, on_bits: bool = False) -> Result:
    if on_bits and _are_integers(*terms):
        return _bitwise("xor({}, {})", *terms)
    return f"({' <> '.join(typed_argument(term, Boolean, 'xor') for term in terms)})", Boolean


def _connect(word: str, *terms: Term, on_bits: bool = False) -> Result:
    if on_bits and _are_integers(*terms):
        return _bitwise("({} & {})" if word == "AND" else "({} | {})", *terms)
    return f"({f' {word} '.join(typed_argument(term, Boolean, word) for term in terms)})", Boolean


def _is_in(term: Term, *choices: Term) -> Result:
    given = [choice for choice in choices if choice.dtype != dtypes.Null]
    (value, *listed), dtype = unify_for_comparison(term, *given)
    # IN lets a source skip files. But a list of five becomes a join, which does not keep the order of rows, and a null
    # in the list would turn each miss into null.
    is_plain = all(choice.constant for choice in given) and not any("NULL" in each for each in listed)
    if is_plain and 0 < len(listed) < 5 and not dtypes.is_nested(dtype):
        return f"({value} IN ({', '.join(listed)}))", Boolean
    return f"list_contains([{', '.join(listed)}], {value})", Boolean


def _coalesce(*terms: Term, or_text: bool = False) -> Result:
    operands, dtype = unify(*terms, action="combine", or_text=or_text)
    return f"coalesce({', '.join(operands)})", dtype


def _fill_if_fits(term: Term, value: Term) -> Result:
    """Fills nulls only if the value suits the column's type, since a frame's fill_null skips other columns."""
    fits = dtypes.supertype(term.dtype, value.dtype) and not isinstance(term.dtype, dtypes.Enum)
    return _coalesce(term, value) if fits else (term.sql, term.dtype)


def _when(*terms: Term) -> Result:
    """The terms are pairs of a value and its condition, followed by the value for all other rows."""
    (*values, otherwise), dtype = unify(*terms[::2], action="choose between", or_text=True)
    tests = [typed_argument(term, Boolean, "A condition") for term in terms[1::2]]
    branches = (f"WHEN {test} THEN {value}" for test, value in zip(tests, values, strict=True))
    return f"CASE {' '.join(branches)} ELSE {otherwise} END", dtype


def _replace(term: Term, *rest: Term, strict: bool) -> Result:
    """`rest` is the old values, followed by the new values, and optionally a default."""
    count = len(rest) // 2
    (value, *old), _ = unify_for_comparison(term, *rest[:count])
    # Polars puts the new values in a separate column, where integers have 64 bits.
    given = [
        Term(each.as_type(dtypes.Int64), dtypes.Int64)
        if strict and each.constant and each.dtype == dtypes.Int32
        else each
        for each in rest[count : 2 * count]
    ]
    new, dtype = unify(*given, *(rest[2 * count :] if strict else [term]), action="choose between")
    unlisted = failure(
        f'Column "{term.name}" holds ', display_text(term.sql, term.dtype), ", which has no replacement."
    )
    otherwise = new[count] if len(new) > count else f"CASE WHEN {value} IS NOT NULL THEN {unlisted} END"
    position = f"list_position([{', '.join(old)}], {value})"
    chosen = f"CASE WHEN {position} IS NULL THEN {otherwise} ELSE [{', '.join(new[:count])}][{position}] END"
    return f"CAST({chosen} AS {sql_type(dtype)})", dtype


def _min_or_max(function: str, *terms: Term) -> Result:
    operands, dtype = unify(*terms, action="compare")
    plain = f"{function}({', '.join(operands)})"
    if dtype not in dtypes.FLOATS or function == "least":
        return plain, dtype
    # SQL treats NaN as the largest value. Polars skips it unless there is no other value.
    numbers = (f"CASE WHEN NOT isnan({operand}) THEN {operand} END" for operand in operands)
    return f"coalesce(greatest({', '.join(numbers)}), {plain})", dtype


def _clip(term: Term, lower: Term, upper: Term) -> Result:
    (value, low, high), dtype = unify(term, lower, upper, action="compare")
    is_float = dtype in dtypes.FLOATS
    is_nan, is_number = f"WHEN isnan({value}) THEN {value} " * is_float, f" AND NOT isnan({low})" * is_float
    return (
        f"CASE {is_nan}WHEN {value} < {low}{is_number} THEN {low} WHEN {value} > {high} THEN {high} ELSE {value} END",
        dtype,
    )


def _is_close(*terms: Term) -> Result:
    a, b, absolute, relative = (typed_argument(term, Float64, "is_close") for term in terms[:4])
    within = f"abs({a} - {b}) <= greatest({relative} * greatest(abs({a}), abs({b})), {absolute})"
    both_nan = f"WHEN isnan({a}) AND isnan({b}) THEN {terms[4].sql}"
    return f"CASE WHEN isfinite({a}) AND isfinite({b}) THEN {within} {both_nan} ELSE {a} = {b} END", Boolean


def _fill_nan(term: Term, value: Term) -> Result:
    if term.dtype not in dtypes.FLOATS:
        return term.sql, term.dtype
    (number, other), dtype = unify(term, value, action="combine")
    return f"CASE WHEN isnan({number}) THEN {other} ELSE {number} END", dtype


RULES: dict[str, Rule] = {
    **{name: partial(_compare, operator) for name, operator in _COMPARISONS.items()},
    "and": partial(_connect, "AND"),
    "or": partial(_connect, "OR"),
    "not": _not,
    "xor": _xor,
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
    # Returns the second argument. The first is there because a result is named after its leftmost operand.
    "named_after_first": lambda _, term: (term.sql, term.dtype),
    "widened": lambda term, dtype: (without_loss(term, dtype), dtype),
    "when": _when,
    "attempt": lambda term: (attempt(term.sql), dtypes.List(term.dtype)),
    "replace": _replace,
    "is_close": _is_close,
    "clip": _clip,
    "max_horizontal": partial(_min_or_max, "greatest"),
    "min_horizontal": partial(_min_or_max, "least"),
    "hash": lambda term, seed: (f"hash(xor(hash({term.sql}), hash({int(seed)}::HUGEINT)))", dtypes.UInt64),
    **from_templates(
        {
            "is_nan": ("isnan({0})", (Float64,), Boolean),
            "is_finite": ("isfinite({0})", (Float64,), Boolean),
            "is_infinite": ("isinf({0})", (Float64,), Boolean),
        }
    ),
}
