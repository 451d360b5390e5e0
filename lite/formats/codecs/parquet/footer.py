"""Reads a Parquet footer, and presents the file to arro3 with a rewritten one.

arro3 cannot select columns or row groups, or choose how to read INT96, but it follows the footer.
"""

import base64
import io
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

from arro3.core import RecordBatchReader, Schema as ArrowSchema
from arro3.io import read_parquet, write_ipc_stream

from lite.formats.codecs.parquet import thrift
from lite.formats.codecs.parquet.thrift import Value
from lite.formats.files.expansion import LONG_VALUE
from lite.runtime.contracts import Blob

MAGIC = b"PAR1"
PAGE_HEADER_BYTES = 64
# Field numbers of parquet.thrift: FileMetaData, then SchemaElement, RowGroup, and on down to Statistics.
_VERSION, _SCHEMA, _NUM_ROWS, _ROW_GROUPS, _KEY_VALUES, _CREATED_BY, _COLUMN_ORDERS = 1, 2, 3, 4, 5, 6, 7
_TYPE, _NAME, _NUM_CHILDREN, _FIELD_ID, _LOGICAL_TYPE = 1, 4, 5, 9, 10
_STRING, _TIMESTAMP, _UNIT = 1, 8, 2
_TICKS_BY_UNIT = {1: 10**3, 2: 10**6, 3: 10**9}
_COLUMNS, _TOTAL_BYTE_SIZE, _GROUP_ROWS = 1, 2, 3
_CHUNK_METADATA, _STATISTICS, _NULL_COUNT, _MAX_VALUE, _MIN_VALUE = 3, 12, 3, 5, 6
_FILE_OFFSET, _VALUES, _UNPACKED_SIZE, _PACKED_SIZE, _DATA_PAGE, _DICTIONARY_PAGE = 2, 5, 6, 7, 9, 11
_PAGE_SIZE, _DICTIONARY_HEADER, _ENTRIES = 2, 7, 1
_INT32, _INT64, _INT96, _BYTE_ARRAY = 1, 2, 3, 6
# A column chunk lies in a list, in a row group, in a list, in the footer.
_CHUNK_DEPTH = 4
# In the browser, one more read takes as long as reading this much more.
_MAX_GAP = 1 << 20
# What an excerpt may hold of other columns in all.
_MAX_GAPS = 8 << 20


class _TopColumn(NamedTuple):
    elements: list[Value]
    leaves: range
    physical_types: set[int]

    @property
    def has_int96(self) -> bool:
        return _INT96 in self.physical_types


class Chunk(NamedTuple):
    """One leaf column of one row group. `unpacked` is its size without compression, but still encoded."""

    start: int
    end: int
    values: int
    unpacked: int
    metadata: dict[int, Value]

    @property
    def may_have_long_values(self) -> bool:
        return self.metadata[_TYPE].integer == _BYTE_ARRAY and self.unpacked >= LONG_VALUE


class Excerpt(NamedTuple):
    """A Parquet file of its own: these ranges of the original's bytes, and then `ending`.

    `text_pages` are the places in it of the first pages that may be dictionaries of long values.
    """

    ranges: list[tuple[int, int]]
    ending: bytes
    text_pages: list[int]


class GroupStatistics(NamedTuple):
    rows: int
    nulls: int
    minimum: bytes | None
    maximum: bytes | None


