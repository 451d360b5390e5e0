"""Reads deletion vectors: the rows of a data file that other writers have marked as deleted."""

import base64
import struct
import uuid
import zlib
from collections.abc import Iterator
from io import BytesIO
from string import ascii_lowercase, ascii_uppercase, digits

from lite.delta.actions import DeletionVector
from lite.delta.log import DeltaLog
from lite.formats.common import decoding

_Z85 = digits + ascii_lowercase + ascii_uppercase + ".-:+=^!/*?&<>()[]{}@%$#"
_BASE85 = digits + ascii_uppercase + ascii_lowercase + "!#$%&()*+-;<=>?@^_`{|}~"
_PORTABLE, _NATIVE = 1681511377, 1681511376
_WITH_RUNS, _WITHOUT_RUNS = 12347, 12346


def _decode_z85(text: str) -> bytes:
    return base64.b85decode(text.translate(str.maketrans(_Z85, _BASE85)))


def path_of(vector: DeletionVector) -> str | None:
    """The path of the vector's file, or None if the vector is stored inline in the log."""
    if vector.storage_type != "u":
        return vector.path_or_inline_dv if vector.storage_type == "p" else None
    folder, encoded = vector.path_or_inline_dv[:-20], vector.path_or_inline_dv[-20:]
    return f"{folder}{'/' * bool(folder)}deletion_vector_{uuid.UUID(bytes=_decode_z85(encoded))}.bin"


def deleted_rows(log: DeltaLog, vector: DeletionVector | None) -> set[int]:
    if vector is None:
        return set()
    with decoding(f'A deletion vector of table "{log.name}"', "a supported bitmap"):
        if (path := path_of(vector)) is None:
            data = _decode_z85(vector.path_or_inline_dv)
        else:
            with log.file(path).blob.open() as file:
                file.seek((vector.offset or 1) + 4)
                data = file.read(vector.size_in_bytes)
                if zlib.crc32(data) != int.from_bytes(file.read(4), "big"):
                    raise ValueError("its checksum is wrong")
        rows = set(_row_indexes(BytesIO(data)))
        # Other readers trust an inline vector even if the size and cardinality beside it disagree, so we do too.
        if path is not None and len(rows) != vector.cardinality:
            raise ValueError("its number of rows differs from the cardinality in the log")
    return rows


def _unpack(data: BytesIO, layout: str, order: str = "<") -> tuple[int, ...]:
    return struct.unpack(order + layout, data.read(struct.calcsize(order + layout)))


def _row_indexes(data: BytesIO) -> Iterator[int]:
    """An array of bitmaps, one for each value of a row number's upper 32 bits."""
    magic = data.read(4)
    if magic == _PORTABLE.to_bytes(4, "little"):
        for _ in range(_unpack(data, "Q")[0]):
            (high,) = _unpack(data, "I")
            yield from (high << 32 | low for low in _read_roaring_bitmap(data))
    elif magic in (_NATIVE.to_bytes(4, "little"), _NATIVE.to_bytes(4, "big")):
        # Spark writes this older layout little-endian, and the protocol's own example has it big-endian.
        order = "<" if magic == _NATIVE.to_bytes(4, "little") else ">"
        for high in range(_unpack(data, "I", order)[0]):
            bitmap = BytesIO(data.read(_unpack(data, "I", order)[0]))
            yield from (high << 32 | low for low in _read_roaring_bitmap(bitmap))
    else:
        raise ValueError("its magic number is unknown")


def _read_roaring_bitmap(data: BytesIO) -> Iterator[int]:
    """A 32-bit RoaringBitmap in its portable form."""
    cookie, more = _unpack(data, "HH")
    count = more + 1 if cookie == _WITH_RUNS else _unpack(data, "I")[0]
    run_flags = int.from_bytes(data.read((count + 7) // 8), "little") if cookie == _WITH_RUNS else 0
    headers = [_unpack(data, "HH") for _ in range(count)]
    if cookie == _WITHOUT_RUNS or count >= 4:
        data.read(4 * count)  # skip the offset header, which only random access needs
    for number, (key, last) in enumerate(headers):
        base = key << 16
        if run_flags >> number & 1:
            for start, extra in [_unpack(data, "HH") for _ in range(_unpack(data, "H")[0])]:
                yield from range(base + start, base + start + extra + 1)
        elif last < 4096:
            yield from (base + low for low in _unpack(data, f"{last + 1}H"))
        else:
            bits = f"{int.from_bytes(data.read(8192), 'little'):b}"[::-1]
            yield from (base + low for low, bit in enumerate(bits) if bit == "1")
