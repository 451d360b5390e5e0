"""Blobs, files and the store on a real file system."""

import io
import os
import re
import shutil
import stat
import sys
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Any
from uuid import uuid4

import msgspec
from filelock import FileLock

from lite.errors import FileError, MissingFileError, StorageError
from lite.runtime.contracts import Blob, Entry


class DiskBlob:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.size = path.stat().st_size
        self.identity = self._expected = self._identify()
        self._name = path.name

    def _identify(self) -> str:
        status = self.path.stat()
        return f"{self.path}:{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"

    def open(self) -> IO[bytes]:
        if not self.path.exists() or self._identify() != self._expected:
            raise FileError(f"{self._name} was changed or moved after it was opened. Read it again.")
        return self.path.open("rb")

    def move_to(self, path: Path) -> None:
        """From now on the content is read from a hard link or a copy at `path`."""
        with self.open() as original:
            draft = path.with_name(uuid4().hex)
            try:
                try:
                    os.link(self.path.resolve(), draft)
                except OSError:
                    with draft.open("wb") as copy:
                        shutil.copyfileobj(original, copy, 1 << 22)
                draft.replace(path)
            finally:
                discard(draft)
        self.path = path
        self._expected = self._identify()


# Blobs whose rows are never cached, each with the temporary path that takes its content if we replace its file.
kept_blobs: weakref.WeakKeyDictionary[DiskBlob, Path] = weakref.WeakKeyDictionary()
_MAX_KEPT_BYTES = 4 << 30


def _keep_content(target: Path) -> None:
    """Lets frames go on reading a file that is about to be replaced. As in a cache, the oldest give way."""
    total = 0
    for blob, spare in reversed(list(kept_blobs.items())):
        if blob.path.resolve() == target:
            # A blob that cannot be kept says that it has changed, if it is read again.
            with suppress(OSError, FileError):
                blob.move_to(spare)
        if blob.path == spare:
            if total and total + blob.size > _MAX_KEPT_BYTES:
                discard(kept_blobs.pop(blob))
            total += blob.size


@contextmanager
def temporary_file_errors(folder: Path) -> Iterator[None]:
    """Report a failure to write a temporary file as a storage error, so that the file being read is not blamed."""
    try:
        yield
    except OSError as error:
        raise temporary_failure(folder, error.strerror) from None


def temporary_failure(folder: Path, cause: str | None) -> StorageError:
    return StorageError(
        f"A temporary file cannot be written in {folder}: {cause}. Free some space, or set TMPDIR to another disk."
    )


def discard(path: Path) -> None:
    # Windows refuses to delete a file that is open. It is then deleted with its folder.
    with suppress(OSError):
        path.unlink()


class _TemporaryFile(io.FileIO):
    """Records a write error for its spool to raise later. The library that is writing would blame the data, or panic."""

    failure: str | None = None

    def write(self, data: Any) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error.strerror
        self.seek(size := memoryview(data).nbytes, os.SEEK_CUR)  # size limits are checked against the position
        return size


def _abandon(file: IO[bytes], path: Path) -> None:
    file.close()
    discard(path)


class DiskSpool:
    def __init__(self, folder: Path) -> None:
        self._path = folder / uuid4().hex
        self.path = str(self._path)
        with temporary_file_errors(folder):
            self._raw = _TemporaryFile(self._path, "wb")
        self.file: IO[bytes] = io.BufferedWriter(self._raw)
        self._discard = weakref.finalize(self, _abandon, self.file, self._path)

    def close(self) -> None:
        self.file.close()
        if self._raw.failure:
            raise temporary_failure(self._path.parent, self._raw.failure)

    def finish(self) -> Blob:
        self.close()
        blob = DiskBlob(self._path)
        self._discard.detach()
        weakref.finalize(blob, discard, self._path)
        return blob


def _write_durably(path: Path, blob: Blob, replaced: Path | None = None) -> None:
    """Write and sync a file. It gets the permissions of the file that it will replace before any data is written."""
    with blob.open() as source, path.open("wb") as target:
        if replaced and replaced.exists():
            shutil.copymode(replaced, path)
        shutil.copyfileobj(source, target)
        target.flush()
        os.fsync(target.fileno())


def _resolve_path(folder: Path, path: str) -> Path:
    if "\0" in (full_path := os.path.join(folder, path)):
        raise FileError(f"A path cannot hold a NUL character, as {full_path!r} does.")
    if re.fullmatch("[A-Za-z]:", path):
        path += "/"  # a path's parent has lost its slash, and without it Windows means the drive's current folder
    # Unlike Path's, this expanduser leaves a name such as ~$book.xlsx alone.
    return folder / os.path.expanduser(path)


def _is_redundant_link(link: Path) -> bool:
    """Whether a symbolic link forms a cycle, or points to a folder that is already under the link's parent."""
    if not link.is_dir():
        return False
    target = link.resolve()
    is_cycle = any(above.resolve().is_relative_to(target) for above in link.absolute().parents)
    return is_cycle or target.is_relative_to(link.parent.resolve())


