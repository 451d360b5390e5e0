"""A single blob, standing in for the user's files."""

from lite.errors import MissingFileError
from lite.runtime.contracts import Blob, Entry


class SingleFile:
    def __init__(self, name: str, blob: Blob) -> None:
        self._name = name
        self._blob = blob

    def open(self, path: str) -> Blob:
        if path != self._name:
            raise MissingFileError(f"There is no file {path}.")
        return self._blob

    def entry(self, path: str) -> Entry | None:
        return Entry(path, size=self._blob.size) if path == self._name else None

    def children(self, folder: str) -> list[Entry]:
        return []

    def absolute(self, path: str) -> str:
        return path
