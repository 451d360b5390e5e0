"""Reading and writing the catalog and Delta folders. The functions have the names that Flowfile gives them."""

from __future__ import annotations

import datetime
import os
from collections.abc import Mapping
from typing import Any

from lite.api import session
from lite.api.calls.arguments import options_of, settings_of
from lite.api.calls.recipes import recorded
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.writing import PathLike, qualify_table_name
from lite.api.io.catalog_table import CatalogTable
from lite.api.io.files import read
from lite.api.io.remote_files import read_cloud_outputs
from lite.api.session import Run
from lite.api.storage import table_plans
from lite.catalog import exchange
from lite.catalog.index import DEFAULT_NAMESPACE, Virtual
from lite.catalog.reading import ReadingOptions
from lite.delta.folders import find_table
from lite.dtypes import TypeLike, as_dtype
from lite.errors import SettingsError
from lite.formats.files.file_tree import FileTree
from lite.formats.values import source_of_rows
from lite.notices import Notice
from lite.outside.files import is_uri

Timestamp = datetime.datetime | str
_SETTING_FOR_ARGUMENT = {
    "delta_version": "version",
    "changes_consumer": "cursor",
    "changes_start": "start",
    "include_change_preimage": "preimages",
}


def _reading_options(changes_since: int | Timestamp | None, arguments: Mapping[str, Any]) -> ReadingOptions:
    given = {
        _SETTING_FOR_ARGUMENT.get(key, key): value
        for key, value in arguments.items()
        if value is not None and key != "description"
    }
    if isinstance(changes_since, int):
        given |= {"changes": "version", "since_version": changes_since}
    elif changes_since is not None:
        given |= (
            {"changes": "last_run"} if changes_since == "last_run" else {"changes": "time", "since_time": changes_since}
        )
    return options_of(
        ReadingOptions, **{k: v.isoformat() if isinstance(v, datetime.date) else v for k, v in given.items()}
    )


@recorded
def read_catalog_table(
    table_name: str,
    *,
    schema: SchemaReference | None = None,
    namespace_full_name: str | None = None,
    namespace_id: int | None = None,
    changes_since: int | Timestamp | None = None,
    **arguments: Any,
) -> LazyFrame:
    """Reads a table of the catalog. It takes Flowfile's arguments, and also `as_of`, `tag` and `branch`.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
    >>> _ = lite.from_dict({"id": [3]}).write_catalog_table("orders", write_mode="append")
    >>> lite.read_catalog_table("orders").height
    3
    >>> lite.read_catalog_table("orders", delta_version=0).height
    2
    """
    name = qualify_table_name(table_name, schema, namespace_full_name, namespace_id)
    with session.current_run() as run:
        return LazyFrame(
            table_plans.read_table(run, name, _reading_options(changes_since, arguments)), engine=run.engine
        )


def write_catalog_table(frame: LazyFrame, table_name: str, **options: Any) -> LazyFrame:
    """Writes a frame to the catalog, as `LazyFrame.write_catalog_table` does.

    >>> _ = lite.write_catalog_table(lite.from_dict({"id": [1, 2]}), "orders")
    >>> lite.read_catalog_table("orders").rows()
    [(1,), (2,)]
    """
    return frame.write_catalog_table(table_name, **options)


def read_catalog_sql(sql_query: str) -> LazyFrame:
    """Runs one SELECT, in DuckDB's dialect, over the tables of the catalog.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
    >>> lite.read_catalog_sql("SELECT max(id) FROM orders").rows()
    [(2,)]
    """
    with session.current_run() as run:
        return LazyFrame(table_plans.query_plan(run, sql_query, {}), engine=run.engine)


def scan_delta(source: PathLike, *, changes_since: int | Timestamp | None = None, **arguments: Any) -> LazyFrame:
    """Reads a Delta table in a folder, a zip or the cloud. It takes `version`, `as_of` and `include_change_preimage`.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_delta("orders")
    >>> lite.scan_delta("orders", version=0).rows()
    [(1,), (2,)]
    """
    if changes_since == "last_run" or arguments.get("tag") or arguments.get("branch"):
        raise SettingsError("Cursors, tags and branches belong to tables of the catalog.")
    path, connection = os.fspath(source), arguments.pop("connection_name", None)
    options = _reading_options(changes_since, arguments)
    if is_uri(path):
        return read_cloud_outputs(
            path, format="delta", connection=connection, **settings_of(options, ReadingOptions)
        ).rows
    with session.current_run() as run:
        return LazyFrame(table_plans.read_folder(table_plans.folder_log(run, path), path, options), engine=run.engine)


def create_catalog_table(table_name: str, columns: Mapping[str, TypeLike], **options: Any) -> CatalogTable:
    """Creates an empty table with these column types, which later writes must fit.

    >>> lite.create_catalog_table("orders", {"id": lite.Int64}).row_count
    0
    """
    empty = source_of_rows(table_name, {name: as_dtype(dtype) for name, dtype in columns.items()}, [])
    with session.current_run() as run:
        name = qualify_table_name(table_name, options.pop("schema", None))
        frame_of(empty, run.session).write_catalog_table(name, write_mode="error", **options)
        return CatalogTable(run.catalog.entry_for_write(name).full_name)


def create_virtual_table(table_name: str, query: str, *, description: str | None = None) -> None:
    """Saves a query under a table's name. It stores no rows, and runs again each time the table is read.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
    >>> lite.create_virtual_table("late_orders", "SELECT * FROM orders WHERE id > 1")
    >>> lite.read_catalog_table("late_orders").rows()
    [(2,)]
    """
    with session.current_run() as run:
        table_plans.define_virtual(run, table_name, Virtual(query=query), description)


