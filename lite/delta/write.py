"""Writes rows to a table, in any mode."""

from typing import NamedTuple

from lite.delta import scd2, widening
from lite.delta.compaction import compact
from lite.delta.log import DeltaLog
from lite.delta.merge import merge
from lite.delta.options import KEEPING_TYPES, KEYED, TableOptions
from lite.delta.scan import scan
from lite.delta.schema_evolution import cast_to_table, check_columns, column_notices, evolve_schema
from lite.delta.snapshot import TRACKS_CHANGES, Snapshot
from lite.delta.transaction import Transaction
from lite.dtypes import Schema
from lite.errors import CatalogError, TableNotFoundError
from lite.notices import Notice, format_count, format_names
from lite.plan.relations import Plan, Scan

_VERBS = {
    "numOutputRows": "saved",
    "numTargetRowsInserted": "added",
    "numTargetRowsUpdated": "updated",
    "numTargetRowsDeleted": "deleted",
}


class Outcome(NamedTuple):
    """What a write did. `result` is the rows that it passes on to the next node."""

    summary: str
    notices: list[Notice]
    result: Plan


def enable_tracking(log: DeltaLog, before: Snapshot) -> Snapshot:
    transaction = Transaction(log, before, "SET TBLPROPERTIES", properties={TRACKS_CHANGES: "true"})
    transaction.configuration[TRACKS_CHANGES] = "true"
    return transaction.commit()


def write(log: DeltaLog, plan: Plan, options: TableOptions) -> Outcome:
    options.check()
    before = log.latest()
    _check_table(log.name, before, options)
    notices, allowed = [], options.widen_columns if options.write_mode in KEEPING_TYPES else []
    if before and allowed and (types := widening.required_types(log, before.schema, plan, allowed)):
        notices = [
            Notice(f'Widened the column "{name}" of {log.name} from {before.schema[name]} to {dtype}.', "warning")
            for name, dtype in types.items()
        ]
        before = widening.widen(log, before, types, options.upgrade_protocol)
    outcome = _write(log, before, plan, options)
    return outcome._replace(notices=[*notices, *outcome.notices])


def _write(log: DeltaLog, before: Snapshot | None, plan: Plan, options: TableOptions) -> Outcome:
    mode, given = options.write_mode, log.engine.schema(plan)
    if before and options.track_changes:
        before = enable_tracking(log, before)
    keys = {"keys": options.merge_keys} if mode in KEYED else {}
    transaction = Transaction(log, before, "MERGE" if keys else "WRITE", mode=mode.capitalize(), **keys)
    transaction.upgrade_protocol = options.upgrade_protocol
    if options.track_changes:
        transaction.configuration[TRACKS_CHANGES] = "true"

    if mode == "scd2":
        layout, rows = scd2.write_versions(transaction, plan, given, options)
        compact(transaction)
        after = transaction.commit()
        result = scd2.output(
            Scan((), scan(log, after)), rows, given, layout, options.scd2_output_mode, transaction.instant
        )
        data_columns = {
            name: dtype for name, dtype in (before.schema if before else {}).items() if name not in layout.columns
        }
        return _outcome(transaction, after, column_notices(data_columns, given), result)
    notices = []
    if before is None or mode == "overwrite":
        _replace(transaction, given, options)
    elif mode != "delete":
        notices = column_notices(before.schema, given, adds_rows=mode != "update")
        transaction.define(evolve_schema(before.schema, given, before.partition_by), before.partition_by)
    check_columns(options.merge_keys, given)
    if before:
        check_columns(options.merge_keys, before.schema)
    if keys:
        merge(transaction, plan, list(given), options.merge_keys, mode)
    else:
        transaction.counts["numOutputRows"] = transaction.add_rows(cast_to_table(plan, given, transaction.schema))
    compact(transaction)
    return _outcome(transaction, transaction.commit(even_if_empty=mode == "overwrite"), notices, plan)


def _check_table(name: str, before: Snapshot | None, options: TableOptions) -> None:
    mode = options.write_mode
    if before is None and mode in ("update", "delete"):
        raise TableNotFoundError(f'There is no table "{name}" to {mode} rows in.')
    if before and mode == "error":
        raise CatalogError(f'Table "{name}" exists already.')
    layout = scd2.layout_of(before)
    if layout and mode not in ("scd2", "overwrite"):
        raise CatalogError(f'Table "{name}" keeps SCD2 history, which the mode {mode} would break. Use scd2.')
    present = [column for column in before.partition_by if not layout or column != layout.is_current] if before else []
    if before and mode != "overwrite" and options.partition_by not in ([], present, before.partition_by):
        raise CatalogError(
            f'Table "{name}" is partitioned by {format_names(present) or "nothing"}, and only an overwrite changes that.'
        )


def _replace(transaction: Transaction, given: Schema, options: TableOptions) -> None:
    before = transaction.before
    kept = [name for name in transaction.partition_by if name in given and not scd2.layout_of(before)]
    transaction.define(given, options.partition_by or (kept if len(kept) < len(given) else []))
    transaction.configuration.pop(scd2.SETTING, None)
    transaction.remove(before.files.values() if before else ())


def _outcome(transaction: Transaction, after: Snapshot, schema_notices: list[Notice], result: Plan) -> Outcome:
    name, unmatched_notices = transaction.log.name, []
    if unmatched := transaction.counts["numSourceRowsUnmatched"]:
        unmatched_notices.append(
            Notice(f"Left out {format_count(unmatched, 'row')} whose key is not in the table.", "warning")
        )
    if after is transaction.before:
        return Outcome(f"Nothing changed in {name}, which stays at version {after.version}", unmatched_notices, result)
    done = [
        f"{verb} {format_count(transaction.counts[key], 'row')}"
        for key, verb in _VERBS.items()
        if key in transaction.counts
    ]
    preposition = "to" if "numOutputRows" in transaction.counts else "in"
    summary = f"{' and '.join(done).capitalize()} {preposition} {name}, version {after.version}"
    return Outcome(summary, [*schema_notices, *unmatched_notices], result)
