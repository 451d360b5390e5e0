"""Picks the row groups whose minimum and maximum values allow a match. Integer and date columns are compared."""

import datetime
from collections.abc import Sequence

from lite import dtypes
from lite.dtypes import DataType, Schema
from lite.engine.scan import Comparison, Predicate
from lite.formats.codecs.parquet.footer import Footer, GroupStatistics

# Parquet stores these as signed little-endian integers.
_COMPARABLE = (dtypes.Int8, dtypes.Int16, dtypes.Int32, dtypes.Int64, dtypes.Date)
_EPOCH = datetime.date(1970, 1, 1)


def matching_groups(footer: Footer, schema: Schema, predicate: Predicate) -> tuple[int, ...]:
    def ruled_out(bound: Comparison) -> set[int]:
        if (values := _as_integers(bound.values, schema[bound.column])) is None:
            return set()
        groups = footer.statistics(list(schema).index(bound.column))
        return {position for position, group in enumerate(groups) if not _may_match(group, bound.operator, values)}

    every = set(range(len(footer.group_heights)))
    return tuple(sorted({group for bounds in predicate for group in every.difference(*map(ruled_out, bounds))}))


def _as_integers(literals: Sequence[str], dtype: DataType) -> list[int] | None:
    """SQL literals as Parquet would store them, or None if they cannot be compared."""
    if dtype not in _COMPARABLE:
        return None
    texts = [literal.partition("::")[0].strip("'") for literal in literals]
    try:
        return [(datetime.date.fromisoformat(t) - _EPOCH).days if dtype == dtypes.Date else int(t) for t in texts]
    except ValueError:
        return None


def _may_match(group: GroupStatistics, operator: str, values: list[int]) -> bool:
    if not group.minimum or not group.maximum:
        return True
    low, high = (int.from_bytes(end, "little", signed=True) for end in (group.minimum, group.maximum))
    if operator == "=":
        return any(low <= value <= high for value in values)
    (value,) = values
    return {"<": low < value, "<=": low <= value, ">": high > value, ">=": high >= value}[operator]
