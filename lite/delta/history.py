"""Time travel: a table's history, the differences between two versions, and restoring a version."""

from collections.abc import Mapping, Sequence

import msgspec

from lite import dtypes
from lite.delta import scd2
from lite.delta.actions import Add
from lite.delta.compaction import has_compacted_after
from lite.delta.copy_on_write import differ, load, same_keys
from lite.delta.log import DeltaLog
from lite.delta.scan import scan
from lite.delta.schema_evolution import cast_to_table, check_columns, check_unique
from lite.delta.snapshot import Snapshot
from lite.delta.transaction import CHANGE_TYPE, Transaction
from lite.dtypes import DataType, Datetime
from lite.engine.temp_table import TempTable
from lite.errors import SchemaError, SettingsError
from lite.formats.values import source_of_rows
from lite.plan.expressions import Cast, Col
from lite.plan.relations import Plan, Scan, WithColumns

_SCHEMA: dict[str, DataType] = {
    "version": dtypes.Int64,
    "timestamp": Datetime("ms", "UTC"),
    **dict.fromkeys(["operation", "parameters"], dtypes.String),
    **dict.fromkeys(["rows_added", "rows_updated", "rows_deleted"], dtypes.Int64),
    "tags": dtypes.List(dtypes.String),
}
_METRICS = (
    ("numTargetRowsInserted", "numOutputRows"),
    ("numTargetRowsUpdated",),
    ("numTargetRowsDeleted", "numDeletedRows"),
)


def history(log: DeltaLog, tags: Mapping[str, int], limit: int | None = None) -> Plan:
    """One row for each commit, newest first."""
    rows = []
    for version in log.versions[::-1][:limit]:
        info = log.info(version)
        metrics = info.get("operationMetrics") or {}
        parameters = msgspec.json.encode(info.get("operationParameters") or {}).decode()
        counts = (next((int(metrics[key]) for key in keys if key in metrics), None) for keys in _METRICS)
        names = [tag for tag in tags if tags[tag] == version]
        rows.append((version, log.stated_time(version), info.get("operation"), parameters, *counts, names))
    return Scan((), source_of_rows(f'The history of "{log.name}"', _SCHEMA, rows))


def restore(log: DeltaLog, latest: Snapshot, old: Snapshot) -> Snapshot:
    """Restore an old version by committing it as a new one, so that the restore can itself be undone."""
    transaction = Transaction(log, latest, "RESTORE", version=old.version)
    files_to_restore = [file for identity, file in old.files.items() if identity not in latest.files]
    log.check_present(files_to_restore)
    transaction.define(old.schema, old.partition_by, old.schema_string)
    transaction.configuration.pop(scd2.SETTING, None)
    transaction.configuration |= {key: value for key, value in old.configuration.items() if key == scd2.SETTING}
    files_to_remove = [file for identity, file in latest.files.items() if identity not in old.files]
    data_change = True
    is_alike = (old.schema_string, old.partition_by) == (latest.schema_string, latest.partition_by)
    if transaction.tracks_changes and is_alike and has_compacted_after(log, old.version):
        _record_difference(transaction, files_to_remove, files_to_restore)
        data_change = transaction.has_changes
    transaction.remove(files_to_remove, data_change)
    transaction.add(msgspec.structs.replace(file, data_change=data_change) for file in files_to_restore)
    return transaction.commit()


def _record_difference(transaction: Transaction, removed: Sequence[Add], added: Sequence[Add]) -> None:
    """Rows that only moved to another file must not show in the change feed as deleted and inserted again."""
    schema = transaction.schema
    old, new = (load(transaction, files, schema) for files in (removed, added))
    items = ", ".join(old.sql_names[name] for name in schema)
    changes = " UNION ALL ".join(
        f"(SELECT *, '{kind}' FROM (SELECT {items} FROM {a.table} EXCEPT ALL SELECT {items} FROM {b.table}) ORDER BY ALL)"
        for a, b, kind in ((old, new, "delete"), (new, old, "insert"))
    )
    transaction.add_changes(
        TempTable.of_query(transaction.log.engine, {**schema, CHANGE_TYPE: dtypes.String}, changes).plan
    )


def compare(old: tuple[DeltaLog, Snapshot], new: tuple[DeltaLog, Snapshot], keys: Sequence[str]) -> Plan:
    """The rows that differ, in the format of the change data feed, sorted by their keys."""
    engine, schema = old[0].engine, dict(new[1].schema)
    if not keys:
        raise SettingsError("Choose the columns that identify a row.")
    if CHANGE_TYPE in schema:
        raise SchemaError(f'A table with a column "{CHANGE_TYPE}" cannot be compared.')
    for name, dtype in old[1].schema.items():
        schema[name] = dtypes.supertype(schema.get(name, dtype), dtype) or dtypes.String

    def load_version(log: DeltaLog, snapshot: Snapshot) -> TempTable:
        check_columns(keys, snapshot.schema)
        common_types = WithColumns(
            (Scan((), scan(log, snapshot)),), tuple(Cast(Col(n), schema[n], "exact") for n in snapshot.schema)
        )
        rows = TempTable.of_plan(engine, cast_to_table(common_types, snapshot.schema, schema))
        check_unique(engine, rows, keys, f"Version {snapshot.version}")
        return rows

    t, s = load_version(*old), load_version(*new)
    on, changed = same_keys(t, s, keys), differ(t, s, list(schema))
    kinds = [
        f"SELECT t.*, 'delete' AS kind FROM {t.table} t ANTI JOIN {s.table} s ON {on}",
        f"SELECT s.*, 'insert' FROM {s.table} s ANTI JOIN {t.table} t ON {on}",
        f"SELECT t.*, 'update_preimage' FROM {t.table} t JOIN {s.table} s ON {on} WHERE {changed}",
        f"SELECT s.*, 'update_postimage' FROM {t.table} t JOIN {s.table} s ON {on} WHERE {changed}",
    ]
    order = ", ".join(t.sql_names[key] for key in keys)
    sql = f"FROM ({' UNION ALL '.join(kinds)}) ORDER BY {order}, kind DESC"
    return TempTable.of_query(engine, schema | {CHANGE_TYPE: dtypes.String}, sql).plan
