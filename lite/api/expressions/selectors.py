"""Selectors choose columns by name, position or type, as those of `polars.selectors` do."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable, Mapping
from operator import and_, or_, xor
from typing import Any

from lite import dtypes
from lite.api.calls.recipes import recorded, unknown_name_error
from lite.api.expressions.base import flatten
from lite.api.expressions.expr import Expr, columns_of
from lite.dtypes import DataType
from lite.plan import selection
from lite.plan.expressions import Columns


def _set_operator(name: str, keep: Callable[[bool, bool], bool]) -> Any:
    def method(self: Selector, other: Any) -> Any:
        if not isinstance(other, Selector):
            return getattr(Expr(self.tree), f"__{name}__")(other)
        return Selector(
            selection.combined(self.tree.pick, other.tree.pick, keep), self.tree.by_type or other.tree.by_type
        )

    return method


class Selector(Expr):
    """An expression that selects columns. Between two selectors, `|`, `&`, `-`, `^` and `~` are set operations.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.numeric() - lite.selectors.first()).columns
    ['net_2025', 'net_2026']
    """

    tree: Columns

    def __init__(self, pick: selection.Pick, by_type: bool = False) -> None:
        super().__init__(Columns(pick, by_type))

    __and__, __or__, __xor__ = _set_operator("and", and_), _set_operator("or", or_), _set_operator("xor", xor)
    __sub__ = _set_operator("sub", lambda first, second: first and not second)

    def __invert__(self) -> Any:
        return all() - self

    def exclude(self, *columns: Any) -> Any:
        """Removes columns from the selection, by name, type or selector.

        >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
        >>> frame.select(lite.selectors.numeric().exclude("id")).columns
        ['net_2025', 'net_2026']
        """
        dropped = columns_of(columns, strict=False)
        return self - Selector(dropped.pick, dropped.by_type)

    def as_expr(self) -> Expr:
        """Converts the selector to a plain expression, so that operators work on values and not on sets of columns.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(~lite.selectors.boolean().as_expr()).rows()
        [(False, False), (False, True), (True, True)]
        """
        return Expr(self.tree)


def _public(function: Callable[..., Selector]) -> Callable[..., Selector]:
    return recorded(function, f"selectors.{function.__name__}")


def _of_type(test: Callable[[DataType], bool]) -> Selector:
    return Selector(selection.where(lambda _, dtype: test(dtype)), by_type=True)


def _of_name(test: Callable[[str, str], object], parts: Iterable[Any]) -> Selector:
    return Selector(selection.where(lambda column, _: any(test(column, part) for part in flatten(parts))))


@_public
def all() -> Selector:
    """Selects all columns.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.selectors.all()).columns
    ['price', 'units']
    """
    return Selector(builtins.list)


@_public
def by_name(*names: str | Iterable[str], require_all: bool = True) -> Selector:
    """Selects columns by name. A missing column is an error, unless `require_all=False`.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.by_name("city", "zip", require_all=False)).columns
    ['city']
    """
    return Selector(selection.by_names(flatten(names), require_all))


@_public
def by_dtype(*types: Any) -> Selector:
    """Selects the columns of the given types.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.by_dtype(lite.Int64, lite.String)).columns
    ['id', 'city']
    """
    return Selector(selection.by_types(flatten(types)), by_type=True)


@_public
def by_index(*indices: int | Iterable[int]) -> Selector:
    """Selects columns by position. A negative index counts from the end.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.by_index(0, -1)).columns
    ['id', 'city']
    """
    return Selector(selection.by_indices(flatten(indices)))


@_public
def first() -> Selector:
    """Selects the first column.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.selectors.first()).columns
    ['price']
    """
    return by_index(0)


@_public
def last() -> Selector:
    """Selects the last column.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.selectors.last()).columns
    ['units']
    """
    return by_index(-1)


@_public
def exclude(*columns: Any) -> Any:
    """Selects all columns except the given names, types or selectors.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.exclude(lite.Float64)).columns
    ['id', 'city']
    """
    return all().exclude(*columns)


@_public
def starts_with(*parts: str | Iterable[str]) -> Selector:
    """Selects the columns whose names start with any of the given strings.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.starts_with("net")).columns
    ['net_2025', 'net_2026']
    """
    return _of_name(str.startswith, parts)


@_public
def ends_with(*parts: str | Iterable[str]) -> Selector:
    """Selects the columns whose names end with any of the given strings.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.ends_with("2026")).columns
    ['net_2026']
    """
    return _of_name(str.endswith, parts)


@_public
def contains(*parts: str | Iterable[str]) -> Selector:
    """Selects the columns whose names contain any of the given strings.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.contains("i")).columns
    ['id', 'city']
    """
    return _of_name(str.__contains__, parts)


@_public
def matches(*parts: str | Iterable[str]) -> Selector:
    """Selects the columns whose names have a match for a regular expression.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.selectors.matches("[0-9]{4}")).columns
    ['net_2025', 'net_2026']
    """
    return _of_name(selection.matches, parts)


@_public
def numeric() -> Selector:
    """Selects the integer, float and decimal columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [1.5], "c": ["x"], "d": [True]})
    >>> frame.select(lite.selectors.numeric()).columns
    ['a', 'b']
    """
    return _of_type(dtypes.is_numeric)


@_public
def temporal() -> Selector:
    """Selects the date, time, datetime and duration columns.

    >>> frame = lite.DataFrame(schema={"a": lite.Date, "b": lite.String, "c": lite.Time})
    >>> frame.select(lite.selectors.temporal()).columns
    ['a', 'c']
    """
    return _of_type(dtypes.is_temporal)


@_public
def nested() -> Selector:
    """Selects the list, struct and map columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [[1]], "c": [{"x": 1}]})
    >>> frame.select(lite.selectors.nested()).columns
    ['b', 'c']
    """
    return _of_type(dtypes.is_nested)


@_public
def integer() -> Selector:
    """Selects the integer columns, both signed and unsigned.

    >>> frame = lite.DataFrame({"a": [1], "b": [1.5], "c": ["x"], "d": [True]})
    >>> frame.select(lite.selectors.integer()).columns
    ['a']
    """
    return _of_type(lambda dtype: dtype in dtypes.INTEGERS)


@_public
def signed_integer() -> Selector:
    """Selects the signed integer columns.

    >>> frame = lite.DataFrame(schema={"a": lite.Int8, "b": lite.UInt8})
    >>> frame.select(lite.selectors.signed_integer()).columns
    ['a']
    """
    return _of_type(lambda dtype: dtype in dtypes.SIGNED)


@_public
def unsigned_integer() -> Selector:
    """Selects the unsigned integer columns.

    >>> frame = lite.DataFrame(schema={"a": lite.Int8, "b": lite.UInt8})
    >>> frame.select(lite.selectors.unsigned_integer()).columns
    ['b']
    """
    return _of_type(lambda dtype: dtype in dtypes.UNSIGNED)


@_public
def float() -> Selector:
    """Selects the float columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [1.5], "c": ["x"], "d": [True]})
    >>> frame.select(lite.selectors.float()).columns
    ['b']
    """
    return _of_type(lambda dtype: dtype in dtypes.FLOATS)


@_public
def string() -> Selector:
    """Selects the text columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [1.5], "c": ["x"], "d": [True]})
    >>> frame.select(lite.selectors.string()).columns
    ['c']
    """
    return _of_type(lambda dtype: dtype == dtypes.String)


@_public
def boolean() -> Selector:
    """Selects the boolean columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [1.5], "c": ["x"], "d": [True]})
    >>> frame.select(lite.selectors.boolean()).columns
    ['d']
    """
    return _of_type(lambda dtype: dtype == dtypes.Boolean)


@_public
def binary() -> Selector:
    """Selects the binary columns.

    >>> frame = lite.DataFrame({"a": ["x"], "b": [b"x"]})
    >>> frame.select(lite.selectors.binary()).columns
    ['b']
    """
    return _of_type(lambda dtype: dtype == dtypes.Binary)


@_public
def date() -> Selector:
    """Selects the date columns. Datetime columns are not included.

    >>> frame = lite.DataFrame(schema={"a": lite.Date, "b": lite.Datetime("us")})
    >>> frame.select(lite.selectors.date()).columns
    ['a']
    """
    return _of_type(lambda dtype: dtype == dtypes.Date)


@_public
def time() -> Selector:
    """Selects the time-of-day columns.

    >>> frame = lite.DataFrame(schema={"a": lite.Date, "b": lite.Time})
    >>> frame.select(lite.selectors.time()).columns
    ['b']
    """
    return _of_type(lambda dtype: dtype == dtypes.Time)


@_public
def datetime() -> Selector:
    """Selects the datetime columns, whatever their unit and time zone.

    >>> frame = lite.DataFrame(schema={"a": lite.Date, "b": lite.Datetime("ms", "UTC")})
    >>> frame.select(lite.selectors.datetime()).columns
    ['b']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Datetime))


