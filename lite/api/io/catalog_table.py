"""A table of the catalog, and all that can be done to it beside reading and writing."""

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
from lite.delta.changes import first_tracked
from lite.delta.log import DeltaLog
from lite.delta.scan import height_of
from lite.delta.snapshot import Snapshot
from lite.delta.write import enable_tracking
from lite.dtypes import Schema
from lite.errors import CatalogError, SettingsError
from lite.notices import Notice, listed
from lite.plan.relations import Filter, Plan, Query
from lite.sql.user_query import has_keyword

Version = int | str


class CatalogTable(Recorded):
    """Where a version is asked for, a tag's name will do. `notices` are those of the import that gave it."""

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

    def _at(self, catalog: Catalog, entry: Entry, version: Version | None) -> tuple[DeltaLog, Snapshot]:
        pin = {"tag" if isinstance(version, str) else "version": version}
        return open_at(catalog, entry, options_of(ReadingOptions, branch=self.branch, **pin))

    def _place(self, catalog: Catalog, entry: Entry, version: Version | None) -> Tag:
        number = self._at(catalog, entry, version)[1].version
        return Tag(entry.tags[version].branch if isinstance(version, str) else self.branch, number)

    def read(self) -> LazyFrame:
        with session.current_run() as run:
            plan = table_plans.read_table(run, self.full_name, ReadingOptions(branch=self.branch))
        return LazyFrame(plan, engine=run.engine)

    @property
    def schema(self) -> Schema:
        return self.read().schema

    @property
    def is_virtual(self) -> bool:
        with self._entry() as (_, entry):
            return entry.virtual is not None

    @property
    def version(self) -> int:
        with self._entry() as (catalog, entry):
            return catalog.open(entry, self.branch)[1].version

    @property
    def row_count(self) -> int:
        with self._entry() as (catalog, entry):
            return (
                catalog.engine.count(self.read().plan)
                if entry.virtual
                else height_of(*catalog.open(entry, self.branch))
            )

    @property
    def description(self) -> str:
        with self._entry() as (_, entry):
            return entry.description

    def describe(self, description: str) -> None:
        with self._entry() as (catalog, entry):
            entry.description = description
            catalog.save()

    def rename(self, name: str) -> CatalogTable:
        """A bare name keeps the table in its schema. Virtual tables follow it, unless the run reuses the old name."""
        with self._entry() as (catalog, entry):
            catalog.rename(entry, beside(entry, name))
            return CatalogTable(entry.full_name, self.branch)

    def drop(self, *, force: bool = False) -> None:
        """With its history, branches, tags and cursors. Its clones stay whole.

        It is refused while virtual tables read it, unless it is forced.
        """
        with self._entry() as (catalog, entry):
            if not force and (readers := catalog.virtual_readers(entry)):
                raise CatalogError(
                    f'Table "{entry.short_name}" is read by the virtual tables {listed(readers)}. '
                    "Drop or change them first, or give force=True."
                )
            catalog.remove(entry)
            for branch in entry.branches.values():
                branches.discard(catalog, branch)

    def history(self, limit: int | None = None) -> LazyFrame:
        """The newest versions first."""
        with self._entry() as (catalog, entry):
            tags = {name: tag.version for name, tag in entry.tags.items() if tag.branch == self.branch}
            return LazyFrame(history.history(catalog.open(entry, self.branch)[0], tags, limit))

    def restore(self, version: Version) -> int:
        with self._entry() as (catalog, entry):
            if self._place(catalog, entry, version).branch != self.branch:
                raise CatalogError(f'The tag "{version}" is on another branch.')
            return history.restore(*catalog.open(entry, self.branch), self._at(catalog, entry, version)[1]).version

    def compare(self, old: Version, new: Version | None = None, *, keys: Sequence[str]) -> LazyFrame:
        with self._entry() as (catalog, entry):
            return LazyFrame(history.compare(self._at(catalog, entry, old), self._at(catalog, entry, new), keys))

    @property
    def tags(self) -> dict[str, tuple[str, int]]:
        with self._entry() as (_, entry):
            return {name: (tag.branch, tag.version) for name, tag in entry.tags.items()}

    def tag(self, name: str, version: Version | None = None, *, move: bool = False) -> None:
        with self._entry() as (catalog, entry):
            place = self._place(catalog, entry, version)
            if entry.tags.get(name, place) != place and not move:
                raise CatalogError(f'The tag "{name}" exists already, at version {entry.tags[name].version}.')
            log, snapshot = self._at(catalog, entry, version)
            log.check_present(snapshot.files.values())
            entry.tags[check_plain_name(name, "tag")] = place
            catalog.save()

    def delete_tag(self, name: str) -> None:
        with self._entry() as (catalog, entry):
            self._at(catalog, entry, name)
            del entry.tags[name]
            catalog.save()

    @property
    def branches(self) -> list[str]:
        with self._entry() as (_, entry):
            return list(entry.branches)

    def create_branch(self, name: str, version: Version | None = None) -> CatalogTable:
        with self._entry() as (catalog, entry):
            if check_plain_name(name, "branch") in entry.branches:
                raise CatalogError(f'The branch "{name}" exists already.')
            entry.branches[name] = branches.fork(
                catalog, entry, self._place(catalog, entry, version), f"{entry.name}_{name}"
            )
            catalog.save()
            return CatalogTable(self.full_name, name)

    def delete_branch(self, name: str) -> None:
        with self._entry() as (catalog, entry):
            branch = catalog.branch(entry, name)
            if name == MAIN or any(tag.branch == name for tag in entry.tags.values()):
                raise CatalogError(f'The branch "{name}" is the main one or has tags, so it cannot be deleted.')
            del entry.branches[name]
            branches.discard(catalog, branch)
            catalog.save()

    def clone(self, name: str, version: Version | None = None) -> CatalogTable:
        """A table of its own, which shares this one's files. It is no backup."""
        with self._entry() as (catalog, entry):
            copy = catalog.free_place(beside(entry, name))
            copy.branches[MAIN] = branches.fork(catalog, entry, self._place(catalog, entry, version), copy.name)
            catalog.enter(copy)
            return CatalogTable(copy.full_name)

    def enable_change_tracking(self) -> None:
        with self._entry() as (catalog, entry):
            enable_tracking(*catalog.open(entry, self.branch))

    @property
    def cursors(self) -> dict[str, int]:
        with self._entry() as (catalog, entry):
            return dict(catalog.branch(entry, self.branch).cursors)

    def reset_cursor(self, name: str, to: int | Literal["now", "beginning"] | None = "now") -> None:
        """The next run reads what follows version `to`. None deletes the cursor."""
        with session.current_run() as run, self._entry() as (catalog, entry):
            log, latest = catalog.open(entry, self.branch)
            cursors, first = entry.branches[self.branch].cursors, first_tracked(log, latest) - 1
            version = {"now": latest.version, "beginning": first}.get(to, to) if isinstance(to, str) else to
            if version is not None and not (isinstance(version, int) and first <= version <= latest.version):
                raise SettingsError(
                    f'A cursor can be set to "now", "beginning", or a version from {first} to {latest.version}.'
                )

            def reset() -> None:
                cursors.pop(check_plain_name(name, "cursor"), None)
                cursors.update({name: version} if isinstance(version, int) else {})
                catalog.settle_cursors([name], catalog.index.tables)
                catalog.save()

            reset()
            run.on_success.append(reset)  # after the move of any read that came before

    def rows_where(self, condition: Expr | str) -> LazyFrame:
        """The rows that `delete_rows` would delete. Text is the WHERE clause of SQL."""
        return LazyFrame(_matching(self.read().plan, condition))

    def delete_rows(self, condition: Expr | str) -> int:
        with session.writing(), self._entry() as (catalog, entry):
            log, latest = catalog.open(entry, self.branch)
            preview = self.rows_where(condition).plan
            if not catalog.engine.bind(preview).in_order or _has_subquery(condition):
                raise SettingsError(
                    "The filter must judge each row by itself, with no aggregation, subquery or COLUMNS."
                )
            described = condition if isinstance(condition, str) else "an expression"
            previewed = catalog.engine.count(preview)
            if maintenance.delete_where(log, latest, lambda rows: _matching(rows, condition), described) != previewed:
                raise SettingsError("The filter does not pick the same rows each time, so nothing was deleted.")
            return previewed

    def optimize(self, z_order_columns: Sequence[str] = ()) -> tuple[int, int]:
        """Joins small files, or clusters all rows by the columns. Gives the number of files before and after."""
        columns = [z_order_columns] if isinstance(z_order_columns, str) else z_order_columns
        with self._entry() as (catalog, entry):
            return maintenance.optimize(*catalog.open(entry, self.branch), columns)

    def vacuum(
        self, retention_hours: float | None = None, *, dry_run: bool = True, enforce_retention_duration: bool = True
    ) -> list[str]:
        """The files that only older versions need. Tags, branches, clones and cursors keep theirs.

        It keeps a week of history, or the table's `delta.deletedFileRetentionDuration`, which is also the minimum.
        """
        with self._entry() as (catalog, entry):
            return branches.vacuum(catalog, entry, self.branch, retention_hours, dry_run, enforce_retention_duration)

    def export(self, path: PathLike, **settings: Any) -> None:
        """A .zip is a standard Delta table, with its history. Any other name gets the current rows in that format."""
        if not os.fspath(path).lower().endswith(".zip"):
            self.read().write(path, **settings)
            return
        with session.current_run() as run, self._entry() as (catalog, entry):
            run.outbox.put(os.fspath(path), exchange.as_zip(catalog.open(entry, self.branch)[0]))


def beside(entry: Entry, name: str) -> str:
    return name if "." in name else f"{entry.catalog}.{entry.schema}.{name}"


def _has_subquery(condition: Expr | str) -> bool:
    return isinstance(condition, str) and has_keyword(
        condition, "select|from|limit|qualify|union|sample|order|group|columns"
    )


def _matching(rows: Plan, condition: Expr | str) -> Plan:
    if isinstance(condition, Expr):
        return Filter((rows,), condition.tree)
    if not isinstance(condition, str) or not condition.strip():
        raise SettingsError("Write the filter for the rows to delete.")
    return Query((rows,), f"SELECT * FROM self WHERE (\n{condition}\n)", ("self",))
