"""The change data feed: the rows that each commit inserted, updated and deleted."""

from collections.abc import Iterator

from lite import dtypes
from lite.delta.actions import Action, Add, Remove, file_id
from lite.delta.deletion_vectors import deleted_rows
from lite.delta.log import DeltaLog
from lite.delta.scan import DataFileSource, FileToScan
from lite.delta.schema import parse_schema, widest_types
from lite.delta.snapshot import TRACKS_CHANGES, Snapshot, is_on, replay
from lite.delta.transaction import CHANGE_TYPE, COMMIT_TIMESTAMP, COMMIT_VERSION
from lite.delta.widening import widened_in
from lite.delta.widening_on_read import widen_to_fit_files
from lite.dtypes import DataType, Datetime
from lite.errors import CatalogError, NotTrackedError
from lite.plan.expressions import Call, Col, Lit
from lite.plan.relations import Filter, Plan, Scan

_COLUMNS: dict[str, DataType] = {
    CHANGE_TYPE: dtypes.String,
    COMMIT_VERSION: dtypes.UInt64,
    COMMIT_TIMESTAMP: Datetime("ms"),
}


def first_tracked_version(log: DeltaLog, latest: Snapshot) -> int:
    """The version from which changes have been tracked without a break, and are still in the log."""
    check_tracked(log, latest)
    known, first = _first_readable_change(log), latest.version
    log.prefetch_commits(range(known, latest.version))
    for version in range(latest.version, known - 1, -1):
        if metadata := next((action.metadata for action in log.actions(version) if action.metadata), None):
            if not is_on(metadata.configuration, TRACKS_CHANGES):
                return first
            first = version
    return known if known > latest.version or log.at(known).is_on(TRACKS_CHANGES) else first


def _first_readable_change(log: DeltaLog) -> int:
    """The first version whose changes can be worked out.

    That is the oldest remaining commit, unless its changes depend on the snapshot before it, which is gone.
    """
    if (oldest := log.oldest) not in log.versions:
        return oldest + 1
    actions = log.actions(oldest)
    removed = [action.remove for action in actions if action.remove and action.remove.data_change]
    if not removed or any(action.cdc for action in actions):
        return oldest
    lacks_partition = log.at(oldest).partition_by and not all(file.partition_values for file in removed)
    return oldest + 1 if lacks_partition or any(action.metadata for action in actions) else oldest


def check_tracked(log: DeltaLog, latest: Snapshot) -> None:
    if not latest.is_on(TRACKS_CHANGES):
        raise NotTrackedError(
            f'Table "{log.name}" does not track changes. Enable that in this step, or with track_changes in a write to it.'
        )


def changes_after(log: DeltaLog, latest: Snapshot, version: int, preimages: bool) -> Plan:
    check_tracked(log, latest)

    def compute() -> DataFileSource:
        pieces = list(_pieces(log, latest, max(version, -1)))
        typed = widen_to_fit_files(log, latest, (piece.file for piece in pieces))
        return DataFileSource(log, typed, typed.schema | _COLUMNS, pieces)

    plan = Scan((), log.engine.remember((latest, "changes", version), compute))
    return plan if preimages else Filter((plan,), Call("ne", (Col(CHANGE_TYPE), Lit("update_preimage"))))


def _pieces(log: DeltaLog, latest: Snapshot, after: int) -> Iterator[FileToScan]:
    if after + 1 < (known := _first_readable_change(log)):
        raise CatalogError(
            f'The log of table "{log.name}" has been cleaned up, so its changes before version {known} are unknown.'
        )
    log.prefetch_commits(range(after + 1, latest.version))
    before = log.at(after) if log.oldest <= after < latest.version else None
    for version in range(after + 1, latest.version + 1):
        actions = log.actions(version)
        snapshot = replay(version, actions, before) if before else log.at(version)
        if not snapshot.is_on(TRACKS_CHANGES):
            start = first_tracked_version(log, latest)
            raise CatalogError(
                f'Table "{log.name}" tracks changes only from version {start}, so those of version {version} are unknown.'
            )
        commit_columns = {COMMIT_VERSION: version, COMMIT_TIMESTAMP: log.time_of(version)}
        pieces = [FileToScan(action.cdc, commit_columns) for action in actions if action.cdc] or list(
            _changes_from_file_actions(log, before, actions, commit_columns)
        )
        removes = any(piece.constants.get(CHANGE_TYPE) == "delete" for piece in pieces)
        for source in [snapshot, *([before] if before and removes else [])] if pieces else ():
            is_compatible = all(
                dtype == dtypes.Null or latest.schema.get(name) in (dtype, widest_types(dtype))
                for name, dtype in parse_schema(source.metadata.schema_string).items()
            )
            if not is_compatible and (widened := _widened_after(log, source, latest)):
                is_compatible = all(
                    name in widened or dtype in (dtypes.Null, latest.schema.get(name))
                    for name, dtype in source.schema.items()
                )
            if not is_compatible or source.partition_by != latest.partition_by:
                raise CatalogError(
                    f'The columns of table "{log.name}" were replaced at or after version {version}, so its changes '
                    "across that cannot be one table. Read the whole table, and continue from its latest version."
                )
        yield from pieces
        before = snapshot


def _widened_after(log: DeltaLog, source: Snapshot, latest: Snapshot) -> set[str]:
    """The columns that were widened to their current types after `source`, so that their older values still fit."""

    def compute() -> set[str]:
        versions = range(source.version + 1, latest.version + 1)
        types = {name: dtype for version in versions for name, dtype in widened_in(log, version).items()}
        return {name for name, dtype in latest.schema.items() if types.get(name) == str(dtype)}

    return log.engine.remember((latest, "widened", source.schema_string), compute)


def _as_added(file: Remove, before: Snapshot | None) -> Add | None:
    if before:
        return before.files.get(file_id(file))
    return Add(file.path, file.partition_values or {}, file.size or 0, 0, True, None, file.deletion_vector)


def _changes_from_file_actions(
    log: DeltaLog, before: Snapshot | None, actions: list[Action], commit_columns: dict[str, int]
) -> Iterator[FileToScan]:
    """The changes of a commit that has no change data files, derived from its add and remove actions."""
    added = {action.add.path: action.add for action in actions if action.add and action.add.data_change}
    deleted, inserted = ({CHANGE_TYPE: kind, **commit_columns} for kind in ("delete", "insert"))
    for action in actions:
        if action.remove and action.remove.data_change and (old := _as_added(action.remove, before)):
            if (new := added.pop(old.path, None)) is None:
                yield FileToScan(old, deleted)
            else:
                deleted_before, deleted_after = (deleted_rows(log, each.deletion_vector) for each in (old, new))
                yield from (
                    FileToScan(old, deleted, deleted_after - deleted_before),
                    FileToScan(new, inserted, deleted_before - deleted_after),
                )
    yield from (FileToScan(file, inserted) for file in added.values())
