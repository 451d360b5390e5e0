"""What the page may ask, and what it gets back. The page's TypeScript types are generated from these."""

from typing import Any

from msgspec import Struct

from lite.nodes.base import MAIN
from lite.notices import Choice, Notice


class Failure(Struct):
    code: str
    message: str
    node: str | None
    choices: tuple[Choice, ...]
    # The text that it is about: a formula or code, with the stretch that is at fault, or code that awaits trust.
    text: str = ""
    span: tuple[int, ...] = ()


class ColumnInfo(Struct):
    name: str
    type: str
    numeric: bool


class NodeState(Struct):
    """`failure` may belong to a node before this one. `learned` holds settings for the page to save."""

    caption: str
    # Null for a node that takes any number.
    input_names: list[str] | None
    output_names: list[str]
    outputs: dict[str, list[ColumnInfo]]
    detected: dict[str, str]
    suggestions: dict[str, list[str]]
    learned: dict[str, Any]
    notices: list[Notice]
    failure: Failure | None


class FlowRequest(Struct):
    flow: Any


class OpenRequest(Struct):
    name: str
    text: str


class OpenedFlow(Struct):
    """`code` is that of its code nodes, for a page that trusts where the flow came from."""

    flow: Any
    report: list[Notice]
    code: list[str]


class ExportRequest(FlowRequest):
    """Without a node it is the flow as Python, and with one that node as SQL."""

    node: str | None = None
    output: str = MAIN


class Exported(Struct):
    text: str


class Inspection(Struct):
    nodes: dict[str, NodeState]


class PreviewRequest(FlowRequest):
    node: str
    offset: int
    limit: int
    output: str = MAIN


class Preview(Struct):
    columns: list[ColumnInfo]
    rows: list[list[str | None]]
    height: int


class RunRequest(FlowRequest):
    parameters: dict[str, Any] = {}
    targets: list[str] | None = None


class RunReport(Struct):
    """Files, outputs and catalog changes travel beside the report, as Blobs."""

    notices: list[Notice]
    summaries: dict[str, str]


class Nothing(Struct):
    pass


class TableSummary(Struct):
    name: str
    description: str
    state: str


class Tables(Struct):
    tables: list[TableSummary]
