"""Names a file or a sheet after a group's value, so that it is valid on any system and no two groups share one."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from lite.errors import SettingsError

PLACEHOLDER = "{}"
_SHEET_LENGTH = 31
# In characters, each of which may take four of a file name's 255 bytes.
_FILE_LABEL_LENGTH = 50
_EXTENSION = re.compile(r"(\.\w+)?(\.gz|\.zst)?$", re.IGNORECASE)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def _distinct(labels: Sequence[str], length: int, clean: Callable[[str], str]) -> Iterator[str]:
    """File systems and spreadsheets ignore letter case, so names that differ only by it are numbered."""
    taken = set()
    for label in labels:
        for suffix in ("" if copy == 1 else f" ({copy})" for copy in count(1)):
            name = clean(label[: length - len(suffix)]) + suffix
            if (key := unicodedata.normalize("NFC", name).casefold()) not in taken:
                break
        taken.add(key)
        yield name


def _for_file(label: str) -> str:
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^[. ]|[. ]$', "_", label)
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def _for_sheet(label: str) -> str:
    name = re.sub(r"[\\/?*:\[\]\x00-\x1f]|^'|'$", "_", label)
    return f"{name}_" if name.lower() == "history" else name  # Excel keeps that name for itself.


def file_labels(labels: Sequence[str]) -> list[str]:
    return list(_distinct(labels, _FILE_LABEL_LENGTH, _for_file))


def file_pattern(path: str) -> str:
    """The path with a placeholder for the label, by default before its extension."""
    folder, name = posixpath.split(path)
    return path if PLACEHOLDER in path else posixpath.join(folder, _EXTENSION.sub(rf"_{PLACEHOLDER}\g<0>", name, 1))


def sheet_labels(labels: Sequence[str], pattern: str) -> list[str]:
    room = (_SHEET_LENGTH - len(pattern.replace(PLACEHOLDER, ""))) // pattern.count(PLACEHOLDER)
    if room < 8:
        raise SettingsError(f'A sheet\'s name has up to {_SHEET_LENGTH} characters. Shorten "{pattern}".')
    return list(_distinct(labels, room, _for_sheet))
