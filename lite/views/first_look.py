"""A large file's first rows, to show while the rest is read. Their types are inferred from these rows alone."""

from typing import NamedTuple

from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import sources_of
from lite.errors import LiteError
from lite.plan.expressions import Call, Filtered, Over, Sorted, parts_of
from lite.plan.relations import Explode, Filter, Plan, RowIndex, Scan, Select, WithColumns, walk
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.compiler import expressions_of
from lite.sql.windows import WINDOWS
from lite.views import grid, measures

_ROWS = 2_000


class FirstLook(NamedTuple):
    """A file that `is_huge` does not fit the cache and would be read again for each preview, so the page asks first."""

    frame: LazyFrame
    rows: list[list[str | None]]
    is_huge: bool


def _is_row_by_row(step: Plan) -> bool:
    """Whether its first rows follow from the first rows of its input. A sum of them would only mislead."""
    return isinstance(step, Scan | Select | WithColumns | Filter | RowIndex | Explode) and not any(
        isinstance(part, Filtered | Over | Sorted)
        or (isinstance(part, Call) and part.function in AGGREGATIONS | WINDOWS)
        for each in expressions_of(step)
        for part in parts_of(each)
    )


def first_look(frame: LazyFrame, area: grid.Area) -> FirstLook | None:
    engine, steps = frame.engine, list(walk(frame.plan))
    if not all(map(_is_row_by_row, steps)):
        return None
    (source,) = sources_of(frame.plan)
    size = source.estimate_bytes(columns := list(source.schema))
    if size < measures.CHEAP_BYTES or engine.cache.is_cached(source, columns[: area.width]):
        return None
    try:
        if (start := engine.remember((source, "first rows"), lambda: source.first_rows(_ROWS))) is None:
            return None
        plan: Plan = Scan((), start)
        for step in steps[1:]:
            plan = replace(step, inputs=(plan,))
        return FirstLook(head := LazyFrame(plan, engine=engine), grid.window(head, area), size > engine.cache.budget)
    except LiteError:
        return None  # The full read either recovers, as by widening a type, or reports the error.
