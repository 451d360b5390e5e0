"""The lines of a commit, under the protocol's own names."""

from typing import Any

from msgspec import Struct, field


class _Record(Struct, frozen=True, rename="camel", omit_defaults=True, kw_only=True):
    pass


class Protocol(_Record, frozen=True):
    min_reader_version: int
    min_writer_version: int
    reader_features: list[str] | None = None
    writer_features: list[str] | None = None


class Metadata(_Record, frozen=True):
    id: str
    format: dict[str, Any]
    schema_string: str
    partition_columns: list[str]
    configuration: dict[str, str]
    name: str | None = None
    description: str | None = None
    created_time: int | None = None


class Add(_Record, frozen=True):
    path: str
    partition_values: dict[str, str | None]
    size: int
    modification_time: int
    data_change: bool
    stats: str | None = None


class Remove(_Record, frozen=True):
    path: str
    data_change: bool
    deletion_timestamp: int | None = None
    extended_file_metadata: bool | None = None
    partition_values: dict[str, str | None] | None = None
    size: int | None = None


class Action(_Record, frozen=True):
    commit_info: dict[str, Any] | None = None
    protocol: Protocol | None = None
    metadata: Metadata | None = field(default=None, name="metaData")
    add: Add | None = None
    remove: Remove | None = None
