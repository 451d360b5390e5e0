"""MERGE: upsert, update and delete by key. In the SQL, `t` is the target table and `s` is the source."""

from collections.abc import Sequence

from lite import dtypes
from lite.delta.actions import Add
from lite.delta.copy_on_write import FILE, Change, differ, insert, load, rewrite, same_keys
from lite.delta.schema_evolution import cast_to_table, check_unique
from lite.delta.statistics import may_match
from lite.delta.transaction import Transaction
from lite.engine.arrow import rows_of
from lite.engine.scan import Comparison
from lite.engine.temp_table import TempTable
from lite.plan.relations import Plan
from lite.sql.text import string


def _candidates(transaction: Transaction, s: TempTable, keys: Sequence[str]) -> list[Add]:
    """The files that may contain one of the keys, judging by their statistics."""
    database, before = transaction.log.engine.database, transaction.before
    assert before
    bounds = []
    for key in (key for key in keys if key in before.schema and not dtypes.is_nested(s.schema[key])):
        column = s.sql_names[key]
        sql = f"SELECT CAST(min({column}) AS VARCHAR), CAST(max({column}) AS VARCHAR), count(*) - count({column}) FROM {s.table}"
        ((minimum, maximum, nulls),) = rows_of(database.batches(sql))
        if minimum is None and not nulls:
            return []
        if not nulls:
            bounds += [Comparison(key, ">=", (string(minimum),)), Comparison(key, "<=", (string(maximum),))]
    return may_match(database, before, list(before.files.values()), [bounds])


def merge(transaction: Transaction, plan: Plan, given: Sequence[str], keys: Sequence[str], mode: str) -> None:
    engine, schema = transaction.log.engine, transaction.schema
    key_schema = {key: schema[key] for key in keys}
    s = TempTable.of_plan(engine, cast_to_table(plan, given, key_schema if mode == "delete" else schema))
    if mode == "delete":
        s = TempTable.of_query(engine, key_schema, f"SELECT DISTINCT * FROM {s.table}")
    check_unique(engine, s, keys)
    unmatched = f"FROM {s.table}"

    if transaction.before:
        candidates = _candidates(transaction, s, keys)
        stored = load(transaction, candidates, key_schema)
        on = same_keys(stored, s, keys)
        files_with_matches = (
            f"SELECT DISTINCT t.{stored.sql_names[FILE]} FROM {stored.table} t SEMI JOIN {s.table} s ON {on} ORDER BY 1"
        )
        files = [candidates[number] for (number,) in rows_of(engine.database.batches(files_with_matches))]
        updated = [name for name in given if name not in keys]

        def change_of(t: TempTable) -> Change:
            if mode == "delete":
                return Change(s, same_keys(t, s, keys), "TRUE", None)
            # A matched row whose values are all the same does not count as an update.
            return Change(
                s, same_keys(t, s, keys), differ(t, s, updated), {name: f"s.{s.sql_names[name]}" for name in updated}
            )

        transaction.counts["numTargetRowsDeleted" if mode == "delete" else "numTargetRowsUpdated"] = rewrite(
            transaction, files, change_of
        )
        unmatched = f"SELECT s.* FROM {s.table} s ANTI JOIN {stored.table} t ON {on} ORDER BY s.rowid"
    if mode == "upsert":
        transaction.counts["numTargetRowsInserted"] = insert(transaction, unmatched)
    elif mode == "update":
        transaction.counts["numSourceRowsUnmatched"] = rows_of(
            engine.database.batches(f"SELECT count(*) FROM ({unmatched})")
        )[0][0]
