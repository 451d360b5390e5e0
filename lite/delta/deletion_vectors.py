"""The rows of a data file that other writers have marked as deleted."""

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
    """None if the vector is in the log itself."""
    if vector.storage_type != "u":
        return vector.path_or_inline_dv if vector.storage_type == "p" else None
    folder, coded = vector.path_or_inline_dv[:-20], vector.path_or_inline_dv[-20:]
    return f"{folder}{'/' * bool(folder)}deletion_vector_{uuid.UUID(bytes=_decode_z85(coded))}.bin"


def deleted_rows(log: DeltaLog, vector: DeletionVector | None) -> set[int]:
    if vector is None:
        return set()
    with decoding(f'A deletion vector of table "{log.name}"', "a bitmap that we know"):
        if (path := path_of(vector)) is None:
            data = _decode_z85(vector.path_or_inline_dv)
        else:
            with log.file(path).blob.open() as file:
                file.seek((vector.offset or 1) + 4)
                data = file.read(vector.size_in_bytes)
                if zlib.crc32(data) != int.from_bytes(file.read(4), "big"):
                    raise ValueError("its checksum is wrong")
        rows = set(_rows(BytesIO(data)))
        # An inline vector is part of the log, so other readers believe it over the size and count beside it.
        if path is not None and len(rows) != vector.cardinality:
            raise ValueError("it does not hold the rows that the log counts")
    return rows


def _take(data: BytesIO, layout: str, order: str = "<") -> tuple[int, ...]:
    return struct.unpack(order + layout, data.read(struct.calcsize(order + layout)))


def _rows(data: BytesIO) -> Iterator[int]:
    """An array of bitmaps, one for each value of a row number's upper 32 bits."""
    magic = data.read(4)
    if magic == _PORTABLE.to_bytes(4, "little"):
        for _ in range(_take(data, "Q")[0]):
            (high,) = _take(data, "I")
            yield from (high << 32 | low for low in _roaring(data))
    elif magic in (_NATIVE.to_bytes(4, "little"), _NATIVE.to_bytes(4, "big")):
        # Spark writes this older layout little-endian, and the protocol's own example has it big-endian.
        order = "<" if magic == _NATIVE.to_bytes(4, "little") else ">"
        for high in range(_take(data, "I", order)[0]):
            bitmap = BytesIO(data.read(_take(data, "I", order)[0]))
            yield from (high << 32 | low for low in _roaring(bitmap))
    else:
        raise ValueError("its magic number is unknown")


def _roaring(data: BytesIO) -> Iterator[int]:
    """A 32-bit RoaringBitmap in its portable form."""
    cookie, more = _take(data, "HH")
    count = more + 1 if cookie == _WITH_RUNS else _take(data, "I")[0]
    run_flags = int.from_bytes(data.read((count + 7) // 8), "little") if cookie == _WITH_RUNS else 0
    headers = [_take(data, "HH") for _ in range(count)]
    if cookie == _WITHOUT_RUNS or count >= 4:
        data.read(4 * count)  # offsets, for readers that jump
    for number, (key, last) in enumerate(headers):
        base = key << 16
        if run_flags >> number & 1:
            for start, extra in [_take(data, "HH") for _ in range(_take(data, "H")[0])]:
                yield from range(base + start, base + start + extra + 1)
        elif last < 4096:
            yield from (base + low for low in _take(data, f"{last + 1}H"))
        else:
            bits = f"{int.from_bytes(data.read(8192), 'little'):b}"[::-1]
            yield from (base + low for low, bit in enumerate(bits) if bit == "1")
