"""A Series or `map_elements` within an expression. SQL cannot compute these, so they become temporary columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, lit, row_index
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import ShapeError
from lite.notices import format_count
from lite.plan.expansion import expand, with_parts
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Col, Expression, Over, output_name, parts_of
from lite.sql.scope import is_per_row

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame, Series

_VALUE, _ROW = f"{TEMP_PREFIX}python value", f"{TEMP_PREFIX}python row"


def needs_python(trees: Sequence[Expression]) -> bool:
    return any(isinstance(part, Call) and part.function == FROM_PYTHON for tree in trees for part in parts_of(tree))


def _mapped(frame: LazyFrame, call: Call, window: Over | None) -> Series:
    """Call the function with the operand's values: all at once, or else for each group of the window in turn."""
    function, dtype, takes_list = (call.options[name] for name in ("function", "dtype", "takes_list"))
    name = output_name(call)
    operand = Expr(replace(window, operand=call.args[0]) if window else call.args[0])
    values = frame.with_columns(operand.alias(_VALUE)).get_column(_VALUE).alias(name)
    if not window:
        return values._of_values(function(values.to_list() if takes_list else values), dtype)
    group, place = col(_ROW).min().over(window.partition), Expr(replace(window, operand=row_index().tree))
    rows = frame.with_row_index(_ROW).select(_ROW, group=group, place=place).sort("group", "place")._fetch_rows()
    given, given_dtype, results = values.to_list(), values.dtype, [None] * len(rows)
    for _, members in groupby(rows, itemgetter(1)):
        positions = [position for position, _, _ in members]
        batch = [given[position] for position in positions]
        mapped = list(function(batch if takes_list else values._of_values(batch, given_dtype)))
        if len(mapped) != len(batch):
            raise ShapeError("Within a group, the function of map_batches must give as many values as it takes.")
        for position, result in zip(positions, mapped, strict=True):
            results[position] = result
    return values._of_values(results, dtype)


def add_python_columns(
    frame: LazyFrame, trees: Sequence[Expression], keys: Sequence[Expression] = ()
) -> tuple[LazyFrame, tuple[Expression, ...], list[str]]:
    """Return the frame with the temporary columns, the expressions rewritten to use them, and the columns' names.

    With `keys`, the expressions are the aggregations of those groups.
    """
    trees = expand(trees, frame.schema)
    frame = frame.cache()  # It is read more than once, and must give the same rows each time.
    added: list[str] = []

    def rewrite(tree: Expression, window: Over | None) -> Expression:
        nonlocal frame
        if isinstance(tree, Over):
            outer = window or Over(tree, ())
            inner = Over(tree, (*outer.partition, *tree.partition), (*tree.order, *outer.order))
            return replace(tree, operand=rewrite(tree.operand, inner))
        tree = with_parts(tree, lambda part: rewrite(part, window))
        if not isinstance(tree, Call) or tree.function != FROM_PYTHON or not is_per_row(tree.args[0]):
            return tree
        if window and "series" in tree.options:  # Polars would match the whole Series against each group.
            return tree
        name = f"{TEMP_PREFIX}python{len(added)}"
        series = tree.options["series"] if "series" in tree.options else _mapped(frame, tree, window)
        if len(series) == frame.height:
            frame = frame.hstack(series.to_frame(name))
        elif len(series) == 1:
            frame = frame.with_columns(lit(series.item(), series.dtype).alias(name))
        else:
            raise ShapeError(
                f"The Series has {format_count(len(series), 'value')}, but the frame has {format_count(frame.height, 'row')}."
            )
        added.append(name)
        return Alias(Col(name), output_name(tree))

    rewritten = tuple(rewrite(tree, Over(tree, tuple(keys)) if keys else None) for tree in trees)
    return frame, rewritten, added
