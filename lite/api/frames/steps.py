"""The basic steps of a frame, from which the others are made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, Self, TypeVar, cast

from lite.api.calls.recipes import Recorded
from lite.api.calls.signatures import wrong_argument
from lite.api.expressions.expr import Expr, columns_of
from lite.api.expressions.functions import col, condition_of, len_, named, row_index
from lite.api.expressions.operand import sort_keys, to_trees
from lite.api.frames.eager import Eager
from lite.api.frames.python_values import as_columns, needs_python
from lite.dtypes import Schema, TypeLike
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.once import computed_once
from lite.errors import CheckError, SettingsError, missing_column
from lite.notices import counted
from lite.plan import relations as plans, selection
from lite.plan.expansion import expand
from lite.plan.expressions import Alias, Call, Col, Columns, Expression
from lite.plan.relations import Plan
from lite.sql.scope import is_per_row

# DuckDB plans a statement by recursion, and slowly once it is long. A frame of more steps is computed in parts.
MOST_STEPS = 100
# Starts the name of a working column, as it does no real one.
WORKING = "\x1f"
# In a user's code, so that a mistake is found on its own line.
binding_at_once = ContextVar("binding_at_once", default=False)
Frame = TypeVar("Frame", bound="Steps")


class Steps(Recorded):
    plan: Plan
    engine: Engine
    _steps = 1

    def _then(self, plan: Plan, *others: Steps) -> Self:
        frame = object.__new__(type(self))
        frame.engine = self.engine
        frame.plan, frame._steps = plan, 1 + self._steps + sum(other._steps for other in others)
        if binding_at_once.get():
            self.engine.bind(plan)
        return frame.cache() if frame._steps > MOST_STEPS else frame

    def _copy(self) -> Self:
        """For a call that hands a frame on, and needs a recipe of its own."""
        frame = object.__new__(type(self))
        frame.engine = self.engine
        frame.plan, frame._steps = self.plan, self._steps
        return frame

    def cache(self) -> Self:
        """Its rows are computed once, and kept while there is room."""
        frame = object.__new__(type(self))
        frame.engine = self.engine
        frame.plan = computed_once(self.engine, self.plan)
        return frame

    @property
    def columns(self) -> list[str]:
        return list(self.engine.bind(self.plan).columns)

    def collect_schema(self) -> FrameSchema:
        """The types hold for all rows, so this may read the files."""
        return FrameSchema(self.engine.schema(self.plan))

    @property
    def schema(self) -> Schema:
        return self.collect_schema()

    def columns_including(self, required: Sequence[str]) -> list[str]:
        columns = self.columns
        for name in required:
            if name not in columns:
                raise missing_column(name, columns)
        return columns

    def _chosen(self, *columns: Any) -> list[str]:
        chosen = columns_of(each for each in columns if each is not None)
        return chosen.pick(self.schema if chosen.by_type else self.engine.bind(self.plan).schema)

    def _rows(self) -> list[tuple[Any, ...]]:
        return rows_of(self.engine.batches(self.plan))

    def lazy(self) -> Self:
        return self

    clone = rechunk = lazy

    def pipe(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(self, *args, **kwargs)

    def _computing(self, trees: tuple[Expression, ...], step: Callable[..., Plan]) -> Self:
        """A step whose expressions may hold a Series or map_elements."""
        if not needs_python(trees):
            return self._then(step((self.plan,), trees))
        frame, trees, added = as_columns(self, trees, f"{WORKING}python")
        return cast(Self, frame._then(step((frame.plan,), trees)).drop(added, strict=False))

    def select(self, *exprs: Any, **named: Any) -> Self:
        return self._computing(to_trees(exprs, named), plans.Select)

    def with_columns(self, *exprs: Any, **named: Any) -> Self:
        return self._computing(to_trees(exprs, named), plans.WithColumns)

    def rename(self, mapping: Mapping[str, str] | Callable[[str], str], *, strict: bool = True) -> Self:
        names = self.columns_including(list(mapping) if strict and isinstance(mapping, Mapping) else [])
        new = [mapping.get(name, name) if isinstance(mapping, Mapping) else mapping(name) for name in names]
        return self.select(map(Alias, map(Col, names), new))

    def drop(self, *columns: Any, strict: bool = True) -> Self:
        dropped = columns_of(columns, strict)
        return self.select(
            Columns(selection.combined(list, dropped.pick, lambda _, is_dropped: not is_dropped), dropped.by_type)
        )

    def cast(self, dtypes: Mapping[Any, TypeLike] | TypeLike, *, strict: bool = True) -> Self:
        wanted = dtypes.items() if isinstance(dtypes, Mapping) else [(col("*"), dtypes)]
        return self.with_columns(Expr(columns_of([key])).cast(dtype, strict=strict) for key, dtype in wanted)

    def filter(self, *predicates: Any, **equal_to: Any) -> Self:
        def step(inputs: tuple[Plan], tests: tuple[Expression, ...]) -> Plan:
            return plans.Filter(inputs, tests[0] if len(tests) == 1 else Call("and", tests))

        return self._computing((condition_of(predicates, equal_to).tree,), step)

    def remove(self, *predicates: Any, **equal_to: Any) -> Self:
        return self.filter(condition_of(predicates, equal_to).ne_missing(True))

    def require(self, condition: Expr, rule: str) -> Self:
        """Polars lacks it: using the frame fails unless the condition is true for every row."""

        def guard() -> None:
            broken = self.select(broken=condition.ne_missing(True))
            if broken.filter("broken").head(1)._rows():
                places = broken.with_row_index("row", 1).filter("broken").select(len_(), col("row").min())
                ((count, first),) = places._rows()
                where = f" It fails in {counted(count, 'row')}, first in row {first:,}."
                raise CheckError(f"{rule}.{where if is_per_row(condition.tree) else ''}")

        self.engine.bind(self.select(condition).plan)
        return self._guarded(guard)

    def _guarded(self, guard: Callable[[], None]) -> Self:
        return self._then(plans.Guarded((self.plan,), cache(guard)))

    def sort(
        self,
        *keys: Any,
        by: Any = (),
        descending: bool | Sequence[bool] = False,
        nulls_last: bool | Sequence[bool] = False,
        maintain_order: bool = False,
    ) -> Self:
        """Rows that tie keep their order."""
        return self._then(plans.Sort((self.plan,), sort_keys([*keys, by], descending, nulls_last)))

    def top_k(self, k: int, *, by: Any, reverse: bool | Sequence[bool] = False) -> Self:
        descending = not reverse if isinstance(reverse, bool) else [not each for each in reverse]
        return self.sort(by, descending=descending, nulls_last=True).head(k)

    def bottom_k(self, k: int, *, by: Any, reverse: bool | Sequence[bool] = False) -> Self:
        return self.sort(by, descending=reverse, nulls_last=True).head(k)

    def reverse(self) -> Self:
        return self.sort(row_index(), descending=True)

    def slice(self, offset: int, length: int | None = None) -> Self:
        if (length or 0) < 0:
            raise SettingsError("A slice cannot have a negative length.")
        if offset < 0:
            place = row_index().cast("Int64") - len_()
            return self.filter(place.is_between(offset, 0 if length is None else offset + length, "left"))
        return self._then(plans.Slice((self.plan,), int(offset), None if length is None else int(length)))

    def head(self, n: int = 5) -> Self:
        return self.slice(0, n) if n >= 0 else self.filter(row_index().cast("Int64") - n < len_())

    limit = head

    def tail(self, n: int = 5) -> Self:
        return self.slice(-n) if n else self.clear()

    def first(self) -> Self:
        return self.head(1)

    def last(self) -> Self:
        return self.tail(1)

    def gather_every(self, n: int, offset: int = 0) -> Self:
        if n < 1:
            raise SettingsError("gather_every needs a step of 1 or more.")
        return self.slice(offset).filter(row_index() % n == 0)

    def clear(self) -> Self:
        return self.head(0)

    def with_row_index(self, name: str = "index", offset: int = 0) -> Self:
        return self._then(plans.RowIndex((self.plan,), name, offset))

    def with_row_count(self, name: str = "row_nr", offset: int = 0) -> Self:
        """Polars 1's with_row_index."""
        return self.with_row_index(name, offset)

    def group_by(self, *by: Any, maintain_order: bool = False, **named: Any) -> GroupBy[Self]:
        """Groups come in the order of their keys or, with `maintain_order`, of their first rows."""
        return GroupBy(self, to_trees(by, named), maintain_order)


