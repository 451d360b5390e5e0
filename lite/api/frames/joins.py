"""Joins."""

from __future__ import annotations

from typing import Any, Literal, Self

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, concat_str, max_horizontal, min_horizontal, named, when
from lite.api.expressions.operand import to_trees
from lite.api.frames.reshaping import Reshaping
from lite.api.frames.steps import WORKING, lazy_frame
from lite.dtypes import String
from lite.errors import CheckError, SettingsError
from lite.notices import excerpt
from lite.plan import relations as plans
from lite.plan.expressions import Alias, Col
from lite.plan.relations import JoinKind

_PLACE, _COUNT = f"{WORKING}place", f"{WORKING}count"
_LEADING: dict[str | None, Literal["left", "right"] | None] = {
    None: None,
    "none": None,
    "left": "left",
    "left_right": "left",
    "right": "right",
    "right_left": "right",
}


class Joining(Reshaping):
    def join(
        self,
        other: Any,
        on: Any = None,
        how: Literal[JoinKind, "outer"] = "inner",
        *,
        left_on: Any = None,
        right_on: Any = None,
        suffix: str = "_right",
        validate: Literal["m:m", "m:1", "1:m", "1:1"] = "m:m",
        nulls_equal: bool = False,
        coalesce: bool | None = None,
        maintain_order: Literal["none", "left", "left_right", "right", "right_left"] | None = None,
        join_nulls: bool = False,
    ) -> Self:
        """Unless `maintain_order` says otherwise, the rows are in the order of the left ones, but for a right join."""
        other = lazy_frame(other)
        nulls_equal = nulls_equal or join_nulls  # its name in Polars 1
        how = "full" if how == "outer" else how
        keys = [
            to_trees([] if given is None else [given]) for given in ((left_on, right_on) if on is None else (on, on))
        ]
        if len(keys[0]) != len(keys[1]) or bool(keys[0]) == (how == "cross"):
            raise SettingsError("A join needs as many left keys as right ones, and a cross join needs none.")
        if not all(isinstance(key, Col) for side in keys for key in side):
            left, right = ([f"{WORKING}{side}{at}" for at in range(len(keys[0]))] for side in ("left", "right"))
            ours, theirs = self.with_columns(map(Alias, keys[0], left)), other.with_columns(map(Alias, keys[1], right))
            options: Any = {"suffix": suffix, "validate": validate, "nulls_equal": nulls_equal, "coalesce": False}
            options["maintain_order"] = maintain_order
            return ours.join(theirs, how=how, left_on=left, right_on=right, **options).drop(left, right, strict=False)
        left, right = ([key.name for key in side if isinstance(key, Col)] for side in keys)
        ours = self._with_unique(left, "left", nulls_equal) if validate.startswith("1") else self
        theirs = other._with_unique(right, "right", nulls_equal) if validate.endswith("1") else other
        pairs = tuple(zip(left, right, strict=True))
        leading = _LEADING[maintain_order]
        plan = plans.Join((ours.plan, theirs.plan), how, pairs, suffix, coalesce, nulls_equal, leading=leading)
        return ours._then(plan, theirs)

    def _with_unique(self, keys: list[str], side: str, nulls_equal: bool) -> Self:
        def guard() -> None:
            counts = (self if nulls_equal else self.drop_nulls(keys)).group_by(map(named, keys)).len(_COUNT)
            for key, count in counts.filter(col(_COUNT) > 1).select(key_text(keys), _COUNT).head(1)._rows():
                raise CheckError(
                    f"The key {excerpt(key)} is in {count:,} rows of the {side} table, where it must be unique."
                )

        return self._guarded(guard)

    def join_where(self, other: Any, *predicates: Any, suffix: str = "_right") -> Self:
        return self.join(other, how="cross", suffix=suffix).filter(*predicates)

    def join_asof(
        self,
        other: Any,
        *,
        on: str | None = None,
        left_on: str | None = None,
        right_on: str | None = None,
        by: Any = None,
        by_left: Any = None,
        by_right: Any = None,
        strategy: Literal["backward", "forward", "nearest"] = "backward",
        suffix: str = "_right",
        tolerance: Any = None,
        allow_exact_matches: bool = True,
        coalesce: bool = True,
        check_sortedness: bool = True,
    ) -> Self:
        """Neither frame needs to be sorted."""
        ours, theirs = on or left_on, on or right_on
        if not ours or not theirs:
            raise SettingsError("An as-of join needs a key on each side.")
        right = lazy_frame(other).with_row_index(_PLACE)
        groups = self._chosen(by_left if by is None else by), right._chosen(by_right if by is None else by)
        if len(groups[0]) != len(groups[1]):
            raise SettingsError("An as-of join needs as many columns in by_left as in by_right.")

        def look(frame: Self, way: str) -> tuple[Self, Expr, Expr]:
            """The frame, and in it the key and the place of the nearest right row that way."""
            *names, near, place = (f"{WORKING}{way}{at}" for at in range(len(groups[1]) + 2))
            candidates = right.select(map(Alias, map(Col, [*groups[1], theirs, _PLACE]), [*names, near, place]))
            candidates = candidates.drop_nulls().unique([*names, near], keep="last" if way == ">" else "first")
            pairs = tuple(zip([*groups[0], ours], [*names, near], strict=True))
            comparison: Any = way + "=" * allow_exact_matches
            plan = plans.Join((frame.plan, candidates.plan), "left", pairs, coalesce=False, as_of=comparison)
            return frame._then(plan, candidates), named(near), named(place)

        key = named(ours)
        frame, near, place = look(self, "<" if strategy == "forward" else ">")
        if strategy == "nearest":
            frame, after, place_after = look(frame, "<")
            is_before = when(after.is_null() | (key - near < after - key))
            near, place = is_before.then(near).otherwise(after), is_before.then(place).otherwise(place_after)
        if tolerance is not None:
            later, earlier = max_horizontal(key, near), min_horizontal(key, near)
            is_span = isinstance(tolerance, str)
            place = when(earlier.dt.offset_by(tolerance) >= later if is_span else later - earlier <= tolerance).then(
                place
            )
        matched = frame.select(*map(named, self.columns), when(key.is_not_null()).then(place).alias(_PLACE))
        merged = [*groups[1], *([theirs] if coalesce and ours == theirs else [])]
        return matched.join(right.drop(merged), _PLACE, "left", suffix=suffix).drop(_PLACE)


def key_text(keys: list[str]) -> Expr:
    return concat_str([named(key).cast(String).fill_null("null") for key in keys], separator=", ")
