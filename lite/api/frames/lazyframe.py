"""LazyFrame, DataFrame and Series. They share a module because each of them returns the others."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Literal

from arro3.core import RecordBatch, Table

from lite.api import session
from lite.api.calls.recipes import (
    OPERATORS,
    PREFIXES,
    REFLECTED,
    Recorded,
    checks_arguments,
    not_recorded,
    recorded,
    unknown_name_error,
)
from lite.api.config import Config
from lite.api.expressions import selectors
from lite.api.expressions.base import Namespace, SeriesLike, sort_keys, to_tree, to_trees
from lite.api.expressions.expr import Closed, Expr, FillStrategy, columns_of
from lite.api.expressions.functions import (
    all_horizontal,
    any_horizontal,
    call,
    col,
    combine_conditions,
    len_,
    max_horizontal,
    mean_horizontal,
    min_horizontal,
    named,
    row_index,
    sum_horizontal,
)
from lite.api.expressions.temporal import interval_text
from lite.api.frames import (
    arrow_tables,
    display,
    exploding,
    headers,
    joins,
    reshaping,
    rows,
    side_by_side,
    summaries,
    time_windows,
    writing,
)
from lite.api.frames.base import MAX_PLAN_SIZE, TEMP_PREFIX, BaseFrame, FrameSchema, bind_eagerly, lazy_frame
from lite.api.frames.group_by import GroupBy
from lite.api.frames.python_data import source_of
from lite.api.frames.python_values import add_python_columns, needs_python
from lite.api.frames.writing import PathLike
from lite.api.storage import table_plans
from lite.dtypes import Schema, TypeLike, plain_type
from lite.engine.arrow import rows_of
from lite.engine.computed_once import computed_once
from lite.engine.core import Engine, sources_read
from lite.engine.scan import Source
from lite.errors import SettingsError, ShapeError, missing_column
from lite.formats.write_options import Compression
from lite.notices import Notice
from lite.plan import relations as plans, selection
from lite.plan.expressions import ELEMENT, UNNEST, Alias, Call, Col, Columns, Expression, output_name
from lite.plan.relations import JoinKind, Origin, Plan, Scan
from lite.sql.scope import is_per_row

# The name of the column behind a Series that has no name.
_UNNAMED = "column_0"


class LazyFrame(Recorded, BaseFrame):
    """A table that is computed only when its rows are needed. Each operation returns a new frame.

    `data` is a dict of columns, a list of rows or an Arrow table. `schema` gives the columns' names, or their names and
    types, and `schema_overrides` gives the types of some of them.

    >>> sales = lite.LazyFrame({"city": ["Oslo", "Lima"], "total": [3, 8]})
    >>> sales.filter(lite.col("total") > 5).rows()
    [('Lima', 8)]
    """

    plan: Plan
    engine: Engine
    # The number of operations in the plan since its sources, or since it was last cached.
    _plan_size = 1
    # The frame with the recipe that this one replaced, for an export that cannot print this one's call.
    _copied_from: LazyFrame | None = None
    # Set on what a DataFrame's methods return, so that a mistake raises its error at once, as it does in Polars.
    _binds_eagerly = False

    @checks_arguments
    def __init__(
        self,
        data: Any = (),
        schema: Any = None,
        *,
        schema_overrides: Any = None,
        orient: str | None = None,
        engine: Engine | None = None,
    ) -> None:
        if schema and not isinstance(schema, Mapping) and not any(isinstance(each, str) for each in schema):
            schema = dict(schema)
        self.engine = engine or session.current_session().engine
        self.plan = data if isinstance(data, Plan) else Scan((), source_of(data, schema, orient))
        for types in ({} if schema or orient else _types_of_series(data), schema, schema_overrides):
            if isinstance(types, Mapping) and types:
                self.plan = self.cast(types).plan

    # What the operations are built from. The other modules of this package use these too.

    def _with_plan(self, plan: Plan, plan_size: int = 1) -> LazyFrame:
        frame = object.__new__(type(self))
        frame.plan, frame.engine, frame._plan_size = plan, self.engine, plan_size
        frame._binds_eagerly = self._binds_eagerly
        return frame

    def _derive(self, plan: Plan, *other_inputs: LazyFrame) -> LazyFrame:
        """Return the frame of a plan that adds one operation to this frame and the other inputs."""
        frame = self._with_plan(plan, 1 + self._plan_size + sum(other._plan_size for other in other_inputs))
        if self._binds_eagerly or bind_eagerly.get():
            self.engine.bind(plan)
        return frame.cache() if frame._plan_size > MAX_PLAN_SIZE else frame

    def _derive_with_python(self, trees: tuple[Expression, ...], make_plan: Callable[..., Plan]) -> LazyFrame:
        """Like `_derive`, for expressions that may contain a Series or `map_elements`."""
        if not needs_python(trees):
            return self._derive(make_plan((self.plan,), trees))
        frame, trees, added = add_python_columns(self, trees)
        return frame._derive(make_plan((frame.plan,), trees)).drop(added, strict=False)

    def _with_guard(self, guard: Callable[[], None], condition: Expr, rule: str) -> LazyFrame:
        """The guard runs before the rows are computed, and raises to refuse them. Once it has passed, it is not run again."""
        return self._derive(plans.Guarded((self.plan,), functools.cache(guard), condition.tree, rule))

    def _copy(self) -> LazyFrame:
        """For a call that passes a frame on unchanged, but must record a recipe of its own on it."""
        frame = self._with_plan(self.plan, self._plan_size)
        frame._copied_from = self
        return frame

    def _with_plain_types(self) -> LazyFrame:
        """For a frame that leaves Python: in files, tables and steps, an Enum is text and an Array is a list."""
        types = self.engine.bind(self.plan).schema
        casts = [named(name).cast(plain_type(dtype)) for name, dtype in types.items() if dtype != plain_type(dtype)]
        return self.with_columns(casts) if casts else self

    def _resolve_columns(self, *columns: Any) -> list[str]:
        """Return the names of the columns that these names, patterns and selectors match."""
        selected = columns_of(each for each in columns if each is not None)
        return selected.pick(self.schema if selected.by_type else self.engine.bind(self.plan).schema)

    def _fetch_rows(self) -> list[tuple[Any, ...]]:
        """Like `rows`, but without the warnings, for a query that an operation makes for its own use."""
        return rows_of(self.engine.batches(self.plan))

    def _as_series(self, name: str) -> Series:
        """The frame must have one column."""
        series = object.__new__(Series)
        series.name, series._frame = name, self
        return series

    # Columns, types and rows

    @property
    def columns(self) -> list[str]:
        """The columns' names, in order.

        >>> lite.from_dict({"a": [1], "b": [2]}).columns
        ['a', 'b']
        """
        return list(self.engine.bind(self.plan).columns)

    def columns_including(self, required: Sequence[str]) -> list[str]:
        """Return the columns' names, and fail if a required one is missing. Polars does not have this method.

        >>> lite.from_dict({"total": [1]}).columns_including(["totl"])
        Traceback (most recent call last):
        lite.errors.ColumnNotFoundError: There is no column "totl". Did you mean "total"?
        """
        columns = self.columns
        for name in required:
            if name not in columns:
                raise missing_column(name, columns)
        return columns

    def collect_schema(self) -> FrameSchema:
        """Return each column's type. An inferred type is checked against all rows, so this may read the files.

        >>> lite.from_dict({"n": [1], "city": ["Oslo"]}).collect_schema().names()
        ['n', 'city']
        """
        return FrameSchema(self.engine.schema(self.plan))

    @property
    def schema(self) -> Schema:
        """Each column's type, as `collect_schema` returns it.

        >>> lite.from_dict({"n": [1], "city": ["Oslo"]}).schema
        {'n': Int64, 'city': String}
        """
        return self.collect_schema()

    @property
    def height(self) -> int:
        """The number of rows. They are counted each time.

        >>> lite.from_dict({"n": [4, 5, 6]}).height
        3
        """
        return self.engine.count(self.plan)

    @property
    def notices(self) -> list[Notice]:
        """What was detected, skipped or found ambiguous in the files that have been read so far.

        >>> _ = lite.from_dict({"day": ["01/02/2026"]}).write_csv("data.csv")
        >>> (notice,) = lite.read("data.csv").notices
        >>> notice.level, [choice.value for choice in notice.choices]
        ('warning', ['%d/%m/%Y', '%m/%d/%Y', 'String'])
        """
        return [notice for source in sources_read(self.plan) for notice in source.notices]

    def collect(self, **_: Any) -> DataFrame:
        """Compute the rows, and return them in a DataFrame. A notice of level "warning" is issued as a LiteWarning.

        >>> lite.from_dict({"n": [1, 2]}).collect()
        shape: (2, 1)
        ┌─────┐
        │ n   │
        │ --- │
        │ i64 │
        ╞═════╡
        │ 1   │
        │ 2   │
        └─────┘
        """
        batches = list(self.engine.batches(self.plan))
        session.warn(self.notices)
        return DataFrame._from_batches(batches, self.engine.bind(self.plan).schema, self.notices, self.engine)

    def rows(self, *, named: bool = False) -> list[Any]:
        """Compute the rows, and return them as tuples or, if `named`, as dicts.

        >>> lite.from_dict({"n": [1, 2], "city": ["Oslo", "Lima"]}).rows()
        [(1, 'Oslo'), (2, 'Lima')]
        """
        return self.collect().rows(named=named)

    def cache(self) -> LazyFrame:
        """Compute the rows once, when they are first needed, and keep them while there is room.

        >>> totals = lite.from_dict({"n": [1, 2]}).sum().cache()
        >>> lite.concat([totals, totals]).rows()
        [(3,), (3,)]
        """
        return self._with_plan(computed_once(self.engine, self.plan))

    def lazy(self) -> LazyFrame:
        """Return this same frame. So do `clone` and `rechunk`, since a frame never changes.

        >>> frame = lite.from_dict({"n": [1]})
        >>> frame.lazy() is frame
        True
        """
        return self

    clone = rechunk = lazy

    def set_sorted(
        self,
        column: Any,
        *more_columns: str,
        descending: bool | Sequence[bool] = False,
        nulls_last: bool | Sequence[bool] = False,
    ) -> LazyFrame:
        """Return the same rows. Polars takes it as a promise that they are sorted, which nothing here needs.

        >>> lite.from_dict({"n": [1, 2]}).set_sorted("n").rows()
        [(1,), (2,)]
        """
        self._resolve_columns(column, *more_columns)
        return self

    def pipe(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call `function(frame, *args, **kwargs)`, so that a function of your own fits in a chain of methods.

        >>> def above(frame, limit):
        ...     return frame.filter(lite.col("n") > limit)
        >>> lite.from_dict({"n": [1, 5]}).pipe(above, 2).rows()
        [(5,)]
        """
        return function(self, *args, **kwargs)

    # Choosing and changing columns

    def select(self, *exprs: Any, **named: Any) -> LazyFrame:
        """Keep only these columns and expressions. A keyword argument names its column.

        >>> lite.from_dict({"a": [1], "b": [2]}).select("b", double=lite.col("a") * 2).to_dicts()
        [{'b': 2, 'double': 2}]
        """
        trees = exploding.with_struct_fields(self, to_trees(exprs, named))
        return (
            exploding.select(self, trees)
            if exploding.explodes(trees)
            else self._derive_with_python(trees, plans.Select)
        )

    def with_columns(self, *exprs: Any, **named: Any) -> LazyFrame:
        """Add columns, or replace those of the same names.

        >>> lite.from_dict({"net": [100]}).with_columns(gross=lite.col("net") + 21).to_dicts()
        [{'net': 100, 'gross': 121}]
        """
        trees = exploding.with_struct_fields(self, to_trees(exprs, named))
        if exploding.explodes(trees):
            return exploding.with_columns(self, trees)
        return self._derive_with_python(trees, plans.WithColumns)

    select_seq, with_columns_seq = select, with_columns

    def rename(self, mapping: Mapping[str, str] | Callable[[str], str], *, strict: bool = True) -> LazyFrame:
        """Rename columns by a dict from old names to new ones, or by a function. If `strict`, each old name must exist.

        >>> lite.from_dict({"qty": [1], "city": ["Oslo"]}).rename({"qty": "quantity"}).columns
        ['quantity', 'city']
        """
        names = self.columns_including(list(mapping) if strict and isinstance(mapping, Mapping) else [])
        new_names = [mapping.get(name, name) if isinstance(mapping, Mapping) else mapping(name) for name in names]
        return self.select(map(Alias, map(Col, names), new_names))

    def drop(self, *columns: Any, strict: bool = True) -> LazyFrame:
        """Remove columns, by name or by selector. If `strict`, each name must exist.

        >>> lite.from_dict({"a": [1], "b": [2]}).drop("a").columns
        ['b']
        """
        dropped = columns_of(columns, strict)
        return self.select(
            Columns(selection.combined(list, dropped.pick, lambda _, is_dropped: not is_dropped), dropped.by_type)
        )

    def cast(self, dtypes: Mapping[Any, TypeLike] | TypeLike, *, strict: bool = True) -> LazyFrame:
        """Convert the columns in a dict to their types, or all columns to one type.

        A value that cannot be converted is an error or, with `strict=False`, null.

        >>> lite.from_dict({"n": ["1", "two"]}).cast({"n": lite.Int64}, strict=False).rows()
        [(1,), (None,)]
        """
        targets = dtypes.items() if isinstance(dtypes, Mapping) else [(col("*"), dtypes)]
        return self.with_columns(Expr(columns_of([key])).cast(dtype, strict=strict) for key, dtype in targets)

    def with_row_index(self, name: str = "index", offset: int = 0) -> LazyFrame:
        """Number the rows from `offset`, in a new first column.

        >>> lite.from_dict({"city": ["Oslo", "Lima"]}).with_row_index("id", 1).rows()
        [(1, 'Oslo'), (2, 'Lima')]
        """
        return self._derive(plans.RowIndex((self.plan,), name, offset))

    def fill_null(self, value: Any = None, strategy: FillStrategy | None = None, limit: int | None = None) -> LazyFrame:
        """Replace nulls with a value, in the columns whose type can take it, or by a strategy such as "forward".

        >>> lite.from_dict({"n": [1, None], "city": ["Oslo", None]}).fill_null(0).rows()
        [(1, 'Oslo'), (0, None)]
        """
        every = col("*")
        return self.with_columns(
            call("fill_if_fits", every, value) if strategy is None else every.fill_null(value, strategy, limit)
        )

    def fill_nan(self, value: Any) -> LazyFrame:
        """Replace NaN in the float columns. Nulls stay null.

        >>> lite.from_dict({"x": [float("nan"), None]}).fill_nan(0).rows()
        [(0.0,), (None,)]
        """
        return self.with_columns(col("*").fill_nan(value))

    def shift(self, n: int = 1, *, fill_value: Any = None) -> LazyFrame:
        """Move all values down by `n` rows, or up if `n` is negative. The gap gets `fill_value`.

        >>> lite.from_dict({"n": [1, 2, 3]}).shift().rows()
        [(None,), (1,), (2,)]
        """
        return self.with_columns(col("*").shift(n, fill_value=fill_value))

    def interpolate(self) -> LazyFrame:
        """Fill the nulls between numbers by linear interpolation.

        >>> lite.from_dict({"x": [1.0, None, 2.0]}).interpolate().rows()
        [(1.0,), (1.5,), (2.0,)]
        """
        return self.with_columns(selectors.numeric().interpolate())

    # Choosing and ordering rows

    def filter(self, *predicates: Any, **equal_to: Any) -> LazyFrame:
        """Keep the rows for which all the conditions are true. `name=value` tests a column for equality.

        >>> sales = lite.from_dict({"city": ["Oslo", "Oslo", "Lima"], "n": [1, 5, 9]})
        >>> sales.filter(lite.col("n") > 2, city="Oslo").rows()
        [('Oslo', 5)]
        """

        def make_plan(inputs: tuple[Plan], conditions: tuple[Expression, ...]) -> Plan:
            return plans.Filter(inputs, conditions[0] if len(conditions) == 1 else Call("and", conditions))

        return self._derive_with_python((combine_conditions(predicates, equal_to).tree,), make_plan)

    def remove(self, *predicates: Any, **equal_to: Any) -> LazyFrame:
        """Remove the rows that `filter` would keep. A row whose condition is null stays.

        >>> lite.from_dict({"n": [1, 5, None]}).remove(lite.col("n") > 2).rows()
        [(1,), (None,)]
        """
        return self.filter(combine_conditions(predicates, equal_to).ne_missing(True))

    def require(self, condition: Expr, rule: str) -> LazyFrame:
        """Make computing the frame fail unless the condition is true for every row. Polars does not have this method.

        >>> lite.from_dict({"n": [1, -1]}).require(lite.col("n") > 0, "n must be positive").rows()
        Traceback (most recent call last):
        lite.errors.CheckError: n must be positive. It fails in 1 row, first in row 2.
        """
        return rows.require(self, condition, rule)

    def unique(
        self,
        subset: Any = None,
        *,
        keep: Literal["first", "last", "any", "none"] = "any",
        maintain_order: bool = False,
    ) -> LazyFrame:
        """Remove the rows that repeat in the columns of `subset`, or in all columns.

        The rows always stay in their order. "any" keeps the first of the duplicates, and "none" removes them all.

        >>> lite.from_dict({"id": [1, 2, 1], "n": [10, 20, 30]}).unique("id", keep="last").rows()
        [(2, 20), (1, 30)]
        """
        keys = columns_of([col("*") if subset is None else subset])
        if keep == "none":
            return self.filter(len_().over(keys) == 1)
        return self._derive(plans.Distinct((self.plan,), (keys,), last=keep == "last"))

    def drop_nulls(self, subset: Any = None) -> LazyFrame:
        """Remove the rows that have a null in a column of `subset`, or in any column.

        >>> lite.from_dict({"a": [1, None], "b": [None, 2]}).drop_nulls("a").rows()
        [(1, None)]
        """
        columns = Expr(columns_of([col("*") if subset is None else subset]))
        return self.filter(all_horizontal(True, columns.is_not_null()))

    def drop_nans(self, subset: Any = None) -> LazyFrame:
        """Remove the rows that have NaN in a column of `subset`, or in any float column.

        >>> lite.from_dict({"x": [1.5, float("nan"), None]}).drop_nans().rows()
        [(1.5,), (None,)]
        """
        columns = Expr(columns_of([selectors.float() if subset is None else subset]))
        return self.remove(any_horizontal(False, columns.is_nan()))

    def sort(
        self,
        *keys: Any,
        by: Any = (),
        descending: bool | Sequence[bool] = False,
        nulls_last: bool | Sequence[bool] = False,
        maintain_order: bool = False,
    ) -> LazyFrame:
        """Sort by columns or expressions. Nulls come first unless `nulls_last`, and ties always keep their order.

        >>> lite.from_dict({"n": [2, None, 3]}).sort("n", descending=True).rows()
        [(None,), (3,), (2,)]
        """
        return self._derive(plans.Sort((self.plan,), sort_keys([*keys, by], descending, nulls_last)))

    def top_k(self, k: int, *, by: Any, reverse: bool | Sequence[bool] = False) -> LazyFrame:
        """Keep the `k` rows with the largest values of `by`, largest first. Nulls come last.

        >>> lite.from_dict({"n": [2, 9, 5]}).top_k(2, by="n").rows()
        [(9,), (5,)]
        """
        descending = not reverse if isinstance(reverse, bool) else [not each for each in reverse]
        return self.sort(by, descending=descending, nulls_last=True).head(k)

    def bottom_k(self, k: int, *, by: Any, reverse: bool | Sequence[bool] = False) -> LazyFrame:
        """Keep the `k` rows with the smallest values of `by`, smallest first. Nulls come last.

        >>> lite.from_dict({"n": [2, 9, 5]}).bottom_k(2, by="n").rows()
        [(2,), (5,)]
        """
        return self.sort(by, descending=reverse, nulls_last=True).head(k)

    def reverse(self) -> LazyFrame:
        """Reverse the order of the rows.

        >>> lite.from_dict({"n": [1, 3, 2]}).reverse().rows()
        [(2,), (3,), (1,)]
        """
        return self.sort(row_index(), descending=True)

    def slice(self, offset: int, length: int | None = None) -> LazyFrame:
        """Keep `length` rows, or all the rest, starting at `offset`. A negative offset counts from the end.

        >>> lite.from_dict({"n": [1, 2, 3, 4]}).slice(1, 2).rows()
        [(2,), (3,)]
        """
        if (length or 0) < 0:
            raise SettingsError("A slice cannot have a negative length.")
        if offset < 0:
            index_from_end = row_index().cast("Int64") - len_()
            return self.filter(index_from_end.is_between(offset, 0 if length is None else offset + length, "left"))
        return self._derive(plans.Slice((self.plan,), int(offset), None if length is None else int(length)))

    def head(self, n: int = 5) -> LazyFrame:
        """Keep the first `n` rows or, if `n` is negative, all but that many last rows. `limit` is the same.

        >>> lite.from_dict({"n": [1, 2, 3]}).head(2).rows()
        [(1,), (2,)]
        """
        return self.slice(0, n) if n >= 0 else self.filter(row_index().cast("Int64") - n < len_())

    limit = head

    def tail(self, n: int = 5) -> LazyFrame:
        """Keep the last `n` rows or, if `n` is negative, all but that many first rows.

        >>> lite.from_dict({"n": [1, 2, 3]}).tail(2).rows()
        [(2,), (3,)]
        """
        return self.slice(-n) if n else self.clear()

    def first(self) -> LazyFrame:
        """Keep the first row.

        >>> lite.from_dict({"n": [1, 2, 3]}).first().rows()
        [(1,)]
        """
        return self.head(1)

    def last(self) -> LazyFrame:
        """Keep the last row.

        >>> lite.from_dict({"n": [1, 2, 3]}).last().rows()
        [(3,)]
        """
        return self.tail(1)

    def gather_every(self, n: int, offset: int = 0) -> LazyFrame:
        """Keep every `n`th row, starting at `offset`.

        >>> lite.from_dict({"n": [1, 2, 3, 4]}).gather_every(2, offset=1).rows()
        [(2,), (4,)]
        """
        if n < 1:
            raise SettingsError("gather_every needs a step of 1 or more.")
        return self.slice(offset).filter(row_index() % n == 0)

    def clear(self) -> LazyFrame:
        """Keep the columns, but no rows.

        >>> lite.from_dict({"n": [1, 2]}).clear().shape
        (0, 1)
        """
        return self.head(0)

    def sample(
        self, n: int | None = None, *, fraction: float | None = None, shuffle: bool = False, seed: int | None = None
    ) -> LazyFrame:
        """Keep `n` random rows, or a fraction of the rows, without replacement. They stay in order unless `shuffle`.

        The same seed gives the same rows again, though not the rows that it gives in Polars.

        >>> lite.from_dict({"n": range(100)}).sample(fraction=0.1, seed=1).height
        10
        """
        return rows.sample(self, n, fraction, shuffle, seed)

    # Groups and statistics

    def group_by(self, *by: Any, maintain_order: bool = False, **named: Any) -> GroupBy:
        """Group the rows by columns or expressions.

        The groups come in the order of their keys or, with `maintain_order`, in the order of their first rows.

        >>> sales = lite.from_dict({"city": ["Oslo", "Lima", "Oslo"], "n": [1, 2, 3]})
        >>> sales.group_by("city").agg(lite.col("n").sum()).rows()
        [('Lima', 2), ('Oslo', 4)]
        """
        return GroupBy(self, to_trees(by, named), maintain_order)

    def group_by_dynamic(
        self,
        index_column: Any,
        *,
        every: Any,
        period: Any = None,
        offset: Any = None,
        include_boundaries: bool = False,
        closed: Closed = "left",
        label: Literal["left", "right", "datapoint"] = "left",
        group_by: Any = None,
        start_by: Literal["window", "datapoint"] | time_windows.Weekday = "window",
    ) -> GroupBy:
        """Group the rows into windows that start at intervals of `every`, and last for `period` or until the next.

        The index is a date, a datetime or, with lengths such as "3i", a whole number. The frame need not be sorted.

        >>> from datetime import date
        >>> sales = lite.from_dict({"day": [date(2026, 1, 5), date(2026, 1, 20)], "n": [1, 2]})
        >>> sales.group_by_dynamic("day", every="1mo").sum().rows()
        [(datetime.date(2026, 1, 1), 3)]
        """
        lengths = interval_text(every), interval_text(every if period is None else period)
        shift = None if offset is None else interval_text(offset)
        windows = time_windows.Windows(*lengths, shift, closed, label, include_boundaries, start_by)
        keys = list(map(named, self._resolve_columns(group_by)))
        return time_windows.group_by_dynamic(self, Expr(to_tree(index_column)), keys, windows)

    def rolling(
        self, index_column: Any, *, period: Any, offset: Any = None, closed: Closed = "right", group_by: Any = None
    ) -> GroupBy:
        """Make a group for each row, of the rows whose index is within `period` after its own plus `offset`.

        By default the window ends at the row. The result is sorted by `group_by` and the index.

        >>> sales = lite.from_dict({"year": [2020, 2021, 2024], "n": [1, 2, 4]})
        >>> sales.rolling("year", period="2i").agg(lite.col("n").sum()).rows()
        [(2020, 1), (2021, 3), (2024, 4)]
        """
        keys, shift = (
            list(map(named, self._resolve_columns(group_by))),
            None if offset is None else interval_text(offset),
        )
        return time_windows.RollingGroups(self, Expr(to_tree(index_column)), keys, interval_text(period), shift, closed)

    def upsample(
        self, time_column: str, *, every: Any, group_by: Any = None, maintain_order: bool = False
    ) -> LazyFrame:
        """Give the frame a row at each interval from its first time to its last. Rows at other times are left out.

        >>> lite.from_dict({"year": [2020, 2022], "n": [1, 2]}).upsample("year", every="1i").rows()
        [(2020, 1), (2021, None), (2022, 2)]
        """
        return time_windows.upsample(self, time_column, self._resolve_columns(group_by), interval_text(every))

    def partition_by(
        self, *by: Any, maintain_order: bool = True, include_key: bool = True, as_dict: bool = False
    ) -> Any:
        """Split the frame into a list of frames, one for each key. With `as_dict`, return them by their keys.

        >>> sales = lite.from_dict({"city": ["Oslo", "Lima", "Oslo"]})
        >>> {key: part.height for key, part in sales.partition_by("city", as_dict=True).items()}
        {('Oslo',): 2, ('Lima',): 1}
        """
        keys = list(map(named, self._resolve_columns(*by)))
        groups = {
            key: part if include_key else part.drop(keys) for key, part in self.group_by(keys, maintain_order=True)
        }
        return groups if as_dict else list(groups.values())

    def n_unique(self, subset: Any = None) -> int:
        """Count the distinct rows, comparing the columns of `subset`, or all columns.

        >>> lite.from_dict({"n": [1, 1, 2]}).n_unique()
        2
        """
        return int(self.unique(subset).select(len_())._fetch_rows()[0][0])

    def is_duplicated(self) -> Series:
        """Test whether each row occurs more than once.

        >>> lite.from_dict({"n": [1, 1, 2]}).is_duplicated().to_list()
        [True, True, False]
        """
        return self.select(len_().over(col("*")) > 1)._as_series("")

    def is_unique(self) -> Series:
        """Test whether each row occurs only once.

        >>> lite.from_dict({"n": [1, 1, 2]}).is_unique().to_list()
        [False, False, True]
        """
        return self.select(len_().over(col("*")) == 1)._as_series("")

    def equals(self, other: Any, *, null_equal: bool = True) -> bool:
        """Test whether two frames have the same column names, and equal values in the same order.

        >>> lite.from_dict({"n": [1, None]}).equals(lite.from_dict({"n": [1.0, None]}))
        True
        """
        return side_by_side.are_equal(self, lazy_frame(other), null_equal)

    def sum_horizontal(self) -> Series:
        """Add up the values in each row. Nulls are skipped.

        >>> lite.from_dict({"a": [1, None], "b": [3, 4]}).sum_horizontal().to_list()
        [4, 4]
        """
        return self.select(sum_horizontal(col("*")))._as_series("sum")

    def mean_horizontal(self) -> Series:
        """Compute the mean of each row. Nulls are skipped.

        >>> lite.from_dict({"a": [1, None], "b": [3, 4]}).mean_horizontal().to_list()
        [2.0, 4.0]
        """
        return self.select(mean_horizontal(col("*")))._as_series("mean")

    def min_horizontal(self) -> Series:
        """Find the smallest value in each row. Nulls are skipped.

        >>> lite.from_dict({"a": [1, None], "b": [3, 4]}).min_horizontal().to_list()
        [1, 4]
        """
        return self.select(min_horizontal(col("*")))._as_series("min")

    def max_horizontal(self) -> Series:
        """Find the largest value in each row. Nulls are skipped.

        >>> lite.from_dict({"a": [1, None], "b": [3, 4]}).max_horizontal().to_list()
        [3, 4]
        """
        return self.select(max_horizontal(col("*")))._as_series("max")

    def describe(
        self, percentiles: Sequence[float] | float | None = (0.25, 0.5, 0.75), *, interpolation: str = "nearest"
    ) -> LazyFrame:
        """Summarise each column, with a row for each statistic.

        >>> dict(lite.from_dict({"n": [1, 2, 3]}).describe(0.5).rows())
        {'count': 3.0, 'null_count': 0.0, 'mean': 2.0, 'std': 1.0, 'min': 1.0, '50%': 2.0, 'max': 3.0}
        """
        fractions = [percentiles] if isinstance(percentiles, float | int) else percentiles or ()
        return summaries.describe(self, fractions, interpolation)

    def sum(self) -> LazyFrame:
        """Add up each column. A column that cannot be added up, such as text, gives null.

        >>> lite.from_dict({"n": [1, 2, 6], "city": ["Oslo", "Lima", "Rome"]}).sum().rows()
        [(9, None)]
        """
        return summaries.aggregate_columns(self, "sum")

    def mean(self) -> LazyFrame:
        """Compute each column's mean. A column that has none, such as text, gives null.

        >>> lite.from_dict({"n": [1, 2, 6], "city": ["Oslo", "Lima", "Rome"]}).mean().rows()
        [(3.0, None)]
        """
        return summaries.aggregate_columns(self, "mean")

    def median(self) -> LazyFrame:
        """Compute each column's median. A column that has none, such as text, gives null.

        >>> lite.from_dict({"n": [1, 2, 6], "city": ["Oslo", "Lima", "Rome"]}).median().rows()
        [(2.0, None)]
        """
        return summaries.aggregate_columns(self, "median")

    def std(self) -> LazyFrame:
        """Compute each numeric column's sample standard deviation. Other columns give null.

        >>> lite.from_dict({"n": [2, 4, 6]}).std().rows()
        [(2.0,)]
        """
        return summaries.aggregate_columns(self, "std")

    def var(self) -> LazyFrame:
        """Compute each numeric column's sample variance. Other columns give null.

        >>> lite.from_dict({"n": [2, 4, 6]}).var().rows()
        [(4.0,)]
        """
        return summaries.aggregate_columns(self, "var")

    def min(self) -> LazyFrame:
        """Find each column's smallest value.

        >>> lite.from_dict({"n": [1, 2, 6], "city": ["Oslo", "Lima", "Rome"]}).min().rows()
        [(1, 'Lima')]
        """
        return summaries.aggregate_columns(self, "min")

    def max(self) -> LazyFrame:
        """Find each column's largest value.

        >>> lite.from_dict({"n": [1, 2, 6], "city": ["Oslo", "Lima", "Rome"]}).max().rows()
        [(6, 'Rome')]
        """
        return summaries.aggregate_columns(self, "max")

    def quantile(self, quantile: float, interpolation: str = "nearest") -> LazyFrame:
        """Compute a quantile, from 0 to 1, of each numeric column. Other columns give null.

        >>> lite.from_dict({"n": [0, 8]}).quantile(0.25, "linear").rows()
        [(2.0,)]
        """
        return summaries.aggregate_columns(self, "quantile", quantile, interpolation)

    def count(self) -> LazyFrame:
        """Count each column's values, leaving out nulls.

        >>> lite.from_dict({"a": [1, 2], "b": [3, None]}).count().rows()
        [(2, 1)]
        """
        return summaries.aggregate_columns(self, "count")

    def null_count(self) -> LazyFrame:
        """Count each column's nulls.

        >>> lite.from_dict({"a": [1, 2], "b": [3, None]}).null_count().rows()
        [(0, 1)]
        """
        return summaries.aggregate_columns(self, "null_count")

    # Combining frames

    def join(
        self,
        other: Any,
        on: Any = None,
        how: JoinKind = "inner",
        *,
        left_on: Any = None,
        right_on: Any = None,
        suffix: str = "_right",
        validate: Literal["m:m", "m:1", "1:m", "1:1"] = "m:m",
        nulls_equal: bool = False,
        coalesce: bool | None = None,
        maintain_order: Literal["none", "left", "left_right", "right", "right_left"] | None = None,
    ) -> LazyFrame:
        """Combine the rows of two frames whose keys are equal. Give the keys in `on`, or in `left_on` and `right_on`.

        A right column whose name is already in use gets `suffix`. `validate="m:1"` fails if a right key repeats.
        Except in a right join, the rows keep the left frame's order, unless `maintain_order` says otherwise.

        >>> orders = lite.from_dict({"customer": [1, 2], "total": [30, 50]})
        >>> customers = lite.from_dict({"customer": [1], "name": ["Ada"]})
        >>> orders.join(customers, on="customer", how="left").rows()
        [(1, 30, 'Ada'), (2, 50, None)]
        """
        return joins.join(
            self,
            lazy_frame(other),
            left_on if on is None else on,
            right_on if on is None else on,
            how=how,
            suffix=suffix,
            validate=validate,
            nulls_equal=nulls_equal,
            coalesce=coalesce,
            maintain_order=maintain_order,
        )

    def join_where(self, other: Any, *predicates: Any, suffix: str = "_right") -> LazyFrame:
        """Combine each pair of rows for which all the conditions are true.

        >>> budgets, prices = lite.from_dict({"budget": [10]}), lite.from_dict({"price": [5, 20]})
        >>> budgets.join_where(prices, lite.col("price") <= lite.col("budget")).rows()
        [(10, 5)]
        """
        return self.join(other, how="cross", suffix=suffix).filter(*predicates)

    def join_similar(
        self,
        other: Any,
        left_on: Any,
        right_on: Any,
        *,
        threshold: float = 0.8,
        method: str = "levenshtein",
        score: str | None = None,
        suffix: str = "_right",
    ) -> LazyFrame:
        """Combine each pair of rows whose texts have a `str.similarity` of at least `threshold`. Polars does not have this.

        The result is that of comparing all pairs, but most are ruled out cheaply. `score` names a column for the similarity.

        >>> typed, known = lite.from_dict({"typed": ["Olso", "Lime"]}), lite.from_dict({"city": ["Lima", "Rome"]})
        >>> typed.join_similar(known, "typed", "city", threshold=0.75, score="score").rows()
        [('Lime', 'Lima', 0.75)]
        """
        return joins.join_similar(
            self, lazy_frame(other), left_on, right_on, threshold=threshold, method=method, score=score, suffix=suffix
        )

    def join_asof(
        self,
        other: Any,
        *,
        on: str | None = None,
        left_on: str | None = None,
        right_on: str | None = None,
        by: Any = None,
        by_left: Any = None,
        by_right: Any = None,
        strategy: Literal["backward", "forward", "nearest"] = "backward",
        suffix: str = "_right",
        tolerance: Any = None,
        allow_exact_matches: bool = True,
        coalesce: bool = True,
        check_sortedness: bool = True,
    ) -> LazyFrame:
        """Give each row the right row with the closest key: by default, the last one at or before its own key.

        The `by` columns must be equal, and `tolerance` limits the distance. Neither frame needs to be sorted.

        >>> rates = lite.from_dict({"day": [1, 10], "rate": [1.1, 1.2]})
        >>> lite.from_dict({"day": [7, 12]}).join_asof(rates, on="day").rows()
        [(7, 1.1), (12, 1.2)]
        """
        return joins.join_asof(
            self,
            lazy_frame(other),
            on or left_on,
            on or right_on,
            by_left if by is None else by,
            by_right if by is None else by,
            strategy=strategy,
            suffix=suffix,
            tolerance=tolerance,
            allow_exact_matches=allow_exact_matches,
            coalesce=coalesce,
        )

    def update(
        self,
        other: Any,
        on: Any = None,
        how: Literal["left", "inner", "full"] = "left",
        *,
        left_on: Any = None,
        right_on: Any = None,
        include_nulls: bool = False,
    ) -> LazyFrame:
        """Replace values with those of the other frame's matching row. Without keys, the rows match by position.

        A null in the other frame replaces nothing, unless `include_nulls`.

        >>> stock = lite.from_dict({"id": [1, 2], "n": [10, 20]})
        >>> stock.update(lite.from_dict({"id": [2], "n": [7]}), on="id").rows()
        [(1, 10), (2, 7)]
        """
        keys = (left_on, right_on) if on is None else (on, on)
        return side_by_side.update(self, lazy_frame(other), *keys, how, include_nulls)

    def vstack(self, other: Any) -> LazyFrame:
        """Add the rows of a frame that has the same columns.

        >>> lite.from_dict({"n": [1]}).vstack(lite.from_dict({"n": [2]})).rows()
        [(1,), (2,)]
        """
        return reshaping.concat([self, other])

    def hstack(self, columns: Any) -> LazyFrame:
        """Add the columns of a frame, or a list of Series. They must have as many rows as this frame.

        >>> lite.from_dict({"a": [1, 2]}).hstack([lite.Series("b", [3, 4])]).rows()
        [(1, 3), (2, 4)]
        """
        others = [columns]
        if isinstance(columns, list):
            others = [each.to_frame() if isinstance(each, Series) else each for each in columns]
        if len({each.height for each in map(lazy_frame, [self, *others])}) > 1:
            raise ShapeError("hstack needs columns with as many rows as the frame has.")
        return reshaping.concat([self, *others], how="horizontal_extend")

    # Reshaping

    def explode(
        self, *names: Any, columns: Any = (), empty_as_null: bool = False, keep_nulls: bool = True
    ) -> LazyFrame:
        """Give each item of a list column its own row. An empty list gives no row or, with `empty_as_null`, a null.

        >>> lite.from_dict({"id": [1], "tags": [["new", "red"]]}).explode("tags").rows()
        [(1, 'new'), (1, 'red')]
        """
        return self._derive(plans.Explode((self.plan,), (columns_of([*names, columns]),), empty_as_null, keep_nulls))

    def unnest(self, *columns: Any, separator: str | None = None) -> LazyFrame:
        """Replace these struct columns, or all of them, with their fields. A separator adds the struct's name as a prefix.

        >>> lite.from_dict({"point": [{"x": 1, "y": 2}]}).unnest("point", separator=".").to_dicts()
        [{'point.x': 1, 'point.y': 2}]
        """
        return reshaping.unnest(self, self._resolve_columns(*columns or [selectors.struct()]), separator)

    def unpivot(
        self, on: Any = None, *, index: Any = None, variable_name: str | None = None, value_name: str | None = None
    ) -> LazyFrame:
        """Turn the `on` columns, or all but `index`, into rows that each have a column's name and its value.

        >>> lite.from_dict({"city": ["Oslo"], "jan": [1], "feb": [2]}).unpivot(index="city").rows()
        [('Oslo', 'jan', 1), ('Oslo', 'feb', 2)]
        """
        return reshaping.unpivot(self, on, index, variable_name or "variable", value_name or "value")

    def pivot(
        self,
        on: Any,
        on_columns: Sequence[Any] | None = None,
        *,
        index: Any = None,
        values: Any = None,
        aggregate_function: str | Expr | None = None,
        maintain_order: bool = True,
        sort_columns: bool = False,
        separator: str = "_",
    ) -> LazyFrame:
        """Make a column for each value of `on`, and a row for each value of `index`.

        The rows are read to find the new columns, unless `on_columns` lists them. If several rows fall in one cell,
        give an `aggregate_function`, such as "sum".

        >>> sales = lite.from_dict({"city": ["Oslo", "Oslo"], "month": ["jan", "feb"], "n": [1, 2]})
        >>> sales.pivot("month", index="city", values="n").to_dicts()
        [{'city': 'Oslo', 'jan': 1, 'feb': 2}]
        """
        return reshaping.pivot(
            self,
            on,
            on_columns,
            index=index,
            values=values,
            aggregation=aggregate_function,
            sort_columns=sort_columns,
            separator=separator,
        )

    def spread(
        self,
        on: str,
        index: Sequence[str],
        calculations: Mapping[str, Expr],
        *,
        values: Sequence[Any] | None = None,
        order: Literal["value", "text", "appearance"] = "value",
        zeros: Collection[str] = (),
        by_value: bool = True,
        order_by: str | None = None,
        descending: bool = False,
        first: Sequence[str] = (),
    ) -> LazyFrame:
        """Pivot with several calculations, as the Pivot step does. Polars does not have this method.

        A calculation's key is a template for its columns' names, in which {} stands for the value of `on`. Those listed
        in `zeros` give 0 for a cell with no rows. `by_value` puts the columns of one value next to each other.
        The values in `first`, as text, come first and always get a column. The others follow in `order`, or in the order
        of the column `order_by`.

        >>> sales = lite.from_dict({"city": ["Oslo", "Oslo"], "month": ["jan", "jan"], "n": [1, 2]})
        >>> sales.spread("month", ["city"], {"{} total": lite.col("n").sum(), "{} orders": lite.len()}).to_dicts()
        [{'city': 'Oslo', 'jan total': 3, 'jan orders': 2}]
        """
        return reshaping.spread(
            self,
            on,
            index,
            calculations,
            values=values,
            order=reshaping.ColumnOrder(order, order_by, descending, first),
            zeros=zeros,
            by_value=by_value,
        )

    def transpose(
        self,
        *,
        include_header: bool = False,
        header_name: str = "column",
        column_names: str | Sequence[str] | None = None,
    ) -> LazyFrame:
        """Turn up to 1,000 rows into columns, and the columns into rows. `include_header` adds a column of the old names.

        `column_names` lists the new names, or is the column that has them. Repeated names are numbered.

        >>> frame = lite.from_dict({"city": ["Oslo", "Lima"], "n": [1, 2]})
        >>> frame.transpose(include_header=True, column_names="city").to_dicts()
        [{'column': 'n', 'Oslo': 1, 'Lima': 2}]
        """
        return headers.transpose(self, include_header, header_name, column_names)

    def use_row_as_headers(
        self,
        row: int = 1,
        *,
        rows: int = 1,
        with_names: bool = False,
        keep_above: bool = False,
        keep_repeats: bool = False,
    ) -> LazyFrame:
        """Name the columns after a row, counting from 1, as the step does. Polars does not have this method.

        Several `rows` are joined, and `with_names` puts the current names before them. The rows above are removed, and
        so are later rows that repeat the headers, unless they are to be kept.

        >>> lite.from_dict({"a": ["city", "Oslo"]}).use_row_as_headers().to_dicts()
        [{'city': 'Oslo'}]
        """
        return headers.use_row_as_headers(self, row, rows, with_names, keep_above, keep_repeats)

    def detect_types(
        self, columns: Any = None, *, types: Mapping[str, Any] | None = None, null_values: Sequence[str] = ()
    ) -> LazyFrame:
        """Give these text columns, or all of them, the types that they would get in a file. Polars does not have this.

        `types` has the type or formats of some columns, as `columns` does in Read data.

        >>> lite.from_dict({"n": ["7", "12"], "code": ["007", "12"]}).detect_types().rows()
        [(7, '007'), (12, '12')]
        """
        names = self.columns if columns is None else self._resolve_columns(columns)
        return headers.detect_types(self, names, types or {}, null_values)

    def to_dummies(self, columns: Any = None, *, separator: str = "_", drop_first: bool = False) -> LazyFrame:
        """Replace these columns, or all of them, with a column of 0 and 1 for each distinct value.

        `drop_first` leaves out the column for the first row's value.

        >>> lite.from_dict({"size": ["L", "S"]}).to_dummies().to_dict()
        {'size_L': [1, 0], 'size_S': [0, 1]}
        """
        return reshaping.to_dummies(
            self, self._resolve_columns(col("*") if columns is None else columns), separator, drop_first
        )

    # Printing

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def show(self, limit: int | None = 5) -> None:
        """Print the first rows, or all of them if `limit` is None.

        >>> lite.from_dict({"n": [1, 2]}).show(1)
        shape: (1, 1)
        ...
        """
        with Config(tbl_rows=-1):
            print(self if limit is None else self.head(limit))

    def glimpse(self, *, max_items_per_column: int = 10, return_type: Literal["string"] | None = None) -> str | None:
        """Print a line for each column, with its type and its first values. `return_type="string"` returns the text.

        >>> lite.from_dict({"n": [1, 2], "city": ["Oslo", None]}).glimpse()
        Rows: 2
        Columns: 2
        $ n    <i64> 1, 2
        $ city <str> 'Oslo', null
        """
        text = display.glimpse(self, max_items_per_column)
        return text if return_type else print(text)

    # SQL

    def sql(self, query: str, *, table_name: str = "self") -> LazyFrame:
        """Run one SELECT, in DuckDB's dialect, in which this frame is the table `table_name`.

        >>> lite.from_dict({"n": [1, 2]}).sql("SELECT max(n) FROM self").rows()
        [(2,)]
        """
        return sql(query, {table_name: self})

    def to_sql(self, written_in: Collection[Origin] = ()) -> str:
        """Return a query that computes this frame in any DuckDB. Polars does not have this method.

        The query reads tables that are named after the frame's sources. The rows of the sources in `written_in` are
        written into the query instead.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_csv("orders.csv")
        >>> "orders" in lite.read_csv("orders.csv").head(1).to_sql()
        True
        """
        return writing.to_sql(self, written_in)

    # Writing. Each of these returns a frame, so that writes can be chained.

    @not_recorded
    def write(self, path: PathLike, *, description: str | None = None, **settings: Any) -> LazyFrame:
        """Write a file in the format that its name implies, with the settings and defaults of the Write data step.

        >>> _ = lite.from_dict({"n": [1, 2]}).write("numbers.parquet")
        >>> lite.read("numbers.parquet").rows()
        [(1,), (2,)]
        """
        session.warn(writing.write_file(self, os.fspath(path), settings))
        return self

    @not_recorded
    def write_csv(self, file: PathLike | None = None, *, separator: str = ",", **settings: Any) -> Any:
        """Write a CSV file or, without one, return the text. Unlike `write`, it leaves text that looks like a spreadsheet formula as it is.

        >>> from pathlib import Path
        >>> _ = lite.from_dict({"n": [1], "city": ["Oslo"]}).write_csv("data.csv", separator=";")
        >>> Path("data.csv").read_text().splitlines()
        ['n;city', '1;Oslo']
        """
        settings.setdefault("guard_formulas", False)
        if file is None:
            return writing.csv_text(self, {"separator": separator, **settings})
        return self.write(file, format="csv", separator=separator, **settings)

    @not_recorded
    def write_parquet(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> LazyFrame:
        """Write a Parquet file.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_parquet("data.parquet")
        >>> lite.read_parquet("data.parquet").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="parquet", compression=compression, **settings)

    @not_recorded
    def write_ipc(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> LazyFrame:
        """Write an Arrow IPC file, also known as Feather.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_ipc("data.arrow")
        >>> lite.read_ipc("data.arrow").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="ipc", compression=compression, **settings)

    @not_recorded
    def write_ipc_stream(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> LazyFrame:
        """Write a file in Arrow's IPC stream format.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_ipc_stream("data.arrows")
        >>> lite.read_ipc_stream("data.arrows").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="ipc_stream", compression=compression, **settings)

    @not_recorded
    def write_ndjson(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> LazyFrame:
        """Write a file with a JSON object on each line.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_ndjson("data.ndjson")
        >>> lite.read_ndjson("data.ndjson").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="ndjson", compression=compression, **settings)

    @not_recorded
    def write_json(self, file: PathLike, **settings: Any) -> LazyFrame:
        """Write a JSON file that has an array with an object for each row.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_json("data.json")
        >>> lite.read_json("data.json").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="json", **settings)

    @not_recorded
    def write_avro(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> LazyFrame:
        """Write an Avro file.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_avro("data.avro")
        >>> lite.read_avro("data.avro").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="avro", compression=compression, **settings)

    sink_csv, sink_parquet, sink_ipc, sink_ndjson = write_csv, write_parquet, write_ipc, write_ndjson

    @not_recorded
    def write_excel(
        self,
        file: PathLike,
        *,
        worksheet: str = "Sheet1",
        write_mode: Literal["overwrite", "update", "create"] = "overwrite",
        **settings: Any,
    ) -> LazyFrame:
        """Write a sheet of an Excel workbook. "update" keeps the other sheets, and "create" refuses an existing file.

        >>> _ = lite.from_dict({"n": [1, 2]}).write_excel("report.xlsx", worksheet="Totals")
        >>> lite.read_excel("report.xlsx", sheet_name="Totals").rows()
        [(1,), (2,)]
        """
        return self.write(file, format="excel", sheet=worksheet, write_mode=write_mode, **settings)

    def write_catalog_table(
        self,
        table_name: str,
        *,
        schema: object = None,
        namespace_full_name: str | None = None,
        namespace_id: int | None = None,
        branch: str = "main",
        description: str | None = None,
        create_schema: bool = False,
        **options: Any,
    ) -> LazyFrame:
        """Write a table of the catalog, with options such as `write_mode` and `merge_keys`.

        `schema` is a SchemaReference. It returns this frame's rows, or the rows that an SCD2 write passes on.

        >>> _ = lite.from_dict({"id": [1], "n": [10]}).write_catalog_table("stock")
        >>> _ = lite.from_dict({"id": [1], "n": [7]}).write_catalog_table("stock", write_mode="upsert", merge_keys=["id"])
        >>> lite.read_catalog_table("stock").rows()
        [(1, 7)]
        """
        name = writing.qualify_table_name(table_name, schema, namespace_full_name, namespace_id)
        return self._with_plan(writing.write_table(self, name, branch, description, create_schema, options))

    def write_delta(
        self, path: PathLike, connection_name: str | None = None, *, description: str | None = None, **options: Any
    ) -> LazyFrame:
        """Write a Delta table to a folder or, if the path is a URI, through the connection.

        It takes Polars' `mode` and `delta_write_options`, or else Flowfile's `write_mode` and its settings. By default
        it refuses a table that exists, as Polars does.

        >>> _ = lite.from_dict({"n": [1]}).write_delta("numbers").write_delta("numbers", mode="append")
        >>> lite.scan_delta("numbers").rows()
        [(1,), (1,)]
        """
        writing.write_delta(self, os.fspath(path), connection_name, options)
        return self

    @not_recorded
    def write_database(
        self, connection_name: str = "", table_name: str | None = None, schema_name: str | None = None, **settings: Any
    ) -> LazyFrame:
        """Write a table of a database. `if_exists` is "append", "replace", "fail", or "upsert" with `merge_keys`.

        Without the `database` capability, it is refused:

        >>> lite.from_dict({"n": [1]}).write_database("warehouse", "numbers")
        Traceback (most recent call last):
        lite.errors.CapabilityError: ...
        """
        writing.write_database(self, settings, connection=connection_name, table=table_name, schema=schema_name)
        return self

    @not_recorded
    def write_to_cloud_storage(
        self,
        path: str,
        *,
        file_format: str | None = None,
        connection_name: str | None = None,
        delimiter: str | None = ";",
        **settings: Any,
    ) -> LazyFrame:
        """Write a file to cloud storage, through a connection. Without the `cloud` capability, it is refused.

        It takes the settings of the Write to cloud storage step, and has Flowfile's argument names and defaults.

        >>> lite.from_dict({"n": [1]}).write_to_cloud_storage("s3://bucket/data.parquet", connection_name="lake")
        Traceback (most recent call last):
        lite.errors.CapabilityError: ...
        """
        writing.write_cloud(
            self, settings, path=path, format=file_format, connection=connection_name, separator=delimiter
        )
        return self

    @not_recorded
    def write_csv_to_cloud_storage(self, path: str, **settings: Any) -> LazyFrame:
        """Write a CSV file with `write_to_cloud_storage`, which needs the `cloud` capability.

        >>> lite.from_dict({"n": [1]}).write_csv_to_cloud_storage("s3://bucket/data.csv", connection_name="lake")
        Traceback (most recent call last):
        lite.errors.CapabilityError: ...
        """
        return self.write_to_cloud_storage(path, file_format="csv", **settings)

    @not_recorded
    def write_parquet_to_cloud_storage(self, path: str, **settings: Any) -> LazyFrame:
        """Write a Parquet file with `write_to_cloud_storage`, which needs the `cloud` capability.

        >>> lite.from_dict({"n": [1]}).write_parquet_to_cloud_storage("s3://bucket/data.parquet", connection_name="lake")
        Traceback (most recent call last):
        lite.errors.CapabilityError: ...
        """
        return self.write_to_cloud_storage(path, file_format="parquet", **settings)

    @not_recorded
    def write_json_to_cloud_storage(self, path: str, **settings: Any) -> LazyFrame:
        """Write a JSON file with `write_to_cloud_storage`, which needs the `cloud` capability.

        >>> lite.from_dict({"n": [1]}).write_json_to_cloud_storage("s3://bucket/data.json", connection_name="lake")
        Traceback (most recent call last):
        lite.errors.CapabilityError: ...
        """
        return self.write_to_cloud_storage(path, file_format="json", **settings)


