"""Compares a learner's table with the right one, and says what differs.

The names and the order of the columns, further columns, and the exact type of a number do not count.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, product
from operator import eq
from typing import NamedTuple, TypeAlias

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType, Float64, is_numeric
from lite.notices import excerpt, format_count
from lite.views.texts import as_text

Value: TypeAlias = str | float | None
Columns: TypeAlias = dict[str, list[Value]]

# A lesson's tables are far smaller. A learner's may be any size, as after a join of every pair.
_MAX_ROWS = 10_000
_MAX_PAIRINGS = 100


class Mistake(NamedTuple):
    columns: Columns
    hint: str


class Goal(NamedTuple):
    columns: Columns
    sorted_by: str | None
    mistakes: list[Mistake]


def rows_of(frame: LazyFrame, names: Sequence[str]) -> Columns:
    """Numbers are rounded, so that a sum of floats equals the same sum of decimals. Other values become their text."""

    def comparable(name: str, dtype: DataType) -> Expr:
        return (named(name).cast(Float64).round(6) if is_numeric(dtype) else as_text(named(name))).alias(name)

    chosen = frame.select(map(named, names)).head(_MAX_ROWS)
    rows = chosen.select(comparable(name, dtype) for name, dtype in chosen.schema.items()).rows()
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def _pairing(given: Columns, wanted: Columns) -> dict[str, str] | None:
    """For each wanted column, the given one that stands for it, such that both tables have the same rows."""
    counts = {name: Counter(values) for name, values in given.items()}
    candidates = ([name for name in given if counts[name] == Counter(values)] for values in wanted.values())
    rows = Counter(zip(*wanted.values(), strict=True))
    for names in islice(product(*candidates), _MAX_PAIRINGS):
        if Counter(zip(*(given[name] for name in names), strict=True)) == rows:
            return dict(zip(wanted, names, strict=True))
    return None


def _shown(value: Value) -> str:
    return "null" if value is None else excerpt(value) if isinstance(value, str) else f"{value:.15g}"


def _described(names: Sequence[str], row: Sequence[Value]) -> str:
    return ", ".join(f"{name} {_shown(value)}" for name, value in zip(names, row, strict=True))


def _nearest_column(given: Columns, name: str, values: list[Value], taken: Sequence[str]) -> str | None:
    """The column of that name, or else the one that has the most of these values, if it has at least half."""
    distinct = set(values)
    shared = {other: len(distinct & set(given[other])) for other in given if other not in taken}
    nearest = max(shared, key=shared.__getitem__, default=None)
    return name if name in given else nearest if nearest and 2 * shared[nearest] >= len(distinct) else None


def _difference(given: Columns, height: int, wanted: Columns) -> str:
    wanted_height = len(next(iter(wanted.values())))
    sizes = f"It has {format_count(height, 'row')}, and should have {wanted_height:,}. " * (height != wanted_height)
    names: list[str] = []
    for name, values in wanted.items():
        if not (found := _nearest_column(given, name, values, names)):
            example = f", with values such as {_shown(values[0])}" if values else ""
            return sizes + f"It needs a column for {name}{example}." * bool(height)
        names.append(found)
    mine, right = (Counter(zip(*each, strict=True)) for each in ([given[name] for name in names], wanted.values()))
    extra, missing = mine - right, right - mine
    if missing and extra and not sizes:
        row = next(iter(missing))
        nearest = max(extra, key=lambda other: sum(map(eq, row, other)))
        differing = [index for index in range(len(names)) if row[index] != nearest[index]]
        corrected = _described([names[index] for index in differing], [row[index] for index in differing])
        return f"The row with {_described(names, nearest)} should have {corrected}."
    if missing and height <= _MAX_ROWS:
        return f"{sizes}It lacks a row with {_described(names, next(iter(missing)))}."
    if not extra:
        return sizes
    row = next(iter(extra))
    return f"{sizes}This row {'is there too often' if row in right else 'does not belong'}: {_described(names, row)}."


def hint_for(frame: LazyFrame, goal: Goal, otherwise: str = "") -> str | None:
    """None if the table is right. A known mistake gets its own hint, and any other gets `otherwise`, if that is given."""
    given, height = rows_of(frame, frame.columns), frame.height
    if pairing := _pairing(given, goal.columns):
        if goal.sorted_by is None or given[pairing[goal.sorted_by]] == goal.columns[goal.sorted_by]:
            return None
        first = _shown(goal.columns[goal.sorted_by][0])
        return f"The rows are right, but their order is not. It goes by {goal.sorted_by}, starting with {first}."
    known = next((hint for columns, hint in goal.mistakes if _pairing(given, columns)), None)
    return known or otherwise or _difference(given, height, goal.columns).strip()