@_public
def duration() -> Selector:
    """Selects the duration columns, whatever their unit.

    >>> frame = lite.DataFrame(schema={"a": lite.Time, "b": lite.Duration("ms")})
    >>> frame.select(lite.selectors.duration()).columns
    ['b']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Duration))


@_public
def decimal() -> Selector:
    """Selects the decimal columns, whatever their precision and scale.

    >>> frame = lite.DataFrame(schema={"a": lite.Float64, "b": lite.Decimal(9, 2)})
    >>> frame.select(lite.selectors.decimal()).columns
    ['b']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Decimal))


@_public
def list() -> Selector:
    """Selects the list columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [[1]], "c": [{"x": 1}]})
    >>> frame.select(lite.selectors.list()).columns
    ['b']
    """
    return _of_type(lambda dtype: type(dtype) is dtypes.List)


@_public
def struct() -> Selector:
    """Selects the struct columns.

    >>> frame = lite.DataFrame({"a": [1], "b": [[1]], "c": [{"x": 1}]})
    >>> frame.select(lite.selectors.struct()).columns
    ['c']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Struct))


@_public
def array() -> Selector:
    """Selects the array columns.

    >>> frame = lite.DataFrame(schema={"a": lite.List(lite.Int8), "b": lite.Array(lite.Int8, 2)})
    >>> frame.select(lite.selectors.array()).columns
    ['b']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Array))


@_public
def enum() -> Selector:
    """Selects the Enum columns.

    >>> frame = lite.DataFrame(schema={"a": lite.String, "b": lite.Enum(["S", "L"])})
    >>> frame.select(lite.selectors.enum()).columns
    ['b']
    """
    return _of_type(lambda dtype: isinstance(dtype, dtypes.Enum))


def is_selector(obj: object) -> bool:
    """Tests whether this is a selector, and not some other expression.

    >>> lite.selectors.is_selector(lite.selectors.numeric()), lite.selectors.is_selector(lite.col("n"))
    (True, False)
    """
    return isinstance(obj, Selector)


def expand_selector(target: Any, selector: Expr, *, strict: bool = True) -> tuple[str, ...]:
    """Returns the names of the columns that a selector chooses from a frame or a schema.

    >>> lite.selectors.expand_selector(lite.DataFrame({"n": [1], "s": ["a"]}), lite.selectors.numeric())
    ('n',)
    """
    return tuple(columns_of([selector]).pick(target if isinstance(target, Mapping) else target.schema))


def __getattr__(name: str) -> Any:
    raise unknown_name_error("selectors", name, [*globals()])
