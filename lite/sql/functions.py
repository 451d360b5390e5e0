"""Row-wise functions. Where SQL and Polars disagree, these follow Polars."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from lite import dtypes
from lite.dtypes import Boolean, DataType, Decimal, Float32, Float64, String
from lite.errors import SchemaError
from lite.plan.expressions import Typed
from lite.sql.terms import Term, unify
from lite.sql.types import sql_type

Result: TypeAlias = tuple[str, DataType]


def _compare(operator: str, left: Term, right: Term) -> Result:
    is_number = isinstance(right.constant, Typed) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", right.constant.text)
    if is_number and left.dtype == String and operator not in ("=", "<>"):
        raise SchemaError(f'Column "{left.name}" is text, in which 9 comes after 100. Give it a number type first.')
    (a, b), _ = unify(left, right, action="compare")
    return f"({a} {operator} {b})", Boolean


def _logic(operator: str, left: Term, right: Term) -> Result:
    for term in (left, right):
        term.require(term.dtype == Boolean, operator, "true or false")
    return f"({left.as_type(Boolean)} {operator} {right.as_type(Boolean)})", Boolean


def _not(term: Term) -> Result:
    term.require(term.dtype == Boolean, "NOT", "true or false")
    return f"(NOT {term.as_type(Boolean)})", Boolean


def _numbers(action: str, *terms: Term) -> tuple[list[str], DataType]:
    for term in terms:
        term.require(dtypes.is_numeric(term.dtype), action.capitalize(), "numbers")
    operands, dtype = unify(*terms, action=action)
    return (operands, dtype) if dtype != dtypes.Null else ([term.as_type(Float64) for term in terms], Float64)


def _arithmetic(operator: str, action: str, left: Term, right: Term) -> Result:
    if operator == "+" and left.dtype == right.dtype == String:
        return f"({left.sql} || {right.sql})", String
    (a, b), dtype = _numbers(action, left, right)
    if isinstance(dtype, Decimal):
        dtype = Decimal(scale=dtype.scale)
        return f"CAST(CAST({a} AS {sql_type(dtype)}) {operator} {b} AS {sql_type(dtype)})", dtype
    return f"({a} {operator} {b})", dtype


def _divide(left: Term, right: Term) -> Result:
    (a, b), dtype = _numbers("divide", left, right)
    result = Float32 if dtype == Float32 else Float64
    return f"(CAST({a} AS {sql_type(result)}) / CAST({b} AS {sql_type(result)}))", result


def _negate(term: Term) -> Result:
    (operand,), dtype = _numbers("negate", term)
    term.require(dtype not in dtypes.UNSIGNED, "Negate", "a signed number")
    return f"(-{operand})", dtype


def _is_in(term: Term, *choices: Term) -> Result:
    (value, *listed), _ = unify(term, *(choice for choice in choices if choice.dtype != dtypes.Null), action="compare")
    # A long IN list would become a join, which does not keep the order of rows.
    return f"list_contains([{', '.join(listed)}], {value})", Boolean


def _coalesce(*terms: Term) -> Result:
    operands, dtype = unify(*terms, action="combine")
    return f"coalesce({', '.join(operands)})", dtype


def _text_test(function: str, term: Term, part: Term) -> Result:
    for operand in (term, part):
        operand.require(operand.dtype == String, "A search in text", "text")
    return f"{function}({term.as_type(String)}, {part.as_type(String)})", Boolean


FUNCTIONS: dict[str, Callable[..., Result]] = {
    **{
        name: partial(_compare, operator)
        for name, operator in {"eq": "=", "ne": "<>", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items()
    },
    "and": partial(_logic, "AND"),
    "or": partial(_logic, "OR"),
    "not": _not,
    "add": partial(_arithmetic, "+", "add"),
    "sub": partial(_arithmetic, "-", "subtract"),
    "mul": partial(_arithmetic, "*", "multiply"),
    "truediv": _divide,
    "neg": _negate,
    "is_null": lambda term: (f"({term.sql} IS NULL)", Boolean),
    "is_in": _is_in,
    "coalesce": _coalesce,
    "str.contains_literal": partial(_text_test, "contains"),
    "str.contains": partial(_text_test, "regexp_matches"),
    "str.starts_with": partial(_text_test, "starts_with"),
    "str.ends_with": partial(_text_test, "ends_with"),
}
