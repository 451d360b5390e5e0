"""The settings of reading a table (a version, a tag, or its changes), and the plan that they describe."""

import datetime
from collections.abc import Callable
from typing import Annotated, Literal
from uuid import uuid4

from msgspec import Meta

from lite.catalog.catalog import Catalog, check_plain_name
from lite.catalog.index import MAIN, Entry
from lite.delta import scd2
from lite.delta.changes import changes_after, check_tracked, first_tracked_version
from lite.delta.log import DeltaLog
from lite.delta.scan import scan
from lite.delta.snapshot import Snapshot
from lite.errors import CatalogError, SettingsError, did_you_mean
from lite.notices import Choice
from lite.plan.relations import Plan, Scan
from lite.settings import Options, setting

_CHANGES = {
    "off": "The table",
    "last_run": "Changes since the last run",
    "version": "Changes since a version",
    "time": "Changes since a time",
}
_VIEWS = {"all": "All versions of each row", "active": "Current rows", "active_at": "Rows current at a time"}
_TABLE, _CURSOR = {"changes": ["off"]}, {"changes": ["last_run"]}
_TIME_HELP = "Such as 2026-01-31 08:15. Without a zone it is UTC."


class ReadingOptions(Options, kw_only=True):
    changes: Annotated[Literal["off", "last_run", "version", "time"], setting("Read", labels=_CHANGES)] = "off"
    since_version: Annotated[
        Annotated[int, Meta(ge=-1)] | None,
        setting("After version", "-1 includes version 0.", placeholder="", when={"changes": ["version"]}),
    ] = None
    since_time: Annotated[str, setting("From", _TIME_HELP, when={"changes": ["time"]})] = ""
    cursor: Annotated[
        str, setting("Cursor name", "Remembers how far runs have read. Flows that name it share it.", when=_CURSOR)
    ] = ""
    start: Annotated[
        Literal["now", "beginning"],
        setting("A new cursor starts", labels={"now": "Now", "beginning": "Where tracking began"}, when=_CURSOR),
    ] = "now"
    preimages: Annotated[
        bool, setting("Include rows as they were before an update", when={"changes": list(_CHANGES)[1:]})
    ] = False
    scd2_view: Annotated[
        Literal["all", "active", "active_at"], setting("History", labels=_VIEWS, when={"kind": ["scd2"], **_TABLE})
    ] = "all"
    scd2_as_of: Annotated[str, setting("Current at", _TIME_HELP, when={"scd2_view": ["active_at"]})] = ""
    branch: Annotated[str, setting("Branch", advanced=True)] = MAIN
    version: Annotated[
        Annotated[int, Meta(ge=0)] | None, setting("At version", placeholder="Latest", when=_TABLE, advanced=True)
    ] = None
    as_of: Annotated[str, setting("At time", _TIME_HELP, when=_TABLE, advanced=True)] = ""
    tag: Annotated[str, setting("At tag", when=_TABLE, advanced=True)] = ""


def instant(text: str) -> datetime.datetime:
    try:
        timestamp = datetime.datetime.fromisoformat(text.strip())
        return timestamp.astimezone(datetime.UTC) if timestamp.tzinfo else timestamp.replace(tzinfo=datetime.UTC)
    except (ValueError, OverflowError):
        raise SettingsError(
            f'"{text}" is not a time. Write it like 2026-01-31 08:15.' if text else "Give the time."
        ) from None


def _milliseconds(text: str) -> int:
    return (instant(text) - datetime.datetime.fromtimestamp(0, datetime.UTC)) // datetime.timedelta(milliseconds=1)


def snapshot_for_options(log: DeltaLog, latest: Snapshot, options: ReadingOptions) -> Snapshot:
    if not options.as_of:
        return latest if options.version is None else log.at(options.version)
    if (version := log.last_version_by(_milliseconds(options.as_of))) is None:
        raise CatalogError(f'Table "{log.name}" has no version as old as {options.as_of}.')
    return log.at(version)


def open_at(catalog: Catalog, entry: Entry, options: ReadingOptions) -> tuple[DeltaLog, Snapshot]:
    if not options.tag:
        log, latest = catalog.open(entry, options.branch)
        return log, snapshot_for_options(log, latest, options)
    if options.tag not in entry.tags:
        raise CatalogError(f'Table "{entry.name}" has no tag "{options.tag}".{did_you_mean(options.tag, entry.tags)}')
    log, _ = catalog.open(entry, entry.tags[options.tag].branch)
    return log, log.at(entry.tags[options.tag].version)


def check(options: ReadingOptions) -> None:
    pins = sum([options.version is not None, bool(options.as_of), bool(options.tag)])
    if pins + (options.changes != "off") > 1:
        raise SettingsError("Ask for one of a version, a time, a tag and changes.")
    if options.changes != "off" and options.scd2_view != "all":
        raise SettingsError("Changes cannot be read through an SCD2 view.")
    if options.changes == "last_run":
        if not options.cursor:
            new_cursor = Choice("Give it a cursor of its own", ("cursor",), f"reader-{uuid4().hex[:8]}")
            raise SettingsError("Name the cursor that remembers how far runs have read.", choices=[new_cursor])
        check_plain_name(options.cursor, "cursor")
    if options.changes == "version" and options.since_version is None:
        raise SettingsError("Give the version after which to read changes.")


def rows_of_table(log: DeltaLog, snapshot: Snapshot, options: ReadingOptions, cursor: int | None = None) -> Plan:
    if options.changes == "off":
        plan, layout = Scan((), scan(log, snapshot)), scd2.layout_of(snapshot)
        as_of_time = instant(options.scd2_as_of) if options.scd2_view == "active_at" else None
        return scd2.active(plan, layout, as_of_time) if layout and options.scd2_view != "all" else plan
    check_tracked(log, snapshot)
    if options.changes == "time":
        earlier = log.last_version_by(_milliseconds(options.since_time) - 1)
        after = -1 if earlier is None else earlier
    elif options.changes == "version":
        after = options.since_version or 0
    else:
        after = (
            cursor
            if cursor is not None
            else snapshot.version
            if options.start == "now"
            else first_tracked_version(log, snapshot) - 1
        )
    return changes_after(log, snapshot, after, options.preimages)


def read_stored(
    catalog: Catalog, entry: Entry, options: ReadingOptions, on_success: Callable[[Callable[[], None]], None]
) -> Plan:
    """Plan the read of a stored table. If a cursor must advance, `on_success` gets a function that advances it."""
    check(options)
    log, snapshot = open_at(catalog, entry, options)
    branch = catalog.branch(entry, options.branch)
    catalog.written_unread.discard(branch.folder)
    cursor = branch.cursors.get(options.cursor) if options.changes == "last_run" else None
    if cursor is not None and cursor >= (first := first_tracked_version(log, snapshot)):
        catalog.cursors_used.add(options.cursor)
        cursor = first - 1 if catalog.ignores_cursors else cursor
    plan = rows_of_table(log, snapshot, options, cursor)

    def advance_cursor() -> None:
        branch.cursors[options.cursor] = snapshot.version
        catalog.save()

    if options.changes == "last_run" and branch.cursors.get(options.cursor) != snapshot.version:
        on_success(advance_cursor)
    return plan
