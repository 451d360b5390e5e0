"""The calls of the catalog's screens."""

import json
from typing import Any

from lite.api.expressions.functions import col
from lite.api.io.catalog import create_virtual_table, import_catalog_table, is_delta_table
from lite.api.io.catalog_table import CatalogTable, in_same_schema
from lite.api.session import Run
from lite.catalog.exchange import excerpt
from lite.catalog.index import DEFAULT_NAMESPACE, Entry
from lite.catalog.restoring import restore
from lite.delta import widening
from lite.delta.scan import height_of
from lite.delta.snapshot import TRACKS_CHANGES
from lite.errors import CatalogError, LiteError
from lite.flow.virtual import as_flow
from lite.notices import format_count
from lite.worker import messages as m
from lite.worker.call_group import CallGroup

_OPERATIONS = {
    "DELETE": "Delete rows",
    widening.OPERATION: "Widen",
    "SET TBLPROPERTIES": "Settings",
    "VACUUM START": "Vacuum",
    "VACUUM END": "Vacuum",
}


class CatalogCalls(CallGroup):
    def _catalog_run(self, keeps_writes: bool) -> Run:
        return Run(
            self._context.session, keeps_writes=keeps_writes, trusts=self._context.trusts, gate=self._context.gate
        )

    def tables(self, request: m.Nothing) -> m.Tables:
        with self._catalog_run(keeps_writes=False).active() as run:
            entries = sorted(run.catalog.index.tables, key=lambda entry: entry.path)
            names = [entry.name for entry in entries]
            return m.Tables([_summary(run, entry, names.count(entry.name) > 1) for entry in entries])

    def table(self, request: m.DetailsRequest) -> m.TableDetails:
        with self._catalog_run(keeps_writes=False).active() as run:
            entry, table = run.catalog.find(request.table), CatalogTable(request.table, request.branch)
            if entry.virtual:
                return _virtual_details(run, entry, table)
            details = m.TableDetails(m.columns_of(run.engine.bind(table.read().plan).schema))
            log, latest = run.catalog.open(entry, request.branch)
            details.rows, details.version = height_of(log, latest), latest.version
            details.files, details.bytes = len(latest.files), sum(file.size for file in latest.files.values())
            details.partitions = list(latest.partition_by)
            details.tracks_changes = latest.is_on(TRACKS_CHANGES)
            details.branches, details.cursors = table.branches, table.cursors
            details.tags = [m.TagInfo(name, *place) for name, place in table.tags.items()]
            history = table.history(request.versions).with_columns(col("timestamp").dt.epoch("ms"))
            details.history, details.versions = list(map(_version, history.to_dicts())), len(log.versions)
            return details

    def version(self, request: m.VersionRequest) -> m.VersionState:
        with self._catalog_run(keeps_writes=False).active() as run:
            log, _ = run.catalog.open(run.catalog.find(request.table), request.branch)
            try:
                log.check_present(log.at(request.version).files.values())
            except CatalogError:
                return m.VersionState(is_whole=False)
            return m.VersionState(is_whole=True)

    def excerpt(self, request: m.ExcerptRequest) -> m.Nothing:
        """The files of a catalog with just those tables travel beside the reply."""
        with self._catalog_run(keeps_writes=False).active() as run:
            entries = [run.catalog.find(name) for name in request.tables]
            for key, blob in excerpt(run.catalog, entries, request.history).items():
                self._context.send_output(key, blob)
            return m.Nothing()

    def act(self, request: m.ActRequest) -> m.Acted:
        """Each action is a run of its own. A dry run saves nothing, and reports what would happen."""
        with self._catalog_run(keeps_writes=not request.dry_run).active() as run:
            if request.action == "import":
                # Any other file is left to a flow, where the user can answer the notices of Read data.
                name, (path,) = run.catalog.new_entry(request.table).full_name, request.args
                return m.Acted(import_catalog_table(path, name).full_name if is_delta_table(run, path) else None)
            if request.action == "redefine":
                create_virtual_table(request.table, *request.args)
                return m.Acted(request.table)
            if request.action == "define":
                name = run.catalog.new_entry(request.table).full_name
                create_virtual_table(name, *request.args)
                return m.Acted(name)
            flows = _renamed_flows(run, request) if request.action == "rename" else {}
            # The page has already asked the user to confirm.
            options = {"vacuum": {"dry_run": False}, "drop": {"force": True}}.get(request.action, {})
            outcome = getattr(CatalogTable(request.table, request.branch), request.action)(*request.args, **options)
            return m.Acted(outcome.full_name if isinstance(outcome, CatalogTable) else outcome, flows)

    def restore(self, request: m.RestoreRequest) -> m.Restored:
        with self._catalog_run(keeps_writes=True).active() as run:
            backup = {key: run.files.open(path) for key, path in request.paths.items()}
            return m.Restored(restore(run.catalog, backup, request.choices))


