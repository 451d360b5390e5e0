"""What the parse cache needs from a platform. In the page, web/src/storage/parseCache.ts stores and removes entries."""

from collections.abc import Sequence
from typing import Protocol

from lite.runtime.contracts import Blob


class ParsedFiles(Protocol):
    @property
    def max_bytes(self) -> int:
        """A larger entry would not be stored."""

    def may_keep(self, identity: str) -> bool:
        """Whether this blob is one of the user's stored files."""

    def get(self, key: str) -> Blob | None: ...

    def put(self, key: str, identities: Sequence[str], blob: Blob) -> None:
        """Offer an entry, which lasts no longer than any of the blobs that it was made from."""
