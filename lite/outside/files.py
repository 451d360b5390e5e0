"""Files from a host's cloud or SFTP backend, or from the web, for our own readers and writers."""

import asyncio
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from posixpath import normpath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit
from uuid import uuid4

import msgspec

from lite.errors import BackendError, FileError, LimitError, MissingFileError, NetworkError, TimedOutError, did_you_mean
from lite.formats.files.file_tree import MAX_FILES
from lite.formats.writing import RemoteFiles
from lite.outside import http
from lite.outside.credentials import Secrets, conceal_credentials
from lite.outside.gate import Gate
from lite.outside.options import host_request
from lite.outside.rest_page import next_in_header
from lite.runtime.contracts import Blob, Entry, Runtime
from lite.runtime.outside import Capability, HostRequest, HttpRequest, OutboundMessage

_SCHEME = re.compile("[a-zA-Z][a-zA-Z0-9+.-]+://")
_COMMIT = re.compile(r"/_delta_log/[0-9]{20}\.json$")
_MAX_CONCURRENT_READS = 6
# One page of a listing in S3 and Google Cloud Storage, with or without the folder's own entry, and in Azure.
_PAGE_SIZES = (999, 1_000, 5_000)


def is_uri(path: str) -> bool:
    return bool(_SCHEME.match(path))


def require_for(gate: Gate, uri: str) -> None:
    if http.is_url(uri):
        http.require_origin(gate, uri)
    else:
        gate.require("sftp" if uri.startswith("sftp:") else "cloud")


def plain(path: str) -> str:
    """The path as our readers use it, without its scheme or a leading slash."""
    return normpath("/" + _SCHEME.sub("", path, count=1).lstrip("/"))[1:] or "."


class ListedFile(msgspec.Struct):
    """One entry of a host's file listing. `modified` is in milliseconds since 1970."""

    path: str
    is_folder: bool = False
    size: int | None = None
    modified: float | None = None
    permissions: str | None = None


class ListingPage(msgspec.Struct, forbid_unknown_fields=True):
    files: list[ListedFile]
    next_page_token: str | None = None


class FetchedFiles:
    """A listing, and the content of the files that were wanted from it."""

    def __init__(self, listing: Iterable[ListedFile]) -> None:
        self.identity = uuid4().hex
        self.original_paths: dict[str, str] = {}
        self.contents: dict[str, Blob | str] = {}
        self._entries: dict[str, Entry] = {}
        self._children: dict[str, dict[str, None]] = {}
        for each in listing:
            self.add(plain(each.path), each)

    def add(self, path: str, listed: ListedFile) -> None:
        is_folder = listed.is_folder or listed.path.endswith("/")
        self.original_paths[path] = listed.path
        modified = listed.modified and listed.modified / 1000
        self._entries[path] = Entry(path, is_folder, listed.size, modified, permissions=listed.permissions)
        for parent in map(str, PurePosixPath(path).parents):
            self._entries.setdefault(parent, Entry(parent, is_folder=True))
            self._children.setdefault(parent, {})[path] = None
            path = parent

    @property
    def paths(self) -> list[str]:
        return [path for path, entry in self._entries.items() if not entry.is_folder]

    def open(self, path: str) -> Blob:
        content = self.contents.get(path)
        if content is None:
            raise MissingFileError(f"There is no file {path}.{did_you_mean(path, self.paths)}")
        if isinstance(content, str):
            raise FileError(f"{path} could not be fetched. {content}")
        return content

    def entry(self, path: str) -> Entry | None:
        return self._entries.get(path)

    def children(self, folder: str) -> list[Entry]:
        return [self._entries[path] for path in self._children.get(folder, ())]

    def absolute(self, path: str) -> str:
        return self.original_paths.get(path, path)


