"""Files that are compressed with gzip or zstd."""

import gzip
import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lite.errors import LimitError
from lite.formats.common import File, decoding
from lite.runtime.contracts import Blob, Runtime, read_bytes

SUFFIXES = {".gz": "gzip", ".gzip": "gzip", ".zst": "zstd"}
MAX_UNPACKED_BYTES = 16 << 30
# Real tables shrink some 5 to 50 times. Up to this size any ratio is allowed.
MAX_RATIO, ANY_RATIO_BYTES = 300, 256 << 20
_GZIP_MAGIC, _ZSTD_MAGIC = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"


def check_unpacked_size(name: str, packed: int, unpacked: int, max_bytes: int = MAX_UNPACKED_BYTES) -> None:
    if unpacked > max_bytes:
        raise LimitError(f"{name} unpacks to more than {max_bytes >> 30} GB, which is the limit.")
    if unpacked > max(ANY_RATIO_BYTES, MAX_RATIO * packed):
        raise LimitError(f"{name} unpacks to more than {MAX_RATIO} times its size, which is the limit.")


def unpack(runtime: Runtime, name: str, packed: int, stream: IO[bytes]) -> Blob:
    runtime.progress(f"Unpacking {name}")
    spool = runtime.spool()
    while piece := stream.read(1 << 22):
        spool.file.write(piece)
        check_unpacked_size(name, packed, spool.file.tell())
    return spool.finish()


def decompress_file(runtime: Runtime, file: File) -> File:
    """Decompress the entire file first, which detects truncation. DuckDB would silently return the rows that it got."""
    head = read_bytes(file.blob, 4)
    if not head.startswith((_GZIP_MAGIC, _ZSTD_MAGIC)):
        return file
    with decoding(file.name, "a complete compressed file"), file.blob.open() as packed:
        stream: Any = gzip.GzipFile(fileobj=packed) if head.startswith(_GZIP_MAGIC) else _zstd().ZstdFile(packed)
        return File(file.name, unpack(runtime, file.name, file.blob.size, stream))


@contextmanager
def compressing(file: IO[bytes], codec: str | None) -> Iterator[IO[bytes]]:
    if codec not in ("gzip", "zstd"):
        yield file
        return
    packer = gzip.GzipFile("", "wb", 4, file, mtime=0) if codec == "gzip" else _zstd().ZstdFile(file, "wb")
    with io.BufferedWriter(packer, 1 << 20) as buffered:
        yield buffered


def _zstd() -> Any:
    return importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
