from typing import Annotated

from lite.api import session
from lite.api.frame import LazyFrame
from lite.catalog.catalog import split_name
from lite.delta.write import WriteMode
from lite.errors import SettingsError
from lite.nodes.base import Declaration, Delivery, OutputNode
from lite.notices import counted
from lite.settings import setting

_MODES = {"overwrite": "Overwrite: replace the rows", "append": "Append: add the rows"}


class WriteCatalog(OutputNode, kw_only=True):
    """Saves a new version of a Delta table when the flow runs. A run saves all of its tables or none."""

    declared = Declaration("write_catalog", "Write to Catalog", "Output", "database-zap")

    table: Annotated[str, setting("Table", editor="table")] = ""
    write_mode: Annotated[WriteMode, setting("Mode", labels=_MODES)] = "overwrite"
    merge_keys: Annotated[list[str], setting("Keys", editor="column", item="key", when={"write_mode": ["upsert"]})] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        split_name(self.table)
        if self.merge_keys:
            raise SettingsError(f"The mode {self.write_mode} does not match rows by keys. Remove them.")
        return frame

    def deliver(self, frame: LazyFrame) -> Delivery:
        with session.current_run() as run:
            outcome = run.catalog.write(self.table, frame.plan, self.write_mode)
        return Delivery(
            f"Saved {counted(outcome.rows, 'row')} to {self.table}, version {outcome.version}", outcome.notices
        )

    def caption(self) -> str:
        return f"{self.table} ({self.write_mode})" if self.table else ""

    def tables_written(self) -> list[str]:
        return [self.table]
