"""A table's folder in a store, and the commits in it."""

import re
from collections.abc import Sequence

import msgspec

from lite.delta.actions import Action
from lite.delta.snapshot import Snapshot, replay
from lite.engine.core import Engine
from lite.errors import CatalogError
from lite.formats.common import File
from lite.runtime.contracts import Blob, read_bytes
from lite.runtime.staging import StagedStore

_COMMIT = re.compile(r"_delta_log/(\d{20})\.json$")
_DECODER = msgspec.json.Decoder(Action)


class DeltaLog:
    def __init__(self, engine: Engine, store: StagedStore, folder: str, name: str) -> None:
        self.engine = engine
        self.name = name
        self._store = store
        self._folder = folder

    def file(self, path: str) -> File:
        blob = self._store.get(f"{self._folder}/{path}")
        if blob is None:
            raise CatalogError(f'Table "{self.name}" lacks its file {path}.')
        return File(f'A file of table "{self.name}" ({path})', blob)

    def put(self, path: str, blob: Blob) -> None:
        self._store.put(f"{self._folder}/{path}", blob)

    def latest(self) -> Snapshot | None:
        keys = self._store.keys(f"{self._folder}/_delta_log/")
        last = max((int(found[1]) for found in map(_COMMIT.search, keys) if found), default=None)
        if last is None:
            return None
        identity = self.file(_commit_path(last)).blob.identity
        actions = (action for version in range(last + 1) for action in self._actions(version))
        return self.engine.remember(("snapshot", identity), lambda: replay(last, actions))

    def _actions(self, version: int) -> list[Action]:
        try:
            return _DECODER.decode_lines(read_bytes(self.file(_commit_path(version)).blob))
        except msgspec.DecodeError as error:
            raise CatalogError(f'Version {version} of table "{self.name}" is damaged: {error}.') from None

    def commit(self, version: int, actions: Sequence[Action]) -> None:
        self.put(_commit_path(version), self.engine.runtime.blob_of(msgspec.json.Encoder().encode_lines(actions)))


def _commit_path(version: int) -> str:
    return f"_delta_log/{version:020}.json"
