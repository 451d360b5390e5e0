"""Operations that sample or check a frame's rows."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, named
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import CheckError, SettingsError
from lite.notices import format_count
from lite.sql.scope import is_per_row

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

_ROW_INDEX = f"{TEMP_PREFIX}row"


def sample(frame: LazyFrame, n: int | None, fraction: float | None, shuffle: bool, seed: int | None) -> LazyFrame:
    """Sort by a seeded hash of the row index, and keep the first rows."""
    if fraction is not None and (n is not None or not 0 <= fraction <= 1):
        raise SettingsError("A sample takes a number of rows, or a fraction between 0 and 1.")
    if (n or 0) < 0:
        raise SettingsError("A sample cannot have a negative number of rows.")
    if fraction is not None:
        n = round(frame.select(len_())._fetch_rows()[0][0] * fraction)
    random_order = named(_ROW_INDEX).hash(random.getrandbits(32) if seed is None else seed)
    sampled = frame.with_row_index(_ROW_INDEX).sort(random_order).head(1 if n is None else n)
    return (sampled if shuffle else sampled.sort(_ROW_INDEX)).drop(_ROW_INDEX)


def require(frame: LazyFrame, condition: Expr, rule: str) -> LazyFrame:
    def guard() -> None:
        checked = frame.select(fails=condition.ne_missing(True))
        # Numbering the rows is slower, so it is done only once a failure is certain.
        if checked.filter("fails").head(1)._fetch_rows():
            failures = checked.with_row_index("row", 1).filter("fails").select(len_(), col("row").min())
            ((count, first),) = failures._fetch_rows()
            where = f" It fails in {format_count(count, 'row')}, first in row {first:,}."
            raise CheckError(f"{rule}.{where if is_per_row(condition.tree) else ''}")

    # Binding reports a missing column or a wrong type now, and not only when the guard runs.
    frame.engine.bind(frame.select(condition).plan)
    return frame._with_guard(guard, condition, rule)
