"""Values as the page shows them."""

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, named
from lite.api.frames.lazyframe import LazyFrame


def as_text(value: Expr) -> Expr:
    """Formats a value in the engine, because a JavaScript number could not show every value exactly."""
    return call("readable", value)


def all_as_text(frame: LazyFrame) -> list[Expr]:
    return [as_text(named(name)) for name in frame.columns]
