"""The conditions of a join that say one value is below another. DuckDB joins on two of them by sorting."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, lit
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import DataType, Schema
from lite.nodes.join_keys import Key

ORDERINGS = ("less_than", "at_most", "greater_than", "at_least")


class Ordering(NamedTuple):
    """A left value must be below a right value, or above it."""

    left: Expr
    right: Expr
    is_below: bool
    or_equal: bool

    def test(self) -> Expr:
        low, high = (self.left, self.right) if self.is_below else (self.right, self.left)
        return low <= high if self.or_equal else low < high


def orderings(key: Key, left: Sequence[str], right: Sequence[str], types: Schema) -> list[Ordering]:
    """What a key with these columns requires: one ordering, two for a range, or none for another condition."""
    if key.operator in ORDERINGS:
        values = _comparable(left[0], right[0], types)
        return [Ordering(*values, key.operator in ("less_than", "at_most"), key.operator in ("at_most", "at_least"))]
    found = []
    # Each side must start before the other ends. A single value is its own start and end.
    for first, second in ((left, right), (right, left)) if len(left) + len(right) > 2 else ():
        starts, ends = len(first) == 2, len(second) == 2
        may_touch = (key.ends in ("both", "start") or not starts) and (key.ends in ("both", "end") or not ends)
        low, high = _comparable(first[0], second[-1], types, (key.open_ended and starts, key.open_ended and ends))
        found.append(Ordering(low, high, True, may_touch) if first is left else Ordering(high, low, False, may_touch))
    return found


def _comparable(low: str, high: str, types: Schema, limitless: Sequence[bool] = ()) -> tuple[Expr, Expr]:
    """`limitless` says whether a null in `low` is below all values, and whether one in `high` is above them."""
    values, common = [col(low), col(high)], dtypes.supertype(types[low], types[high])
    # A date stands for its whole day, so a time in the afternoon of a range's last day is in the range.
    if dtypes.Date in (types[low], types[high]) and common != dtypes.Date:
        values = [col(name) if types[name] == dtypes.Date else col(name).dt.date() for name in (low, high)]
        common = dtypes.Date
    for end, is_open in enumerate(limitless):
        if is_open and common and (limits := _limits(common)):
            values[end] = values[end].cast(common).fill_null(lit(limits[end]).cast(common))
    return values[0], values[1]


def within_groups(
    left: LazyFrame, right: LazyFrame, equal: Mapping[str, list[str]], ordering: Ordering
) -> tuple[LazyFrame, LazyFrame, Ordering]:
    """Restate an ordering on each row's rank by its `equal` keys and then its value, which is added to both frames.

    One such ordering each way can hold only within a group, so the two replace the equal keys. With those keys, DuckDB
    would compare all pairs of each group.
    """
    names = [*(f"group {index + 1}" for index in range(len(equal["left"]))), "value"]
    rank = "rank below" if ordering.is_below else "rank above"
    keys = {"left": [*map(col, equal["left"]), ordering.left], "right": [*map(col, equal["right"]), ordering.right]}
    sides = {"left": left, "right": right}
    values = [sides[label].select(map(Expr.alias, keys[label], names)) for label in sides]
    ranks = concat(values, how="vertical_relaxed").drop_nulls().unique().sort(names).with_row_index(rank).cache()
    left, right = (
        frame.with_columns(map(Expr.alias, keys[label], names))
        .join(ranks, names)
        .drop(names)
        .rename({rank: f"{label} {rank}"})
        for label, frame in sides.items()
    )
    return left, right, ordering._replace(left=col(f"left {rank}"), right=col(f"right {rank}"))


def _limits(dtype: DataType) -> tuple[Any, Any] | None:
    """The lowest and the highest value of a type. With them in place of nulls, the join can still be done by sorting."""
    match dtype:
        case dtypes.Datetime(time_unit="ns"):
            return datetime.datetime(1678, 1, 1), datetime.datetime(2262, 1, 1)
        case dtypes.Datetime():
            return datetime.datetime.min, datetime.datetime.max
        case dtypes.Date:
            return datetime.date.min, datetime.date.max
        case dtypes.Time:
            return datetime.time.min, datetime.time.max
        case dtypes.Duration():
            return -datetime.timedelta(days=100_000), datetime.timedelta(days=100_000)
        case dtypes.Decimal(precision=precision, scale=scale):
            return Decimal((1, (9,) * precision, -scale)), Decimal((0, (9,) * precision, -scale))
        case dtypes.String:
            return "", "\U0010ffff"
        case _ if dtype in dtypes.FLOATS:
            return float("-inf"), float("inf")
        case _ if dtype in dtypes.INTEGERS:
            return dtypes.integer_range(dtype)[0], dtypes.integer_range(dtype)[-1]
    return None
