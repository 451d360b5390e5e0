"""Repairs the compressed Arrow IPC that arro3 0.9 writes when built for 32 bits, as it is in the browser.

It gives a buffer's unpacked length in four bytes, where the format asks for eight. Nothing else is wrong.
"""

import struct
from typing import IO

from lite.formats.codecs.arrow.validation import (
    BATCH_BLOCKS,
    BLOCK,
    BODY_LENGTH,
    BUFFER,
    BUFFERS,
    MESSAGE_MARK,
    Table,
    buffers_of,
    root_of,
)

# How an LZ4 frame and a Zstandard frame start. In a valid buffer, the upper half of the length is there.
_CODEC_MAGICS = (b"\x04\x22\x4d\x18", b"\x28\xb5\x2f\xfd")
_ALIGNMENT = 64


def _repair_body(message: Table, body: bytes) -> bytearray:
    """The message is changed to match."""
    repaired, locations = bytearray(), []
    batch, buffers = buffers_of(message)
    for offset, size in buffers:
        buffer = body[offset : offset + size]
        buffer = buffer[:4] + bytes(4) + buffer[4:] if buffer[4:8] in _CODEC_MAGICS else buffer
        locations.append((len(repaired), len(buffer)))
        repaired += buffer + bytes(-len(buffer) % _ALIGNMENT)
    if buffers:
        batch.put_structs(BUFFERS, BUFFER, locations)
    if position := message.position_of(BODY_LENGTH):
        struct.pack_into("<Q", message.data, position, len(repaired))
    return repaired


def copy_repaired(source: IO[bytes], target: IO[bytes], is_stream: bool) -> None:
    head = source.read(_ALIGNMENT + len(MESSAGE_MARK))
    position = source.seek(head.index(MESSAGE_MARK))
    target.write(head[:position])
    blocks = []
    while length := int.from_bytes((prefix := source.read(8))[4:], "little"):
        message = root_of(source.read(length))
        body = _repair_body(message, source.read(message.number(BODY_LENGTH, "Q")))
        target.writelines([prefix, message.data, body])
        blocks.append((position, len(prefix) + length, len(body)))
        position += len(prefix) + length + len(body)
    target.write(prefix)
    if not is_stream:
        footer = root_of(source.read())
        footer.put_structs(BATCH_BLOCKS, BLOCK, blocks[1:])  # the first is the schema, and we write no dictionary
        target.write(footer.data)
