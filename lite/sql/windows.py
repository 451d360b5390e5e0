"""Functions of a row and its neighbours."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from lite import dtypes
from lite.dtypes import Boolean, Float64, Int64, UInt32
from lite.errors import SettingsError
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.relation import OrderKey, order_by
from lite.sql.terms import Result, Term, unify
from lite.sql.types import sql_type

_SO_FAR = "UNBOUNDED PRECEDING AND CURRENT ROW"


class Window(Struct, frozen=True):
    """The rows that an aggregate sees from each row. It is an Aggregator."""

    partition: tuple[str, ...]
    order: tuple[OrderKey, ...]
    frame: str | None = None
    only: str | None = None

    def over(self, ordered: bool = True) -> str:
        partition = f"PARTITION BY {', '.join(self.partition)}" if self.partition else ""
        frame = f" ROWS BETWEEN {self.frame}" if self.frame else ""
        return f"OVER ({partition}{order_by(self.order) if ordered else ''}{frame})"

    def __call__(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        window = self if self.frame or not ordered else self.within("UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")
        # As a window, first() is first_value(), which takes no FILTER.
        if self.only and function in ("first", "last"):
            wrapped = f"CASE WHEN {self.only} THEN [{arguments}] END"
            return f"({function}_value({wrapped} IGNORE NULLS) {window.over()})[1]"
        only = f" FILTER (WHERE {self.only})" if self.only else ""
        return f"{function}({arguments}){only} {window.over(ordered=bool(window.frame))}"

    def within(self, frame: str) -> "Window":
        return replace(self, frame=frame)

    def among(self, *keys: str) -> "Window":
        return replace(self, partition=(*self.partition, *keys))

    def backwards(self) -> "Window":
        return replace(self, order=tuple(key.reversed() for key in self.order))


def _shift(window: Window, term: Term, fill: Term, n: int) -> Result:
    (value, filler), dtype = unify(term, fill, action="combine")
    return f"{'lag' if n >= 0 else 'lead'}({value}, {abs(int(n))}, {filler}) {window.over()}", dtype


def _running(name: str, window: Window, term: Term, reverse: bool, **options: Any) -> Result:
    framed = (window.backwards() if reverse else window).within(_SO_FAR)
    sql, dtype = AGGREGATIONS[name](framed, term, **options)
    return sql if name == "count" else f"CASE WHEN {term.sql} IS NOT NULL THEN {sql} END", dtype


def _rolling(name: str, window: Window, term: Term, size: int, least: int, center: bool, **options: Any) -> Result:
    if not 0 < size >= least >= 0:
        raise SettingsError("A rolling window needs at least one row, and cannot ask for more values than it has rows.")
    ahead = (size - 1) // 2 if center else 0
    framed = window.within(f"{int(size - 1 - ahead)} PRECEDING AND {int(ahead)} FOLLOWING")
    sql, dtype = AGGREGATIONS[name](framed, term, **options)
    if term.dtype in dtypes.FLOATS and name in ("min", "max"):
        sql = f"CASE WHEN isnan({framed('max', term.sql)}) THEN {framed('max', term.sql)} ELSE {sql} END"
    return f"CASE WHEN {framed('count', term.sql)} >= {int(least)} THEN {sql} END", dtype


def _rank(window: Window, term: Term, method: str, descending: bool) -> Result:
    by_value = replace(window, order=(OrderKey(term.sql, descending, nulls_last=True),))
    lowest, ties = f"rank() {by_value.over()}", window.among(term.sql)("count", "*")
    ranks = {
        "min": lowest,
        "max": f"{lowest} + {ties} - 1",
        "average": f"{lowest} + ({ties} - 1) / 2",
        "dense": f"dense_rank() {by_value.over()}",
        "ordinal": f"row_number() {replace(window, order=(*by_value.order, *window.order)).over()}",
    }
    if method not in ranks:
        raise SettingsError(f'"{method}" is not a way to rank. Use {", ".join(ranks)}.')
    dtype = Float64 if method == "average" else UInt32
    return f"CAST(CASE WHEN {term.sql} IS NOT NULL THEN {ranks[method]} END AS {sql_type(dtype)})", dtype


def _fill(window: Window, term: Term, forward: bool, limit: int | None) -> Result:
    framed = (window if forward else window.backwards()).within(
        _SO_FAR if limit is None else f"{int(limit)} PRECEDING AND CURRENT ROW"
    )
    return f"last_value({term.sql} IGNORE NULLS) {framed.over()}", term.dtype


def _is_first(window: Window, *terms: Term, last: bool) -> Result:
    alike = (window.backwards() if last else window).among(*(term.sql for term in terms))
    return f"(row_number() {alike.over()} = 1)", Boolean


WINDOWS: dict[str, Callable[..., Result]] = {
    **{f"cum_{name}": partial(_running, name) for name in ("sum", "count", "min", "max", "product")},
    **{f"rolling_{name}": partial(_rolling, name) for name in ("sum", "mean", "median", "min", "max", "std", "var")},
    "shift": _shift,
    "rank": _rank,
    "fill": _fill,
    "is_first_distinct": _is_first,
    "is_unique": lambda window, *terms: (f"({window.among(*(t.sql for t in terms))('count', '*')} = 1)", Boolean),
    "occurrences": lambda window, term: (f"CAST({window.among(term.sql)('count', '*')} AS UINTEGER)", UInt32),
    "row_index": lambda window, *_: (f"(row_number() {window.over()} - 1)", Int64),
    "tile": lambda window, *_, groups: (f"ntile({int(groups)}) {window.over()}", Int64),
}
