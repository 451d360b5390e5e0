"""Temporary tables, for steps that are written in SQL."""

import sys
import weakref
from collections.abc import Sequence

from msgspec.structs import replace

from lite.dtypes import Schema
from lite.engine.core import Engine, select_as
from lite.engine.loading import create_table
from lite.engine.scan import Parts, Source, SqlScan, new_table_name
from lite.plan.relations import Plan, Scan
from lite.sql.compiler import ORDINAL


class TempTable(Source):
    """A table that lasts as long as this object does. Its columns have the names in `sql_names`."""

    def __init__(self, engine: Engine, schema: Schema) -> None:
        super().__init__("A working table", dict(schema))
        self._database = engine.database
        self.table = new_table_name()
        weakref.finalize(self, engine.database.execute, f"DROP TABLE IF EXISTS {self.table}").atexit = False

    @classmethod
    def of_plan(cls, engine: Engine, plan: Plan) -> "TempTable":
        scratch = cls(engine, engine.schema(plan))
        engine.execute(f"CREATE TABLE {scratch.table} AS", plan, select_as(scratch.sql_names))
        return scratch

    @classmethod
    def in_any_order(cls, engine: Engine, plan: Plan) -> "TempTable":
        """Saves a sort, and reads only the columns that the plan needs."""
        scratch = cls(engine, engine.schema(plan))
        rows = select_as(scratch.sql_names)
        engine.execute(
            f"CREATE TABLE {scratch.table} AS", plan, lambda step: rows(replace(step, order=())), all_columns=False
        )
        return scratch

    @classmethod
    def of_query(cls, engine: Engine, schema: Schema, sql: str) -> "TempTable":
        scratch = cls(engine, schema)
        with engine.working():
            engine.database.execute(
                f"CREATE TABLE {scratch.table} AS FROM ({sql}) q({', '.join(scratch.sql_names.values())})"
            )
        return scratch

    @classmethod
    def of_source(cls, engine: Engine, source: Source) -> "TempTable":
        """Bypasses the cache, which should not fill up with rows that are read only once."""
        scratch = cls(engine, source.schema)
        columns = list(source.schema)
        with engine.working():
            create_table(engine.database, scratch.table, source, columns, source.scan(columns))
        return scratch

    @property
    def plan(self) -> Plan:
        return Scan((), self)

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return sys.maxsize  # This makes the cache stream the table instead of copying it.

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        names = ", ".join(self.sql_names[name] for name in columns)
        return SqlScan(
            lambda table: self._database.execute(f"CREATE TABLE {table} AS SELECT {names} FROM {self.table}"),
            lambda: f"SELECT {names}, rowid AS {ORDINAL} FROM {self.table}",
        )
