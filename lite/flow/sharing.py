"""Prepares a flow for sharing or copying, by embedding its subflows or giving it its own cursors."""

import hashlib
import re
from contextlib import suppress
from pathlib import PurePosixPath
from posixpath import normpath
from uuid import uuid4

from msgspec import convert, json, to_builtins
from msgspec.structs import replace

from lite.api.session import Run
from lite.errors import LiteError
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.subflow import SAVED_IN_PAGE, read_subflow
from lite.nodes.run_flow import RunFlow
from lite.outside.credentials import conceal_flow_credentials

_SAVED_PATH = re.compile(rf"{re.escape(SAVED_IN_PAGE)}[\w-]+")
# The setting that names a cursor, by the type of node.
_CURSOR_SETTINGS = {"read": "cursor", "read_catalog": "cursor", "kafka_source": "sync_name"}


class _Bundle:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._paths: dict[str, str] = {}
        self.subflows: dict[str, FlowDocument] = {}

    def add(self, document: FlowDocument) -> FlowDocument:
        with self._run.nested(subflows={**self._run.subflows, **document.subflows}) as run:
            outer, self._run = self._run, run
            nodes = [self._point_to_embedded(node.without_seen_values()) for node in document.nodes]
            self._run = outer
        return replace(document, nodes=nodes, subflows={})

    def _point_to_embedded(self, node: FlowNode) -> FlowNode:
        for path in _SAVED_PATH.findall(json.encode(node.settings).decode()):  # Code can run a subflow too.
            self._embed(path)
        path = node.settings.get("path")
        if node.type != RunFlow.declared.kind or not isinstance(path, str) or not path or "${" in path:
            return node
        return replace(node, settings=node.settings | {"path": self._embed(path)})

    def _embed(self, path: str) -> str:
        """Embeds a subflow under a path like a saved flow's, so that none of the recipient's files is mistaken for it."""
        if (normalized := normpath(path)) not in self._paths:
            with suppress(LiteError):  # The node keeps its path, and reports the error itself.
                found = read_subflow(self._run, path).document
                is_saved = normalized.startswith(SAVED_IN_PAGE)
                digest = hashlib.sha256(
                    json.encode([normalized, conceal_flow_credentials(to_builtins(found))])
                ).hexdigest()[:32]
                self._paths[normalized] = embedded_path = normalized if is_saved else SAVED_IN_PAGE + digest
                name = found.name or ("" if is_saved else PurePosixPath(normalized).name.split(".")[0])
                self.subflows[embedded_path] = self.add(replace(found, name=name))
        return self._paths.get(normalized, path)


def with_subflows(run: Run, document: FlowDocument) -> FlowDocument:
    """The flow with its subflows embedded, at any depth, and without its credentials or hashes of its data.

    A subflow whose path contains a parameter is not embedded.
    """
    bundle = _Bundle(run)
    bundled = replace(bundle.add(document), subflows=bundle.subflows)
    return convert(conceal_flow_credentials(to_builtins(bundled)), FlowDocument)


def with_own_cursors(document: FlowDocument) -> FlowDocument:
    """Renames the cursors of a copy. Two flows that shared a cursor would each miss the rows that the other read."""
    suffix, names = uuid4().hex[:6], dict[str, str]()

    def rename_cursor(node: FlowNode) -> FlowNode:
        key = "name" if node.type == "manage_table" and "cursor" in str(node.settings.get("action")) else None
        key = key or _CURSOR_SETTINGS.get(node.type, "")
        name = node.settings.get(key)
        if not isinstance(name, str) or not name or (key == "name" and name not in names):
            return node
        names.setdefault(name, f"{re.sub(r'-copy-[0-9a-f]{6}$', '', name)}-copy-{suffix}")
        return replace(node, settings=node.settings | {key: names[name]})

    # A first pass collects the names, because a node that resets a cursor may come before the one that reads it.
    for node in document.nodes:
        rename_cursor(node)
    return replace(document, nodes=list(map(rename_cursor, document.nodes)))
