"""A snapshot: the state of a table at one version, built by replaying its actions."""

import decimal
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lite.delta.actions import Action, Add, Cdc, Metadata, Protocol, Remove, Txn, file_id
from lite.delta.schema import parse_schema, stored_as
from lite.dtypes import DataType, Decimal
from lite.errors import CatalogError

TRACKS_CHANGES = "delta.enableChangeDataFeed"


def is_on(configuration: Mapping[str, str | None] | None, setting: str) -> bool:
    return ((configuration or {}).get(setting) or "").lower() == "true"


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int
    protocol: Protocol
    metadata: Metadata
    files: dict[tuple[str, str], Add]
    tombstones: dict[tuple[str, str], Remove]
    transactions: dict[str, Txn]
    # Overrides the log's schema string if another writer's values need wider types (see widening_on_read.py).
    corrected: str | None = None

    @property
    def schema_string(self) -> str:
        return self.corrected or self.metadata.schema_string

    @cached_property
    def schema(self) -> dict[str, DataType]:
        return parse_schema(self.schema_string)

    @cached_property
    def fields(self) -> dict[str, dict[str, Any]]:
        return {field["name"]: field for field in json.loads(self.schema_string)["fields"]}

    @property
    def configuration(self) -> dict[str, str]:
        return {key: value for key, value in (self.metadata.configuration or {}).items() if value is not None}

    def is_on(self, setting: str) -> bool:
        return is_on(self.configuration, setting)

    @cached_property
    def column_mapping(self) -> str:
        return (
            self.configuration.get("delta.columnMapping.mode", "none").lower()
            if self.protocol.min_reader_version > 1
            else "none"
        )

    @cached_property
    def physical(self) -> dict[str, tuple[str, DataType]]:
        """Each column's physical name and type, as used in the data files."""
        stored = parse_schema(self.schema_string, physical=self.column_mapping != "none")
        return dict(zip(self.schema, stored.items(), strict=True))

    @cached_property
    def partition_by(self) -> list[str]:
        by_lower_name = {name.lower(): name for name in self.schema}
        return [by_lower_name[name.lower()] for name in self.metadata.partition_columns]

    def partition_value(self, file: Add | Cdc, column: str) -> str | None:
        """A file's partition value, as text that Arrow and DuckDB can parse.

        Column names are case-insensitive in Delta.
        """
        (name, dtype), values = self.physical[column], file.partition_values
        key = name if name in values else next((key for key in values if key.lower() == name.lower()), name)
        text = values.get(key) or None
        # Java writes some decimals with an exponent, such as 0E-18.
        if text and isinstance(stored_as(dtype), Decimal) and re.fullmatch(r"[-+]?\d+\.?\d*[Ee][-+]?\d{1,2}", text):
            return f"{decimal.Decimal(text):f}"
        return text


def replay(version: int, actions: Iterable[Action], base: Snapshot | None = None) -> Snapshot:
    """Log replay: apply the actions to `base`, or to an empty table."""
    protocol, metadata = (base.protocol, base.metadata) if base else (None, None)
    files, tombstones, transactions = (
        (dict(base.files), dict(base.tombstones), dict(base.transactions)) if base else ({}, {}, {})
    )
    for action in actions:
        protocol, metadata = action.protocol or protocol, action.metadata or metadata
        if action.add:
            files[file_id(action.add)] = action.add
            tombstones.pop(file_id(action.add), None)
        elif action.remove:
            files.pop(file_id(action.remove), None)
            tombstones[file_id(action.remove)] = action.remove
        elif action.txn:
            transactions[action.txn.app_id] = action.txn
    if protocol is None or metadata is None:
        raise CatalogError("The table's log does not say what its columns are.")
    return Snapshot(version, protocol, metadata, files, tombstones, transactions)
