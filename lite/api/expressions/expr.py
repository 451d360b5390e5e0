"""The Expr class. Each method builds a tree from `lite.plan`, and `lite.sql` compiles that tree later."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NoReturn, TypeAlias

from lite import dtypes
from lite.api.expressions import statistics
from lite.api.expressions.base import ExprLike, SeriesLike, flatten, literal_tree, sort_keys, to_tree, to_trees
from lite.api.expressions.lists import ExprArrayNamespace, ExprListNamespace
from lite.api.expressions.names import ExprNameNamespace
from lite.api.expressions.strings import ExprStringNamespace
from lite.api.expressions.structs import ExprStructNamespace
from lite.api.expressions.temporal import ExprDateTimeNamespace, interval_text
from lite.dtypes import Int64, TypeLike, UInt32, as_dtype
from lite.errors import ArgumentTypeError, SettingsError, UnsupportedError
from lite.plan import selection
from lite.plan.expressions import (
    EXPLODE,
    FROM_PYTHON,
    Alias,
    Call,
    Cast,
    Col,
    Columns,
    Expression,
    Filtered,
    Over,
    Sorted,
    SortKey,
    output_name,
)
from lite.sql.scope import is_per_row

FillStrategy: TypeAlias = Literal["forward", "backward", "min", "max", "mean", "zero", "one"]
Closed: TypeAlias = Literal["right", "left", "both", "none"]

_UNSET: Any = object()
ROLLING_AGGREGATIONS = ("sum", "mean", "median", "min", "max", "std", "var", "count", "len", "n_unique", "quantile")


def _reflected(function: str, **options: Any) -> Callable[[Any, Any], Expr]:
    """Makes the operator that Python calls when the expression is on the right, as in `1 - col("a")`."""

    def method(self: Expr, other: Any) -> Expr:
        return Expr(Call(function, (literal_tree(other), self.tree), options))

    return method


class Expr(ExprLike):
    """A computation over columns, which a frame evaluates in `select`, `with_columns`, `filter` or `agg`.

    Start one with `col`, `lit` or `when`. A method with a Polars name means what it means in Polars, unless its
    docstring says otherwise.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.col("price") * lite.col("units")).to_series().to_list()
    [20, 15]
    """

    _prefix = "Expr"

    def __init__(self, tree: Expression) -> None:
        self.tree = tree

    def _with_tree(self, tree: Expression) -> Expr:
        """Lets a namespace make an Expr without importing this module."""
        return Expr(tree)

    def _call(self, function: str, *others: Any, **options: Any) -> Expr:
        """Applies a function of `lite.sql` to this expression. The others are its further operands."""
        return Expr(Call(function, (self.tree, *map(literal_tree, others)), options))

    def alias(self, name: str) -> Expr:
        """Gives the result a name.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").alias("count")).columns
        ['count']
        """
        return Expr(Alias(self.tree, name))

    def cast(self, dtype: TypeLike, *, strict: bool = True, exact: bool = False) -> Expr:
        """Converts the values to another type.

        A value that cannot be converted is an error, or becomes null with `strict=False`. With `exact=True`, which
        Polars does not have, it is also an error if the cast would change a value, such as 2.5 to 2.

        >>> frame = lite.DataFrame({"s": ["1", "two"]})
        >>> frame.select(lite.col("s").cast(lite.Int64, strict=False)).to_series().to_list()
        [1, None]
        """
        return Expr(Cast(self.tree, as_dtype(dtype), "exact" if exact else "strict" if strict else "lenient"))

    def pipe(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Calls `function(self, *args, **kwargs)`, so that your own function fits in a chain of methods.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").pipe(lambda expr, by: expr * by, by=10)).to_series().to_list()
        [10, 20, 30]
        """
        return function(self, *args, **kwargs)

    def map_elements(
        self, function: Callable[[Any], Any], return_dtype: TypeLike | None = None, *, skip_nulls: bool = True
    ) -> Expr:
        """Applies a Python function to each value.

        This computes the frame immediately and calls Python once per row, so it is slow.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").map_elements(bin, lite.String)).to_series().to_list()
        ['0b1', '0b10', '0b11']
        """

        def apply_function(values: Iterable[Any]) -> Any:
            return [None if value is None and skip_nulls else function(value) for value in values]

        return self._map_list(apply_function, return_dtype)

    def _map_list(self, function: Callable[[Any], Any], dtype: TypeLike | None) -> Expr:
        """Like `map_batches`, for a function from a list to a list, which is much quicker over many groups."""
        return Expr(Call(FROM_PYTHON, (self.tree,), {"function": function, "dtype": dtype, "takes_list": True}))

    def map_batches(
        self, function: Callable[[Any], Any], return_dtype: TypeLike | None = None, *, is_elementwise: bool = False
    ) -> Expr:
        """Applies a Python function to the whole column, as a Series. This computes the frame immediately.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").map_batches(lambda values: values - values.min())).to_series().to_list()
        [0, 1, 2]
        """
        return Expr(Call(FROM_PYTHON, (self.tree,), {"function": function, "dtype": return_dtype, "takes_list": False}))

    def to_physical(self) -> Expr:
        """Returns the number that stands for a date, a time or a category of an Enum.

        >>> frame = lite.DataFrame({"size": ["L", "S"]}).cast(lite.Enum(["S", "M", "L"]))
        >>> frame.select(lite.col("size").to_physical()).to_series().to_list()
        [2, 0]
        """
        return self._call("to_physical")

    def set_sorted(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        """Returns the same values. Polars takes it as a promise that they are sorted, which nothing here needs.

        >>> lite.DataFrame({"n": [1, 2]}).select(lite.col("n").set_sorted()).to_series().to_list()
        [1, 2]
        """
        return Expr(self.tree)

    def exclude(self, *columns: Any) -> Expr:
        """Removes columns, by name or type, from an expression that selects several.

        >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
        >>> frame.select(lite.all().exclude("a")).columns
        ['b']
        """
        kept, dropped = columns_of([self]), columns_of(columns, strict=False)
        pick = selection.combined(kept.pick, dropped.pick, lambda first, second: first and not second)
        return Expr(Columns(pick, kept.by_type or dropped.by_type))

    # Operators.

    def eq(self, other: Any) -> Expr:
        """Tests whether the values are equal, as `==` does. A null on either side gives null.

        >>> frame = lite.DataFrame({"a": [1, None, None], "b": [1, 2, None]})
        >>> frame.select(lite.col("a").eq(lite.col("b"))).to_series().to_list()
        [True, None, None]
        """
        return self._call("eq", other)

    def ne(self, other: Any) -> Expr:
        """Tests whether the values differ, as `!=` does. A null on either side gives null.

        >>> frame = lite.DataFrame({"a": [1, None, None], "b": [1, 2, None]})
        >>> frame.select(lite.col("a").ne(lite.col("b"))).to_series().to_list()
        [False, None, None]
        """
        return self._call("ne", other)

    def lt(self, other: Any) -> Expr:
        """Tests for less than, as `<` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").lt(2)).to_series().to_list()
        [True, False, False]
        """
        return self._call("lt", other)

    def le(self, other: Any) -> Expr:
        """Tests for less than or equal, as `<=` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").le(2)).to_series().to_list()
        [True, True, False]
        """
        return self._call("le", other)

    def gt(self, other: Any) -> Expr:
        """Tests for greater than, as `>` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").gt(2)).to_series().to_list()
        [False, False, True]
        """
        return self._call("gt", other)

    def ge(self, other: Any) -> Expr:
        """Tests for greater than or equal, as `>=` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").ge(2)).to_series().to_list()
        [False, True, True]
        """
        return self._call("ge", other)

    def eq_missing(self, other: Any) -> Expr:
        """Tests whether the values are equal, where null equals null. The result is never null.

        >>> frame = lite.DataFrame({"a": [1, None, None], "b": [1, 2, None]})
        >>> frame.select(lite.col("a").eq_missing(lite.col("b"))).to_series().to_list()
        [True, False, True]
        """
        return self._call("eq_missing", other)

    def ne_missing(self, other: Any) -> Expr:
        """Tests whether the values differ, where null equals null. The result is never null.

        >>> frame = lite.DataFrame({"a": [1, None, None], "b": [1, 2, None]})
        >>> frame.select(lite.col("a").ne_missing(lite.col("b"))).to_series().to_list()
        [False, True, False]
        """
        return self._call("ne_missing", other)

    def add(self, other: Any) -> Expr:
        """Adds numbers or durations, or concatenates text, as `+` does.

        >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
        >>> frame.select(lite.col("a").add(lite.col("b"))).to_series().to_list()
        [4, 4, 4]
        """
        return self._call("add", other)

    def sub(self, other: Any) -> Expr:
        """Subtracts, as `-` does. The difference between two dates is a duration.

        >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
        >>> frame.select(lite.col("a").sub(lite.col("b"))).to_series().to_list()
        [-2, 0, 2]
        """
        return self._call("sub", other)

    def mul(self, other: Any) -> Expr:
        """Multiplies, as `*` does.

        >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
        >>> frame.select(lite.col("a").mul(lite.col("b"))).to_series().to_list()
        [3, 4, 3]
        """
        return self._call("mul", other)

    def truediv(self, other: Any) -> Expr:
        """Divides, as `/` does. Dividing integers gives floats.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").truediv(2)).to_series().to_list()
        [0.5, 1.0, 1.5]
        """
        return self._call("truediv", other)

    def floordiv(self, other: Any) -> Expr:
        """Divides and rounds down, as `//` does.

        >>> frame = lite.DataFrame({"n": [7, -7]})
        >>> frame.select(lite.col("n").floordiv(2)).to_series().to_list()
        [3, -4]
        """
        return self._call("floordiv", other)

    def mod(self, other: Any) -> Expr:
        """Returns the remainder of a division, as `%` does. It has the sign of the divisor.

        >>> frame = lite.DataFrame({"n": [7, -7]})
        >>> frame.select(lite.col("n").mod(3)).to_series().to_list()
        [1, 2]
        """
        return self._call("mod", other)

    def pow(self, other: Any) -> Expr:
        """Raises to a power, as `**` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").pow(2)).to_series().to_list()
        [1, 4, 9]
        """
        return self._call("pow", other)

    def xor(self, other: Any) -> Expr:
        """Tests whether exactly one of two conditions is true, as `^` does. On integers, it works bit by bit.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").xor(lite.col("q"))).to_series().to_list()
        [False, True, False]
        """
        return self._call("xor", other, on_bits=True)

    def and_(self, *others: Any) -> Expr:
        """Tests whether this condition and all the others are true, as `&` does. On integers, it works bit by bit.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").and_(lite.col("q"))).to_series().to_list()
        [True, False, False]
        """
        return self._call("and", *others, on_bits=True)

    def or_(self, *others: Any) -> Expr:
        """Tests whether this condition or any of the others is true, as `|` does. On integers, it works bit by bit.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").or_(lite.col("q"))).to_series().to_list()
        [True, True, False]
        """
        return self._call("or", *others, on_bits=True)

    def not_(self) -> Expr:
        """Swaps true and false, as `~` does. On integers, it flips each bit.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").not_()).to_series().to_list()
        [False, False, True]
        """
        return self._call("not", on_bits=True)

    def neg(self) -> Expr:
        """Changes the sign, as unary `-` does.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").neg()).to_series().to_list()
        [-1, -2, -3]
        """
        return self._call("neg")

    def abs(self) -> Expr:
        """Returns the absolute value.

        >>> frame = lite.DataFrame({"n": [-2, 3]})
        >>> frame.select(lite.col("n").abs()).to_series().to_list()
        [2, 3]
        """
        return self._call("abs")

    __eq__, __ne__ = eq, ne  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = lt, le, gt, ge
    __add__, __sub__, __mul__, __truediv__ = add, sub, mul, truediv
    __floordiv__, __mod__, __pow__ = floordiv, mod, pow
    __and__, __or__, __xor__ = and_, or_, xor
    __invert__, __neg__, __abs__ = not_, neg, abs
    __radd__, __rsub__, __rmul__, __rtruediv__ = map(_reflected, ("add", "sub", "mul", "truediv"))
    __rfloordiv__, __rmod__, __rpow__ = map(_reflected, ("floordiv", "mod", "pow"))
    __rand__, __ror__, __rxor__ = (_reflected(name, on_bits=True) for name in ("and", "or", "xor"))

    def __bool__(self) -> NoReturn:
        raise SettingsError(
            "An expression is neither true nor false until it is computed. Use & and | in place of `and` and `or`."
        )

    # Nulls and other tests of a single value.

    def is_null(self) -> Expr:
        """Tests whether each value is null. NaN is not null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").is_null()).to_series().to_list()
        [False, True, False]
        """
        return self._call("is_null")

    def is_nan(self) -> Expr:
        """Tests whether each value is NaN. A null stays null.

        >>> frame = lite.DataFrame({"x": [1.5, float("nan"), None]})
        >>> frame.select(lite.col("x").is_nan()).to_series().to_list()
        [False, True, None]
        """
        return self._call("is_nan")

    def is_finite(self) -> Expr:
        """Tests whether each value is neither infinite nor NaN.

        >>> frame = lite.DataFrame({"x": [1.5, float("inf"), float("nan")]})
        >>> frame.select(lite.col("x").is_finite()).to_series().to_list()
        [True, False, False]
        """
        return self._call("is_finite")

    def is_infinite(self) -> Expr:
        """Tests whether each value is positive or negative infinity.

        >>> frame = lite.DataFrame({"x": [1.5, float("inf"), float("nan")]})
        >>> frame.select(lite.col("x").is_infinite()).to_series().to_list()
        [False, True, False]
        """
        return self._call("is_infinite")

    def is_not_null(self) -> Expr:
        """Tests whether each row has a value.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").is_not_null()).to_series().to_list()
        [True, False, True]
        """
        return ~self.is_null()

    def is_not_nan(self) -> Expr:
        """Tests whether each value is something other than NaN. A null stays null.

        >>> frame = lite.DataFrame({"x": [1.5, float("nan"), None]})
        >>> frame.select(lite.col("x").is_not_nan()).to_series().to_list()
        [True, False, None]
        """
        return ~self.is_nan()

    def fill_null(self, value: Any = None, strategy: FillStrategy | None = None, limit: int | None = None) -> Expr:
        """Replaces nulls, either with a value or by a strategy such as "forward" or "mean".

        `limit` is the maximum number of consecutive nulls that "forward" and "backward" fill.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").fill_null(0)).to_series().to_list()
        [1, 0, 3]
        >>> frame.select(lite.col("n").fill_null(strategy="max")).to_series().to_list()
        [1, 3, 3]
        """
        if (value is None) == (strategy is None):
            raise SettingsError("fill_null needs either a value or a strategy, but not both.")
        if strategy in ("forward", "backward"):
            return self._call("fill", forward=strategy == "forward", limit=limit)
        fills = {None: value, "zero": 0, "one": 1, "min": self.min(), "max": self.max(), "mean": self.mean()}
        return self._call("fill_as_is" if strategy == "mean" else "coalesce", fills[strategy])

    def forward_fill(self, limit: int | None = None) -> Expr:
        """Replaces each null with the last value before it, for at most `limit` consecutive rows.

        >>> frame = lite.DataFrame({"n": [1, None, None, 4]})
        >>> frame.select(lite.col("n").forward_fill(limit=1)).to_series().to_list()
        [1, 1, None, 4]
        """
        return self.fill_null(strategy="forward", limit=limit)

    def backward_fill(self, limit: int | None = None) -> Expr:
        """Replaces each null with the next value after it, for at most `limit` consecutive rows.

        >>> frame = lite.DataFrame({"n": [1, None, None, 4]})
        >>> frame.select(lite.col("n").backward_fill()).to_series().to_list()
        [1, 4, 4, 4]
        """
        return self.fill_null(strategy="backward", limit=limit)

    def fill_nan(self, value: Any) -> Expr:
        """Replaces NaN with a value. Nulls are left alone.

        >>> frame = lite.DataFrame({"x": [1.5, float("nan"), None]})
        >>> frame.select(lite.col("x").fill_nan(0)).to_series().to_list()
        [1.5, 0.0, None]
        """
        return self._call("fill_nan", value)

    def is_in(self, other: Iterable[Any] | str | Expr, *, nulls_equal: bool = False) -> Expr:
        """Tests whether each value is in `other`, which is a collection of values or a column of lists.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").is_in([1, 2])).to_series().to_list()
        [True, None, False]
        """
        if isinstance(other, Expr | str):
            found = self._call("named_after_first", Call("list.contains", (to_tree(other), self.tree)))
            return found if nulls_equal else found._call("nullif_null", self)
        values = list(other)
        if isinstance(other, SeriesLike) and len(values) == 1 and isinstance(values[0], list):
            values = list(values[0])  # It is the result of implode().
        listed = self._call("is_in", *values)
        return listed.fill_null(any(value is None for value in values)) if nulls_equal else listed

    def is_between(
        self, lower_bound: Any, upper_bound: Any, closed: Literal["both", "left", "right", "none"] = "both"
    ) -> Expr:
        """Tests whether each value lies between two bounds. `closed` says which bounds are included.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").is_between(1, 3, closed="left")).to_series().to_list()
        [True, True, False]
        """
        above = self._call("ge" if closed in ("both", "left") else "gt", to_tree(lower_bound))
        return above & self._call("le" if closed in ("both", "right") else "lt", to_tree(upper_bound))

    def is_close(self, other: Any, *, abs_tol: float = 0.0, rel_tol: float = 1e-9, nans_equal: bool = False) -> Expr:
        """Tests whether two numbers differ by no more than a tolerance, as Python's `math.isclose` does.

        >>> frame = lite.DataFrame({"x": [0.1 + 0.2, 0.31]})
        >>> frame.select(lite.col("x").is_close(0.3)).to_series().to_list()
        [True, False]
        """
        return self._call("is_close", to_tree(other), abs_tol, rel_tol, nans_equal)

    # Changing values, row by row.

    def replace(self, old: Any, new: Any = _UNSET) -> Expr:
        """Replaces the listed values and keeps all others. Pass a mapping, or the old values and the new ones.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").replace({2: 20})).to_series().to_list()
        [1, 20, 3]
        """
        return self._call("replace", *_replacement_operands(old, new), strict=False)

    def replace_strict(
        self, old: Any, new: Any = _UNSET, *, default: Any = _UNSET, return_dtype: TypeLike | None = None
    ) -> Expr:
        """Replaces every value, possibly with one of another type.

        A value that is not listed becomes `default`. It is an error if there is no default.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").replace_strict({1: "one"}, default="many")).to_series().to_list()
        ['one', 'many', 'many']
        """
        replaced = self._call(
            "replace", *_replacement_operands(old, new), *([] if default is _UNSET else [default]), strict=True
        )
        return replaced if return_dtype is None else replaced.cast(return_dtype)

    def clip(self, lower_bound: Any = None, upper_bound: Any = None) -> Expr:
        """Limits the values to a range. Either bound may be left out.

        >>> frame = lite.DataFrame({"n": [-5, 5, 50]})
        >>> frame.select(lite.col("n").clip(0, 10)).to_series().to_list()
        [0, 5, 10]
        """
        return self._call("clip", to_tree(lower_bound), to_tree(upper_bound))

    def cut(
        self,
        breaks: Sequence[float],
        *,
        labels: Sequence[str] | None = None,
        left_closed: bool = False,
        include_breaks: bool = False,
    ) -> Expr:
        """Puts each number in a bin, and returns the bin's label, as an Enum. `include_breaks` adds its upper end.

        >>> frame = lite.DataFrame({"age": [9, 40, 70]})
        >>> frame.select(lite.col("age").cut([17, 64], labels=["child", "adult", "senior"])).to_series().to_list()
        ['child', 'adult', 'senior']
        """
        return statistics.cut(self, breaks, labels, left_closed, include_breaks)

    def qcut(
        self,
        quantiles: Sequence[float] | int,
        *,
        labels: Sequence[str] | None = None,
        left_closed: bool = False,
        allow_duplicates: bool = False,
        include_breaks: bool = False,
    ) -> Expr:
        """Like `cut`, with breaks at these quantiles, or into this many bins of about equal size. The result is text.

        >>> frame = lite.DataFrame({"n": [1, 2, 3, 9]})
        >>> frame.select(lite.col("n").qcut(2)).to_series().to_list()
        ['(-inf, 2.5]', '(-inf, 2.5]', '(2.5, inf]', '(2.5, inf]']
        """
        options = {"left_closed": left_closed, "allow_duplicates": allow_duplicates, "include_breaks": include_breaks}
        return statistics.qcut(self, quantiles, labels, **options)

    def repeat_by(self, by: Any) -> Expr:
        """Makes a list in which each value is repeated `by` times.

        >>> lite.DataFrame({"s": ["a"], "n": [2]}).select(lite.col("s").repeat_by("n")).to_series().to_list()
        [['a', 'a']]
        """
        return self._call("repeat_by", to_tree(by))

    def round(self, decimals: int = 0, mode: Literal["half_to_even", "half_away_from_zero"] = "half_to_even") -> Expr:
        """Rounds to a number of decimal places. By default, a half goes to the even neighbour.

        >>> frame = lite.DataFrame({"x": [1.5, 2.5]})
        >>> frame.select(lite.col("x").round()).to_series().to_list()
        [2.0, 2.0]
        >>> frame.select(lite.col("x").round(mode="half_away_from_zero")).to_series().to_list()
        [2.0, 3.0]
        """
        return self._call("round", decimals=int(decimals), to_even=mode == "half_to_even")

    def floor(self) -> Expr:
        """Rounds down to a whole number.

        >>> frame = lite.DataFrame({"x": [1.7, -1.2]})
        >>> frame.select(lite.col("x").floor()).to_series().to_list()
        [1.0, -2.0]
        """
        return self._call("floor")

    def ceil(self) -> Expr:
        """Rounds up to a whole number.

        >>> frame = lite.DataFrame({"x": [1.2, -1.7]})
        >>> frame.select(lite.col("x").ceil()).to_series().to_list()
        [2.0, -1.0]
        """
        return self._call("ceil")

    def sign(self) -> Expr:
        """Returns -1 for a negative number, 0 for zero and 1 for a positive number.

        >>> frame = lite.DataFrame({"n": [-8, 0, 5]})
        >>> frame.select(lite.col("n").sign()).to_series().to_list()
        [-1, 0, 1]
        """
        return self._call("sign")

    def sqrt(self) -> Expr:
        """Returns the square root. That of a negative number is NaN.

        >>> frame = lite.DataFrame({"n": [9, -1]})
        >>> frame.select(lite.col("n").sqrt()).to_series().to_list()
        [3.0, nan]
        """
        return self._call("sqrt")

    def cbrt(self) -> Expr:
        """Returns the cube root.

        >>> frame = lite.DataFrame({"n": [8, -27]})
        >>> frame.select(lite.col("n").cbrt().round(3)).to_series().to_list()
        [2.0, -3.0]
        """
        return self._call("cbrt")

    def exp(self) -> Expr:
        """Raises e to the power of each value.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").exp().round(3)).to_series().to_list()
        [1.0, 2.718]
        """
        return self._call("exp")

    def log10(self) -> Expr:
        """Returns the logarithm to base 10.

        >>> frame = lite.DataFrame({"n": [1, 100]})
        >>> frame.select(lite.col("n").log10()).to_series().to_list()
        [0.0, 2.0]
        """
        return self._call("log10")

    def log1p(self) -> Expr:
        """Returns the natural logarithm of 1 plus the value, without losing precision near zero.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").log1p().round(3)).to_series().to_list()
        [0.0, 0.693]
        """
        return self._call("log1p")

    def degrees(self) -> Expr:
        """Converts radians to degrees.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").degrees().round(1)).to_series().to_list()
        [0.0, 57.3]
        """
        return self._call("degrees")

    def radians(self) -> Expr:
        """Converts degrees to radians.

        >>> frame = lite.DataFrame({"angle": [90, 180]})
        >>> frame.select(lite.col("angle").radians().round(3)).to_series().to_list()
        [1.571, 3.142]
        """
        return self._call("radians")

    def sin(self) -> Expr:
        """Returns the sine of an angle in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").sin().round(3)).to_series().to_list()
        [0.0, 0.841]
        """
        return self._call("sin")

    def cos(self) -> Expr:
        """Returns the cosine of an angle in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").cos().round(3)).to_series().to_list()
        [1.0, 0.54]
        """
        return self._call("cos")

    def tan(self) -> Expr:
        """Returns the tangent of an angle in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").tan().round(3)).to_series().to_list()
        [0.0, 1.557]
        """
        return self._call("tan")

    def sinh(self) -> Expr:
        """Returns the hyperbolic sine.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").sinh().round(3)).to_series().to_list()
        [0.0, 1.175]
        """
        return self._call("sinh")

    def cosh(self) -> Expr:
        """Returns the hyperbolic cosine.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").cosh().round(3)).to_series().to_list()
        [1.0, 1.543]
        """
        return self._call("cosh")

    def tanh(self) -> Expr:
        """Returns the hyperbolic tangent.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").tanh().round(3)).to_series().to_list()
        [0.0, 0.762]
        """
        return self._call("tanh")

    def arcsin(self) -> Expr:
        """Returns the inverse sine, in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").arcsin().round(3)).to_series().to_list()
        [0.0, 1.571]
        """
        return self._call("asin")

    def arccos(self) -> Expr:
        """Returns the inverse cosine, in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").arccos().round(3)).to_series().to_list()
        [1.571, 0.0]
        """
        return self._call("acos")

    def arctan(self) -> Expr:
        """Returns the inverse tangent, in radians.

        >>> frame = lite.DataFrame({"x": [0.0, 1.0]})
        >>> frame.select(lite.col("x").arctan().round(3)).to_series().to_list()
        [0.0, 0.785]
        """
        return self._call("atan")

    def log(self, base: float = math.e) -> Expr:
        """Returns the logarithm to a base. The default is the natural logarithm.

        >>> frame = lite.DataFrame({"n": [1, 8]})
        >>> frame.select(lite.col("n").log(2)).to_series().to_list()
        [0.0, 3.0]
        """
        return self._call("log", base=base)

    def entries(self) -> Expr:
        """Converts a map to a list of structs, each with a `key` and a `value`. Polars does not have this.

        >>> frame = lite.sql("SELECT MAP {'a': 1} AS counts")
        >>> frame.select(lite.col("counts").entries()).rows()
        [([{'key': 'a', 'value': 1}],)]
        """
        return self._call("entries")

    def hash(self, seed: int = 0) -> Expr:
        """Hashes each value to a UInt64. The hash is the same in the browser and on CPython, but differs from Polars'.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").hash().n_unique()).item()
        3
        """
        return self._call("hash", seed=seed)

    # Aggregations: many rows give one value.

    def sum(self, *, wide: bool = False) -> Expr:
        """Adds up the values. The sum of no values is 0.

        With `wide=True`, which Polars does not have, 32-bit numbers are added up in 64 bits.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").sum()).item()
        4
        """
        return self._call("sum", wide=wide)

    def min(self) -> Expr:
        """Returns the smallest value.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").min()).item()
        1
        """
        return self._call("min")

    def max(self) -> Expr:
        """Returns the largest value. NaN is skipped unless there is no other value.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").max()).item()
        4
        """
        return self._call("max")

    def mean(self) -> Expr:
        """Returns the average of the values that are not null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").mean()).item()
        2.0
        """
        return self._call("mean")

    def median(self) -> Expr:
        """Returns the middle value, or the average of the two middle values.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").median()).item()
        2.5
        """
        return self._call("median")

    def product(self) -> Expr:
        """Multiplies the values together.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").product()).item()
        24
        """
        return self._call("product")

    def count(self) -> Expr:
        """Counts the values that are not null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").count()).item()
        2
        """
        return self._call("count")

    def len(self) -> Expr:
        """Counts the rows, including those with a null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").len()).item()
        3
        """
        return self._call("len")

    def n_unique(self) -> Expr:
        """Counts the distinct values. Null counts as one of them.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").n_unique()).item()
        3
        """
        return self._call("n_unique")

    def approx_n_unique(self) -> Expr:
        """Counts the distinct values. The count is exact, where Polars estimates it.

        >>> lite.DataFrame({"s": ["a", "b", "a"]}).select(lite.col("s").approx_n_unique()).item()
        2
        """
        return self.n_unique()

    def any(self) -> Expr:
        """Tests whether at least one value is true. Nulls are ignored.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").any()).item()
        True
        """
        return self._call("any")

    def all(self) -> Expr:
        """Tests whether every value is true. Nulls are ignored.

        >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
        >>> frame.select(lite.col("p").all()).item()
        False
        """
        return self._call("all")

    def implode(self) -> Expr:
        """Collects the values into one list.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").implode()).rows()
        [([1, 2, 3],)]
        """
        return self._call("implode")

    def first(self, *, ignore_nulls: bool = False) -> Expr:
        """Returns the first value, or with `ignore_nulls=True` the first that is not null.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").first()).item()
        3
        """
        return (self.drop_nulls() if ignore_nulls else self)._call("first")

    def last(self, *, ignore_nulls: bool = False) -> Expr:
        """Returns the last value, or with `ignore_nulls=True` the last that is not null.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").last()).item()
        2
        """
        return (self.drop_nulls() if ignore_nulls else self)._call("last")

    def max_by(self, by: Any) -> Expr:
        """Returns the value from the first row in which `by` is largest.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").max_by("units")).item()
        2
        """
        key = Expr(to_tree(by))
        return self.filter(key == key.max()).first()

    def min_by(self, by: Any) -> Expr:
        """Returns the value from the first row in which `by` is smallest.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").min_by("units")).item()
        5
        """
        key = Expr(to_tree(by))
        return self.filter(key == key.min()).first()

    def dot(self, other: Any) -> Expr:
        """Multiplies two columns row by row, and adds up the products.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").dot("units")).item()
        35
        """
        return self._call("mul", to_tree(other)).sum()

    def std(self, ddof: int = 1) -> Expr:
        """Returns the standard deviation: of a sample by default, or of a population with `ddof=0`.

        >>> frame = lite.DataFrame({"n": [2, 4, 6]})
        >>> frame.select(lite.col("n").std()).item()
        2.0
        """
        return self._call("std", ddof=ddof)

    def var(self, ddof: int = 1) -> Expr:
        """Returns the variance: of a sample by default, or of a population with `ddof=0`.

        >>> frame = lite.DataFrame({"n": [2, 4, 6]})
        >>> frame.select(lite.col("n").var()).item()
        4.0
        """
        return self._call("var", ddof=ddof)

    def quantile(self, quantile: float, interpolation: str = "nearest") -> Expr:
        """Returns the value at a quantile between 0 and 1.

        `interpolation` is "nearest", "lower", "higher", "midpoint" or "linear".

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").quantile(0.25, "linear")).item()
        1.75
        """
        return self._call("quantile", quantile=quantile, interpolation=interpolation)

    def skew(self, *, bias: bool = True) -> Expr:
        """Returns the skewness. `bias=False` corrects it for a sample.

        >>> lite.DataFrame({"n": [1, 2, 9]}).select(lite.col("n").skew().round(2)).item()
        0.67
        """
        return statistics.skew(self, bias)

    def kurtosis(self, *, fisher: bool = True, bias: bool = True) -> Expr:
        """Returns the kurtosis, less 3 if `fisher`. `bias=False` corrects it for a sample.

        >>> lite.DataFrame({"n": [1, 2, 9]}).select(lite.col("n").kurtosis().round(2)).item()
        -1.5
        """
        return statistics.kurtosis(self, fisher, bias)

    def entropy(self, base: float = math.e, *, normalize: bool = True) -> Expr:
        """Returns the entropy of probabilities. With `normalize`, the values are first divided by their sum.

        >>> lite.DataFrame({"n": [5, 5]}).select(lite.col("n").entropy(2)).item()
        1.0
        """
        return statistics.entropy(self, base, normalize)

    def null_count(self) -> Expr:
        """Counts the nulls.

        >>> frame = lite.DataFrame({"n": [1, None, None, 4]})
        >>> frame.select(lite.col("n").null_count()).item()
        2
        """
        return self.is_null().sum()

    def has_nulls(self) -> Expr:
        """Tests whether any value is null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").has_nulls()).item()
        True
        """
        return self.is_null().any()

    def arg_max(self) -> Expr:
        """Returns the index of the first row with the largest value, counting from 0.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").arg_max()).item()
        2
        """
        return self._call("row_index").filter(self == self.max()).first().cast(UInt32)

    def arg_min(self) -> Expr:
        """Returns the index of the first row with the smallest value, counting from 0.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").arg_min()).item()
        1
        """
        return self._call("row_index").filter(self == self.min()).first().cast(UInt32)

    def get(self, index: int) -> Expr:
        """Returns the value at a row index. A negative index counts from the end.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").get(2)).item()
        4
        """
        return self.implode().list.get(index)

    # Windows: each row gets a value that depends on other rows.

    def over(
        self,
        *keys: Any,
        partition_by: Any = None,
        order_by: Any = None,
        descending: bool | Sequence[bool] = False,
        nulls_last: bool = False,
        mapping_strategy: Literal["group_to_rows", "join", "explode"] = "group_to_rows",
    ) -> Expr:
        """Computes the expression within each group, and gives each row the result for its group.

        `order_by` sets the order of the rows within a group. Unlike in Polars, each of its keys may have its own
        direction. With the `mapping_strategy` "join", each row gets its group's values as a list. With "explode", the
        groups' values follow one another.

        >>> frame = lite.DataFrame({"team": ["a", "b", "a"], "points": [1, 5, 2]})
        >>> frame.select(lite.col("points").sum().over("team")).to_series().to_list()
        [3, 5, 3]
        """
        order = () if order_by is None else sort_keys([order_by], descending, nulls_last)
        partition = to_trees(each for each in (*keys, partition_by) if each is not None)
        if mapping_strategy == "explode":
            return Expr(Over(self.tree, partition, order, by_group=True)).implode()._call(EXPLODE)
        is_listed = mapping_strategy == "join" and is_per_row(self.tree)
        return Expr(Over((self.implode() if is_listed else self).tree, partition, order))

    def cum_sum(self, *, reverse: bool = False) -> Expr:
        """Returns the running total. A null row stays null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").cum_sum()).to_series().to_list()
        [1, None, 4]
        """
        return self._call("cum_sum", reverse=reverse)

    def cum_count(self, *, reverse: bool = False) -> Expr:
        """Returns the running count of the values that are not null.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").cum_count()).to_series().to_list()
        [1, 1, 2]
        """
        return self._call("cum_count", reverse=reverse)

    def cum_min(self, *, reverse: bool = False) -> Expr:
        """Returns the smallest value so far.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").cum_min()).to_series().to_list()
        [3, 1, 1, 1]
        """
        return self._call("cum_min", reverse=reverse)

    def cum_max(self, *, reverse: bool = False) -> Expr:
        """Returns the largest value so far.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").cum_max()).to_series().to_list()
        [3, 3, 4, 4]
        """
        return self._call("cum_max", reverse=reverse)

    def cum_prod(self, *, reverse: bool = False) -> Expr:
        """Returns the running product.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").cum_prod()).to_series().to_list()
        [3, 3, 12, 24]
        """
        return self._call("cum_product", reverse=reverse)

    def _rolling(
        self, aggregation: str, window_size: int, min_samples: int | None, center: bool, **options: Any
    ) -> Expr:
        min_samples = window_size if min_samples is None else min_samples
        return self._call(f"rolling_{aggregation}", size=window_size, min_samples=min_samples, center=center, **options)

    def rolling_sum(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Adds up a moving window of `window_size` rows.

        The window ends at the current row, or is centred on it with `center=True`. The result is null where the window
        has fewer than `min_samples` values; by default it must be full.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_sum(2)).to_series().to_list()
        [None, 4, 8, 16]
        >>> frame.select(lite.col("n").rolling_sum(2, min_samples=1)).to_series().to_list()
        [1, 4, 8, 16]
        """
        return self._rolling("sum", window_size, min_samples, center)

    def rolling_mean(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the average of a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_mean(2)).to_series().to_list()
        [None, 2.0, 4.0, 8.0]
        """
        return self._rolling("mean", window_size, min_samples, center)

    def rolling_median(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the median of a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_median(3)).to_series().to_list()
        [None, None, 3.0, 5.0]
        """
        return self._rolling("median", window_size, min_samples, center)

    def rolling_min(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the smallest value in a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").rolling_min(2)).to_series().to_list()
        [None, 1, 1, 2]
        """
        return self._rolling("min", window_size, min_samples, center)

    def rolling_max(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the largest value in a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").rolling_max(2)).to_series().to_list()
        [None, 3, 4, 4]
        """
        return self._rolling("max", window_size, min_samples, center)

    def rolling_std(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the sample standard deviation of a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_std(3).round(2)).to_series().to_list()
        [None, None, 2.0, 4.16]
        """
        return self._rolling("std", window_size, min_samples, center)

    def rolling_var(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr:
        """Returns the sample variance of a moving window. See `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_var(2)).to_series().to_list()
        [None, 2.0, 2.0, 18.0]
        """
        return self._rolling("var", window_size, min_samples, center)

    def rolling_quantile(
        self,
        quantile: float,
        interpolation: str = "nearest",
        window_size: int = 2,
        *,
        min_samples: int | None = None,
        center: bool = False,
    ) -> Expr:
        """Returns a quantile of a moving window. See `quantile` and `rolling_sum` for the arguments.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").rolling_quantile(0.25, "linear")).to_series().to_list()
        [None, 1.5, 3.5, 6.5]
        """
        return self._rolling(
            "quantile", window_size, min_samples, center, quantile=quantile, interpolation=interpolation
        )

    def rolling_sum_by(self, by: Any, window_size: Any, *, min_samples: int = 0, closed: Closed = "right") -> Expr:
        """Adds up the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_sum_by("year", "2i")).to_series().to_list()
        [1, 4, 4]
        """
        return statistics.rolling_by(self, "sum", by, window_size, min_samples, closed)

    def rolling_mean_by(self, by: Any, window_size: Any, *, min_samples: int = 1, closed: Closed = "right") -> Expr:
        """Returns the average of the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_mean_by("year", "2i")).to_series().to_list()
        [1.0, 2.0, 4.0]
        """
        return statistics.rolling_by(self, "mean", by, window_size, min_samples, closed)

    def rolling_median_by(self, by: Any, window_size: Any, *, min_samples: int = 1, closed: Closed = "right") -> Expr:
        """Returns the median of the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_median_by("year", "2i")).to_series().to_list()
        [1.0, 2.0, 4.0]
        """
        return statistics.rolling_by(self, "median", by, window_size, min_samples, closed)

    def rolling_min_by(self, by: Any, window_size: Any, *, min_samples: int = 1, closed: Closed = "right") -> Expr:
        """Returns the smallest of the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_min_by("year", "2i")).to_series().to_list()
        [1, 1, 4]
        """
        return statistics.rolling_by(self, "min", by, window_size, min_samples, closed)

    def rolling_max_by(self, by: Any, window_size: Any, *, min_samples: int = 1, closed: Closed = "right") -> Expr:
        """Returns the largest of the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_max_by("year", "2i")).to_series().to_list()
        [1, 3, 4]
        """
        return statistics.rolling_by(self, "max", by, window_size, min_samples, closed)

    def rolling_std_by(self, by: Any, window_size: Any, *, min_samples: int = 1, closed: Closed = "right") -> Expr:
        """Returns the sample standard deviation of the values whose `by` is within `window_size` before this row's. See `rolling`.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 3, 4]})
        >>> frame.select(lite.col("n").rolling_std_by("year", "2i")).to_series().to_list()
        [None, 1.4142135623730951, None]
        """
        return statistics.rolling_by(self, "std", by, window_size, min_samples, closed)

    def ewm_mean(
        self,
        *,
        com: float | None = None,
        span: float | None = None,
        half_life: float | None = None,
        alpha: float | None = None,
        adjust: bool = True,
        min_samples: int = 1,
        ignore_nulls: bool = False,
    ) -> Expr:
        """Returns the exponentially weighted moving average. Like `map_batches`, it computes the frame immediately.

        >>> frame = lite.DataFrame({"n": [2, 4, 7]})
        >>> frame.select(lite.col("n").ewm_mean(alpha=0.5, adjust=False)).to_series().to_list()
        [2.0, 3.0, 5.0]
        """
        weight = statistics.smoothing_factor(com, span, half_life, alpha)
        return self.cast(dtypes.Float64)._map_list(
            lambda values: statistics.ewm_mean(values, weight, adjust, min_samples, ignore_nulls), dtypes.Float64
        )

    def rolling(
        self,
        index_column: Any,
        *,
        period: Any,
        offset: Any = None,
        closed: Closed = "right",
    ) -> Expr:
        """Computes an aggregation over the rows whose index is within `period` after this row's index plus `offset`.

        By default the window ends at the row. The index is a date, a datetime or, with a period such as "3i", a whole
        number. The rows need not be sorted, and a row whose index is null gets null.

        >>> frame = lite.DataFrame({"year": [2020, 2021, 2024], "n": [1, 2, 4]})
        >>> frame.select(lite.col("n").sum().rolling("year", period="2i")).to_series().to_list()
        [1, 3, 4]
        """
        total = self.tree
        if not isinstance(total, Call) or total.function not in ROLLING_AGGREGATIONS:
            raise UnsupportedError(f"rolling must directly follow one of {', '.join(ROLLING_AGGREGATIONS)}.")
        length = interval_text(period)
        span = {"period": length, "offset": f"-{length}" if offset is None else interval_text(offset), "closed": closed}
        options = {**total.options, **span, "aggregation": total.function}
        return Expr(Alias(Call("rolling", (to_tree(index_column), *total.args), options), output_name(total)))

    def shift(self, n: int = 1, *, fill_value: Any = None) -> Expr:
        """Moves the values down by `n` rows, or up if `n` is negative. The vacated rows get `fill_value`.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").shift(1)).to_series().to_list()
        [None, 1, 2]
        """
        return self._call("shift", fill_value, n=n)

    def diff(self, n: int = 1) -> Expr:
        """Subtracts the value from `n` rows earlier.

        >>> frame = lite.DataFrame({"n": [1, 3, 5, 11]})
        >>> frame.select(lite.col("n").diff()).to_series().to_list()
        [None, 2, 2, 6]
        """
        signed = self._call("signed")
        return signed - signed.shift(n)

    def pct_change(self, n: int = 1) -> Expr:
        """Returns the change since `n` rows earlier, as a fraction of the earlier value.

        >>> frame = lite.DataFrame({"n": [100, 150, 75]})
        >>> frame.select(lite.col("n").pct_change()).to_series().to_list()
        [None, 0.5, -0.5]
        """
        return self.diff(n)._call("truediv", self.shift(n), wide=True)  # Decimal division would round the result.

    def rank(self, method: str = "average", *, descending: bool = False) -> Expr:
        """Ranks the values, starting at 1.

        `method` decides how ties are ranked: "average", "min", "max", "dense" or "ordinal".

        >>> frame = lite.DataFrame({"n": [10, 30, 10]})
        >>> frame.select(lite.col("n").rank()).to_series().to_list()
        [1.5, 3.0, 1.5]
        >>> frame.select(lite.col("n").rank("dense")).to_series().to_list()
        [1, 2, 1]
        """
        return self._call("rank", method=method, descending=descending)

    def tile(self, groups: int) -> Expr:
        """Splits the rows, in order, into nearly equal groups that are numbered from 1.

        This is SQL's NTILE. Polars does not have it.

        >>> frame = lite.DataFrame({"n": [1, 2, 3, 4, 5]})
        >>> frame.select(lite.col("n").tile(2)).to_series().to_list()
        [1, 1, 1, 2, 2]
        """
        if groups < 1:
            raise SettingsError("The number of groups must be at least 1.")
        return self._call("tile", groups=groups)

    def interpolate(self) -> Expr:
        """Fills nulls by linear interpolation between the values on either side.

        >>> frame = lite.DataFrame({"n": [1, None, None, 4]})
        >>> frame.select(lite.col("n").interpolate()).to_series().to_list()
        [1.0, 2.0, 3.0, 4.0]
        """
        value, row = self / 1, self._call("row_index")
        known_row = row._call("nullif_null", self)
        start, end = value.forward_fill(), value.backward_fill()
        fraction = (row - known_row.forward_fill()) / (known_row.backward_fill() - known_row.forward_fill())
        return value._call("fill_as_is", start + (end - start) * fraction)

    def rle_id(self) -> Expr:
        """Numbers the runs of consecutive equal values, starting at 0.

        >>> frame = lite.DataFrame({"s": ["a", "a", "b", "a"]})
        >>> frame.select(lite.col("s").rle_id()).to_series().to_list()
        [0, 0, 1, 2]
        """
        return (self.ne_missing(self.shift()) & (self._call("row_index") > 0)).cum_sum()

    def is_unique(self) -> Expr:
        """Tests whether each value occurs only once.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").is_unique()).to_series().to_list()
        [False, True, False, True]
        """
        return self._call("is_unique")

    def is_first_distinct(self) -> Expr:
        """Tests whether each row is the first with its value.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").is_first_distinct()).to_series().to_list()
        [True, True, False, True]
        """
        return self._call("is_first_distinct", last=False)

    def is_last_distinct(self) -> Expr:
        """Tests whether each row is the last with its value.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").is_last_distinct()).to_series().to_list()
        [False, True, True, True]
        """
        return self._call("is_first_distinct", last=True)

    def is_duplicated(self) -> Expr:
        """Tests whether each value occurs more than once.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").is_duplicated()).to_series().to_list()
        [True, False, True, False]
        """
        return ~self.is_unique()

    # Choosing and ordering values.

    def filter(self, *predicates: Any) -> Expr:
        """Keeps the values for which all predicates are true, usually in order to aggregate them.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").filter(lite.col("n") > 1).sum()).item()
        5
        """
        return Expr(Filtered(self.tree, Call("and", to_trees(predicates or [True]))))

    def drop_nulls(self) -> Expr:
        """Removes the nulls.

        >>> frame = lite.DataFrame({"n": [1, None, 3]})
        >>> frame.select(lite.col("n").drop_nulls()).to_series().to_list()
        [1, 3]
        """
        return self.filter(self.is_not_null())

    def drop_nans(self) -> Expr:
        """Removes the NaN values. Nulls are kept.

        >>> frame = lite.DataFrame({"x": [1.5, float("nan"), None]})
        >>> frame.select(lite.col("x").drop_nans()).to_series().to_list()
        [1.5, None]
        """
        return self.filter(self.is_not_nan().fill_null(True))

    def unique(self, *, maintain_order: bool = False) -> Expr:
        """Returns the distinct values, always in the order of their first appearance.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").unique(maintain_order=True)).to_series().to_list()
        ['a', 'b', 'c']
        """
        return self.filter(self.is_first_distinct())

    def mode(self) -> Expr:
        """Returns the most frequent value, or all of them if there is a tie.

        >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
        >>> frame.select(lite.col("s").mode()).to_series().to_list()
        ['a']
        """
        occurrences = self._call("occurrences")
        return self.filter(occurrences == occurrences.max(), self.is_first_distinct())

    def value_counts(self, *, sort: bool = False, name: str | None = None, normalize: bool = False) -> Expr:
        """Returns a struct with each distinct value and its count. With `sort=True`, the most frequent is first.

        `normalize` gives fractions of the total.

        >>> frame = lite.DataFrame({"s": ["a", "b", "b"]})
        >>> frame.select(lite.col("s").value_counts(sort=True)).to_series().to_list()
        [{'s': 'b', 'count': 2}, {'s': 'a', 'count': 1}]
        """
        occurrences = self._call("occurrences")
        amount = (
            (occurrences / self.len()).alias(name or "proportion") if normalize else occurrences.alias(name or "count")
        )
        counts = self._call("struct", amount).filter(self.is_first_distinct())
        return counts.sort_by(occurrences, descending=True) if sort else counts

    def unique_counts(self) -> Expr:
        """Counts how often each distinct value occurs, in the order of their first appearance.

        >>> lite.DataFrame({"s": ["a", "b", "a"]}).select(lite.col("s").unique_counts()).to_series().to_list()
        [2, 1]
        """
        return self._call("occurrences").filter(self.is_first_distinct())

    def explode(self, *, empty_as_null: bool = False, keep_nulls: bool = True) -> Expr:
        """Gives each item of the lists a row of its own. An empty list gives no row or, with `empty_as_null`, a null.

        >>> lite.DataFrame({"items": [[3, 1], [5]]}).select(lite.col("items").explode()).to_series().to_list()
        [3, 1, 5]
        """
        lists = self.implode() if is_per_row(self.tree) else self._call("list")
        return lists._call("list.flatten", empty_as_null=empty_as_null, keep_nulls=keep_nulls)._call(EXPLODE)

    def gather(self, indices: Any, *, null_on_oob: bool = False) -> Expr:
        """Returns the values at these row indices. A negative index counts from the end.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select(lite.col("n").gather([-1, 0])).to_series().to_list()
        [4, 3]
        """
        wanted = Expr(
            to_tree(
                indices
                if isinstance(indices, Expr | str)
                else flatten(indices if isinstance(indices, SeriesLike) else [indices])
            )
        )
        listed = wanted.implode() if is_per_row(wanted.tree) else wanted._call("concat_list")
        return self.implode().list.gather(listed, null_on_oob=null_on_oob)._call(EXPLODE)

    def gather_every(self, n: int, offset: int = 0) -> Expr:
        """Keeps every `n`th value, starting at `offset`.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select(lite.col("n").gather_every(2)).to_series().to_list()
        [3, 4]
        """
        if n < 1 or offset < 0:
            raise SettingsError("gather_every needs a step of 1 or more, and an offset of 0 or more.")
        index = self._call("row_index") - offset
        return self.filter(index >= 0, index % n == 0)

    def arg_true(self) -> Expr:
        """Returns the indices of the rows in which the condition is true.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select((lite.col("n") > 2).arg_true()).to_series().to_list()
        [0, 2]
        """
        return self._call("row_index").cast(UInt32).filter(self)

    def arg_sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        """Returns the row indices in the order that would sort the values.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select(lite.col("n").arg_sort()).to_series().to_list()
        [1, 0, 2]
        """
        return self._call("row_index").cast(UInt32).sort_by(self, descending=descending, nulls_last=nulls_last)

    def sample(
        self, n: int | None = None, *, fraction: float | None = None, shuffle: bool = False, seed: int | None = None
    ) -> Expr:
        """Keeps `n` random values, or a fraction of them, as a frame's `sample` does.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select(lite.col("n").sample(2).len()).item()
        2
        """
        if n is not None and fraction is not None:
            raise SettingsError("A sample takes a number of values or a fraction, but not both.")
        order = self._call("row_index").hash(random.getrandbits(32) if seed is None else seed)
        count = (1 if n is None else n) if fraction is None else self.len() * fraction
        kept = self.filter(order.rank("ordinal") <= count)
        return kept.sort_by(order) if shuffle else kept

    def shuffle(self, seed: int | None = None) -> Expr:
        """Puts the values in a random order. The same seed gives the same order again, though not that of Polars.

        >>> lite.DataFrame({"n": [3, 1, 4]}).select(lite.col("n").shuffle().sum()).item()
        8
        """
        return self.sort_by(self._call("row_index").hash(random.getrandbits(32) if seed is None else seed))

    def slice(self, offset: int, length: int | None = None) -> Expr:
        """Keeps `length` values starting at `offset`. A negative offset counts from the end.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").slice(1, 2)).to_series().to_list()
        [1, 4]
        """
        index = self._call("row_index") - (self.len() if offset < 0 else 0)
        return self.filter(index >= offset if length is None else index.is_between(offset, offset + length, "left"))

    def head(self, n: int = 10) -> Expr:
        """Keeps the first `n` values. `limit` is another name for this.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").head(2)).to_series().to_list()
        [3, 1]
        """
        return self.filter(self._call("row_index") < (n if n >= 0 else self.len().cast(Int64) + n))

    limit = head

    def tail(self, n: int = 10) -> Expr:
        """Keeps the last `n` values.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").tail(2)).to_series().to_list()
        [4, 2]
        """
        return self.slice(-n) if n else self.head(0)

    def sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        """Sorts this column on its own, without moving the others. Nulls come first by default.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").sort(descending=True)).to_series().to_list()
        [4, 3, 2, 1]
        """
        return Expr(Sorted(self.tree, (SortKey(self.tree, descending, nulls_last),)))

    def sort_by(
        self,
        *keys: Any,
        by: Any = (),
        descending: bool | Sequence[bool] = False,
        nulls_last: bool | Sequence[bool] = False,
        maintain_order: bool = False,
    ) -> Expr:
        """Sorts this column by other columns or expressions.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").sort_by("units")).to_series().to_list()
        [5, 2]
        """
        return Expr(Sorted(self.tree, sort_keys([*keys, by], descending, nulls_last)))

    def reverse(self) -> Expr:
        """Reverses the order of the values.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.col("n").reverse()).to_series().to_list()
        [3, 2, 1]
        """
        return Expr(Sorted(self.tree, ()))

    def top_k(self, k: int = 5) -> Expr:
        """Returns the `k` largest values, starting with the largest.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").top_k(2)).to_series().to_list()
        [4, 3]
        """
        return self.sort(descending=True, nulls_last=True).head(k)

    def bottom_k(self, k: int = 5) -> Expr:
        """Returns the `k` smallest values, starting with the smallest.

        >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
        >>> frame.select(lite.col("n").bottom_k(2)).to_series().to_list()
        [1, 2]
        """
        return self.sort(nulls_last=True).head(k)

    def top_k_by(self, by: Any, k: int = 5, *, reverse: bool | Sequence[bool] = False) -> Expr:
        """Returns the values from the `k` rows in which `by` is largest.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").top_k_by("units", 1)).to_series().to_list()
        [2]
        """
        return self.bottom_k_by(
            by, k, reverse=not reverse if isinstance(reverse, bool) else [not each for each in reverse]
        )

    def bottom_k_by(self, by: Any, k: int = 5, *, reverse: bool | Sequence[bool] = False) -> Expr:
        """Returns the values from the `k` rows in which `by` is smallest.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.col("price").bottom_k_by("units", 1)).to_series().to_list()
        [5]
        """
        return self.sort_by(by, descending=reverse, nulls_last=True).head(k)

    # Namespaces. They come last, since their names hide Python's `str` and `list` in the rest of the class.

    @property
    def str(self) -> ExprStringNamespace:
        """The methods for text.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.to_uppercase()).to_series().to_list()
        ['APPLE', 'BANANA', None]
        """
        return ExprStringNamespace(self)

    @property
    def dt(self) -> ExprDateTimeNamespace:
        """The methods for dates, times and durations.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.year()).to_series().to_list()
        [2024]
        """
        return ExprDateTimeNamespace(self)

    @property
    def list(self) -> ExprListNamespace:
        """The methods for a column of lists.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.len()).to_series().to_list()
        [3, 1]
        """
        return ExprListNamespace(self)

    @property
    def arr(self) -> ExprArrayNamespace:
        """The methods for a column of arrays.

        >>> frame = lite.DataFrame({"point": [[1, 2]]}, schema={"point": lite.Array(lite.Int64, 2)})
        >>> frame.select(lite.col("point").arr.sum()).to_series().to_list()
        [3]
        """
        return ExprArrayNamespace(self)

    @property
    def struct(self) -> ExprStructNamespace:
        """The methods for a column of structs.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.field("x")).to_series().to_list()
        [1]
        """
        return ExprStructNamespace(self)

    @property
    def name(self) -> ExprNameNamespace:
        """The methods that rename a result.

        >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
        >>> frame.select(lite.all().name.prefix("old_")).columns
        ['old_a', 'old_b']
        """
        return ExprNameNamespace(self)


def _replacement_operands(old: Any, new: Any) -> list[Any]:
    """Returns the old values followed by the new ones, which is how the SQL rule takes them."""
    if isinstance(old, Mapping):
        return [*old, *old.values()]
    if new is _UNSET:
        raise SettingsError("replace needs both `old` and `new`, or a dict from old values to new ones.")
    olds, news = (flatten(each if isinstance(each, SeriesLike) else [each]) for each in (old, new))
    if len(news) not in (1, len(olds)):
        raise SettingsError("replace needs one new value, or one for each old one.")
    return olds + (news * len(olds) if len(news) == 1 else news)


def columns_of(given: Iterable[Any], strict: bool = True) -> Columns:
    """Combines names, types and selectors into one selector. It keeps the order in which they are given."""

    def to_selector(item: Any) -> Columns:
        tree = item.tree if isinstance(item, Expr) else Col(item) if isinstance(item, str) else None
        if isinstance(tree, Col):
            return Columns(selection.by_names([tree.name], strict))
        if isinstance(tree, Columns):
            return tree
        raise UnsupportedError("Only names, types and selectors can choose columns here.")

    items = flatten(given)
    if items and all(isinstance(item, type | dtypes.DataType) for item in items):
        return Columns(selection.by_types(items), by_type=True)
    if any(isinstance(item, type | dtypes.DataType) for item in items):
        raise ArgumentTypeError("Choose columns by names or by types, but not by both at once.")
    parts = list(map(to_selector, items))
    return Columns(
        lambda schema: list(dict.fromkeys(name for part in parts for name in part.pick(schema))),
        any(part.by_type for part in parts),
    )
