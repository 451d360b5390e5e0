from typing import Annotated, Any

from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe
from lite.api.frames.group_writing import check_groups, write_groups
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.formats.files.detect import named_format
from lite.formats.group_names import file_pattern
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options
from lite.nodes.base import Declaration, Delivery, OutputNode, chosen_columns, required
from lite.notices import format_count
from lite.settings import setting


class Write(WriteOptions, OutputNode, kw_only=True):
    """Writes a file when the flow runs. In the browser, it is downloaded or saved in a linked folder."""

    declared = Declaration(
        "write",
        "Write data",
        "Output",
        "download",
        rank=1,
        search_terms="save export download csv excel parquet split into files sheets partition",
    )

    path: Annotated[str, setting("File name", "Such as .csv, .csv.gz, .xlsx, .parquet, .json or .sqlite.")] = (
        "output.csv"
    )

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Format 1 ignored `write_mode` for all but workbooks."""
        path = str(settings.get("path", ""))
        file_format = settings.get("format") or named_format(path)
        is_workbook = file_format == "excel" or (not file_format and "${" in path)
        return {name: value for name, value in settings.items() if is_workbook or name != "write_mode"}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        resolve_write_options(required(self.path, "Give the file a name."), self)
        frame.columns_including([each.column for each in self.number_formats if each.column])
        if self.group_by:
            chosen_columns(self.group_by)
            check_groups(frame, self.path, self)
        return frame

    def deliver(self, run: Run, frame: LazyFrame) -> Delivery:
        if self.group_by:
            written, groups = write_groups(run, frame, self.path, self)
            target = (
                f"{format_count(groups, self.each_group)}, {'in' if self.each_group == 'sheet' else 'as'} {self._name}"
            )
        else:
            written, target = run.outbox.write(frame.plan, self.path, self), self.caption()
        return Delivery(
            f"{'Added' if self.append else 'Wrote'} {format_count(written.rows, 'row')} to {target}", written.notices
        )

    @property
    def _name(self) -> str:
        return file_pattern(self.path) if self.group_by and self.each_group == "file" else self.path

    def call(self, frame: LazyFrame) -> Recipe:
        return Recipe(frame, "write", (self.path,), settings_of(self, WriteOptions))

    def caption(self) -> str:
        if self.group_by:
            return f"{self._name} by {', '.join(self.group_by)}"
        is_named = self.sheet != WriteOptions().sheet and self.path.lower().endswith(".xlsx")
        return f"{self.sheet} in {self.path}" if is_named else self.path

    def detected(self) -> dict[str, str]:
        return {"format": str(resolve_write_options(self.path, self).format)}
