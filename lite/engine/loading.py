"""Hands the result of a scan to DuckDB: stored in a table, or read in place by a query."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import TEXT_DICTIONARY, compact_type, to_storage
from lite.engine.scan import Parts, ScanResult, Source, SqlScan
from lite.errors import LiteError
from lite.runtime.contracts import ArrowRows, Database
from lite.sql.compiler import ORDINAL
from lite.sql.types import sql_type

_MAX_COLUMN_BYTES = 1 << 29


@dataclass(frozen=True)
class SourceQuery:
    """A query that gives some columns of a source, and the row number. It reads `rows` for as long as they are kept."""

    sql: str
    columns: Sequence[str]
    rows: ArrowRows | None = None


def arrow_query(
    database: Database,
    source: Source,
    columns: Sequence[str],
    height: int,
    read: Callable[[Sequence[str]], Iterator[Sequence[Array]]],
) -> SourceQuery:
    """A query that calls `read` for each pass, with the columns that the pass needs."""
    assert database.arrow_scan

    def batches(positions: Sequence[int]) -> Iterator[RecordBatch]:
        for arrays in read([columns[position] for position in positions]):
            # DuckDB would misread an array of another type than it was told.
            typed = (
                array if array.type == TEXT_DICTIONARY else array.cast(types[position])
                for position, array in zip(positions, arrays, strict=True)
            )
            yield RecordBatch.from_pydict({str(index): array for index, array in enumerate(typed)})

    for name in columns:
        sql_type(source.schema[name])  # It refuses the types that DuckDB cannot hold.
    types = [compact_type(source.schema[name]) for name in columns]
    rows = ArrowRows(types, height, batches)
    names = ", ".join(source.sql_names[name] for name in columns)
    sql = f"SELECT {names}, {ORDINAL} FROM {database.arrow_scan(rows)} AS scan({ORDINAL}, {names})"
    return SourceQuery(sql, columns, rows)


def streaming_query(
    database: Database, source: Source, columns: Sequence[str], parts: Parts, scan: ScanResult
) -> SourceQuery | None:
    """A query that reads what `scan` would without storing it, if there is one."""
    if isinstance(scan, SqlScan):
        return SourceQuery(sql, columns) if (sql := scan.streaming_query()) else None

    def read(wanted: Sequence[str]) -> Iterator[Sequence[Array]]:
        try:
            batches = source.scan(wanted, parts)
            assert not isinstance(batches, SqlScan)
            yield from stored_arrays(source, wanted, batches)
        except LiteError as error:
            source.annotate_error(error)
            raise

    can_stream = database.arrow_scan and source.is_repeatable
    return arrow_query(database, source, columns, source.row_count(parts), read) if can_stream else None


def stored_arrays(source: Source, columns: Sequence[str], batches: Iterator[RecordBatch]) -> Iterator[list[Array]]:
    """The columns of each batch, in the types that DuckDB reads in place."""

    def stored(array: Array, dtype: DataType, compact: ArrowType) -> Array:
        # A dictionary is copied to DuckDB with each batch, so it is kept only if it is small for the batch.
        is_kept = dtype == dtypes.String and array.type == TEXT_DICTIONARY and array.nbytes < 12 * len(array)
        is_ready = isinstance(dtype, dtypes.Decimal) and array.type == compact
        return array if is_kept or is_ready else to_storage(array, dtype, compact)

    types = [source.schema[name] for name in columns]
    compact_types = list(map(compact_type, types))
    for batch in chain.from_iterable(map(_split_large_batch, batches)):
        yield list(map(stored, batch.columns, types, compact_types))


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