def is_delta_table(run: Run, source: PathLike) -> bool:
    return bool(find_table(FileTree(run.engine, run.files), os.fspath(source)))


def import_catalog_table(source: PathLike, table_name: str) -> CatalogTable:
    """Copies a file, or a Delta table with its history from a folder or a zip, into a new table of the catalog.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_parquet("orders.parquet")
    >>> lite.import_catalog_table("orders.parquet", "orders").row_count
    2
    """
    with session.current_run() as run:
        name = run.catalog.new_entry(table_name).full_name
        if is_delta_table(run, source):
            exchange.import_table(run.catalog, table_plans.folder_log(run, os.fspath(source)), name)
            return CatalogTable(name)
        rows = read(source)
        rows.write_catalog_table(name, write_mode="error")
        table = CatalogTable(name)
    table.notices = [_as_import_warning(notice) for notice in rows.notices]
    session.warn(table.notices)
    return table


def _as_import_warning(notice: Notice) -> Notice:
    """An import has no settings that a choice could change, so a notice with choices becomes a warning."""
    if not notice.choices:
        return notice
    return Notice(f"{notice.text} To choose otherwise, read the file and write it to the catalog.", "warning")


def reset_file_cursor(name: str) -> None:
    """Resets a file cursor, so that the next read with it treats every file as new.

    >>> _ = lite.from_dict({"id": [1]}).write_csv("inbox/monday.csv")
    >>> def load():
    ...     with lite.transaction():
    ...         return lite.read("inbox", cursor="inbox").height
    >>> load(), load()
    (1, 0)
    >>> lite.reset_file_cursor("inbox")
    >>> load()
    1
    """
    with session.current_run() as run:
        if run.catalog.index.file_cursors.pop(name, None) is not None:
            run.catalog.accept_cursors([name], run.catalog.index.tables)
            run.catalog.save()


def _tables_in(*namespace: str) -> list[CatalogTable]:
    with session.current_run() as run:
        entries = sorted(run.catalog.index.tables, key=lambda entry: entry.path)
        return [CatalogTable(entry.full_name) for entry in entries if entry.path[: len(namespace)] == namespace]


class CatalogReference:
    """A catalog, which is the first part of a table's full name. `get_catalog` is another name for this class.

    >>> lite.CatalogReference("Sales", auto_create=True).name
    'Sales'
    """

    def __init__(self, name: str, *, auto_create: bool = False) -> None:
        with session.current_run() as run:
            run.catalog.check_namespace(name, create=auto_create)
        self.name = name

    def schema(self, name: str, *, auto_create: bool = False) -> SchemaReference:
        """Returns a schema of this catalog. With `auto_create`, a missing one is created.

        >>> str(lite.get_catalog("General").schema("staging", auto_create=True))
        'General.staging'
        """
        return SchemaReference(self, name, auto_create=auto_create)

    get_schema = schema

    def list_schemas(self) -> list[SchemaReference]:
        """Returns the schemas of this catalog.

        >>> [schema.name for schema in lite.get_catalog("General").list_schemas()]
        ['default']
        """
        with session.current_run() as run:
            return [self.schema(name) for name in run.catalog.index.schemas[self.name]]

    def list_tables(self) -> list[CatalogTable]:
        """Returns the tables in all the schemas of this catalog.

        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
        >>> lite.get_catalog("General").list_tables()
        [CatalogTable('General.default.orders')]
        """
        return _tables_in(self.name)


class SchemaReference:
    """A schema, which is the second part of a table's full name.

    >>> str(lite.SchemaReference("Sales", "staging", auto_create=True))
    'Sales.staging'
    """

    def __init__(self, catalog: CatalogReference | str, name: str, *, auto_create: bool = False) -> None:
        self.catalog = CatalogReference(catalog, auto_create=auto_create) if isinstance(catalog, str) else catalog
        with session.current_run() as run:
            run.catalog.check_namespace(self.catalog.name, name, create=auto_create)
        self.name = name

    def __str__(self) -> str:
        return f"{self.catalog.name}.{self.name}"

    def read_table(self, name: str, **options: Any) -> LazyFrame:
        """Reads a table of this schema, with the options of `read_catalog_table`.

        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
        >>> lite.default_schema().read_table("orders").rows()
        [(1,), (2,)]
        """
        return read_catalog_table(name, schema=self, **options)

    read_catalog_table = read_table

    def write_table(self, frame: LazyFrame, name: str, **options: Any) -> LazyFrame:
        """Writes a table to this schema, with the options of `write_catalog_table`.

        >>> lite.default_schema().write_table(lite.from_dict({"id": [1]}), "orders").rows()
        [(1,)]
        """
        return frame.write_catalog_table(name, schema=self, **options)

    def table(self, name: str) -> CatalogTable:
        """Returns a table of this schema.

        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
        >>> lite.default_schema().table("orders")
        CatalogTable('General.default.orders')
        """
        return CatalogTable(qualify_table_name(name, self))

    def list_tables(self) -> list[CatalogTable]:
        """Returns the tables of this schema.

        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
        >>> lite.default_schema().list_tables()
        [CatalogTable('General.default.orders')]
        """
        return _tables_in(self.catalog.name, self.name)


def default_schema() -> SchemaReference:
    """Returns the schema that is used when a table's name gives none.

    >>> str(lite.default_schema())
    'General.default'
    """
    return SchemaReference(*DEFAULT_NAMESPACE)


def list_catalogs() -> list[CatalogReference]:
    """Returns all the catalogs.

    >>> [catalog.name for catalog in lite.list_catalogs()]
    ['General']
    """
    with session.current_run() as run:
        return list(map(CatalogReference, run.catalog.index.schemas))


get_catalog = CatalogReference
