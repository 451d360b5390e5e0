"""Builds one Delta commit: writes its data files, collects its actions, and appends it to the log."""

import datetime
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

import msgspec

from lite import dtypes
from lite.delta.actions import Action, Add, Cdc, Metadata, Protocol, Remove, file_id
from lite.delta.data_files import check_partitioning, write_files
from lite.delta.features import check_writable, upgrade_protocol_for
from lite.delta.log import DeltaLog
from lite.delta.not_null import enforce_not_null
from lite.delta.schema import needs_timestamp_ntz, schema_string
from lite.delta.snapshot import TRACKS_CHANGES, Snapshot, is_on
from lite.dtypes import Schema
from lite.errors import CatalogError
from lite.notices import Choice
from lite.plan.relations import Plan

CHANGE_TYPE, COMMIT_VERSION, COMMIT_TIMESTAMP = "_change_type", "_commit_version", "_commit_timestamp"
_ENGINE = "Lite Flows"


class Transaction:
    """A commit in preparation. `counts` becomes its operationMetrics, which the table's history shows."""

    def __init__(self, log: DeltaLog, before: Snapshot | None, operation: str, **parameters: Any) -> None:
        if before:
            check_writable(log.name, before)
        self.log, self.before = log, before
        self.configuration = before.configuration if before else {}
        self.schema: Schema = before.schema if before else {}
        self.partition_by: Sequence[str] = before.partition_by if before else []
        self.upgrade_protocol = False
        self.counts: Counter[str] = Counter()
        self._schema_string = before.schema_string if before else ""
        self._operation, self._parameters = operation, parameters
        self._actions: list[Action] = []
        # Commit times must increase, even if the clock has been set back.
        micros = max(time.time_ns() // 1000, (log.time_of(before.version) + 1) * 1000 if before else 0)
        self._time_ms = micros // 1000
        self.instant = datetime.datetime.fromtimestamp(0, datetime.UTC) + datetime.timedelta(microseconds=micros)

    @property
    def tracks_changes(self) -> bool:
        return is_on(self.configuration, TRACKS_CHANGES)

    def define(self, schema: Schema, partition_by: Sequence[str], schema_json: str | None = None) -> None:
        check_partitioning(schema, partition_by)
        if schema_json or list(schema.items()) != list(self.schema.items()):
            self._schema_string = schema_json or schema_string(schema, self.before.fields if self.before else {})
        self.schema, self.partition_by = schema, partition_by

    def add_rows(self, plan: Plan, data_change: bool = True) -> int:
        """Write the rows to new data files, and return their number. `plan` must have the table's columns and types."""
        plan = enforce_not_null(self.log, plan, self._schema_string)
        files = write_files(self.log, plan, self.schema, self.partition_by, "part")
        self.add(Add(f.path, f.partition_values, f.size, self._time_ms, data_change, f.stats) for f in files)
        return sum(file.rows for file in files)

    def add(self, files: Iterable[Add]) -> None:
        self._actions += (Action(add=file) for file in files)

    def add_changes(self, plan: Plan) -> None:
        """Write change data files. `plan` must have the table's columns, followed by the change type."""
        schema = {**self.schema, CHANGE_TYPE: dtypes.String}
        for file in write_files(self.log, plan, schema, self.partition_by, "_change_data/cdc"):
            self._actions.append(Action(cdc=Cdc(file.path, file.partition_values, file.size, False)))

    @property
    def has_changes(self) -> bool:
        return any(action.cdc for action in self._actions)

    def remove(self, files: Iterable[Add], data_change: bool = True) -> None:
        for file in files:
            if data_change and self.before and self.before.is_on("delta.appendOnly"):
                raise CatalogError(f'Table "{self.log.name}" is append-only, so its rows cannot be changed or removed.')
            removal = Remove(
                file.path, data_change, self._time_ms, True, file.partition_values, file.size, file.deletion_vector
            )
            self._actions.append(Action(remove=removal))

    @property
    def has_new_files(self) -> bool:
        return any(action.add for action in self._actions)

    @property
    def kept_files(self) -> list[Add]:
        """The files of the version before that this commit does not remove, in order."""
        removed = {file_id(action.remove) for action in self._actions if action.remove}
        return [file for key, file in self.before.files.items() if key not in removed] if self.before else []

    def rearrange(self, files: Sequence[Add], rows: Plan) -> None:
        """Replace the last of the kept files by new ones with the same rows, which come before this commit's own."""
        own = len(self._actions)
        self.add_rows(rows, data_change=False)
        self.remove(files, data_change=False)
        self._actions = [*self._actions[own:], *self._actions[:own]]

    def commit(self, even_if_empty: bool = False) -> Snapshot:
        """Commit, and return the new snapshot. A transaction that changed nothing creates no version."""
        actions = [*self._protocol_and_metadata(), *self._actions]
        if self.before and not actions and not even_if_empty:
            return self.before
        info = {
            "timestamp": self._time_ms,
            "operation": self._operation,
            "operationParameters": {key: _as_text(value) for key, value in self._parameters.items()},
            "operationMetrics": {key: str(count) for key, count in self.counts.items()},
            "engineInfo": _ENGINE,
        }
        return self.log.commit(self.before, [Action(commit_info=info), *actions], self._time_ms)

    def _protocol(self) -> Protocol:
        """The protocol for this commit.

        It is upgraded only for a feature that this commit starts to use, because an upgrade can lock other programs out
        permanently.
        """
        before = self.before
        if before is None:
            return upgrade_protocol_for(Protocol(1, 2), self.tracks_changes, needs_timestamp_ntz(self.schema))
        starts_tracking = self.tracks_changes and not before.is_on(TRACKS_CHANGES)
        gains_ntz = needs_timestamp_ntz(self.schema) and not needs_timestamp_ntz(before.schema)
        protocol = upgrade_protocol_for(before.protocol, starts_tracking, gains_ntz)
        needs_consent = (
            protocol != upgrade_protocol_for(before.protocol, starts_tracking, False) and not self.upgrade_protocol
        )
        if needs_consent and self._has_other_writers():
            column = next(name for name, dtype in self.schema.items() if needs_timestamp_ntz({name: dtype}))
            raise CatalogError(
                f'Column "{column}" has no time zone, so table "{self.log.name}" would need the Delta feature '
                "timestampNtz. Other programs write this table, and may not open it after that. "
                "Give the column a time zone, or allow the upgrade with upgrade_protocol.",
                choices=[Choice("Upgrade the table's protocol", ("upgrade_protocol",), True)],
            )
        return protocol

    def _has_other_writers(self) -> bool:
        """We never clean up a log, so one that does not start at version 0 has had another writer."""
        if (log := self.log).oldest > 0:
            return True
        log.prefetch_commits(log.versions)
        return any(log.info(version).get("engineInfo") != _ENGINE for version in log.versions)

    def _protocol_and_metadata(self) -> list[Action]:
        before = self.before
        if self.tracks_changes and (reserved := {CHANGE_TYPE, COMMIT_VERSION, COMMIT_TIMESTAMP} & set(self.schema)):
            raise CatalogError(
                f'A table that tracks changes cannot have a column "{min(reserved)}". Drop or rename it.'
            )
        protocol = self._protocol()
        fresh = Metadata(str(uuid4()), {"provider": "parquet", "options": {}}, "", [], created_time=self._time_ms)
        metadata = msgspec.structs.replace(
            before.metadata if before else fresh,
            schema_string=self._schema_string,
            partition_columns=list(self.partition_by),
            configuration=self.configuration,
        )
        previous = before and (before.metadata.schema_string, before.partition_by, before.configuration)
        return [
            *([] if before and before.protocol == protocol else [Action(protocol=protocol)]),
            *(
                []
                if previous == (self._schema_string, list(self.partition_by), self.configuration)
                else [Action(metadata=metadata)]
            ),
        ]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
