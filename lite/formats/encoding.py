"""Text files as UTF-8, the one encoding that the readers handle."""

import codecs
import io
import shutil

from lite.errors import FileError, SettingsError
from lite.formats.common import File
from lite.notices import Choice, Notice
from lite.runtime.contracts import Runtime

# The Latin code pages cannot be told apart in a small file, so only the commonest is a candidate.
_CANDIDATES = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "cp932", "gb18030", "cp949")
_ALTERNATIVES = {
    "windows-1252": "Western",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "mac-roman": "Old Mac",
}


def check_encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise SettingsError(f'"{name}" is not a text encoding. Try utf-8 or windows-1252.') from None


def encoding_of(file: File, sample: bytes) -> str:
    """For text that is not UTF-8."""
    import chardet

    found = chardet.detect(sample, include_encodings=_CANDIDATES)
    if found["encoding"] is None:
        raise FileError(f"{file.name} is not a text file, and is in no other format that we read.")
    return found["encoding"].lower() if found["confidence"] >= 0.1 else "windows-1252"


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


def encoding_notice(encoding: str) -> Notice:
    if encoding.startswith("utf"):
        return Notice(f"Read as {encoding} text.")
    others = tuple(Choice(label, ("encoding",), name) for name, label in _ALTERNATIVES.items() if name != encoding)
    return Notice(
        f"The file is not UTF-8, and was read as {encoding}. If letters look wrong, choose:", "warning", others
    )