def lazy_frame(given: object) -> Any:
    """A frame that a call is handed, computed or not."""
    if not isinstance(given, Eager):
        raise wrong_argument("A table", "a frame of ours, such as from_arrow() gives", given)
    return given.lazy()


class FrameSchema(dict[str, Any]):
    def names(self) -> list[str]:
        return list(self)

    def dtypes(self) -> list[Any]:
        return list(self.values())


def _of_all(name: str) -> Callable[[Any], Any]:
    return lambda self: self.agg(getattr(col("*"), name)())


class GroupBy(Recorded, Generic[Frame]):
    def __init__(self, frame: Frame, keys: tuple[Expression, ...], maintain_order: bool) -> None:
        self._frame, self._keys, self._maintain_order = frame, keys, maintain_order

    def agg(self, *exprs: Any, **named: Any) -> Frame:
        frame = self._frame
        return frame._then(plans.GroupBy((frame.plan,), self._keys, to_trees(exprs, named), self._maintain_order))

    def len(self, name: str = "len") -> Frame:
        return self.agg(len_().alias(name))

    def count(self) -> Frame:
        """Polars 1's len."""
        return self.len("count")

    def quantile(self, quantile: float, interpolation: str = "nearest") -> Frame:
        return self.agg(col("*").quantile(quantile, interpolation))

    def __iter__(self) -> Iterator[tuple[tuple[Any, ...], Frame]]:
        """The key and the rows of each group."""
        columns, place = self._frame.columns, f"{WORKING}group"
        keys = [Alias(key, f"{WORKING}{at}") for at, key in enumerate(expand(self._keys, self._frame.schema))]
        frame = self._frame.with_row_index(place).with_columns(named(place).min().over(keys)).cache()
        groups = frame.group_by(keys, maintain_order=self._maintain_order).agg(named(place).first())
        for *key, first in groups._rows():
            yield tuple(key), frame.filter(named(place) == first).select(map(named, columns))

    def head(self, n: int = 5) -> Frame:
        return self._some(n, row_index())

    def tail(self, n: int = 5) -> Frame:
        return self._some(n, len_() - 1 - row_index())

    def _some(self, n: int, rank: Expr) -> Frame:
        if n < 0:
            raise SettingsError("A group cannot give a negative number of rows.")
        keys = list(map(named, self._frame.select(self._keys).columns))
        place = f"{WORKING}place"
        frame = self._frame.with_columns(self._keys).with_row_index(place).with_columns(col(place).min().over(keys))
        frame = frame.filter(rank.over(keys) < n).sort(place if self._maintain_order else keys)
        return frame.select(keys, col("*").exclude(keys, place))

    sum, min, max, mean, median = map(_of_all, ("sum", "min", "max", "mean", "median"))
    first, last, n_unique, all = map(_of_all, ("first", "last", "n_unique", "implode"))
