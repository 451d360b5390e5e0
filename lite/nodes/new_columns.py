"""For nodes that add columns, and must never replace one unasked."""

from collections.abc import Sequence

from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DuplicateColumnError
from lite.nodes.base import chosen_columns


def with_new_columns(frame: LazyFrame, values: Sequence[tuple[str, Expr]], after: str) -> LazyFrame:
    """They stand just after the column that they are made from, where the two can be compared."""
    names = frame.columns_including([after])
    taken, place = set(names), names.index(after) + 1
    for name, _ in values:
        if name in taken:
            raise DuplicateColumnError(f'There is already a column "{name}". Choose another name.')
        taken.add(name)
    new = (value.alias(name) for name, value in values)
    return frame.select(*chosen_columns(names[:place]), *new, *chosen_columns(names[place:]))
