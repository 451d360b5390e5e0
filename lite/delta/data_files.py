"""Writes rows to a table's Parquet data files.

File names are generated, and hold no partition values, because readers disagree on how paths are escaped.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple

from arro3.core import DataType as ArrowType, RecordBatch

from lite import dtypes
from lite.delta.folders import new_path
from lite.delta.log import DeltaLog
from lite.delta.schema import stored_as
from lite.delta.schema_evolution import check_columns
from lite.delta.statistics import statistics_of
from lite.dtypes import DataType, Datetime, Schema
from lite.engine.arrow import arrow_schema
from lite.errors import CatalogError, LimitError
from lite.formats.codecs.parquet.footer import Footer
from lite.formats.codecs.parquet.writer import write_batches
from lite.plan.expressions import Col, SortKey
from lite.plan.relations import Plan, Sort
from lite.runtime.contracts import Blob, Job, Runtime

# Small enough that a merge of a few keys rewrites little.
FILE_ROWS = 250_000
MAX_PARTITIONS = 5_000
_MAX_JOB_BYTES = 64 << 20


class DataFile(NamedTuple):
    path: str
    partition_values: dict[str, str | None]
    size: int
    stats: str
    rows: int


def check_partitioning(schema: Schema, columns: Sequence[str]) -> None:
    check_columns(columns, schema)
    for name in columns:
        if dtypes.is_nested(schema[name]) or schema[name] in (dtypes.Binary, *dtypes.FLOATS):
            raise CatalogError(f'A table cannot be partitioned by "{name}", which is {schema[name]}.')
    if len(set(columns)) < len(columns) or len(columns) == len(schema):
        raise CatalogError("Name each partition column once, and leave at least one column that is not one.")


def write_files(log: DeltaLog, plan: Plan, schema: Schema, partition_by: Sequence[str], prefix: str) -> list[DataFile]:
    stored = {name: stored_as(dtype) for name, dtype in schema.items()}
    in_files = {name: dtype for name, dtype in stored.items() if name not in partition_by}
    # A column that has no type yet is left out, so that no file contradicts the type that it gets.
    in_files = {name: dtype for name, dtype in in_files.items() if schema[name] != dtypes.Null} or in_files
    target = arrow_schema(stored)
    if partition_by:
        plan = Sort((plan,), tuple(SortKey(Col(name)) for name in partition_by))
    batches = (
        RecordBatch([array.cast(kind) for array, kind in zip(batch.columns, target.types, strict=True)], schema=target)
        for batch in log.engine.batches(plan)
    )
    runtime, partitions = log.engine.runtime, set()

    def jobs() -> Iterator[tuple[dict[str, str | None], Job[bytes | Blob]]]:
        for (values, _), pieces in groupby(_split_by_file(batches, partition_by), key=lambda piece: piece[:2]):
            partitions.add(values)
            if len(partitions) > MAX_PARTITIONS:
                raise LimitError(
                    f"The rows fall in more than {MAX_PARTITIONS:,} partitions, which is the limit for a write."
                )
            partition_values = {
                name: _partition_value_text(name, value, stored[name])
                for name, value in zip(partition_by, values, strict=True)
            }
            yield partition_values, _encoding_job(runtime, (batch.select(list(in_files)) for *_, batch in pieces))

    files = []
    for partition_values, result in runtime.pool.map(jobs()):
        blob = runtime.blob_of(content) if isinstance(content := result(), bytes) else content
        log.folder.put(path := new_path(prefix), blob)
        footer = Footer(blob)
        files.append(DataFile(path, partition_values, blob.size, statistics_of(footer, in_files), footer.height))
    return files


def _encoding_job(runtime: Runtime, batches: Iterator[RecordBatch]) -> Job[bytes | Blob]:
    """A file whose rows are too large to hold is written here, as they come."""
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        if (size := size + batch.nbytes) > _MAX_JOB_BYTES:
            break
    else:
        return Job(partial(_encode, held), size)
    spool = runtime.spool()
    write_batches(chain(held, batches), spool.file)
    blob = spool.finish()
    return Job(lambda _: blob)


def _encode(batches: Sequence[RecordBatch], _: bytearray) -> bytes:
    write_batches(batches, file := io.BytesIO())
    return file.getvalue()


def _split_by_file(
    batches: Iterable[RecordBatch], partition_by: Sequence[str]
) -> Iterator[tuple[tuple[Any, ...], int, RecordBatch]]:
    """Slices of the batches, each with its partition's values and its file's number in that partition."""
    current, written = None, 0
    for batch in batches:
        texts = [batch.column(name).cast(ArrowType.string()).to_pylist() for name in partition_by]
        runs = (
            [(key, len(list(run))) for key, run in groupby(zip(*texts, strict=True))]
            if texts
            else [((), batch.num_rows)]
        )
        start = 0
        for values, length in runs:
            current, written, end = values, written if values == current else 0, start + length
            while start < end:
                count = min(end - start, FILE_ROWS - written % FILE_ROWS)
                yield values, written // FILE_ROWS, batch.slice(start, count)
                start, written = start + count, written + count


def _partition_value_text(column: str, text: str | None, dtype: DataType) -> str | None:
    if text == "":
        raise CatalogError(f'The partition column "{column}" holds empty text, which Delta would turn into null.')
    return text.replace("T", " ") if text and dtype == Datetime() else text
