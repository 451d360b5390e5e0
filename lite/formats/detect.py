"""Which format a file is in."""

from pathlib import PurePosixPath

from lite.errors import FileError
from lite.formats import ipc
from lite.formats.common import File
from lite.formats.options import FORMAT_LABELS, ReadFormat
from lite.formats.parquet import footer
from lite.notices import Choice
from lite.runtime.contracts import read_bytes

_BY_EXTENSION: dict[str, ReadFormat] = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".arrow", ".arrows", ".ipc", ".feather"], "ipc"),
    **dict.fromkeys([".ndjson", ".jsonl"], "ndjson"),
}
_BY_MAGIC: dict[bytes, ReadFormat] = {footer.MAGIC + b"\x15": "parquet", ipc.FILE_MAGIC: "ipc", ipc.STREAM_MAGIC: "ipc"}
_NOT_TABLES = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<!doctype html": "a web page, as a failed download often is",
    b"<html": "a web page, as a failed download often is",
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def named_format(name: str) -> ReadFormat | None:
    return _BY_EXTENSION.get(extension_of(name))


def format_of(file: File) -> ReadFormat:
    """By its name, unless the content says otherwise: then the user decides, since it may be the wrong file."""
    head = read_bytes(file.blob, 64)
    named = named_format(file.name)
    held = next((found for magic, found in _BY_MAGIC.items() if head.startswith(magic)), None)
    for magic, kind in _NOT_TABLES.items():
        if head.lstrip().lower().startswith(magic.lower()):
            raise FileError(f"{file.name} is not a table: it is {kind}.")
    if named and held and named != held:
        message = f"{file.name} is named as {FORMAT_LABELS[named]}, but holds {FORMAT_LABELS[held]}."
        raise FileError(message, choices=[Choice(f"Read it as {FORMAT_LABELS[held]}", ("format",), held)])
    if named in _BY_MAGIC.values() and not held and not head.startswith(footer.MAGIC):
        as_text = Choice("Read it as CSV", ("format",), "csv")
        raise FileError(f"{file.name} is named as {FORMAT_LABELS[named or '']}, but is not.", choices=[as_text])
    return named or held or ("ndjson" if head.lstrip().startswith(b'{"') else "csv")
