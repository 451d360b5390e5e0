"""The functions that start an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from operator import and_
from string import Formatter
from typing import Any, Literal

from lite import dtypes
from lite.api.calls.recipes import Recorded, recorded
from lite.api.expressions.expr import Expr, columns_of
from lite.api.expressions.operand import Operand, flattened, literal_tree, to_tree, to_trees
from lite.api.expressions.temporal import interval_text
from lite.dtypes import TimeUnit, TypeLike
from lite.errors import SettingsError, UnsupportedError
from lite.plan.expressions import ELEMENT, Call, Col, Columns, Expression, Lit, Typed
from lite.plan.selection import by_places
from lite.sql.functions.temporal import SPANS
from lite.sql.zones import Ambiguous


def call(function: str, *args: Any, **options: Any) -> Expr:
    return Expr(Call(function, tuple(map(literal_tree, args)), options))


def _gathering(function: str, exprs: Any, named: dict[str, Any] | None = None, **options: Any) -> Expr:
    if not (trees := to_trees(exprs, named)):
        raise SettingsError(f"{function} needs at least one column.")
    return Expr(Call(function, trees, options, gathers=True))


def _columns(*names: Any) -> Expr:
    return Expr(to_tree(names[0]) if len(names) == 1 and isinstance(names[0], str) else columns_of(names))


_col = recorded(_columns, "col")


class _Col:
    """A name, several, *, a ^pattern$, or types. col.price is col("price")."""

    def __call__(self, *names: Any) -> Expr:
        return _col(*names)

    def __getattr__(self, name: str) -> Expr:
        if name.startswith("__"):
            raise AttributeError(name)
        return _col(name)


col = _Col()


@recorded
def nth(*indices: int | Iterable[int]) -> Expr:
    return Expr(Columns(by_places(flattened(indices))))


@recorded
def named(name: str) -> Expr:
    """Polars lacks it: the column of exactly this name, even if that is * or looks like a pattern."""
    return Expr(Col(name))


def column(name: str) -> Expr:
    """For a name that a user chose."""
    return col(name) if isinstance(to_tree(name), Col) else named(name)


@recorded
def lit(value: Any, dtype: TypeLike | None = None) -> Expr:
    constant = value if isinstance(value, Expr) else Expr(literal_tree(value))
    return constant if dtype is None else constant.cast(dtype)


@recorded
def typed(text: str) -> Expr:
    """Polars lacks it: text as a user types it, read as the type of the column that it meets."""
    return Expr(Typed(text))


@recorded
def element() -> Expr:
    return Expr(Col(ELEMENT))


@recorded
def len_() -> Expr:
    return call("len")


@recorded
def all_(*names: Any) -> Expr:
    return col(*names).all() if names else col("*")


@recorded
def exclude(*columns: Any) -> Expr:
    return col("*").exclude(*columns)


def _aggregating(name: str) -> Callable[..., Expr]:
    return recorded(lambda *names: getattr(col(*names), name)(), name)


sum_, min_, max_, any_ = map(_aggregating, ("sum", "min", "max", "any"))
mean, median, std, var = map(_aggregating, ("mean", "median", "std", "var"))
n_unique, cum_sum = map(_aggregating, ("n_unique", "cum_sum"))


@recorded
def count(*names: Any) -> Expr:
    """With no column it counts the rows, as in Polars 1."""
    return col(*names).count() if names else len_().alias("count")


@recorded
def first(*names: Any) -> Expr:
    return col(*names).first() if names else nth(0)


@recorded
def last(*names: Any) -> Expr:
    return col(*names).last() if names else nth(-1)


@recorded
def quantile(column: Any, quantile: float, interpolation: str = "nearest") -> Expr:
    return Expr(to_tree(column)).quantile(quantile, interpolation)


@recorded
def corr(a: Any, b: Any) -> Expr:
    return call("corr", to_tree(a), to_tree(b))


@recorded
def cov(a: Any, b: Any) -> Expr:
    return call("cov", to_tree(a), to_tree(b))


def condition_of(predicates: Any, equal_to: dict[str, Any]) -> Expr:
    tests = [*map(Expr, to_trees(predicates)), *(col(name) == value for name, value in equal_to.items())]
    return reduce(and_, tests) if tests else lit(True)


class When(Recorded):
    def __init__(self, branches: tuple[Expression, ...], condition: Expr) -> None:
        self._branches, self._condition = branches, condition

    def then(self, statement: Any) -> Then:
        return Then((*self._branches, to_tree(statement), self._condition.tree))


class Then(Expr):
    def __init__(self, branches: tuple[Expression, ...]) -> None:
        super().__init__(Call("when", (*branches, Lit(None))))
        self._branches = branches

    def when(self, *predicates: Any, **equal_to: Any) -> When:
        return When(self._branches, condition_of(predicates, equal_to))

    def otherwise(self, statement: Any) -> Expr:
        return call("when", *self._branches, to_tree(statement))


@recorded
def when(*predicates: Any, **equal_to: Any) -> When:
    return When((), condition_of(predicates, equal_to))


def _horizontal(name: str, function: str | None = None) -> Callable[..., Expr]:
    return recorded(lambda *exprs: _gathering(function or name, exprs), name)


coalesce, concat_list = _horizontal("coalesce"), _horizontal("concat_list")
sum_horizontal, mean_horizontal = _horizontal("sum_horizontal"), _horizontal("mean_horizontal")
min_horizontal, max_horizontal = _horizontal("min_horizontal"), _horizontal("max_horizontal")
all_horizontal, any_horizontal = _horizontal("all_horizontal", "and"), _horizontal("any_horizontal", "or")


@recorded
def struct(*exprs: Any, **named: Any) -> Expr:
    return _gathering("struct", exprs, named)


@recorded
def concat_str(*exprs: Any, separator: str = "", ignore_nulls: bool = False) -> Expr:
    return _gathering("concat_str", exprs, separator=separator, ignore_nulls=ignore_nulls)


@recorded
def format_(f_string: str, *args: Any) -> Expr:
    """Each {} stands for the next argument, and a {name} for that column."""
    try:
        parts = list(Formatter().parse(f_string))
    except ValueError:
        raise SettingsError("format has a brace on its own. Write {{ or }} for one.") from None
    if any(spec or conversion for _, _, spec, conversion in parts):
        raise UnsupportedError("format takes only {} and {name}.")
    if sum(field == "" for _, field, _, _ in parts) != len(args):
        raise SettingsError("format needs one argument for each {}.")
    given = iter(args)
    pieces: list[Expression] = []
    for text, field, _, _ in parts:
        pieces += [Lit(text)] if field is None else [Lit(text), Col(field) if field else to_tree(next(given))]
    name = next((piece for piece in pieces if not isinstance(piece, Lit)), Lit(""))
    return call("second", name, concat_str(Lit(""), *pieces))


@recorded
def int_range(start: Any = 0, end: Any = None, step: int = 1, *, dtype: TypeLike = dtypes.Int64) -> Expr:
    """It numbers the rows, so it must run to len()."""
    start, end = (0, start) if end is None else (start, end)
    count = end.tree if isinstance(end, Operand) else None
    if not isinstance(start, int) or step != 1 or count != (len_() + start if start else len_()).tree:
        raise UnsupportedError("int_range can only number the rows: int_range(len()), or int_range(1, len() + 1).")
    return (call("row_index") + start).cast(dtype).alias("literal")


@recorded
def int_ranges(start: Any = 0, end: Any = None, step: Any = 1) -> Expr:
    return call("int_ranges", *map(to_tree, [0, start, step] if end is None else [start, end, step]))


@recorded
def date_ranges(start: Any, end: Any, interval: Any = "1d") -> Expr:
    return call("date_ranges", to_tree(start), to_tree(end), every=interval_text(interval))


@recorded
def row_index(name: str = "index") -> Expr:
    return call("row_index").cast(dtypes.UInt32).alias(name)


@recorded
def date(year: Any, month: Any, day: Any) -> Expr:
    return call("date", *map(to_tree, [year, month, day])).alias("date")


@recorded
def duration(*, time_unit: TimeUnit | None = None, **parts: Any) -> Expr:
    """The parts are weeks, days, hours, minutes, seconds, milliseconds, microseconds and nanoseconds."""
    units = {"days": "d", "hours": "h", "minutes": "m", "seconds": "s"}
    units |= {"milliseconds": "ms", "microseconds": "us", "nanoseconds": "ns"}
    lengths = {"weeks": 7 * SPANS["d"]} | {name: SPANS[unit] for name, unit in units.items()}
    if unknown := parts.keys() - lengths.keys():
        raise SettingsError(f"A duration has no {unknown.pop()}. Use {', '.join(lengths)}.")
    parts = {name: part for name, part in parts.items() if part is not None} or {"days": 0}
    unit = time_unit or ("ns" if "nanoseconds" in parts else "us")
    return call("duration", *map(to_tree, parts.values()), lengths=[lengths[name] for name in parts], unit=unit).alias(
        "duration"
    )


@recorded
def datetime(
    year: Any,
    month: Any,
    day: Any,
    hour: Any = 0,
    minute: Any = 0,
    second: Any = 0,
    microsecond: Any = 0,
    *,
    time_unit: TimeUnit = "us",
    time_zone: str | None = None,
    ambiguous: Ambiguous = "raise",
) -> Expr:
    clock = call("time", *map(to_tree, [hour, minute, second, microsecond]))
    moment = date(year, month, day).dt.combine(clock, time_unit)
    return call("second", to_tree(year), moment.dt.replace_time_zone(time_zone, ambiguous=ambiguous))


@recorded
def time(hour: Any = 0, minute: Any = 0, second: Any = 0, microsecond: Any = 0) -> Expr:
    return call("time", *map(to_tree, [hour, minute, second, microsecond])).alias("time")


@recorded
def from_epoch(column: Any, time_unit: Literal[TimeUnit, "s", "d"] = "s") -> Expr:
    count = Expr(to_tree(column))
    if time_unit == "d":
        return count.cast(dtypes.Date)
    if time_unit == "ns":
        return count.cast(dtypes.Datetime("ns"))
    return (call("mul", count, SPANS[time_unit] // 1000, wide=True).round().cast(dtypes.Int64)).cast(dtypes.Datetime())
