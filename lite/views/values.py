"""A column's distinct values with their counts, over all its rows."""

from typing import Literal, TypeAlias

from msgspec import Struct

from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, Int64
from lite.engine.arrow import rows_of
from lite.engine.temp_table import TempTable
from lite.plan.relations import Plan
from lite.sql.printing import display_text
from lite.sql.relation import Relation
from lite.sql.text import string
from lite.views.natural_order import natural_keys
from lite.views.texts import shown_as

ValueOrder: TypeAlias = Literal["common", "rare", "value"]
MAX_VALUE_LENGTH = 2_000
_KEPT_TABLES = 3
# Null has no place among the values, so it comes first.
_ORDERS: dict[ValueOrder, str] = {
    "common": "c1 DESC, c0 NULLS FIRST",
    "rare": "c1, c0 NULLS FIRST",
    "value": "c0 NULLS FIRST",
}


class ValueCount(Struct):
    """`text` is the exact value, or None for null. One that `is_cut` is too long to list in a step."""

    text: str | None
    rows: int
    is_cut: bool


class ValueCounts(Struct):
    """`matching` values, in `matching_rows`, were found by the search. Null counts as a value."""

    values: list[ValueCount]
    distinct: int
    rows: int
    matching: int
    matching_rows: int
    most_rows: int
    type: str
    is_sample: bool = False


def computed(frame: LazyFrame) -> LazyFrame:
    """Computes it now, for several queries. Unlike a cached frame, it is freed as soon as it is not needed."""
    return LazyFrame(TempTable.of_plan(frame.engine, frame.plan).plan, engine=frame.engine)


def counted_values(frame: LazyFrame, name: str) -> TempTable:
    """A table of each `value` and its `rows`, in no order. The latest are kept, for searching, sorting and paging."""
    engine = frame.engine
    latest: dict[tuple[Plan, str], TempTable] = engine.remember("counted values", dict)
    if (frame.plan, name) not in latest:
        if len(latest) == _KEPT_TABLES:
            del latest[next(iter(latest))]
        column = frame.select(value=named(name))
        table = TempTable(engine, {**column.schema, "rows": Int64})

        # A frame's group_by also finds and sorts by each group's first row, which takes twice as long.
        def counts(relation: Relation) -> str:
            return f"SELECT {relation.column('value').sql} AS c0, count(*) AS c1 FROM {relation.name} GROUP BY 1"

        engine.execute(f"CREATE TABLE {table.table} AS", column.plan, counts, all_columns=False)
        latest[frame.plan, name] = table
    return latest[frame.plan, name]


def value_counts(frame: LazyFrame, name: str, search: str, order: ValueOrder, limit: int) -> ValueCounts:
    """The search finds any part of a value in any letter case, and finds null by that word."""
    table = counted_values(frame, name)
    text = display_text("c0", table.schema["value"])
    searched = f"coalesce({text}, 'null')"
    # Lowering the case of each value takes most of the time, and a search for digits needs none.
    searched = searched if search.lower() == search.upper() else f"lower({searched})"
    found = f"contains({searched}, lower({string(search)}))" if search else "true"
    if table.schema["value"] in FLOATS and (bounds := shown_as(search)):
        found = f"({found} OR c0 BETWEEN {bounds[0]!r}::DOUBLE AND {bounds[1]!r}::DOUBLE)"
    if_found = "FILTER (found)" if search else ""
    totals = f"count(*), sum(c1), count(*) {if_found}, sum(c1) {if_found}, max(c1) {if_found}"
    shown = f"left({text}, {MAX_VALUE_LENGTH}), c1, coalesce(length({text}) > {MAX_VALUE_LENGTH}, false)"
    engine = frame.engine
    counted = LazyFrame(table.plan, engine=engine)
    keys = natural_keys(counted, "value") if order == "value" else []
    ordering = "c2 NULLS FIRST, " * len(keys) + _ORDERS[order]

    def page(relation: Relation) -> str:
        items = ", ".join(f"{each.sql} AS c{index}" for index, each in enumerate(relation.columns.values()))
        first = f"FROM (SELECT {items} FROM {relation.name}) WHERE {found} ORDER BY {ordering} LIMIT {int(limit)}"
        return f"SELECT {shown} FROM ({first}) ORDER BY {ordering}"

    with engine.working():
        (counts,) = rows_of(
            engine.database.batches(f"SELECT {totals} FROM (SELECT c1, {found} AS found FROM {table.table})")
        )
    values = engine.rows(counted.with_columns(key.alias("key") for key in keys).plan, page)
    distinct, rows, matching, matching_rows, most_rows = (int(count or 0) for count in counts)
    listed = [ValueCount(*each) for each in values]
    return ValueCounts(listed, distinct, rows, matching, matching_rows, most_rows, str(table.schema["value"]))
