"""Enough of Thrift's compact protocol to take a Parquet footer apart and put it together again.

Values stay as their raw bytes, so whatever we do not know passes through unchanged.
"""

from typing import Any, NamedTuple

I32, I64, BINARY, LIST, STRUCT = 5, 6, 8, 9, 12
_FIXED_SIZES = {1: 0, 2: 0, 3: 1, 7: 8, 13: 16}


class Value(NamedTuple):
    kind: int
    raw: bytes
    # The fields or items, if they were found on the way to its end.
    parts: Any = None

    @property
    def integer(self) -> int:
        return _unzigzag(_read_varint(self.raw, 0)[0])

    @property
    def content(self) -> bytes:
        return self.raw[_read_varint(self.raw, 0)[1] :]

    @property
    def fields(self) -> dict[int, "Value"]:
        if self.kind != STRUCT:
            raise ValueError("its footer is invalid")
        return self.parts or self.split(1).parts  # type: ignore[no-any-return]

    @property
    def items(self) -> list["Value"]:
        if self.kind != LIST:
            raise ValueError("its footer is invalid")
        return self.parts or self.split(1).parts  # type: ignore[no-any-return]

    def split(self, depth: int) -> "Value":
        """With its parts found down to this depth. Finding them level by level would take a pass for each."""
        return _read(self.raw, 0, self.kind, depth)[0]


def i32(number: int) -> Value:
    return Value(I32, _varint(number << 1))


def i64(number: int) -> Value:
    return Value(I64, _varint(number << 1))


def binary(content: bytes) -> Value:
    return Value(BINARY, _varint(len(content)) + content)


def struct(fields: dict[int, Value]) -> Value:
    parts = (bytes([value.kind]) + _varint(number << 1) + value.raw for number, value in sorted(fields.items()))
    return Value(STRUCT, b"".join(parts) + b"\0")


def structs(items: list[Value]) -> Value:
    return Value(LIST, bytes([0xF0 | STRUCT]) + _varint(len(items)) + b"".join(item.raw for item in items))


def _varint(number: int) -> bytes:
    coded = bytearray()
    while number > 127:
        coded.append(number & 127 | 128)
        number >>= 7
    return bytes([*coded, number])


def _read_varint(data: bytes, position: int) -> tuple[int, int]:
    number = 0
    for shift in range(0, 70, 7):
        byte = data[position]
        position += 1
        number |= (byte & 127) << shift
        if byte < 128:
            return number, position
    raise ValueError("a number in its footer has no end")


def _unzigzag(coded: int) -> int:
    return (coded >> 1) ^ -(coded & 1)


def _read_list_header(data: bytes, position: int) -> tuple[int, int, int]:
    kind, count = data[position] & 15, data[position] >> 4
    count, position = _read_varint(data, position + 1) if count == 15 else (count, position + 1)
    if count > len(data):
        raise ValueError("a list in its footer is longer than the footer")
    return 3 if kind in (1, 2) else kind, count, position  # in a list, a boolean takes a byte


def _read(data: bytes, start: int, kind: int, depth: int) -> tuple[Value, int]:
    parts: Any = None
    if depth and kind == STRUCT:
        parts, end, number = {}, start + 1, 0
        while header := data[end - 1]:
            if header >> 4:
                number += header >> 4
            else:
                coded, end = _read_varint(data, end)
                number = _unzigzag(coded)
            parts[number], end = _read(data, end, header & 15, depth - 1)
            end += 1
    elif depth and kind == LIST:
        item_kind, count, end = _read_list_header(data, start)
        parts = []
        for _ in range(count):
            item, end = _read(data, end, item_kind, depth - 1)
            parts.append(item)
    else:
        end = _skip(data, start, kind)
    return Value(kind, data[start:end], parts), end


def _skip(data: bytes, position: int, kind: int) -> int:
    if 4 <= kind <= I64:
        while data[position] > 127:
            position += 1
        return position + 1
    if kind == BINARY:
        length, position = _read_varint(data, position)
        return position + length
    if kind == STRUCT:
        while header := data[position]:
            position = position + 1 if header >> 4 else _skip(data, position + 1, I32)
            if 4 <= header & 15 <= I64:  # Most fields are numbers, and a call for each would double the time.
                while data[position] > 127:
                    position += 1
                position += 1
            else:
                position = _skip(data, position, header & 15)
        return position + 1
    if kind in (LIST, 10):
        item_kind, count, position = _read_list_header(data, position)
        for _ in range(count):
            position = _skip(data, position, item_kind)
        return position
    if kind not in _FIXED_SIZES:
        raise ValueError("its footer is invalid")
    return position + _FIXED_SIZES[kind]
