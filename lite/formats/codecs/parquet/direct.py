"""Lets DuckDB read a Parquet file itself, where it has a reader and that gives the same values as ours.

Nothing is then decoded ahead or kept: DuckDB reads the columns and row groups that each query needs, on all cores.
Our own reader still says what the columns are. It also takes over a file that DuckDB fails on, and explains any damage.
"""

from collections.abc import Sequence
from functools import cached_property

from arro3.core import DataType as ArrowType

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List
from lite.engine.arrow import arrow_type, rows_of
from lite.engine.core import Engine
from lite.engine.scan import Parts, ScanResult, SqlScan
from lite.formats.cells import SourceCells
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.common import File
from lite.runtime.contracts import DatabaseError
from lite.sql.compiler import ORDINAL
from lite.sql.text import identifier, string
from lite.sql.types import sql_type

# A smaller file is decoded in less time than it takes to ask DuckDB about it.
MIN_BYTES = 1 << 18
_ROW_NUMBER = "file_row_number"
_PLAIN = (*dtypes.INTEGERS, *dtypes.FLOATS, dtypes.Boolean, dtypes.String, dtypes.Binary, dtypes.Date)
# DuckDB drops the nanoseconds of INT96. It also trusts the first form of statistics, which compared text wrongly.
_IS_UNSAFE = """
    type = 'INT96'
    OR (stats_min IS NOT NULL AND stats_min_value IS NULL) OR (stats_max IS NOT NULL AND stats_max_value IS NULL)
"""


class DirectCells(SourceCells):
    source: ParquetSource

    def __init__(self, engine: Engine, file: File) -> None:
        super().__init__(engine, ParquetSource(file))
        self._blob = file.blob
        self._within_limits: set[str] = set()
        self._not_verified: set[str] = set()

    @cached_property
    def _path(self) -> str:
        assert self._engine.runtime.mount_parquet
        return string(self._engine.runtime.mount_parquet(self._blob, self.source.height))

    @property
    def _table(self) -> str:
        return f"read_parquet({self._path}, hive_partitioning = false)"

    @cached_property
    def _values(self) -> dict[str, str]:
        """The SQL of each column that DuckDB reads as we do."""
        database = self._engine.database
        try:
            declared = {row[0]: row[1] for row in rows_of(database.batches(f"DESCRIBE FROM {self._table}"))}
            query = f"SELECT DISTINCT path_in_schema FROM parquet_metadata({self._path}) WHERE {_IS_UNSAFE}"
            unsafe = rows_of(database.batches(query)) if self.source.may_be_deprecated else []
        except DatabaseError:
            return {}
        if list(declared) != list(self.schema) or _ROW_NUMBER in map(str.lower, declared):
            return {}
        values = {
            name: _value(identifier(name), dtype, stored, declared[name])
            for (name, dtype), stored in zip(self.schema.items(), self.source.arrow_types, strict=True)
        }
        return {name: value for name, value in values.items() if value and (name,) not in unsafe}

    def scan(self, columns: Sequence[str], parts: Parts) -> ScanResult:
        if not self._values.keys() >= set(columns):
            return super().scan(columns, parts)
        self._blob.open().close()  # This fails if the file has changed since it was opened.
        if unchecked := [name for name in columns if name not in self._within_limits]:
            self.source.check_expansion(unchecked)
            self._within_limits.update(unchecked)
        self._not_verified.update(columns)
        self._engine.fast_readers.add(self)
        items = ", ".join(f"{self._values[name]} AS {self.source.sql_names[name]}" for name in columns)
        return SqlScan(
            lambda table: self._engine.database.execute(f"CREATE TABLE {table} AS SELECT {items} FROM {self._table}"),
            lambda: f"SELECT {items}, {_ROW_NUMBER} AS {ORDINAL} FROM {self._table}",
            is_cheap=True,
        )

    def give_up_if_failing(self) -> bool:
        # With no statistics for a hash, DuckDB must read every value.
        hashes = ", ".join(f"max(hash({identifier(name)}))" for name in self._not_verified)
        self._not_verified = set()
        try:
            self._engine.database.execute(f"SELECT {hashes or 0} FROM {self._table} LIMIT 1")
        except DatabaseError:
            self._values = {}
        return not self._values


def _value(column: str, dtype: DataType, stored: ArrowType, declared: str) -> str | None:
    if isinstance(dtype, Datetime) and dtype.time_unit != "ns" and declared == "TIMESTAMP WITH TIME ZONE":
        return f"make_timestamp(epoch_us({column}))"
    if stored == ArrowType.time64("us") and declared == "TIME":
        return f"(epoch_us({column}) * 1000)"
    if isinstance(dtype, Duration) and stored == arrow_type(dtype) and declared == "BIGINT":
        return column
    is_plain = (dtype.inner if isinstance(dtype, List) else dtype) in _PLAIN
    if not (is_plain or isinstance(dtype, Decimal | Datetime)) or declared != sql_type(dtype).replace(" ", ""):
        return None
    # Statistics leave NaN out, and a Bloom filter tells -0.0 from 0.0. A product hides both from the optimizer.
    return f"({column} * 1)" if dtype in dtypes.FLOATS else column


def open_parquet(engine: Engine, file: File) -> SourceCells:
    is_direct = engine.runtime.mount_parquet and file.blob.size >= MIN_BYTES
    return DirectCells(engine, file) if is_direct else SourceCells(engine, ParquetSource(file, engine.runtime.pool))
