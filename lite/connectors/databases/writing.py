"""Appends, replaces or upserts the rows of a table, in one transaction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal
from uuid import uuid4

import msgspec
import pyarrow as pa

from lite.connectors.connector import Call
from lite.connectors.databases.columns import Column
from lite.connectors.databases.fitting import fitted
from lite.errors import DataError, DuplicateColumnError, SchemaError, SettingsError, did_you_mean
from lite.sql.text import identifier


class Target(msgspec.Struct):
    """What a write asks for. With `merge_keys` it is an upsert."""

    table: str
    schema: str = ""
    if_exists: Literal["append", "replace", "fail"] = "append"
    merge_keys: list[str] = []


class Transaction(ABC):
    """A database's side of a write. Tables, and the names in SQL templates, are quoted already."""

    # Compares two keys so that nulls match, in a way that the database can still join by.
    null_safe_equals: str
    # These two join the staged rows, `s`, to the table, `t`.
    update_matched = "UPDATE {table} AS t SET {assignments} FROM {staged} AS s WHERE {match}"
    unstage_matched: str
    assignment = "{0} = s.{0}"

    def quoted(self, name: str) -> str:
        return identifier(name)

    def qualified(self, schema: str, table: str) -> str:
        return ".".join(self.quoted(name) for name in (schema, table) if name)

    @abstractmethod
    def execute(self, sql: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def exists(self, target: Target) -> bool: ...

    @abstractmethod
    def columns(self, table: str) -> list[Column]: ...

    @abstractmethod
    def declared_type(self, kind: pa.DataType) -> str:
        """The type of a new table's column for values of this type."""

    @abstractmethod
    def insert(self, table: str, columns: Sequence[Column], arrays: Sequence[pa.Array]) -> None: ...

    def fitted(self, name: str, values: pa.Array, column: Column) -> pa.Array:
        return fitted(name, values, column)

    def create(self, target: Target, definitions: str, replaces: bool) -> str:
        """Returns the table to fill."""
        table = self.qualified(target.schema, target.table)
        if replaces:
            self.execute(f"DROP TABLE {table}")
        self.execute(f"CREATE TABLE {table} ({definitions})")
        return table

    def stage(self, staged: str, table: str, columns: Sequence[Column], keys: Sequence[Column]) -> None:
        """Creates an empty temporary table with these columns of the table."""
        self.execute(f"CREATE TEMPORARY TABLE {staged} AS SELECT {self.listed(columns)} FROM {table} LIMIT 0")

    def before_merge(self, table: str, staged: str) -> None:  # noqa: B027
        pass

    def commit(self) -> None:
        self.execute("COMMIT")

    def listed(self, columns: Sequence[Column]) -> str:
        return ", ".join(self.quoted(column.name) for column in columns)


def temporary_name() -> str:
    return f"lite_{uuid4().hex}"


def check_target(transaction: Transaction, target: Target) -> bool:
    """Returns whether the table exists."""
    if "\0" in target.schema + target.table:
        raise SettingsError("A name cannot hold a NUL character.")
    exists = transaction.exists(target)
    if exists and target.if_exists == "fail":
        raise SettingsError(f'The table "{target.table}" exists already.')
    return exists


def write_rows(call: Call, transaction: Transaction, target: Target, rows: pa.RecordBatchReader) -> None:
    table, exists = transaction.qualified(target.schema, target.table), check_target(transaction, target)
    if not exists or target.if_exists == "replace":
        definitions = (
            f"{transaction.quoted(each.name)} {transaction.declared_type(each.type)}" for each in rows.schema
        )
        table = transaction.create(target, ", ".join(definitions), replaces=exists)
    names = rows.schema.names
    columns = _matching(target.table, names, transaction.columns(table))
    keys = [columns[names.index(key)] for key in dict.fromkeys(target.merge_keys)]
    filled = transaction.quoted(temporary_name()) if keys else table
    if keys:
        transaction.stage(filled, table, columns, keys)
    with_nulls: set[Column] = set()
    for batch in rows:
        call.check()
        if batch.num_rows:
            transaction.insert(filled, columns, list(map(transaction.fitted, names, batch.columns, columns)))
            with_nulls.update(
                column for column, values in zip(columns, batch.columns, strict=True) if values.null_count
            )
    if keys:
        _merge(transaction, table, filled, columns, keys, with_nulls)
    call.check()
    transaction.commit()


def _matching(table: str, names: Sequence[str], present: Sequence[Column]) -> list[Column]:
    """The table's column for each name. Letter case counts only where two columns differ by it."""
    known = {column.name.lower(): column for column in present} | {column.name: column for column in present}
    columns: list[Column] = []
    for name in names:
        if not (column := known.get(name) or known.get(name.lower())):
            hint = did_you_mean(name, (each.name for each in present))
            raise SchemaError(f'The table "{table}" has no column "{name}".{hint}')
        if column in columns:
            raise DuplicateColumnError(f'Two columns would be written to "{column.name}". Drop or rename one.')
        columns.append(column)
    return columns


def _merge(
    transaction: Transaction,
    table: str,
    staged: str,
    columns: Sequence[Column],
    keys: Sequence[Column],
    with_nulls: set[Column],
) -> None:
    """Updates the rows whose keys are staged, and adds the others. Unlike ON CONFLICT, it needs no unique index."""
    key_names = transaction.listed(keys)
    for values in transaction.execute(
        f"SELECT {key_names} FROM {staged} GROUP BY {key_names} HAVING count(*) > 1 LIMIT 1"
    ):
        shown = (each.decode(errors="replace") if isinstance(each, bytes) else each for each in values)
        key = ", ".join(
            f"{column.name} = {'null' if each is None else each}" for column, each in zip(keys, shown, strict=True)
        )
        raise DataError(
            f"Several rows have the key {key}, so it is not known which to keep. Remove the duplicates first."
        )
    match = " AND ".join(
        (transaction.null_safe_equals if key in with_nulls else "t.{0} = s.{0}").format(transaction.quoted(key.name))
        for key in keys
    )
    assignments = ", ".join(
        transaction.assignment.format(transaction.quoted(column.name)) for column in columns if column not in keys
    )
    transaction.before_merge(table, staged)
    if assignments:
        transaction.execute(
            transaction.update_matched.format(table=table, staged=staged, assignments=assignments, match=match)
        )
    transaction.execute(transaction.unstage_matched.format(table=table, staged=staged, match=match))
    names = transaction.listed(columns)
    transaction.execute(f"INSERT INTO {table} ({names}) SELECT {names} FROM {staged}")
