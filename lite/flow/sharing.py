"""A flow made ready to stand alone: with its subflows inside it, or with cursors of its own."""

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
from lite.outside.credentials import concealed_flow

_SAVED_PATH = re.compile(rf"{re.escape(SAVED_IN_PAGE)}[\w-]+")
# The setting that names a cursor, by the type of node.
_CURSORS = {"read": "cursor", "read_catalog": "cursor", "kafka_source": "sync_name"}


class _Bundle:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._paths: dict[str, str] = {}
        self.subflows: dict[str, FlowDocument] = {}

    def add(self, document: FlowDocument) -> FlowDocument:
        with self._run.nested(subflows={**self._run.subflows, **document.subflows}) as run:
            outer, self._run = self._run, run
            nodes = list(map(self._pointed_inside, document.nodes))
            self._run = outer
        return replace(document, nodes=nodes, subflows={})

    def _pointed_inside(self, node: FlowNode) -> FlowNode:
        for path in _SAVED_PATH.findall(json.encode(node.settings).decode()):  # code may run one too
            self._path_inside(path)
        path = node.settings.get("path")
        if node.type != RunFlow.declared.kind or not isinstance(path, str) or not path or "${" in path:
            return node
        return replace(node, settings=node.settings | {"path": self._path_inside(path)})

    def _path_inside(self, path: str) -> str:
        """A flow file gets a path such as a saved flow has, so that no file of the recipient's is taken for it."""
        if (known := normpath(path)) not in self._paths:
            with suppress(LiteError):  # the step goes on saying what is wrong
                found = read_subflow(self._run, path).document
                is_saved = known.startswith(SAVED_IN_PAGE)
                digest = hashlib.sha256(json.encode([known, concealed_flow(to_builtins(found))])).hexdigest()[:32]
                self._paths[known] = inside = known if is_saved else SAVED_IN_PAGE + digest
                name = found.name or ("" if is_saved else PurePosixPath(known).name.split(".")[0])
                self.subflows[inside] = self.add(replace(found, name=name))
        return self._paths.get(known, path)


def with_subflows(run: Run, document: FlowDocument) -> FlowDocument:
    """With all that it runs, however deep. A subflow whose path has a parameter stays a file.

    It leaves without its credentials.
    """
    bundle = _Bundle(run)
    whole = replace(bundle.add(document), subflows=bundle.subflows)
    return convert(concealed_flow(to_builtins(whole)), FlowDocument)


def with_own_cursors(document: FlowDocument) -> FlowDocument:
    """Two flows with one cursor would each take rows that the other then misses."""
    mark, names = uuid4().hex[:6], dict[str, str]()

    def renamed(node: FlowNode) -> FlowNode:
        key = "name" if node.type == "manage_table" and "cursor" in str(node.settings.get("action")) else None
        key = key or _CURSORS.get(node.type, "")
        name = node.settings.get(key)
        if not isinstance(name, str) or not name or (key == "name" and name not in names):
            return node
        names.setdefault(name, f"{re.sub(r'-copy-[0-9a-f]{6}$', '', name)}-copy-{mark}")
        return replace(node, settings=node.settings | {key: names[name]})

    # Twice, so that a step which resets a cursor follows it wherever its reader stands.
    for node in document.nodes:
        renamed(node)
    return replace(document, nodes=list(map(renamed, document.nodes)))
