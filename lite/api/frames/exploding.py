"""Expressions that give another number of rows or columns than they take: explode, ranges and `struct.unnest`.

SQL has no such expression. So the exploded values are first gathered in one list, what follows the explode is computed
over that list's items, and the result is exploded as a column of a frame.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, named
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import SchemaError, ShapeError, UnsupportedError
from lite.plan.expansion import expand, selectors_in, with_parts
from lite.plan.expressions import (
    ELEMENT,
    EXPLODE,
    UNNEST,
    Alias,
    Call,
    Col,
    Expression,
    ListEval,
    output_name,
    parts_of,
)
from lite.plan.selection import by_names
from lite.sql.scope import is_per_row

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame


def _calls(trees: Sequence[Expression], function: str) -> list[Call]:
    return [part for tree in trees for part in parts_of(tree) if isinstance(part, Call) and part.function == function]


def explodes(trees: Sequence[Expression]) -> bool:
    return bool(_calls(trees, EXPLODE))


def _replaced(tree: Expression, old: Expression, new: Expression) -> Expression:
    return new if tree is old else with_parts(tree, lambda part: _replaced(part, old, new))


def expanded(frame: LazyFrame, trees: Sequence[Expression]) -> list[Expression]:
    return expand(trees, frame.schema) if any(map(selectors_in, trees)) else list(trees)


def with_struct_fields(frame: LazyFrame, trees: tuple[Expression, ...]) -> tuple[Expression, ...]:
    """Repeat an expression that has `struct.unnest` for each field."""

    def for_each_field(tree: Expression) -> list[Expression]:
        for unnest in _calls([tree], UNNEST)[:1]:
            struct = Expr(unnest.args[0])
            (dtype,) = frame.select(struct).dtypes
            if not isinstance(dtype, dtypes.Struct):
                raise SchemaError(f'Column "{output_name(unnest)}" is {dtype}. Only a struct has fields to unnest.')
            names = by_names(unnest.options["names"])(dict(dtype.fields))
            return [
                _replaced(tree, unnest, struct.struct._field(name).tree) for name, _ in dtype.fields if name in names
            ]
        return [tree]

    if not _calls(trees, UNNEST):
        return trees
    return tuple(each for tree in expanded(frame, trees) for each in for_each_field(tree))


def _split(tree: Expression, name: str) -> tuple[Expression, Expression]:
    """The list that the expression explodes, and the rest of it, which works on that list in the column `name`."""
    lists: list[Expression] = []

    def over_items(part: Expression) -> Expression:
        if isinstance(part, Call) and part.function == EXPLODE:
            lists.append(part.args[0])
            return Col(ELEMENT)
        if isinstance(part, Col) or (isinstance(part, Call) and not part.args):  # Such as len(), which counts the rows.
            lists.append(part)
        return with_parts(part, over_items)

    body = over_items(tree)
    if any(each != lists[0] for each in lists):
        raise UnsupportedError("An exploded column or a range cannot be combined with another. Make it a column first.")
    return lists[0], ListEval(Col(name), body, unwraps=True)


def aggregate(trees: Sequence[Expression], compute: Callable[[list[Expression]], LazyFrame]) -> LazyFrame:
    """Aggregate with `compute`, which gives a list for an expression that has a value for each row."""
    if not explodes(trees):
        return compute(list(trees))
    names = list(map(output_name, trees))
    parts = [
        _split(tree, name) if explodes([tree]) else (tree, Col(name)) for tree, name in zip(trees, names, strict=True)
    ]
    lists = aggregate([Alias(first, name) for (first, _), name in zip(parts, names, strict=True)], compute)
    return lists.with_columns(rest for _, rest in parts)


def select(frame: LazyFrame, trees: Sequence[Expression]) -> LazyFrame:
    def compute(parts: list[Expression]) -> LazyFrame:
        return frame.select(Call("implode", (part,)) if is_per_row(part) else part for part in parts)

    trees = expanded(frame, trees)
    lists, columns = aggregate(trees, compute), [named(output_name(tree)) for tree in trees if is_per_row(tree)]
    return lists.explode(columns, keep_nulls=False) if columns else lists


def with_columns(frame: LazyFrame, trees: Sequence[Expression]) -> LazyFrame:
    trees = expanded(frame, trees)
    names = list(map(output_name, trees))
    changed = frame.with_columns(tree for tree in trees if not explodes([tree]))
    for tree, name in zip(trees, names, strict=True):
        if explodes([tree]):
            column = select(frame, [Alias(tree, TEMP_PREFIX)])
            if is_per_row(tree) and column.height != frame.height:
                raise ShapeError(f'"{name}" has {column.height:,} values, but the frame has {frame.height:,} rows.')
            changed = changed.hstack(column) if is_per_row(tree) else changed.join(column, how="cross")
            changed = changed.with_columns(col(TEMP_PREFIX).alias(name)).drop(TEMP_PREFIX)
    return changed.select(map(named, dict.fromkeys([*frame.columns, *names])))
