"""A Series or `map_elements` within an expression. SQL cannot compute these, so they become temporary columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import ShapeError
from lite.notices import format_count
from lite.plan.expansion import expand, with_parts
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Col, Expression, Over, output_name, parts_of
from lite.sql.scope import is_per_row

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame


def needs_python(trees: Sequence[Expression]) -> bool:
    return any(isinstance(part, Call) and part.function == FROM_PYTHON for tree in trees for part in parts_of(tree))


def add_python_columns(
    frame: LazyFrame, trees: Sequence[Expression]
) -> tuple[LazyFrame, tuple[Expression, ...], list[str]]:
    """Return the frame with the temporary columns, the expressions rewritten to use them, and the columns' names."""
    trees = expand(trees, frame.schema)
    frame = frame.cache()  # It is read more than once, and must give the same rows each time.
    added: list[str] = []

    def rewrite(tree: Expression) -> Expression:
        nonlocal frame
        if isinstance(tree, Over):  # Its operand would be computed over all rows, and not for each group.
            return tree
        tree = with_parts(tree, rewrite)
        if not isinstance(tree, Call) or tree.function != FROM_PYTHON or not is_per_row(tree.args[0]):
            return tree
        name = f"{TEMP_PREFIX}python{len(added)}"
        series = tree.options.get("series")
        if series is None:
            operand = frame.with_columns(Expr(tree.args[0]).alias(name)).get_column(name)
            series = operand._map_values(output_name(tree), tree.options["function"], tree.options["dtype"])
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

    rewritten = tuple(map(rewrite, trees))
    return frame, rewritten, added
