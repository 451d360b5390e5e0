"""catalog.json: which tables there are, where, and all that is known of them outside their logs."""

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
    """A Delta log. Its data files are in `folder`, or else in one of the `bases` that it shares.

    Vacuum keeps what it needs from the version `kept_from` on. A cursor is the last version that its reader took.
    """

    folder: str
    bases: list[str] = []
    kept_from: int = -1
    cursors: dict[str, int] = {}


class Tag(Struct):
    branch: str
    version: int


class Virtual(Struct, kw_only=True, omit_defaults=True):
    """A query, or a node of a flow. If a write made it, and not a person, it is `written` and the next may replace it."""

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
    # For a table that was started again: the cursors that had moved by then, and that no write to it has met since.
    earlier_cursors: list[str] = []


class Tombstone(_Named, kw_only=True):
    """A name that a table had. `renamed_to` is that table's full name now, or empty if it was deleted."""

    renamed_to: str = ""

    @property
    def fate(self) -> str:
        what = f'renamed to "{short_name(self.renamed_to)}"' if self.renamed_to else "deleted"
        return f'Table "{self.short_name}" was {what}.'


class Index(Struct, kw_only=True):
    """`file_cursors` has, for each cursor of Read data, a mark of each file that it has read (see formats/reading/file_cursor.py)."""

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
