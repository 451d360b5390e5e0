"""The records of .xls and .xlsb workbooks, for what calamine does not tell."""

import struct
from collections.abc import Iterator

from lite.formats.codecs.excel.parts import Parts

OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_LAST_SECTOR = 0xFFFFFFFA
_SHEET = 156


def xls_records(stream: bytes, position: int = 0) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, stream[position + 4 : (position := position + 4 + size)]


def workbook_stream(content: bytes) -> bytes:
    """The Workbook stream of an OLE compound file."""
    size = 1 << content[30]

    def sector(number: int) -> bytes:
        return content[(number + 1) * size : (number + 2) * size]

    def numbers(data: bytes) -> list[int]:
        return list(struct.unpack_from(f"<{len(data) // 4}I", data))

    def chain(number: int) -> bytes:
        return b"".join(map(sector, _linked(table, number)))

    directory, mini_table, more = struct.unpack_from("<48xI8xI4xI", content)
    fat_sectors = numbers(content[76:512])
    while more < _LAST_SECTOR and len(fat_sectors) < len(content) // size and (listed := numbers(sector(more))):
        fat_sectors, more = [*fat_sectors, *listed[:-1]], listed[-1]
    table = numbers(b"".join(map(sector, dict.fromkeys(fat_sectors))))
    entries = chain(directory)
    for name, start, length in struct.iter_unpack("<64s52xII4x", entries[: len(entries) // 128 * 128]):
        if name.decode("utf-16-le", "replace").partition("\0")[0].lower() in ("workbook", "book"):
            if length >= 4096:
                return chain(start)[:length]
            # A small stream is in 64-byte pieces of the root entry's stream.
            root, pieces = chain(numbers(entries[116:120])[0]), _linked(numbers(chain(mini_table)), start)
            return b"".join(root[piece * 64 : piece * 64 + 64] for piece in pieces)[:length]
    return b""


def _linked(table: list[int], number: int) -> list[int]:
    seen: dict[int, None] = {}
    while number < len(table) and number not in seen:
        seen[number], number = None, table[number]
    return list(seen)


def xlsb_records(data: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0

    def number() -> int:
        nonlocal position
        value = shift = 0
        for byte in data[position : position + 4]:
            value, shift, position = value | (byte & 127) << shift, shift + 7, position + 1
            if byte < 128:
                break
        return value

    while position < len(data):
        kind, size = number(), number()
        yield kind, data[position : (position := position + size)]


def xlsb_path(parts: Parts, sheet: str) -> str:
    paths = {link.id: link.path for link in parts.links(parts.workbook)}
    for kind, record in xlsb_records(parts.stored(parts.workbook)):
        if kind == _SHEET:
            end = 12 + 2 * int.from_bytes(record[8:12], "little")
            if record[end + 4 :].decode("utf-16-le", "replace") == sheet:
                return paths.get(record[12:end].decode("utf-16-le"), "")
    return ""
