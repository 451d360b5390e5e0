"""Rows into a table's Parquet files."""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import groupby
from uuid import uuid4

from arro3.core import RecordBatch

from lite.delta.actions import Add
from lite.delta.log import DeltaLog
from lite.delta.schema import stored_as
from lite.dtypes import Schema
from lite.engine.arrow import arrow_schema
from lite.formats.common import Written
from lite.formats.parquet.writer import write_batches

_FILE_ROWS = 1_000_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def write_data(log: DeltaLog, schema: Schema, batches: Iterable[RecordBatch]) -> list[Add]:
    stored = arrow_schema({name: stored_as(dtype) for name, dtype in schema.items()})
    files = []
    for _, numbered in groupby(_with_file_number(batches), key=lambda pair: pair[0]):
        converted = (
            RecordBatch(
                [array.cast(kind) for array, kind in zip(batch.columns, stored.types, strict=True)], schema=stored
            )
            for _, batch in numbered
        )
        spool, written = log.engine.runtime.spool(), Written()
        write_batches(written.counting(converted), spool.file)
        blob, path = spool.finish(), f"part-{uuid4().hex}.zstd.parquet"
        log.put(path, blob)
        stats = json.dumps({"numRecords": written.rows})
        files.append(Add(path, {}, blob.size, modification_time=now_ms(), data_change=True, stats=stats))
    return files


def _with_file_number(batches: Iterable[RecordBatch]) -> Iterator[tuple[int, RecordBatch]]:
    rows = 0
    for batch in batches:
        if batch.num_rows:
            yield rows // _FILE_ROWS, batch
            rows += batch.num_rows
