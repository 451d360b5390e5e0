"""Merges the catalog of a backup into the current one, which may have changed since the backup was made."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from copy import deepcopy
from functools import partial
from operator import eq
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from lite.catalog import branches
from lite.catalog.catalog import Catalog, new_folder
from lite.catalog.index import DEFAULT_NAMESPACE, MAIN, Branch, Entry, load_index
from lite.delta.folders import LOG
from lite.errors import CatalogError
from lite.formats.common import digest_of
from lite.notices import format_count
from lite.runtime.contracts import Blob

ConflictChoice = Literal["both", "mine", "backup"]
_Files = dict[str, Blob]
_Value = TypeVar("_Value")


class BackupItem(Struct):
    """One item of a backup.

    If it differs, `here` and `backup` describe the two sides, and `copy` is the name that it gets if both are kept.
    """

    kind: Literal["flow", "file", "schema", "table", "cursor"]
    key: str
    name: str
    state: Literal["added", "same", "differs"]
    here: str = ""
    backup: str = ""
    copy: str = ""


def restore(
    catalog: Catalog, backup: Mapping[str, Blob], choices: Mapping[str, ConflictChoice] | None
) -> list[BackupItem]:
    """List the items in a backup.

    With `choices`, keyed by item, also restore them. A conflict keeps both by default.
    """
    restorer = _Restorer(catalog, backup)
    schemas, tables, cursors = restorer.schemas(), restorer.tables(), restorer.cursors()
    if choices is not None:
        restorer.apply(tables, cursors, choices)
    return [*schemas, *tables, *cursors]


def _compare(
    item: BackupItem,
    copy_name: Callable[[str, int], str],
    here: Mapping[str, _Value],
    reserved: Container[str],
    is_same: Callable[[_Value], bool],
) -> None:
    """Set the item's state. A copy that an earlier restore made counts as the same, so restoring twice adds nothing."""
    name, number = item.name, 0
    while name in here or name in reserved:
        if name in here and is_same(here[name]):
            item.state = "same"
            return
        number += 1
        name = copy_name(item.name, number)
    item.state, item.copy = "differs", name


def _copy_name(name: str, number: int) -> str:
    return f"{name} (restored {number})" if number > 1 else f"{name} (restored)"


def _cursor_copy_name(name: str, number: int) -> str:
    return f"{name}-restored-{number}" if number > 1 else f"{name}-restored"


