"""Scans a Delta table's data files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, groupby
from typing import Any

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite import dtypes
from lite.delta.actions import Add, Cdc
from lite.delta.deletion_vectors import deleted_rows, path_of
from lite.delta.log import DeltaLog, local_path
from lite.delta.nested import FieldMatcher, renamed, with_file_only_fields
from lite.delta.schema import stored_as
from lite.delta.snapshot import Snapshot
from lite.delta.statistics import may_match, rows_in
from lite.dtypes import DataType, Schema
from lite.engine.arrow import arrow_type
from lite.engine.scan import ArrowSource, Parts, Predicate, Source
from lite.errors import CatalogError
from lite.formats.codecs.parquet.reader import ParquetSource, scan_files
from lite.plan.expressions import Cast, Col
from lite.plan.relations import Scan, Select
from lite.runtime.patches.arro3 import nulls, repeated


@dataclass(frozen=True)
class FileToScan:
    """A data file to read. `constants` are added to all its rows. `only` picks rows, instead of its deletion vector."""

    file: Add | Cdc
    constants: Mapping[str, Any] = field(default_factory=dict)
    only: set[int] | None = None

    @property
    def paths(self) -> list[str]:
        """The data file, and the file of its deletion vector if that is read."""
        vector = self.file.deletion_vector if isinstance(self.file, Add) and self.only is None else None
        return [path for path in (self.file.path, path_of(vector) if vector else None) if path]


@dataclass(frozen=True, eq=False)
class _OpenFile:
    """`stored` has the file's name for each column that is read from it."""

    piece: FileToScan
    parquet: ParquetSource
    matcher: FieldMatcher
    stored: dict[str, str]


