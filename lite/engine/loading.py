"""Hands the result of a scan to DuckDB: either stored in a table, or streamed through a query."""

from collections.abc import Iterator, Sequence
from itertools import chain

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite.engine.arrow import to_storage
from lite.engine.scan import ScanResult, Source, SqlScan
from lite.runtime.contracts import Database
from lite.sql.types import sql_type

_MAX_COLUMN_BYTES = 1 << 29


def streaming_query(scan: ScanResult) -> str | None:
    """A SELECT that reads the scan without storing it. Arrow batches have none: they are copied into a table."""
    return scan.streaming_query() if isinstance(scan, SqlScan) else None


def create_table(database: Database, table: str, source: Source, columns: Sequence[str], scan: ScanResult) -> None:
    """Stores `scan`, which has these columns of the source, in a new table."""
    if isinstance(scan, SqlScan):
        scan.create_table(table)
        return
    schema = {source.sql_names[name]: source.schema[name] for name in columns}
    database.execute(f"CREATE TABLE {table} ({', '.join(f'{name} {sql_type(t)}' for name, t in schema.items())})")
    for batch in chain.from_iterable(map(_split_large_batch, scan)):
        arrays = map(to_storage, batch.columns, schema.values())
        database.insert(table, RecordBatch.from_pydict(dict(zip(schema, arrays, strict=True))))


def _split_large_batch(batch: RecordBatch) -> Iterator[RecordBatch]:
    """We give DuckDB text with 32-bit offsets, but another library may give us one array of any size.

    The rows are copied with `take`, since a slice would keep the large offsets.
    """
    count = 1 + max(column.nbytes for column in batch.columns) // _MAX_COLUMN_BYTES
    height = max(1, batch.num_rows // count)
    for start in range(0, batch.num_rows, height):
        rows = range(start, min(start + height, batch.num_rows))
        yield batch if count == 1 else batch.take(Array(rows, ArrowType.int64()))
