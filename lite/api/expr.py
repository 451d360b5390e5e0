"""Expressions, as Polars writes them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NoReturn

from lite.dtypes import TypeLike, as_dtype
from lite.errors import SettingsError
from lite.plan.expressions import Alias, Call, Cast, Col, Expression, Lit


class Expr:
    def __init__(self, tree: Expression) -> None:
        self.tree = tree

    def _call(self, function: str, *others: Any, **options: Any) -> Expr:
        return call(function, self, *others, **options)

    def __bool__(self) -> NoReturn:
        raise SettingsError("An expression is neither true nor false. Use & and | in place of `and` and `or`.")

    def __eq__(self, other: Any) -> Expr:  # type: ignore[override]
        return self._call("eq", other)

    def __ne__(self, other: Any) -> Expr:  # type: ignore[override]
        return self._call("ne", other)

    def __lt__(self, other: Any) -> Expr:
        return self._call("lt", other)

    def __le__(self, other: Any) -> Expr:
        return self._call("le", other)

    def __gt__(self, other: Any) -> Expr:
        return self._call("gt", other)

    def __ge__(self, other: Any) -> Expr:
        return self._call("ge", other)

    def __and__(self, other: Any) -> Expr:
        return self._call("and", other)

    def __or__(self, other: Any) -> Expr:
        return self._call("or", other)

    def __invert__(self) -> Expr:
        return self._call("not")

    def __neg__(self) -> Expr:
        return self._call("neg")

    def __add__(self, other: Any) -> Expr:
        return self._call("add", other)

    def __radd__(self, other: Any) -> Expr:
        return call("add", other, self)

    def __sub__(self, other: Any) -> Expr:
        return self._call("sub", other)

    def __rsub__(self, other: Any) -> Expr:
        return call("sub", other, self)

    def __mul__(self, other: Any) -> Expr:
        return self._call("mul", other)

    def __rmul__(self, other: Any) -> Expr:
        return call("mul", other, self)

    def __truediv__(self, other: Any) -> Expr:
        return self._call("truediv", other)

    def __rtruediv__(self, other: Any) -> Expr:
        return call("truediv", other, self)

    def alias(self, name: str) -> Expr:
        return Expr(Alias(self.tree, name))

    def cast(self, dtype: TypeLike, *, strict: bool = True, exact: bool = False) -> Expr:
        """With `exact`, which Polars lacks, a value that the cast would change is an error too."""
        return Expr(Cast(self.tree, as_dtype(dtype), "exact" if exact else "strict" if strict else "lenient"))

    def is_null(self) -> Expr:
        return self._call("is_null")

    def is_not_null(self) -> Expr:
        return ~self.is_null()

    def fill_null(self, value: Any) -> Expr:
        return self._call("coalesce", value)

    def is_in(self, values: Iterable[Any]) -> Expr:
        return self._call("is_in", *values)

    def is_between(self, lower: Any, upper: Any, closed: Literal["both", "left", "right", "none"] = "both") -> Expr:
        above = self._call("ge" if closed in ("both", "left") else "gt", to_expr(lower))
        return above & self._call("le" if closed in ("both", "right") else "lt", to_expr(upper))

    def sum(self, *, wide: bool = False) -> Expr:
        """With `wide`, which Polars lacks, 32-bit numbers add up in 64 bits."""
        return self._call("sum", wide=wide)

    def min(self) -> Expr:
        return self._call("min")

    def max(self) -> Expr:
        return self._call("max")

    def mean(self) -> Expr:
        return self._call("mean")

    def median(self) -> Expr:
        return self._call("median")

    def std(self) -> Expr:
        return self._call("std")

    def var(self) -> Expr:
        return self._call("var")

    def count(self) -> Expr:
        return self._call("count")

    def len(self) -> Expr:
        return self._call("len")

    def n_unique(self) -> Expr:
        return self._call("n_unique")

    def first(self) -> Expr:
        return self._call("first")

    def last(self) -> Expr:
        return self._call("last")

    @property
    def str(self) -> Strings:
        return Strings(self)


class Strings:
    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    def contains(self, pattern: str | Expr, *, literal: bool = False) -> Expr:
        return call("str.contains_literal" if literal else "str.contains", self._expr, pattern)

    def starts_with(self, prefix: str | Expr) -> Expr:
        return call("str.starts_with", self._expr, prefix)

    def ends_with(self, suffix: str | Expr) -> Expr:
        return call("str.ends_with", self._expr, suffix)

    def join(self, delimiter: str = "") -> Expr:
        return call("str.join", self._expr, delimiter=delimiter)


def col(name: str) -> Expr:
    return Expr(Col(name))


def lit(value: Any, dtype: TypeLike | None = None) -> Expr:
    constant = value if isinstance(value, Expr) else Expr(Lit(value))
    return constant if dtype is None else constant.cast(dtype)


def row_count() -> Expr:
    return call("len")


def call(function: str, *args: Any, **options: Any) -> Expr:
    return Expr(Call(function, tuple(lit(arg).tree for arg in args), options))


def to_expr(given: Any) -> Expr:
    """Where Polars expects a column, text is a column's name."""
    return col(given) if isinstance(given, str) else lit(given)


def to_trees(given: Iterable[Any], named: dict[str, Any] | None = None) -> tuple[Expression, ...]:
    flat = [
        item
        for each in given
        for item in (each if isinstance(each, Iterable) and not isinstance(each, str) else [each])
    ]
    aliased = [to_expr(value).alias(name) for name, value in (named or {}).items()]
    return tuple(to_expr(item).tree for item in flat + aliased)
