"""What a function of formulas is, and how it takes its arguments."""

import datetime
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, lit
from lite.dtypes import Int64
from lite.errors import FormulaError
from lite.plan.expressions import Lit

UNREADABLE = "{name} could not read the value"
_WRITTEN_OUT = {str: "text in quotes", int: "a whole number", bool: "true or false"}


@dataclass(frozen=True)
class Function:
    """A function of formulas. `failure` is the notice for rows in which it gives null although no argument is null."""

    help: str
    build: Callable[..., Expr]
    failure: str = ""
    # The function exists to handle nulls, as ifnull does, so a null from its arguments needs no notice.
    handles_null: bool = False
    is_volatile: bool = False
    # It gives null where it finds nothing. That needs no notice, but iferror catches it.
    searches: bool = False
    # The same function with null in place of an error. iferror uses it, since catching an error in each row is slow.
    lenient: Callable[..., Expr] | None = None

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.build)

    @property
    def usage(self) -> str:
        def describe(parameter: inspect.Parameter) -> str:
            if parameter.kind == parameter.VAR_POSITIONAL:
                return "…"
            return parameter.name + "?" * (parameter.default is not parameter.empty)

        return f"({', '.join(map(describe, self.signature.parameters.values()))})"


def constant(argument: Any, kind: type) -> Any:
    value = argument.tree.value if isinstance(argument, Expr) and isinstance(argument.tree, Lit) else argument
    if type(value) is not kind:
        raise FormulaError(f"This argument must be {_WRITTEN_OUT[kind]}, written out.")
    return value


def string_literal(value: Expr) -> str | None:
    """The text of a string literal, or None for any other expression."""
    return value.tree.value if isinstance(value.tree, Lit) and isinstance(value.tree.value, str) else None


def as_text(value: Any) -> Expr:
    argument = lit(value)
    return call("as_text", argument) if string_literal(argument) is None else argument


def as_temporal(value: Expr) -> Expr:
    """Read a string literal as an ISO date or datetime. Any other expression is returned as it is."""
    if (text := string_literal(value)) is None:
        return value
    try:
        return lit((datetime.date if len(text) <= len("2026-01-31") else datetime.datetime).fromisoformat(text))
    except ValueError:
        raise FormulaError(f'"{text}" is not a date. Write one like "2026-01-31".') from None


def as_int64(count: Expr) -> Expr:
    """Polars' counts and date parts have few bits, which arithmetic would soon overflow."""
    return count.cast(Int64)


def as_whole(n: Any) -> Expr:
    """A count or a position. It may come as a float, from floor or round, but it must not have a fraction."""
    value = lit(n)
    return value if isinstance(value.tree, Lit) and type(value.tree.value) is int else value.cast(Int64, exact=True)


def as_position(n: Any) -> Expr:
    """A position that counts from 1, or from the end if it is negative."""
    if (position := as_whole(n)).tree == Lit(0):
        raise FormulaError("This counts from 1. Write 1 for the first, or -1 for the last.")
    return position
