"""The records of .xls and .xlsb workbooks, for what calamine does not tell."""

import io
import struct
from collections.abc import Iterator

from lite.formats.codecs.excel.parts import Parts

OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_SHEET = 156


def xls_records(stream: bytes, position: int = 0) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, stream[position + 4 : (position := position + 4 + size)]


def workbook_stream(content: bytes) -> bytes:
    """The Workbook stream of an OLE compound file. Excel 95 calls it Book."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(content)) as compound:
        name = next(filter(compound.exists, ("Workbook", "Book")), None)
        return compound.openstream(name).read() if name else b""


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
