"""Reads the columns and row groups that are needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from arro3.core import DataType as ArrowType, Field, RecordBatch, Schema as ArrowSchema
from arro3.io import read_parquet

from lite import dtypes
from lite.dtypes import DataType, Datetime
from lite.engine.arrow import TEXT_DICTIONARY, arrow_type, compact_type, dtype_of
from lite.engine.scan import ArrowSource, MemorySource, Parts, Predicate, check_width
from lite.errors import LimitError
from lite.formats.codecs.parquet.footer import PAGE_HEADER_BYTES, Excerpt, Footer, long_entry_bytes
from lite.formats.codecs.parquet.row_groups import matching_groups
from lite.formats.common import File, decoding, schema_of
from lite.formats.files.compression import MAX_RATIO
from lite.notices import Notice
from lite.runtime.contracts import Job, Key, Pool
from lite.runtime.patches.arro3 import fields_of

_BATCH_BYTES = 32 << 20
# More than other formats get, since a Parquet file is decoded a batch at a time.
_MAX_REPEATED_BYTES = 2 << 30
_ROW_GROUP = 122_880  # The size of a row group in DuckDB.
# A job decodes whole row groups in memory. Small ones are taken together, and a huge one is read a page at a time.
_MIN_JOB_ROWS, _MAX_JOB_BYTES = 100_000, 128 << 20
_MIN_DICTIONARY_ROWS = 10_000
_TEXT = (ArrowType.string(), ArrowType.large_string(), ArrowType.string_view())

# None stands for rows that must be read a page at a time.
_Decoded = list[RecordBatch] | None


class ParquetSource(ArrowSource):
    """Its parts are its row groups."""

    def __init__(self, file: File, pool: Pool | None = None) -> None:
        self._blob, self._name, self._pool = file.blob, file.name, pool or Pool()
        self._repeated: dict[tuple[int, ...], int] = {}
        with decoding(file.name, "a Parquet file"):
            self._footer = Footer(file.blob)
            check_width(file.name, len(self._footer.columns))
            self._fields = fields_of(self._footer.arrow_schema())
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
        arrays = (batch.column(0) for batch in self._decode_by_page([position], self._groups(None)))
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
    def arrow_types(self) -> list[ArrowType]:
        return [field.type for field in self._fields]

    @property
    def names_by_id(self) -> dict[int, str]:
        return self._footer.names_by_id

    @property
    def may_be_deprecated(self) -> bool:
        return self._footer.may_be_deprecated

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
        for _, batches in scan_files(self._pool, [(None, self, columns, parts)]):
            yield from batches

    def first_rows(self, count: int) -> MemorySource:
        with decoding(self.name, "a Parquet file"):
            batches = self._decode_by_page(range(len(self.schema)), self._groups(None), count)
            return MemorySource(self.name, self.schema, list(islice(batches, 1)))

    def check_expansion(self, columns: Sequence[str]) -> None:
        with decoding(self.name, "a Parquet file"):
            self._repeated_bytes(self._positions(columns))

    def _positions(self, columns: Sequence[str]) -> list[int]:
        positions = {name: position for position, name in enumerate(self.schema)}
        return [positions[name] for name in columns]

    def _groups(self, parts: Parts) -> Sequence[int]:
        return range(len(self._footer.group_heights)) if parts is None else parts

    def _jobs(self, positions: Sequence[int], groups: Sequence[int]) -> Iterator[tuple[list[int], Job[_Decoded]]]:
        footer = self._footer
        with decoding(self.name, "a Parquet file"):
            for run, size in self._runs(positions, groups):
                if size > _MAX_JOB_BYTES:
                    yield run, Job(lambda _: None)
                else:
                    heights = [footer.group_heights[group] for group in run]
                    # Each row group has its own dictionary, so text stays one only if no batch spans two groups.
                    is_aligned = heights[0] >= max(_MIN_DICTIONARY_ROWS, heights[-1]) and len(set(heights[:-1])) < 2
                    rows = heights[0] if is_aligned and len(run) > 1 else _batch_rows(sum(heights), size)
                    excerpt = footer.excerpt(positions, self._hint(positions, run if is_aligned else []), run)
                    decode = partial(_decode_excerpt, excerpt, sum(heights), rows)
                    yield run, Job(decode, size, self._blob, excerpt.ranges)

    def _runs(self, positions: Sequence[int], groups: Sequence[int]) -> Iterator[tuple[list[int], int]]:
        """Row groups to decode together, and about how many bytes that takes."""
        run: list[int] = []
        rows = size = 0
        for group in groups:
            chunks = self._footer.chunks(group, positions)
            size += sum(8 * chunk.values + max(chunk.unpacked, chunk.end - chunk.start) for chunk in chunks)
            rows += self._footer.group_heights[group]
            run.append(group)
            if rows >= _MIN_JOB_ROWS or size >= _BATCH_BYTES:
                yield run, size
                run, rows, size = [], 0, 0
        if run:
            yield run, size

    def _batches(
        self, positions: Sequence[int], run: Sequence[int], result: Callable[[], _Decoded]
    ) -> Iterator[RecordBatch]:
        with decoding(self.name, "a Parquet file"):
            batches = result()
            yield from self._decode_by_page(positions, run) if batches is None else batches

    def _hint(self, positions: Sequence[int], groups: Sequence[int]) -> ArrowSchema:
        """The types to decode to. Text that all these row groups store as a dictionary stays one."""
        footer = self._footer

        def field_of(position: int) -> Field:
            field = self._fields[position]
            if ArrowType.is_decimal128(field.type) and footer.is_integer(position):
                return field.with_type(compact_type(dtype_of(field)))
            if field.type not in _TEXT:
                return field
            chunks = [chunk for group in groups for chunk in footer.chunks(group, [position])]
            # Without a dictionary, a value takes four bytes and its text.
            is_dictionary = chunks and all(chunk.unpacked < 3 * chunk.values for chunk in chunks)
            return field.with_type(TEXT_DICTIONARY if is_dictionary else ArrowType.string())

        return ArrowSchema(list(map(field_of, positions)))

    def _repeated_bytes(self, positions: Sequence[int]) -> int:
        footer = self._footer
        if (key := tuple(positions)) not in self._repeated:
            may_expand = footer.height * footer.decoded_bytes > _BATCH_BYTES
            self._repeated[key] = footer.repeated_bytes(positions) if may_expand else 0
        if (repeated := self._repeated[key]) > max(_MAX_REPEATED_BYTES, MAX_RATIO * self._blob.size):
            raise LimitError(
                f"The repeated values of {self._name} expand to more than {_MAX_REPEATED_BYTES >> 30} GB and "
                f"{MAX_RATIO} times its size, which is the limit."
            )
        return repeated

    def _decode_by_page(self, positions: Sequence[int], groups: Sequence[int], rows: int = 0) -> Iterator[RecordBatch]:
        footer, repeated = self._footer, self._repeated_bytes(positions)
        fitting = _BATCH_BYTES * footer.height // max(1, footer.decoded_bytes + repeated)
        rows = rows or max(1 if repeated else 1024, min(_ROW_GROUP, fitting))
        with footer.view(positions, ArrowSchema([self._fields[position] for position in positions]), groups) as view:
            yield from _counted(read_parquet(view, batch_size=rows), footer.height_of(groups))


def scan_files(
    pool: Pool, scans: Iterable[tuple[Key, ParquetSource, Sequence[str], Parts]]
) -> Iterator[tuple[Key, Iterator[RecordBatch]]]:
    """Scans these columns and parts of each file, so that the pool can work on the next files. A key may come many times."""

    def jobs() -> Iterator[tuple[tuple[Key, ParquetSource, list[int], list[int]], Job[_Decoded]]]:
        for key, source, columns, parts in scans:
            positions = source._positions(columns)
            for run, job in source._jobs(positions, source._groups(parts)):
                yield (key, source, positions, run), job

    for (key, source, positions, run), result in pool.map(jobs()):
        yield key, source._batches(positions, run, result)


def _batch_rows(height: int, size: int) -> int:
    """Equal batches, so that the last is not tiny."""
    return height // (1 + max(2 * height // (3 * _ROW_GROUP), size // _BATCH_BYTES)) + 1


def _decode_excerpt(excerpt: Excerpt, height: int, rows: int, content: bytearray) -> _Decoded:
    """It gives up on dictionaries whose values, once repeated, may not fit in memory."""
    if any(long_entry_bytes(bytes(content[at : at + PAGE_HEADER_BYTES])) for at in excerpt.text_pages):
        return None
    content += excerpt.ending
    batches, held = [], 0
    for batch in _counted(read_parquet(content, batch_size=rows), height):
        batches.append(batch)
        if (held := held + batch.nbytes) > 2 * _MAX_JOB_BYTES:
            return None
    return batches


def _counted(batches: Iterable[RecordBatch], expected: int) -> Iterator[RecordBatch]:
    seen = 0
    for batch in batches:
        seen += batch.num_rows
        yield batch
    if seen != expected:
        raise ValueError(f"it declares {expected:,} rows but has {seen:,}")
