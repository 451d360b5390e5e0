"""Joins on equal keys, on the nearest key, and on similar texts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from lite.api.expressions.base import to_tree, to_trees
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, concat_str, len_, max_horizontal, min_horizontal, named, when
from lite.api.frames.base import TEMP_PREFIX
from lite.dtypes import String
from lite.engine.similar_pairs import similar_pairs
from lite.errors import CheckError, SettingsError
from lite.notices import excerpt
from lite.plan import relations as plans
from lite.plan.expressions import Alias, Col
from lite.plan.relations import JoinKind
from lite.sql.functions.similarity import DISTANCES

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

_ROW_INDEX, _COUNT = f"{TEMP_PREFIX}row", f"{TEMP_PREFIX}count"
_LEFT_TEXT, _RIGHT_TEXT, _SCORE = (f"{TEMP_PREFIX}{name}" for name in ("left text", "right text", "score"))
# Floating-point rounding must not drop a score that is exactly at the threshold.
SCORE_TOLERANCE = 1e-9
# For each value of `maintain_order`, the side whose row order the result keeps.
_LEADING_SIDE: dict[str | None, Literal["left", "right"] | None] = {
    None: None,
    "none": None,
    "left": "left",
    "left_right": "left",
    "right": "right",
    "right_left": "right",
}


def join(
    left: LazyFrame,
    right: LazyFrame,
    left_on: Any,
    right_on: Any,
    *,
    how: JoinKind,
    suffix: str,
    validate: str,
    nulls_equal: bool,
    coalesce: bool | None,
    maintain_order: str | None,
) -> LazyFrame:
    left_keys, right_keys = (to_trees([] if on is None else [on]) for on in (left_on, right_on))
    if len(left_keys) != len(right_keys) or bool(left_keys) == (how == "cross"):
        raise SettingsError("A join needs as many left keys as right ones, and a cross join needs none.")
    left_names, right_names = ([key.name for key in keys if isinstance(key, Col)] for keys in (left_keys, right_keys))
    has_computed_keys = not all(isinstance(key, Col) for key in (*left_keys, *right_keys))
    if has_computed_keys:
        # A plan joins on columns only, so the keys become temporary columns.
        left_names, right_names = (
            [f"{TEMP_PREFIX}{side}{index}" for index in range(len(left_keys))] for side in ("left", "right")
        )
        left = left.with_columns(map(Alias, left_keys, left_names))
        right = right.with_columns(map(Alias, right_keys, right_names))
        coalesce = False
    if validate.startswith("1"):
        left = _require_unique_keys(left, left_names, "left", nulls_equal)
    if validate.endswith("1"):
        right = _require_unique_keys(right, right_names, "right", nulls_equal)
    pairs = tuple(zip(left_names, right_names, strict=True))
    leading = _LEADING_SIDE[maintain_order]
    plan = plans.Join((left.plan, right.plan), how, pairs, suffix, coalesce, nulls_equal, leading=leading)
    joined = left._derive(plan, right)
    return joined.drop(left_names, right_names, strict=False) if has_computed_keys else joined


def _require_unique_keys(frame: LazyFrame, keys: list[str], side: str, nulls_equal: bool) -> LazyFrame:
    def guard() -> None:
        counts = (frame if nulls_equal else frame.drop_nulls(keys)).group_by(map(named, keys)).len(_COUNT)
        for key, count in counts.filter(col(_COUNT) > 1).select(key_text(keys), _COUNT).head(1)._fetch_rows():
            raise CheckError(
                f"The key {excerpt(key)} is in {count:,} rows of the {side} table, where it must be unique."
            )

    is_unique = len_().over(*map(named, keys)) == 1
    condition = is_unique if nulls_equal else is_unique.or_(*(named(key).is_null() for key in keys))
    return frame._with_guard(guard, condition, f"Each key must be in only one row of the {side} table")


def key_text(keys: list[str]) -> Expr:
    """A row's key as one text, for a message."""
    return concat_str([named(key).cast(String).fill_null("null") for key in keys], separator=", ")


