from typing import Annotated

from lite.api.arguments import options_of
from lite.api.frame import LazyFrame
from lite.api.io import read_with
from lite.formats.options import ReadOptions
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting


class Read(ReadOptions, Node, kw_only=True):
    """Reads a file. Its separator, encoding, header and types are found, and the types hold for every row."""

    declared = Declaration("read", "Read data", "Input", "file-input", inputs=())

    path: Annotated[str, setting("File", editor="file")] = ""

    def apply(self) -> LazyFrame:
        options = options_of(ReadOptions, **{name: getattr(self, name) for name in ReadOptions.__struct_fields__})
        return read_with(required(self.path, "Choose a file."), options)

    def caption(self) -> str:
        return self.path
