from typing import Annotated, Any

from lite.api import session
from lite.api.calls.arguments import options_of, settings_of
from lite.api.calls.recipes import Recipe, Variable
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.files import paths_in, read_with
from lite.engine.core import sources_of
from lite.formats.files.detect import named_format
from lite.formats.options import ReadOptions
from lite.formats.reading.schema_drift import SeenColumns, changes_since, current_columns
from lite.nodes.base import MAIN, Declaration, Node, required
from lite.notices import Choice, Notice
from lite.outside.files import is_uri, require_for
from lite.outside.gate import Gate
from lite.settings import setting

_OFFER_NAMES = Notice(
    "You can add a column that says which file each row is from.",
    choices=(Choice("Add the file's name", ("source_columns",), ["_source_name"]),),
)


class Read(ReadOptions, Node, kw_only=True):
    """Reads a file, or stacks the files of a folder or zip. It shows what it detects, and checks every row's types."""

    declared = Declaration(
        "read",
        "Read data",
        "Input",
        "file-input",
        inputs=("paths",),
        optional=True,
        outputs=(MAIN, "rejects", "files"),
        rank=1,
        search_terms="open import load file csv excel parquet json",
    )

    path: Annotated[
        str,
        setting(
            "File or folder",
            "Or a pattern such as sales/*.csv, a URL where that is allowed, or a connected file_path column.",
            editor="file",
        ),
    ] = ""
    seen: Annotated[
        SeenColumns | None,
        setting(
            "Columns seen", "The page keeps these, to say how a new file differs.", editor="learned", verbatim=True
        ),
    ] = None

    def apply(self, paths: LazyFrame | None = None) -> dict[str, LazyFrame]:
        settings = settings_of(self, ReadOptions)
        files_to_read = required(self.path, "Choose a file.") if paths is None else paths_in(paths)
        with session.current_run() as run:
            outputs = read_with(
                run, files_to_read, options_of(ReadOptions, **settings), known=self.seen.names if self.seen else ()
            )
        all_outputs = Recipe(None, "read_outputs", (self.path if paths is None else paths,), settings)
        outputs.rows.recipe = all_outputs._replace(name="read")
        outputs.rejects.recipe = Recipe(Variable(recipe=all_outputs), "rejects", None)
        outputs.files.recipe = Recipe(Variable(recipe=all_outputs), "files", None)
        return {MAIN: outputs.rows, "rejects": outputs.rejects, "files": outputs.files}

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Flow format 1 read every document as it is stored, and later steps may rely on those columns."""
        file_format = settings.get("format") or named_format(settings.get("pattern") or settings.get("path", ""))
        is_document = file_format in ("json", "ndjson", "yaml") or "record_path" in settings or "flatten" in settings
        return settings | {"record_shape": "plain"} if is_document else settings

    def is_pure(self) -> bool:
        return False

    def require(self, gate: Gate) -> None:
        if is_uri(self.path):
            require_for(gate, self.path)

    def caption(self) -> str:
        # A card is narrow, and steps that read one workbook differ only in the sheet, so that comes first.
        sheets = ", ".join(self.sheet) if isinstance(self.sheet, list) else self.sheet
        return " · ".join(filter(None, ["All sheets" if sheets == "*" else sheets, self.path]))

    def notices(self, frame: LazyFrame) -> list[Notice]:
        source = sources_of(frame.plan)[0]
        is_unnamed = source.detected.get("scan") == "many" and not self.source_columns
        return changes_since(self.seen, source) + [_OFFER_NAMES] * is_unnamed

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        source = sources_of(frame.plan)[0]
        columns = current_columns(source)
        return {"seen": columns} if columns and columns != self.seen and not changes_since(self.seen, source) else {}
