from typing import Annotated, Literal

from msgspec import Meta

from lite.api.catalog import import_catalog_table, reset_file_cursor
from lite.api.frame import LazyFrame
from lite.api.io import from_dict
from lite.api.table import CatalogTable
from lite.catalog.index import MAIN
from lite.nodes.base import Declaration, Delivery, OutputNode, required
from lite.notices import counted
from lite.settings import setting

_ACTIONS = {
    "history": "Show its history",
    "compare": "Compare two versions",
    "restore": "Restore a version",
    "tag": "Tag a version",
    "branch": "Start a branch",
    "clone": "Clone it",
    "rename": "Rename it",
    "track_changes": "Track its changes",
    "reset_cursor": "Reset a cursor",
    "delete_rows": "Delete rows",
    "optimize": "Optimize its files",
    "vacuum": "Remove old files (vacuum)",
    "export": "Export it",
    "import": "Import it",
    "reset_file_cursor": "Reset a cursor of Read data",
}


def _when(*actions: str) -> dict[str, list[str]]:
    return {"action": list(actions)}


class ManageTable(OutputNode, kw_only=True):
    """Looks after a table when the flow runs. Its preview shows the history, or what would be deleted."""

    declared = Declaration("manage_table", "Manage table", "Output", "wrench", inputs=("after",), optional=True)

    action: Annotated[Literal[tuple(_ACTIONS)], setting("Action", labels=_ACTIONS)] = "history"  # type: ignore[valid-type]
    table: Annotated[str, setting("Table", editor="table", when=_when(*list(_ACTIONS)[:-1]))] = ""
    version: Annotated[
        str,
        setting(
            "Version or tag",
            placeholder="Latest",
            when=_when("compare", "restore", "tag", "branch", "clone", "reset_cursor"),
        ),
    ] = ""
    other_version: Annotated[str, setting("Compared with", placeholder="Latest", when=_when("compare"))] = ""
    name: Annotated[
        str, setting("Name", when=_when("tag", "branch", "clone", "rename", "reset_cursor", "reset_file_cursor"))
    ] = ""
    columns: Annotated[
        list[str],
        setting("Columns", "The keys, or the columns to cluster by.", item="column", when=_when("compare", "optimize")),
    ] = []
    where: Annotated[
        str, setting("Rows to delete", "As after WHERE in SQL.", editor="sql", when=_when("delete_rows"), verbatim=True)
    ] = ""
    retention_hours: Annotated[int, Meta(ge=0), setting("Hours of history to keep", when=_when("vacuum"))] = 168
    path: Annotated[
        str,
        setting(
            "File",
            "A .zip or a folder is a Delta table with its history.",
            editor="file",
            when=_when("export", "import"),
        ),
    ] = ""
    branch: Annotated[str, setting("Branch", advanced=True)] = MAIN

    def _table(self) -> CatalogTable:
        return CatalogTable(required(self.table, "Choose a table."), self.branch)

    def apply(self, after: LazyFrame | None = None) -> LazyFrame:
        match self.action:
            case "import" | "reset_file_cursor":
                return from_dict({"action": [_ACTIONS[self.action]]})
            case "compare":
                old = required(self.version, "Give the older version.")
                return self._table().compare(_version(old) or 0, _version(self.other_version), keys=self.columns)
            case "delete_rows":
                return self._table().rows_where(self.where)
            case "vacuum":
                return from_dict({"file to remove": self._table().vacuum(self.retention_hours)})
        return self._table().history()

    def deliver(self, frame: LazyFrame | None) -> Delivery:
        if self.action == "reset_file_cursor":
            reset_file_cursor(required(self.name, "Name the cursor."))
            return Delivery(f"Reset the cursor {self.name}")
        if self.action == "import":
            imported = import_catalog_table(required(self.path, "Choose a file or folder."), self.table)
            return Delivery(f"Imported {counted(imported.row_count, 'row')} as {self.table}")
        return Delivery(f"{self.table}: {self._act(self._table(), _version(self.version))}")

    def _act(self, table: CatalogTable, version: int | str | None) -> str:
        match self.action:
            case "restore":
                required(self.version, "Give the version to restore.")
                return f"restored {version} as version {table.restore(version or 0)}"
            case "delete_rows":
                return f"deleted {counted(table.delete_rows(self.where), 'row')}"
            case "optimize":
                return "{} files became {}".format(*table.optimize(self.columns))
            case "vacuum":
                return f"removed {counted(len(table.vacuum(self.retention_hours, dry_run=False)), 'file')}"
            case "tag":
                table.tag(self.name, version)
            case "branch":
                table.create_branch(self.name, version)
            case "clone":
                table.clone(self.name, version)
            case "rename":
                table.rename(self.name)
            case "track_changes":
                table.enable_change_tracking()
            case "reset_cursor":
                table.reset_cursor(self.name, "now" if version is None else version)  # type: ignore[arg-type]
            case "export":
                table.export(self.path or f"{table.name}.zip")
        return _ACTIONS[self.action].lower()

    def caption(self) -> str:
        return f"{self.table}: {_ACTIONS[self.action].lower()}" if self.table else ""

    def tables_read(self) -> list[str]:
        return [] if self.action == "import" else [self.table]

    def tables_written(self) -> list[str]:
        return [self.table, *([self.name] if self.action in ("clone", "rename") else [])]


def _version(text: str) -> int | str | None:
    return int(text) if text.strip().lstrip("-").isdecimal() else text.strip() or None
