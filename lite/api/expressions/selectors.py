"""Columns by name or by type, as in polars.selectors."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable
from operator import and_, or_, xor
from typing import Any

from lite import dtypes
from lite.api.calls.recipes import recorded, unknown_name_error
from lite.api.expressions.expr import Expr, columns_of
from lite.api.expressions.operand import flattened
from lite.dtypes import DataType
from lite.plan import selection
from lite.plan.expressions import Columns


def _set_operator(name: str, keep: Callable[[bool, bool], bool]) -> Callable[[Any, Any], Any]:
    def method(self: Selector, other: Any) -> Expr:
        if not isinstance(other, Selector):
            return self._call(name, other)
        return Selector(
            selection.combined(self.tree.pick, other.tree.pick, keep), self.tree.by_type or other.tree.by_type
        )

    return method


class Selector(Expr):
    """Between two selectors, the operators are those of sets."""

    tree: Columns

    def __init__(self, pick: selection.Pick, by_type: bool = False) -> None:
        super().__init__(Columns(pick, by_type))

    __and__, __or__, __xor__ = _set_operator("and", and_), _set_operator("or", or_), _set_operator("xor", xor)
    __sub__ = _set_operator("sub", lambda first, second: first and not second)

    def __invert__(self) -> Any:
        return all() - self

    def exclude(self, *columns: Any) -> Any:
        dropped = columns_of(columns, strict=False)
        return self - Selector(dropped.pick, dropped.by_type)

    def as_expr(self) -> Expr:
        return Expr(self.tree)


def _public(function: Callable[..., Selector]) -> Callable[..., Selector]:
    return recorded(function, f"selectors.{function.__name__}")


def _of_type(name: str, test: Callable[[DataType], bool]) -> Callable[[], Selector]:
    return recorded(lambda: Selector(selection.where(lambda _, dtype: test(dtype)), by_type=True), f"selectors.{name}")


def _of_name(name: str, test: Callable[[str, str], object]) -> Callable[..., Selector]:
    def selector(*parts: str | Iterable[str]) -> Selector:
        return Selector(selection.where(lambda column, _: any(test(column, part) for part in flattened(parts))))

    return recorded(selector, f"selectors.{name}")


@_public
def all() -> Selector:
    return Selector(builtins.list)


@_public
def by_name(*names: str | Iterable[str], require_all: bool = True) -> Selector:
    return Selector(selection.by_names(flattened(names), require_all))


@_public
def by_dtype(*types: Any) -> Selector:
    return Selector(selection.by_types(flattened(types)), by_type=True)


@_public
def by_index(*indices: int | Iterable[int]) -> Selector:
    return Selector(selection.by_places(flattened(indices)))


@_public
def first() -> Selector:
    return by_index(0)


@_public
def last() -> Selector:
    return by_index(-1)


@_public
def exclude(*columns: Any) -> Any:
    return all().exclude(*columns)


starts_with, ends_with = _of_name("starts_with", str.startswith), _of_name("ends_with", str.endswith)
contains = _of_name("contains", str.__contains__)
matches = _of_name("matches", selection.matches)
numeric, temporal = _of_type("numeric", dtypes.is_numeric), _of_type("temporal", dtypes.is_temporal)
nested = _of_type("nested", dtypes.is_nested)
integer, float = _of_type("integer", dtypes.INTEGERS.__contains__), _of_type("float", dtypes.FLOATS.__contains__)
signed_integer = _of_type("signed_integer", dtypes.SIGNED.__contains__)
unsigned_integer = _of_type("unsigned_integer", dtypes.UNSIGNED.__contains__)
string = _of_type("string", lambda dtype: dtype == dtypes.String)
boolean = _of_type("boolean", lambda dtype: dtype == dtypes.Boolean)
binary = _of_type("binary", lambda dtype: dtype == dtypes.Binary)
date, time = _of_type("date", lambda dtype: dtype == dtypes.Date), _of_type("time", lambda dtype: dtype == dtypes.Time)
datetime = _of_type("datetime", lambda dtype: isinstance(dtype, dtypes.Datetime))
duration = _of_type("duration", lambda dtype: isinstance(dtype, dtypes.Duration))
decimal = _of_type("decimal", lambda dtype: isinstance(dtype, dtypes.Decimal))
list = _of_type("list", lambda dtype: isinstance(dtype, dtypes.List))
struct = _of_type("struct", lambda dtype: isinstance(dtype, dtypes.Struct))


def __getattr__(name: str) -> Any:
    raise unknown_name_error("selectors", name, [*globals()])
