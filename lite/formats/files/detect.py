"""Detects a file's format from its name and its content."""

import re
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

from lite.errors import FileError
from lite.formats.common import File
from lite.formats.files.compression import SUFFIXES
from lite.formats.options import FORMAT_LABELS, ReadFormat
from lite.notices import Choice
from lite.runtime.contracts import read_bytes

_EXTENSIONS: dict[ReadFormat, str] = {
    "csv": ".csv .tsv .tab .psv",
    "excel": ".xlsx .xlsm .xlsb .xls .xltx .ods",
    "parquet": ".parquet .pq",
    "ipc": ".arrow .ipc .feather",
    "ipc_stream": ".arrows",
    "ndjson": ".ndjson .jsonl",
    "json": ".json .geojson",
    "avro": ".avro",
    "xml": ".xml",
    "yaml": ".yaml .yml",
    "sqlite": ".sqlite .sqlite3",
    "duckdb": ".duckdb .ddb",
    "lines": ".log",
}
_BY_EXTENSION = {extension: found for found, extensions in _EXTENSIONS.items() for extension in extensions.split()}
# These say that a file holds data, but not how.
_GENERIC_EXTENSIONS = (".txt", ".dat", ".db")
_BY_MAGIC: dict[bytes, ReadFormat] = {
    b"PAR1\x15": "parquet",
    b"ARROW1\0": "ipc",
    b"\xff\xff\xff\xff": "ipc_stream",
    b"Obj\x01": "avro",
    b"SQLite format 3\0": "sqlite",
    b"\xd0\xcf\x11\xe0": "excel",
    b"PK\x03\x04": "excel",
}
_COMPATIBLE_FORMATS: list[set[ReadFormat | None]] = [{"ipc", "ipc_stream"}]
_NOT_TABLES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*(<!doctype html|<html)": "a web page, as a failed download often is",
}


def extension_of(name: str) -> str:
    """The file's extension, ignoring a compression suffix such as .gz."""
    path = PurePosixPath(name.lower())
    return (path.with_suffix("") if path.suffix in SUFFIXES else path).suffix


def named_format(name: str) -> ReadFormat | None:
    return _BY_EXTENSION.get(extension_of(name))


def is_named_as_data(name: str) -> bool:
    return named_format(name) is not None or extension_of(name) in _GENERIC_EXTENSIONS


def is_plain_zip(file: File) -> bool:
    """A workbook is a zip archive too."""
    with suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError), file.blob.open() as content:
        if content.read(2) == b"PK" and named_format(file.name) is None:
            names = zipfile.ZipFile(content).namelist()
            return not any(name.startswith("xl/") or name == "content.xml" for name in names)
    return False


def format_of(file: File) -> ReadFormat:
    """The format that the file's name implies.

    If the content disagrees, the user decides, since it may be the wrong file.
    """
    head = read_bytes(file.blob, 4096)
    named = named_format(file.name)
    detected = next((found for magic, found in _BY_MAGIC.items() if head.startswith(magic)), None)
    detected = "duckdb" if head[8:12] == b"DUCK" and b"\0" in head[12:20] else detected
    for pattern, kind in _NOT_TABLES.items():
        if re.match(pattern, head) and named != "lines":
            raise FileError(f"{file.name} is not a table: it is {kind}.")
    if named and detected and named != detected and {named, detected} not in _COMPATIBLE_FORMATS:
        raise _mismatch_error(file, named, detected, f"holds {FORMAT_LABELS[detected]}")
    is_binary = named in (*_BY_MAGIC.values(), "duckdb")
    if named and is_binary and not detected and b"\0" not in head[:512] and not head.startswith(b"PAR1"):
        raise _mismatch_error(file, named, _text_format(head), "is not")
    return detected or named or _text_format(head)


def _mismatch_error(file: File, named: ReadFormat, detected: ReadFormat, problem: str) -> FileError:
    read_anyway = Choice(f"Read it as {FORMAT_LABELS[detected]}", ("format",), detected)
    return FileError(f"{file.name} is named as {FORMAT_LABELS[named]}, but {problem}.", choices=[read_anyway])


def _text_format(head: bytes) -> ReadFormat:
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb'(\[\s*)*\{\s*"|\[\s*[\["\]]', start):
        return "json"
    if re.match(rb"<\?xml|<[\w:.-]+[^>\n]*>\s*<", start):
        return "xml"
    return "yaml" if re.match(rb"---\r?\n|%YAML|- [\w ]+: ", start) else "csv"
