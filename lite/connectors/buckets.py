"""S3, Google Cloud Storage and Azure Blob Storage, through obstore."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from html import unescape
from posixpath import basename
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from obstore import exceptions
from obstore.store import AzureStore, GCSStore, S3Store

from lite.connectors.bucket_settings import AzureSettings, BucketSettings, GoogleSettings, S3Settings
from lite.connectors.connection import Connection
from lite.connectors.connector import Call, Connector
from lite.errors import BackendError, SettingsError
from lite.formats.files.file_tree import MAX_FILES
from lite.runtime.contracts import Blob, read_bytes
from lite.runtime.outside import HostReply

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import ObjectStore

_SERVICES: dict[str, tuple[Any, type[BucketSettings]]] = {
    "s3": (S3Store, S3Settings),
    "gs": (GCSStore, GoogleSettings),
    "az": (AzureStore, AzureSettings),
}
_OTHER_SCHEMES = {"s3a": "s3", "gcs": "gs", "abfs": "az", "abfss": "az"}
_PIECE_BYTES = 8 << 20
_RETRIES = 3


class Bucket(Connector):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        parts = connection.parts
        self._scheme, self._bucket, self._root = parts.scheme, parts.netloc, unquote(parts.path).strip("/")
        if not re.fullmatch(r"[\w.$-]+", self._bucket) or parts.query or not _is_plain(self._root):
            raise SettingsError(
                f"Its url must be a bucket or a folder in one, such as {self._scheme}://bucket/folder."
                " Credentials are settings of their own."
            )
        self._root_uri = f"{self._scheme}://{self._bucket}/{self._root}".rstrip("/")
        self._make_store, kind = _SERVICES[self._scheme]
        self._settings = connection.settings_as(kind)
        self._arguments = self._settings.arguments(connection)
        self._stores: dict[float, ObjectStore] = {}

    def _store(self, call: Call) -> "ObjectStore":
        """A store keeps its connections open, and has a fixed time-out."""
        if call.seconds not in self._stores:
            limit = timedelta(seconds=call.seconds)
            self._stores[call.seconds] = self._make_store(
                self._bucket,
                client_options={"timeout": limit, "allow_http": self._settings.endpoint.startswith("http://")},
                retry_config={"max_retries": _RETRIES, "retry_timeout": limit},
                **self._arguments,
            )
        return self._stores[call.seconds]

    def _key(self, uri: str) -> str:
        """The key in the bucket. Raises unless it is the connection's root or under it."""
        scheme, _, rest = (uri or self._root_uri).partition("://")
        place, _, key = rest.removesuffix("/").partition("/")
        is_ours = _OTHER_SCHEMES.get(scheme, scheme) == self._scheme and place in self._settings.names_of(self._bucket)
        if not is_ours or not _is_plain(key) or (self._root and not f"{key}/".startswith(f"{self._root}/")):
            raise BackendError(f"{uri} is not a path within {self._root_uri}, which is the connection's root.")
        return key

    def serves(self, settings: Mapping[str, Any]) -> bool:
        with suppress(BackendError):
            return self._key(settings.get("path", "")) is not None
        return False

    def list(self, call: Call) -> dict[str, Any]:
        uri = call.settings["path"] or f"{self._root_uri}/"
        key, files = self._key(uri), []
        with _explained(uri):
            file = denial = None
            try:
                file = None if uri.endswith("/") or not key else self._head(call, key)
            except exceptions.PermissionDeniedError as error:
                denial = error  # A login may have the right to what is in a folder, and not to the folder's own name.
            # In Azure, a folder is also an empty file.
            if not (file and file["size"]):
                for path, found in self._inside(call, key):
                    files.append(_entry(f"{uri.removesuffix('/')}/{path.removeprefix(key).lstrip('/')}", found))
                    if len(files) > MAX_FILES:
                        break  # The engine refuses a listing of this length.
            if denial and not files:
                raise denial
        return {"files": files or ([_entry(uri, file)] if file else []), "next_page_token": None}

    def _head(self, call: Call, key: str) -> "ObjectMeta | None":
        with suppress(FileNotFoundError):
            return self._store(call).head(key)
        return None

    def _inside(self, call: Call, key: str) -> "Iterator[tuple[str, ObjectMeta | None]]":
        """What is in a folder, by key. A folder has no metadata."""
        store = self._store(call)
        if call.settings["recursive"]:
            pages: Any = store.list(key or None, chunk_size=1000)
        else:
            level = store.list_with_delimiter(key or None)
            yield from ((folder, None) for folder in level["common_prefixes"])
            pages = [level["objects"]]
        for page in pages:
            call.check()
            for found in (each for each in page if each["path"] != key):
                # Consoles mark a folder with an empty object whose key ends in a slash, and obstore drops that slash.
                is_marker = not found["size"] and not self._head(call, found["path"])
                yield found["path"], None if is_marker else found

    def read(self, call: Call) -> HostReply:
        key, spool = self._key(uri := call.settings["path"]), call.spool()
        with _explained(uri):
            for piece in self._store(call).get(key).stream(_PIECE_BYTES):
                call.check()
                spool.file.write(piece)
        return HostReply(basename(key), spool.finish())

    def write(self, call: Call) -> None:
        assert call.data
        key = self._key(uri := call.settings["path"])
        with _explained(uri):
            store = self._store(call)
            if not call.settings["must_be_new"]:
                # A file that goes in parts appears only once the last has arrived.
                content = _pieces(call, call.data) if call.data.size > _PIECE_BYTES else read_bytes(call.data)
                store.put(key, content, chunk_size=_PIECE_BYTES, max_concurrency=4)
                return
            try:
                store.put(key, commit := read_bytes(call.data), mode="create")
            except exceptions.AlreadyExistsError:
                # A put is sent again if its answer is lost, and then finds its own file.
                if store.get(key).bytes() != commit:
                    raise BackendError(
                        f"Another writer has made {uri} since this run read the table."
                        " The table has none of this write. Run again."
                    ) from None

    def validate(self, call: Call) -> str:
        key = self._key(uri := call.settings.get("path") or self._root_uri)
        with _explained(uri):
            inside = next(iter(self._store(call).list(key or None, chunk_size=1)), None)
            is_used = inside or (key and self._head(call, key))
        access = "It is read-only." if self.connection.read_only else "It may be written to."
        return f"The connection works, {'and there is data' if is_used else 'but there is nothing'} at {uri}. {access}"


