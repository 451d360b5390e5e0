"""Finds tables by name and writes them, as one run sees them."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from uuid import uuid4

from lite.catalog.index import (
    DEFAULT_NAMESPACE,
    MAIN,
    Branch,
    Entry,
    Index,
    TablePath,
    Tombstone,
    load_index,
    save_index,
)
from lite.catalog.references import Rename, Use, VirtualRenames, matching
from lite.delta import widening
from lite.delta.folders import StoreFolder
from lite.delta.log import DeltaLog
from lite.delta.options import INCREMENTAL, KEEPING_TYPES, IfGone, TableOptions
from lite.delta.snapshot import Snapshot
from lite.delta.write import Outcome, write
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.errors import (
    CatalogError,
    DataError,
    NamespaceNotFoundError,
    SchemaError,
    SettingsError,
    TableNotFoundError,
    did_you_mean,
)
from lite.plan.relations import Plan
from lite.runtime.staging import StagedStore


def split_name(name: str) -> tuple[str, ...]:
    parts = tuple(part.strip() for part in name.split("."))
    if not name.strip():
        raise SettingsError("Give the table a name.")
    if len(parts) > 3 or not all(parts):
        raise SettingsError(f'"{name}" is not a table name. Use table, schema.table or catalog.schema.table.')
    return parts


def check_plain_name(name: str, kind: str) -> str:
    if kind in ("cursor", "tag", "branch"):
        pattern, rule = r"[\w.:-]+", "use letters, digits, _ . : and -"
    else:
        pattern, rule = r"[^.\s]([^.]*[^.\s])?", "it may not be empty or hold a dot"
    if not re.fullmatch(pattern, name):
        raise SettingsError(f'"{name}" cannot name a {kind}: {rule}.')
    return name


def new_folder(name: str) -> str:
    """A folder name that is unique, and valid on any file system."""
    return f"tables/{re.sub('[^A-Za-z0-9]+', '_', name)[:40]}_{uuid4().hex[:8]}"


class Catalog:
    def __init__(self, engine: Engine, store: StagedStore) -> None:
        self.engine = engine
        self.store = store
        # The virtual tables that are being resolved, outermost first.
        self.resolving: list[str] = []
        # The folders of the tables that this run has written and not read since. Overwriting one would lose rows.
        self.written_unread: set[str] = set()
        # The cursors that made this run skip rows, because an earlier run had read them.
        self.cursors_used: set[str] = set()
        self.ignores_cursors = False
        # The tables that this run created with an incremental write, and its `if_gone` setting. Later writes follow it.
        self.started: dict[TablePath, IfGone] = {}
        # The names that this run freed by a rename or a drop. It may reuse them without asking.
        self.freed_names: set[TablePath] = set()
        self.virtual_renames = VirtualRenames()

    @cached_property
    def index(self) -> Index:
        return load_index(self.store)

    def save(self) -> None:
        in_use = {entry.path for entry in self.index.tables}
        self.index.tombstones = [each for each in self.index.tombstones if each.path not in in_use]
        save_index(self.engine.runtime, self.store, self.index)

    def files_loaded(self, cursor: str) -> dict[str, str]:
        """The files that this cursor of Read data has already loaded, and that a read should skip."""
        loaded = self.index.file_cursors.get(check_plain_name(cursor, "cursor"), {})
        self.cursors_used.update([cursor] if loaded else [])
        return {} if self.ignores_cursors else loaded

    @contextmanager
    def ignoring_cursors(self) -> Iterator[set[str]]:
        """Within this block, reads start from the beginning.

        Yields the names of the cursors that they would have used.
        """
        before, self.cursors_used, self.ignores_cursors = self.cursors_used, set(), True
        try:
            yield self.cursors_used
        finally:
            self.cursors_used, self.ignores_cursors = before, False

    def accept_cursors(self, names: Collection[str], tables: Iterable[Entry]) -> None:
        """Accept these cursors for these tables, so that later writes no longer ask about the rows that they skip."""
        for entry in tables:
            if (remaining := [name for name in entry.earlier_cursors if name not in names]) != entry.earlier_cursors:
                entry.earlier_cursors = remaining
                self.save()

    def check_namespace(self, catalog: str, schema: str | None = None, create: bool = False) -> None:
        schemas = self.index.schemas
        if catalog in schemas and (schema is None or schema in schemas[catalog]):
            return
        if not create:
            missing = f'schema "{catalog}.{schema}"' if catalog in schemas else f'catalog "{catalog}"'
            raise NamespaceNotFoundError(
                f"There is no {missing}. Create it first; a table's own name cannot hold a dot."
            )
        added = [check_plain_name(schema, "schema")] if schema is not None else []
        schemas.setdefault(check_plain_name(catalog, "catalog"), []).extend(added)
        self.save()

    def find(self, name: str) -> Entry:
        parts = split_name(name)
        found = [entry for entry in self.index.tables if entry.path[-len(parts) :] == parts]
        if not found and (tombstone := self.tombstone(parts)):
            raise TableNotFoundError(f'There is no table "{name}" in the catalog. {tombstone.explanation}')
        if not found:
            hint = did_you_mean(parts[-1], (entry.name for entry in self.index.tables))
            raise TableNotFoundError(f'There is no table "{name}" in the catalog.{hint}')
        if len(found) > 1:
            raise CatalogError(f'"{name}" could be {" or ".join(entry.full_name for entry in found)}. Name it in full.')
        return found[0]

    def tombstone(self, parts: tuple[str, ...], use: Use = "read") -> Tombstone | None:
        by_path = {each.path: each for each in self.index.tombstones}
        return next((by_path[path] for path in reversed(matching(list(by_path), parts, use))), None)

    def entry_for_write(self, name: str) -> Entry:
        """The table that a write to `name` refers to.

        For a table that does not exist yet, the entry is not in the index.
        """
        parts = split_name(name)
        owners = [catalog for catalog, schemas in self.index.schemas.items() if len(parts) == 2 and parts[0] in schemas]
        if len(owners) > 1:
            raise CatalogError(
                f'The catalogs {" and ".join(owners)} each have a schema "{parts[0]}". Name the table in full.'
            )
        path = (*(owners or DEFAULT_NAMESPACE[: 3 - len(parts)]), *parts)
        self.check_namespace(path[0], path[1])
        existing = (entry for entry in self.index.tables if entry.path == path)
        return next(existing, Entry(catalog=path[0], schema=path[1], name=path[2]))

    def new_entry(self, name: str) -> Entry:
        """A new entry for a name, which must not be in use."""
        entry = self.entry_for_write(name)
        if entry.branches or entry.virtual:
            raise CatalogError(f'Table "{entry.full_name}" exists already.')
        return entry

    def enter(self, entry: Entry) -> None:
        """Add the entry to the index if it is new, and save the index."""
        if all(entry is not other for other in self.index.tables):
            self.virtual_renames.undo_renames_from(entry.path)
            self.index.tables.append(entry)
        self.save()

    def plan_rename(self, entry: Entry, name: str) -> Rename:
        """Describe the rename of a table, without applying it."""
        keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        reserved = {word for (word,) in rows_of(self.engine.database.batches(keywords))}
        return Rename(entry.path, self.new_entry(name).path, [each.path for each in self.index.tables], reserved)

    def rename(self, entry: Entry, name: str) -> None:
        rename = self.plan_rename(entry, name)
        self.virtual_renames.apply(rename, self.index.tables)
        self.virtual_renames.undo_renames_from(rename.new)
        self._add_tombstone(entry, ".".join(rename.new))
        entry.catalog, entry.schema, entry.name = rename.new
        self.save()

    def virtual_readers(self, entry: Entry) -> list[str]:
        """The names of the virtual tables that read this table. We find them by trying a rename."""
        rename = self.plan_rename(entry, uuid4().hex)
        others = (each for each in self.index.tables if each is not entry)
        return [each.short_name for each in others if each.virtual and rename.in_virtual(each.virtual) != each.virtual]

    def remove(self, entry: Entry) -> None:
        self._add_tombstone(entry)
        self.index.tables.remove(entry)
        self.save()

    def _add_tombstone(self, entry: Entry, renamed_to: str = "") -> None:
        """Record a name that is about to be renamed or deleted, and update the tombstones of the table's earlier names."""
        for earlier in self.index.tombstones:
            if earlier.renamed_to == entry.full_name:
                earlier.renamed_to = renamed_to
        self.freed_names.add(entry.path)
        self.index.tombstones.append(
            Tombstone(catalog=entry.catalog, schema=entry.schema, name=entry.name, renamed_to=renamed_to)
        )

    def branch(self, entry: Entry, name: str = MAIN) -> Branch:
        if entry.virtual:
            raise CatalogError(f'Table "{entry.name}" is virtual: it has no rows, versions or changes of its own.')
        if name not in entry.branches:
            raise CatalogError(f'Table "{entry.name}" has no branch "{name}".{did_you_mean(name, entry.branches)}')
        return entry.branches[name]

    def log(self, entry: Entry, branch: Branch) -> DeltaLog:
        return DeltaLog(self.engine, StoreFolder(self.store, branch.folder, branch.bases), entry.name)

    def open(self, entry: Entry, branch: str = MAIN) -> tuple[DeltaLog, Snapshot]:
        log = self.log(entry, self.branch(entry, branch))
        if (latest := log.latest()) is None:
            raise CatalogError(f'The files of table "{entry.name}" are missing from {entry.branches[branch].folder}.')
        return log, latest

    def write(
        self, name: str, plan: Plan, options: TableOptions, branch: str = MAIN, description: str | None = None
    ) -> Outcome:
        entry = self.entry_for_write(name)
        is_new = not entry.branches and not entry.virtual and branch == MAIN
        target = Branch(folder=new_folder(entry.name)) if is_new else self.branch(entry, branch)
        if options.write_mode == "overwrite" and target.folder in self.written_unread:
            raise CatalogError(
                f'This run has just written "{name}", so overwriting it would lose those rows. Append instead.'
            )
        self.engine.runtime.progress(f"Writing table {entry.name}")
        try:
            with self.store.rollback_on_error():
                outcome = write(self.log(entry, target), plan, options)
        except (DataError, SchemaError) as error:
            if options.write_mode in KEEPING_TYPES:
                widening.offer(error, self.log(entry, target), plan, options.widen_columns)
            raise
        self.written_unread.add(target.folder)
        if is_new and options.write_mode in INCREMENTAL:
            self.started[entry.path] = options.if_gone
            if self.tombstone(entry.path) and entry.path not in self.freed_names:
                branches = (each for table in self.index.tables for each in table.branches.values())
                entry.earlier_cursors = sorted({*self.index.file_cursors, *(n for b in branches for n in b.cursors)})
        if is_new or (description and description != entry.description):
            entry.branches[branch], entry.description = target, description or entry.description
            self.enter(entry)
        return outcome
