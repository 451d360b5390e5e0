"""Checks the sizes that an Arrow IPC file claims. arro3 would allocate them without checking, and a failure there kills Python."""

import struct
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from lite.errors import UnsupportedError
from lite.formats.common import File
from lite.formats.files.compression import check_unpacked_size

# Field numbers of Arrow's Message.fbs and File.fbs.
_HEADER_TYPE, _HEADER, BODY_LENGTH = 1, 2, 3
_DICTIONARY_BATCH, _RECORD_BATCH, _DICTIONARY_DATA = 2, 3, 1
_NODES, BUFFERS, _COMPRESSION = 1, 2, 3
_FOOTER_SCHEMA, _DICTIONARY_BLOCKS, BATCH_BLOCKS = 1, 2, 3
_SCHEMA, _ENDIANNESS = 1, 0
BUFFER, BLOCK = "<QQ", "<QI4xQ"
MESSAGE_MARK = b"\xff" * 4
_CUT_SHORT = "it is shorter than its header says, so it may be cut short"


class Table(NamedTuple):
    """A table in a FlatBuffer."""

    data: bytearray
    position: int

    def _read(self, code: str, position: int) -> int:
        return int(struct.unpack_from(f"<{code}", self.data, position)[0])

    def position_of(self, field: int) -> int | None:
        layout = self.position - self._read("i", self.position)
        offset = self._read("H", layout + 4 + 2 * field) if 4 + 2 * field < self._read("H", layout) else 0
        return self.position + offset if offset else None

    def number(self, field: int, code: str) -> int:
        return self._read(code, position) if (position := self.position_of(field)) else 0

    def table(self, field: int) -> "Table":
        return Table(self.data, (self.position_of(field) or 0) + self.number(field, "I"))

    def structs(self, field: int, layout: str) -> Iterator[tuple[int, ...]]:
        start = self.table(field).position
        count = self._read("I", start) if self.position_of(field) else 0
        return struct.iter_unpack(layout, self.data[start + 4 : start + 4 + count * struct.calcsize(layout)])

    def put_structs(self, field: int, layout: str, values: Sequence[tuple[int, ...]]) -> None:
        """Overwrites the structs of a field with the same number of new ones."""
        for number, value in enumerate(values):
            struct.pack_into(
                layout, self.data, self.table(field).position + 4 + number * struct.calcsize(layout), *value
            )


def root_of(data: bytes) -> Table:
    return Table(bytearray(data), int.from_bytes(data[:4], "little"))


def buffers_of(message: Table) -> tuple[Table, list[tuple[int, ...]]]:
    """Its batch, and the offset and size of each buffer in its body."""
    kind, header = message.number(_HEADER_TYPE, "B"), message.table(_HEADER)
    batch = header.table(_DICTIONARY_DATA) if kind == _DICTIONARY_BATCH else header
    return batch, list(batch.structs(BUFFERS, BUFFER)) if kind in (_DICTIONARY_BATCH, _RECORD_BATCH) else []


def _check_byte_order(schema: Table) -> None:
    """arro3 would read the numbers with their bytes the wrong way round."""
    if schema.number(_ENDIANNESS, "H"):
        raise UnsupportedError("Big-endian Arrow data is not supported. Read it with PyArrow and save it again.")


def _check_message(file: File, content: IO[bytes]) -> bool:
    """Moves past the next message, and says whether there was one."""
    prefix = content.read(4)
    prefix = content.read(4) if prefix == MESSAGE_MARK else prefix
    length = int.from_bytes(prefix, "little")
    if len(prefix) < 4 or content.tell() + length > file.blob.size:
        raise ValueError(_CUT_SHORT)
    if length == 0:
        return False
    message = root_of(content.read(length))
    if message.number(_HEADER_TYPE, "B") == _SCHEMA:
        _check_byte_order(message.table(_HEADER))
    body = content.tell()
    end = body + message.number(BODY_LENGTH, "Q")
    if end > file.blob.size:
        raise ValueError(_CUT_SHORT)
    batch, buffers = buffers_of(message)
    if any(body + offset + size > end for offset, size in buffers):
        raise ValueError("a column lies outside its batch")
    if buffers and batch.position_of(_COMPRESSION):
        for offset, size in buffers:
            content.seek(body + offset)
            unpacked = int.from_bytes(content.read(min(size, 8)), "little", signed=True)
            check_unpacked_size(file.name, size, unpacked, 2 << 30)
    elif buffers:
        largest = max(size for _, size in buffers)
        if any(
            nulls > rows or (0 < nulls < rows and rows > 8 * largest) for rows, nulls in batch.structs(_NODES, "<QQ")
        ):
            raise ValueError("a column has more rows than its batch has room for")
    content.seek(end)
    return True


def check_framing(file: File, content: IO[bytes], is_stream: bool) -> None:
    if is_stream:
        while _check_message(file, content):
            pass
    else:
        content.seek(-10, 2)
        length, magic = struct.unpack("<I6s", content.read())
        if magic != b"ARROW1" or length > file.blob.size - 10:
            raise ValueError(_CUT_SHORT)
        content.seek(-10 - length, 2)
        footer = root_of(content.read(length))
        _check_byte_order(footer.table(_FOOTER_SCHEMA))
        for start, header, body in (
            block for field in (_DICTIONARY_BLOCKS, BATCH_BLOCKS) for block in footer.structs(field, BLOCK)
        ):
            if start + header + body > file.blob.size:
                raise ValueError(_CUT_SHORT)
            content.seek(start)
            _check_message(file, content)
    content.seek(0)