class DiskFiles:
    """Relative paths are read from one folder and written to another."""

    def __init__(self, read_from: Path = Path(), write_to: Path = Path()) -> None:
        self._read_from = read_from
        self._write_to = write_to

    def within(self, read_from: str, write_to: str) -> "DiskFiles":
        return DiskFiles(self._read_from / read_from, self._write_to / write_to)

    def open(self, path: str) -> Blob:
        full_path = _resolve_path(self._read_from, path)
        try:
            if not stat.S_ISREG(full_path.stat().st_mode):
                raise FileError(f"{path} is not a file.")
            full_path.open("rb").close()
        except FileNotFoundError:
            raise MissingFileError(f"There is no file {path}.") from None
        except OSError as error:
            raise FileError(f"{path} cannot be opened: {error.strerror}.") from None
        return DiskBlob(full_path)

    def entry(self, path: str) -> Entry | None:
        full_path = _resolve_path(self._read_from, path)
        try:
            status = full_path.stat(follow_symlinks=full_path.exists())
        except (OSError, ValueError):
            return None
        is_folder = stat.S_ISDIR(status.st_mode)
        created = getattr(status, "st_birthtime", None)
        return Entry(
            path,
            is_folder,
            None if is_folder else status.st_size,
            status.st_mtime,
            created,
            stat.filemode(status.st_mode),
        )

    def children(self, folder: str) -> list[Entry]:
        try:
            with os.scandir(_resolve_path(self._read_from, folder)) as found:
                names = sorted(
                    each.name for each in found if not (each.is_symlink() and _is_redundant_link(Path(each)))
                )
        except OSError as error:
            raise FileError(f"The folder {folder} cannot be listed: {error.strerror}.") from None
        return list(filter(None, (self.entry(PurePosixPath(folder, name).as_posix()) for name in names)))

    def absolute(self, path: str) -> str:
        return os.path.abspath(_resolve_path(self._read_from, path))

    def previous(self, path: str) -> Blob | None:
        candidates = (_resolve_path(folder, path) for folder in (self._write_to, self._read_from))
        return next((DiskBlob(candidate) for candidate in candidates if candidate.is_file()), None)

    def save(self, path: str, blob: Blob, keep: bool = False) -> None:
        self._write(path, self._write_to, blob, replaces=True)

    def create(self, path: str, blob: Blob) -> None:
        self._write(path, self._read_from, blob, replaces=path.endswith("_last_checkpoint"))

    def _write(self, path: str, folder: Path, blob: Blob, replaces: bool) -> None:
        target = _resolve_path(folder, path).resolve()
        # Written beside the target and renamed, so that a failure leaves the old file intact.
        # On Windows a file keeps the permissions of the folder that it was made in, so that must be the target's own.
        draft = target.parent / f".lite-{uuid4().hex}"
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            _write_durably(draft, blob, target)
            if target.exists():
                _keep_content(target)
            draft.replace(target) if replaces else _publish(draft, target)
        except FileExistsError:
            raise FileError(f"Another writer made {path} first, so this write was not committed.") from None
        except OSError as error:
            raise FileError(f"{path} cannot be written: {error.strerror}.") from None
        finally:
            discard(draft)


def _publish(draft: Path, target: Path) -> None:
    """Fails if the target exists. On Windows a rename does so, even on a drive that has no hard links."""
    os.rename(draft, target) if sys.platform == "win32" else os.link(draft, target)


class FolderStore:
    """Each key is a file. A commit stages its files in a journal, and takes effect once changes.json exists there."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._journal = root / ".journal"
        self._changes_file = self._journal / "changes.json"

    def get(self, key: str) -> Blob | None:
        path = self._root / key
        return DiskBlob(path) if path.is_file() else None

    def keys(self, prefix: str) -> list[str]:
        files = (path for path in (self._root / prefix).rglob("*") if path.is_file())
        return sorted(path.relative_to(self._root).as_posix() for path in files)

    @contextmanager
    def lock(self) -> Iterator[None]:
        self._root.mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / ".lock", is_singleton=True):
            self._replay()
            yield

    def commit(self, changes: Mapping[str, Blob | None]) -> None:
        try:
            self._journal.mkdir()
            for number, blob in enumerate(changes.values()):
                if blob is not None:
                    _write_durably(self._journal / str(number), blob)
            draft = self._journal / "draft"
            with draft.open("wb") as file:
                file.write(msgspec.json.encode({key: blob is not None for key, blob in changes.items()}))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._changes_file)
        except OSError as error:
            raise StorageError(f"Nothing was saved in {self._root}: {error.strerror}.") from None
        finally:
            self._replay()

    def _replay(self) -> None:
        """Finish a commit that has taken effect, or discard an incomplete one. Safe to repeat."""
        if self._changes_file.exists():
            for number, (key, kept) in enumerate(msgspec.json.decode(self._changes_file.read_bytes()).items()):
                staged, target = self._journal / str(number), self._root / key
                if not kept:
                    target.unlink(missing_ok=True)
                elif staged.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    staged.replace(target)
            self._changes_file.unlink()
        shutil.rmtree(self._journal, ignore_errors=True)
