from typing import Annotated

from lite.api.frame import LazyFrame
from lite.api.io import read_catalog_table
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting


class ReadCatalog(Node, kw_only=True):
    """Reads a table of the catalog, with the types that it was written with."""

    declared = Declaration("read_catalog", "Read from Catalog", "Input", "database", inputs=())

    table: Annotated[str, setting("Table", editor="table")] = ""

    def apply(self) -> LazyFrame:
        return read_catalog_table(required(self.table, "Choose a table."))

    def caption(self) -> str:
        return self.table

    def tables_read(self) -> list[str]:
        return [self.table]
