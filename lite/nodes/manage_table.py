from contextlib import nullcontext
from typing import Annotated, Any, Literal

from msgspec import Meta

from lite.api.calls.recipes import Recipe
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io import catalog
from lite.api.io.catalog_table import CatalogTable
from lite.api.io.constructors import from_dict
from lite.api.session import Run
from lite.api.storage.missing_tables import suggesting_new_name
from lite.catalog.index import MAIN
from lite.nodes.base import Declaration, Delivery, OutputNode, parameters_in, required
from lite.notices import format_count
from lite.settings import setting
from lite.sql.user_query import fill_query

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
    """Performs maintenance on a table when the flow runs. Its preview shows the history, or what would be deleted."""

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
    retention_hours: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        setting("Hours of history to keep", placeholder="168, or the table's own period", when=_when("vacuum")),
    ] = None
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

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {"retention_hours": 168} | settings if settings.get("action") == "vacuum" else settings

    def _table(self) -> CatalogTable:
        with suggesting_new_name(self.table, "read") if self.action != "rename" else nullcontext():
            return CatalogTable(required(self.table, "Choose a table."), self.branch)

    def apply(self, after: LazyFrame | None = None) -> LazyFrame:
        match self.action:
            case "import" | "reset_file_cursor":
                return from_dict({"action": [_ACTIONS[self.action]]})
            case "compare":
                old = required(self.version, "Give the older version.")
                return self._table().compare(_version(old) or 0, _version(self.other_version), keys=self.columns)
            case "delete_rows":
                return self._table().rows_where(fill_query(self.where, parameters_in(self.where)))
            case "vacuum":
                return from_dict({"file to remove": self._table().vacuum(self.retention_hours)})
        return self._table().history()

    def call(self, frame: LazyFrame | None) -> Recipe | None:
        if self.action == "reset_file_cursor":
            return Recipe(None, "reset_file_cursor", (required(self.name, "Name the cursor."),))
        if self.action == "import":
            return Recipe(None, "import_catalog_table", (required(self.path, "Choose a file or folder."), self.table))
        table, version = self._table(), _version(self.version)
        if self.action == "restore":
            required(self.version, "Give the version to restore.")
        return {
            "restore": Recipe(table, "restore", (version,)),
            "delete_rows": Recipe(table, "delete_rows", (fill_query(self.where, parameters_in(self.where)),)),
            "optimize": Recipe(table, "optimize", (self.columns,)),
            "vacuum": Recipe(table, "vacuum", (self.retention_hours,), {"dry_run": False}),
            "tag": Recipe(table, "tag", (self.name, version)),
            "branch": Recipe(table, "create_branch", (self.name, version)),
            "clone": Recipe(table, "clone", (self.name, version)),
            "rename": Recipe(table, "rename", (self.name,)),
            "track_changes": Recipe(table, "enable_change_tracking"),
            "reset_cursor": Recipe(table, "reset_cursor", (self.name, "now" if version is None else version)),
            "export": Recipe(table, "export", (self.path or f"{table.name}.zip",)),
        }.get(self.action)

    def deliver(self, run: Run, frame: LazyFrame | None) -> Delivery:
        call = self.call(frame)
        outcome = call and call.follow(catalog)
        return Delivery(self._summary(outcome), list(outcome.notices) if isinstance(outcome, CatalogTable) else [])

    def _summary(self, outcome: Any) -> str:
        match self.action:
            case "reset_file_cursor":
                return f"Reset the cursor {self.name}"
            case "import":
                return f"Imported {format_count(outcome.row_count, 'row')} as {self.table}"
            case "restore":
                return f"{self.table}: restored {self.version.strip()} as version {outcome}"
            case "delete_rows":
                return f"{self.table}: deleted {format_count(outcome, 'row')}"
            case "optimize":
                return "{}: {} files became {}".format(self.table, *outcome)
            case "vacuum":
                return f"{self.table}: removed {format_count(len(outcome), 'file')}"
        return self.caption()

    def caption(self) -> str:
        return f"{self.table}: {_ACTIONS[self.action].lower()}" if self.table else ""

    def tables_read(self) -> list[str]:
        return [] if self.action == "import" else [self.table]

    def tables_written(self) -> list[str]:
        return [self.table, *([self.name] if self.action in ("clone", "rename") else [])]


def _version(text: str) -> int | str | None:
    return int(text) if text.strip().lstrip("-").isdecimal() else text.strip() or None
