"""A Delta table in cloud storage. Only its log is listed, and each file is fetched when it is first needed."""

from collections.abc import Iterable

from lite.delta.folders import LOG
from lite.errors import FileError, NotFetchedError
from lite.outside.files import Place, plain
from lite.runtime.contracts import Blob


class CloudFolder:
    """A table's folder. New files wait in `created`, an outbox's, until the run succeeds.

    The folders of one call share a listing, and so see one version of the table. One with another `purpose` has a
    listing of its own, and leaves alone what previews have of the table.
    """

    def __init__(self, place: Place, uri: str, created: dict[str, Blob], purpose: str = "rows") -> None:
        self._place, self._uri, self._root, self._created = place, uri.rstrip("/"), plain(uri), created
        self._files = place.fetched([f"{self._uri}/{LOG}"], True, lambda _: (), purpose)

    def get(self, path: str) -> Blob | None:
        if blob := self._created.get(self._full(path)):
            return blob
        self.prefetch([path])
        return self._files.open(self._full(path))

    def unfetched(self, paths: Iterable[str]) -> list[str]:
        held = self._files.contents, self._created
        return [path for path in paths if not any(self._full(path) in each for each in held)]

    def prefetch(self, paths: Iterable[str]) -> None:
        # A data file is not listed, so it is asked for by the path that the log gives.
        if not (uris := {self._full(path): f"{self._uri}/{path}" for path in self.unfetched(paths)}):
            return

        async def fetch(_: bool) -> None:
            contents = await self._place.contents(uris, self._files, stops=True)
            if failed := next((path for path, content in contents.items() if isinstance(content, str)), None):
                raise FileError(f"{uris[failed]} could not be fetched. {contents[failed]}")
            self._files.contents |= contents

        try:
            self._place.gate.fetched([self._files.identity, list(uris)], fetch)
        except NotFetchedError:
            raise NotFetchedError("Only a part of this table has been fetched, and these rows need more.") from None

    def log_names(self) -> list[str]:
        log = f"{self._root}/{LOG}"
        return sorted({path[len(log) :] for path in [*self._files.paths, *self._created] if path.startswith(log)})

    def put(self, path: str, blob: Blob) -> None:
        self._created[self._full(path)] = blob

    def _full(self, path: str) -> str:
        return plain(f"{self._uri}/{path}")