class Footer:
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        with blob.open() as file:
            file.seek(max(0, blob.size - 8))
            ending = file.read()
            if ending[4:] == b"PARE":
                raise ValueError("it is encrypted")
            self._start = blob.size - 8 - int.from_bytes(ending[:4], "little")
            if ending[4:] != MAGIC or self._start < len(MAGIC):
                raise ValueError("its end is missing, so it may be cut short")
            file.seek(self._start)
            self._raw = file.read()
        self._fields = Value(thrift.STRUCT, self._raw).split(_CHUNK_DEPTH).fields
        self._root, *elements = self._fields[_SCHEMA].items
        self.columns = _top_columns(elements)
        self._groups = [group.fields for group in self._fields[_ROW_GROUPS].items]
        self.group_heights = [group[_GROUP_ROWS].integer for group in self._groups]
        self.height = sum(self.group_heights)
        self.decoded_bytes = sum(group[_TOTAL_BYTE_SIZE].integer for group in self._groups)
        self._parsed: dict[tuple[int, int], Chunk] = {}

    def arrow_schema(self) -> ArrowSchema:
        return read_parquet(MAGIC + self._raw).schema

    @property
    def may_be_deprecated(self) -> bool:
        """Whether it may use INT96 or the first form of statistics. Column orders came with the second form."""
        return _COLUMN_ORDERS not in self._fields or any(column.has_int96 for column in self.columns)

    def is_integer(self, position: int) -> bool:
        """Whether a flat column is stored as integers of 32 or 64 bits, whatever they stand for."""
        return self.columns[position].physical_types <= {_INT32, _INT64}

    def is_text(self, position: int) -> bool:
        return _STRING in self._logical_type(position)

    def ticks_per_second(self, position: int) -> int | None:
        """The unit in which a flat column stores its timestamps, if it says so."""
        timestamp = self._logical_type(position).get(_TIMESTAMP)
        return _TICKS_BY_UNIT.get(min(timestamp.fields[_UNIT].fields)) if timestamp else None

    def _logical_type(self, position: int) -> dict[int, Value]:
        declared = self.columns[position].elements[0].fields.get(_LOGICAL_TYPE)
        return declared.fields if declared else {}

    def chunks(self, group: int, positions: Sequence[int]) -> list[Chunk]:
        return [self._chunk(group, leaf) for position in positions for leaf in self.columns[position].leaves]

    def _chunk(self, group: int, leaf: int) -> Chunk:
        if (group, leaf) not in self._parsed:
            fields = self._groups[group][_COLUMNS].items[leaf].split(2).fields[_CHUNK_METADATA].fields
            start = (_DICTIONARY_PAGE in fields and fields[_DICTIONARY_PAGE].integer) or fields[_DATA_PAGE].integer
            end = start + fields[_PACKED_SIZE].integer
            self._parsed[group, leaf] = Chunk(
                start, end, fields[_VALUES].integer, fields[_UNPACKED_SIZE].integer, fields
            )
        return self._parsed[group, leaf]

    @property
    def names_by_id(self) -> dict[int, str]:
        """The names of the fields at every depth that have an id."""
        elements = (element.fields for column in self.columns for element in column.elements)
        return {each[_FIELD_ID].integer: each[_NAME].content.decode() for each in elements if _FIELD_ID in each}

    def statistics(self, position: int) -> list[GroupStatistics]:
        """A flat column's statistics for each row group. The list is empty unless all groups have them."""
        found = []
        for index, group in enumerate(self._groups):
            statistics = self._chunk(index, self.columns[position].leaves[0]).metadata.get(_STATISTICS)
            fields = statistics.fields if statistics else {}
            if _NULL_COUNT not in fields:
                return []
            ends = (fields[end].content if end in fields else None for end in (_MIN_VALUE, _MAX_VALUE))
            found.append(GroupStatistics(group[_GROUP_ROWS].integer, fields[_NULL_COUNT].integer, *ends))
        return found

    def repeated_bytes(self, positions: Sequence[int]) -> int:
        """What long values add to these columns when their dictionaries are decoded, by the average of each."""
        total, positions = 0, [each for each in positions if _BYTE_ARRAY in self.columns[each].physical_types]
        with self._blob.open() as file:
            for chunk in (chunk for group in range(len(self._groups)) for chunk in self.chunks(group, positions)):
                if chunk.may_have_long_values:
                    file.seek(chunk.start)
                    total += long_entry_bytes(file.read(PAGE_HEADER_BYTES)) * chunk.values
        return total

    def height_of(self, row_groups: Sequence[int] | None) -> int:
        return self.height if row_groups is None else sum(self.group_heights[group] for group in row_groups)

    def view(self, positions: Sequence[int], schema: ArrowSchema, row_groups: Sequence[int]) -> IO[bytes]:
        """The file as if it had only these columns, of these Arrow types, and only these row groups."""
        ending = self._ending(positions, schema, row_groups, lambda chunk: 0)
        return io.BufferedReader(_Spliced(self._blob.open(), self._start, ending))

    def excerpt(self, positions: Sequence[int], schema: ArrowSchema, row_groups: Sequence[int]) -> Excerpt:
        """Like `view`, but without the bytes of what is left out."""
        ranges: list[tuple[int, int]] = []
        shifts: dict[int, int] = {}
        skipped = gaps = 0
        chunks = [chunk for group in row_groups for chunk in self.chunks(group, positions)]
        for start, end in sorted(chunk[:2] for chunk in chunks):
            if not 0 <= start <= end <= self._blob.size:
                raise ValueError("a column lies outside the file")
            if ranges and (gap := max(0, start - ranges[-1][1])) <= min(_MAX_GAP, _MAX_GAPS - gaps):
                gaps += gap
                ranges[-1] = ranges[-1][0], max(end, ranges[-1][1])
            else:
                skipped += start - (ranges[-1][1] if ranges else 0)
                ranges.append((start, end))
            shifts[start] = skipped
        ending = self._ending(positions, schema, row_groups, lambda chunk: shifts[chunk.start])
        text_pages = [chunk.start - shifts[chunk.start] for chunk in chunks if chunk.may_have_long_values]
        return Excerpt(ranges, ending, text_pages)

    def _ending(
        self, positions: Sequence[int], schema: ArrowSchema, row_groups: Sequence[int], shift_of: Callable[[Chunk], int]
    ) -> bytes:
        chosen = [self.columns[position] for position in positions]
        root = thrift.struct(self._root.fields | {_NUM_CHILDREN: thrift.i32(len(chosen))})
        groups = []
        for index in row_groups:
            kept = thrift.structs([_moved(chunk, shift_of(chunk)) for chunk in self.chunks(index, positions)])
            sizes = {key: self._groups[index][key] for key in (_TOTAL_BYTE_SIZE, _GROUP_ROWS)}
            groups.append(thrift.struct(sizes | {_COLUMNS: kept}))
        hint = io.BytesIO()
        write_ipc_stream(RecordBatchReader.from_batches(schema, []), hint, compression=None)
        entry = {1: thrift.binary(b"ARROW:schema"), 2: thrift.binary(base64.b64encode(hint.getvalue()))}
        footer = thrift.struct(
            {key: value for key, value in self._fields.items() if key in (_VERSION, _CREATED_BY)}
            | {
                _SCHEMA: thrift.structs([root, *(element for column in chosen for element in column.elements)]),
                _NUM_ROWS: thrift.i64(self.height_of(row_groups)),
                _ROW_GROUPS: thrift.structs(groups),
                _KEY_VALUES: thrift.structs([thrift.struct(entry)]),
            }
        ).raw
        return footer + len(footer).to_bytes(4, "little") + MAGIC


