"""A table that is yet to be computed."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any, TypeAlias, get_args

from lite.api import session, tables
from lite.api.arguments import options_of
from lite.api.dataframe import DataFrame
from lite.api.expr import Expr, col, row_count, to_trees
from lite.api.writing import PathLike, Writable, qualified
from lite.delta.options import TableOptions
from lite.dtypes import Schema
from lite.engine.core import sources_of
from lite.engine.source import Source
from lite.errors import SettingsError, missing_column
from lite.notices import Notice
from lite.plan import relations as plans
from lite.plan.relations import JoinKind, Plan

Names: TypeAlias = str | Sequence[str]


def _listed(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


class LazyFrame(Writable):
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    @property
    def columns(self) -> list[str]:
        return list(session.engine().bind(self.plan).columns)

    def collect_schema(self) -> Schema:
        """The types hold for all rows, so this may read the files."""
        return session.engine().schema(self.plan)

    @property
    def schema(self) -> Schema:
        return self.collect_schema()

    @property
    def notices(self) -> list[Notice]:
        """What was detected, skipped or left open in the files read so far."""
        return [notice for source in sources_of(self.plan) for notice in source.notices]

    def collect(self) -> DataFrame:
        batches = list(session.engine().batches(self.plan))
        session.warn(self.notices)
        return DataFrame(batches, self.notices)

    def lazy(self) -> LazyFrame:
        return self

    def select(self, *exprs: Any, **named: Any) -> LazyFrame:
        return LazyFrame(plans.Select((self.plan,), to_trees(exprs, named)))

    def with_columns(self, *exprs: Any, **named: Any) -> LazyFrame:
        return LazyFrame(plans.WithColumns((self.plan,), to_trees(exprs, named)))

    def rename(self, mapping: Mapping[str, str]) -> LazyFrame:
        return self.select(col(name).alias(mapping.get(name, name)) for name in self.columns_including(list(mapping)))

    def drop(self, *columns: Names) -> LazyFrame:
        dropped = [name for names in columns for name in _listed(names)]
        return self.select(name for name in self.columns_including(dropped) if name not in dropped)

    def columns_including(self, required: Sequence[str]) -> list[str]:
        columns = self.columns
        for name in required:
            if name not in columns:
                raise missing_column(name, columns)
        return columns

    def filter(self, *predicates: Any, **equal_to: Any) -> LazyFrame:
        tests = [*map(Expr, to_trees(predicates)), *(col(name) == value for name, value in equal_to.items())]
        return LazyFrame(plans.Filter((self.plan,), reduce(and_, tests).tree)) if tests else self

    def sort(
        self, *by: Any, descending: bool | Sequence[bool] = False, nulls_last: bool | Sequence[bool] = False
    ) -> LazyFrame:
        """Rows that tie keep their order."""
        keys = to_trees(by)
        flags = [[flag] * len(keys) if isinstance(flag, bool) else flag for flag in (descending, nulls_last)]
        if any(len(each) != len(keys) for each in flags):
            raise SettingsError("`descending` and `nulls_last` need one value for each sort key.")
        return LazyFrame(plans.Sort((self.plan,), tuple(map(plans.SortKey, keys, *flags))))

    def slice(self, offset: int, length: int | None = None) -> LazyFrame:
        if offset < 0 or (length or 0) < 0:
            raise SettingsError("A slice cannot have a negative offset or length.")
        return LazyFrame(plans.Slice((self.plan,), int(offset), None if length is None else int(length)))

    def head(self, n: int = 5) -> LazyFrame:
        return self.slice(0, n)

    limit = head

    def group_by(self, *by: Any, maintain_order: bool = False, **named: Any) -> GroupBy:
        """Groups come in the order of their keys or, with `maintain_order`, of their first rows."""
        return GroupBy(plans.GroupBy((self.plan,), to_trees(by, named), (), maintain_order))

    def join(
        self,
        other: LazyFrame,
        on: Names | None = None,
        how: JoinKind = "inner",
        *,
        left_on: Names | None = None,
        right_on: Names | None = None,
        suffix: str = "_right",
    ) -> LazyFrame:
        left, right = _listed(on or left_on), _listed(on or right_on)
        if how not in get_args(JoinKind):
            raise SettingsError(f'"{how}" is not a kind of join. Use {", ".join(get_args(JoinKind))}.')
        if len(left) != len(right) or bool(left) == (how == "cross"):
            raise SettingsError("A join needs as many left keys as right ones, and a cross join needs none.")
        return LazyFrame(plans.Join((self.plan, other.plan), how, tuple(zip(left, right, strict=True)), suffix))

    def sql(self, query: str, *, table_name: str = "self") -> LazyFrame:
        return sql(query, {table_name: self})

    def write_catalog_table(
        self,
        table_name: str,
        *,
        schema: object = None,
        namespace_full_name: str | None = None,
        branch: str = "main",
        description: str | None = None,
        **options: Any,
    ) -> LazyFrame:
        """Gives this frame back, or the rows that an SCD2 write passes on. `schema` is a SchemaReference."""
        name = qualified(table_name, schema or namespace_full_name)
        outcome = tables.write_table(name, self.plan, _table_options(options), branch, description)
        session.warn([*self.notices, *outcome.notices])
        return LazyFrame(outcome.result)

    def write_delta(self, path: PathLike, *, description: str | None = None, **options: Any) -> LazyFrame:
        outcome = tables.write_folder(os.fspath(path), self.plan, _table_options(options))
        session.warn([*self.notices, *outcome.notices])
        return self


def _table_options(given: Mapping[str, Any]) -> TableOptions:
    return options_of(TableOptions, **{name: value for name, value in given.items() if value is not None})


class GroupBy:
    def __init__(self, groups: plans.GroupBy) -> None:
        self._groups = groups

    def agg(self, *exprs: Any, **named: Any) -> LazyFrame:
        groups = self._groups
        return LazyFrame(plans.GroupBy(groups.inputs, groups.keys, to_trees(exprs, named), groups.maintain_order))

    def len(self, name: str = "len") -> LazyFrame:
        return self.agg(row_count().alias(name))


def frame_of(source: Source) -> LazyFrame:
    return LazyFrame(plans.Scan((), source))


def sql(query: str, frames: Mapping[str, LazyFrame] | None = None) -> LazyFrame:
    """One SELECT, in DuckDB's dialect, over these frames and the catalog."""
    return LazyFrame(tables.query_plan(query, {name: frame.plan for name, frame in (frames or {}).items()}))