def _is_plain(key: str) -> bool:
    """Azure, and some servers that imitate S3, take a backslash for a slash."""
    return not key or not {"", ".", ".."} & set(re.split(r"[/\\]", key))


def _entry(uri: str, found: "ObjectMeta | None") -> dict[str, Any]:
    if found is None:
        return {"path": uri, "is_folder": True}
    return {"path": uri, "size": found["size"], "modified": found["last_modified"].timestamp() * 1000}


def _pieces(call: Call, blob: Blob) -> Iterator[bytes]:
    with blob.open() as file:
        while piece := file.read(_PIECE_BYTES):
            call.check()
            yield piece
    call.check()


@contextmanager
def _explained(uri: str) -> Iterator[None]:
    """obstore's own message has the whole request and answer, and either may hold a signature or a token."""
    try:
        yield
    except (exceptions.BaseError, OSError) as error:
        text = str(error)
        said = [found[1] for tag in ("Code", "Message") if (found := re.search(f"<{tag}>([^<\n]*)", text))]
        detail = f" The server says: {unescape(': '.join(said)).rstrip('.')}." if said else ""
        if re.search("status code: 40[13]", text):
            raise BackendError(f"The login was refused, or has no right to {uri}.{detail}") from None
        if isinstance(error, FileNotFoundError) and "Bucket" not in detail and "Container" not in detail:
            raise BackendError(f"There is no file {uri}.") from None
        if "ConnectError" in text:
            cause = re.findall(r'message: "([^"]+)"|(InvalidCertificate)', text)
            raise BackendError(f"The server cannot be reached. {''.join(cause[-1]) if cause else ''}") from None
        if re.search("IncompleteBody|IncompleteMessage|ConnectionReset|BrokenPipe", text):
            raise BackendError(f"The connection was lost during the transfer of {uri}.") from None
        raise BackendError(detail.strip() or re.sub(r"\?\S*", "", text.partition("\n")[0])) from None
