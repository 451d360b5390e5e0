"""What to compute for a column."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from lite.dtypes import DataType, Schema
from lite.errors import Place

# strict fails where Polars fails; exact also fails where a value would change; lenient gives null.
# unasked is for a cast that no one chose: it also fails where the spelling would change, as from 00420 to 420.
CastMode: TypeAlias = Literal["strict", "exact", "unasked", "lenient"]
# The column that stands for each item of a list.
ELEMENT = ""
# A call whose values Python gives. The frame makes it a column before the step is compiled.
FROM_PYTHON = "from_python"


class Col(Struct, frozen=True):
    name: str


class Columns(Struct, frozen=True):
    """Several columns, chosen once the table is known."""

    pick: Callable[[Schema], list[str]]
    by_type: bool = False


class Lit(Struct, frozen=True):
    """A float that is `as_written` counts as a decimal beside one."""

    value: Any
    as_written: bool = False


class Typed(Struct, frozen=True):
    """Text that a user typed, read as the type of what it is compared with."""

    text: str


class Call(Struct, frozen=True):
    """A function, an aggregation or a window of lite.sql. One that `gathers` takes all columns of a selector at once."""

    function: str
    args: tuple[Expression, ...] = ()
    options: dict[str, Any] = {}
    gathers: bool = False


class Cast(Struct, frozen=True):
    operand: Expression
    dtype: DataType
    mode: CastMode = "strict"


class Alias(Struct, frozen=True):
    """A function gives the name from the operand's. None gives that of the leftmost column."""

    operand: Expression
    name: str | Callable[[str], str] | None


class SortKey(Struct, frozen=True):
    by: Expression
    descending: bool = False
    nulls_last: bool = False


class Over(Struct, frozen=True):
    operand: Expression
    partition: tuple[Expression, ...]
    order: tuple[SortKey, ...] = ()


class Kept(Struct, frozen=True):
    """Only the values where `condition` holds."""

    operand: Expression
    condition: Expression


class Sorted(Struct, frozen=True):
    """With no keys, the values in reverse."""

    operand: Expression
    keys: tuple[SortKey, ...]


class EachItem(Struct, frozen=True):
    """`body`, for each item of a list."""

    operand: Expression
    body: Expression


class Located(Struct, frozen=True):
    """An error in the operand points at this place of a formula."""

    operand: Expression
    place: Place


Wrapper: TypeAlias = Cast | Alias | Over | Kept | Sorted | EachItem | Located
Expression: TypeAlias = Col | Columns | Lit | Typed | Call | Wrapper


def output_name(expression: Expression, aliases: bool = True) -> str:
    """Returns the name of the result. As in Polars, that is the name of the leftmost operand."""
    while True:
        match expression:
            case Col(name):
                return name
            case Alias(operand, name) if aliases:
                if name is None:
                    return _first_column(operand) or output_name(operand, aliases=False)
                return name if isinstance(name, str) else name(output_name(operand))
            case Call(args=(first, *_)):
                expression = first
            case Call(function):
                return function
            case Columns() | Lit() | Typed():
                return "literal"
            case _:
                expression = expression.operand


def _first_column(expression: Expression) -> str | None:
    """Returns the leftmost input column, skipping literals: that of `100 - col("a")` is "a"."""
    match expression:
        case Col(name):
            return name
        case Call(function, args):
            # The arguments of `when` alternate between values and conditions, and Polars looks at the values first.
            ordered = (*args[::2], *args[1::2]) if function == "when" else args
            return next(filter(None, map(_first_column, ordered)), None)
        case Columns() | Lit() | Typed():
            return None
    return _first_column(expression.operand)


def parts_of(expression: Expression) -> Iterator[Expression]:
    """It and all within it, but for the bodies that work on a list's items."""
    pending = [expression]
    while pending:
        yield (part := pending.pop())
        match part:
            case Col():
                pass  # the commonest, which need not fail each test below
            case Call(args=args):
                pending += args
            case Over(operand, partition, order):
                pending += [operand, *partition, *(key.by for key in order)]
            case Sorted(operand, keys):
                pending += [operand, *(key.by for key in keys)]
            case Kept(operand, condition):
                pending += [operand, condition]
            case Cast(operand) | Alias(operand) | EachItem(operand) | Located(operand):
                pending.append(operand)
