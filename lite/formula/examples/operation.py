"""One function call in a formula that is being searched for."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from lite.formula.writing import quote

Kind: TypeAlias = Literal["text", "number", "date"]


class Operation(NamedTuple):
    """`before` and `after` are written around its operand. A lower `cost` means that it is more likely what was meant."""

    before: str
    after: str
    apply: Callable[[Any], Any]
    cost: float
    gives: Kind = "text"
    # The strftime code, if it writes a part of a date.
    code: str = ""
    # A pattern that it depends on. A row with more or fewer matches than the examples have makes it doubtful.
    regex: re.Pattern[str] | None = None


def function(
    name: str, *arguments: str | int, apply: Callable[[Any], Any], cost: float, gives: Kind = "text"
) -> Operation:
    written = "".join(f", {quote(each) if isinstance(each, str) else each}" for each in arguments)
    return Operation(f"{name}(", f"{written})", apply, cost, gives)
