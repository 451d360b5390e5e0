"""Resolves a path to files. It may be a file, a folder, a zip archive, a path inside an archive, or a pattern."""

import datetime
import re
import stat
import weakref
import zipfile
from collections.abc import Hashable, Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from posixpath import basename

from lite.engine.core import Engine
from lite.errors import FileError, LimitError, MissingFileError
from lite.formats.common import File, decoding
from lite.formats.files.compression import check_unpacked_size, unpack
from lite.formats.files.detect import is_plain_zip
from lite.runtime.contracts import Blob, Entry, ReadableFiles

MAX_FILES = 100_000


def is_hidden(name: str) -> bool:
    """Dot files, the lock files of Office, and what macOS and Windows leave in folders."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def has_wildcard(text: str) -> bool:
    return bool(re.search(r"[*?]|\[.+\]", text))


def matches(relative: str, pattern: str) -> bool:
    """A pattern with no slash is for the file's name. In one with slashes, ** is any number of folders."""
    parts, wanted = relative.lower().split("/"), re.split(r"[/\\]", pattern.lower())
    return _matches(parts if len(wanted) > 1 else parts[-1:], wanted)


def _matches(parts: list[str], wanted: list[str]) -> bool:
    if wanted[:1] == ["**"]:
        return any(_matches(parts[skip:], wanted[1:]) for skip in range(len(parts) + 1))
    if not parts or not wanted:
        return not parts and not wanted
    return fnmatchcase(parts[0], wanted[0]) and _matches(parts[1:], wanted[1:])


class _Archive:
    """Stays open, so that its directory is not parsed again for each member."""

    def __init__(self, path: str, file: File) -> None:
        self.path, self.blob = path, file.blob
        with decoding(file.name, "a zip archive"):
            weakref.finalize(self, (content := file.blob.open()).close)
            self.zip = zipfile.ZipFile(content)
        self.members = _members(file, self.zip)


class FileTree:
    """The user's files, with each zip archive as a folder."""

    def __init__(self, engine: Engine, files: ReadableFiles) -> None:
        self._engine = engine
        self.files = files

    def with_slashes(self, path: str) -> str:
        """A backslash separates folders, as on Windows, except in a name that exists with one."""
        if "\\" not in path:
            return path
        full_path = PurePosixPath(path)
        for ancestor in map(str, [full_path, *full_path.parents]):
            slashed = ancestor.replace("\\", "/")
            if self.files.entry(ancestor) and self.files.absolute(ancestor) != self.files.absolute(slashed):
                return str(ancestor / PurePosixPath(str(full_path.relative_to(ancestor)).replace("\\", "/")))
        return path.replace("\\", "/")

    def entry(self, path: str) -> Entry | None:
        if (entry := self.files.entry(path)) is not None:
            return Entry(path, is_folder=True) if not entry.is_folder and self._archive(path) else entry
        archive, inner = self._within_archive(path)
        if archive and inner in archive.members:
            return _member_entry(path, archive.members[inner])
        is_folder = archive and any(name.startswith(f"{inner}/") for name in archive.members)
        return Entry(path, is_folder=True) if is_folder else None

    def walk(self, folder: str, depth: int, hidden: bool = False) -> list[Entry]:
        """Everything down to `depth` levels, in order of path."""
        found: list[Entry] = []
        for entry in self._walk(folder, depth, hidden):
            found.append(entry)
            if len(found) > MAX_FILES:
                raise LimitError(f"{folder} holds more than {MAX_FILES:,} files, which is the limit.")
        return found

    def _walk(self, folder: str, depth: int, hidden: bool) -> Iterator[Entry]:
        for entry in sorted(self._children(folder), key=_natural_sort_key):
            if hidden or not is_hidden(basename(entry.path)):
                yield entry
                if entry.is_folder and depth > 1:
                    yield from self._walk(entry.path, depth - 1, hidden)

    def _children(self, folder: str) -> list[Entry]:
        entry = self.files.entry(folder)
        if entry and entry.is_folder:
            return self.files.children(folder)
        archive, inner = self._within_archive(folder)
        prefix, children = f"{inner}/" if inner else "", {}
        for name, member in archive.members.items() if archive else ():
            if name.startswith(prefix):
                first, slash, _ = name[len(prefix) :].partition("/")
                path = str(PurePosixPath(folder, first))
                children[path] = Entry(path, is_folder=True) if slash else _member_entry(path, member)
        return list(children.values())

    def open(self, path: str) -> Blob:
        archive, inner = (None, "") if self.files.entry(path) else self._within_archive(path)
        if archive is None:
            return self.files.open(path)
        if inner not in archive.members:
            raise MissingFileError(f"There is no file {inner} in {archive.path}.")
        return self._engine.remember((archive.blob.identity, inner), lambda: self._extract(archive, inner))

    def version(self, path: str) -> Hashable:
        """A value that changes whenever the file does. Computing it unpacks nothing."""
        entry = self.files.entry(path)
        try:
            archive = None if entry else self._within_archive(path)[0]
            return path, entry, (archive.blob if archive else self.files.open(path)).identity
        except FileError:
            return path, None

    def _extract(self, archive: _Archive, inner: str) -> Blob:
        member = archive.members[inner]
        check_unpacked_size(inner, member.compress_size, member.file_size)
        if member.flag_bits & 1:
            raise FileError(f"{inner} in {archive.path} is protected by a password.")
        with decoding(f"{inner} in {archive.path}", "a complete file"):
            return unpack(self._engine.runtime, inner, member.compress_size, archive.zip.open(member))

    def _within_archive(self, path: str) -> tuple[_Archive | None, str]:
        full_path = PurePosixPath(path)
        for ancestor in [full_path, *full_path.parents]:
            if entry := self.files.entry(str(ancestor)):
                archive = None if entry.is_folder else self._archive(str(ancestor))
                return archive, "/".join(full_path.parts[len(ancestor.parts) :])
        return None, ""

    def _archive(self, path: str) -> _Archive | None:
        if PurePosixPath(path).suffix.lower() not in (".zip", ""):
            return None
        file = File(PurePosixPath(path).name, self.files.open(path))
        if not path.lower().endswith(".zip") and not is_plain_zip(file):
            return None
        return self._engine.remember((path, file.blob.identity), lambda: _Archive(path, file))


def _members(file: File, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    listed = [member for member in archive.infolist() if not member.is_dir()]
    check_unpacked_size(file.name, file.blob.size, sum(member.file_size for member in listed))
    members = {
        "/".join(filter(None, re.split(r"[/\\]\.*(?=[/\\])|[/\\]", f"/{each.filename}"))): each for each in listed
    }
    if len(members) < len(listed):
        raise FileError(f"{file.name} holds two files of the same name.")
    return members


def _member_entry(path: str, member: zipfile.ZipInfo) -> Entry:
    try:
        modified = datetime.datetime(*member.date_time, tzinfo=datetime.UTC).timestamp()
    except ValueError:
        modified = None
    mode = member.external_attr >> 16
    return Entry(
        path, size=member.file_size, modified=modified, permissions=stat.filemode(mode | stat.S_IFREG) if mode else None
    )


def _natural_sort_key(entry: Entry) -> tuple[str, str]:
    """Sort part 2 before part 10, since the order of files may be the order of events."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), entry.path), entry.path