def _renamed_flows(run: Run, request: m.ActRequest) -> dict[str, Any]:
    entry = run.catalog.find(request.table)
    rename = run.catalog.plan_rename(entry, in_same_schema(entry, request.args[0]))
    return {id: changed for id, flow in request.flows.items() if (changed := rename.in_flow(flow)) != flow}


def _virtual_details(run: Run, entry: Entry, table: CatalogTable) -> m.TableDetails:
    """A broken virtual table still returns its definition, so that it can be fixed."""
    assert entry.virtual
    details = m.TableDetails(query=None if entry.virtual.flow else entry.virtual.query)
    try:
        details.flow = entry.virtual.flow and as_flow(entry.virtual, entry.short_name)
        details.columns = m.columns_of(run.engine.bind(table.read().plan).schema)
    except LiteError as error:
        details.failure = m.failure_of(error)
    return details


def _version(row: dict[str, Any]) -> m.VersionInfo:
    operation, parameters = row["operation"] or "", json.loads(row["parameters"])
    label = _OPERATIONS.get(operation, operation.capitalize())
    if isinstance(mode := parameters.get("mode"), str):
        label = {"ErrorIfExists": "Create", "Error": "Create", "Scd2": "SCD2"}.get(mode, mode.capitalize())
    counts = (row[f"rows_{kind}"] for kind in ("added", "updated", "deleted"))
    return m.VersionInfo(
        row["version"],
        row["timestamp"],
        label,
        _describe_commit(operation, parameters) if row["version"] else "",
        *counts,
    )


def _describe_commit(operation: str, parameters: dict[str, Any]) -> str:
    """What a commit did, beyond its row counts. Delta keeps each parameter as text, and a list as JSON."""
    if operation == "RESTORE" and parameters.get("version") is not None:
        return f"Back to version {parameters['version']}"
    if operation == "DELETE" and parameters.get("predicate"):
        return f"Where {parameters['predicate']}"
    if operation == "SET TBLPROPERTIES" and f'"{TRACKS_CHANGES}":"true"' in str(parameters.get("properties")).replace(
        " ", ""
    ):
        return "Change tracking enabled"
    if operation == widening.OPERATION and "columns" in parameters:
        return ", ".join(f"{name} is now {dtype}" for name, dtype in json.loads(parameters["columns"]).items())
    if operation == "OPTIMIZE":
        return "No row changed"
    if operation == "VACUUM END":
        return "Old files removed"
    return "Replaced all earlier rows" if parameters.get("mode") == "Overwrite" else ""


def _summary(run: Run, entry: Entry, is_ambiguous: bool) -> m.TableSummary:
    """One table that cannot be opened must not hide the others."""
    name = entry.full_name if is_ambiguous or entry.path[:2] != DEFAULT_NAMESPACE else entry.name
    columns = []
    try:
        log, latest = run.catalog.open(entry)
        columns = list(latest.schema)
        state = f"{format_count(height_of(log, latest), 'row')}, version {latest.version}"
    except LiteError as error:
        state = "virtual" if entry.virtual else str(error)
    return m.TableSummary(name, list(entry.path), entry.description, state, bool(entry.virtual), columns)