def _moved(chunk: Chunk, shift: int) -> Value:
    """A ColumnChunk with only what decoding needs. A reader starts at the data page, and finds a dictionary there too."""
    fields = {key: value for key, value in chunk.metadata.items() if key <= _PACKED_SIZE}
    fields[_DATA_PAGE] = thrift.i64(chunk.start - shift)
    return thrift.struct({_FILE_OFFSET: thrift.i64(0), _CHUNK_METADATA: thrift.struct(fields)})


def long_entry_bytes(page: bytes) -> int:
    """The average size of the entries, if this starts a dictionary page with long ones."""
    if not page.startswith(b"\x15\x04"):
        return 0
    header = Value(thrift.STRUCT, page).fields
    average = header[_PAGE_SIZE].integer // max(1, header[_DICTIONARY_HEADER].fields[_ENTRIES].integer)
    return average if average >= LONG_VALUE else 0


def _top_columns(elements: list[Value]) -> list[_TopColumn]:
    """The schema is a tree written depth first."""
    columns: list[_TopColumn] = []
    first = first_leaf = leaf = pending = 0
    types: set[int] = set()
    for index, element in enumerate(elements):
        fields = element.fields
        children = fields[_NUM_CHILDREN].integer if _NUM_CHILDREN in fields else 0
        if not children and _TYPE in fields:
            leaf += 1
            types.add(fields[_TYPE].integer)
        pending += children - 1
        if pending < 0:
            columns.append(_TopColumn(elements[first : index + 1], range(first_leaf, leaf), types))
            first, first_leaf, pending, types = index + 1, leaf, 0, set()
    return columns


class _Spliced(io.RawIOBase):
    """A file up to `cut`, and then `ending`."""

    def __init__(self, file: IO[bytes], cut: int, ending: bytes) -> None:
        self._file: Any = file
        self._cut = cut
        self._ending = ending
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._cut + len(self._ending))[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position < self._cut:
            self._file.seek(self._position)
            count: int = self._file.readinto(memoryview(buffer)[: self._cut - self._position])
        else:
            piece = self._ending[self._position - self._cut :][: len(buffer)]
            count = len(piece)
            buffer[:count] = piece
        self._position += count
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