def join_asof(
    left: LazyFrame,
    right: LazyFrame,
    left_on: str | None,
    right_on: str | None,
    by_left: Any,
    by_right: Any,
    *,
    strategy: str,
    suffix: str,
    tolerance: Any,
    allow_exact_matches: bool,
    coalesce: bool,
) -> LazyFrame:
    """Find the index of each left row's match first, and then join the right rows on that index."""
    if not left_on or not right_on:
        raise SettingsError("An as-of join needs a key on each side.")
    right = right.with_row_index(_ROW_INDEX)
    left_groups, right_groups = left._resolve_columns(by_left), right._resolve_columns(by_right)
    if len(left_groups) != len(right_groups):
        raise SettingsError("An as-of join needs as many columns in by_left as in by_right.")

    def add_nearest(frame: LazyFrame, operator: str) -> tuple[LazyFrame, Expr, Expr]:
        """Add the key and the index of the nearest right row for which `left_on <operator> right_on` is true."""
        *groups, key, index = (f"{TEMP_PREFIX}{operator}{number}" for number in range(len(right_groups) + 2))
        candidates = right.select(map(Alias, map(Col, [*right_groups, right_on, _ROW_INDEX]), [*groups, key, index]))
        candidates = candidates.drop_nulls().unique([*groups, key], keep="first" if strategy == "forward" else "last")
        pairs = tuple(zip([*left_groups, left_on], [*groups, key], strict=True))
        comparison: Any = operator + "=" * allow_exact_matches
        plan = plans.Join((frame.plan, candidates.plan), "left", pairs, coalesce=False, as_of=comparison)
        return frame._derive(plan, candidates), named(key), named(index)

    key = named(left_on)
    frame, match_key, match_index = add_nearest(left, "<" if strategy == "forward" else ">")
    if strategy == "nearest":
        frame, next_key, next_index = add_nearest(frame, "<")
        if_earlier_is_closer = when(next_key.is_null() | (key - match_key < next_key - key))
        match_key = if_earlier_is_closer.then(match_key).otherwise(next_key)
        match_index = if_earlier_is_closer.then(match_index).otherwise(next_index)
    if tolerance is not None:
        later, earlier = max_horizontal(key, match_key), min_horizontal(key, match_key)
        is_duration_text = isinstance(tolerance, str)
        is_close = earlier.dt.offset_by(tolerance) >= later if is_duration_text else later - earlier <= tolerance
        match_index = when(is_close).then(match_index)
    matched = frame.select(*map(named, left.columns), when(key.is_not_null()).then(match_index).alias(_ROW_INDEX))
    shared_keys = [*right_groups, *([right_on] if coalesce and left_on == right_on else [])]
    return matched.join(right.drop(shared_keys), _ROW_INDEX, "left", suffix=suffix).drop(_ROW_INDEX)


def join_similar(
    left: LazyFrame,
    right: LazyFrame,
    left_on: Any,
    right_on: Any,
    *,
    threshold: float,
    method: str,
    score: str | None,
    suffix: str,
) -> LazyFrame:
    """Find the similar pairs among the distinct texts first, and then join the rows on their texts."""
    if not 0 <= threshold <= 1:
        raise SettingsError(f"A threshold of similarity is from 0 to 1, not {threshold:g}.")
    if method in DISTANCES:
        raise SettingsError(f'"{method}" gives a distance. A join needs a method that scores from 0 to 1.')
    left = left.with_columns(Expr(to_tree(left_on)).cast(String).alias(_LEFT_TEXT))
    right = right.with_columns(Expr(to_tree(right_on)).cast(String).alias(_RIGHT_TEXT))
    texts = left.select(_LEFT_TEXT).drop_nulls().unique(), right.select(_RIGHT_TEXT).drop_nulls().unique()
    minimum = threshold - SCORE_TOLERANCE
    all_pairs = (
        texts[0]
        .join(texts[1], how="cross")
        .with_columns(col(_LEFT_TEXT).str.similarity(col(_RIGHT_TEXT), method).alias(_SCORE))
        .filter(col(_SCORE) >= minimum)
    )
    pairs = left._with_plan(similar_pairs(left.engine, all_pairs.plan, [each.plan for each in texts], method, minimum))
    joined = left.join(right.join(pairs, _RIGHT_TEXT), _LEFT_TEXT, suffix=suffix).drop(_LEFT_TEXT, _RIGHT_TEXT)
    return joined.rename({_SCORE: score}) if score else joined.drop(_SCORE)
