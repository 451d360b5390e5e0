"""Reads a Parquet footer, and presents the file to arro3 with a rewritten one.

arro3 cannot select columns or row groups, or choose how to read INT96, but it follows the footer.
"""

import base64
import io
from collections.abc import Sequence
from functools import cached_property
from typing import IO, Any, NamedTuple

from arro3.core import RecordBatchReader, Schema as ArrowSchema
from arro3.io import write_ipc_stream

from lite.formats.codecs.parquet import thrift
from lite.formats.codecs.parquet.thrift import Value
from lite.formats.files.expansion import LONG_VALUE
from lite.runtime.contracts import Blob

MAGIC = b"PAR1"
# Field numbers of parquet.thrift: FileMetaData, then SchemaElement, RowGroup, and on down to Statistics.
_VERSION, _SCHEMA, _NUM_ROWS, _ROW_GROUPS, _KEY_VALUES, _CREATED_BY = 1, 2, 3, 4, 5, 6
_TYPE, _NAME, _NUM_CHILDREN, _FIELD_ID = 1, 4, 5, 9
_COLUMNS, _TOTAL_BYTE_SIZE, _GROUP_ROWS = 1, 2, 3
_CHUNK_METADATA, _STATISTICS, _NULL_COUNT, _MAX_VALUE, _MIN_VALUE = 3, 12, 3, 5, 6
_VALUES, _UNPACKED_SIZE, _DATA_PAGE, _DICTIONARY_PAGE = 5, 6, 9, 11
_PAGE_SIZE, _DICTIONARY_HEADER, _ENTRIES = 2, 7, 1
_INT96, _BYTE_ARRAY = 3, 6


class _TopColumn(NamedTuple):
    elements: list[Value]
    leaves: range
    has_int96: bool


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
            self._fields = Value(thrift.STRUCT, file.read()).fields
        self._root, *elements = self._fields[_SCHEMA].items
        self.columns = _top_columns(elements)
        self._groups = [group.fields for group in self._fields[_ROW_GROUPS].items]
        self.group_heights = [group[_GROUP_ROWS].integer for group in self._groups]
        self.height = sum(self.group_heights)
        self.decoded_bytes = sum(group[_TOTAL_BYTE_SIZE].integer for group in self._groups)

    @cached_property
    def _chunks(self) -> list[list[Value]]:
        return [group[_COLUMNS].items for group in self._groups]

    @property
    def names_by_id(self) -> dict[int, str]:
        """The names of the fields at every depth that have an id."""
        elements = (element.fields for column in self.columns for element in column.elements)
        return {each[_FIELD_ID].integer: each[_NAME].content.decode() for each in elements if _FIELD_ID in each}

    def statistics(self, position: int) -> list[GroupStatistics]:
        """A flat column's statistics for each row group. The list is empty unless all groups have them."""
        found = []
        for group, chunks in zip(self._groups, self._chunks, strict=True):
            statistics = chunks[self.columns[position].leaves[0]].fields[_CHUNK_METADATA].fields.get(_STATISTICS)
            fields = statistics.fields if statistics else {}
            if _NULL_COUNT not in fields:
                return []
            ends = (fields[end].content if end in fields else None for end in (_MIN_VALUE, _MAX_VALUE))
            found.append(GroupStatistics(group[_GROUP_ROWS].integer, fields[_NULL_COUNT].integer, *ends))
        return found

    def repeated_bytes(self, positions: Sequence[int]) -> int:
        """What long values add to these columns when their dictionaries are decoded, by the average of each."""
        leaves = [leaf for position in positions for leaf in self.columns[position].leaves]
        total = 0
        with self._blob.open() as file:
            for chunk in (chunks[leaf].fields[_CHUNK_METADATA].fields for chunks in self._chunks for leaf in leaves):
                if chunk[_TYPE].integer == _BYTE_ARRAY and chunk[_UNPACKED_SIZE].integer >= LONG_VALUE:
                    file.seek(
                        (_DICTIONARY_PAGE in chunk and chunk[_DICTIONARY_PAGE].integer) or chunk[_DATA_PAGE].integer
                    )
                    total += _long_entry_bytes(file.read(64)) * chunk[_VALUES].integer
        return total

    def height_of(self, row_groups: Sequence[int] | None) -> int:
        return self.height if row_groups is None else sum(self.group_heights[group] for group in row_groups)

    def view(self, positions: Sequence[int], schema: ArrowSchema, row_groups: Sequence[int] | None = None) -> IO[bytes]:
        """The file as if it had only these columns, of these Arrow types, and only these row groups."""
        chosen = [self.columns[position] for position in positions]
        root = thrift.struct(self._root.fields | {_NUM_CHILDREN: thrift.i32(len(chosen))})
        groups = []
        for index in range(len(self._groups)) if row_groups is None else row_groups:
            group, chunks = self._groups[index], self._chunks[index]
            kept = thrift.structs([chunks[leaf] for column in chosen for leaf in column.leaves])
            groups.append(
                thrift.struct({key: group[key] for key in (_TOTAL_BYTE_SIZE, _GROUP_ROWS)} | {_COLUMNS: kept})
            )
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
        ending = footer + len(footer).to_bytes(4, "little") + MAGIC
        return io.BufferedReader(_Spliced(self._blob.open(), self._start, ending))


def _long_entry_bytes(page: bytes) -> int:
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
    has_int96 = False
    for index, element in enumerate(elements):
        fields = element.fields
        children = fields[_NUM_CHILDREN].integer if _NUM_CHILDREN in fields else 0
        if not children and _TYPE in fields:
            leaf += 1
            has_int96 |= fields[_TYPE].integer == _INT96
        pending += children - 1
        if pending < 0:
            columns.append(_TopColumn(elements[first : index + 1], range(first_leaf, leaf), has_int96))
            first, first_leaf, pending, has_int96 = index + 1, leaf, 0, False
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
