"""Lists and reads the files under one folder of an SFTP server."""

import stat
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from posixpath import basename, join, normpath
from typing import Any

import paramiko

from lite.connectors.connection import Connection
from lite.connectors.connector import Call, Connector
from lite.connectors.ssh import SshLogin
from lite.errors import BackendError
from lite.formats.files.file_tree import MAX_FILES
from lite.runtime.outside import HostReply

# The most that every server gives for one request, and how much is asked for at once.
_REQUEST_BYTES, _WINDOW_BYTES = 1 << 15, 1 << 23
# A firewall may drop a quiet connection without a word, and a request on it would then hang.
_MAX_IDLE_SECONDS = 30


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


class _SftpClient(paramiko.SFTPClient):
    def _send_packet(self, *packet: Any) -> None:
        """paramiko reads ahead in a thread, which would print a traceback here. The wait for the answer fails instead."""
        try:
            super()._send_packet(*packet)  # type: ignore[misc]
        except (EOFError, OSError):
            self.sock.get_transport().close()


class _Session:
    """One login. It serves one call at a time."""

    def __init__(self, client: paramiko.SSHClient, root: str) -> None:
        if not (transport := client.get_transport()) or not (sftp := _SftpClient.from_transport(transport)):
            raise EOFError
        self.client, self.sftp, self.last_used = client, sftp, time.monotonic()
        self._given_root = root if root.startswith("/") else normpath(join(self.sftp.normalize("."), root))
        try:
            self.root = self.sftp.normalize(self._given_root)
            self.sftp.stat(self.root)
        except FileNotFoundError:
            raise BackendError(f"The server has no folder {self._given_root}, which is its root.") from None

    @property
    def is_connected(self) -> bool:
        transport, channel = self.client.get_transport(), self.sftp.get_channel()
        return bool(transport and transport.is_active() and channel and not (channel.closed or channel.eof_received))

    def resolve(self, path: str) -> str:
        """The real path, with no link in it. Raises unless that is under the root."""
        named = normpath(join(self.root, path))
        # The server is not asked about other paths, since even its error would tell what is there.
        may_ask = "\\" not in named and (_is_within(named, self.root) or _is_within(named, self._given_root))
        if not may_ask or not _is_within(real := self.sftp.normalize(named), self.root):
            raise BackendError(f"{path} leads outside {self.root}, which is the connection's root.")
        return real

    def walk(self, call: Call, path: str, real: str) -> Iterator[dict[str, Any]]:
        """The entries of a folder. Linked folders come last, so that one which is also reached directly counts once."""
        folders, seen = deque([(path, real)]), set()
        while folders:
            path, real = folders.popleft()
            if real in seen:
                continue
            seen.add(real)
            call.check()
            for status in self.sftp.listdir_attr(real):
                child, target = join(path, status.filename), join(real, status.filename)
                if is_link := stat.S_ISLNK(status.st_mode or 0):
                    try:
                        status = self.sftp.stat(target := self.resolve(target))
                    except (BackendError, FileNotFoundError, PermissionError):
                        yield {"path": child}  # A read of it says what is wrong.
                        continue
                yield (entry := _entry(child, status))
                if entry["is_folder"] and call.settings["recursive"]:
                    folders.insert(len(folders) if is_link else 0, (child, target))


def _entry(path: str, status: paramiko.SFTPAttributes) -> dict[str, Any]:
    is_folder = stat.S_ISDIR(status.st_mode or 0)
    return {
        "path": path,
        "is_folder": is_folder,
        "size": None if is_folder else status.st_size,
        "modified": status.st_mtime and status.st_mtime * 1000,
        "permissions": status.st_mode and stat.filemode(status.st_mode),
    }


class Sftp(Connector):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._login = SshLogin(connection)
        self._idle: deque[_Session] = deque()

    def _idle_session(self) -> _Session | None:
        with suppress(IndexError):
            while session := self._idle.popleft():
                if session.is_connected and time.monotonic() - session.last_used < _MAX_IDLE_SECONDS:
                    return session
                session.client.close()
        return None

    @contextmanager
    def _session(self, call: Call) -> Iterator[_Session]:
        session, path = self._idle_session(), call.settings.get("path") or "the root"
        client = session.client if session else paramiko.SSHClient()
        try:
            with call.interruptible(client.close):
                if not session:
                    self._login.connect(client, call.seconds)
                    session = _Session(client, self._login.root)
                yield session
        except Exception as error:
            is_lost = isinstance(error.__context__ or error, EOFError) or (session and not session.is_connected)
            client.close()
            if is_lost:
                raise BackendError(f"The connection was lost while {path} was being read.") from None
            if isinstance(error, PermissionError):
                raise BackendError(f"The server denies the permission to read {path}, or a folder in it.") from None
            if isinstance(error, FileNotFoundError):
                raise BackendError(f"There is no file {path}.") from None
            raise
        session.last_used = time.monotonic()
        self._idle.append(session)

    def list(self, call: Call) -> dict[str, Any]:
        with self._session(call) as session:
            # The engine refuses a longer listing.
            return {"files": [*islice(_entries(call, session), MAX_FILES + 1)], "next_page_token": None}

    def read(self, call: Call) -> HostReply:
        path, spool = call.settings["path"], call.spool()
        with self._session(call) as session:
            before = session.sftp.stat(real := session.resolve(path))
            if stat.S_IFMT(before.st_mode or 0) not in (stat.S_IFREG, 0):
                raise BackendError(f"{path} is not an ordinary file.")
            size = before.st_size or 0
            with session.sftp.open(real) as file:
                for window in range(0, size, _WINDOW_BYTES):
                    call.check()
                    starts = range(window, min(window + _WINDOW_BYTES, size), _REQUEST_BYTES)
                    for piece in file.readv([(start, min(_REQUEST_BYTES, size - start)) for start in starts]):
                        spool.file.write(piece)
            after, content = session.sftp.stat(real), spool.finish()
            if (content.size, before.st_mtime) != (after.st_size, after.st_mtime):
                raise BackendError(f"{path} changed while it was being read. Its upload may not have finished.")
        return HostReply(basename(path), content)

    def validate(self, call: Call) -> str:
        with self._session(call) as session:
            path = call.settings.get("path") or session.root
            try:
                session.sftp.stat(session.resolve(path))
            except FileNotFoundError:
                return f"The connection works, but there is nothing at {path}."
        return f"The connection works, and {path} exists."

    def close(self) -> None:
        while session := self._idle_session():
            session.client.close()


def _entries(call: Call, session: _Session) -> Iterator[dict[str, Any]]:
    path = call.settings["path"]
    try:
        entry = _entry(path, session.sftp.stat(real := session.resolve(path)))
    except FileNotFoundError:
        return
    yield from session.walk(call, path, real) if entry["is_folder"] else [entry]
