"""Joins whose keys are not all equal. The rows are numbered, and the matching pairs of numbers are found first.

That is an inner join of the keys alone, which DuckDB does by sorting. Each kind of join and each output is then a join on
those numbers.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, column
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.errors import SchemaError, SettingsError
from lite.nodes.join_keys import NEAREST, SEARCHES, Key, by_key, key_types
from lite.nodes.join_orderings import ORDERINGS, orderings, within_groups
from lite.nodes.sides import Side
from lite.nodes.tolerance import distance, is_within_text

Label = Literal["left", "right"]
ROW = {"left": "left row (join)", "right": "right row (join)"}
_MATCH, _MATCHES = "matching row (join)", "matches (join)"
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
        if self._nearest or len(self._others) > 1 or self._others[0].key.operator not in ORDERINGS:
            return self.pairs
        (match,) = self._others
        other, (name,) = ("right", match.right) if label == "left" else ("left", match.left)
        wants_largest = (match.key.operator in ("less_than", "at_most")) == (label == "left")
        ranked = self._keys[other].sort(name, descending=wants_largest, nulls_last=True)
        best = ranked.unique(self._equal[other], keep="first") if self._equal[other] else ranked.head(1)
        return self._all_pairs(**self._keys | {other: best})

    def _all_pairs(self, left: LazyFrame, right: LazyFrame) -> LazyFrame:
        ordered = [found for each in self._others for found in orderings(each.key, each.left, each.right, self._types)]
        tests = [test for each in self._others for test in _unordered_tests(each)]
        equal, directions = self._equal, [each.is_below for each in ordered]
        if equal["left"] and len(set(directions)) < 2:
            pairs = left.join(right, left_on=equal["left"], right_on=equal["right"])
            return pairs.filter(*(each.test() for each in ordered), *tests)
        for at in map(directions.index, (True, False)) if equal["left"] else ():
            left, right, ordered[at] = within_groups(left, right, equal, ordered[at])
        # DuckDB compares all pairs if it guesses that a side is small. Of cached rows it knows the number.
        return left.cache().join_where(right.cache(), *(each.test() for each in ordered), *tests)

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
            pairs = (
                left.cache()
                .sort(a)
                .join_asof(
                    right.unique([*self._equal["right"], b], keep="first").sort(b),
                    left_on=a,
                    right_on=b,
                    strategy=_STRATEGIES[key.operator],
                    allow_exact_matches=key.or_equal,
                    **groups,
                )
            )
            pairs = pairs.drop_nulls(ROW["right"])
        if not key.tolerance.strip():
            return pairs
        return pairs.filter(is_within_text(col(a), col(b), dtype, key.tolerance, ("on", match.position, "tolerance")))


def _unordered_tests(match: _Match) -> list[Expr]:
    left, right = col(match.left[0]), col(match.right[0])
    if match.key.operator in SEARCHES:
        whole, part = (left, right) if match.key.operator == "contains" else (right, left)
        return [whole.str.contains(part, literal=True), part != ""]
    return [left != right] if match.key.operator == "not_equals" else []
