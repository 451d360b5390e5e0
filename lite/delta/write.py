"""Overwriting a table, and appending to it."""

import json
from typing import Literal, NamedTuple, TypeAlias
from uuid import uuid4

import msgspec

from lite import dtypes
from lite.delta.actions import Action, Add, Metadata, Protocol, Remove
from lite.delta.data_files import now_ms, write_data
from lite.delta.log import DeltaLog
from lite.delta.schema import needs_timestamp_ntz, schema_string
from lite.delta.snapshot import Snapshot
from lite.dtypes import Schema
from lite.notices import Notice
from lite.plan.expressions import Alias, Cast, Col, Lit
from lite.plan.relations import Plan, Select

WriteMode: TypeAlias = Literal["overwrite", "append"]


class Outcome(NamedTuple):
    version: int
    rows: int
    notices: list[Notice]


def write(log: DeltaLog, plan: Plan, mode: WriteMode) -> Outcome:
    before = log.latest()
    schema = log.engine.schema(plan)
    notices = []
    if before and mode == "append":
        given, schema = schema, _widened(before.schema, schema)
        plan = Select((plan,), tuple(_fitted(name, given, schema) for name in schema))
        notices = _column_notices(before.schema, given)
    described = schema_string(schema)
    added = write_data(log, schema, log.engine.batches(plan))
    rows = sum(json.loads(file.stats or "")["numRecords"] for file in added)
    if before and mode == "append" and not added and schema == before.schema:
        return Outcome(before.version, 0, [])

    info = {
        "timestamp": now_ms(),
        "operation": "WRITE",
        "operationParameters": {"mode": mode.capitalize()},
        "operationMetrics": {"numOutputRows": str(rows), "numFiles": str(len(added))},
        "engineInfo": "Lite Flows",
    }
    actions = [Action(commit_info=info), *_definition(before, schema, described)]
    if before and mode == "overwrite":
        actions += [Action(remove=_removal(file)) for file in before.files.values()]
    version = before.version + 1 if before else 0
    log.commit(version, actions + [Action(add=file) for file in added])
    return Outcome(version, rows, notices)


def _widened(table: Schema, given: Schema) -> Schema:
    """The table's types win, and new columns go at the end."""
    return {**table, **{name: dtype for name, dtype in given.items() if table.get(name, dtypes.Null) == dtypes.Null}}


def _fitted(name: str, given: Schema, schema: Schema) -> Alias:
    return Alias(Cast(Col(name) if name in given else Lit(None), schema[name], "unasked"), name)


def _column_notices(table: Schema, given: Schema) -> list[Notice]:
    notices = []
    if new := [f'"{name}"' for name in given if name not in table]:
        notices.append(Notice(f"Added to the table, and empty in its older rows: {', '.join(new)}.", "warning"))
    if absent := [f'"{name}"' for name in table if name not in given]:
        notices.append(Notice(f"Not in the input, and empty in the new rows: {', '.join(absent)}.", "warning"))
    return notices


def _definition(before: Snapshot | None, schema: Schema, described: str) -> list[Action]:
    protocol = before.protocol if before else Protocol(1, 2)
    if needs_timestamp_ntz(schema):
        protocol = Protocol(3, 7, ["timestampNtz"], ["appendOnly", "invariants", "timestampNtz"])
    fresh = Metadata(str(uuid4()), {"provider": "parquet", "options": {}}, described, [], {}, created_time=now_ms())
    metadata = msgspec.structs.replace(before.metadata, schema_string=described) if before else fresh
    return [
        *([] if before and before.protocol == protocol else [Action(protocol=protocol)]),
        *([] if before and before.metadata == metadata else [Action(metadata=metadata)]),
    ]


def _removal(file: Add) -> Remove:
    return Remove(file.path, True, now_ms(), True, file.partition_values, file.size)
