"""What to compute for a column."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from lite.dtypes import DataType

# strict fails where Polars fails; exact also fails where a value would change; lenient gives null.
# unasked is for a cast that no one chose: it also fails where the spelling would change, as from 00420 to 420.
CastMode: TypeAlias = Literal["strict", "exact", "unasked", "lenient"]


class Col(Struct, frozen=True):
    name: str


class Lit(Struct, frozen=True):
    value: Any


class Typed(Struct, frozen=True):
    """Text that a user typed, read as the type of what it is compared with."""

    text: str


class Call(Struct, frozen=True):
    """A function of lite.sql.functions, or an aggregation of lite.sql.aggregations."""

    function: str
    args: tuple[Expression, ...] = ()
    options: dict[str, Any] = {}


class Cast(Struct, frozen=True):
    operand: Expression
    dtype: DataType
    mode: CastMode = "strict"


class Alias(Struct, frozen=True):
    operand: Expression
    name: str


Expression: TypeAlias = Col | Lit | Typed | Call | Cast | Alias


def output_name(expression: Expression) -> str:
    """As in Polars, a result is named after its leftmost column."""
    match expression:
        case Col(name) | Alias(name=name):
            return name
        case Cast(operand) | Call(args=(operand, *_)):
            return output_name(operand)
        case Call(function):
            return function
    return "literal"
