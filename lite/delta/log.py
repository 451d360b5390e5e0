"""The transaction log: a table's commits and checkpoints, and the snapshots that they add up to."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any
from urllib.parse import unquote

import msgspec

from lite.delta.actions import Action, Add, decode_actions
from lite.delta.checkpoints import can_checkpoint, read_checkpoint, write_checkpoint
from lite.delta.features import check_readable
from lite.delta.folders import LOG, Folder
from lite.delta.snapshot import Snapshot, replay
from lite.delta.widening_on_read import widen_to_fit_files
from lite.engine.core import Engine
from lite.errors import CatalogError, UnsupportedError
from lite.formats.common import File
from lite.runtime.contracts import read_bytes

_CHECKPOINT = re.compile(r"(\d{20})\.checkpoint(?:\.\d{10}\.(\d{10})\.parquet|(?:\.[0-9a-f-]{36})?\.(?:parquet|json))")
_CHECKPOINT_INTERVAL = 10


def local_path(uri: str) -> str:
    path = unquote(uri)
    if re.match(r"/|[A-Za-z][\w+.-]*:/", path) or ".." in re.split(r"[/\\]", path):
        raise UnsupportedError(f"The table refers to {path}, which is outside its folder.")
    return path


def _sidecar_path(uri: str) -> str:
    return f"{LOG}_sidecars/{uri.rpartition('/')[2]}"


def _action_time(action: Action) -> int:
    return action.add.modification_time if action.add else (action.remove and action.remove.deletion_timestamp) or 0


class DeltaLog:
    def __init__(self, engine: Engine, folder: Folder, name: str) -> None:
        self.engine = engine
        self.folder = folder
        self.name = name

    @cached_property
    def names(self) -> list[str]:
        return self.folder.log_names()

    @cached_property
    def versions(self) -> list[int]:
        """The versions whose commit file is still in the log."""
        return [int(name[:20]) for name in self.names if name[20:] == ".json" and name[:20].isdigit()]

    @property
    def names_to_copy(self) -> list[str]:
        """The log files to copy to a branch, a clone or an export.

        Log compaction files are left out. They only repeat commits, and in a copy they would hide the copy's own
        commits.
        """
        return [name for name in self.names if not name.endswith((".crc", ".compacted.json"))]

    @property
    def oldest(self) -> int:
        """The first version that can be read. It is 0 unless another writer has cleaned up the log."""
        return 0 if self.versions[:1] == [0] else min((start for start, _ in self._checkpoints(10**19)), default=0)

    def file(self, uri: str) -> File:
        blob = self.folder.get(local_path(uri))
        if blob is None:
            raise CatalogError(
                f'Table "{self.name}" is missing its file {uri}. A vacuum or a drop may have removed it.'
            )
        return File(f'The file {uri} of table "{self.name}"', blob)

    def prefetch(self, uris: Iterable[str]) -> None:
        self.folder.prefetch(map(local_path, uris))

    def prefetch_commits(self, versions: Iterable[int]) -> None:
        self.prefetch(self._commits(versions))

    def _commits(self, versions: Iterable[int]) -> Iterator[str]:
        """The paths of those that are still in the log."""
        yield from (f"{LOG}{version:020}.json" for version in sorted(set(self.versions).intersection(versions)))

    def check_present(self, files: Iterable[Add]) -> None:
        """Raise an error if a vacuum has removed one of the files."""
        for file in files:
            self.file(file.path)

    def latest(self) -> Snapshot | None:
        checkpointed = next(self._checkpoints(10**19), (-1, []))[0]
        last = max([*self.versions[-1:], checkpointed])
        return self.at(last) if last >= 0 else None

    def at(self, version: int) -> Snapshot:
        """The snapshot at a version: the newest checkpoint up to it, plus the commits that follow."""
        start, parts = next(self._checkpoints(version), (-1, []))
        if version < 0 or not set(range(start + 1, version + 1)) <= set(self.versions):
            span = f"{self.versions[0]} to {self.versions[-1]}" if self.versions else "none"
            raise CatalogError(
                f'Table "{self.name}" has no version {version} that can be read. Its log has the versions {span}.'
            )

        def load_snapshot() -> Snapshot:
            commits = (action for each in range(start + 1, version + 1) for action in self.actions(each))
            logged = replay(version, [*(action for part in parts for action in self._checkpoint(part)), *commits])
            check_readable(self.name, logged)
            return widen_to_fit_files(self, logged, logged.files.values())

        # The version's own commit has its time, even if a checkpoint covers it.
        self.prefetch(chain((LOG + part for part in parts), self._commits(range(min(start + 1, version), version + 1))))
        last = parts[0] if start == version else f"{version:020}.json"
        return self.engine.remember(("snapshot", self.file(LOG + last).blob.identity), load_snapshot)

    def _checkpoints(self, newest: int) -> Iterator[tuple[int, list[str]]]:
        """The complete checkpoints, newest first. We list the folder, because _last_checkpoint may be stale."""
        parts: dict[tuple[str, str], list[str]] = {}
        for name in reversed(self.names[: bisect_right(self.names, f"{newest:020}~")]):
            if match := _CHECKPOINT.fullmatch(name):
                group = parts.setdefault((match[1], match[2] or name), [])
                group.insert(0, name)
                if len(group) == int(match[2] or 1):
                    yield int(match[1]), group

    def _checkpoint(self, name: str) -> Iterator[Action]:
        actions = self._decode(name) if name.endswith(".json") else list(read_checkpoint(self.file(LOG + name)))
        self.prefetch(_sidecar_path(action.sidecar.path) for action in actions if action.sidecar)
        for action in actions:
            if action.sidecar:
                yield from read_checkpoint(self.file(_sidecar_path(action.sidecar.path)))
            else:
                yield action

    def _decode(self, name: str) -> list[Action]:
        try:
            return decode_actions(read_bytes(self.file(LOG + name).blob))
        except ValueError as error:
            raise CatalogError(f'The log of table "{self.name}" is damaged in {name}: {error}.') from None

    def actions(self, version: int) -> list[Action]:
        return self._decode(f"{version:020}.json")

    def info(self, version: int) -> dict[str, Any]:
        actions = self.actions(version) if version in self.versions else []
        return next((action.commit_info for action in actions if action.commit_info), {})

    def time_of(self, version: int) -> int:
        """A commit's time in milliseconds.

        It comes from commitInfo, because copying a table changes its files' times.
        """
        return self.stated_time(version) or self._inferred_times.get(version, 0)

    def stated_time(self, version: int) -> int | None:
        info = self.info(version)
        return int(info.get("inCommitTimestamp") or info.get("timestamp") or 0) or None

    @cached_property
    def _inferred_times(self) -> dict[int, int]:
        """The times of commits that have no timestamp, taken from their add and remove actions.

        A commit with no time at all is dated as late as possible, so that a vacuum errs towards keeping files.
        """
        self.prefetch_commits(self.versions)
        times, earlier = {}, 0
        for version in self.versions:
            if timestamp := self.stated_time(version) or max(map(_action_time, self.actions(version)), default=0):
                times[version] = earlier = max(timestamp, earlier)
        later = max(time.time_ns() // 1_000_000, earlier)
        for version in reversed(self.versions):
            later = times.setdefault(version, later)
        return times

    def last_version_by(self, time_ms: int) -> int | None:
        position = bisect_right(self.versions, time_ms, key=self.time_of)
        return self.versions[position - 1] if position else None

    def commit(self, before: Snapshot | None, actions: Sequence[Action], time_ms: int) -> Snapshot:
        """Write the next version's commit file, and a checkpoint if one is due."""
        runtime, version = self.engine.runtime, before.version + 1 if before else 0
        snapshot = replay(version, actions, before)
        self.folder.put(f"{LOG}{version:020}.json", runtime.blob_of(msgspec.json.Encoder().encode_lines(actions)))
        if version and version % _CHECKPOINT_INTERVAL == 0 and can_checkpoint(snapshot):
            checkpoint, size = write_checkpoint(runtime, snapshot, time_ms)
            self.folder.put(f"{LOG}{version:020}.checkpoint.parquet", checkpoint)
            self.folder.put(
                f"{LOG}_last_checkpoint", runtime.blob_of(msgspec.json.encode({"version": version, "size": size}))
            )
        for cached in ("names", "versions", "_inferred_times"):
            vars(self).pop(cached, None)
        return snapshot
