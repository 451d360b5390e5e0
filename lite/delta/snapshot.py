"""A table at one version: a fold over its commits."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lite.delta.actions import Action, Add, Metadata, Protocol
from lite.delta.schema import parse_schema
from lite.dtypes import DataType
from lite.errors import CatalogError


@dataclass(frozen=True)
class Snapshot:
    version: int
    protocol: Protocol
    metadata: Metadata
    files: dict[str, Add]

    @cached_property
    def schema(self) -> dict[str, DataType]:
        return parse_schema(self.metadata.schema_string)

    @cached_property
    def height(self) -> int:
        return sum(json.loads(file.stats or "{}").get("numRecords", 0) for file in self.files.values())


def replay(version: int, actions: Iterable[Action]) -> Snapshot:
    protocol, metadata = None, None
    files: dict[str, Add] = {}
    for action in actions:
        protocol, metadata = action.protocol or protocol, action.metadata or metadata
        if action.add:
            files[action.add.path] = action.add
        elif action.remove:
            files.pop(action.remove.path, None)
    if protocol is None or metadata is None:
        raise CatalogError("The table's log does not say what its columns are.")
    return Snapshot(version, protocol, metadata, files)