class _Restorer:
    def __init__(self, catalog: Catalog, backup: Mapping[str, Blob]) -> None:
        self._catalog, self._index = catalog, load_index(backup)
        self._folders: dict[str, _Files] = defaultdict(dict)
        for key, blob in backup.items():
            if match := re.fullmatch(r"(tables/\w+)/(.+)", key):
                self._folders[match[1]][match[2]] = blob
        if invalid := [each for each in _folders_of(self._index.tables) if not re.fullmatch(r"tables/\w+", each)]:
            raise CatalogError(f"The backup's list of tables is damaged: {invalid[0]} is not a table's folder.")

    def schemas(self) -> list[BackupItem]:
        here = self._catalog.index.schemas
        new = (
            f"{catalog}.{schema}"
            for catalog, schemas in self._index.schemas.items()
            for schema in schemas
            if schema not in here.get(catalog, [])
        )
        return [BackupItem("schema", f"schema {name}", name, "added") for name in new]

    def tables(self) -> list[BackupItem]:
        here = {entry.full_name: entry for entry in self._catalog.index.tables}
        names, items = {entry.full_name for entry in self._index.tables}, []
        for entry in self._index.tables:
            name = entry.full_name
            item = BackupItem(
                "table", f"table {name}", name, "added", backup=_describe_table(entry, self._folders.__getitem__)
            )
            if name in here:
                item.here = _describe_table(here[name], self._stored_files)
                _compare(item, _copy_name, here, names, partial(self._is_same_table, entry))
            # People know a table by its short name.
            prefix = f"{entry.catalog}.{entry.schema}."
            item.copy = item.copy.removeprefix(prefix)
            item.name = entry.name if entry.path[:2] == DEFAULT_NAMESPACE else name
            items.append(item)
        return items

    def cursors(self) -> list[BackupItem]:
        here, items = self._catalog.index.file_cursors, []
        for name, loaded in self._index.file_cursors.items():
            item = BackupItem(
                "cursor", f"cursor {name}", name, "added", backup=f"{format_count(len(loaded), 'file')} taken"
            )
            if name in here:
                item.here = f"{format_count(len(here[name]), 'file')} taken"
                _compare(item, _cursor_copy_name, here, self._index.file_cursors, partial(eq, loaded))
            items.append(item)
        return items

    def apply(self, tables: list[BackupItem], cursors: list[BackupItem], choices: Mapping[str, ConflictChoice]) -> None:
        def name_for(item: BackupItem, original: str) -> str | None:
            if item.state != "differs":
                return original if item.state == "added" else None
            return {"both": item.copy, "mine": None, "backup": original}[choices.get(item.key, "both")]

        index = self._catalog.index
        before = deepcopy(index)
        for catalog, schemas in self._index.schemas.items():
            index.schemas[catalog] = list(dict.fromkeys([*index.schemas.get(catalog, []), *schemas]))
        for item in cursors:
            if name := name_for(item, item.name):
                index.file_cursors[name] = self._index.file_cursors[item.name]
        named = zip(self._index.tables, tables, strict=True)
        incoming = [replace(entry, name=name) for entry, item in named if (name := name_for(item, entry.name))]
        self._drop({entry.path for entry in incoming})
        index.tables += self._copy_tables(incoming)
        known = {each.path for each in index.tables} | {each.path for each in index.tombstones}
        index.tombstones += [each for each in self._index.tombstones if each.path not in known]
        if incoming or index != before:
            self._catalog.save()

    def _drop(self, paths: set[tuple[str, str, str]]) -> None:
        index = self._catalog.index
        dropped = [entry for entry in index.tables if entry.path in paths]
        index.tables = [entry for entry in index.tables if entry.path not in paths]
        for entry in dropped:
            for branch in entry.branches.values():
                branches.discard(self._catalog, branch)

    def _copy_tables(self, entries: list[Entry]) -> list[Entry]:
        """Copy the tables' files into the store. If a folder's name is already in use, its files get a new folder."""
        owned = {branch.folder for entry in entries for branch in entry.branches.values()}
        in_use, new_folders = _folders_of(self._catalog.index.tables), {}
        for folder in _folders_of(entries):
            files, stored = self._folders[folder], self._stored_files(folder)
            if folder not in owned:
                files = {path: blob for path, blob in files.items() if not path.startswith(LOG)}
                if _sizes(files).items() <= _sizes(stored).items():
                    new_folders[folder] = folder  # a clone goes on sharing the files that are here already
                    continue
            is_free = not stored and folder not in in_use
            new_folders[folder] = folder if is_free else new_folder(folder.removeprefix("tables/").rpartition("_")[0])
            for path, blob in files.items():
                self._catalog.store.put(f"{new_folders[folder]}/{path}", blob)

        def relocate(branch: Branch) -> Branch:
            return replace(
                branch, folder=new_folders[branch.folder], bases=[new_folders[base] for base in branch.bases]
            )

        return [replace(e, branches={name: relocate(branch) for name, branch in e.branches.items()}) for e in entries]

    def _stored_files(self, folder: str) -> _Files:
        store = self._catalog.store
        return {key[len(folder) + 1 :]: blob for key in store.keys(f"{folder}/") if (blob := store.get(key))}

    def _is_same_table(self, theirs: Entry, mine: Entry) -> bool:
        return _comparable(theirs) == _comparable(mine) and all(
            _is_same_folder(self._folders[branch.folder], self._stored_files(mine.branches[name].folder))
            for name, branch in theirs.branches.items()
        )


def _folders_of(entries: list[Entry]) -> set[str]:
    branches = (branch for entry in entries for branch in entry.branches.values())
    return {folder for branch in branches for folder in (branch.folder, *branch.bases)}


def _comparable(entry: Entry) -> Entry:
    """The entry without its name and its folders, for comparing."""
    branches = {name: replace(branch, folder="", bases=[]) for name, branch in entry.branches.items()}
    return replace(entry, name="", branches=branches)


def _sizes(files: _Files) -> dict[str, int]:
    return {path: blob.size for path, blob in files.items()}


def _is_same_folder(one: _Files, other: _Files) -> bool:
    """A data file has a generated name and never changes, so only the log is read."""
    return _sizes(one) == _sizes(other) and all(
        digest_of(one[path]) == digest_of(other[path]) for path in one if path.startswith(LOG)
    )


def _describe_table(entry: Entry, files_in: Callable[[str], _Files]) -> str:
    if MAIN not in entry.branches:
        return "virtual"
    numbers = (re.match(LOG + r"(\d{20})\.", path) for path in files_in(entry.branches[MAIN].folder))
    version = max((int(match[1]) for match in numbers if match), default=None)
    others = len(entry.branches) - 1
    parts = [
        "no version" if version is None else f"version {version}",
        format_count(len(entry.tags), "tag") if entry.tags else "",
        f"{others + 1} branches" if others else "",
        *(f"cursor {name} at {position}" for name, position in entry.branches[MAIN].cursors.items()),
    ]
    return ", ".join(filter(None, parts))