class Place(NamedTuple):
    """A connection to a host's cloud or SFTP backend."""

    gate: Gate
    capability: Capability
    connection: str
    seconds: float

    def request(self, action: str, path: str, **more: Any) -> HostRequest:
        return host_request(self.capability, action, self.connection, self.seconds, path=path, **more)

    async def listing(self, path: str, recursive: bool) -> list[ListedFile]:
        """The listing of a path, from all of its pages."""
        listing: list[ListedFile] = []
        tokens: list[str | None] = [None]
        while True:
            reply = await self.gate.outside.ask(self.request("list", path, recursive=recursive, page_token=tokens[-1]))
            page = self._page_of(reply.value)
            listing += page.files
            if max(len(listing), len(tokens)) > MAX_FILES:
                raise LimitError(f"{path or 'The root'} holds more than {MAX_FILES:,} files, which is the limit.")
            if not page.next_page_token:
                return listing
            if page.next_page_token in tokens:
                raise BackendError("The site's list of files repeats a page. Its backend must pass page_token on.")
            tokens.append(page.next_page_token)

    def _page_of(self, value: Any) -> ListingPage:
        if isinstance(value, list) and self.capability == "cloud" and len(value) in _PAGE_SIZES:
            raise BackendError(
                f"The site lists {len(value):,} files, as many as one page of a listing holds, so there may be more."
                " Its backend must answer list with { files, next_page_token }."
            )
        try:
            return msgspec.convert({"files": value} if isinstance(value, list) else value, ListingPage)
        except msgspec.ValidationError as error:
            raise BackendError(f"The site's list of files is not as documented: {error}.") from None

    def fetched(
        self,
        paths: Sequence[str],
        recursive: bool,
        choose: Callable[[FetchedFiles], Iterable[str]],
        choice: object,
        nearby: Sequence[str] = (),
    ) -> FetchedFiles:
        """List the paths, and download the files that `choose` returns.

        `choice` identifies `choose` in the cache key.
        """
        self.gate.require(self.capability, "list", "read")

        async def fetch(_: bool) -> FetchedFiles:
            listing: list[ListedFile] = []
            for path in paths:
                listing += await self.listing(path, recursive)
            for path in nearby:
                with suppress(BackendError):  # the user did not ask for these, and may have no right to them
                    found = (await self.gate.outside.ask(self.request("list", path, recursive=False))).value
                    # The first page is enough to recognize a Delta table.
                    listing += self._page_of({"files": found} if isinstance(found, list) else found).files
            files = FetchedFiles(listing)
            files.contents = await self.contents({path: files.absolute(path) for path in choose(files)}, files)
            return files

        return self.gate.fetched([self[1:], paths, recursive, choice], fetch).value

    async def contents(
        self, wanted: Mapping[str, str], listed: FetchedFiles, stops: bool = False
    ) -> dict[str, Blob | str]:
        """Downloads files, which `wanted` maps to the backend's paths for them.

        A file that fails gets the reason instead, since a reader may be set to skip it. With `stops`, no more are begun.
        """
        contents: dict[str, Blob | str] = {}
        waiting = list(wanted)[::-1]

        async def read_in_turn() -> None:
            while waiting:
                path = waiting.pop()
                try:
                    reply = await self.gate.outside.ask(self.request("read", wanted[path]))
                    contents[path] = _check_complete(reply.data, listed.entry(path))
                except BackendError as error:
                    contents[path] = str(error)
                except TimedOutError:
                    waiting.clear()
                    raise
                if stops and isinstance(contents[path], str):
                    waiting.clear()

        readers = (read_in_turn() for _ in range(_MAX_CONCURRENT_READS))
        if failure := next(filter(None, await asyncio.gather(*readers, return_exceptions=True)), None):
            raise failure
        return contents


def _check_complete(data: Blob | None, entry: Entry | None) -> Blob | str:
    """The content, or why it is not the whole file."""
    if data is None:
        return "The site gave no content for it."
    # A file that the site read as text has lost its byte order mark.
    if entry and entry.size and data.size < entry.size and data.size + len(BOM_UTF8) != entry.size:
        return f"The site lists {entry.size:,} bytes for it, but gave {data.size:,}."
    return data


class Destination(RemoteFiles):
    """Takes the place of the user's files while a cloud path is written. A run's writes to one path share an outbox."""

    def __init__(self, place: Place, path: str, node: str | None) -> None:
        self._place, self._node = place, node
        self._identity = place.connection, plain(path)
        self._scheme = path[: path.index("://") + 3]
        nothing = FetchedFiles([])
        self.open, self.entry, self.children = nothing.open, nothing.entry, nothing.children

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Destination) and other._identity == self._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def absolute(self, path: str) -> str:
        return self._scheme + path

    def previous(self, path: str) -> None:
        return None

    def save(self, path: str, blob: Blob, keep: bool = False) -> None:
        self._send(path, blob, must_be_new=False)

    def create(self, path: str, blob: Blob) -> None:
        # Only a commit can clash. Data files have random names, and two checkpoints of one version say the same.
        self._send(path, blob, must_be_new=bool(_COMMIT.search(path)))

    def _send(self, path: str, blob: Blob, must_be_new: bool) -> None:
        request = self._place.request("write", self.absolute(path), must_be_new=must_be_new)
        self._place.gate.outside.send(OutboundMessage(request, self._node, blob))

    def within(self, read_from: str, write_to: str) -> "Destination":
        return self


def download_files(runtime: Runtime, gate: Gate, urls: Sequence[str]) -> tuple[FetchedFiles, list[str]]:
    """The files, and their paths. Each is named after the end of its URL, which tells its format."""
    for url in urls:
        http.require_origin(gate, url)
    names = [PurePosixPath(unquote(urlsplit(url).path)).name.strip(".") or "download" for url in urls]
    paths = names if len(set(names)) == len(names) else [f"{index}/{name}" for index, name in enumerate(names, start=1)]

    async def fetch(_: bool) -> FetchedFiles:
        files = FetchedFiles([])
        for url, path in zip(urls, paths, strict=True):
            runtime.progress(f"Fetching {path}")
            secrets = Secrets(gate.outside.secret)
            request = HttpRequest(secrets.filled(url, http.in_url), http.SECONDS)
            response = await http.fetch(gate, request, secrets)
            http.check_status(response, request.url, secrets)
            if next_in_header(response):
                where = http.public_url(request.url, secrets)
                raise NetworkError(f"{where} is only the first of several pages. Use REST API, which reads them all.")
            files.add(path, ListedFile(conceal_credentials(url).rstrip("/"), size=response.body.size))
            files.contents[path] = response.body
        return files

    return gate.fetched(urls, fetch).value, paths
