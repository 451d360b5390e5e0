"""Joins whose keys are not all equal. The rows are numbered, and the matching pairs of numbers are found first.

That is an inner join of the keys alone, which DuckDB does by sorting. Each kind of join and each output is then a join on
those numbers.
"""

import datetime
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, column, lit
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.errors import SchemaError, SettingsError
from lite.nodes.join_keys import NEAREST, Key, by_key, key_types
from lite.nodes.sides import Side
from lite.nodes.tolerance import distance, is_within_text

Label = Literal["left", "right"]
ROW = {"left": "left row (join)", "right": "right row (join)"}
_MATCH, _MATCHES = "matching row (join)", "matches (join)"
_ORDERINGS = {"less_than": operator.lt, "at_most": operator.le, "greater_than": operator.gt, "at_least": operator.ge}
_STRATEGIES: dict[str, Any] = {"before": "backward", "after": "forward", "nearest": "nearest"}


class _Match(NamedTuple):
    """A key, its position in the settings, and its columns in each side's frame of keys."""

    key: Key
    position: int
    left: list[str]
    right: list[str]


class Pairing:
    """`pairs` has the numbers of the rows that match, under the names in `ROW`."""

    def __init__(self, left: Side, right: Side, on: Sequence[Key]) -> None:
        self.sides = {"left": left, "right": right}
        self._types: dict[str, DataType] = {}
        self._keys: dict[str, LazyFrame] = {}
        names = {}
        for label, side in self.sides.items():
            names[label], types = [f"{label} {at + 1}" for at in range(len(side.keys))], key_types(side)
            sources = dict(zip(names[label], side.keys, strict=True))
            self._types |= {new: types[old] for new, old in sources.items()}
            keys = side.frame.select(column(old).alias(new) for new, old in sources.items())
            self._keys[label] = keys.with_row_index(ROW[label])
        matches = [_Match(key, at, a, b) for at, (key, a, b) in enumerate(by_key(on, names["left"], names["right"]))]
        self._equal = {
            "left": [each.left[0] for each in matches if each.key.operator == "equals"],
            "right": [each.right[0] for each in matches if each.key.operator == "equals"],
        }
        self._others = [each for each in matches if each.key.operator not in ("equals", *NEAREST)]
        self._nearest = [each for each in matches if each.key.operator in NEAREST]
        if len(self._nearest) > 1:
            raise SettingsError("Only one key can take the nearest row. Give the others another condition.")
        found = self._nearest_pairs(*self._nearest) if self._nearest else self._all_pairs(**self._keys)
        self.pairs = found.select(*ROW.values()).cache()

    def numbered(self, label: Label) -> LazyFrame:
        return self.sides[label].frame.with_row_index(ROW[label])

    def as_equal_keys(self, keeps_left: bool, is_lookup: bool) -> tuple[Side, Side]:
        """Sides to join on equal keys: each left row once for each match, with that right row's number as its key."""
        left = self.numbered("left")
        if is_lookup:
            counted = left.join(self.pairs.group_by(ROW["left"]).len(_MATCHES), ROW["left"], "left")
            rule = "In a lookup, a left row must match at most one right row"
            left = counted.require(col(_MATCHES).fill_null(0) <= 1, rule).drop(_MATCHES)
        pairs = self.pairs.rename({ROW["right"]: _MATCH})
        left = left.join(pairs, ROW["left"], "left" if keeps_left else "inner").drop(ROW["left"])
        return (
            Side(left, [_MATCH], [*self.sides["left"].unwanted, _MATCH]),
            Side(self.numbered("right"), [ROW["right"]], [*self.sides["right"].unwanted, ROW["right"]]),
        )

    def filter(self, frame: LazyFrame, label: Label, how: Literal["semi", "anti"]) -> LazyFrame:
        """The rows of `frame`, which has those of that side, that have a match or that have none."""
        return frame.with_row_index(ROW[label]).join(self._deciding_pairs(label), ROW[label], how).drop(ROW[label])

    def _deciding_pairs(self, label: Label) -> LazyFrame:
        """At least one pair for each row of this side that has any. A lone `<` needs only the other side's largest key."""
        if self._nearest or len(self._others) > 1 or self._others[0].key.operator not in _ORDERINGS:
            return self.pairs
        (match,) = self._others
        other, (name,) = ("right", match.right) if label == "left" else ("left", match.left)
        wants_largest = (match.key.operator in ("less_than", "at_most")) == (label == "left")
        ranked = self._keys[other].sort(name, descending=wants_largest, nulls_last=True)
        best = ranked.unique(self._equal[other], keep="first") if self._equal[other] else ranked.head(1)
        return self._all_pairs(**self._keys | {other: best})

    def _all_pairs(self, left: LazyFrame, right: LazyFrame) -> LazyFrame:
        tests = [test for each in self._others for test in self._tests(each)]
        if self._equal["left"]:
            return left.join(right, left_on=self._equal["left"], right_on=self._equal["right"]).filter(*tests)
        return left.join_where(right, *tests)

    def _tests(self, match: _Match) -> list[Expr]:
        key, left, right = match.key, match.left, match.right
        if key.operator in _ORDERINGS:
            return [self._compare(left[0], _ORDERINGS[key.operator], right[0])]
        if key.operator == "not_equals":
            return [col(left[0]) != col(right[0])]
        if key.operator in ("contains", "part_of"):
            whole, part = (left[0], right[0]) if key.operator == "contains" else (right[0], left[0])
            return [col(whole).str.contains(col(part), literal=True), col(part) != ""]
        has_start, has_end = key.ends in ("both", "start"), key.ends in ("both", "end")
        tests = []
        # Each side must start before the other ends. A single value is its own start and end.
        for first, second in ((left, right), (right, left)):
            starts, ends = len(first) == 2, len(second) == 2
            may_touch = (has_start or not starts) and (has_end or not ends)
            limitless = key.open_ended and starts, key.open_ended and ends
            tests.append(self._compare(first[0], operator.le if may_touch else operator.lt, second[-1], limitless))
        return tests

    def _compare(self, a: str, test: Callable[[Expr, Expr], Any], b: str, limitless: Sequence[bool] = ()) -> Expr:
        """`limitless` says whether a null in `a` is below all values, and whether one in `b` is above them."""
        values, types = [col(a), col(b)], [self._types[a], self._types[b]]
        common = dtypes.supertype(*types)
        # A date stands for its whole day, so a time in the afternoon of a range's last day is in the range.
        if dtypes.Date in types and common != dtypes.Date:
            values = [
                each if dtype == dtypes.Date else each.dt.date() for each, dtype in zip(values, types, strict=True)
            ]
            common = dtypes.Date
        for end, is_open in enumerate(limitless):
            if is_open and common and (limits := _limits(common)):
                values[end] = values[end].cast(common).fill_null(lit(limits[end]).cast(common))
        return test(*values)  # type: ignore[no-any-return]

    def _nearest_pairs(self, match: _Match) -> LazyFrame:
        key, (a,), (b,) = match.key, match.left, match.right
        dtype = dtypes.supertype(self._types[a], self._types[b]) or dtypes.Null
        if not (dtypes.is_numeric(dtype) or dtypes.is_temporal(dtype)):
            raise SchemaError(f'The nearest row is found by a number, a date or a time, but "{key.left}" is {dtype}.')
        left, right = (
            (keys if self._types[name] == dtype else keys.with_columns(col(name).cast(dtype, exact=True))).drop_nulls(
                name
            )
            for keys, name in zip(self._keys.values(), (a, b), strict=True)
        )
        if self._others:
            pairs = self._all_pairs(left, right)
            if key.operator != "nearest":
                pairs = pairs.filter(col(b) <= col(a) if key.operator == "before" else col(b) >= col(a))
            pairs = pairs if key.or_equal else pairs.filter(col(a) != col(b))
            ranks = distance(col(a), col(b), dtype), b, ROW["right"]
            pairs = pairs.sort(*ranks, descending=[False, True, False]).unique(ROW["left"], keep="first")
        else:
            groups: dict[str, Any] = {f"by_{label}": names for label, names in self._equal.items() if names}
            pairs = left.sort(a).join_asof(
                right.unique([*self._equal["right"], b], keep="first").sort(b),
                left_on=a,
                right_on=b,
                strategy=_STRATEGIES[key.operator],
                allow_exact_matches=key.or_equal,
                **groups,
            )
            pairs = pairs.drop_nulls(ROW["right"])
        if not key.tolerance.strip():
            return pairs
        return pairs.filter(is_within_text(col(a), col(b), dtype, key.tolerance, ("on", match.position, "tolerance")))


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
