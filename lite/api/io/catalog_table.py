"""A table of the catalog: its history, tags, branches, cursors and maintenance."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.calls.recipes import Recipe, Recorded
from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.writing import PathLike
from lite.api.storage import table_plans
from lite.catalog import branches, exchange
from lite.catalog.catalog import Catalog, check_plain_name
from lite.catalog.index import MAIN, Entry, Tag
from lite.catalog.reading import ReadingOptions, open_at
from lite.delta import history, maintenance
from lite.delta.changes import first_tracked_version
from lite.delta.log import DeltaLog
from lite.delta.scan import height_of
from lite.delta.snapshot import Snapshot
from lite.delta.write import enable_tracking
from lite.dtypes import Schema
from lite.errors import CatalogError, SettingsError
from lite.notices import Notice, format_names
from lite.plan.relations import Filter, Plan, Query
from lite.sql.user_query import has_keyword

Version = int | str


class CatalogTable(Recorded):
    """A table of the catalog, on one of its branches. Wherever a version is asked for, a tag's name also works.

    If the table came from `import_catalog_table`, `notices` has the notices of that import.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders")
    >>> lite.CatalogTable("orders").full_name
    'General.default.orders'
    """

    notices: Sequence[Notice] = ()

    def __init__(self, name: str, branch: str = MAIN) -> None:
        with session.current_run() as run:
            self.full_name, self.branch = run.catalog.find(name).full_name, branch
        self.name = self.full_name.rpartition(".")[2]

        self.recipe = Recipe(None, "CatalogTable", (name,) if branch == MAIN else (name, branch))

    def __repr__(self) -> str:
        return f"CatalogTable({self.full_name!r})"

    @contextmanager
    def _entry(self) -> Iterator[tuple[Catalog, Entry]]:
        with session.current_run() as run:
            yield run.catalog, run.catalog.find(self.full_name)

    def _open_version(self, catalog: Catalog, entry: Entry, version: Version | None) -> tuple[DeltaLog, Snapshot]:
        pin = {"tag" if isinstance(version, str) else "version": version}
        return open_at(catalog, entry, options_of(ReadingOptions, branch=self.branch, **pin))

    def _locate_version(self, catalog: Catalog, entry: Entry, version: Version | None) -> Tag:
        number = self._open_version(catalog, entry, version)[1].version
        return Tag(entry.tags[version].branch if isinstance(version, str) else self.branch, number)

    def read(self) -> LazyFrame:
        """Reads the current rows.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.read().rows()
        [(1,), (2,)]
        """
        with session.current_run() as run:
            plan = table_plans.read_table(run, self.full_name, ReadingOptions(branch=self.branch))
        return LazyFrame(plan, engine=run.engine)

    @property
    def schema(self) -> Schema:
        """The names and types of the columns.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.schema["id"]
        Int64
        """
        return self.read().schema

    @property
    def is_virtual(self) -> bool:
        """Whether the table is a saved query or flow, which stores no rows.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.is_virtual
        False
        """
        with self._entry() as (_, entry):
            return entry.virtual is not None

    @property
    def version(self) -> int:
        """The number of the latest version. The first is 0.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.version
        1
        """
        with self._entry() as (catalog, entry):
            return catalog.open(entry, self.branch)[1].version

    @property
    def row_count(self) -> int:
        """The number of rows in the latest version.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.row_count
        2
        """
        with self._entry() as (catalog, entry):
            return (
                catalog.engine.count(self.read().plan)
                if entry.virtual
                else height_of(*catalog.open(entry, self.branch))
            )

    @property
    def description(self) -> str:
        """The text that `describe` has set.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.description
        ''
        """
        with self._entry() as (_, entry):
            return entry.description

    def describe(self, description: str) -> None:
        """Sets the table's description.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.describe("One row for each order")
        >>> table.description
        'One row for each order'
        """
        with self._entry() as (catalog, entry):
            entry.description = description
            catalog.save()

    def rename(self, name: str) -> CatalogTable:
        """Renames the table. A bare name keeps it in its schema.

        Virtual tables that read it are updated, unless the same run reuses the old name.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.rename("sales")
        CatalogTable('General.default.sales')
        """
        with self._entry() as (catalog, entry):
            catalog.rename(entry, in_same_schema(entry, name))
            return CatalogTable(entry.full_name, self.branch)

    def drop(self, *, force: bool = False) -> None:
        """Deletes the table with its history, branches, tags and cursors. Its clones keep their rows.

        Without `force`, it is refused while virtual tables read this one.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.drop()
        >>> lite.default_schema().list_tables()
        []
        """
        with self._entry() as (catalog, entry):
            if not force and (readers := catalog.virtual_readers(entry)):
                raise CatalogError(
                    f'Table "{entry.short_name}" is read by the virtual tables {format_names(readers)}. '
                    "Drop or change them first, or give force=True."
                )
            catalog.remove(entry)
            for branch in entry.branches.values():
                branches.discard(catalog, branch)

    def history(self, limit: int | None = None) -> LazyFrame:
        """Returns a row for each version, newest first.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.history().select("version").rows()
        [(1,), (0,)]
        """
        with self._entry() as (catalog, entry):
            tags = {name: tag.version for name, tag in entry.tags.items() if tag.branch == self.branch}
            return LazyFrame(history.history(catalog.open(entry, self.branch)[0], tags, limit))

    def restore(self, version: Version) -> int:
        """Adds a version that has the rows of an earlier one, and returns its number.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.restore(0)
        2
        >>> table.row_count
        0
        """
        with self._entry() as (catalog, entry):
            if self._locate_version(catalog, entry, version).branch != self.branch:
                raise CatalogError(f'The tag "{version}" is on another branch.')
            return history.restore(
                *catalog.open(entry, self.branch), self._open_version(catalog, entry, version)[1]
            ).version

    def compare(self, old: Version, new: Version | None = None, *, keys: Sequence[str]) -> LazyFrame:
        """Returns the rows that differ between two versions, matched by `keys`. `new` defaults to the latest.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.compare(0, keys=["id"]).height
        2
        """
        with self._entry() as (catalog, entry):
            return LazyFrame(
                history.compare(self._open_version(catalog, entry, old), self._open_version(catalog, entry, new), keys)
            )

    @property
    def tags(self) -> dict[str, tuple[str, int]]:
        """The branch and the version of each tag, by its name.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.tag("empty")
        >>> table.tags
        {'empty': ('main', 0)}
        """
        with self._entry() as (_, entry):
            return {name: (tag.branch, tag.version) for name, tag in entry.tags.items()}

    def tag(self, name: str, version: Version | None = None, *, move: bool = False) -> None:
        """Names a version, by default the latest. An existing tag is changed only with `move`.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.tag("empty", 0)
        >>> lite.read_catalog_table("orders", tag="empty").height
        0
        """
        with self._entry() as (catalog, entry):
            place = self._locate_version(catalog, entry, version)
            if entry.tags.get(name, place) != place and not move:
                raise CatalogError(f'The tag "{name}" exists already, at version {entry.tags[name].version}.')
            log, snapshot = self._open_version(catalog, entry, version)
            log.check_present(snapshot.files.values())
            entry.tags[check_plain_name(name, "tag")] = place
            catalog.save()

    def delete_tag(self, name: str) -> None:
        """Deletes a tag, but not the version that it names.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.tag("empty")
        >>> table.delete_tag("empty")
        >>> table.tags
        {}
        """
        with self._entry() as (catalog, entry):
            self._open_version(catalog, entry, name)
            del entry.tags[name]
            catalog.save()

    @property
    def branches(self) -> list[str]:
        """The names of the table's branches.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.branches
        ['main']
        """
        with self._entry() as (_, entry):
            return list(entry.branches)

    def create_branch(self, name: str, version: Version | None = None) -> CatalogTable:
        """Starts a branch at a version, by default the latest, and returns the table on that branch.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> trial = table.create_branch("trial")
        >>> trial.delete_rows("id = 1")
        1
        >>> trial.row_count, table.row_count
        (1, 2)
        """
        with self._entry() as (catalog, entry):
            if check_plain_name(name, "branch") in entry.branches:
                raise CatalogError(f'The branch "{name}" exists already.')
            entry.branches[name] = branches.fork(
                catalog, entry, self._locate_version(catalog, entry, version), f"{entry.name}_{name}"
            )
            catalog.save()
            return CatalogTable(self.full_name, name)

    def delete_branch(self, name: str) -> None:
        """Deletes a branch. The main branch, and one that has tags, cannot be deleted.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = table.create_branch("trial")
        >>> table.delete_branch("trial")
        >>> table.branches
        ['main']
        """
        with self._entry() as (catalog, entry):
            branch = catalog.branch(entry, name)
            if name == MAIN or any(tag.branch == name for tag in entry.tags.values()):
                raise CatalogError(f'The branch "{name}" is the main one or has tags, so it cannot be deleted.')
            del entry.branches[name]
            branches.discard(catalog, branch)
            catalog.save()

    def clone(self, name: str, version: Version | None = None) -> CatalogTable:
        """Creates an independent table from a version. It shares this table's files, so it is not a backup.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.clone("orders_copy").row_count
        2
        """
        with self._entry() as (catalog, entry):
            copy = catalog.new_entry(in_same_schema(entry, name))
            copy.branches[MAIN] = branches.fork(
                catalog, entry, self._locate_version(catalog, entry, version), copy.name
            )
            catalog.enter(copy)
            return CatalogTable(copy.full_name)

    def enable_change_tracking(self) -> None:
        """Records the changes of later versions, so that `changes_since` can read them.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.enable_change_tracking()
        >>> _ = lite.from_dict({"id": [1]}).write_catalog_table("orders", write_mode="append")
        >>> lite.read_catalog_table("orders", changes_since=1).select("id", "_change_type").rows()
        [(1, 'insert')]
        """
        with self._entry() as (catalog, entry):
            enable_tracking(*catalog.open(entry, self.branch))

    @property
    def cursors(self) -> dict[str, int]:
        """The last version that each cursor has read, by its name.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.cursors
        {}
        """
        with self._entry() as (catalog, entry):
            return dict(catalog.branch(entry, self.branch).cursors)

    def reset_cursor(self, name: str, to: int | Literal["now", "beginning"] | None = "now") -> None:
        """Sets a cursor, so that the next run reads the changes after version `to`. None deletes the cursor.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> table.enable_change_tracking()
        >>> table.reset_cursor("nightly", "now")
        >>> table.cursors
        {'nightly': 1}
        """
        with session.current_run() as run, self._entry() as (catalog, entry):
            log, latest = catalog.open(entry, self.branch)
            cursors, first = entry.branches[self.branch].cursors, first_tracked_version(log, latest) - 1
            version = {"now": latest.version, "beginning": first}.get(to, to) if isinstance(to, str) else to
            if version is not None and not (isinstance(version, int) and first <= version <= latest.version):
                raise SettingsError(
                    f'A cursor can be set to "now", "beginning", or a version from {first} to {latest.version}.'
                )

            def reset() -> None:
                cursors.pop(check_plain_name(name, "cursor"), None)
                cursors.update({name: version} if isinstance(version, int) else {})
                catalog.accept_cursors([name], catalog.index.tables)
                catalog.save()

            reset()
            run.on_success.append(reset)  # Again at the end, since an earlier read in this run moves the cursor then.

    def rows_where(self, condition: Expr | str) -> LazyFrame:
        """Returns the rows that `delete_rows` would delete. Text is read as the WHERE clause of SQL.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.rows_where("id > 1").rows()
        [(2,)]
        """
        return LazyFrame(_filter_rows(self.read().plan, condition))

    def delete_rows(self, condition: Expr | str) -> int:
        """Deletes the rows that match an expression or a WHERE clause, and returns how many there were.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.delete_rows(lite.col("id") > 1)
        1
        """
        with session.writing(), self._entry() as (catalog, entry):
            log, latest = catalog.open(entry, self.branch)
            preview = self.rows_where(condition).plan
            if not catalog.engine.bind(preview).in_order or _has_subquery(condition):
                raise SettingsError(
                    "The filter must test each row by itself, with no aggregation, subquery or COLUMNS."
                )
            described = condition if isinstance(condition, str) else "an expression"
            expected = catalog.engine.count(preview)
            if maintenance.delete_where(log, latest, lambda rows: _filter_rows(rows, condition), described) != expected:
                raise SettingsError("The filter does not pick the same rows each time, so nothing was deleted.")
            return expected

    def optimize(self, z_order_columns: Sequence[str] = ()) -> tuple[int, int]:
        """Merges small files, or clusters all rows by the columns. Returns the number of files before and after.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> _ = lite.from_dict({"id": [3]}).write_catalog_table("orders", write_mode="append")
        >>> table.optimize()
        (2, 1)
        """
        columns = [z_order_columns] if isinstance(z_order_columns, str) else z_order_columns
        with self._entry() as (catalog, entry):
            return maintenance.optimize(*catalog.open(entry, self.branch), columns)

    def vacuum(
        self, retention_hours: float | None = None, *, dry_run: bool = True, enforce_retention_duration: bool = True
    ) -> list[str]:
        """Lists the files that only old versions need, and deletes them if `dry_run` is False.

        Tags, branches, clones and cursors keep their files. By default it keeps a week of history, or the table's
        `delta.deletedFileRetentionDuration`, which is also the minimum.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> _ = lite.from_dict({"id": [3]}).write_catalog_table("orders", write_mode="overwrite")
        >>> table.vacuum()
        []
        >>> len(table.vacuum(0, enforce_retention_duration=False))
        1
        """
        with self._entry() as (catalog, entry):
            return branches.vacuum(catalog, entry, self.branch, retention_hours, dry_run, enforce_retention_duration)

    def export(self, path: PathLike, **settings: Any) -> None:
        """Writes a .zip as a standard Delta table with its history, and any other file with the current rows.

        >>> table = lite.create_catalog_table("orders", {"id": lite.Int64})
        >>> _ = lite.from_dict({"id": [1, 2]}).write_catalog_table("orders", write_mode="append")
        >>> table.export("orders.csv")
        >>> lite.read("orders.csv").rows()
        [(1,), (2,)]
        """
        if not os.fspath(path).lower().endswith(".zip"):
            self.read().write(path, **settings)
            return
        with session.current_run() as run, self._entry() as (catalog, entry):
            run.outbox.put(os.fspath(path), exchange.as_zip(catalog.open(entry, self.branch)[0]))


def in_same_schema(entry: Entry, name: str) -> str:
    """Qualifies a bare name with the catalog and schema of `entry`."""
    return name if "." in name else f"{entry.catalog}.{entry.schema}.{name}"


def _has_subquery(condition: Expr | str) -> bool:
    return isinstance(condition, str) and has_keyword(
        condition, "select|from|limit|qualify|union|sample|order|group|columns"
    )


def _filter_rows(rows: Plan, condition: Expr | str) -> Plan:
    if isinstance(condition, Expr):
        return Filter((rows,), condition.tree)
    if not isinstance(condition, str) or not condition.strip():
        raise SettingsError("Write the filter for the rows to delete.")
    return Query((rows,), f"SELECT * FROM self WHERE (\n{condition}\n)", ("self",))
