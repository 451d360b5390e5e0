"""Brings the catalog of a backup into one that may have gone its own way since."""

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
from lite.notices import counted
from lite.runtime.contracts import Blob

ConflictChoice = Literal["both", "mine", "backup"]
_Files = dict[str, Blob]
_Thing = TypeVar("_Thing")


class BackupItem(Struct):
    """One that differs says how it stands `here` and in the `backup`, and names the `copy` that keeping both makes."""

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
    """Says what the backup holds. Given `choices` by the items' keys, it also takes that in, keeping both by default."""
    restoring = _Restoring(catalog, backup)
    schemas, tables, cursors = restoring.schemas(), restoring.tables(), restoring.cursors()
    if choices is not None:
        restoring.take(tables, cursors, choices)
    return [*schemas, *tables, *cursors]


def _compare(
    item: BackupItem,
    copy_name: Callable[[str, int], str],
    here: Mapping[str, _Thing],
    reserved: Container[str],
    is_same: Callable[[_Thing], bool],
) -> None:
    """The copy that an earlier restore made counts as the same, so that restoring twice adds nothing."""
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


class _Restoring:
    def __init__(self, catalog: Catalog, backup: Mapping[str, Blob]) -> None:
        self._catalog, self._index = catalog, load_index(backup)
        self._folders: dict[str, _Files] = defaultdict(dict)
        for key, blob in backup.items():
            if found := re.fullmatch(r"(tables/\w+)/(.+)", key):
                self._folders[found[1]][found[2]] = blob
        if strays := [each for each in _folders_of(self._index.tables) if not re.fullmatch(r"tables/\w+", each)]:
            raise CatalogError(f"The backup's list of tables is damaged: {strays[0]} is not a table's folder.")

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
            item = BackupItem("table", f"table {name}", name, "added", backup=_told(entry, self._folders.__getitem__))
            if name in here:
                item.here = _told(here[name], self._stored)
                _compare(item, _copy_name, here, names, partial(self._is_same_table, entry))
            # People know a table by its short name.
            prefix = f"{entry.catalog}.{entry.schema}."
            item.copy = item.copy.removeprefix(prefix)
            item.name = entry.name if entry.path[:2] == DEFAULT_NAMESPACE else name
            items.append(item)
        return items

    def cursors(self) -> list[BackupItem]:
        here, items = self._catalog.index.file_cursors, []
        for name, taken in self._index.file_cursors.items():
            item = BackupItem("cursor", f"cursor {name}", name, "added", backup=f"{counted(len(taken), 'file')} taken")
            if name in here:
                item.here = f"{counted(len(here[name]), 'file')} taken"
                _compare(item, _cursor_copy_name, here, self._index.file_cursors, partial(eq, taken))
            items.append(item)
        return items

    def take(self, tables: list[BackupItem], cursors: list[BackupItem], choices: Mapping[str, ConflictChoice]) -> None:
        def name_for(item: BackupItem, own: str) -> str | None:
            if item.state != "differs":
                return own if item.state == "added" else None
            return {"both": item.copy, "mine": None, "backup": own}[choices.get(item.key, "both")]

        index = self._catalog.index
        before = deepcopy(index)
        for catalog, schemas in self._index.schemas.items():
            index.schemas[catalog] = list(dict.fromkeys([*index.schemas.get(catalog, []), *schemas]))
        for item in cursors:
            if name := name_for(item, item.name):
                index.file_cursors[name] = self._index.file_cursors[item.name]
        named = zip(self._index.tables, tables, strict=True)
        brought = [replace(entry, name=name) for entry, item in named if (name := name_for(item, entry.name))]
        self._drop({entry.path for entry in brought})
        index.tables += self._placed(brought)
        known = {each.path for each in index.tables} | {each.path for each in index.tombstones}
        index.tombstones += [each for each in self._index.tombstones if each.path not in known]
        if brought or index != before:
            self._catalog.save()

    def _drop(self, paths: set[tuple[str, str, str]]) -> None:
        index = self._catalog.index
        dropped = [entry for entry in index.tables if entry.path in paths]
        index.tables = [entry for entry in index.tables if entry.path not in paths]
        for entry in dropped:
            for branch in entry.branches.values():
                branches.discard(self._catalog, branch)

    def _placed(self, entries: list[Entry]) -> list[Entry]:
        """Copies in their files. A folder that is in use here is never written to: its files get another."""
        owned = {branch.folder for entry in entries for branch in entry.branches.values()}
        in_use, places = _folders_of(self._catalog.index.tables), {}
        for folder in _folders_of(entries):
            files, stored = self._folders[folder], self._stored(folder)
            if folder not in owned:
                files = {path: blob for path, blob in files.items() if not path.startswith(LOG)}
                if _sizes(files).items() <= _sizes(stored).items():
                    places[folder] = folder  # a clone goes on sharing the files that are here already
                    continue
            is_free = not stored and folder not in in_use
            places[folder] = folder if is_free else new_folder(folder.removeprefix("tables/").rpartition("_")[0])
            for path, blob in files.items():
                self._catalog.store.put(f"{places[folder]}/{path}", blob)

        def moved(branch: Branch) -> Branch:
            return replace(branch, folder=places[branch.folder], bases=[places[base] for base in branch.bases])

        return [replace(e, branches={name: moved(branch) for name, branch in e.branches.items()}) for e in entries]

    def _stored(self, folder: str) -> _Files:
        store = self._catalog.store
        return {key[len(folder) + 1 :]: blob for key in store.keys(f"{folder}/") if (blob := store.get(key))}

    def _is_same_table(self, theirs: Entry, mine: Entry) -> bool:
        return _facts(theirs) == _facts(mine) and all(
            _is_same_folder(self._folders[branch.folder], self._stored(mine.branches[name].folder))
            for name, branch in theirs.branches.items()
        )


def _folders_of(entries: list[Entry]) -> set[str]:
    branches = (branch for entry in entries for branch in entry.branches.values())
    return {folder for branch in branches for folder in (branch.folder, *branch.bases)}


def _facts(entry: Entry) -> Entry:
    """All but its name and where its files are."""
    branches = {name: replace(branch, folder="", bases=[]) for name, branch in entry.branches.items()}
    return replace(entry, name="", branches=branches)


def _sizes(files: _Files) -> dict[str, int]:
    return {path: blob.size for path, blob in files.items()}


def _is_same_folder(one: _Files, other: _Files) -> bool:
    """A data file has a generated name and never changes, so only the log is read."""
    return _sizes(one) == _sizes(other) and all(
        digest_of(one[path]) == digest_of(other[path]) for path in one if path.startswith(LOG)
    )


def _told(entry: Entry, files_in: Callable[[str], _Files]) -> str:
    if MAIN not in entry.branches:
        return "virtual"
    numbers = (re.match(LOG + r"(\d{20})\.", path) for path in files_in(entry.branches[MAIN].folder))
    version = max((int(found[1]) for found in numbers if found), default=None)
    others = len(entry.branches) - 1
    parts = [
        "no version" if version is None else f"version {version}",
        counted(len(entry.tags), "tag") if entry.tags else "",
        f"{others + 1} branches" if others else "",
        *(f"cursor {name} at {at}" for name, at in entry.branches[MAIN].cursors.items()),
    ]
    return ", ".join(filter(None, parts))
