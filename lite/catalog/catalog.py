"""Finds tables by name, reads them and writes them, as one run sees them."""

import re
from uuid import uuid4

from msgspec import Struct

from lite.catalog.index import DEFAULT_NAMESPACE, Entry, load_index, save_index
from lite.delta.log import DeltaLog
from lite.delta.scan import scan
from lite.delta.snapshot import Snapshot
from lite.delta.write import Outcome, WriteMode, write
from lite.dtypes import Schema
from lite.engine.core import Engine
from lite.errors import CatalogError, SettingsError, TableNotFoundError, did_you_mean
from lite.plan.relations import Plan, Scan
from lite.runtime.staging import StagedStore


class TableInfo(Struct):
    name: str
    full_name: str
    version: int
    height: int
    schema: Schema


def split_name(name: str) -> tuple[str, ...]:
    parts = tuple(part.strip() for part in name.split("."))
    if not name.strip():
        raise SettingsError("Give the table a name.")
    if len(parts) > 3 or not all(parts):
        raise SettingsError(f'"{name}" is not a table name. Use table, schema.table or catalog.schema.table.')
    return parts


class Catalog:
    def __init__(self, engine: Engine, store: StagedStore) -> None:
        self._engine = engine
        self._store = store
        self._written_unread: set[tuple[str, ...]] = set()

    def tables(self) -> list[TableInfo]:
        infos = []
        for entry in sorted(load_index(self._store).tables, key=lambda entry: entry.path):
            snapshot = self._snapshot(entry)
            infos.append(TableInfo(entry.name, entry.full_name, snapshot.version, snapshot.height, snapshot.schema))
        return infos

    def read(self, name: str) -> Plan:
        parts, tables = split_name(name), load_index(self._store).tables
        found = [entry for entry in tables if entry.path[-len(parts) :] == parts]
        if not found:
            hint = did_you_mean(parts[-1], (entry.name for entry in tables))
            raise TableNotFoundError(f'There is no table "{name}" in the catalog.{hint}')
        if len(found) > 1:
            raise CatalogError(f'"{name}" could be {" or ".join(entry.full_name for entry in found)}. Name it in full.')
        self._written_unread.discard(found[0].path)
        return Scan((), scan(self._log(found[0]), self._snapshot(found[0])))

    def write(self, name: str, plan: Plan, mode: WriteMode) -> Outcome:
        parts, index = split_name(name), load_index(self._store)
        path = (*DEFAULT_NAMESPACE[: 3 - len(parts)], *parts)
        if path[:2] != DEFAULT_NAMESPACE:
            raise CatalogError(f'There is no schema "{".".join(path[:2])}". A table\'s own name cannot hold a dot.')
        if mode == "overwrite" and path in self._written_unread:
            raise CatalogError(
                f'This run has just written "{name}", so overwriting it would lose those rows. Append instead.'
            )
        self._written_unread.add(path)
        entry = next((entry for entry in index.tables if entry.path == path), None)
        if entry is None:
            # A folder is never reused, and its name is safe on any file system.
            folder = f"tables/{re.sub('[^A-Za-z0-9]+', '_', path[2])[:40]}_{uuid4().hex[:8]}"
            entry = Entry(catalog=path[0], schema=path[1], name=path[2], folder=folder)
            index.tables.append(entry)
        self._engine.runtime.progress(f"Writing table {entry.name}")
        outcome = write(self._log(entry), plan, mode)
        if outcome.version == 0:
            save_index(self._engine.runtime, self._store, index)
        return outcome

    def _log(self, entry: Entry) -> DeltaLog:
        return DeltaLog(self._engine, self._store, entry.folder, entry.name)

    def _snapshot(self, entry: Entry) -> Snapshot:
        snapshot = self._log(entry).latest()
        if snapshot is None:
            raise CatalogError(f'The files of table "{entry.name}" are missing from {entry.folder}.')
        return snapshot
