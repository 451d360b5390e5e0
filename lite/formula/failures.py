"""The rows in which a part of a formula has no result. A notice counts them, unless the formula deals with them."""

from collections.abc import Sequence
from typing import NamedTuple

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call


class Failure(NamedTuple):
    """A part of a formula that gives null where it has no result, such as a division by zero.

    One with no `cause` gets no notice, and matters only to iferror. `is_error` marks one that would fail the step
    outside iferror, so that a function which handles nulls does not deal with it.
    """

    cause: str
    happened: Expr
    is_error: bool = False


class Failures(list[Failure]):
    """The failures of a formula, in their written order."""

    def note(self, cause: str, arguments: Sequence[Expr], result: Expr, is_error: bool = False) -> None:
        happened = call("and", *(each.is_not_null() for each in arguments), result.is_null())
        self.append(Failure(cause, happened, is_error))

    def count_only_where(self, condition: Expr, start: int, end: int | None = None) -> None:
        """Count these failures only in rows that meet the condition. Computing them elsewhere could raise an error."""
        self[start:end] = [_only_where(each, condition) for each in self[start:end]]

    def handle_nulls(self, result: Expr, start: int) -> None:
        """The failures since `start` are dealt with in the rows where `result` has a value."""
        self[start:] = [each if each.is_error else _only_where(each, result.is_null()) for each in self[start:]]

    def catch(self, value: Expr, start: int) -> Expr:
        """Deal with the failures since `start`. Return whether one of them happened, or `value` raised an error."""
        failed = call("or", False, *(each.happened for each in self[start:]))
        del self[start:]
        return call("attempt", value).is_null() | attempted(failed).fill_null(False)


def _only_where(failure: Failure, condition: Expr) -> Failure:
    return failure._replace(happened=call("when", failure.happened, condition, False))


def attempted(value: Expr) -> Expr:
    """The value, or null in a row where computing it raises an error."""
    return call("attempt", value).list.first()
