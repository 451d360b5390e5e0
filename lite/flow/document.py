"""The flow file."""

import re
from collections import Counter
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lite.errors import FlowError, LimitError
from lite.nodes.base import MAIN
from lite.views.display_format import DisplayFormat

VERSION = 2
MAX_NODES = 1_000


class _Part(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Port(_Part):
    node: str
    output: str = MAIN


class Position(_Part):
    x: float
    y: float


class FlowNode(_Part):
    """An input is a node's id, a `Port` for an output other than the main one, or null if it is not connected."""

    id: str
    type: str
    settings: dict[str, Any] = {}
    inputs: list[str | Port | None] = []
    position: Position | None = None
    # What the user calls the step. Without it, the step goes by the title of its type.
    name: str = ""
    description: str = ""
    # The id of the group in which the canvas draws it. An id that the flow does not list counts as none.
    group: str = ""
    # Whether its rows are computed once, and kept while the cache has room.
    cache: bool = False
    # Settings that another setting has switched off. They have no effect, and return when it is switched back.
    inactive: dict[str, Any] = {}
    # How the page shows columns of its outputs, here and in later steps.
    formats: dict[str, DisplayFormat] = {}

    @property
    def ports(self) -> list[Port | None]:
        return [Port(node=each) if isinstance(each, str) else each for each in self.inputs]

    def without_seen_values(self) -> "FlowNode":
        """A guess at the data can be tested against these hashes, so they are passed on only if the step allows it."""
        if self.type != "replace_values" or self.settings.get("share_seen") is True:
            return self
        return replace(self, settings={key: value for key, value in self.settings.items() if key != "seen"})


class Parameter(_Part):
    name: str
    type: Literal["string", "integer", "float", "boolean", "date", "enum"] = "string"
    default: str | int | float | bool | None = None
    choices: list[str] = []
    description: str = ""


class Note(_Part, kw_only=True):
    id: str
    text: str = ""
    position: Position


class Group(_Part, kw_only=True):
    id: str
    name: str = ""
    folded: bool = False


class FlowDocument(_Part):
    format: Literal["lite-flow"]
    version: int
    nodes: list[FlowNode]
    name: str = ""
    parameters: list[Parameter] = []
    notes: list[Note] = []
    groups: list[Group] = []
    # What a demo or an embed shows first.
    opens_on: Literal["flow", "dashboard"] = "flow"
    # The flows that its Run Flow nodes run, by path. They are embedded when the flow is exported or shared.
    subflows: "dict[str, FlowDocument]" = {}


def parse_as_saved(content: Any) -> FlowDocument:
    """Validates a flow without upgrading it. Most callers want `migration.parse_document`."""
    if not isinstance(content, dict) or content.get("format") != "lite-flow":
        raise FlowError('This is not a flow: it lacks "format": "lite-flow".')
    if isinstance(content.get("version"), int) and content["version"] > VERSION:
        raise FlowError(f"This flow has version {content['version']}, from a newer Lite Flows. Update to open it.")
    try:
        document = msgspec.convert(content, FlowDocument)
    except msgspec.ValidationError as error:
        raise FlowError(f"The flow is not valid: {error}.") from None
    for each in [document, *document.subflows.values()]:
        _check(each)
    if invalid := [path for path in document.subflows if not re.fullmatch(r"\.flows/[\w-]+", path, re.ASCII)]:
        raise FlowError(f'The flow is not valid: a subflow\'s path must be .flows/ and an id, not "{invalid[0]}".')
    if any(subflow.subflows for subflow in document.subflows.values()):
        raise FlowError("The flow is not valid: only the outermost flow may hold subflows.")
    return document


def _check(document: FlowDocument) -> None:
    if document.version > VERSION:
        raise FlowError(f"A subflow has version {document.version}, from a newer Lite Flows. Update to open it.")
    if len(document.nodes) > MAX_NODES:
        raise LimitError(f"The flow has {len(document.nodes):,} nodes. The limit is {MAX_NODES:,}.")
    ids = Counter(node.id for node in document.nodes)
    for node in document.nodes:
        if ids[node.id] > 1:
            raise FlowError(f'Two nodes have the id "{node.id}".')
        if missing := [port.node for port in node.ports if port and port.node not in ids]:
            raise FlowError(f'Node "{node.id}" takes its input from "{missing[0]}", which is not in the flow.')
