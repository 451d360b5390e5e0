"""The `database` capability, for any database that has a `Transaction`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import pairwise
from typing import Any

import msgspec
import pyarrow as pa

from lite.connectors.connector import Call, Connector
from lite.connectors.databases.columns import Column, reply_with
from lite.connectors.databases.writing import Target, Transaction, check_target, write_rows
from lite.errors import SqlError
from lite.runtime.outside import HostReply
from lite.sql.user_query import TOKEN

Result = tuple[Sequence[Column], Iterator[Sequence[pa.Array]]]


class Login(msgspec.Struct):
    """A password may stand here instead of in the URL."""

    password: str | None = None


class Select(msgspec.Struct):
    """What a read asks for: `table`, or `query` with its `values`."""

    schema: str = ""
    table: str = ""
    query: str = ""
    values: list[Any] = []
    limit: int | None = None

    def table_name(self, quote: Callable[[str], str]) -> str:
        return ".".join(quote(name) for name in (self.schema, self.table) if name)

    def statement(self, quote: Callable[[str], str]) -> str:
        return self.query or f"SELECT * FROM {self.table_name(quote)}"


class Database(Connector, ABC):
    @abstractmethod
    def selecting(self, call: Call, select: Select) -> AbstractContextManager[Result]:
        """Runs it in a read-only transaction, even on a connection that may write. It may give more than the limit."""

    @abstractmethod
    def transaction(self, call: Call) -> AbstractContextManager[Transaction]:
        """A transaction that is rolled back unless it is committed."""

    def read(self, call: Call) -> HostReply:
        select = _select_of(call)
        with self.selecting(call, select) as (columns, batches):
            return reply_with(call, columns, batches if select.limit is None else _first(batches, select.limit))

    def write(self, call: Call) -> None:
        target = msgspec.convert(call.settings, Target)
        with _rows_of(call) as rows, self.transaction(call) as transaction:
            write_rows(call, transaction, target, rows)

    upsert = write

    def validate(self, call: Call) -> str:
        if "query" in call.settings:
            with self.selecting(call, msgspec.structs.replace(_select_of(call), limit=0)) as (columns, _):
                return f"The database gives these columns: {', '.join(column.name for column in columns)}."
        self.connection.require_writable()
        target = msgspec.convert(call.settings, Target)
        with self.transaction(call) as transaction:
            exists = check_target(transaction, target)
        return f'The table "{target.table}" {"exists" if exists else "does not exist yet, and will be created"}.'


def _select_of(call: Call) -> Select:
    select = msgspec.convert(call.settings, Select)
    # Python's callers may give dates and decimals, which the page gives as text.
    select.values = [each if isinstance(each, int | float | bytes | None) else str(each) for each in select.values]
    # A query becomes part of another, where it cannot end in a semicolon.
    blanked = TOKEN.sub(lambda token: (" " if token["comment"] else "_") * len(token[0]), select.query)
    if ";" in (end := blanked[len(blanked.rstrip("; \t\r\n")) :]):
        select.query = select.query[: -len(end)]
    if "\0" in select.query + select.schema + select.table:
        raise SqlError("A query or a name cannot hold a NUL character.")
    return select


def split_at_placeholders(query: str) -> list[str]:
    """The query's pieces between each ? that is outside strings, quoted names and comments."""
    blanked = TOKEN.sub(lambda token: " " * len(token[0]), query)
    places = [-1, *(found.start() for found in re.finditer(r"\?", blanked)), len(query)]
    return [query[start + 1 : end] for start, end in pairwise(places)]


def _first(batches: Iterator[Sequence[pa.Array]], count: int) -> Iterator[Sequence[pa.Array]]:
    for arrays in batches:
        yield [array[:count] for array in arrays]
        if (count := count - len(arrays[0])) <= 0:
            return


@contextmanager
def _rows_of(call: Call) -> Iterator[pa.RecordBatchReader]:
    assert call.data, "A write has rows."
    with call.data.open() as file:
        yield pa.ipc.open_stream(file)
