"""Data files as a source."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite import dtypes
from lite.delta.actions import Add, Cdc
from lite.delta.deletion_vectors import deleted_rows
from lite.delta.log import DeltaLog
from lite.delta.schema import stored_as
from lite.delta.snapshot import Snapshot
from lite.delta.statistics import may_match, rows_in
from lite.dtypes import DataType, Schema
from lite.engine.arrow import arrow_type
from lite.engine.source import ArrowSource, Bound, Source
from lite.errors import CatalogError
from lite.formats.parquet.reader import ParquetSource
from lite.plan.expressions import Cast, Col
from lite.plan.relations import Scan, Select
from lite.runtime.arrays import nulls, repeated


@dataclass(frozen=True)
class Piece:
    """A file, with values that stand in all its rows. `only` picks rows, in place of its deletion vector."""

    file: Add | Cdc
    constants: Mapping[str, Any] = field(default_factory=dict)
    only: set[int] | None = None


class PieceSource(ArrowSource):
    """`schema` may leave out columns of the table, and may have others that the pieces give."""

    def __init__(self, log: DeltaLog, snapshot: Snapshot, schema: Schema, pieces: Sequence[Piece]) -> None:
        super().__init__(f'Table "{log.name}"', dict(schema), height=0)
        self._log = log
        self._snapshot = snapshot
        self._pieces = pieces

    def bytes_of(self, columns: Sequence[str]) -> int:
        files = (piece.file for piece in self._pieces)
        self.height = self.height or sum((isinstance(file, Add) and rows_in(file)) or file.size // 20 for file in files)
        return super().bytes_of(columns)

    def batches(self, columns: Sequence[str]) -> Iterator[RecordBatch]:
        for number, piece in enumerate(self._pieces):
            if len(self._pieces) > 3:
                self._log.engine.runtime.progress(
                    f"Reading file {number + 1} of {len(self._pieces)} of {self._log.name}"
                )
            yield from self._read(piece, columns)

    def _read(self, piece: Piece, columns: Sequence[str]) -> Iterator[RecordBatch]:
        parquet, snapshot = ParquetSource(self._log.file(piece.file.path)), self._snapshot
        constants = {
            name: self._constant(piece, name)
            for name in columns
            if name in piece.constants or name in snapshot.partition_by
        }
        # A file from before a column was added does not have it.
        stored = {
            name: found for name in columns if name not in constants and (found := self._stored_name(parquet, name))
        }
        deleted = (
            deleted_rows(self._log, piece.file.deletion_vector)
            if isinstance(piece.file, Add) and piece.only is None
            else set()
        )
        start = 0
        for batch in self._decoded(parquet, stored):
            places = range(start, (start := start + batch.num_rows))
            if deleted or piece.only is not None:
                kept = (
                    filterfalse(deleted.__contains__, places)
                    if piece.only is None
                    else filter(piece.only.__contains__, places)
                )
                batch = batch.take(Array([place - places.start for place in kept], ArrowType.int32()))
            arrays = dict(zip(stored, batch.columns, strict=False))
            arrays |= {name: repeated(value, batch.num_rows) for name, value in constants.items()}
            yield RecordBatch.from_pydict(
                {name: arrays[name] if name in arrays else nulls(batch.num_rows) for name in columns}
            )

    def _physical(self, name: str) -> tuple[str, DataType]:
        return self._snapshot.physical.get(name, (name, self.schema[name]))

    def _stored_name(self, parquet: ParquetSource, name: str) -> str | None:
        if self._snapshot.column_mapping == "id" and name in self._snapshot.fields:
            return parquet.names_by_id.get(str(self._snapshot.fields[name]["metadata"]["delta.columnMapping.id"]))
        physical = self._physical(name)[0]
        return (
            physical
            if physical in parquet.schema
            else next((n for n in parquet.schema if n.lower() == physical.lower()), None)
        )

    def _decoded(self, parquet: ParquetSource, stored: dict[str, str]) -> Iterator[RecordBatch]:
        wanted = {found: stored_as(self._physical(name)[1]) for name, found in stored.items()}
        if all(_field_names(parquet.schema[found]) == _field_names(dtype) for found, dtype in wanted.items()):
            return parquet.batches(list(wanted) or [next(iter(parquet.schema))])
        # A struct has gained or reordered fields since, and they must be matched by name.
        casts = (
            Cast(Col(found), dtype, "exact") if dtypes.is_nested(dtype) else Col(found)
            for found, dtype in wanted.items()
        )
        return self._log.engine.batches(Select((Scan((), parquet),), tuple(casts)))

    def _constant(self, piece: Piece, name: str) -> Array:
        physical, dtype = self._physical(name)
        value = piece.constants[name] if name in piece.constants else piece.file.partition_values.get(physical) or None
        if isinstance(value, int):
            return Array([value], ArrowType.int64())
        typed = Array([value], ArrowType.string()).cast(arrow_type(stored_as(dtype)))
        if value is not None and typed.null_count:
            raise CatalogError(f'{self.name} has the partition value "{value}", which is not a {dtype}.')
        return typed


def _field_names(dtype: DataType) -> DataType:
    return dtypes.map_leaves(dtype, lambda _: dtypes.Null)


class TableSource(PieceSource):
    def __init__(self, log: DeltaLog, snapshot: Snapshot, files: Sequence[Add]) -> None:
        super().__init__(log, snapshot, snapshot.schema, [Piece(file) for file in files])
        self.files = files

    @property
    def can_skip(self) -> bool:
        return len(self.files) > 1

    def narrowed(self, alternatives: Sequence[Sequence[Bound]]) -> Source:
        files = may_match(self._log.engine.database, self._snapshot, self.files, alternatives)
        if len(files) == len(self.files):
            return self
        key = (self._snapshot, tuple(file.path for file in files))
        return self._log.engine.remember(key, lambda: TableSource(self._log, self._snapshot, files))


def scan(log: DeltaLog, snapshot: Snapshot) -> Source:
    return log.engine.remember((snapshot, log.name), lambda: TableSource(log, snapshot, list(snapshot.files.values())))


def height_of(log: DeltaLog, snapshot: Snapshot) -> int:
    def counted(file: Add) -> int:
        known = rows_in(file)
        return (
            ParquetSource(log.file(file.path)).height - len(deleted_rows(log, file.deletion_vector))
            if known is None
            else known
        )

    return log.engine.remember((snapshot, "height"), lambda: sum(map(counted, snapshot.files.values())))
