"""A table that is yet to be computed."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath
from typing import Any
from weakref import WeakValueDictionary

from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.calls.recipes import as_in_polars, recorded
from lite.api.expressions.functions import date_ranges
from lite.api.frames.dataframe import DataFrame, source_of
from lite.api.frames.eager import Eager
from lite.api.frames.reshaping import concat
from lite.api.frames.series import Series
from lite.api.frames.steps import WORKING
from lite.api.frames.summaries import Summaries
from lite.api.frames.writing import PathLike, Writable, qualified
from lite.api.storage import table_plans
from lite.api.storage.delta_writing import write_delta
from lite.delta.options import TableOptions
from lite.engine.core import Engine, sources_read
from lite.engine.source import Source
from lite.errors import UnsupportedError
from lite.notices import Notice
from lite.plan.relations import Origin, Plan, Scan
from lite.sql.combining import free_name
from lite.sql.standalone import standalone

# The same source gives the same plan, by which the steps after it are recognised.
_scans: WeakValueDictionary[Source, Plan] = WeakValueDictionary()


class LazyFrame(Summaries, Writable, Eager):
    @as_in_polars
    def __init__(
        self,
        data: Any = (),
        schema: Any = None,
        *,
        schema_overrides: Any = None,
        orient: str | None = None,
        engine: Engine | None = None,
    ) -> None:
        """From columns in a dict, from rows, or from an Arrow table."""
        if schema and not isinstance(schema, Mapping) and not any(isinstance(each, str) for each in schema):
            schema = dict(schema)
        self.engine = engine or session.engine()
        self.plan = data if isinstance(data, Plan) else Scan((), source_of(data, schema, orient))
        for types in ({} if schema or orient else _types_of_series(data), schema, schema_overrides):
            if isinstance(types, Mapping) and types:
                self.plan = self.cast(types).plan

    @property
    def notices(self) -> list[Notice]:
        """What was detected, skipped or left open in the files read so far."""
        return [notice for source in sources_read(self.plan) for notice in source.notices]

    def collect(self, **_: Any) -> DataFrame:
        batches = list(self.engine.batches(self.plan))
        session.warn(self.notices)
        return DataFrame.of_batches(batches, self.notices)

    @property
    def height(self) -> int:
        return self.engine.count(self.plan)

    def rows(self, *, named: bool = False) -> list[Any]:
        return self.collect().rows(named=named)

    def __repr__(self) -> str:
        return self.head(10).collect().shown(self.shape)

    def vstack(self, other: Any) -> LazyFrame:
        return concat([self, other])

    def sql(self, query: str, *, table_name: str = "self") -> LazyFrame:
        return sql(query, {table_name: self})

    def to_sql(self, written_in: Collection[Origin] = ()) -> str:
        """Polars lacks it: one query that gives these rows in any DuckDB, from tables named after the sources."""
        engine = self.engine
        names: dict[Origin, str] = {}
        rows: dict[Origin, Sequence[Sequence[object]]] = {}
        for source in sources_read(self.plan):
            engine.schema(whole := Scan((), source))
            if source in written_in:
                rows[source] = LazyFrame(whole, engine=engine).collect().rows()
            else:
                names[source] = free_name(PurePath(source.name).name.split(".")[0] or "data", "_", [*names.values()])
        engine.schema(self.plan)
        return standalone(engine.describe, self.plan, names, rows)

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
        """Gives this frame back, or the rows that an SCD2 write passes on. `schema` is a SchemaReference."""
        name = qualified(table_name, schema, namespace_full_name, namespace_id)
        outcome = table_plans.write_table(name, self.plan, _table_options(options), branch, description, create_schema)
        session.warn([*self.notices, *outcome.notices])
        return LazyFrame(outcome.result, engine=self.engine)

    def write_delta(
        self, path: PathLike, connection_name: str | None = None, *, description: str | None = None, **options: Any
    ) -> LazyFrame:
        """To a folder, or through the connection if the path is a URI. It refuses a table that exists, as Polars does.

        It takes Polars' `mode` and `delta_write_options`, or else Flowfile's `write_mode` and its settings.
        """
        session.warn([*write_delta(self.plan, os.fspath(path), connection_name, options), *self.notices])
        return self


def _types_of_series(data: object) -> dict[str, Any]:
    """A Series keeps its type in a new frame, which its values alone would not tell."""
    if isinstance(data, list):
        data = {each.name: each for each in data if isinstance(each, Series) and each.name}
    pairs = data.items() if isinstance(data, Mapping) else ()
    return {name: each.dtype for name, each in pairs if isinstance(each, Series)}


def _table_options(given: Mapping[str, Any]) -> TableOptions:
    return options_of(TableOptions, **{name: value for name, value in given.items() if value is not None})


def frame_of(source: Source, engine: Engine | None = None) -> LazyFrame:
    return LazyFrame(_scans.setdefault(source, Scan((), source)), engine=engine)


@recorded
def select(*exprs: Any, **named: Any) -> LazyFrame:
    """Of expressions that need no frame."""
    return LazyFrame({WORKING: [0]}).select(*exprs, **named)


@as_in_polars
def date_range(start: Any, end: Any, interval: Any = "1d", *, eager: bool = False) -> Series:
    """Every so many days, weeks, months or years, with both ends."""
    if not eager:
        raise UnsupportedError("date_range needs eager=True. For a list in each row, use date_ranges.")
    return select(literal=date_ranges(start, end, interval)).explode("literal").to_series()


@recorded
def sql(query: str, frames: Mapping[str, Any] | None = None) -> LazyFrame:
    """One SELECT, in DuckDB's dialect, over these frames and the catalog."""
    given = [frame.lazy() for frame in (frames or {}).values()]
    plan = table_plans.query_plan(query, {name: frame.plan for name, frame in zip(frames or {}, given, strict=True)})
    return given[0]._then(plan, *given) if given else LazyFrame(plan)
