"""The page's calls for the view of a file as it lies."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct

from lite.errors import SettingsError
from lite.formats.common import File
from lite.formats.files.file_tree import FileTree
from lite.formats.layout.selection import Selection
from lite.formats.reading.file_selection import choose_files
from lite.nodes.base import required
from lite.nodes.read import Read
from lite.views.raw_sheet import Grid, RawSheet
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class GridRequest(m.NodeRequest, kw_only=True):
    """`file` and `sheet` choose among those that the step reads. By default it is the first."""

    file: str | None = None
    sheet: str | None = None


class RawSheetRequest(GridRequest, kw_only=True):
    offset: int = 0
    limit: int = 200


class LayoutRequest(GridRequest, kw_only=True):
    """Without a selection, the layout is detected again."""

    selection: Selection | None = None


class LayoutSettings(Struct):
    settings: dict[str, Any]


class LayoutCalls(CallGroup):
    def raw_sheet(self, request: RawSheetRequest) -> RawSheet:
        with self._grid(request) as (grid, files, _):
            return grid.window(max(0, request.offset), request.limit, files)

    def layout_settings(self, request: LayoutRequest) -> LayoutSettings:
        with self._grid(request) as (grid, _, settings):
            return LayoutSettings(grid.settings_for(request.selection, settings))

    @contextmanager
    def _grid(self, request: GridRequest) -> Iterator[tuple[Grid, list[str], dict[str, Any]]]:
        """The file, the names of all the step's files, and its settings as they are saved."""
        with self._previewing(request) as runner:
            node, engine = runner.node(request.node), self._context.session.engine
            if not isinstance(node, Read):
                raise SettingsError("Only a Read data step has a file to show.")
            tree = FileTree(engine, engine.runtime.files)
            chosen = choose_files(tree, tree.with_slashes(required(node.path, "Choose a file.")), node)
            position = chosen.labels.index(request.file) if request.file in chosen.labels else 0
            file = File(chosen.labels[position], tree.open(chosen.entries[position].path))
            options = msgspec.structs.replace(node, sheet=request.sheet) if request.sheet else node
            key = ("grid", file.name, file.blob.identity, msgspec.json.encode(options))
            saved = next(each.settings for each in runner.document.nodes if each.id == request.node)
            yield engine.remember(key, lambda: Grid(engine, file, options)), chosen.labels, saved
