"""Converts text files to UTF-8, the only encoding that the readers handle."""

import codecs
import io
import shutil
from collections.abc import Callable
from typing import IO

from lite.errors import DataError, FileError, SettingsError
from lite.formats.common import File
from lite.notices import Choice, Notice, format_count
from lite.runtime.contracts import Runtime, read_bytes

# The Latin code pages cannot be told apart in a small file, so only the commonest is a candidate.
_CANDIDATES = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "cp932", "gb18030", "cp949")
_ALTERNATIVES = {
    "windows-1252": "Western",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "mac-roman": "Old Mac",
}


def is_lossy(name: str | None) -> bool:
    return (name or "").lower() in ("utf8-lossy", "utf-8-lossy")


def check_encoding(name: str) -> str:
    if is_lossy(name):
        return "utf-8"
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise SettingsError(f'"{name}" is not a text encoding. Try utf-8 or windows-1252.') from None


def encoding_of(file: File, sample: bytes) -> str:
    """Detect the encoding of text that is not UTF-8."""
    import chardet

    found = chardet.detect(_non_ascii_sample(sample), include_encodings=_CANDIDATES)
    if found["encoding"] is None:
        raise FileError(f"{file.name} is not a text file, and is in no other format that we read.")
    return found["encoding"].lower() if found["confidence"] >= 0.1 else "windows-1252"


def _non_ascii_sample(sample: bytes) -> bytes:
    """Lines of plain ASCII say nothing of the encoding, and would drown the others."""
    if b"\0" in sample or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return sample[: 1 << 16]
    return b"\n".join(line for line in sample.split(b"\n") if not line.isascii())[: 1 << 16]


def is_utf8(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return False
    return sample[:64].count(0) * 4 < len(sample[:64])  # UTF-16 has a zero in every other byte


def to_utf8(runtime: Runtime, file: File, encoding: str) -> File:
    if check_encoding(encoding) in ("utf-8", "utf-8-sig"):
        return file
    spool = runtime.spool()
    target = io.TextIOWrapper(spool.file, "utf-8", newline="")
    try:
        with io.TextIOWrapper(file.blob.open(), encoding, newline="") as source:
            shutil.copyfileobj(source, target, 1 << 20)
    except UnicodeError as error:
        raise FileError(f"{file.name} is not {encoding} text ({error}). Choose its encoding.") from None
    target.detach()
    return File(file.name, spool.finish())


def with_replacements(runtime: Runtime, file: File) -> tuple[File, list[Notice]]:
    """Bytes that are not UTF-8 become the replacement character."""
    spool, count = runtime.spool(), 0
    with io.TextIOWrapper(file.blob.open(), "utf-8", "replace", newline="") as text:
        while piece := text.read(1 << 20):
            count += piece.count("\ufffd")
            spool.file.write(piece.encode())
    find = Choice("Find the encoding", ("encoding",), None)
    notice = Notice(f"Read {format_count(count, 'unreadable character')} as \ufffd.", "warning", (find,))
    return File(file.name, spool.finish()), [notice] if count else []


def as_utf8(runtime: Runtime, file: File, chosen: str | None) -> tuple[File, str, list[Notice]]:
    """The file, the encoding that it had, and a notice if that was found and is not UTF-8."""
    head = read_bytes(file.blob, 1 << 20)
    encoding = chosen or ("utf-8" if is_utf8(head) else encoding_of(file, head))
    return (
        to_utf8(runtime, file, encoding),
        encoding,
        [] if chosen or encoding == "utf-8" else [encoding_notice(encoding)],
    )


def text_writer(file: IO[bytes], encoding: str) -> Callable[[str], None]:
    encoder = codecs.getincrementalencoder(check_encoding(encoding))()

    def write(text: str) -> None:
        try:
            file.write(encoder.encode(text))
        except UnicodeEncodeError as error:
            lost = error.object[error.start : error.end]
            raise DataError(f'{encoding} cannot hold "{lost}". Write utf-8 or utf-8-sig instead.') from None

    return write


def encoding_notice(encoding: str) -> Notice:
    if encoding.startswith("utf"):
        return Notice(f"Read as {encoding} text.")
    others = tuple(Choice(label, ("encoding",), name) for name, label in _ALTERNATIVES.items() if name != encoding)
    return Notice(
        f"The file is not UTF-8, and was read as {encoding}. If letters look wrong, choose:", "warning", others
    )
