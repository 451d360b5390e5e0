"""Combines columns from left to right with a Python function, which is given expressions."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import add
from typing import Any, TypeAlias

from lite.api.calls.recipes import recorded
from lite.api.expressions.base import to_tree, to_trees
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit, struct
from lite.dtypes import TypeLike
from lite.errors import SettingsError
from lite.plan.expansion import selectors_in
from lite.plan.expressions import FOLD, Call, Expression, output_name

_Combine: TypeAlias = Callable[[Expr, Expr], Any]


def _fold(
    function: _Combine, columns: Sequence[Expression], dtype: TypeLike | None, finish: Callable[[list[Expr]], Expr]
) -> Expr:
    """`finish` gets the result after each column, under that column's name."""

    def combine(trees: Sequence[Expression]) -> Expression:
        if not trees:
            raise SettingsError("There are no columns to combine.")
        results = accumulate(map(Expr, trees), lambda so_far, column: lit(function(so_far, column)))
        typed = (each if dtype is None else each.cast(dtype) for each in results)
        return finish([each.alias(output_name(tree)) for each, tree in zip(typed, trees, strict=True)]).tree

    has_selector = any(map(selectors_in, columns))
    return Expr(Call(FOLD, tuple(columns), {"combine": combine}) if has_selector else combine(columns))


def _last(results: list[Expr]) -> Expr:
    return results[-1].alias(output_name(results[0].tree))


@recorded
def fold(acc: Any, function: _Combine, exprs: Any, *, return_dtype: TypeLike | None = None) -> Expr:
    """Starts from `acc`, and combines that with each column in turn.

    The result has the type that the function gives, where Polars casts it to the type of `acc`.

    >>> frame = lite.DataFrame({"a": [1, 2], "b": [10, 20]})
    >>> frame.select(lite.fold(1, lambda product, column: product * column, lite.all())).to_series().to_list()
    [10, 40]
    """
    return _fold(function, (to_tree(acc), *to_trees([exprs])), return_dtype, _last)


@recorded
def reduce(function: _Combine, exprs: Any, *, return_dtype: TypeLike | None = None) -> Expr:
    """Like `fold`, but starts from the first column.

    >>> frame = lite.DataFrame({"a": [1, 2], "b": [10, 20]})
    >>> frame.select(lite.reduce(lambda left, right: left - right, ["b", "a"])).to_series().to_list()
    [9, 18]
    """
    return _fold(function, to_trees([exprs]), return_dtype, _last)


@recorded
def cum_fold(
    acc: Any, function: _Combine, exprs: Any, *, return_dtype: TypeLike | None = None, include_init: bool = False
) -> Expr:
    """Like `fold`, but returns a struct with the result after each column.

    >>> frame = lite.DataFrame({"a": [2], "b": [10]})
    >>> frame.select(lite.cum_fold(1, lambda product, column: product * column, lite.all())).item()
    {'a': 2, 'b': 20}
    """
    columns = (to_tree(acc), *to_trees([exprs]))
    return _fold(function, columns, return_dtype, lambda results: struct(results[not include_init :])).alias("cum_fold")


@recorded
def cum_reduce(function: _Combine, exprs: Any, *, return_dtype: TypeLike | None = None) -> Expr:
    """Like `reduce`, but returns a struct with the result after each column.

    >>> frame = lite.DataFrame({"a": [2], "b": [10]})
    >>> frame.select(lite.cum_reduce(lambda left, right: left - right, lite.all())).item()
    {'a': 2, 'b': -8}
    """
    return _fold(function, to_trees([exprs]), return_dtype, struct).alias("cum_reduce")


@recorded
def cum_sum_horizontal(*exprs: Any) -> Expr:
    """Returns a struct with the running total across the columns.

    >>> lite.DataFrame({"a": [2], "b": [10]}).select(lite.cum_sum_horizontal("a", "b")).item()
    {'a': 2, 'b': 12}
    """
    return _fold(add, to_trees(exprs), None, struct).alias("cum_sum")
