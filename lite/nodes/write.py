from typing import Annotated

from lite.api import session
from lite.api.frame import LazyFrame, save
from lite.errors import SettingsError
from lite.formats.options import WriteOptions
from lite.formats.writing import format_to_write
from lite.nodes.base import Declaration, Delivery, OutputNode, required
from lite.notices import counted
from lite.settings import setting


class Write(WriteOptions, OutputNode, kw_only=True):
    """Writes a file when the flow runs. In the browser, the file is downloaded."""

    declared = Declaration("write", "Write data", "Output", "download")

    path: Annotated[str, setting("File name")] = "output.csv"

    def apply(self, frame: LazyFrame) -> LazyFrame:
        format_to_write(required(self.path, "Give the file a name."), self)
        return frame

    def deliver(self, frame: LazyFrame) -> Delivery:
        with session.current_run() as run:
            if self.path in run.saved:
                raise SettingsError(f"Another node writes {self.path} too, so one result would be lost.")
        written = save(frame, self.path, self)
        return Delivery(f"Wrote {counted(written.rows, 'row')} to {self.path}", written.notices)

    def caption(self) -> str:
        return self.path

    def detected(self) -> dict[str, str]:
        return {"format": format_to_write(self.path, self)}
