"""Converts text files to UTF-8, the only encoding that the readers handle."""

import codecs
import io
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple

from lite.errors import DataError, FileError, SettingsError
from lite.formats.common import File
from lite.notices import Choice, Notice, excerpt, format_count
from lite.runtime.contracts import Runtime, read_bytes

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SCRIPTS = ("windows-1252", "windows-1251", "cp932", "euc-jp", "gb18030", "big5", "cp949")
# Western files are too often taken for these code pages, so they are offered but not detected.
_LOOKALIKES = (
    *("windows-1250", "windows-1253", "windows-1254", "windows-1257", "mac-roman", "cp850"),
    *("koi8-r", "windows-1255", "windows-1256", "cp874"),
)
_SAMPLE_BYTES = 1 << 16
# For a UTF-8 file to which an older program has added rows.
MIXED = "utf8-or-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error(MIXED, _as_windows_1252)


class Encoding(NamedTuple):
    name: str
    notices: tuple[Notice, ...] = ()


def is_lossy(name: str | None) -> bool:
    return (name or "").lower() in ("utf8-lossy", "utf-8-lossy")


def check_encoding(name: str) -> str:
    if is_lossy(name) or name == MIXED:
        return "utf-8"
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise SettingsError(f'"{name}" is not a text encoding. Try utf-8 or windows-1252.') from None


def _codec(encoding: str) -> tuple[str, str]:
    """The codec's name, and its error handler."""
    return ("utf-8", MIXED) if encoding == MIXED else (check_encoding(encoding), "strict")


def encoding_of(file: File, sample: bytes, chosen: str | None = None) -> Encoding:
    """The encoding of a file that starts with `sample`, and a notice if it was detected and is not UTF-8."""
    if chosen or is_utf8(sample):
        return Encoding(chosen or "utf-8")
    import chardet

    sample = _non_ascii_sample(sample)
    ranked = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_UNICODE + _SCRIPTS)
    best, *others = (each["encoding"] and each["encoding"].lower() for each in ranked)
    if not best:
        raise FileError(f"{file.name} is not a text file, and is in no other format that we read.")
    if best.startswith("utf"):
        return Encoding(best, (Notice(f"Read as {best} text."),))
    return Encoding(best, (_encoding_question(sample, best, [*_LOOKALIKES, *filter(None, others), *_SCRIPTS]),))


def _encoding_question(sample: bytes, best: str, others: list[str]) -> Notice:
    """Shows the text in each encoding that reads the sample, and reads it differently."""
    lines = sample.splitlines()[:-1] if len(sample) == _SAMPLE_BYTES else sample.splitlines()
    lines = [line for line in lines if not line.isascii()]
    is_partly_utf8 = sum(is_utf8(line + b"\n") for line in lines) * 4 >= len(lines)
    readings: dict[str, str] = {}
    for name in [best, *[MIXED] * is_partly_utf8, *others]:
        with suppress(UnicodeError):
            readings.setdefault(b"\n".join(lines).decode(*_codec(name)), name)
    shown = {name: _non_ascii_part(text) for text, name in readings.items()}
    choices = [Choice(f"{text} ({name})", ("encoding",), name) for name, text in shown.items() if name != best]
    example = f", as in {excerpt(shown[best])}" if best in shown else ""
    text = f"The file is not UTF-8, and was read as {best}{example}. If that looks wrong, choose what looks right:"
    return Notice(text, "warning", tuple(choices))


def _non_ascii_part(text: str) -> str:
    """The first words that show the encoding."""
    words = dict.fromkeys(word for word in re.split(r'[ \t\r\n,;|"]+', text) if not word.isascii())
    return " ".join(words)[:24].strip()


def _non_ascii_sample(sample: bytes) -> bytes:
    """The header, which shows the language, and the lines that are not ASCII. The other lines would drown those."""
    if b"\0" in sample or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return sample[:_SAMPLE_BYTES]
    first, *others = sample.split(b"\n")
    header = first[:200] if first.isascii() else first
    return b"\n".join([header, *(line for line in others if not line.isascii())])[:_SAMPLE_BYTES]


def is_utf8(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return False
    return sample[:64].count(0) * 4 < len(sample[:64])  # UTF-16 has a zero in every other byte


def to_utf8(runtime: Runtime, file: File, encoding: str) -> File:
    codec, errors = _codec(encoding)
    if codec in ("utf-8", "utf-8-sig") and errors == "strict":
        return file
    spool = runtime.spool()
    target = io.TextIOWrapper(spool.file, "utf-8", newline="")
    try:
        with io.TextIOWrapper(file.blob.open(), codec, errors, newline="") as source:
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
    encoding = encoding_of(file, read_bytes(file.blob, 1 << 20), chosen)
    return to_utf8(runtime, file, encoding.name), encoding.name, list(encoding.notices)


def text_writer(file: IO[bytes], encoding: str) -> Callable[[str], None]:
    encoder = codecs.getincrementalencoder(check_encoding(encoding))()

    def write(text: str) -> None:
        try:
            file.write(encoder.encode(text))
        except UnicodeEncodeError as error:
            lost = error.object[error.start : error.end]
            raise DataError(f'{encoding} cannot hold "{lost}". Write utf-8 or utf-8-sig instead.') from None

    return write