class DataFrame(BaseFrame):
    """A table whose rows have been computed, and are stored as Arrow. It takes the same arguments as LazyFrame.

    It also has all the methods of a LazyFrame, which return a LazyFrame. `notices` lists what was found while its files
    were read. `pyarrow.table()` and `polars.DataFrame()` accept it.

    >>> lite.DataFrame([(1, "Oslo"), (2, "Lima")], ["id", "city"], orient="row")
    shape: (2, 2)
    ┌─────┬──────┐
    │ id  ┆ city │
    │ --- ┆ ---  │
    │ i64 ┆ str  │
    ╞═════╪══════╡
    │ 1   ┆ Oslo │
    │ 2   ┆ Lima │
    └─────┴──────┘
    """

    notices: list[Notice]
    engine: Engine
    _table: Table
    # The types that the Arrow table does not show, since it has an Enum as text and an Array as a list.
    _own_types: Schema

    @checks_arguments
    def __init__(
        self,
        data: Any = (),
        schema: Mapping[str, Any] | Iterable[str | tuple[str, Any]] | None = None,
        *,
        schema_overrides: Mapping[str, Any] | None = None,
        orient: Literal["row", "col"] | None = None,
    ) -> None:
        computed = LazyFrame(data, schema, schema_overrides=schema_overrides, orient=orient).collect()
        self._table, self.notices, self.engine = computed._table, computed.notices, computed.engine
        self._own_types = computed._own_types

    @classmethod
    def _from_batches(
        cls, batches: Sequence[RecordBatch], schema: Schema, notices: Sequence[Notice], engine: Engine
    ) -> DataFrame:
        frame = object.__new__(cls)
        frame._table = Table.from_batches([batch for batch in batches if batch.num_rows] or batches[:1])
        frame.notices, frame.engine = list(notices), engine
        frame._own_types = {name: dtype for name, dtype in schema.items() if dtype != plain_type(dtype)}
        return frame

    def lazy(self) -> LazyFrame:
        """Return a LazyFrame that starts from these rows.

        >>> lite.DataFrame({"n": [1, 2]}).lazy().sum().rows()
        [(3,)]
        """
        return LazyFrame(self._table, schema_overrides=self._own_types, engine=self.engine)

    @property
    def columns(self) -> list[str]:
        """The columns' names, in order.

        >>> lite.DataFrame({"a": [1], "b": [2]}).columns
        ['a', 'b']
        """
        return self._table.column_names

    @property
    def schema(self) -> Schema:
        """Each column's type, by its name.

        >>> lite.DataFrame({"n": [1], "price": [2.5]}).schema
        {'n': Int64, 'price': Float64}
        """
        return FrameSchema({**arrow_tables.table_schema(self._table), **self._own_types})

    @property
    def height(self) -> int:
        """The number of rows.

        >>> lite.DataFrame({"n": [4, 5, 6]}).height
        3
        """
        return self._table.num_rows

    def rows(self, *, named: bool = False) -> list[Any]:
        """Return the rows as tuples or, if `named`, as dicts.

        >>> lite.DataFrame({"n": [1, 2]}).rows(named=True)
        [{'n': 1}, {'n': 2}]
        """
        return self.to_dicts() if named else arrow_tables.python_rows(self._table)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        frame = self.lazy()
        frame._binds_eagerly = True
        return getattr(frame, name)

    def __repr__(self) -> str:
        return repr(self.lazy())

    def _repr_html_(self) -> str:
        return self.lazy()._repr_html_()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


