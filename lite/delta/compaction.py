"""Joins a table's small data files as part of a write, so that many small writes do not make it slow to read.

It happens in the write's own commit, by actions that are marked as changing no data. So it adds no version, and
nothing to the change feed.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from lite.delta.actions import Add
from lite.delta.folders import is_written_by_us
from lite.delta.log import DeltaLog
from lite.delta.scan import DataFileSource, FileToScan
from lite.delta.transaction import Transaction
from lite.errors import CatalogError, FileError
from lite.plan.relations import Scan

# From this size on, a file takes longer to decode than to open.
_SMALL_BYTES = 256 << 10
_MIN_FILES = 8
_MAX_BYTES = 32 << 20
_SETTING = "delta.autoOptimize.autoCompact"


def compact(transaction: Transaction) -> None:
    """Call it just before the commit. A write that adds no file, or changes the columns, joins nothing."""
    before = transaction.before
    if not before or not transaction.has_new_files or transaction.schema != before.schema:
        return
    if transaction.configuration.get(_SETTING, "").lower() == "false":
        return
    if len(files := _worth_joining(transaction.kept_files)) >= _MIN_FILES:
        source = DataFileSource(transaction.log, before, before.schema, [FileToScan(file) for file in files])
        # A damaged file should fail a read of it, and not a write that does not need it.
        with suppress(CatalogError, FileError):
            transaction.rearrange(files, Scan((), source))
        transaction.log.engine.cache.forget(source)


def has_compacted_after(log: DeltaLog, version: int) -> bool:
    """Whether a later write has joined files. Only such a commit both changes data and rearranges it."""

    def has_compacted(later: int) -> bool:
        return len({action.add.data_change for action in log.actions(later) if action.add}) > 1

    return any(has_compacted(later) for later in log.versions if later > version)


def _worth_joining(files: Sequence[Add]) -> Sequence[Add]:
    """Rows are in the order of their files, so only the last files of one partition can be joined and keep it.

    A file is rewritten only with at least half as much again, so a row is rewritten only a few times in all.
    """

    def can_join(file: Add) -> bool:
        is_plain = is_written_by_us(file.path) and not file.deletion_vector
        return is_plain and file.size < _SMALL_BYTES and file.partition_values == files[-1].partition_values

    count = later_bytes = 0
    for number, file in enumerate(takewhile(can_join, reversed(files)), start=1):
        if later_bytes > _MAX_BYTES:
            break
        count = number if file.size <= 2 * later_bytes else count
        later_bytes += file.size
    return files[len(files) - count :]
