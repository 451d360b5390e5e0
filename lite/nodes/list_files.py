from typing import Annotated

from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.files import list_files
from lite.formats.reading.listing import ListOptions
from lite.nodes.base import Declaration, Node
from lite.settings import setting


class ListFiles(ListOptions, Node, kw_only=True):
    """Gives a row for each file of a folder or zip. Filter them, and connect them to Read data to read them."""

    declared = Declaration("list_files", "List files", "Input", "folder-search", inputs=())

    path: Annotated[str, setting("Folder", editor="file", placeholder="All of the workspace")] = ""

    def apply(self) -> LazyFrame:
        return list_files(self.path or ".", **settings_of(self, ListOptions))

    def caption(self) -> str:
        return self.path