class DataFileSource(ArrowSource):
    """`schema` may leave out columns of the table, and may add columns that the pieces have as constants."""

    def __init__(self, log: DeltaLog, snapshot: Snapshot, schema: Schema, pieces: Sequence[FileToScan]) -> None:
        super().__init__(f'Table "{log.name}"', dict(schema), height=0)
        self._log = log
        self._snapshot = snapshot
        self._pieces = pieces

    @cached_property
    def _row_counts(self) -> list[int]:
        """For a file without statistics, the count is estimated from its size."""
        files = (piece.file for piece in self._pieces)
        return [(isinstance(file, Add) and rows_in(file)) or file.size // 20 for file in files]

    def row_count(self, parts: Parts) -> int:
        return sum(self._row_counts if parts is None else (self._row_counts[part] for part in parts))

    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]:
        pieces = self._pieces if parts is None else [self._pieces[part] for part in parts]
        self._log.prefetch(path for piece in pieces for path in piece.paths)
        files = (self._open(piece, columns) for piece in pieces)
        scans = ((file, file.parquet, [*file.stored.values()] or [*file.parquet.schema][:1], None) for file in files)
        runtime = self._log.engine.runtime
        for number, (file, runs) in enumerate(groupby(scan_files(runtime.pool, scans), lambda run: run[0]), start=1):
            if len(pieces) > 3:
                runtime.progress(f"Reading file {number} of {len(pieces)} of {self._log.name}")
            yield from self._read(file, columns, (batch for _, batches in runs for batch in batches))

    def _is_constant(self, piece: FileToScan, name: str) -> bool:
        return name in piece.constants or name in self._snapshot.partition_by

    def _open(self, piece: FileToScan, columns: Sequence[str]) -> _OpenFile:
        parquet = ParquetSource(self._log.file(piece.file.path))
        matcher = self._matcher(parquet)
        names = (name for name in columns if not self._is_constant(piece, name))
        fields = {name: self._snapshot.fields.get(name, {"name": name}) for name in names}
        # A file from before a column was added does not have it.
        stored = {name: found for name, field in fields.items() if (found := matcher.name_of(field, parquet.schema))}
        return _OpenFile(piece, parquet, matcher, stored)

    def _read(self, file: _OpenFile, columns: Sequence[str], decoded: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
        piece, stored = file.piece, file.stored
        constants = {name: self._constant(piece, name) for name in columns if self._is_constant(piece, name)}
        deleted = (
            deleted_rows(self._log, piece.file.deletion_vector)
            if isinstance(piece.file, Add) and piece.only is None
            else set()
        )
        start = 0
        for batch in self._with_table_fields(file, decoded):
            positions = range(start, (start := start + batch.num_rows))
            if deleted or piece.only is not None:
                kept = (
                    filterfalse(deleted.__contains__, positions)
                    if piece.only is None
                    else filter(piece.only.__contains__, positions)
                )
                batch = batch.take(Array([position - positions.start for position in kept], ArrowType.int32()))
            arrays = dict(zip(stored, batch.columns, strict=False))
            arrays |= {name: repeated(value, batch.num_rows) for name, value in constants.items()}
            yield RecordBatch.from_pydict(
                {name: arrays[name] if name in arrays else nulls(batch.num_rows) for name in columns}
            )

    def _matcher(self, parquet: ParquetSource) -> FieldMatcher:
        mapping = self._snapshot.column_mapping
        names_by_id = parquet.names_by_id if mapping == "id" else {}
        if mapping == "id" and not names_by_id:
            raise CatalogError(f"{parquet.name} has no field ids, by which the table finds its columns.")
        return FieldMatcher(mapping, names_by_id)

    def _with_table_fields(self, file: _OpenFile, batches: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
        """The stored columns in order, with their nested fields as the table has them."""
        parquet, matcher, stored = file.parquet, file.matcher, file.stored
        in_table = {name: stored_as(self.schema[name]) for name in stored if dtypes.is_nested(self.schema[name])}
        in_file = {name: parquet.schema[stored[name]] for name in in_table}
        wanted = {
            name: matcher.in_file_names(dtype, self._snapshot.fields[name]["type"], in_file[name])
            for name, dtype in in_table.items()
        }
        if any(_field_names(in_file[name]) != _field_names(wanted[name]) for name in in_table):
            casts = (
                Cast(Col(found), with_file_only_fields(wanted[name], in_file[name]), "exact")
                if name in in_table
                else Col(found)
                for name, found in stored.items()
            )
            batches = self._log.engine.batches(Select((Scan((), parquet),), tuple(casts)))
        differing = [
            name for name in in_table if len({_field_names(each[name]) for each in (in_file, wanted, in_table)}) > 1
        ]
        for batch in batches:
            if differing:
                arrays: dict[str, Any] = dict(zip(stored, batch.columns, strict=True))
                arrays |= {name: renamed(arrays[name], wanted[name], in_table[name]) for name in differing}
                batch = RecordBatch.from_pydict(arrays)
            yield batch

    def _constant(self, piece: FileToScan, name: str) -> Array:
        dtype = self.schema[name]
        value = piece.constants[name] if name in piece.constants else self._snapshot.partition_value(piece.file, name)
        if isinstance(value, int):
            return Array([value], ArrowType.int64())
        typed = Array([value], ArrowType.string()).cast(arrow_type(stored_as(dtype)))
        if value is not None and typed.null_count:
            raise CatalogError(f'{self.name} has the partition value "{value}", which is not a {dtype}.')
        return typed


def _field_names(dtype: DataType) -> DataType:
    return dtypes.map_leaves(dtype, lambda _: dtypes.Null)


class TableSource(DataFileSource):
    """One version of a table. Its parts are its data files."""

    def __init__(self, log: DeltaLog, snapshot: Snapshot) -> None:
        self._files = list(snapshot.files.values())
        super().__init__(log, snapshot, snapshot.schema, [FileToScan(file) for file in self._files])

    @property
    def can_skip_parts(self) -> bool:
        return len(self._files) > 1

    @property
    def has_unfetched_parts(self) -> bool:
        return bool(self._log.folder.unfetched(local_path(file.path) for file in self._files))

    def select_parts(self, predicate: Predicate) -> Parts:
        paths = {file.path for file in may_match(self._log.engine.database, self._snapshot, self._files, predicate)}
        parts = tuple(position for position, file in enumerate(self._files) if file.path in paths)
        return parts if len(parts) < len(self._files) else None


def scan(log: DeltaLog, snapshot: Snapshot) -> Source:
    return log.engine.remember((snapshot, log.name), lambda: TableSource(log, snapshot))


def height_of(log: DeltaLog, snapshot: Snapshot) -> int:
    def count_rows(file: Add) -> int:
        is_inline = file.deletion_vector and file.deletion_vector.storage_type == "i"
        known = None if is_inline else rows_in(file)
        return (
            ParquetSource(log.file(file.path)).height - len(deleted_rows(log, file.deletion_vector))
            if known is None
            else known
        )

    return log.engine.remember((snapshot, "height"), lambda: sum(map(count_rows, snapshot.files.values())))
