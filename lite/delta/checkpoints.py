"""Checkpoints: a snapshot stored as Parquet, so that opening a table does not replay its whole log."""

import io
from collections.abc import Iterator
from typing import Any

import msgspec
from arro3.core import DataType as ArrowType, Field, RecordBatch, struct_field
from arro3.io import write_ndjson

from lite.delta.actions import Action, decode_actions
from lite.delta.retention import retention_hours
from lite.delta.snapshot import Snapshot
from lite.dtypes import Boolean, DataType, Int32, Int64, List, Map, String, Struct
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.codecs.parquet.writer import write_batches
from lite.formats.common import File, decoding
from lite.formats.values import source_of_columns
from lite.runtime.contracts import Blob, Runtime


def _struct(**fields: DataType) -> Struct:
    return Struct(tuple(fields.items()))


_STRING_MAP = Map(String, String)
_DELETION_VECTOR = _struct(
    storageType=String, pathOrInlineDv=String, offset=Int32, sizeInBytes=Int32, cardinality=Int64
)
_FILE: dict[str, DataType] = {
    "path": String,
    "partitionValues": _STRING_MAP,
    "size": Int64,
    "dataChange": Boolean,
    "deletionVector": _DELETION_VECTOR,
}
_SCHEMA = {
    "protocol": _struct(
        minReaderVersion=Int32, minWriterVersion=Int32, readerFeatures=List(String), writerFeatures=List(String)
    ),
    "metaData": _struct(
        id=String,
        name=String,
        description=String,
        format=_struct(provider=String, options=_STRING_MAP),
        schemaString=String,
        partitionColumns=List(String),
        configuration=_STRING_MAP,
        createdTime=Int64,
    ),
    "txn": _struct(appId=String, version=Int64, lastUpdated=Int64),
    "add": _struct(**_FILE, modificationTime=Int64, stats=String, tags=_STRING_MAP),
    "remove": _struct(**_FILE, deletionTimestamp=Int64, extendedFileMetadata=Boolean),
}


def can_checkpoint(snapshot: Snapshot) -> bool:
    """Whether we can write a checkpoint without losing statistics.

    We write statistics only as JSON. A file that has none in JSON may have them as a struct, which we would drop.
    """
    as_json = snapshot.configuration.get("delta.checkpoint.writeStatsAsJson", "true").lower() == "true"
    as_struct = snapshot.is_on("delta.checkpoint.writeStatsAsStruct")
    return as_json and not as_struct and all(file.stats for file in snapshot.files.values())


def write_checkpoint(runtime: Runtime, snapshot: Snapshot, now_ms: int) -> tuple[Blob, int]:
    """Write a classic single-file checkpoint. Returns it and its number of actions."""
    # Other writers' VACUUM keeps a removed file only while its tombstone is in the log.
    expired = now_ms - retention_hours(snapshot) * 3_600_000
    recent = (each for each in snapshot.tombstones.values() if (each.deletion_timestamp or 0) > expired)
    rows = msgspec.to_builtins(
        [
            Action(protocol=snapshot.protocol),
            Action(metadata=snapshot.metadata),
            *(Action(txn=each) for each in snapshot.transactions.values()),
            *(Action(add=each) for each in snapshot.files.values()),
            *(Action(remove=each) for each in recent),
        ]
    )
    source = source_of_columns(
        "A checkpoint", {name: [row.get(name) for row in rows] for name in _SCHEMA}, schema=_SCHEMA
    )
    spool = runtime.spool()
    write_batches(source.scan(list(_SCHEMA)), spool.file)
    return spool.finish(), len(rows)


def read_checkpoint(file: File) -> Iterator[Action]:
    parquet = ParquetSource(file)
    kinds = [kind for kind in [*_SCHEMA, "sidecar"] if kind in parquet.schema]
    with decoding(file.name, "a checkpoint"):
        for batch in parquet.scan(kinds):
            # Converted to JSON, the rows look like a commit's lines, so they are decoded without per-row Python.
            known = {kind: _without_parsed_fields(batch.column(kind), parquet.schema[kind]) for kind in kinds}
            write_ndjson(RecordBatch.from_pydict(known), lines := io.BytesIO(), explicit_nulls=True)
            yield from decode_actions(lines.getvalue())


def _without_parsed_fields(array: Any, dtype: DataType) -> Any:
    """Drop the `*_parsed` fields that other writers add, which we do not read."""
    assert isinstance(dtype, Struct)
    wanted = {name: index for index, (name, _) in enumerate(dtype.fields) if not name.endswith("_parsed")}
    if len(wanted) == len(dtype.fields):
        return array
    # A cast matches fields by name, and keeps the nulls. A required field does not show where its struct is null.
    return array.cast(
        ArrowType.struct([Field(name, struct_field(array, index).type) for name, index in wanted.items()])
    )
