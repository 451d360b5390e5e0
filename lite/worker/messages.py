"""The requests that the page can send, and their replies. The page's TypeScript types are generated from these."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from lite.api.session import Session
from lite.catalog.index import MAIN as MAIN_BRANCH
from lite.catalog.restoring import BackupItem, ConflictChoice
from lite.dtypes import Schema, is_numeric
from lite.errors import LiteError
from lite.nodes.base import MAIN
from lite.notices import Choice, Notice
from lite.outside.gate import Gate
from lite.runtime.contracts import Blob
from lite.views.display_format import DisplayFormat
from lite.views.grid import Area, View


class CallContext(NamedTuple):
    """What a call works with. `generation` changes whenever the page's files, tables, datasets or trust do."""

    session: Session
    datasets: Mapping[str, Any]
    trusts: Callable[[str], bool]
    generation: int
    send_output: Callable[[str, Blob], None]
    gate: Gate


class Nothing(Struct):
    pass


class Failure(Struct):
    code: str
    message: str
    node: str | None
    choices: tuple[Choice, ...]
    # What it is about: a missing column, code that awaits trust, or a formula or code with the span of the error.
    text: str = ""
    span: tuple[int, ...] = ()


def failure_of(error: LiteError) -> Failure:
    text, *span = error.place or (getattr(error, "inert", "") or getattr(error, "column", ""),)
    return Failure(error.code, str(error), error.node, error.choices, text, tuple(span))


class ColumnInfo(Struct):
    name: str
    type: str
    numeric: bool


def columns_of(schema: Schema) -> list[ColumnInfo]:
    return [ColumnInfo(name, str(dtype), is_numeric(dtype)) for name, dtype in schema.items()]


class FlowRequest(Struct):
    flow: Any


class OpenRequest(Struct):
    name: str
    text: str


class OpenedFlow(Struct):
    flow: Any
    report: list[Notice]


class NodeState(Struct):
    """`failure` may belong to a node before this one. `learned` holds settings for the page to save."""

    caption: str = ""
    # Null for a node that takes any number.
    input_names: list[str] | None = None
    output_names: list[str] = []
    outputs: dict[str, list[ColumnInfo]] = {}
    # By output and column.
    formats: dict[str, dict[str, DisplayFormat]] = {}
    detected: dict[str, str] = {}
    suggestions: dict[str, list[str]] = {}
    learned: dict[str, Any] = {}
    notices: list[Notice] = []
    failure: Failure | None = None
    rows: int | None = None
    seconds: float | None = None
    # For a Read data step that nothing uses yet: the steps that read a similar file, which its file could replace.
    can_replace: list[str] = []


class Inspection(Struct):
    nodes: dict[str, NodeState]


class Measured(Struct):
    """`nodes` is null if nothing new was measured. Unless it `is_complete`, the page should call again."""

    nodes: dict[str, NodeState] | None
    is_complete: bool


class NodeRequest(FlowRequest, kw_only=True):
    node: str
    output: str = MAIN


class PreviewRequest(NodeRequest, kw_only=True):
    area: Area
    view: View = View()
    may_be_provisional: bool = False
    with_states: bool = False
    # The step's notices may take a pass over all rows, which a step that is not yet applied does not wait for.
    with_notices: bool = True


class Preview(Struct):
    """A `provisional` preview has only the first rows of a large file. A `huge` one too, and the rest would be slow."""

    columns: list[ColumnInfo]
    rows: list[list[str | None]]
    height: int
    basis: Literal["whole", "sample", "provisional", "huge"]
    # What `inspect` would return, if it was asked for and no other node had to be bound anew.
    nodes: dict[str, NodeState] | None = None


class CopyRequest(PreviewRequest, kw_only=True):
    with_names: bool


class Copied(Struct):
    text: str
    notices: list[Notice]


class ProfileRequest(NodeRequest, kw_only=True):
    column: str


class ChartRequest(NodeRequest, kw_only=True):
    chart: int


class NodeActionRequest(NodeRequest, kw_only=True):
    action: str


class NodeActed(Struct):
    notice: Notice


class ExportRequest(FlowRequest):
    """Without a node, this exports the flow as Python, on `lite` or on `polars`. With one, it exports that as SQL."""

    node: str | None = None
    output: str = MAIN
    polars: bool = False


class Exported(Struct):
    text: str


class RunRequest(FlowRequest):
    parameters: dict[str, Any] = {}
    targets: list[str] | None = None
    # For a download from the grid: the targets write the rows of this view.
    view: View | None = None


class RunReport(Struct):
    """Files, outputs and catalog changes travel beside the report, as Blobs."""

    notices: list[Notice]
    summaries: dict[str, str]


class TableSummary(Struct):
    name: str
    path: list[str]
    description: str
    state: str
    is_virtual: bool
    columns: list[str]


class Tables(Struct):
    tables: list[TableSummary]


class TableRequest(Struct):
    table: str
    branch: str = MAIN_BRANCH


class DetailsRequest(TableRequest, kw_only=True):
    # How many of the newest versions to list.
    versions: int


class VersionRequest(TableRequest, kw_only=True):
    version: int


class VersionState(Struct):
    """Whether all its files are still there, so that it can be read, restored, tagged or branched."""

    is_whole: bool


class ExcerptRequest(Struct):
    tables: list[str]
    history: bool = False


class VersionInfo(Struct):
    version: int
    time: int | None
    operation: str
    details: str
    added: int | None
    updated: int | None
    deleted: int | None


class TagInfo(Struct):
    name: str
    branch: str
    version: int


class TableDetails(Struct):
    """A virtual table has only its columns or else its `failure`, and the query or the flow that defines it."""

    columns: list[ColumnInfo] = []
    failure: Failure | None = None
    query: str | None = None
    flow: Any = None
    rows: int = 0
    version: int = 0
    files: int = 0
    bytes: int = 0
    partitions: list[str] = []
    tracks_changes: bool = False
    branches: list[str] = []
    cursors: dict[str, int] = {}
    tags: list[TagInfo] = []
    history: list[VersionInfo] = []
    # The number of versions in the full history.
    versions: int = 0


class ActRequest(TableRequest, kw_only=True):
    """Each action after the first three is a method of CatalogTable. A rename also updates `flows`, given by id."""

    action: Literal[
        "import", "define", "redefine", "describe", "rename", "drop", "restore", "tag", "delete_tag", "create_branch",
        "delete_branch", "clone", "enable_change_tracking", "reset_cursor", "delete_rows", "optimize", "vacuum", "export",
    ]  # fmt: skip
    args: list[Any] = []
    dry_run: bool = False
    flows: dict[str, Any] = {}


class Acted(Struct):
    """`flows` are those of the request that have changed."""

    outcome: Any
    flows: dict[str, Any] = {}


class RestoreRequest(Struct):
    """`paths` maps each file of the backup's catalog to its workspace path. Without `choices`, nothing is changed."""

    paths: dict[str, str]
    choices: dict[str, ConflictChoice] | None = None


class Restored(Struct):
    items: list[BackupItem]
