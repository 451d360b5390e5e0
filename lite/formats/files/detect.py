"""Detects a file's format from its name and its content."""

import re
import zipfile
from contextlib import suppress
from posixpath import splitext
from typing import Literal

from lite.errors import FileError
from lite.formats.common import File
from lite.formats.files.compression import SUFFIXES
from lite.formats.options import FORMAT_LABELS, ReadFormat
from lite.notices import Choice, Notice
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
    "html": ".html .htm .xhtml .mht .mhtml",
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
}
# A page's styles may come before its first table or its charset.
HEAD_BYTES = 1 << 16
_PROLOG = rb"(?is)(?:\s*+(?:<\?[^<>]*>|<!--.*?-->))*+\s*+"
_WEB_PAGE = re.compile(_PROLOG + rb"<(?:!doctype html|html\b)")
# Exports often leave out the page around the table. XML has tables too, but without these cells.
_FRAGMENT = re.compile(_PROLOG + rb"(?=<)(?=.*?<table[\s>])(?=.*?<t[dh][\s>])")
_XML_2003 = re.compile(_PROLOG + rb"<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_WEB_ARCHIVE = re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?MIME-Version:")
_MARKUP_NAMES = {"html": "a web page", "mhtml": "a web page", "xml_2003": "Excel 2003 XML"}


def extension_of(name: str) -> str:
    """The file's extension, ignoring a compression suffix such as .gz."""
    stem, suffix = splitext(name.lower())
    return splitext(stem)[1] if suffix in SUFFIXES else suffix


def named_format(name: str) -> ReadFormat | None:
    return _BY_EXTENSION.get(extension_of(name))


def is_named_as_data(name: str) -> bool:
    """A page that lies among data files is seldom one of them."""
    return named_format(name) not in (None, "html") or extension_of(name) in _GENERIC_EXTENSIONS


def is_plain_zip(file: File) -> bool:
    """A workbook is a zip archive too."""
    with suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError), file.blob.open() as content:
        if content.read(2) == b"PK" and named_format(file.name) is None:
            names = zipfile.ZipFile(content).namelist()
            return not any(name.startswith("xl/") or name == "content.xml" for name in names)
    return False


def _text_start(head: bytes) -> bytes:
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def markup_of(head: bytes) -> Literal["html", "mhtml", "xml_2003"] | None:
    """The kind of markup, if it is one that holds sheets."""
    if _XML_2003.match(start := _text_start(head)):
        return "xml_2003"
    if _WEB_PAGE.match(start) or _FRAGMENT.match(start):
        return "html"
    return "mhtml" if _WEB_ARCHIVE.match(start) and b"text/html" in start else None


def disguise_notices(file: File, found: ReadFormat) -> list[Notice]:
    """Excel opens text and markup that are named .xls, so many systems export them under that name."""
    if extension_of(file.name) != ".xls":
        return []
    markup = markup_of(read_bytes(file.blob, HEAD_BYTES))
    kind = _MARKUP_NAMES[markup] if markup else "separated text" if found == "csv" else None
    return [Notice(f"The file is named .xls, but is {kind}, and was read as that.")] if kind else []


def _markup_format(file: File, head: bytes, named: ReadFormat | None) -> ReadFormat | None:
    is_disguise = extension_of(file.name) == ".xls"
    markup = markup_of(head)
    if markup == "xml_2003":
        return "excel" if named in (None, "excel", "xml") else None
    is_page = bool(_WEB_PAGE.match(_text_start(head)))
    if markup and (is_disguise or named == "html" or (named is None and markup == "html")):
        return "html"
    if is_page and named != "lines":
        choices = [Choice("Read its table", ("format",), "html")] * bool(_FRAGMENT.match(_text_start(head)))
        raise FileError(
            f"{file.name} is not a table: it is a web page, as a failed download often is.", choices=choices
        )
    return None


def format_of(file: File) -> ReadFormat:
    """The format that the file's name implies.

    If the content disagrees, the user decides, since it may be the wrong file. Only .xls is known to be given
    to other formats on purpose.
    """
    head = read_bytes(file.blob, HEAD_BYTES)
    named = named_format(file.name)
    detected = next((found for magic, found in _BY_MAGIC.items() if head.startswith(magic)), None)
    detected = "duckdb" if head[8:12] == b"DUCK" and b"\0" in head[12:20] else detected
    for pattern, kind in _NOT_TABLES.items():
        if re.match(pattern, head) and named != "lines":
            raise FileError(f"{file.name} is not a table: it is {kind}.")
    if named and detected and named != detected and {named, detected} not in _COMPATIBLE_FORMATS:
        raise _mismatch_error(file, named, detected, f"holds {FORMAT_LABELS[detected]}")
    if not detected and (marked := _markup_format(file, head, named)):
        return marked
    if not detected and extension_of(file.name) == ".xls" and _is_separated_text(head):
        return "csv"
    is_binary = named in (*_BY_MAGIC.values(), "duckdb")
    if named and is_binary and not detected and b"\0" not in head[:512] and not head.startswith(b"PAR1"):
        raise _mismatch_error(file, named, _text_format(head), "is not")
    return detected or named or _text_format(head)


def _is_separated_text(head: bytes) -> bool:
    is_text = b"\0" not in head[:512] or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    lines = _text_start(head).splitlines()
    return (
        is_text and _text_format(head) == "csv" and sum(bool(re.search(rb"[\t,;|]", line)) for line in lines[:50]) > 1
    )


def _mismatch_error(file: File, named: ReadFormat, detected: ReadFormat, problem: str) -> FileError:
    read_anyway = Choice(f"Read it as {FORMAT_LABELS[detected]}", ("format",), detected)
    return FileError(f"{file.name} is named as {FORMAT_LABELS[named]}, but {problem}.", choices=[read_anyway])


def _text_format(head: bytes) -> ReadFormat:
    start = _text_start(head)
    if re.match(rb'(\[\s*)*\{\s*"|\[\s*[\["\]]', start):
        return "json"
    if markup_of(head) == "html":
        return "html"
    if re.match(rb"<\?xml|<[\w:.-]+[^>\n]*>\s*<", start):
        return "xml"
    return "yaml" if re.match(rb"---\r?\n|%YAML|- [\w ]+: ", start) else "csv"
