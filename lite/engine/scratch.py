"""Working tables, for steps that are written in SQL."""

import sys
import weakref
from collections.abc import Sequence

from lite.dtypes import Schema
from lite.engine.core import Engine, rows_as
from lite.engine.source import Source, new_table_name
from lite.plan.relations import Plan, Scan
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL


class Scratch(Source):
    """A table that lasts as long as this object does. Its columns have their held names."""

    def __init__(self, engine: Engine, schema: Schema) -> None:
        super().__init__("A working table", dict(schema))
        self.table = new_table_name()
        weakref.finalize(self, engine.database.execute, f"DROP TABLE IF EXISTS {self.table}").atexit = False

    @classmethod
    def of_plan(cls, engine: Engine, plan: Plan) -> "Scratch":
        scratch = cls(engine, engine.schema(plan))
        engine.execute(f"CREATE TABLE {scratch.table} AS", plan, rows_as(scratch.sql_names))
        return scratch

    @classmethod
    def of_query(cls, engine: Engine, schema: Schema, sql: str) -> "Scratch":
        scratch = cls(engine, schema)
        with engine.working():
            engine.database.execute(
                f"CREATE TABLE {scratch.table} AS FROM ({sql}) q({', '.join(scratch.sql_names.values())})"
            )
        return scratch

    @classmethod
    def of_source(cls, engine: Engine, source: Source) -> "Scratch":
        """Past the cache, which should not fill with rows that are read once."""
        scratch = cls(engine, source.schema)
        with engine.working():
            source.load(engine.database, scratch.table, list(source.schema))
        return scratch

    @property
    def plan(self) -> Plan:
        return Scan((), self)

    def bytes_of(self, columns: Sequence[str]) -> int:
        return sys.maxsize  # so that the cache reads it where it is

    def stream(self, database: Database, columns: Sequence[str]) -> str:
        return f"SELECT *, rowid AS {ORDINAL} FROM {self.table}"

    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        database.execute(f"CREATE TABLE {table} AS FROM {self.table}")
