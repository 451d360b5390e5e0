"""catalog.json: which tables there are, and in which folders."""

from typing import Literal

import msgspec
from msgspec import Struct

from lite.errors import CatalogError
from lite.runtime.contracts import Runtime, read_bytes
from lite.runtime.staging import StagedStore

VERSION = 1
DEFAULT_NAMESPACE = ("General", "default")
_KEY = "catalog.json"


class Entry(Struct, kw_only=True):
    catalog: str
    schema: str
    name: str
    folder: str

    @property
    def path(self) -> tuple[str, str, str]:
        return self.catalog, self.schema, self.name

    @property
    def full_name(self) -> str:
        return ".".join(self.path)


class Index(Struct, kw_only=True):
    format: Literal["lite-catalog"] = "lite-catalog"
    version: int = VERSION
    tables: list[Entry] = []


def load_index(store: StagedStore) -> Index:
    blob = store.get(_KEY)
    if blob is None:
        return Index()
    try:
        content = msgspec.json.decode(read_bytes(blob), type=dict)
        if msgspec.convert(content.get("version"), int) > VERSION:
            raise CatalogError("This catalog was saved by a newer Lite Flows. Update to open it.")
        return msgspec.convert(content, Index)
    except msgspec.DecodeError as error:
        raise CatalogError(f"The catalog's list of tables is damaged: {error}.") from None


def save_index(runtime: Runtime, store: StagedStore, index: Index) -> None:
    store.put(_KEY, runtime.blob_of(msgspec.json.format(msgspec.json.encode(index))))
