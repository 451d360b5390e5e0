"""The expression tree: what to compute for a column."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from lite.dtypes import DataType, Schema
from lite.errors import Span

# How a cast treats a value that it cannot convert:
# - "strict" fails where Polars fails.
# - "exact" also fails where the value would change, as from 2.5 to 2.
# - "lenient" gives null.
# - "implicit" is for a cast that the user did not ask for. It also fails where a format is lost, as from 00420 to 420.
CastMode: TypeAlias = Literal["strict", "exact", "implicit", "lenient"]
# The column name that `element()` uses for each item of a list.
ELEMENT = ""
# Marks a call whose values come from Python. The frame turns it into a column before the plan is compiled.
FROM_PYTHON = "from_python"
# Marks a call that gives a row for each item of one list. The frame turns it into operations on that list.
EXPLODE = "explode"
# Marks a call that gives a column for each field of a struct. The frame replaces it, once it knows the fields.
UNNEST = "struct.unnest"
# Marks a horizontal call whose option `combine` builds an expression from the columns, once the selectors have chosen them.
FOLD = "fold"


class Col(Struct, frozen=True):
    name: str


class Columns(Struct, frozen=True):
    """A selector. `pick` chooses the columns once the table's schema is known."""

    pick: Callable[[Schema], list[str]]
    by_type: bool = False


class Lit(Struct, frozen=True):
    """A constant. With `as_written`, a float that is combined with a Decimal column is treated as a decimal.

    With `is_now`, it is the current date or time, which an exported script reads again in each run.
    """

    value: Any
    as_written: bool = False
    is_now: bool = False


class Typed(Struct, frozen=True):
    """Text that a user typed. It is parsed as the type of the column that it is used with."""

    text: str


class Call(Struct, frozen=True):
    """A call of a function, an aggregation or a window function in `lite.sql`.

    A selector among the arguments normally expands to one call per column. With `is_horizontal`, as in `sum_horizontal`, one
    call receives all of its columns.
    """

    function: str
    args: tuple[Expression, ...] = ()
    options: dict[str, Any] = {}
    is_horizontal: bool = False


class Cast(Struct, frozen=True):
    operand: Expression
    dtype: DataType
    mode: CastMode = "strict"


class Alias(Struct, frozen=True):
    """Renames the operand. A function computes the new name from the old, and None keeps the input column's name."""

    operand: Expression
    name: str | Callable[[str], str] | None


class SortKey(Struct, frozen=True):
    by: Expression
    descending: bool = False
    nulls_last: bool = False


class Over(Struct, frozen=True):
    """Computes the operand within each group. With `by_group`, the groups' results follow one another."""

    operand: Expression
    partition: tuple[Expression, ...]
    order: tuple[SortKey, ...] = ()
    by_group: bool = False


class Filtered(Struct, frozen=True):
    """Keeps only the values for which `condition` is true."""

    operand: Expression
    condition: Expression


class Sorted(Struct, frozen=True):
    """Sorts the values by `keys`, or reverses them if there are no keys."""

    operand: Expression
    keys: tuple[SortKey, ...]


class ListEval(Struct, frozen=True):
    """Evaluates `body` over the items of a list. An aggregate is a list of one item, unless `unwraps` is set."""

    operand: Expression
    body: Expression
    unwraps: bool = False


class Located(Struct, frozen=True):
    """Records where the operand is in a formula's text, so that an error can point there."""

    operand: Expression
    place: Span


Wrapper: TypeAlias = Cast | Alias | Over | Filtered | Sorted | ListEval | Located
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
    """Yields the expression and all of its descendants, except for the body of a `list.eval`."""
    pending = [expression]
    while pending:
        yield (part := pending.pop())
        match part:
            case Col():
                pass  # This is the most common case, so it is tested first for speed.
            case Call(args=args):
                pending += args
            case Over(operand, partition, order):
                pending += [operand, *partition, *(key.by for key in order)]
            case Sorted(operand, keys):
                pending += [operand, *(key.by for key in keys)]
            case Filtered(operand, condition):
                pending += [operand, condition]
            case Cast(operand) | Alias(operand) | ListEval(operand) | Located(operand):
                pending.append(operand)
