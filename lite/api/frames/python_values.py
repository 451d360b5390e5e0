"""A Series or map_elements within an expression. SQL cannot compute these, so they become working columns."""

from collections.abc import Sequence
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit
from lite.api.frames.series import Series
from lite.errors import SchemaError
from lite.notices import counted
from lite.plan.expansion import expand, with_parts
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Col, Expression, Over, output_name, parts_of
from lite.sql.scope import is_per_row


def needs_python(trees: Sequence[Expression]) -> bool:
    return any(isinstance(part, Call) and part.function == FROM_PYTHON for tree in trees for part in parts_of(tree))


def as_columns(frame: Any, trees: Sequence[Expression], prefix: str) -> tuple[Any, tuple[Expression, ...], list[str]]:
    """The frame with those columns, the expressions over it, and the columns' names."""
    trees = expand(trees, frame.schema)
    frame = frame.cache()  # it is read more than once, and must give the same rows
    added: list[str] = []

    def changed(tree: Expression) -> Expression:
        nonlocal frame
        if isinstance(tree, Over):  # its operand would be computed without the groups
            return tree
        tree = with_parts(tree, changed)
        if not isinstance(tree, Call) or tree.function != FROM_PYTHON or not is_per_row(tree.args[0]):
            return tree
        name, label = f"{prefix}{len(added)}", output_name(tree)
        series = tree.options.get("series")
        if series is None:
            operand = frame.with_columns(Expr(tree.args[0]).alias(name)).get_column(name)
            series = Series(label, list(map(tree.options["function"], operand)), tree.options["dtype"])
        if len(series) == frame.height:
            frame = frame.hstack(series.to_frame(name))
        elif len(series) == 1:
            frame = frame.with_columns(lit(series.item(), series.dtype).alias(name))
        else:
            raise SchemaError(
                f"The Series has {counted(len(series), 'value')}, but the frame has {counted(frame.height, 'row')}."
            )
        added.append(name)
        return Alias(Col(name), label)

    wanted = tuple(map(changed, trees))
    return frame, wanted, added
