"""Window functions: those whose result for a row depends on other rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from lite import dtypes
from lite.dtypes import Boolean, Float64, Int64, UInt32
from lite.errors import SettingsError
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.relation import OrderKey, order_by
from lite.sql.spans import span_frame
from lite.sql.terms import Result, Term, unify
from lite.sql.types import sort_key, sql_type

_RUNNING_FRAME = "UNBOUNDED PRECEDING AND CURRENT ROW"


class Window(Struct, frozen=True):
    """An SQL window specification, which is also an Aggregator.

    With `is_range`, the frame is measured in values of the one sort key, and not in rows. `only` is the condition of a
    FILTER clause. `row_count_columns` names the two columns that hold the counts from `row_counts`.
    """

    partition: tuple[str, ...]
    order: tuple[OrderKey, ...]
    frame: str | None = None
    only: str | None = None
    row_count_columns: tuple[str, str] | None = None
    is_range: bool = False

    @property
    def is_repeatable(self) -> bool:
        return bool(self.frame) and not self.partition and not self.is_range

    def over(self, ordered: bool = True) -> str:
        partition = f"PARTITION BY {', '.join(self.partition)}" if self.partition else ""
        frame = f" {'RANGE' if self.is_range else 'ROWS'} BETWEEN {self.frame}" if self.frame else ""
        return f"OVER ({partition}{order_by(self.order) if ordered else ''}{frame})"

    def __call__(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        window = self if self.frame or not ordered else self.within("UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")
        # As a window function, first() is first_value(), which does not accept a FILTER clause.
        if self.only and function in ("first", "last"):
            wrapped = f"CASE WHEN {self.only} THEN [{arguments}] END"
            return f"({function}_value({wrapped} IGNORE NULLS) {window.over()})[1]"
        only = f" FILTER (WHERE {self.only})" if self.only else ""
        return f"{function}({arguments}){only} {window.over(ordered=bool(window.frame))}"

    def repeatably(self, function: str, *arguments: str) -> str:
        listed = ", ".join(arguments)
        return self(function, listed if self.frame else f"{listed} ORDER BY {listed}")

    def row_counts(self) -> tuple[str, str]:
        """Returns the SQL that counts the rows of the partition before each row, and the rows after it."""
        position = f"row_number() {self.over()}"
        return f"{position} - 1", f"{self('count', '*')} - {position}"

    def moving(self, back: int | None, ahead: int = 0) -> "Window":
        """Returns a window that starts `back` rows before the current row, or at the first row if that is None.

        The order in which DuckDB adds up a frame depends on how it spreads partitions over its threads, so float
        results would vary between runs. With `row_count_columns` set, all rows are put in one partition instead, and each frame is
        cut off where its own partition would end.
        """
        if not self.row_count_columns:
            return self.within(_RUNNING_FRAME if back is None else f"{back} PRECEDING AND {ahead} FOLLOWING")
        before, after = self.row_count_columns
        start = before if back is None else f"least({before}, {back})"
        end = f"least({after}, {ahead}) FOLLOWING" if ahead else "CURRENT ROW"
        return Window((), (*map(OrderKey, self.partition), *self.order), f"{start} PRECEDING AND {end}")

    def within(self, frame: str) -> "Window":
        return replace(self, frame=frame)

    def partitioned_by(self, *keys: str) -> "Window":
        return replace(self, partition=(*self.partition, *keys))

    def backwards(self) -> "Window":
        row_count_columns = self.row_count_columns and (self.row_count_columns[1], self.row_count_columns[0])
        return replace(self, order=tuple(key.reversed() for key in self.order), row_count_columns=row_count_columns)


class Group(Struct, frozen=True):
    """The Aggregator of a GROUP BY. `rows` supplies the row order and the filter."""

    rows: Window
    is_repeatable: bool = False

    def __call__(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        only = f" FILTER (WHERE {self.rows.only})" if self.rows.only else ""
        return f"{function}({arguments}{order_by(self.rows.order) if ordered else ''}){only}"

    def repeatably(self, function: str, *arguments: str) -> str:
        listed = ", ".join(arguments)
        if len(arguments) > 1:
            return self(function, f"{listed} ORDER BY {listed}")
        # With many groups, this takes a third of the time of ORDER BY.
        return f"list_aggregate(list_sort({self('list', listed)}), '{function}')"


def _depends_on_float_order(function: str, terms: Sequence[Term]) -> bool:
    """Tests for a running or rolling function that computes in floats, so that the order of its rows matters."""
    if function in ("cum_sum", "cum_product", "rolling_sum"):
        return terms[0].dtype in dtypes.FLOATS
    return function in ("rolling_std", "rolling_var") or (
        function == "rolling_mean" and terms[0].dtype not in dtypes.INTEGERS
    )


def repeatable_row_counts(
    window: Window, function: str, terms: Sequence[Term], options: Mapping[str, Any]
) -> tuple[str, str] | None:
    """The SQL for `Window.row_count_columns`, if the function needs them to give the same floats in every run."""
    if function != "rolling":
        return window.row_counts() if window.partition and _depends_on_float_order(function, terms) else None
    if not _depends_on_float_order(f"rolling_{options['aggregation']}", terms[1:]):
        return None
    key, start, end = span_frame(terms[0], options["period"], options["offset"], options["closed"])
    by_key = Window(window.partition, (OrderKey(key),), is_range=True)
    before, after = Window(window.partition, (OrderKey(key), *window.order)).row_counts()
    from_start = by_key.within(f"{start} AND UNBOUNDED FOLLOWING")("count", "*")
    to_end = by_key.within(f"UNBOUNDED PRECEDING AND {end}")("count", "*")
    return f"{from_start} - ({after}) - 1", f"{to_end} - ({before}) - 1"


def _shift(window: Window, term: Term, fill: Term, n: int) -> Result:
    (value, filler), dtype = unify(term, fill, action="combine")
    return f"{'lag' if n >= 0 else 'lead'}({value}, {abs(int(n))}, {filler}) {window.over()}", dtype


def _running(name: str, window: Window, term: Term, reverse: bool, **options: Any) -> Result:
    framed = (window.backwards() if reverse else window).moving(None)
    sql, dtype = AGGREGATIONS[name](framed, term, **options)
    return sql if name == "count" else f"CASE WHEN {term.sql} IS NOT NULL THEN {sql} END", dtype


def _rolling(
    name: str, window: Window, term: Term, size: int, min_samples: int, center: bool, **options: Any
) -> Result:
    if not 0 < size >= min_samples >= 0:
        raise SettingsError(
            "A rolling window needs at least one row, and its minimum number of values cannot exceed its size."
        )
    ahead = (size - 1) // 2 if center else 0
    framed = window.moving(int(size - 1 - ahead), int(ahead))
    sql, dtype = AGGREGATIONS[name](framed, term, **options)
    if term.dtype in dtypes.FLOATS and name in ("min", "max"):
        sql = f"CASE WHEN isnan({framed('max', term.sql)}) THEN {framed('max', term.sql)} ELSE {sql} END"
    return f"CASE WHEN {framed('count', term.sql)} >= {int(min_samples)} THEN {sql} END", dtype


def _spanning(
    window: Window, index: Term, *terms: Term, aggregation: str, period: str, offset: str, closed: str, **options: Any
) -> Result:
    key, start, end = span_frame(index, period, offset, closed)
    framed = Window(window.partition, (OrderKey(key),), f"{start} AND {end}", is_range=True)
    if window.row_count_columns:
        # As in `Window.moving`, floats are added up in one partition, in which no rows tie.
        before, after = window.row_count_columns
        order = (*map(OrderKey, window.partition), OrderKey(key), *window.order)
        framed = Window((), order, f"{before} PRECEDING AND {after} FOLLOWING")
    sql, dtype = AGGREGATIONS[aggregation](framed, *terms, **options)
    return f"CASE WHEN {index.sql} IS NOT NULL THEN {sql} END", dtype


def _rank(window: Window, term: Term, method: str, descending: bool) -> Result:
    by_value = replace(window, order=(OrderKey(sort_key(term.sql, term.dtype), descending, nulls_last=True),))
    lowest, ties = f"rank() {by_value.over()}", window.partitioned_by(term.sql)("count", "*")
    ranks = {
        "min": lowest,
        "max": f"{lowest} + {ties} - 1",
        "average": f"{lowest} + ({ties} - 1) / 2",
        "dense": f"dense_rank() {by_value.over()}",
        "ordinal": f"row_number() {replace(window, order=(*by_value.order, *window.order)).over()}",
    }
    if method not in ranks:
        raise SettingsError(f'"{method}" is not a ranking method. Use {", ".join(ranks)}.')
    dtype = Float64 if method == "average" else UInt32
    return f"CAST(CASE WHEN {term.sql} IS NOT NULL THEN {ranks[method]} END AS {sql_type(dtype)})", dtype


def _fill(window: Window, term: Term, forward: bool, limit: int | None) -> Result:
    framed = (window if forward else window.backwards()).moving(None if limit is None else int(limit))
    return f"last_value({term.sql} IGNORE NULLS) {framed.over()}", term.dtype


def _is_first(window: Window, *terms: Term, last: bool) -> Result:
    same_value = (window.backwards() if last else window).partitioned_by(*(term.sql for term in terms))
    return f"(row_number() {same_value.over()} = 1)", Boolean


WINDOWS: dict[str, Callable[..., Result]] = {
    **{f"cum_{name}": partial(_running, name) for name in ("sum", "count", "min", "max", "product")},
    **{
        f"rolling_{name}": partial(_rolling, name)
        for name in ("sum", "mean", "median", "min", "max", "std", "var", "quantile")
    },
    "rolling": _spanning,
    "shift": _shift,
    "rank": _rank,
    "fill": _fill,
    "is_first_distinct": _is_first,
    "is_unique": lambda window, *terms: (
        f"({window.partitioned_by(*(t.sql for t in terms))('count', '*')} = 1)",
        Boolean,
    ),
    "occurrences": lambda window, term: (f"CAST({window.partitioned_by(term.sql)('count', '*')} AS UINTEGER)", UInt32),
    "row_index": lambda window, *_: (f"(row_number() {window.over()} - 1)", Int64),
    "tile": lambda window, *_, groups: (f"ntile({int(groups)}) {window.over()}", Int64),
}
