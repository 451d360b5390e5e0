"""Where a table's files are: in the catalog's store, or in a folder of the user's. For a bucket, see `lite.outside`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Protocol
from uuid import uuid4

from lite.formats.files.file_tree import FileTree
from lite.formats.writing import Outbox
from lite.runtime.contracts import Blob
from lite.runtime.staging import StagedStore

LOG = "_delta_log/"


def new_path(prefix: str) -> str:
    return f"{prefix}-{uuid4().hex}.zstd.parquet"


def is_written_by_us(path: str) -> bool:
    """Whether we wrote this data file. Other writers number their parts, and put dashes in their UUIDs."""
    return bool(re.fullmatch(r"[a-z_/]+-[0-9a-f]{32}\.zstd\.parquet", path))


class Folder(Protocol):
    def get(self, path: str) -> Blob | None: ...

    def log_names(self) -> list[str]:
        """The names of the files in _delta_log, sorted."""

    def put(self, path: str, blob: Blob) -> None: ...

    def unfetched(self, paths: Iterable[str]) -> list[str]:
        """Those of the files that a remote folder has yet to fetch."""
        return []

    def prefetch(self, paths: Iterable[str]) -> None:
        """Says that these files are about to be read, so that a remote folder can fetch them together."""
        return None


class StoreFolder(Folder):
    """A table's folder in the catalog. A branch or a clone finds the data files that it shares in `bases`."""

    def __init__(self, store: StagedStore, folder: str, bases: Sequence[str] = ()) -> None:
        self._store = store
        self._folder = folder
        self._bases = bases

    def get(self, path: str) -> Blob | None:
        folders = [self._folder] if path.startswith(LOG) else [self._folder, *self._bases]
        return next(filter(None, (self._store.peek(f"{folder}/{path}") for folder in folders)), None)

    def log_names(self) -> list[str]:
        prefix = f"{self._folder}/{LOG}"
        return [key[len(prefix) :] for key in self._store.keys(prefix)]

    def put(self, path: str, blob: Blob) -> None:
        self._store.put(f"{self._folder}/{path}", blob)


class UserFolder(Folder):
    """A table's folder among the user's files. New files wait in the outbox until the run succeeds."""

    def __init__(self, tree: FileTree, outbox: Outbox, root: str) -> None:
        self._tree = tree
        self._outbox = outbox
        self._root = PurePosixPath(root)

    def get(self, path: str) -> Blob | None:
        full_path = str(self._root / path)
        return self._outbox.created.get(full_path) or (
            self._tree.open(full_path) if self._tree.entry(full_path) else None
        )

    def log_names(self) -> list[str]:
        log = str(self._root / LOG)
        present = (
            [entry.path for entry in self._tree.walk(log, 2) if not entry.is_folder] if self._tree.entry(log) else []
        )
        return sorted(path[len(log) + 1 :] for path in [*present, *self._outbox.created] if path.startswith(f"{log}/"))

    def put(self, path: str, blob: Blob) -> None:
        self._outbox.created[str(self._root / path)] = blob


def find_table(tree: FileTree, path: str) -> str | None:
    """The folder at `path`, or its only subfolder, if that is a Delta table. A zip often wraps one."""
    entry = tree.entry(path)
    if entry is None or not entry.is_folder:
        return None
    if tree.entry(str(PurePosixPath(path, LOG))):
        return path
    inside = tree.walk(path, 1)
    return find_table(tree, inside[0].path) if len(inside) == 1 and inside[0].is_folder else None
