"""Where a table's files are: in the catalog's store, or in a folder of the user's."""

import re
from collections.abc import Sequence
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


def is_ours(path: str) -> bool:
    """Whether `new_path` named the data file. Other writers number their parts, and put dashes in their UUIDs."""
    return bool(re.fullmatch(r"[a-z_/]+-[0-9a-f]{32}\.zstd\.parquet", path))


class Folder(Protocol):
    def get(self, path: str) -> Blob | None: ...

    def log_names(self) -> list[str]:
        """Sorted, and relative to the log's folder."""

    def put(self, path: str, blob: Blob) -> None: ...


class StoreFolder:
    """A branch or a clone finds the data files that it shares in `bases`."""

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


class UserFolder:
    def __init__(self, tree: FileTree, outbox: Outbox, root: str) -> None:
        self._tree = tree
        self._outbox = outbox
        self._root = PurePosixPath(root)

    def get(self, path: str) -> Blob | None:
        place = str(self._root / path)
        return self._outbox.created.get(place) or (self._tree.open(place) if self._tree.entry(place) else None)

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
