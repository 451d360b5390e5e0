"""The actions that make up a commit, named as in the Delta specification."""

from typing import Any

from msgspec import Struct, field, json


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
    configuration: dict[str, str | None] | None = None
    name: str | None = None
    description: str | None = None
    created_time: int | None = None


class DeletionVector(_Record, frozen=True):
    storage_type: str
    path_or_inline_dv: str
    size_in_bytes: int
    cardinality: int
    offset: int | None = None


class Add(_Record, frozen=True):
    path: str
    partition_values: dict[str, str | None]
    size: int
    modification_time: int
    data_change: bool
    stats: str | None = None
    deletion_vector: DeletionVector | None = None
    tags: dict[str, str | None] | None = None


class Remove(_Record, frozen=True):
    path: str
    data_change: bool
    deletion_timestamp: int | None = None
    extended_file_metadata: bool | None = None
    partition_values: dict[str, str | None] | None = None
    size: int | None = None
    deletion_vector: DeletionVector | None = None


class Cdc(_Record, frozen=True):
    path: str
    partition_values: dict[str, str | None]
    size: int
    data_change: bool


class Txn(_Record, frozen=True):
    app_id: str
    version: int
    last_updated: int | None = None


class Sidecar(_Record, frozen=True):
    path: str


class Action(_Record, frozen=True):
    commit_info: dict[str, Any] | None = None
    protocol: Protocol | None = None
    metadata: Metadata | None = field(default=None, name="metaData")
    add: Add | None = None
    remove: Remove | None = None
    cdc: Cdc | None = None
    txn: Txn | None = None
    sidecar: Sidecar | None = None


decode_actions = json.Decoder(Action).decode_lines


def file_id(file: Add | Remove) -> tuple[str, str]:
    """The key of a logical file: the specification identifies one by its path and its deletion vector together."""
    vector = file.deletion_vector
    return file.path, f"{vector.storage_type}{vector.path_or_inline_dv}@{vector.offset}" if vector else ""
