"""The format of the parse cache's files: Arrow streams of one column each, and then a JSON footer that locates them.

Every piece has a checksum, and is read only when a query needs it. Nothing in such a file is code.
"""

import io
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

import msgspec
from arro3.core import Array, RecordBatch
from arro3.io import read_ipc_stream, write_ipc_stream

from lite.dtypes import DataType, Schema
from lite.engine.arrow import arrow_schema, dtype_of
from lite.errors import FileError
from lite.formats.cells import Reject
from lite.notices import Notice
from lite.runtime.contracts import Blob
from lite.runtime.patches.arro3 import empty_batch, fields_of

# The footer's length and checksum.
_TAIL = struct.Struct("<II")


class DamagedEntry(BaseException):
    """It may be found in the middle of a query, so the call ends, and is repeated without the entry."""


class Piece(NamedTuple):
    offset: int
    size: int
    checksum: int


class _StoredChange(msgspec.Struct):
    path: tuple[str | int, ...]
    value: Any = msgspec.UNSET


class _StoredChoice(_StoredChange, kw_only=True):
    label: str
    node: str | None
    also: list[_StoredChange]


class StoredNotice(msgspec.Struct):
    """A `Notice`, whose JSON omits the value of a choice that removes a setting."""

    text: str
    level: Any
    choices: list[_StoredChoice]
    node: str | None

    @staticmethod
    def of(notice: Notice) -> "StoredNotice":
        return msgspec.json.decode(msgspec.json.encode(notice), type=StoredNotice)

    def restored(self) -> Notice:
        return msgspec.convert(self, Notice, from_attributes=True)


class Footer(msgspec.Struct):
    """What a read has found. `columns` has those that were parsed, and `sizes` the estimated bytes of all."""

    key: str
    name: str
    schema: Piece
    height: int
    columns: dict[str, list[Piece]]
    sizes: dict[str, int]
    unproven: list[str]
    notices: list[StoredNotice]
    detected: dict[str, str]
    suggestions: dict[str, list[str]]
    fingerprint: str
    rejects: list[Reject]


def _write_batch(file: IO[bytes], batch: RecordBatch) -> Piece:
    write_ipc_stream(batch, stream := io.BytesIO(), compression=None)
    piece = Piece(file.tell(), stream.tell(), zlib.crc32(stream.getbuffer()))
    file.write(stream.getbuffer())
    return piece


def write_array(file: IO[bytes], array: Array) -> Piece:
    return _write_batch(file, RecordBatch.from_pydict({"values": array}))


def write_schema(file: IO[bytes], schema: Schema) -> Piece:
    return _write_batch(file, empty_batch(arrow_schema(schema)))


def write_footer(file: IO[bytes], footer: Footer) -> None:
    text = msgspec.json.encode(footer)
    file.write(text + _TAIL.pack(len(text), zlib.crc32(text)))


class ParsedFile:
    """Raises `DamagedEntry` for a piece that is changed, cut short or gone."""

    def __init__(self, blob: Blob, key: str) -> None:
        self._blob = blob
        self.is_damaged = False
        with self._checking():
            size, checksum = _TAIL.unpack(self._bytes(blob.size - _TAIL.size, _TAIL.size))
            text = self._read(Piece(blob.size - _TAIL.size - size, size, checksum))
            self.footer = msgspec.json.decode(text, type=Footer)
            if self.footer.key != key:
                raise ValueError("It is the entry of another read.")
            fields = fields_of(read_ipc_stream(io.BytesIO(self._read(self.footer.schema))).schema)
            self.schema: dict[str, DataType] = {field.name: dtype_of(field) for field in fields}
        self._read_in_full: set[str] = set()

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except (FileError, OSError, ValueError, struct.error, msgspec.DecodeError) as error:
            self.is_damaged = True
            raise DamagedEntry from error

    def _bytes(self, offset: int, size: int) -> bytes:
        with self._blob.open() as file:
            file.seek(offset)
            return file.read(size)

    def _read(self, piece: Piece) -> bytes:
        if zlib.crc32(data := self._bytes(piece.offset, piece.size)) != piece.checksum:
            raise ValueError("The checksum differs.")
        return data

    def arrays(self, columns: Sequence[str]) -> Iterator[list[Array]]:
        """Batches of these columns, in the types in which DuckDB stores them."""
        for pieces in zip(*(self.footer.columns[name] for name in columns), strict=True):
            with self._checking():
                streams = list(map(self._read, pieces))
            yield [read_ipc_stream(io.BytesIO(stream)).read_next_batch().column(0) for stream in streams]
        self._read_in_full.update(columns)

    def was_read_in_full(self, columns: Sequence[str]) -> bool:
        return self._read_in_full.issuperset(columns)
