"""Picks the row groups whose minimum and maximum values allow a match.

Floats are not compared, since their statistics leave NaN out. Nor are decimals that are stored as bytes, which some
writers have ordered wrongly.
"""

import datetime
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Schema
from lite.engine.scan import Comparison, Predicate
from lite.formats.codecs.parquet.footer import Footer, GroupStatistics

_SIGNED = (dtypes.Int8, dtypes.Int16, dtypes.Int32, dtypes.Int64)
_EPOCH = datetime.datetime(1970, 1, 1)


def matching_groups(footer: Footer, schema: Schema, predicate: Predicate) -> tuple[int, ...]:
    def ruled_out(bound: Comparison) -> set[int]:
        position = list(schema).index(bound.column)
        if (as_stored := _conversion(footer, position, schema[bound.column])) is None:
            return set()
        try:
            values = [as_stored(_text_of(literal)) for literal in bound.values]
        except (ValueError, TypeError):
            return set()
        groups = footer.statistics(position)
        return {number for number, group in enumerate(groups) if not _may_match(group, bound.operator, values)}

    every = set(range(len(footer.group_heights)))
    return tuple(sorted({group for bounds in predicate for group in every.difference(*map(ruled_out, bounds))}))


def _text_of(literal: str) -> str:
    return literal[1 : literal.rindex("'")].replace("''", "'") if literal.startswith("'") else literal


def _conversion(footer: Footer, position: int, dtype: DataType) -> Callable[[str], Any] | None:
    """How a literal's text becomes what the column stores, or None if the two cannot be compared."""
    if dtype in _SIGNED:
        return int
    if dtype == dtypes.Date:
        return lambda text: (datetime.date.fromisoformat(text) - _EPOCH.date()).days
    if dtype == dtypes.String and footer.is_text(position):
        return str.encode
    if isinstance(dtype, Decimal) and footer.is_integer(position):
        return lambda text: Fraction(text) * 10**dtype.scale
    if isinstance(dtype, Datetime) and (per_second := footer.ticks_per_second(position)):
        return partial(_ticks, per_second)
    return None


def _ticks(per_second: int, text: str) -> Fraction:
    whole, _, digits = text.partition(".")
    seconds = (datetime.datetime.fromisoformat(whole) - _EPOCH) // datetime.timedelta(seconds=1)
    return (seconds + Fraction(f"0.{digits}0")) * per_second


def _may_match(group: GroupStatistics, operator: str, values: Sequence[Any]) -> bool:
    if not group.minimum or not group.maximum:
        return True
    low: Any
    high: Any
    if isinstance(values[0], bytes):
        # A writer may have cut a long text short.
        low, high = group.minimum, group.maximum + b"\xff"
    else:
        low, high = (int.from_bytes(end, "little", signed=True) for end in (group.minimum, group.maximum))
    if operator == "=":
        return any(low <= value <= high for value in values)
    (value,) = values
    return bool({"<": low < value, "<=": low <= value, ">": high > value, ">=": high >= value}[operator])