class Series(SeriesLike):
    """One column of values. It also has the methods and operators of an expression.

    An aggregation returns a Python value, and any other method returns a Series.

    >>> prices = lite.Series("price", [1, 2, 3])
    >>> (prices * 2).to_list(), prices.sum()
    ([2, 4, 6], 6)
    """

    _frame: LazyFrame

    def __init__(
        self, name: Any = None, values: Any = None, dtype: TypeLike | None = None, *, strict: bool = True
    ) -> None:
        if values is None and not isinstance(name, str):
            name, values = None, name
        frame = LazyFrame({name or _UNNAMED: [] if values is None else values})
        self.name, self._frame = name or "", frame if dtype is None else frame.cast(dtype, strict=strict)

    def to_frame(self, name: str | None = None) -> LazyFrame:
        """Return a frame with this one column.

        >>> lite.Series("n", [1, 2]).to_frame().to_dict()
        {'n': [1, 2]}
        """
        return self._frame.select(self._column().alias(name or self.name or _UNNAMED))

    def alias(self, name: str) -> Series:
        """Return the same values under another name. `rename` is the same.

        >>> lite.Series("n", [1]).alias("total").name
        'total'
        """
        return self._frame._as_series(name)

    rename = alias

    @property
    def dtype(self) -> Any:
        """The values' type.

        >>> lite.Series([1.5]).dtype
        Float64
        """
        return self._frame.dtypes[0]

    @property
    def shape(self) -> tuple[int]:
        """The number of values, in a tuple.

        >>> lite.Series([4, 5]).shape
        (2,)
        """
        return (len(self),)

    def is_empty(self) -> bool:
        """Whether it has no values. A null counts as a value.

        >>> lite.Series([None]).is_empty()
        False
        """
        return self._frame.is_empty()

    def to_list(self) -> list[Any]:
        """Return the values as a list.

        >>> lite.Series([1, None]).to_list()
        [1, None]
        """
        return [value for (value,) in self._frame.rows()]

    def item(self, index: int | None = None) -> Any:
        """Return the value at this index. Without an index, the Series must have just one value.

        >>> lite.Series([4, 5]).item(-1)
        5
        """
        return self._frame.item(index)

    def value_counts(self, *, sort: bool = False, name: str | None = None, normalize: bool = False) -> LazyFrame:
        """Count each distinct value. `sort` puts the most frequent first, and `normalize` gives fractions of the total.

        >>> lite.Series("size", ["S", "L", "L"]).value_counts(sort=True).rows()
        [('L', 2), ('S', 1)]
        """
        name, frame = name or ("proportion" if normalize else "count"), self.to_frame()
        counts = frame.group_by(named(frame.columns[0]), maintain_order=True).agg(len_().alias(name))
        counts = counts.with_columns(named(name) / named(name).sum()) if normalize else counts
        return counts.sort(named(name), descending=True) if sort else counts

    def equals(
        self, other: Series, *, check_dtypes: bool = False, check_names: bool = False, null_equal: bool = True
    ) -> bool:
        """Test whether two Series have equal values in the same order.

        >>> lite.Series("a", [1]).equals(lite.Series("b", [1.0]))
        True
        """
        if (check_names and self.name != other.name) or (check_dtypes and self.dtype != other.dtype):
            return False
        return self.to_frame(_UNNAMED).equals(other.to_frame(_UNNAMED), null_equal=null_equal)

    def describe(self, percentiles: Sequence[float] | float | None = (0.25, 0.5, 0.75)) -> LazyFrame:
        """Summarise the values, with a row for each statistic that their type has.

        >>> dict(lite.Series([1, 2, 3]).describe(0.5).rows())
        {'count': 3.0, 'null_count': 0.0, 'mean': 2.0, 'std': 1.0, 'min': 1.0, '50%': 2.0, 'max': 3.0}
        """
        return self.to_frame("value").describe(percentiles).drop_nulls()

    def __len__(self) -> int:
        return len(self._frame)

    def __bool__(self) -> bool:
        return bool(named(ELEMENT))  # This raises the same error as an expression does.

    def __getitem__(self, index: Any) -> Any:
        is_many = isinstance(index, slice | list | range)
        return self._frame[index]._as_series(self.name) if is_many else self.item(index)

    def __repr__(self) -> str:
        return display.series_text(self.name, self._frame)

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(named(ELEMENT), name):
            raise unknown_name_error("Series", name, dir(self))
        return self._adapt(getattr(self._column(), name))

    def _column(self) -> Expr:
        return named(self._frame.columns[0])

    def _of_values(self, values: Any, dtype: TypeLike | None) -> Series:
        """Lets the other modules make a Series without importing this one."""
        if isinstance(values, Series):
            return values if dtype is None else values.cast(dtype)
        return Series(self.name, values, dtype)

    def _adapt(self, member: Any) -> Any:
        """Turn a method or a namespace of an expression into one of this Series."""
        if isinstance(member, Namespace):
            return _SeriesNamespace(member, self._adapt)

        def method(*args: Any, **kwargs: Any) -> Any:
            expr = member(*args, **kwargs)
            if getattr(expr.tree, "function", None) == UNNEST:
                return self._frame.select(expr)
            frame = self._frame.select(expr.alias(self._frame.columns[0]))
            is_column = is_per_row(expr.tree) or getattr(expr.tree, "function", None) == "implode"
            is_field = getattr(member, "__name__", "") == "field"
            return frame._as_series(output_name(expr.tree) if is_field else self.name) if is_column else frame.item()

        return method


