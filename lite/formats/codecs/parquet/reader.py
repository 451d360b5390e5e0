"""Reads the columns that are needed, a batch at a time."""

from collections.abc import Iterator, Sequence
from itertools import islice

from arro3.core import RecordBatch, Schema as ArrowSchema
from arro3.io import read_parquet

from lite import dtypes
from lite.dtypes import DataType, Datetime
from lite.engine.arrow import arrow_type, dtype_of
from lite.engine.scan import ArrowSource, MemorySource, Parts, Predicate, check_width
from lite.errors import LimitError
from lite.formats.codecs.parquet.footer import Footer
from lite.formats.codecs.parquet.row_groups import matching_groups
from lite.formats.common import File, decoding, schema_of
from lite.formats.files.compression import MAX_RATIO
from lite.notices import Notice
from lite.runtime.patches.arro3 import fields_of

_BATCH_BYTES = 32 << 20
# More than other formats get, since a Parquet file is decoded a batch at a time.
_MAX_REPEATED_BYTES = 2 << 30
_ROW_GROUP = 122_880  # The size of a row group in DuckDB.


class ParquetSource(ArrowSource):
    """Its parts are its row groups."""

    def __init__(self, file: File) -> None:
        self._name, self._size = file.name, file.blob.size
        with decoding(file.name, "a Parquet file"), file.blob.open() as content:
            self._footer = Footer(file.blob)
            check_width(file.name, len(self._footer.columns))
            self._fields = fields_of(read_parquet(content).schema)
            self._notices: list[Notice] = []
            for position, column in enumerate(self._footer.columns):
                if column.has_int96:
                    self._choose_int96_unit(position)
            schema, renamed = schema_of(ArrowSchema(self._fields))
        super().__init__(file.name, schema, self._footer.height)
        self._notices += renamed

    def _choose_int96_unit(self, position: int) -> None:
        """Nanoseconds only span the years 1677 to 2262, and arro3 wraps other INT96 timestamps around silently."""

        def in_micros(leaf: DataType) -> DataType:
            return Datetime("us", leaf.time_zone) if isinstance(leaf, Datetime) else leaf

        nanos = self._fields[position]
        micros = self._fields[position] = nanos.with_type(arrow_type(dtypes.map_leaves(dtype_of(nanos), in_micros)))
        arrays = (batch.column(0) for batch in self._decode([position]))
        if all(array.cast(nanos.type).cast(micros.type) == array.cast(micros.type) for array in arrays):
            self._fields[position] = nanos
        else:
            self._notices.append(
                Notice(f'Column "{nanos.name}" spans too many years for nanoseconds: read to the microsecond.')
            )

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    @property
    def names_by_id(self) -> dict[int, str]:
        return self._footer.names_by_id

    @property
    def can_skip_parts(self) -> bool:
        return len(self._footer.group_heights) > 1

    def select_parts(self, predicate: Predicate) -> Parts:
        with decoding(self.name, "a Parquet file"):
            groups = matching_groups(self._footer, self.schema, predicate)
        return groups if len(groups) < len(self._footer.group_heights) else None

    def row_count(self, parts: Parts) -> int:
        return self._footer.height_of(parts)

    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]:
        positions = {name: position for position, name in enumerate(self.schema)}
        with decoding(self.name, "a Parquet file"):
            yield from self._decode([positions[name] for name in columns], parts=parts)

    def first_rows(self, count: int) -> MemorySource:
        with decoding(self.name, "a Parquet file"):
            return MemorySource(self.name, self.schema, list(islice(self._decode(range(len(self.schema)), count), 1)))

    def check_expansion(self, columns: Sequence[str]) -> None:
        with decoding(self.name, "a Parquet file"):
            self._repeated_bytes([position for position, name in enumerate(self.schema) if name in columns])

    def _repeated_bytes(self, positions: Sequence[int]) -> int:
        footer = self._footer
        repeated = footer.repeated_bytes(positions) if footer.height * footer.decoded_bytes > _BATCH_BYTES else 0
        if repeated > max(_MAX_REPEATED_BYTES, MAX_RATIO * self._size):
            raise LimitError(
                f"The repeated values of {self._name} expand to more than {_MAX_REPEATED_BYTES >> 30} GB and "
                f"{MAX_RATIO} times its size, which is the limit."
            )
        return repeated

    def _decode(self, positions: Sequence[int], rows: int = 0, parts: Parts = None) -> Iterator[RecordBatch]:
        footer, repeated = self._footer, self._repeated_bytes(positions)
        fitting = _BATCH_BYTES * footer.height // max(1, footer.decoded_bytes + repeated)
        rows = rows or max(1 if repeated else 1024, min(_ROW_GROUP, fitting))
        seen, expected = 0, footer.height_of(parts)
        with footer.view(positions, ArrowSchema([self._fields[position] for position in positions]), parts) as view:
            for batch in read_parquet(view, batch_size=rows):
                seen += batch.num_rows
                yield batch
        if seen != expected:
            raise ValueError(f"it declares {expected:,} rows but has {seen:,}")
