from typing import Annotated

from lite.api import session
from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.catalog import read_catalog_table
from lite.api.io.catalog_table import CatalogTable
from lite.api.session import Run
from lite.api.storage.missing_tables import suggesting_new_name
from lite.catalog.reading import ReadingOptions
from lite.delta.scd2 import layout_of
from lite.errors import NotTrackedError
from lite.nodes.base import Action, Declaration, Node, required
from lite.notices import Notice
from lite.settings import setting

TRACK = Action(
    "track",
    "Enable change tracking",
    "write",
    question="This adds a version to the table. Changes are recorded from that version on.",
    when={"failure": [NotTrackedError.code]},
)
TRACKED = Notice("The table tracks its changes from now on.")


class ReadCatalog(ReadingOptions, Node, kw_only=True):
    """Reads a table of the catalog: as it is, as it was, or its changes. The SQL step can query the whole catalog."""

    declared = Declaration(
        "read_catalog",
        "Read from Catalog",
        "Input",
        "database",
        inputs=(),
        rank=3,
        search_terms="delta table history",
        actions=(TRACK,),
    )

    table: Annotated[str, setting("Table", editor="table")] = ""

    def apply(self) -> LazyFrame:
        with suggesting_new_name(self.table, "read"):
            return read_catalog_table(required(self.table, "Choose a table."), **settings_of(self, ReadingOptions))

    def act(self, run: Run, action: str) -> Notice:
        if action != TRACK.name:
            return super().act(run, action)
        CatalogTable(self.table, self.branch).enable_change_tracking()
        return TRACKED

    def caption(self) -> str:
        return f"changes of {self.table}" if self.changes != "off" else self.table

    def detected(self) -> dict[str, str]:
        with session.current_run() as run:
            entry = run.catalog.find(self.table)
            return {
                "kind": "virtual"
                if entry.virtual
                else "scd2"
                if layout_of(run.catalog.open(entry, self.branch)[1])
                else "plain"
            }

    def tables_read(self) -> list[str]:
        return [self.table]
