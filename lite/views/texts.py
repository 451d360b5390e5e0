"""Values as the page shows them."""

import re

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, named
from lite.api.frames.lazyframe import LazyFrame


def as_text(value: Expr) -> Expr:
    """Formats a value in the engine, because a JavaScript number could not show every value exactly."""
    return call("readable", value)


def all_as_text(frame: LazyFrame) -> list[Expr]:
    return [as_text(named(name)) for name in frame.columns]


def shown_as(search: str) -> tuple[float, float] | None:
    """The floats that the page may round to this number, so that a search for 7835.29 finds 7835.289999999999."""
    if not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", search):
        return None
    number = float(search)
    error = min(5e-10 * max(1, abs(number)), 5e-6 * abs(number), 0.005)
    return number - error, number + error
