"""catalog.json: the list of tables, their folders, and everything about them that is not in their Delta logs."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from lite.errors import CatalogError
from lite.runtime.contracts import Blob, Runtime, read_bytes
from lite.runtime.staging import StagedStore

VERSION = 2
DEFAULT_NAMESPACE = ("General", "default")
MAIN = "main"
_KEY = "catalog.json"

TablePath = tuple[str, str, str]


def short_name(full_name: str) -> str:
    return full_name.removeprefix(f"{'.'.join(DEFAULT_NAMESPACE)}.")


class Branch(Struct, kw_only=True, omit_defaults=True):
    """One Delta log. Its data files are in `folder`, or in one of the `bases` that it shares with other branches.

    A vacuum keeps the files of version `kept_from` and later. Each cursor is the last version that its reader has read.
    """

    folder: str
    bases: list[str] = []
    kept_from: int = -1
    cursors: dict[str, int] = {}


class Tag(Struct):
    branch: str
    version: int


class Virtual(Struct, kw_only=True, omit_defaults=True):
    """A virtual table's definition: a query, or a node of a flow.

    `written` means that a run created it rather than a person, so the next run may replace it.
    """

    query: str = ""
    flow: dict[str, Any] | None = None
    node: str = ""
    output: str = "main"
    parameters: dict[str, Any] = {}
    files: str = "."
    written: bool = False


class _Named(Struct, kw_only=True, omit_defaults=True):
    catalog: str
    schema: str
    name: str

    @property
    def path(self) -> TablePath:
        return self.catalog, self.schema, self.name

    @property
    def full_name(self) -> str:
        return ".".join(self.path)

    @property
    def short_name(self) -> str:
        return short_name(self.full_name)


class Entry(_Named, kw_only=True):
    description: str = ""
    branches: dict[str, Branch] = {}
    tags: dict[str, Tag] = {}
    virtual: Virtual | None = None
    # For a table that was recreated after a rename or a drop: the cursors that had already advanced by then, and that
    # no write to it has used since. They may skip rows that the new table never got.
    earlier_cursors: list[str] = []


class Tombstone(_Named, kw_only=True):
    """A former name of a table. `renamed_to` is the table's current full name, or empty if it was deleted."""

    renamed_to: str = ""

    @property
    def explanation(self) -> str:
        what = f'renamed to "{short_name(self.renamed_to)}"' if self.renamed_to else "deleted"
        return f'Table "{self.short_name}" was {what}.'


class Index(Struct, kw_only=True):
    """The content of catalog.json.

    For each cursor of Read data, `file_cursors` has a fingerprint of each file that it has loaded (see
    formats/reading/file_cursor.py).
    """

    format: Literal["lite-catalog"] = "lite-catalog"
    version: int = VERSION
    schemas: dict[str, list[str]] = field(default_factory=lambda: {DEFAULT_NAMESPACE[0]: [DEFAULT_NAMESPACE[1]]})
    tables: list[Entry] = []
    file_cursors: dict[str, dict[str, str]] = {}
    tombstones: list[Tombstone] = []


def load_index(store: StagedStore | Mapping[str, Blob]) -> Index:
    blob = store.get(_KEY)
    if blob is None:
        return Index()
    try:
        content = msgspec.json.decode(read_bytes(blob), type=dict)
        if msgspec.convert(content.get("version"), int) > VERSION:
            raise CatalogError("This catalog was saved by a newer Lite Flows. Update to open it.")
        # Version 2 only added fields, so an older index is upgraded by their defaults.
        return msgspec.convert(content | {"version": VERSION}, Index)
    except msgspec.DecodeError as error:
        raise CatalogError(f"The catalog's list of tables is damaged: {error}.") from None


def index_file(runtime: Runtime, index: Index) -> tuple[str, Blob]:
    return _KEY, runtime.blob_of(msgspec.json.format(msgspec.json.encode(index)))


def save_index(runtime: Runtime, store: StagedStore, index: Index) -> None:
    store.put(*index_file(runtime, index))
