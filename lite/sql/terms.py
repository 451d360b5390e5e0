"""Terms, which are compiled expressions with known types, and the rules that bring them to a common type."""

import datetime
import decimal
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from lite import dtypes
from lite.dtypes import DataType, Datetime, Duration
from lite.errors import SchemaError
from lite.notices import excerpt
from lite.plan.expressions import Lit, Typed
from lite.sql.casts import cast, widen
from lite.sql.text import literal
from lite.sql.zones import wall_clock, zone_named

Result: TypeAlias = tuple[str, DataType]


class Term(Struct, frozen=True):
    sql: str
    dtype: DataType
    name: str = "literal"
    # Set for a constant, whose type is not final: it adopts the type of the column that it is used with.
    constant: Lit | Typed | None = None

    @staticmethod
    def of(value: object) -> "Term":
        return constant_term(Lit(value))

    def describe(self) -> str:
        if self.constant is None:
            return f'column "{self.name}" ({self.dtype})'
        return repr(self.constant.value if isinstance(self.constant, Lit) else self.constant.text)

    def require(self, accepted: bool, action: str, kind: str) -> None:
        if not accepted and self.dtype != dtypes.Null:
            raise SchemaError(f"{action} needs {kind}, but was given {self.describe()}.")

    def as_type(self, dtype: DataType) -> str:
        return widen(self.sql, self.dtype, dtype)


def constant_term(constant: Lit | Typed) -> Term:
    return Term(*literal(constant.value if isinstance(constant, Lit) else constant.text), constant=constant)


def with_literal_types(*terms: Term) -> list[Term]:
    """Gives each constant the type of the first column among the terms, where the value allows it."""
    anchor = next((term for term in terms if term.constant is None), terms[0])
    return [_adapt_constant(term, anchor) for term in terms]


def unify(*terms: Term, action: str, or_text: bool = False) -> tuple[list[str], DataType]:
    """Casts the terms to their common type. With `or_text`, text and any other scalar type unify as text."""
    terms = tuple(with_literal_types(*terms))
    kinds = {term.dtype for term in terms}
    if or_text and dtypes.String in kinds and not any(map(dtypes.is_nested, kinds)):
        return [cast(term.sql, term.dtype, dtypes.String, "strict", term.name) for term in terms], dtypes.String
    if or_text or action == "compare":
        terms = _booleans_as_numbers(terms)
    common: DataType = dtypes.Null
    for term in terms:
        if (wider := dtypes.supertype(common, term.dtype)) is None:
            other = next(other for other in terms if dtypes.supertype(other.dtype, term.dtype) is None)
            raise SchemaError(f"Cannot {action} {other.describe()} and {term.describe()}. Give them one type first.")
        common = wider
    return [term.as_type(common) for term in terms], common


def unify_for_comparison(first: Term, *others: Term) -> tuple[list[str], DataType]:
    """Unifies terms for a comparison. A date that a user typed matches any timestamp on that day."""
    typed = [term.constant.text.strip() for term in others if isinstance(term.constant, Typed)]
    if typed and isinstance(first.dtype, Datetime) and all(len(text) == len("2026-01-31") for text in typed):
        first = Term(f"CAST({wall_clock(first.sql, first.dtype)} AS DATE)", dtypes.Date, first.name)
    return unify(first, *others, action="compare")


def without_loss(term: Term, common: DataType) -> str:
    """Casts to a common type, and fails if that changes a value, as a float would round a large integer."""
    if common in dtypes.FLOATS or common == dtypes.String:
        return cast(term.sql, term.dtype, common, "exact", term.name)
    return term.as_type(common)


def as_keys(*terms: Term) -> list[str]:
    _, common = unify(*terms, action="join on")
    return [without_loss(term, common) for term in terms]


def _booleans_as_numbers(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Converts booleans to 1 and 0 if any other term is a number, as Polars does."""
    number = next((term.dtype for term in terms if dtypes.is_numeric(term.dtype)), None)
    return tuple(
        Term(cast(term.sql, term.dtype, number, "strict", term.name), number, term.name)
        if number and term.dtype == dtypes.Boolean
        else term
        for term in terms
    )


def _adapt_constant(term: Term, anchor: Term) -> Term:
    if isinstance(term.constant, Typed):
        term = constant_term(Lit(_parse_user_text(term.constant.text, anchor)))
    if not isinstance(term.constant, Lit) or anchor.constant is not None:
        return term
    value, dtype = term.constant.value, anchor.dtype
    if term.constant.as_written and isinstance(dtype, dtypes.Decimal):
        return Term.of(decimal.Decimal(repr(value)))
    if isinstance(dtype, dtypes.Enum) and value in dtype.categories:
        return Term(term.as_type(dtype), dtype, constant=term.constant)
    fits_integer = type(value) is int and dtype in dtypes.INTEGERS and value in dtypes.integer_range(dtype)
    if fits_integer or (type(value) in (int, float) and dtype in dtypes.FLOATS):
        return Term(term.as_type(dtype), dtype, constant=term.constant)
    return term


def _number(text: str) -> int | decimal.Decimal:
    number = decimal.Decimal(text)
    if not number.is_finite() or abs(number.adjusted()) >= dtypes.MAX_PRECISION:
        raise ValueError(text)
    return int(number) if number == number.to_integral_value() else number


def _parse_timestamp(text: str, zone: str | None) -> datetime.datetime:
    timestamp = datetime.datetime.fromisoformat(text)
    if timestamp.tzinfo and not zone:
        raise ValueError(text)
    return timestamp.replace(tzinfo=zone_named(zone)) if zone and not timestamp.tzinfo else timestamp


def _parse_user_text(text: str, anchor: Term) -> Any:
    read: Callable[[str], Any]
    match dtype := anchor.dtype:
        case _ if dtype in dtypes.FLOATS:
            read, example = float, "12.5"
        case _ if dtypes.is_numeric(dtype):
            read, example = _number, "12"
        case dtypes.Boolean:
            read, example = lambda word: {"true": True, "false": False}[word.lower()], "true or false"
        case dtypes.Date:
            read, example = datetime.date.fromisoformat, "2026-01-31"
        case dtypes.Time:
            read, example = datetime.time.fromisoformat, "08:15"
        case Datetime(time_zone=zone):
            read, example = lambda given: _parse_timestamp(given, zone), "2026-01-31 08:15"
        case Duration():
            read, example = lambda seconds: datetime.timedelta(seconds=float(seconds)), "90, in seconds"
        case _:
            return text
    try:
        return read(text.strip())
    except (ValueError, KeyError, ArithmeticError):
        message = f"{excerpt(text)} cannot be compared with {anchor.describe()}. Write it like {example}."
        raise SchemaError(message) from None
