"""Opens a workbook as what its content shows it to be."""

import codecs
import re
from contextlib import suppress

from lite.engine.core import Engine
from lite.formats.codecs.excel.calamine import CalamineWorkbook
from lite.formats.codecs.excel.web_page import WebPage
from lite.formats.codecs.excel.workbook import Workbook
from lite.formats.codecs.excel.xml_2003 import read_xml_2003
from lite.formats.codecs.records import check_document_size
from lite.formats.common import File, decoding
from lite.formats.files.detect import HEAD_BYTES, markup_of
from lite.formats.files.encoding import as_utf8, is_utf8
from lite.formats.options import ReadOptions
from lite.runtime.contracts import Runtime, read_bytes

_DECLARED = re.compile(rb"""(?i)<(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=\s*["']?\s*([\w:-]+)""")
# Browsers read these as the larger encodings that pages mean by them.
_SUPERSETS = {"iso8859-1": "windows-1252", "ascii": "windows-1252", "shift_jis": "cp932", "gb2312": "gb18030"}


def open_workbook(engine: Engine, file: File, options: ReadOptions) -> Workbook:
    """The latest workbook stays open, so that its sheets are read without opening it for each."""
    latest: dict[object, Workbook] = engine.remember("latest workbook", dict)
    key = file.name, file.blob.identity, options.format == "html", options.encoding
    if key not in latest:
        latest.clear()
        with decoding(file.name, "a workbook"):
            latest[key] = _open(engine.runtime, file, options)
    return latest[key]


def _open(runtime: Runtime, file: File, options: ReadOptions) -> Workbook:
    markup = markup_of(read_bytes(file.blob, HEAD_BYTES))
    if markup is None and options.format != "html":
        return CalamineWorkbook(file)
    check_document_size(file.name, file.blob.size)
    content, declared = read_bytes(file.blob), None
    if markup == "mhtml":
        content, declared = _archived_pages(content)
        spool = runtime.spool()
        spool.file.write(content)
        file = File(file.name, spool.finish())
    file, _, notices = as_utf8(runtime, file, options.encoding or _encoding(content, declared))
    if markup == "xml_2003":
        workbook: Workbook = read_xml_2003(file)
    else:
        workbook = WebPage(file.name, read_bytes(file.blob).decode("utf-8-sig"))
    workbook.notices = notices
    return workbook


def _archived_pages(content: bytes) -> tuple[bytes, str | None]:
    """The pages of a single-file web archive, and the character set that it states for them."""
    import email

    pages = [part for part in email.message_from_bytes(content).walk() if part.get_content_type() == "text/html"]
    joined = b"".join(page for part in pages if isinstance(page := part.get_payload(decode=True), bytes))
    return joined, pages[0].get_content_charset() if pages else None


def _encoding(content: bytes, declared: str | None) -> str | None:
    """The encoding that the file declares, unless its bytes disprove that. None leaves it to be detected."""
    if not content.isascii() and is_utf8(content):
        return "utf-8"
    if found := _DECLARED.search(content[:HEAD_BYTES]):
        declared = declared or found[1].decode()
    with suppress(LookupError):
        name = codecs.lookup(declared or "").name
        return None if name.startswith("utf") else _SUPERSETS.get(name, name)
    return None
