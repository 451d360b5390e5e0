from typing import Annotated

from lite.api.arguments import options_of
from lite.api.frame import LazyFrame
from lite.api.reading import read_with
from lite.engine.core import sources_of
from lite.errors import ColumnNotFoundError, LimitError, SchemaError
from lite.formats.folders import MAX_FILES
from lite.formats.memory import Seen, changes_since, seen_now
from lite.formats.options import ReadOptions
from lite.nodes.base import MAIN, Declaration, Node, required
from lite.notices import Notice
from lite.settings import setting

_PATH_COLUMNS = ("file_path", "path", "file")


class Read(ReadOptions, Node, kw_only=True):
    """Reads a file, or stacks the files of a folder or zip. What it finds is shown, and types hold for every row."""

    declared = Declaration(
        "read", "Read data", "Input", "file-input", inputs=("paths",), optional=True, outputs=(MAIN, "rejects", "files")
    )

    path: Annotated[
        str,
        setting(
            "File or folder", "A pattern such as sales/*.csv works too. Or connect a file_path column.", editor="file"
        ),
    ] = ""
    seen: Annotated[
        Seen | None,
        setting("Columns seen", "The page keeps these, to say how a new file differs.", editor="hidden", verbatim=True),
    ] = None

    def apply(self, paths: LazyFrame | None = None) -> dict[str, LazyFrame]:
        options = options_of(ReadOptions, **{name: getattr(self, name) for name in ReadOptions.__struct_fields__})
        wanted = required(self.path, "Choose a file.") if paths is None else _paths_in(paths)
        outputs = read_with(wanted, options, known=self.seen.names if self.seen else ())
        return {MAIN: outputs.rows, "rejects": outputs.rejects, "files": outputs.files}

    def caption(self) -> str:
        return self.path

    def notices(self, frame: LazyFrame) -> list[Notice]:
        return changes_since(self.seen, sources_of(frame.plan)[0])

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        now = seen_now(sources_of(frame.plan)[0])
        return {"seen": now} if now and now != self.seen and not self.notices(frame) else {}


def _paths_in(frame: LazyFrame) -> list[str]:
    column = next((name for name in _PATH_COLUMNS if name in frame.columns), None)
    if column is None:
        raise ColumnNotFoundError("The paths input needs a column named file_path, path or file.")
    paths = [path for (path,) in frame.select(column).head(MAX_FILES + 1).collect().rows()]
    if len(paths) > MAX_FILES:
        raise LimitError(f"The paths input has more than {MAX_FILES:,} rows, which is the limit.")
    if not all(path and isinstance(path, str) for path in paths):
        raise SchemaError(f'Column "{column}" must hold a path in every row.')
    return paths
