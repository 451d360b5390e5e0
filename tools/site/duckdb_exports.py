"""A patch to DuckDB-Wasm: removes the exports that only an extension would link to. Its code is unchanged.

There are over 70,000 of them, a fifth of the file, and every start would register each one. We load no extension.
"""

import io
from collections.abc import Iterator

_HEADER_BYTES = 8
_IMPORTS, _EXPORTS = 2, 7
_CPP_PREFIX = b"_Z"
# Emscripten exports a function with 64-bit arguments twice.
_DUPLICATE_PREFIX = b"orig$"
# web/src/engine/patches/duckdb/cApi.ts calls this one.
_DICTIONARY = b"_ZN6duckdb6Vector10DictionaryERS0_yRKNS_15SelectionVectorEy"


def _read_number(stream: io.BytesIO) -> int:
    number = shift = 0
    while True:
        (byte,) = stream.read(1)
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number


def _encode_number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _encode_number(value >> 7)


def _with_length(content: bytes) -> bytes:
    return _encode_number(len(content)) + content


def _sections(module: bytes) -> Iterator[tuple[int, bytes]]:
    stream = io.BytesIO(module[_HEADER_BYTES:])
    while kind := stream.read(1):
        yield kind[0], stream.read(_read_number(stream))


def _filter_exports(exports: bytes, imports: bytes) -> bytes:
    """JavaScript calls C names, and the module imports a few of its own C++ names."""
    stream, kept = io.BytesIO(exports), []
    for _ in range(_read_number(stream)):
        name = stream.read(_read_number(stream))
        target = stream.read(1) + _encode_number(_read_number(stream))
        symbol = name.removeprefix(_DUPLICATE_PREFIX)
        if not symbol.startswith(_CPP_PREFIX) or name == _DICTIONARY or symbol in imports:
            kept.append(_with_length(name) + target)
    return _encode_number(len(kept)) + b"".join(kept)


def trim_exports(module: bytes) -> bytes:
    sections = list(_sections(module))
    imports = dict(sections)[_IMPORTS]
    return module[:_HEADER_BYTES] + b"".join(
        bytes([kind]) + _with_length(_filter_exports(content, imports) if kind == _EXPORTS else content)
        for kind, content in sections
    )
