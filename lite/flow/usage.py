"""Finds the files, tables, subflows and cursors that each flow and virtual table reads and writes."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from posixpath import normpath
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from lite.api.io.files import paths_in
from lite.api.session import Run
from lite.api.storage import table_plans
from lite.api.subflows import MAX_RUNS
from lite.catalog.index import Entry, Virtual
from lite.delta.folders import find_table
from lite.errors import LiteError
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.graph import inputs_by_node, upstream
from lite.flow.migration import parse_document
from lite.flow.parameters import resolve
from lite.flow.runner import Runner
from lite.flow.settings import build_node
from lite.flow.subflow import name_of, read_subflow
from lite.formats.files.file_tree import FileTree
from lite.formats.options import ReadOptions
from lite.formats.reading.file_selection import choose_files
from lite.formats.reading.listing import list_entries
from lite.nodes.base import Node
from lite.nodes.code import Code
from lite.nodes.kafka import KafkaSource
from lite.nodes.list_files import ListFiles
from lite.nodes.manage_table import ManageTable
from lite.nodes.read import Read
from lite.nodes.read_catalog import ReadCatalog
from lite.nodes.run_flow import RunFlow
from lite.nodes.sql import Sql
from lite.nodes.write import Write
from lite.nodes.write_catalog import WriteCatalog
from lite.outside.files import is_uri
from lite.sql.table_names import catalog_names, is_input
from lite.sql.user_query import REFERENCE, fill_query, fill_text

_MAX_FOLDER_DEPTH = 50
Access = Literal["read", "write"]


class Reference(Struct, frozen=True):
    """`name` is a file's or a flow's path, a table's full name, or a cursor's name.

    A folder or a pattern gives a reference to each file that it matches. A file within a zip gives the zip.
    """

    kind: Literal["file", "table", "flow", "cursor"]
    name: str
    access: Access = "read"
    # The id of the node that leads to it. A query has none.
    node: str = ""
    # The name of the subflow or virtual table that has the reference, if the node does not have it itself.
    through: str = ""
    # For a cursor over a table's changes, that table's full name.
    table: str = ""
    # It is named in Python, which cannot be rewritten for the user.
    in_code: bool = False


class Usage(Struct):
    """`id` is a saved flow's id, or a virtual table's full name."""

    kind: Literal["flow", "virtual_table"]
    id: str
    name: str
    references: list[Reference]


def usage_of(run: Run, flows: Mapping[str, FlowDocument]) -> list[Usage]:
    """The usage of these flows, given by id, and of every virtual table. `run` must be active, and keep no writes."""
    found = [Usage("flow", id, name_of(flow), references_of(run, flow)) for id, flow in flows.items()]
    for entry in run.catalog.index.tables:
        if entry.virtual:
            references = _Search(run, (entry.full_name,)).in_virtual(entry.virtual)
            found.append(Usage("virtual_table", entry.full_name, entry.name, list(dict.fromkeys(references))))
    return found


def references_of(run: Run, document: FlowDocument, parameters: Mapping[str, Any] | None = None) -> list[Reference]:
    """Searches the flow with these parameters, or else with their defaults and again with each choice that one has."""
    choices = [{each.name: choice} for each in document.parameters if each.type == "enum" for choice in each.choices]
    search = _Search(run, ())
    variants = [{}, *choices] if parameters is None else [parameters]
    return list(dict.fromkeys(each for given in variants for each in search.in_flow(document, given)))


class _Search:
    """Collects references. A node that is broken or unfinished contributes whatever can still be found."""

    def __init__(self, run: Run, ancestors: tuple[str, ...]) -> None:
        self._run = run
        # The subflows and virtual tables that led here, to stop at a cycle.
        self._ancestors = ancestors
        self._tree = FileTree(run.engine, run.files)

    def in_flow(self, document: FlowDocument, given: Mapping[str, Any]) -> list[Reference]:
        parameters = {each.name: each.default for each in document.parameters if each.default is not None} | dict(given)
        with suppress(LiteError):
            parameters = resolve(document, given)
        found: list[Reference] = []
        subflows = {**self._run.subflows, **document.subflows}
        with self._run.nested(parameters=parameters, subflows=subflows) as run, suppress(LiteError):
            search, runner = _Search(run, self._ancestors), Runner(document, run)
            readers = [each.id for each in document.nodes if _has_known_paths(runner, each)]
            # What a List files node finds for Read data counts only as far as it is read.
            listing_for_readers = upstream(inputs_by_node(document), readers)
            for flow_node in document.nodes:
                if flow_node.type == ListFiles.declared.kind and flow_node.id in listing_for_readers:
                    continue
                with suppress(LiteError):
                    for reference in search._in_node(runner, flow_node):
                        found.append(replace(reference, node=flow_node.id))
        return found

    def in_virtual(self, virtual: Virtual) -> list[Reference]:
        with suppress(LiteError):
            if virtual.flow is None:
                return list(self._in_query(fill_query(virtual.query, virtual.parameters)))
            found = self.in_flow(parse_document(virtual.flow), virtual.parameters)
            return [replace(each, node="") for each in found if each.access == "read"]
        return []

    def _in_node(self, runner: Runner, flow_node: FlowNode) -> Iterator[Reference]:
        node, first = _build_leniently(flow_node, self._run.parameters), next(iter(flow_node.ports), None)
        match node:
            case Read():
                yield from [Reference("cursor", node.cursor, "write")] if node.cursor else []
                yield from self._files(node.xsd, ReadOptions())
                for path in paths_in(runner.frame(first.node, first.output)) if first else [node.path]:
                    yield from self._files(path, node)
            case ListFiles():
                entries = list_entries(self._tree, node.path or ".", node)
                yield from (self._file(entry.path) for entry in entries if not entry.is_folder)
            case Write():
                yield Reference("file", normpath(node.path), "write")
            case ReadCatalog():
                yield from self._table_read(self._run.catalog.find, node.table)
                if node.changes == "last_run" and node.cursor:
                    yield Reference("cursor", node.cursor, "write", table=self._run.catalog.find(node.table).full_name)
            case WriteCatalog():
                yield self._table_written(fill_text(node.table, self._run.parameters))
            case ManageTable():
                yield from self._in_maintenance(node)
            case Sql():
                yield from self._in_query(fill_query(node.query, self._run.parameters))
            case Code():
                yield from (replace(each, in_code=True) for each in self._in_code(node.code))
            case KafkaSource() if node.sync_name:
                yield Reference("cursor", node.sync_name, "write", table="Kafka")
            case RunFlow() if node.path:
                yield Reference("flow", normpath(node.path))
                fixed = {each.parameter: each.value for each in node.parameters if not each.column}
                columns = {each.parameter: each.column for each in node.parameters if each.column}
                rows: list[dict[str, Any]] = []
                with suppress(LiteError):
                    if first and columns:
                        rows = runner.frame(first.node, first.output).head(MAX_RUNS if node.each_row else 1).to_dicts()
                for row in rows or [{}]:
                    from_columns = {
                        name: row[column] for name, column in columns.items() if row.get(column) is not None
                    }
                    yield from self._in_subflow(node.path, fixed | from_columns)

    def _file(self, path: str) -> Reference:
        path = normpath(path).removeprefix(f"{self._run.files.absolute('.').rstrip('/')}/")
        parts = path.split("/")
        prefixes = ("/".join(parts[:length]) for length in range(len(parts), 0, -1))
        stored = next(
            (each for each in prefixes if (entry := self._run.files.entry(each)) and not entry.is_folder), None
        )
        return Reference("file", stored or path)

    def _files(self, path: str, options: ReadOptions) -> list[Reference]:
        if not path or is_uri(path):
            return []
        with suppress(LiteError):
            if not options.pattern and (table := find_table(self._tree, path)):
                entries = self._tree.walk(table, _MAX_FOLDER_DEPTH)
            else:
                # Any of them may be the latest at the next run.
                entries = choose_files(self._tree, path, replace(options, pick="all")).entries
            return [self._file(entry.path) for entry in entries if not entry.is_folder]
        return [self._file(path)]

    def _table_read(self, find: Callable[[Any], Entry | None], name: str | tuple[str, ...]) -> Iterator[Reference]:
        """A missing table is listed under the name that was asked for."""
        entry: Entry | None = None
        with suppress(LiteError):
            entry = find(name)
        yield Reference("table", entry.full_name if entry else name if isinstance(name, str) else ".".join(name))
        if entry and entry.virtual and entry.full_name not in self._ancestors:
            inner = _Search(self._run, (*self._ancestors, entry.full_name)).in_virtual(entry.virtual)
            yield from (replace(each, through=entry.name) for each in inner)

    def _table_written(self, name: str) -> Reference:
        return Reference("table", self._run.catalog.entry_for_write(name).full_name, "write")

    def _in_maintenance(self, node: ManageTable) -> Iterator[Reference]:
        if node.action == "reset_file_cursor":
            yield Reference("cursor", node.name, "write")
            return
        if node.action == "import":
            yield from self._files(node.path, ReadOptions())
            yield self._table_written(node.table)
            return
        table = next(self._table_read(self._run.catalog.find, node.table))
        yield table if node.action in ("history", "compare", "export", "clone") else replace(table, access="write")
        if node.action in ("clone", "rename"):
            yield self._table_written(node.name)
        if node.action == "reset_cursor":
            yield Reference("cursor", node.name, "write", table=table.name)

    def _in_query(self, query: str) -> Iterator[Reference]:
        for found in catalog_names(query):
            if not is_input(".".join(found.parts)):
                yield from self._table_read(lambda parts: table_plans.find_in_sql(self._run, parts), found.parts)

    def _in_code(self, code: str) -> Iterator[Reference]:
        """Any text in the code that is the name of a file or a table counts. The code does not run."""
        with suppress(SyntaxError, ValueError, RecursionError):
            tree = ast.parse(REFERENCE.sub(lambda match: f"__{match[2]}__of_flow__", code))
            texts = (each.value for each in ast.walk(tree) if isinstance(each, ast.Constant))
            for text in dict.fromkeys(each for each in texts if isinstance(each, str) and each.strip(" ./*")):
                with suppress(LiteError):
                    yield from self._in_text(
                        fill_text(re.sub(r"__(\w+?)__of_flow__", r"${\1}", text), self._run.parameters), code
                    )

    def _in_text(self, text: str, code: str) -> Iterator[Reference]:
        if re.search(r"\b(read|scan|list)_?\w*\(", code) and "\n" not in text:
            yield from (each for each in self._files(text, ReadOptions()) if self._run.files.entry(each.name))
        if "run_flow" in code and self._run.files.entry(text):
            yield Reference("flow", normpath(text))
            yield from self._in_subflow(text, {})
        if "sql" in code:
            known = {entry.full_name for entry in self._run.catalog.index.tables}
            yield from (each for each in self._in_query(text) if each.through or each.name in known)
        if "catalog" in code.lower():
            entry = self._run.catalog.find(text)
            yield from self._table_read(self._run.catalog.find, entry.full_name)
            yield from [Reference("table", entry.full_name, "write")] if "write_catalog" in code else []

    def _in_subflow(self, path: str, given: Mapping[str, Any]) -> Iterator[Reference]:
        if normpath(path) in self._ancestors:
            return
        document = read_subflow(self._run, path).document
        if self._run.files.entry(path) and not path.startswith("."):
            yield self._file(path)
        inner = _Search(self._run, (*self._ancestors, normpath(path))).in_flow(document, given)
        yield from (replace(each, through=name_of(document, path)) for each in inner)


def _has_known_paths(runner: Runner, flow_node: FlowNode) -> bool:
    """Whether it is a Read data node whose connected paths can be computed. They cannot behind untrusted code."""
    with suppress(LiteError):
        if flow_node.type == Read.declared.kind and (port := next(iter(flow_node.ports), None)):
            paths_in(runner.frame(port.node, port.output))
            return True
    return False


def _build_leniently(flow_node: FlowNode, parameters: Mapping[str, Any]) -> Node:
    """One bad setting, such as a mistyped number, must not hide the file or the table that the node names."""
    try:
        return build_node(flow_node, parameters)
    except LiteError:
        name_settings = {
            key: value for key, value in flow_node.settings.items() if key in ("path", "table", "query", "cursor")
        }
        return build_node(replace(flow_node, settings=name_settings), parameters)