class _SeriesNamespace:
    """A namespace of a Series, such as `series.str`."""

    def __init__(self, namespace: Namespace, adapt: Callable[[Any], Any]) -> None:
        self._namespace, self._adapt = namespace, adapt

    def __getattr__(self, name: str) -> Any:
        return self._adapt(getattr(self._namespace, name))


def _series_operator(name: str) -> Callable[..., Any]:
    return lambda self, *other: self._adapt(getattr(self._column(), name))(*other)


# Python looks operators up on the class, so Series.__getattr__ cannot supply them.
for _name in (*OPERATORS, *REFLECTED, *PREFIXES):
    setattr(Series, _name, _series_operator(_name))


def _types_of_series(data: object) -> dict[str, Any]:
    """A Series keeps its type in a new frame. The type could not always be inferred from its values."""
    if isinstance(data, list):
        data = {each.name: each for each in data if isinstance(each, Series) and each.name}
    pairs = data.items() if isinstance(data, Mapping) else ()
    return {name: each.dtype for name, each in pairs if isinstance(each, Series)}


def frame_of(source: Source, owner: session.Session) -> LazyFrame:
    return LazyFrame(owner.scan(source), engine=owner.engine)


@recorded
def select(*exprs: Any, **named: Any) -> LazyFrame:
    """Compute expressions that use no columns, and so need no frame.

    >>> lite.select(answer=lite.lit(6) * 7).to_dicts()
    [{'answer': 42}]
    """
    return LazyFrame({TEMP_PREFIX: [0]}).select(*exprs, **named)


@checks_arguments
def collect_all(lazy_frames: Iterable[LazyFrame]) -> list[DataFrame]:
    """Compute each of the frames.

    >>> numbers = lite.from_dict({"n": [1, 2]})
    >>> [frame.item() for frame in lite.collect_all([numbers.min(), numbers.max()])]
    [1, 2]
    """
    return [lazy_frame(frame).collect() for frame in lazy_frames]


@recorded
def sql(query: str, frames: Mapping[str, Any] | None = None) -> LazyFrame:
    """Run one SELECT, in DuckDB's dialect, over the catalog's tables and these frames.

    >>> lite.sql("SELECT max(n) FROM orders", {"orders": lite.from_dict({"n": [1, 2]})}).rows()
    [(2,)]
    """
    inputs: list[LazyFrame] = [frame.lazy()._with_plain_types() for frame in (frames or {}).values()]
    with session.current_run() as run:
        plan = table_plans.query_plan(
            run, query, {name: frame.plan for name, frame in zip(frames or {}, inputs, strict=True)}
        )
    return inputs[0]._derive(plan, *inputs) if inputs else LazyFrame(plan)
