"""Table maintenance: DELETE by a predicate, OPTIMIZE, and finding the files that VACUUM must keep."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from lite import dtypes
from lite.delta.actions import Add, Cdc, Remove
from lite.delta.copy_on_write import FILE, Change, in_groups, load, rewrite
from lite.delta.data_files import FILE_ROWS
from lite.delta.deletion_vectors import path_of
from lite.delta.log import DeltaLog, local_path
from lite.delta.schema_evolution import check_columns
from lite.delta.snapshot import Snapshot
from lite.delta.statistics import rows_in
from lite.delta.transaction import Transaction
from lite.engine.temp_table import TempTable
from lite.errors import SettingsError
from lite.plan.expressions import Col
from lite.plan.relations import Plan, Select

ROW = "__lite_row"
_CURVE_BITS = 8


def delete_where(log: DeltaLog, latest: Snapshot, matching: Callable[[Plan], Plan], predicate_text: str) -> int:
    """Delete rows, and return their number.

    `matching` filters a plan down to the rows to delete. It gets a few files at a time, with the extra column ROW.
    """
    transaction = Transaction(log, latest, "DELETE", predicate=predicate_text)

    def change_of(t: TempTable) -> Change:
        items = ", ".join(t.sql_names[name] for name in latest.schema)
        numbered = TempTable.of_query(
            log.engine, latest.schema | {ROW: dtypes.Int64}, f"SELECT {items}, rowid FROM {t.table}"
        )
        matched = TempTable.of_plan(log.engine, Select((matching(numbered.plan),), (Col(ROW),)))
        return Change(matched, f"t.rowid = s.{matched.sql_names[ROW]}", "TRUE", None)

    deleted = transaction.counts["numDeletedRows"] = rewrite(transaction, list(latest.files.values()), change_of)
    transaction.commit()
    return deleted


def optimize(log: DeltaLog, latest: Snapshot, cluster_by: Sequence[str]) -> tuple[int, int]:
    """Compact small files, or cluster all rows. Returns the number of files before and after."""
    check_columns(cluster_by, latest.schema)
    if len(cluster_by) > 6:
        raise SettingsError(
            "Cluster by at most 6 columns: each extra column makes file skipping less effective for the others."
        )
    transaction = Transaction(log, latest, "OPTIMIZE", zOrderBy=list(cluster_by))
    partitions = defaultdict(list)
    for file in latest.files.values():
        if cluster_by or file.deletion_vector or (rows_in(file) or 0) < FILE_ROWS // 2:
            partitions[tuple(latest.partition_value(file, name) for name in latest.partition_by)].append(file)
    for files in partitions.values():
        for group in [files] if cluster_by else in_groups(files, FILE_ROWS):
            if cluster_by or len(group) > 1 or group[0].deletion_vector:
                t = load(transaction, group, latest.schema)
                sql = f"SELECT * EXCLUDE ({t.sql_names[FILE]}) FROM {t.table} ORDER BY {_order([t.sql_names[c] for c in cluster_by])}"
                transaction.remove(group, data_change=False)
                transaction.add_rows(TempTable.of_query(log.engine, latest.schema, sql).plan, data_change=False)
    return len(latest.files), len(transaction.commit().files)


def _order(columns: list[str]) -> str:
    """For several columns, a Z-order curve over their ranks, so that a lookup by any of them skips files."""
    if len(columns) < 2:
        return ", ".join([*columns, "rowid"])
    ranks = [
        f"CAST(floor(percent_rank() OVER (ORDER BY {column}) * {2**_CURVE_BITS - 0.01}) AS BIGINT)"
        for column in columns
    ]
    bits = (
        f"((({rank} >> {bit}) & 1) << {bit * len(ranks) + index})"
        for bit in range(_CURVE_BITS)
        for index, rank in enumerate(ranks)
    )
    return f"{' | '.join(bits)}, rowid"


def paths_of(file: Add | Remove | Cdc) -> Iterator[str]:
    yield local_path(file.path)
    if not isinstance(file, Cdc) and file.deletion_vector and (vector := path_of(file.deletion_vector)):
        yield local_path(vector)


def paths_needed(log: DeltaLog, since: int, pinned: Sequence[int] = ()) -> set[str]:
    """The files needed to read each version from `since` on, the changes after it, and the `pinned` versions."""
    later = (action for version in log.versions if version > since for action in log.actions(version))
    files: list[Add | Remove | Cdc] = [file for action in later if (file := action.add or action.remove or action.cdc)]
    for version in {*pinned, max(since, log.oldest) if log.oldest else since} - {-1}:
        files += log.at(version).files.values()
    return {path for file in files for path in paths_of(file)}
