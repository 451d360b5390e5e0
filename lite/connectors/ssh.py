"""Logs in to an SSH server with paramiko, once the server has shown the host key that it is known by."""

import io
import logging
import socket
from contextlib import suppress
from posixpath import normpath
from urllib.parse import unquote

import msgspec
import paramiko
from paramiko.hostkeys import HostKeyEntry, InvalidHostKey

from lite.connectors.connection import Connection
from lite.errors import BackendError, SettingsError

# It would print a traceback for each failure that it also raises.
logging.getLogger("paramiko").addHandler(logging.NullHandler())
_KEY_TYPES = (paramiko.Ed25519Key, paramiko.ECDSAKey, paramiko.RSAKey)
_PORT = 22


class SshSettings(msgspec.Struct, kw_only=True):
    password: str = ""
    private_key_file: str = ""
    private_key: str = ""
    passphrase: str = ""
    host_key: str = ""
    known_hosts: str = "~/.ssh/known_hosts"


class SshLogin(paramiko.MissingHostKeyPolicy):
    """`root` is the folder that the URL names. If it is relative, it starts at the user's home."""

    def __init__(self, connection: Connection) -> None:
        parts, settings = connection.parts, connection.settings_as(SshSettings)
        if not parts.hostname or not parts.username or parts.query:
            raise SettingsError("Its url needs a user and a host, as in sftp://user@example.com/outbox.")
        self._connection, self._settings = connection, settings
        self._host, self._port, self._user = parts.hostname, parts.port or _PORT, unquote(parts.username)
        self._name = self._host if self._port == _PORT else f"[{self._host}]:{self._port}"
        self._password = settings.password or unquote(parts.password or "")
        if not (self._password or settings.private_key or settings.private_key_file):
            raise SettingsError("It needs a password, a private_key_file or a private_key to log in.")
        self._pinned = _entry_of(f"{self._name} {settings.host_key}")
        if settings.host_key and not self._pinned and not settings.host_key.startswith("SHA256:"):
            raise SettingsError('Its host_key must be a fingerprint, "SHA256:…", or a public key, "ssh-ed25519 AAAA…".')
        path = unquote(parts.path) or "/~"
        self.root = normpath(f".{path[2:]}" if f"{path}/".startswith("/~/") else f"/{path.lstrip('/')}")

    def connect(self, client: paramiko.SSHClient, seconds: float) -> None:
        client.set_missing_host_key_policy(self)
        for entry in self._known_keys():
            for name in entry.hostnames:
                client.get_host_keys().add(name, entry.key.get_name(), entry.key)
        key, server = self._private_key(), f"{self._host}:{self._port}"
        try:
            line = socket.create_connection((self._host, self._port), seconds)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Most requests are small, and are waited for.
            client.connect(
                self._host,
                self._port,
                self._user,
                self._password or None,
                key,
                allow_agent=False,
                look_for_keys=False,
                sock=line,
                timeout=seconds,
                banner_timeout=seconds,
                auth_timeout=seconds,
            )
        except paramiko.BadHostKeyException as error:
            raise self._wrong_key(error.key) from None
        except paramiko.AuthenticationException:
            raise BackendError(f'{server} refused the login of "{self._user}". Check its password or key.') from None
        except (OSError, paramiko.SSHException) as error:
            cause = getattr(error, "strerror", None) or error
            raise BackendError(f"{server} cannot be reached over SSH: {cause}") from None

    def _known_keys(self) -> list[HostKeyEntry]:
        if self._settings.host_key:
            return [self._pinned] if self._pinned else []
        lines: list[str] = []
        with suppress(FileNotFoundError):
            lines = self._connection.path(self._settings.known_hosts).read_text(errors="replace").splitlines()
        # paramiko's own loader fails on a line with a marker.
        revoked = (_entry_of(line.removeprefix("@revoked")) for line in lines if line.startswith("@revoked"))
        refused = [entry.key for entry in revoked if entry]
        entries = (_entry_of(line) for line in lines if not line.lstrip().startswith(("@", "#")))
        return [entry for entry in entries if entry and entry.key not in refused]

    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        if not self._settings.host_key:
            raise BackendError(
                f"{self._name} is not in {self._settings.known_hosts}, so no login was sent. Ask its owner whether"
                f' its {key.get_name()} key has this fingerprint, and then add host_key = "{key.fingerprint}"'
            )
        if key.fingerprint != self._settings.host_key.strip().rstrip("="):
            raise self._wrong_key(key)

    def _wrong_key(self, key: paramiko.PKey) -> BackendError:
        return BackendError(
            f"{self._name} has another host key than the known one, so no login was sent. Another server may be posing"
            f" as it. Its {key.get_name()} key has the fingerprint {key.fingerprint}."
        )

    def _private_key(self) -> paramiko.PKey | None:
        text, file = self._settings.private_key, self._settings.private_key_file
        try:
            text = text or (file and self._connection.path(file).read_text(errors="replace"))
        except OSError as error:
            raise BackendError(f"Its private_key_file cannot be opened: {error.strerror}.") from None
        if not text and not file:
            return None
        for kind in _KEY_TYPES:
            with suppress(paramiko.SSHException, ValueError, IndexError):
                return kind.from_private_key(io.StringIO(text), self._settings.passphrase or None)
        raise BackendError("Its private key cannot be read. It must be in OpenSSH's format, with the right passphrase.")


def _entry_of(line: str) -> HostKeyEntry | None:
    """A line of known_hosts, if it is a valid one."""
    with suppress(InvalidHostKey, paramiko.SSHException, ValueError):
        return HostKeyEntry.from_line(line.strip())
    return None
