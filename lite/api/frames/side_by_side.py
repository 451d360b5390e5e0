"""Operations that line up the rows of frames, by position or by keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lite.api.expressions.functions import coalesce, col, lit, named, when
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import SchemaError, SettingsError, ShapeError
from lite.plan.relations import JoinKind

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

_ROW_INDEX, _MATCHED = f"{TEMP_PREFIX}row", f"{TEMP_PREFIX}matched"
ALIGNING_JOINS: dict[str, JoinKind] = {
    "align": "full",
    "align_full": "full",
    "align_inner": "inner",
    "align_left": "left",
    "align_right": "right",
}


def by_position(frames: Sequence[LazyFrame], pads: bool) -> LazyFrame:
    """With `pads`, a shorter frame is filled with nulls. Otherwise it is an error."""
    if not pads and len(heights := sorted({frame.height for frame in frames})) > 1:
        raise ShapeError(
            f"The frames have from {heights[0]:,} to {heights[-1]:,} rows. "
            'To fill the shorter ones with nulls, use how="horizontal_extend".'
        )
    joined = frames[0].with_row_index(_ROW_INDEX)
    for frame in frames[1:]:
        joined = joined.join(frame.with_row_index(_ROW_INDEX), _ROW_INDEX, "full", coalesce=True, suffix="")
    return joined.sort(_ROW_INDEX).drop(_ROW_INDEX)


def by_common_columns(frames: Sequence[LazyFrame], how: JoinKind) -> LazyFrame:
    keys = [named(name) for name in frames[0].columns if all(name in frame for frame in frames)]
    if not keys:
        raise SettingsError("To be aligned, the frames need a column in common.")
    joined = frames[0]
    for frame in frames[1:]:
        joined = joined.join(frame, keys, how, coalesce=True, suffix="")
    return joined.sort(keys).select(map(named, dict.fromkeys(name for frame in frames for name in frame.columns)))


def update(
    frame: LazyFrame, other: LazyFrame, left_on: Any, right_on: Any, how: JoinKind, include_nulls: bool
) -> LazyFrame:
    columns = frame.columns
    if left_on is None and right_on is None:
        frame, other = frame.with_row_index(_ROW_INDEX), other.with_row_index(_ROW_INDEX)
        left_on = right_on = _ROW_INDEX
    left_keys, right_keys = frame._resolve_columns(left_on), other._resolve_columns(right_on)
    changed = {name: f"{TEMP_PREFIX}new {name}" for name in columns if name in other and name not in right_keys}
    news = other.select(
        *map(named, right_keys), *(named(old).alias(new) for old, new in changed.items()), lit(True).alias(_MATCHED)
    )
    joined = frame.join(
        news, how=how, left_on=list(map(named, left_keys)), right_on=list(map(named, right_keys)), coalesce=True
    )
    values = (
        (
            when(col(_MATCHED)).then(named(new)).otherwise(named(old))
            if include_nulls
            else coalesce(named(new), named(old))
        ).alias(old)
        for old, new in changed.items()
    )
    return joined.with_columns(values).select(map(named, columns))


def are_equal(frame: LazyFrame, other: LazyFrame, null_equal: bool) -> bool:
    if frame.columns != other.columns or frame.height != other.height:
        return False
    renamed = other.rename(lambda name: TEMP_PREFIX + name)
    pairs = [(named(name), named(TEMP_PREFIX + name)) for name in frame.columns]
    tests = [
        (left.eq_missing(right) if null_equal else (left == right).fill_null(False)).all() for left, right in pairs
    ]
    try:
        return all(by_position([frame, renamed], pads=True).select(tests)._fetch_rows()[0])
    except SchemaError:  # The types cannot be compared.
        return False
