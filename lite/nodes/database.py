from typing import Any

from msgspec.structs import replace

from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.connections import read_database
from lite.api.session import Run
from lite.api.storage.remote_writing import to_database
from lite.nodes.base import Declaration, Delivery, OutputNode, parameters_in
from lite.nodes.outside import CONNECTIONS, SAMPLE, VALIDATE, OutsideNode, RowsNode
from lite.outside.database import DatabaseReadOptions, DatabaseWriteOptions, with_placeholders
from lite.outside.gate import Gate
from lite.runtime.outside import HostRequest


class DatabaseReader(DatabaseReadOptions, RowsNode, kw_only=True):
    """Reads a table, or the result of a query, from a database."""

    declared = Declaration(
        "database_reader",
        "Read from Database",
        "Input",
        "server",
        inputs=(),
        search_terms="postgres mysql mariadb sqlite sql server",
        capability="database",
        uses=("read",),
        actions=(SAMPLE, VALIDATE, CONNECTIONS),
    )

    def _query(self) -> tuple[str, list[Any]]:
        return with_placeholders(self.query, parameters_in(self.query))

    def apply(self) -> LazyFrame:
        query, values = self._query()
        settings = settings_of(replace(self, query=query), DatabaseReadOptions)
        return read_database(**settings, values=values) if values else read_database(**settings)

    def request_to_validate(self) -> HostRequest:
        query, values = self._query()
        return replace(self, query=query).request(values)

    def caption(self) -> str:
        return self.table or self.query.strip().partition("\n")[0]


class DatabaseWriter(DatabaseWriteOptions, OutputNode, OutsideNode, kw_only=True):
    """Sends its rows to a table of a database when the flow runs."""

    declared = Declaration(
        "database_writer",
        "Write to Database",
        "Output",
        "server-cog",
        search_terms="postgres mysql mariadb sqlite sql server insert upsert merge",
        capability="database",
        uses=("write",),
        actions=(VALIDATE, CONNECTIONS),
    )

    def apply(self, frame: LazyFrame) -> LazyFrame:
        self.request()
        self.check_keys(frame.engine.bind(frame.plan).schema)
        return frame

    def require(self, gate: Gate) -> None:
        gate.require("database", self.action)

    def deliver(self, run: Run, frame: LazyFrame) -> Delivery:
        return Delivery(to_database(run, frame.plan, self))

    def call(self, frame: LazyFrame) -> Recipe:
        used = self if self.action == "upsert" else replace(self, merge_keys=[])
        return Recipe(frame, "write_database", (), settings_of(used, DatabaseWriteOptions))

    def request_to_validate(self) -> HostRequest:
        return self.request()

    def caption(self) -> str:
        return self.table and f"{self.table} ({self.if_exists})"
