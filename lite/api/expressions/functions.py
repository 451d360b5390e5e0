"""The functions that start an expression."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import and_
from string import Formatter
from typing import Any, Literal

from lite import dtypes
from lite.api.calls.recipes import Recorded, recorded
from lite.api.expressions.base import flatten, literal_tree, to_tree, to_trees
from lite.api.expressions.expr import Closed, Expr, columns_of
from lite.api.expressions.temporal import interval_text
from lite.dtypes import TimeUnit, TypeLike
from lite.errors import SettingsError, UnsupportedError
from lite.plan.expressions import ELEMENT, Call, Col, Columns, Expression, Lit, Typed
from lite.plan.selection import by_indices, in_table_order, is_pattern
from lite.sql.functions.temporal import SPANS
from lite.sql.zones import Ambiguous


def call(function: str, *args: Any, **options: Any) -> Expr:
    """Calls a function of `lite.sql` by name. Nodes and formulas use it for those that have no public method."""
    return Expr(Call(function, tuple(map(literal_tree, args)), options))


def _horizontal_call(function: str, exprs: Any, named: dict[str, Any] | None = None, **options: Any) -> Expr:
    """Calls a function across columns: a selector gives it all of its columns at once."""
    if not (trees := to_trees(exprs, named)):
        raise SettingsError(f"{function} needs at least one column.")
    return Expr(Call(function, trees, options, is_horizontal=True))


def _columns(*names: Any) -> Expr:
    if len(names) == 1 and isinstance(names[0], str):
        return Expr(to_tree(names[0]))
    chosen = columns_of(names)
    has_pattern = any(isinstance(name, str) and is_pattern(name) for name in flatten(names))
    return Expr(Columns(in_table_order(chosen.pick), chosen.by_type) if has_pattern else chosen)


_col = recorded(_columns, "col")


class _Col:
    """Refers to columns by one name, several names, `*`, a `^pattern$` or types. `col.price` is `col("price")`.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.col("id", "city")).columns
    ['id', 'city']
    >>> frame.select(lite.col("^net_.*$")).columns
    ['net_2025', 'net_2026']
    """

    def __call__(self, *names: Any) -> Expr:
        return _col(*names)

    def __getattr__(self, name: str) -> Expr:
        if name.startswith("__"):
            raise AttributeError(name)
        return _col(name)


col = _Col()


@recorded
def nth(*indices: int | Iterable[int]) -> Expr:
    """Selects columns by position. A negative index counts from the end.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.nth(0, -1)).columns
    ['id', 'city']
    """
    return Expr(Columns(by_indices(flatten(indices))))


@recorded
def named(name: str) -> Expr:
    """Refers to the column with exactly this name, even if it is `*` or looks like a pattern. Not in Polars.

    >>> frame = lite.DataFrame({"*": [1], "b": [2]})
    >>> frame.select(lite.named("*")).columns
    ['*']
    """
    return Expr(Col(name))


def column(name: str) -> Expr:
    """Refers to a column that a user named in a setting, where `*` and `^pattern$` have no special meaning."""
    return col(name) if isinstance(to_tree(name), Col) else named(name)


@recorded
def lit(value: Any, dtype: TypeLike | None = None) -> Expr:
    """Makes an expression from a constant. Use it for text wherever a string would mean a column name.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.when(lite.col("n") > 1).then(lite.lit("many"))).to_series().to_list()
    [None, 'many', 'many']
    """
    constant = value if isinstance(value, Expr) else Expr(literal_tree(value))
    return constant if dtype is None else constant.cast(dtype)


@recorded
def typed(text: str) -> Expr:
    """Makes a constant from text that a user typed. It is parsed as the type of the column that it is used with.

    Polars does not have this.

    >>> from datetime import date
    >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
    >>> frame.select(lite.col("day") > lite.typed("2024-01-31")).to_series().to_list()
    [True]
    """
    return Expr(Typed(text))


@recorded
def element() -> Expr:
    """Refers to each item of a list, in `list.eval` and `list.filter`.

    >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
    >>> frame.select(lite.col("items").list.eval(lite.element() + 1)).to_series().to_list()
    [[4, 2, 3], [6]]
    """
    return Expr(Col(ELEMENT))


@recorded
def field(name: str) -> Expr:
    """Refers to a field of the struct, in `struct.with_fields`.

    >>> frame = lite.DataFrame({"point": [{"x": 1}]})
    >>> frame.select(lite.col("point").struct.with_fields(lite.field("x") + 1)).item()
    {'x': 2}
    """
    return call("struct.field", name=name).alias(name)


@recorded
def len_() -> Expr:
    """Counts the rows of the frame or the group.

    >>> frame = lite.DataFrame({"n": [1, None, 3]})
    >>> frame.select(lite.len()).item()
    3
    """
    return call("len")


@recorded
def all_(*names: Any) -> Expr:
    """Selects all columns. With column names, it tests whether every value in each is true.

    >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
    >>> frame.select(lite.all()).columns
    ['p', 'q']
    """
    return col(*names).all() if names else col("*")


@recorded
def exclude(*columns: Any) -> Expr:
    """Selects all columns except those with the given names or types.

    >>> frame = lite.DataFrame({"id": [1], "net_2025": [2.5], "net_2026": [3.5], "city": ["Oslo"]})
    >>> frame.select(lite.exclude("id", "city")).columns
    ['net_2025', 'net_2026']
    """
    return col("*").exclude(*columns)


@recorded
def sum_(*names: Any) -> Expr:
    """Adds up each named column. It is short for `col(names).sum()`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.sum("n")).item()
    6
    """
    return col(*names).sum()


@recorded
def min_(*names: Any) -> Expr:
    """Returns the smallest value of each named column. It is short for `col(names).min()`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.min("n")).item()
    1
    """
    return col(*names).min()


@recorded
def max_(*names: Any) -> Expr:
    """Returns the largest value of each named column. It is short for `col(names).max()`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.max("n")).item()
    3
    """
    return col(*names).max()


@recorded
def any_(*names: Any) -> Expr:
    """Tests whether any value of each named column is true. It is short for `col(names).any()`.

    >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
    >>> frame.select(lite.any("q")).item()
    True
    """
    return col(*names).any()


@recorded
def mean(*names: Any) -> Expr:
    """Returns the average of each named column. It is short for `col(names).mean()`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.mean("n")).item()
    2.0
    """
    return col(*names).mean()


@recorded
def median(*names: Any) -> Expr:
    """Returns the median of each named column. It is short for `col(names).median()`.

    >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
    >>> frame.select(lite.median("n")).item()
    2.5
    """
    return col(*names).median()


@recorded
def std(*names: Any) -> Expr:
    """Returns the sample standard deviation of each named column. It is short for `col(names).std()`.

    >>> frame = lite.DataFrame({"n": [2, 4, 6]})
    >>> frame.select(lite.std("n")).item()
    2.0
    """
    return col(*names).std()


@recorded
def var(*names: Any) -> Expr:
    """Returns the sample variance of each named column. It is short for `col(names).var()`.

    >>> frame = lite.DataFrame({"n": [2, 4, 6]})
    >>> frame.select(lite.var("n")).item()
    4.0
    """
    return col(*names).var()


@recorded
def n_unique(*names: Any) -> Expr:
    """Counts the distinct values of each named column. It is short for `col(names).n_unique()`.

    >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
    >>> frame.select(lite.n_unique("s")).item()
    3
    """
    return col(*names).n_unique()


@recorded
def cum_sum(*names: Any) -> Expr:
    """Returns the running total of each named column. It is short for `col(names).cum_sum()`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.cum_sum("n")).to_series().to_list()
    [1, 3, 6]
    """
    return col(*names).cum_sum()


@recorded
def count(*names: Any) -> Expr:
    """Counts the values that are not null in each named column. Use `len()` to count rows.

    >>> frame = lite.DataFrame({"n": [1, None, 3]})
    >>> frame.select(lite.count("n")).item()
    2
    """
    if not names:
        raise SettingsError("count() needs at least one column. Use len() to count the rows.")
    return col(*names).count()


@recorded
def first(*names: Any) -> Expr:
    """Returns the first value of each named column. Without names, it selects the first column.

    >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
    >>> frame.select(lite.first("n")).item()
    3
    """
    return col(*names).first() if names else nth(0)


@recorded
def last(*names: Any) -> Expr:
    """Returns the last value of each named column. Without names, it selects the last column.

    >>> frame = lite.DataFrame({"n": [3, 1, 4, 2]})
    >>> frame.select(lite.last("n")).item()
    2
    """
    return col(*names).last() if names else nth(-1)


@recorded
def quantile(column: Any, quantile: float, interpolation: str = "nearest") -> Expr:
    """Returns the value of a column at a quantile between 0 and 1. See `Expr.quantile`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.quantile("n", 0.5)).item()
    2.0
    """
    return Expr(to_tree(column)).quantile(quantile, interpolation)


@recorded
def corr(a: Any, b: Any) -> Expr:
    """Returns the Pearson correlation of two columns.

    >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
    >>> frame.select(lite.corr("a", "b").round(3)).item()
    -1.0
    """
    return call("corr", to_tree(a), to_tree(b))


@recorded
def cov(a: Any, b: Any) -> Expr:
    """Returns the sample covariance of two columns.

    >>> frame = lite.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]})
    >>> frame.select(lite.cov("a", "b")).item()
    -1.0
    """
    return call("cov", to_tree(a), to_tree(b))


def combine_conditions(predicates: Any, equal_to: dict[str, Any]) -> Expr:
    """Combines predicates and `column=value` keywords into one condition that needs all of them to be true."""
    tests = [*map(Expr, to_trees(predicates)), *(col(name) == value for name, value in equal_to.items())]
    return reduce(and_, tests) if tests else lit(True)


class When(Recorded):
    """A condition that is waiting for its `then`."""

    def __init__(self, branches: tuple[Expression, ...], condition: Expr) -> None:
        self._branches, self._condition = branches, condition

    def then(self, statement: Any) -> Then:
        """Gives the value for the rows that meet the condition. A string is a column name, so use `lit` for text.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.when(lite.col("n") > 1).then("n")).to_series().to_list()
        [None, 2, 3]
        """
        return Then((*self._branches, to_tree(statement), self._condition.tree))


class Then(Expr):
    """A conditional expression that can take more branches. Without `otherwise`, the remaining rows are null."""

    def __init__(self, branches: tuple[Expression, ...]) -> None:
        super().__init__(Call("when", (*branches, Lit(None))))
        self._branches = branches

    def when(self, *predicates: Any, **equal_to: Any) -> When:
        """Adds a condition for the rows that no earlier condition matched.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.when(n=1).then(10).when(n=2).then(20)).to_series().to_list()
        [10, 20, None]
        """
        return When(self._branches, combine_conditions(predicates, equal_to))

    def otherwise(self, statement: Any) -> Expr:
        """Gives the value for the rows that no condition matched.

        >>> frame = lite.DataFrame({"n": [1, 2, 3]})
        >>> frame.select(lite.when(n=1).then(10).otherwise(0)).to_series().to_list()
        [10, 0, 0]
        """
        return call("when", *self._branches, to_tree(statement))


@recorded
def when(*predicates: Any, **equal_to: Any) -> When:
    """Starts a conditional expression, which continues with `then`. All predicates must be true.

    A keyword such as `city="Oslo"` tests whether that column equals the value.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.when(lite.col("n") > 1).then("n").otherwise(0)).to_series().to_list()
    [0, 2, 3]
    """
    return When((), combine_conditions(predicates, equal_to))


@recorded
def coalesce(*exprs: Any) -> Expr:
    """Returns the first value in each row that is not null.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.coalesce("a", "b")).to_series().to_list()
    [1, 4]
    """
    return _horizontal_call("coalesce", exprs)


@recorded
def concat_list(*exprs: Any) -> Expr:
    """Combines the values or lists in each row into one list.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.concat_list("a", "b")).to_series().to_list()
    [[1, 3], [None, 4]]
    """
    return _horizontal_call("concat_list", exprs)


@recorded
def sum_horizontal(*exprs: Any) -> Expr:
    """Adds up the values in each row. Nulls are skipped.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.sum_horizontal("a", "b")).to_series().to_list()
    [4, 4]
    """
    return _horizontal_call("sum_horizontal", exprs)


@recorded
def mean_horizontal(*exprs: Any) -> Expr:
    """Returns the average of the values in each row. Nulls are skipped.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.mean_horizontal("a", "b")).to_series().to_list()
    [2.0, 4.0]
    """
    return _horizontal_call("mean_horizontal", exprs)


@recorded
def min_horizontal(*exprs: Any) -> Expr:
    """Returns the smallest value in each row. Nulls are skipped.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.min_horizontal("a", "b")).to_series().to_list()
    [1, 4]
    """
    return _horizontal_call("min_horizontal", exprs)


@recorded
def max_horizontal(*exprs: Any) -> Expr:
    """Returns the largest value in each row. Nulls are skipped.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.max_horizontal("a", "b")).to_series().to_list()
    [3, 4]
    """
    return _horizontal_call("max_horizontal", exprs)


@recorded
def all_horizontal(*exprs: Any) -> Expr:
    """Tests whether all conditions are true in each row.

    >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
    >>> frame.select(lite.all_horizontal("p", "q")).to_series().to_list()
    [True, False, False]
    """
    return _horizontal_call("and", exprs)


@recorded
def any_horizontal(*exprs: Any) -> Expr:
    """Tests whether at least one condition is true in each row.

    >>> frame = lite.DataFrame({"p": [True, True, False], "q": [True, False, False]})
    >>> frame.select(lite.any_horizontal("p", "q")).to_series().to_list()
    [True, True, False]
    """
    return _horizontal_call("or", exprs)


@recorded
def struct(*exprs: Any, **named: Any) -> Expr:
    """Combines columns into a struct. A keyword names its field.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.struct("price", n="units")).to_series().to_list()
    [{'price': 2, 'n': 10}, {'price': 5, 'n': 3}]
    """
    return _horizontal_call("struct", exprs, named)


@recorded
def concat_str(*exprs: Any, separator: str = "", ignore_nulls: bool = False) -> Expr:
    """Joins the values in each row as text. A null makes the result null, unless `ignore_nulls=True`.

    >>> frame = lite.DataFrame({"a": [1, None], "b": [3, 4]})
    >>> frame.select(lite.concat_str("a", "b", separator="-")).to_series().to_list()
    ['1-3', None]
    """
    return _horizontal_call("concat_str", exprs, separator=separator, ignore_nulls=ignore_nulls)


@recorded
def format_(f_string: str, *args: Any) -> Expr:
    """Fills in a text template for each row. Each `{}` is the next argument, and `{name}` is that column.

    >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
    >>> frame.select(lite.format("{} at {}", "units", "price")).to_series().to_list()
    ['10 at 2', '3 at 5']
    """
    try:
        parts = list(Formatter().parse(f_string))
    except ValueError:
        raise SettingsError(
            "The template of format() has an unmatched brace. Write {{ or }} for a literal one."
        ) from None
    if any(spec or conversion for _, _, spec, conversion in parts):
        raise UnsupportedError("The template of format() supports only {} and {name}.")
    if sum(field == "" for _, field, _, _ in parts) != len(args):
        raise SettingsError("format needs one argument for each {}.")
    given = iter(args)
    pieces: list[Expression] = []
    for text, field, _, _ in parts:
        pieces += [Lit(text)] if field is None else [Lit(text), Col(field) if field else to_tree(next(given))]
    name = next((piece for piece in pieces if not isinstance(piece, Lit)), Lit(""))
    return call("named_after_first", name, concat_str(Lit(""), *pieces))


@recorded
def int_ranges(start: Any = 0, end: Any = None, step: Any = 1) -> Expr:
    """Makes a list of integers in each row, from `start` up to but not including `end`.

    >>> frame = lite.DataFrame({"n": [1, 2, 3]})
    >>> frame.select(lite.int_ranges(0, "n")).to_series().to_list()
    [[0], [0, 1], [0, 1, 2]]
    """
    return call("int_ranges", *map(to_tree, [0, start, step] if end is None else [start, end, step]))


@recorded
def date_ranges(start: Any, end: Any, interval: Any = "1d", *, closed: Closed = "both") -> Expr:
    """Makes a list of dates in each row, from `start` to `end`. `closed` says which of those are included.

    >>> from datetime import date
    >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
    >>> frame.select(lite.date_ranges("day", date(2024, 3, 1))).to_series().to_list()
    [[datetime.date(2024, 2, 29), datetime.date(2024, 3, 1)]]
    """
    return call("date_ranges", to_tree(start), to_tree(end), every=interval_text(interval), closed=closed)


@recorded
def datetime_ranges(
    start: Any,
    end: Any,
    interval: Any = "1d",
    *,
    closed: Closed = "both",
    time_unit: TimeUnit | None = None,
    time_zone: str | None = None,
) -> Expr:
    """Makes a list of datetimes in each row, from `start` to `end`. `closed` says which of those are included.

    >>> from datetime import date
    >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
    >>> frame.select(lite.datetime_ranges("day", date(2024, 3, 1), "12h", closed="left")).item()
    [datetime.datetime(2024, 2, 29, 0, 0), datetime.datetime(2024, 2, 29, 12, 0)]
    """
    options = {"every": interval_text(interval), "closed": closed, "unit": time_unit, "zone": time_zone}
    return call("datetime_ranges", to_tree(start), to_tree(end), **options)


@recorded
def row_index(name: str = "index") -> Expr:
    """Numbers the rows, starting at 0.

    >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
    >>> frame.select(lite.row_index()).to_series().to_list()
    [0, 1, 2, 3]
    """
    return call("row_index").cast(dtypes.UInt32).alias(name)


@recorded
def date(year: Any, month: Any, day: Any) -> Expr:
    """Builds a date from a year, a month and a day.

    >>> frame = lite.DataFrame({"month": [1, 2]})
    >>> frame.select(lite.date(2024, "month", 15)).to_series().to_list()
    [datetime.date(2024, 1, 15), datetime.date(2024, 2, 15)]
    """
    return call("date", *map(to_tree, [year, month, day])).alias("date")


@recorded
def duration(*, time_unit: TimeUnit | None = None, **parts: Any) -> Expr:
    """Builds a duration from keyword arguments.

    They are `weeks`, `days`, `hours`, `minutes`, `seconds`, `milliseconds`, `microseconds` and `nanoseconds`.

    >>> from datetime import date
    >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
    >>> frame.select(lite.col("day") + lite.duration(weeks=1)).to_series().to_list()
    [datetime.date(2024, 3, 7)]
    """
    units = {"days": "d", "hours": "h", "minutes": "m", "seconds": "s"}
    units |= {"milliseconds": "ms", "microseconds": "us", "nanoseconds": "ns"}
    lengths = {"weeks": 7 * SPANS["d"]} | {name: SPANS[unit] for name, unit in units.items()}
    if unknown := parts.keys() - lengths.keys():
        raise SettingsError(f"duration() has no argument `{unknown.pop()}`. Use {', '.join(lengths)}.")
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
    """Builds a datetime from its parts. With `time_zone`, the parts are the local time in that zone.

    >>> frame = lite.DataFrame({"hour": [9]})
    >>> frame.select(lite.datetime(2024, 2, 29, "hour", 30)).to_series().to_list()
    [datetime.datetime(2024, 2, 29, 9, 30)]
    """
    time_of_day = call("time", *map(to_tree, [hour, minute, second, microsecond]))
    timestamp = date(year, month, day).dt.combine(time_of_day, time_unit)
    return call("named_after_first", to_tree(year), timestamp.dt.replace_time_zone(time_zone, ambiguous=ambiguous))


@recorded
def time(hour: Any = 0, minute: Any = 0, second: Any = 0, microsecond: Any = 0) -> Expr:
    """Builds a time of day from its parts.

    >>> frame = lite.DataFrame({"hour": [9]})
    >>> frame.select(lite.time("hour", 30)).to_series().to_list()
    [datetime.time(9, 30)]
    """
    return call("time", *map(to_tree, [hour, minute, second, microsecond])).alias("time")


@recorded
def from_epoch(column: Any, time_unit: Literal[TimeUnit, "s", "d"] = "s") -> Expr:
    """Converts a count of time units since 1970-01-01 to a datetime, or a count of days ("d") to a date.

    >>> frame = lite.DataFrame({"seconds": [86_400]})
    >>> frame.select(lite.from_epoch("seconds")).to_series().to_list()
    [datetime.datetime(1970, 1, 2, 0, 0)]
    """
    count = Expr(to_tree(column))
    if time_unit == "d":
        return count.cast(dtypes.Date)
    if time_unit == "ns":
        return count.cast(dtypes.Datetime("ns"))
    return (call("mul", count, SPANS[time_unit] // 1000, wide=True).round().cast(dtypes.Int64)).cast(dtypes.Datetime())
